// Those who have a link: a fight's seats, or a campaign's members.

import { linkTo } from "../api/link.js";
import { button, checkbox, field, form, named, secret, select, withValue } from "./controls.js";
import { h } from "./dom.js";
import { list } from "./words.js";

/** @import { Screen } from "#types" */
/** @import { Client } from "../api/client.js" */
/** @import { Link } from "../api/link.js" */
/** @typedef {{id: string, name: string | null, role: keyof typeof ROLES, combatants?: string[], characters?: string[], discord_id?: string | null}} Person */

const ROLES = { player: "Player", spectator: "Spectator", gm: "GM" };

export class People {
  /** The one whose row is a form, or the new one's form. @type {string | undefined} */
  #editing;
  /** The role picked in each form. @type {Record<string, string>} */
  #roles = {};
  /** Counts invitations, so that each starts from an empty form. */
  #invited = 0;
  /** @type {{name: string, link: string} | undefined} */
  #issued;

  /**
   * @param {Screen} screen
   * @param {object} kind
   * @param {Client} kind.client At the list.
   * @param {"combatants" | "characters"} kind.plays Members play characters.
   * @param {() => {id: string, name: string}[]} kind.playable
   * @param {() => Promise<unknown>} kind.read Reads the list again.
   * @param {string | null | undefined} kind.own The reader's own id.
   * @param {Link} [kind.place] Where a link leads.
   */
  constructor(screen, kind) {
    this.screen = screen;
    this.kind = kind;
  }

  /** @param {Person[]} people */
  draw(people) {
    const rows = people.map((person) =>
      h(
        "li.person",
        { key: person.id },
        person.id === this.#editing ? this.#form(person) : this.#row(person),
      ),
    );
    return [
      this.#form(),
      this.#issued && secret(`${this.#issued.name}’s link`, this.#issued.link),
      h("ul.rows", { "aria-label": "People" }, rows),
    ];
  }

  /** The list is read again even if no answer came, since it may have been done. @param {() => Promise<unknown>} work */
  #change(work) {
    return work().finally(this.kind.read);
  }

  /** @param {Promise<Person & {token: string}>} answer */
  async #issue(answer) {
    const { name, role, token } = await answer;
    this.#issued = { name: name ?? `The ${role}`, link: linkTo({ ...this.kind.place, token }) };
  }

  /** @param {Person} [person] */
  #form(person) {
    const { client, plays, playable, own } = this.kind;
    const id = person?.id ?? `new ${this.#invited}`;
    const role = this.#roles[id] ?? person?.role ?? "player";
    /** @param {FormData} data */
    const send = async (data) => {
      const discord_id = data.get("discord") || (person?.discord_id ? null : undefined);
      const body = { name: data.get("name"), role, [plays]: data.getAll("plays"), discord_id };
      if (person) await client.under(id).write("PATCH", "", body);
      else await this.#issue(client.write("POST", "", body));
      if (person) this.#editing = undefined;
      else this.#invited++;
    };
    const onchange = withValue((role) => {
      this.#roles[id] = role;
      this.screen.paint();
    });
    const ticks = playable().map(({ id, name }) =>
      checkbox(name, { name: "plays", value: id, checked: person?.[plays]?.includes(id) }),
    );
    const drawn = form(
      "form.stack",
      (data) => this.screen.once(() => this.#change(() => send(data))),
      h(
        "div.fields.narrow",
        {},
        field(
          "Their name",
          h("input", { name: "name", required: true, value: person?.name ?? "" }),
        ),
        field(
          "Role",
          select({ value: role, onchange, disabled: id === own }, Object.entries(ROLES)),
        ),
        person &&
          plays === "characters" &&
          field("Discord id", h("input", { name: "discord", value: person.discord_id ?? "" })),
      ),
      role === "player" &&
        h(
          "fieldset.row",
          {},
          h("legend", {}, "Who they play"),
          ticks.length > 0 ? ticks : h("small", {}, "There is nobody to play yet."),
        ),
      h(
        "div.row",
        {},
        h("button.primary", {}, person ? "Save" : "Make a link"),
        person && button("Cancel", () => this.#edit()),
      ),
    );
    return h("div", { key: id }, drawn);
  }

  /** @param {string} [id] */
  #edit(id) {
    this.#editing = id;
    this.screen.paint();
  }

  /** @param {Person} person */
  #row(person) {
    const { client, plays, playable, own } = this.kind;
    const [name, at] = [person.name ?? ROLES[person.role], client.under(person.id)];
    const played = (person[plays] ?? []).map(
      (id) => playable().find((one) => one.id === id)?.name ?? id,
    );
    const text = `${name}’s link stops working at once.`;
    const revoke = () =>
      this.screen.ask({
        heading: `Remove ${name}?`,
        text,
        verb: "Remove",
        work: () => this.#change(() => at.write("DELETE", "")),
      });
    const renew = () =>
      this.screen.ask({
        heading: `Replace ${name}’s link?`,
        text,
        verb: "Replace",
        work: () => this.#issue(at.write("POST", "/token")),
      });
    return h(
      "div.row.fill",
      {},
      named(name, [ROLES[person.role], list(played)].filter(Boolean).join(": ")),
      button("Edit", () => this.#edit(person.id)),
      person.id === own
        ? h("span.tag.you", {}, "You")
        : [
            plays === "characters" && button("New link", renew),
            button("Remove", revoke, ".danger"),
          ],
    );
  }
}

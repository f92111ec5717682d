// Where a campaign posts its story.

import { button, field, form, named, secret, select } from "../ui/controls.js";
import { dialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";

/** @import { Home, Schemas } from "#types" */

const FORMATS = [
  ["discord", "A Discord channel"],
  ["json", "Signed JSON"],
];

/** @param {Home} home */
export function webhooks(home) {
  /** @param {FormData} data @param {HTMLFormElement} form */
  const add = (data, form) =>
    home.change(async () => {
      const body = {
        url: data.get("url"),
        format: data.get("format"),
        member: data.get("member") || undefined,
      };
      /** @type {Schemas["IssuedWebhook"]} */
      const made = await home.own.write("POST", "/webhooks", body);
      form.reset();
      if (made.format === "json")
        home.show(() =>
          dialog(home, "The webhook is made", secret("Its signing secret", made.secret)),
        );
    });
  const viewers = [["", "A spectator"], ...home.members.map(({ id, name }) => [id, name])];
  return h(
    "section.panel.stack",
    { key: "webhooks" },
    h("h2", {}, "Webhooks"),
    h(
      "p.muted",
      {},
      "A webhook posts each fight’s story, and who is awaited. The server’s operator must first allow its host.",
    ),
    h(
      "ul.rows",
      { "aria-label": "Webhooks" },
      home.webhooks.map((hook) => row(home, hook)),
    ),
    form(
      "form.stack",
      add,
      field("URL", h("input", { name: "url", type: "url", required: true })),
      h(
        "div.fields",
        {},
        field("Posts to", select({ name: "format" }, FORMATS)),
        field("Sees fights as", select({ name: "member" }, viewers)),
      ),
      h("div.row", {}, h("button", {}, "Add a webhook")),
    ),
  );
}

/** @param {Schemas["Delivery"]} delivery */
const outcome = ({ delivered, status, error }) =>
  delivered ? "Delivered" : `Failed: ${error ?? `status ${status}`}`;

/** @param {Home} home @param {Schemas["Webhook"]} hook */
function row(home, { id, url, enabled }) {
  const at = home.own.under("webhooks", id);
  const test = () => home.change(async () => home.tell(outcome(await at.write("POST", "/test"))));
  const recent = async () => {
    /** @type {Schemas["DeliveryList"]} */
    const { deliveries } = await at.get("/deliveries");
    const lines = deliveries.map((one) =>
      h("li", {}, named(outcome(one), new Date(one.at).toLocaleString())),
    );
    home.show(() =>
      dialog(
        home,
        "Recent messages",
        lines.length > 0 ? h("ul.rows", {}, lines) : h("p.muted", {}, "None has been sent."),
      ),
    );
  };
  const work = () => at.write("DELETE", "").then(() => home.read());
  const remove = () =>
    home.ask({
      heading: "Remove this webhook?",
      text: `Nothing more is sent to ${url}.`,
      verb: "Remove",
      work,
    });
  return h(
    "li.row",
    { key: id },
    named(url, enabled ? "On" : "Off, after it failed. A test that arrives turns it on."),
    button("Test", test),
    button("Recent", () => home.once(recent)),
    button("Remove", remove, ".danger"),
  );
}

// A real Fray on a throwaway store. FRAY_BIN names the program; the default is the debug build.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

/** @import { ChildProcess } from "node:child_process" */
/** @import { Catalog, Entry, Schemas, Setup, View } from "#types" */

const checkout = fileURLToPath(new URL("../..", import.meta.url));
const program =
  process.env.FRAY_BIN ?? resolve(checkout, process.env.CARGO_TARGET_DIR ?? "target", "debug/fray");

class Caller {
  key = "a-key-for-the-page-tests-only";
  url = "http://127.0.0.1:0";

  /** A request that must succeed. @template T @param {string} method @param {string} path @param {unknown} [body] @returns {Promise<T>} */
  async call(method, path, body) {
    const headers = { authorization: `Bearer ${this.key}` };
    const response = await fetch(this.url + path, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${text}`);
    return JSON.parse(text || "null");
  }
}

/** Runs `fray demo`, and gives its player's link. @param {string} ruleset */
export async function startDemo(ruleset) {
  const child = spawn(program, ["demo", ruleset, "--listen=127.0.0.1:0"], {
    env: { FRAY_LOG: "error" },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const stop = async () => child.kill("SIGINT") && once(child, "exit");
  for await (const line of createInterface(child.stdout)) {
    const player = /Player +(\S+)/.exec(line)?.[1];
    if (player) return { player, stop };
  }
  throw new Error("The demo did not start.");
}

export class Server extends Caller {
  #data = mkdtempSync(join(tmpdir(), "fray-page-"));
  /** @type {ChildProcess | undefined} */
  #process;

  /** @param {string[]} flags */
  constructor(flags = []) {
    super();
    this.flags = flags;
  }

  /** The first start picks a port, and a later one keeps it. */
  async start() {
    const flags = ["--listen", new URL(this.url).host, "--data-dir", this.#data, ...this.flags];
    const env = { FRAY_KEY: this.key, FRAY_LOG: "error", FRAY_DATABASE_TIMEOUT: "60" };
    const child = spawn(program, flags, { env, stdio: ["ignore", "pipe", "inherit"] });
    this.#process = child;
    const failed = once(child, "exit").then(() => ["It exited."]);
    const [banner] = await Promise.race([once(createInterface(child.stdout), "line"), failed]);
    const url = /http:\S+/.exec(banner)?.[0];
    if (!url) throw new Error(`${program} did not start: ${banner}`);
    this.url = url;
  }

  async kill() {
    if (this.#process?.kill("SIGKILL")) await once(this.#process, "exit");
  }

  async remove() {
    await this.kill();
    rmSync(this.#data, { recursive: true });
  }

  /** The same server, called with a token. @param {string} key */
  as(key) {
    return Object.assign(new Caller(), { url: this.url, key });
  }

  /** A new campaign: its GM, the GM's link, and a way to make a player's. @param {string} ruleset */
  async campaign(ruleset) {
    /** @type {{id: string}} */
    const { id } = await this.call("POST", `/v1/${ruleset}/campaigns`, { name: "The Salt Road" });
    const path = `/v1/${ruleset}/campaigns/${id}`;
    /** @param {object} member @returns {Promise<{token: string}>} */
    const enrol = (member) => this.call("POST", `${path}/members`, member);
    const { token } = await enrol({ name: "Ada", role: "gm" });
    /** @param {string[]} characters */
    const invite = async (characters) =>
      `${this.url}/#token=${(await enrol({ name: "Sam", role: "player", characters })).token}`;
    return { path, gm: this.as(token), link: `${this.url}/#token=${token}`, invite };
  }

  /** @param {string} ruleset @param {string} id */
  at(ruleset, id) {
    return new Fight(this, ruleset, id);
  }

  /** Starts a game's example, on fixed dice. @param {string} ruleset @param {(setup: Setup) => void} [alter] */
  async fight(ruleset, alter) {
    /** @type {Catalog} */
    const { example } = await this.call("GET", `/v1/${ruleset}/catalog`);
    example.seed = 1;
    alter?.(example);
    /** @type {View} */
    const { id } = await this.call("POST", `/v1/${ruleset}/encounters`, example);
    return new Fight(this, ruleset, id);
  }
}

/** One encounter, as a GM sees it. */
export class Fight {
  /** @param {Caller} server @param {string} ruleset @param {string} id */
  constructor(server, ruleset, id) {
    this.server = server;
    this.ruleset = ruleset;
    this.id = id;
    this.path = `/v1/${ruleset}/encounters/${id}`;
  }

  /** @returns {Promise<View>} */
  view() {
    return this.server.call("GET", this.path);
  }

  /** @param {string} id */
  async combatant(id) {
    return (await this.view()).combatants.find((combatant) => combatant.id === id);
  }

  /** @param {number} after @returns {Promise<{entries: Entry[]}>} */
  log(after) {
    return this.server.call("GET", `${this.path}/events?after=${after}`);
  }

  /** @param {unknown} submission */
  submit(submission) {
    return this.server.call("POST", `${this.path}/actions`, submission);
  }

  /** @param {string} role @param {string[]} combatants @returns {Promise<Schemas["IssuedToken"]>} */
  seat(role, combatants = []) {
    return this.server.call("POST", `${this.path}/tokens`, { role, combatants });
  }

  /** @param {{token: string}} seat */
  link({ token }, url = this.server.url) {
    return `${url}/#ruleset=${this.ruleset}&encounter=${this.id}&token=${token}`;
  }

  /** Gives prompts their defaults, until `actor` has one (of `kind`) or none is left. @param {string} [actor] @param {string} [kind] */
  async settle(actor, kind) {
    for (;;) {
      const { prompts } = await this.view();
      const asked = prompts.some((one) => one.actor === actor && (!kind || one.kind === kind));
      if (asked || !prompts[0]) return;
      await this.submit(prompts[0].default);
    }
  }

  /** @param {string} actor */
  async skipTo(actor) {
    for (let view = await this.view(); !view.turn.includes(actor); view = await this.view()) {
      await this.submit({ action: { type: "skip_turn", target: view.turn[0] } });
      await this.settle();
    }
  }
}

// A chat bot for one campaign, with the terminal as its chat. README.md says how to run it.

import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { Fray, isProblem } from "fray-client";

/** @import { Notice, Ruleset, Submission } from "fray-client" */

/**
 * @typedef {object} Config
 * @property {string} url
 * @property {Ruleset} ruleset
 * @property {string} campaign
 * @property {string} spectator A spectator member's token, so that the chat is told no secret.
 * @property {Record<string, {id: string, token: string, role: string}>} members By their names in the chat.
 */

/**
 * @typedef {object} Memory
 * @property {string} [cursor] How far the feed has been dealt with.
 * @property {Record<string, number>} told By fight, the last version that has been posted.
 * @property {Record<string, Submission[]>} offers By fight and member, what the numbers of the last call mean.
 */

const [configFile = "bot.json", memoryFile = "bot-memory.json"] = process.argv.slice(2);
/** @type {Config} */
const { url, ruleset, campaign, spectator, members } = JSON.parse(readFileSync(configFile, "utf8"));
/** @type {Memory} */
const memory = existsSync(memoryFile)
  ? JSON.parse(readFileSync(memoryFile, "utf8"))
  : { told: {}, offers: {} };

/** @param {string} token */
const holding = (token) => new Fray(ruleset, { url, token, retryFor: Infinity });
const audience = holding(spectator);

/** Renaming is all or nothing, so a kill never leaves half a file. */
function remember() {
  writeFileSync(`${memoryFile}.new`, JSON.stringify(memory));
  renameSync(`${memoryFile}.new`, memoryFile);
}

/**
 * Put your chat's own call here. It must not resolve until the message is posted.
 * @param {string} message
 * @returns {Promise<unknown>}
 */
function post(message) {
  return new Promise((resolve) => process.stdout.write(`${message}\n`, resolve));
}

/**
 * Posts before it remembers, so a kill in between repeats one message and loses none.
 * @param {Notice} notice
 */
async function tell({ encounter, version }) {
  while ((memory.told[encounter] ?? 0) < version) {
    for (const entry of await audience
      .encounter(encounter)
      .entries({ after: memory.told[encounter] })) {
      const lines = entry.story.map((line) => `[${encounter} ${entry.version}] ${line}`);
      if (lines.length > 0) await post(lines.join("\n"));
      memory.told[encounter] = entry.version;
      if (lines.length > 0) remember();
    }
  }
}

/**
 * Offers each awaited member its options. Whatever no member plays is the GM's.
 * @param {Notice} notice
 */
async function call({ encounter, status, waiting_on }) {
  for (const [name, { id, token, role }] of Object.entries(members)) {
    delete memory.offers[`${encounter} ${name}`];
    const isAwaited = waiting_on.some(({ member }) => (member ? member === id : role === "gm"));
    if (status !== "active" || !isAwaited) continue;
    const { version, options } = await holding(token).encounter(encounter).options();
    if (options.length === 0) continue;
    // With its version or prompt, a late reply is refused and does not land on a newer question.
    memory.offers[`${encounter} ${name}`] = options.map(({ submission }) =>
      submission.prompt ? submission : { ...submission, version },
    );
    remember();
    // In a real chat, send this privately: options can give a secret away.
    await post(
      `@${name} ${encounter}: ${options.map(({ label }, index) => `${index + 1}. ${label}`).join("  ")}`,
    );
  }
}

/**
 * Takes `sam ford 2`, which picks an option, or `sam ford any words`, which says them.
 * @param {string} message
 */
async function hear(message) {
  const [, typed = "", encounter = "", reply = ""] =
    message.trim().match(/^(\S+)\s+(\S+)\s+(.+)$/) ?? [];
  const name = Object.keys(members).find((own) => own.toLowerCase() === typed.toLowerCase());
  if (!name) return post("Reply with your name, the fight, and a number or your words.");
  /** @type {Submission | undefined} */
  const submission = /^\d+$/.test(reply)
    ? memory.offers[`${encounter} ${name}`]?.[Number(reply) - 1]
    : { action: { type: "say", words: reply } };
  if (!submission) return post(`@${name} You have no option ${reply} in ${encounter}.`);
  try {
    await holding(members[name].token).encounter(encounter).submit(submission);
  } catch (error) {
    if (!isProblem(error)) throw error;
    await post(`@${name} ${error.message}`);
  }
}

createInterface({ input: process.stdin }).on("line", hear);

for await (const { notices, next } of audience.campaign(campaign).feed({ after: memory.cursor })) {
  for (const notice of notices) {
    try {
      if (notice.deleted) delete memory.told[notice.encounter];
      else await tell(notice);
      await call(notice);
    } catch (error) {
      // A fight that has been deleted since must not hold up the rest.
      if (!isProblem(error, "not_found")) throw error;
    }
  }
  memory.cursor = next;
  remember();
}

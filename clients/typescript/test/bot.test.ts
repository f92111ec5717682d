// The play-by-post example, which check.sh copies beside this file, through kills of it and of the server.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { Fray } from "fray-client";
import { Server, until } from "./server.js";

const FIGHTS = Array.from({ length: 20 }, (_, index) => `f${index}`);

test("the bot runs 20 fights at once, and loses or reorders no line", async (t) => {
  const server = await Server.start();
  t.after(() => server.stop());
  const { url } = server;
  const owner = new Fray("scarterra", server.access);
  const { id: campaign } = await owner.createCampaign({
    name: "Fords",
    settings: { standing_orders: [{ on: "any", answer: "auto" }] },
  });
  const ada = await owner.campaign(campaign).createMember({ name: "Ada", role: "gm" });
  const gm = new Fray("scarterra", { url, token: ada.token });
  const sheet = (await gm.catalog()).example.combatants?.[0]?.sheet ?? {};
  await gm.createCharacter({ id: "maren", name: "Maren", sheet });
  const sam = await gm
    .campaign(campaign)
    .createMember({ name: "Sam", role: "player", characters: ["maren"] });
  const { token: spectator } = await gm
    .campaign(campaign)
    .createMember({ name: "Bot", role: "spectator" });
  writeFileSync(
    "bot.json",
    JSON.stringify({ url, ruleset: "scarterra", campaign, spectator, members: { ada, sam } }),
  );

  const posted = new Map(FIGHTS.map((id) => [id, [] as string[]]));
  const calls = new Map<string, string>();
  let replies = 0;
  const launch = () => {
    const bot = spawn(process.execPath, ["built/bot.js"], { stdio: ["pipe", "pipe", "inherit"] });
    // A reply to a bot that has just been killed is lost, as in a chat, and is typed again.
    bot.stdin.on("error", () => {});
    for (const reply of calls.values()) bot.stdin.write(reply);
    const earlier = new Set([...posted.values()].flat());
    createInterface({ input: bot.stdout }).on("line", (line) => {
      const [, told] = line.match(/^\[(\S+) \d+\] /) ?? [];
      if (told && !earlier.has(line)) posted.get(told)?.push(line);
      const [, name, fight] = line.match(/^@(\S+) (\S+): 1\. /) ?? [];
      if (!fight) return;
      const attack = line.match(/(\d+)\. Attack[^.+]* on /)?.[1];
      const reply = `${name} ${fight} ${attack ?? line.match(/(\d+)\. End Turn/)?.[1] ?? 1}\n`;
      calls.set(fight, reply);
      bot.stdin.write(reply);
      replies++;
    });
    return bot;
  };
  let bot = launch();
  t.after(() => bot.kill());
  for (const [seed, id] of FIGHTS.entries()) {
    const combatants = [
      { character: "maren", side: "heroes" as const },
      { name: "Brack", side: "foes" as const, sheet, automatic: seed % 2 === 0 },
    ];
    await gm.createEncounter({ id, name: id, seed, combatants });
  }
  for (const [count, victim] of [
    [20, "bot"],
    [40, "server"],
    [60, "bot"],
    [80, "both"],
  ] as const) {
    await until(() => replies >= count);
    if (victim !== "bot") await server.restart();
    if (victim === "server") continue;
    bot.kill("SIGKILL");
    await once(bot, "close");
    bot = launch();
  }
  await until(() =>
    [...posted.values()].every((lines) => lines.at(-1)?.includes("The fight ends")),
  );

  for (const id of FIGHTS) {
    const entries = await new Fray("scarterra", { url, token: spectator }).encounter(id).entries();
    const story = entries.flatMap(({ version, story }) =>
      story.map((line) => `[${id} ${version}] ${line}`),
    );
    assert.deepEqual(posted.get(id), story);
  }
});

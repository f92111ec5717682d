// Campaigns, their webhooks as the standard's own library and Discord's types see them, and resuming.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { after, before, type TestContext, test } from "node:test";
import { Fray, isProblem, type Setup } from "fray-client";
import { verifyWebhook } from "fray-client/webhooks";
import { Server, until } from "./server.js";

let server: Server;
before(async () => {
  server = await Server.start();
});
after(() => server.stop());

const DUEL: Setup<"shattered-wilds"> = {
  name: "Duel",
  seed: 1,
  settings: { standing_orders: [{ on: "any", answer: "auto" }] },
  combatants: [
    { character: "kira", side: "heroes", initiative: 20 },
    { name: "@everyone", id: "wolf", side: "foes", initiative: 10, sheet: {} },
  ],
};

async function found() {
  const owner = new Fray("shattered-wilds", server.access);
  const { id } = await owner.createCampaign({ name: "Salt" });
  const holding = ({ token }: { token: string }) =>
    new Fray("shattered-wilds", { url: server.url, token });
  const gm = holding(await owner.campaign(id).createMember({ name: "Ada", role: "gm" }));
  await gm.createCharacter({ id: "kira", name: "Kira", sheet: {} });
  const campaign = gm.campaign(id);
  const sam = await campaign.createMember({
    name: "Sam",
    role: "player",
    characters: ["kira"],
    discord_id: "80351110224678912",
  });
  return { gm, campaign, sam, player: holding(sam) };
}

async function receiver(t: TestContext) {
  const received: { body: string; headers: IncomingHttpHeaders }[] = [];
  const listener = createServer(async (request, response) => {
    received.push({ body: await text(request), headers: request.headers });
    response.end();
  }).listen(0, "127.0.0.1");
  await once(listener, "listening");
  t.after(() => listener.close().closeAllConnections());
  return { received, url: `http://127.0.0.1:${(listener.address() as AddressInfo).port}/` };
}

test("a GM member runs a campaign, and a removed player's feed ends", async () => {
  const { gm, campaign, sam, player } = await found();
  const { id: campaignId, name } = await campaign.edit({ name: "The Salt Road" });
  assert.deepEqual([name, (await campaign.members()).length], ["The Salt Road", 2]);
  const { id } = await gm.createEncounter(DUEL);
  assert.deepEqual(
    (await player.encounters({ waiting_for: "me" })).encounters.map((one) => one.id),
    [id],
  );

  await gm.encounter(id).submit({ action: { type: "set", target: "kira", pools: { vp: 2 } } });
  await gm.encounter(id).saveParty();
  assert.equal((await player.character("kira")).pools.vp?.value, 2);
  await player.restCharacter("kira", { kind: "long" });
  assert.equal((await player.character("kira")).pools.vp?.value, 5);

  const feed = player.campaign(campaignId).feed();
  assert.equal((await feed.next()).value.notices[0].waiting_on[0].member, sam.id);
  await campaign.removeMember(sam.id);
  await assert.rejects(feed.next(), (error) => isProblem(error) && error.status === 401);
});

test("a message passes the standard's own check, and a changed one does not", async (t) => {
  const [{ gm, campaign }, { received, url }] = [await found(), await receiver(t)];
  const { id, secret } = await campaign.createWebhook({ url });
  await gm.createEncounter(DUEL);
  await until(() => received.length > 0);
  await campaign.testWebhook(id);
  const [first, last] = received.map(({ body, headers }) => verifyWebhook(secret, body, headers));
  assert.deepEqual(first.type === "encounter.updated" && first.data.story, [
    "The fight begins.",
    "Round 1.",
  ]);
  assert.equal(last.type, "webhook.test");
  const { body, headers } = received[0];
  assert.throws(() => verifyWebhook(secret, body.replace("Duel", "Fuel"), headers), /signature/);
  assert.throws(() => verifyWebhook(secret, body, {}), /headers/);
});

test("Discord's bodies fit its published types, and mention only whoever is awaited", async (t) => {
  const [{ gm, campaign }, { received, url }] = [await found(), await receiver(t)];
  const { id } = await campaign.createWebhook({ url, format: "discord" });
  await campaign.testWebhook(id);
  const fight = gm.encounter((await gm.createEncounter(DUEL)).id);
  await fight.submit({ action: { type: "say", words: "*".repeat(2000) } });
  await fight.submit({ actor: "kira", action: { type: "strike", target: "wolf" } });
  await until(() => received.some(({ body }) => body.includes("strikes")));
  const bodies = received.map(({ body }) => JSON.parse(body));
  for (const { content, allowed_mentions } of bodies) {
    assert.ok(content.length <= 2000);
    assert.deepEqual(allowed_mentions.parse, []);
  }
  assert.ok(bodies.some(({ content }) => content.includes("<@80351110224678912>")));
  writeFileSync(
    "built/discord.ts",
    `import type { RESTPostAPIWebhookWithTokenJSONBody as Body } from "discord-api-types/v10";
     export const bodies: Body[] = ${JSON.stringify(bodies)};`,
  );
  execFileSync(
    "tsc",
    ["--strict", "--noEmit", "--skipLibCheck", "--module", "nodenext", "built/discord.ts"],
    { stdio: "inherit" },
  );
});

test("following resumes from a saved version, and onTurn plays only the present turn", async () => {
  const { gm, player } = await found();
  const { id, version } = await gm.createEncounter(DUEL);
  for (const words of ["One", "Two"])
    await gm.encounter(id).submit({ action: { type: "say", words } });
  const [story, turns]: [string[], [string[], number][]] = [[], []];
  const following = await player.encounter(id).follow({
    after: version,
    onEntry: (entry) => story.push(...entry.story),
    onTurn: (actors, { view }) => {
      turns.push([actors, view.version]);
      return { action: { type: "end_turn" } };
    },
  });
  await until(() => following.view.turn[0] === "wolf");
  following.stop();
  assert.deepEqual(story, ["The GM says: “One”", "The GM says: “Two”"]);
  assert.deepEqual(turns, [[["kira"], version + 2]]);
});

test("a large answer is compressed, and a small one or a stream is not", async () => {
  const { gm, sam } = await found();
  const { id } = await gm.createEncounter(DUEL);
  const paths = [
    "/v1/skysea/openapi.json",
    "/v1/me",
    `/v1/shattered-wilds/encounters/${id}/stream`,
  ];
  const encodings = paths.map(async (path) => {
    const response = await fetch(server.url + path, {
      headers: { Authorization: `Bearer ${sam.token}` },
    });
    await response.body?.cancel();
    return [response.status, response.headers.get("Content-Encoding")];
  });
  assert.deepEqual(await Promise.all(encodings), [
    [200, "gzip"],
    [200, null],
    [200, null],
  ]);
});

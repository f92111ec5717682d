// The program in the first release's manual, which must compile and run for ever. Never edit it.

import { type FightEvent, Fray, hex, isProblem } from "fray-client";

const url = process.env.FRAY_URL ?? "http://127.0.0.1:8080";
const fray = new Fray("shattered-wilds", { url, token: process.env.FRAY_KEY });

const { example } = await fray.catalog();
const combatants = example.combatants
  ?.filter(({ id }) => id === "kira" || id === "marga")
  .map((combatant) => ({
    ...combatant,
    initiative: combatant.id === "marga" ? 20 : 10,
    metadata: { tokenId: `vtt-${combatant.id}` },
  }));
const { id } = await fray.createEncounter({ ...example, combatants });
const gm = fray.encounter(id);

const { token } = await gm.createToken({ role: "player", combatants: ["kira"] });
const player = new Fray("shattered-wilds", { url, token }).encounter(id);
const { data } = await fray.api.GET("/v1/encounters", { params: { query: { status: "active" } } });
console.log(data?.encounters.map((encounter) => encounter.name));
function describe(event: FightEvent<"shattered-wilds">): string {
  return event.type === "rolled" ? `${event.roll.total}! ${event.text}` : event.text;
}

const following = await player.follow({
  onEntry: (entry) => {
    console.log(entry.events.map(describe).join("\n"));
    if (entry.resolving.length === 0) following.stop();
  },
  onPrompt: (prompt) => {
    const dodge = prompt.options.find(({ submission }) => submission.action.type === "dodge");
    return dodge?.submission ?? prompt.default;
  },
});

const refereeing = await gm.follow({
  onPrompt: (prompt) => (prompt.actor === "kira" ? undefined : prompt.default),
});

// The Strike waits for Kira's defense, which the player's `onPrompt` gives.
await gm.submit({ actor: "marga", action: { type: "strike", target: "kira" } });
await following.done;
refereeing.stop();
try {
  await player.submit({ actor: "kira", action: { type: "end_turn" } });
} catch (error) {
  if (!isProblem(error, "not_your_turn", "awaiting_prompt")) throw error;
  console.log(error.message);
}
const first = await gm.submit({ action: { type: "pause" } }, { key: "chat-message-812" });
const again = await gm.submit({ action: { type: "pause" } }, { key: "chat-message-812" });
console.log(first.version === again.version);
const clicked = hex.fromOffset({ row: 3, column: 2 }, hex.FOUNDRY_LAYOUTS[2]); // { q: 1, r: 3 }

// `origin` is the centre of the hex that you call 0,0.
const grid = { top: hex.OWLBEAR_TOPS.HEX_VERTICAL, size: 150, origin: { x: 75, y: 87 } };
console.log(hex.toPixel(clicked, grid), hex.distance(clicked, { q: 0, r: 0 }));

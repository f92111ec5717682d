// The code in the README and the manual, which check.sh cuts out and compiles beside this file.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { Server } from "./server.js";

let server: Server;
before(async () => {
  server = await Server.start();
});
after(() => server.stop());

async function run(program: string): Promise<string> {
  const path = fileURLToPath(new URL(program, import.meta.url));
  const env = { FRAY_URL: server.url, FRAY_KEY: server.token };
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [path], {
    env,
    timeout: 60_000,
  });
  assert.equal(stderr, "");
  return stdout;
}

test("the README shows an attack and its defense", async () => {
  const printed = await run("readme.js");
  assert.match(printed, /'Dodge'/);
  assert.match(printed, /Kira.*Strike.*Marga/);
});

test("the manual's player dodges, is refused, and retries", async () => {
  const printed = await run("manual.js");
  assert.match(printed, /Kira.*Dodge/);
  assert.match(printed, /^true$/m);
  assert.match(printed, /\{ q: 1, r: 3 \} 4$/m);
});

test("a program written on the first release's client still runs", async () => {
  const printed = await run("format-1.js");
  assert.match(printed, /Kira.*Dodge/);
  assert.match(printed, /^true$/m);
  assert.match(printed, /\{ x: 450, y: 476\.7\d+ \} 4$/m);
});

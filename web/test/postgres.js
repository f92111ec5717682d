// A Postgres server of the tests' own, in a throwaway folder.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** @import { AddressInfo } from "node:net" */

const DEBIAN = "/usr/lib/postgresql";
/** Postgres will not run as root. */
const NOBODY = 65534;

export async function startPostgres() {
  const binaries = existsSync(DEBIAN)
    ? join(DEBIAN, String(readdirSync(DEBIAN).at(-1)), "bin")
    : "";
  const cwd = mkdtempSync(join(tmpdir(), "fray-postgres-"));
  const owner = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (owner) chownSync(cwd, NOBODY, NOBODY);
  /** @param {string} program @param {string[]} flags */
  const run = (program, ...flags) =>
    execFileSync(join(binaries, program), ["-D", "data", ...flags], { cwd, ...owner });

  const probe = createServer();
  await once(probe.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {AddressInfo} */ (probe.address());
  await once(probe.close(), "close");
  run("initdb", "-U", "fray", "-A", "trust", "-E", "UTF8", "-N");
  run("pg_ctl", "-l", "log", "-o", `-p ${port} -h 127.0.0.1 -k ${cwd}`, "-w", "start");
  const stop = () => {
    run("pg_ctl", "-m", "immediate", "stop");
    rmSync(cwd, { recursive: true });
  };
  return { url: `postgres://fray@127.0.0.1:${port}/postgres`, stop };
}

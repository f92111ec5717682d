// A real Fray on a free port and a throwaway store. FRAY_BIN names the program.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export class Server {
  readonly token = "a-key-for-the-client-tests-only";
  readonly #data = mkdtempSync(join(tmpdir(), "fray-client-"));
  #process: ChildProcess | undefined;

  private constructor(readonly url: string) {}

  static async start(): Promise<Server> {
    const probe = createServer().listen(0, "127.0.0.1");
    await once(probe, "listening");
    const server = new Server(`http://127.0.0.1:${(probe.address() as AddressInfo).port}`);
    await once(probe.close(), "close");
    await server.#launch();
    return server;
  }

  get access(): { url: string; token: string } {
    return { url: this.url, token: this.token };
  }

  /** Kills the server without warning, and starts it again on the same port and store. */
  async restart(): Promise<void> {
    await this.#kill();
    await this.#launch();
  }

  async stop(): Promise<void> {
    await this.#kill();
    rmSync(this.#data, { recursive: true });
  }

  async #launch(): Promise<void> {
    const env = {
      FRAY_LISTEN: new URL(this.url).host,
      FRAY_DATA_DIR: this.#data,
      FRAY_KEY: this.token,
      FRAY_WEBHOOK_HOSTS: "127.0.0.1",
    };
    this.#process = spawn(process.env.FRAY_BIN ?? "fray", {
      env: { PATH: process.env.PATH, ...env },
      stdio: "ignore",
    });
    await until(() =>
      fetch(`${this.url}/readyz`).then(
        ({ ok }) => ok,
        () => false,
      ),
    );
  }

  async #kill(): Promise<void> {
    if (this.#process?.kill("SIGKILL")) await once(this.#process, "exit");
  }
}

/** Waits for something that happens in the background. */
export async function until(holds: () => boolean | Promise<boolean>): Promise<void> {
  const giveUpAt = Date.now() + 60_000;
  while (!(await holds())) {
    if (Date.now() > giveUpAt) throw new Error(`Still not so after a minute: ${holds}`);
    await sleep(10);
  }
}

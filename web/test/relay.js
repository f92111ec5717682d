// A proxy that loses what it is told to, as a bad network would.

import { once } from "node:events";
import { createServer, request } from "node:http";

/** @import { IncomingMessage, ServerResponse } from "node:http" */
/** @import { AddressInfo } from "node:net" */

export class Relay {
  url = "";
  /** Requests whose answers are lost, after the server has dealt with them. @type {RegExp | undefined} */
  losing;
  /** How many answers have been lost. */
  lost = 0;
  /** @type {Set<ServerResponse>} */
  #streams = new Set();
  #streaming = true;
  #server = createServer((incoming, outgoing) => this.#pass(incoming, outgoing));

  /** @param {string} target */
  constructor(target) {
    this.target = target;
  }

  async start() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${/** @type {AddressInfo} */ (this.#server.address()).port}`;
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  /** With false, cuts the open streams and lets no new one through. @param {boolean} streaming */
  allowStreams(streaming) {
    this.#streaming = streaming;
    if (!streaming) for (const stream of this.#streams) stream.destroy();
  }

  /** @param {IncomingMessage} incoming @param {ServerResponse} outgoing */
  #pass(incoming, outgoing) {
    const { method, url = "", headers } = incoming;
    if (url.includes("/stream")) {
      if (!this.#streaming) return void outgoing.destroy();
      this.#streams.add(outgoing);
    }
    const onward = request(this.target + url, { method, headers }, (answer) => {
      if (this.losing?.test(`${method} ${url}`)) {
        this.lost++;
        return void outgoing.destroy();
      }
      // A browser sends a request again by itself if a connection that it reused is cut.
      outgoing
        .writeHead(Number(answer.statusCode), { ...answer.headers, connection: "close" })
        .flushHeaders();
      answer.pipe(outgoing);
    });
    onward.on("error", () => outgoing.destroy());
    outgoing.on("close", () => onward.destroy());
    incoming.pipe(onward);
  }
}

// Server-sent events. They are read with `fetch`, which keeps the token out of the URL.

import { Refused } from "./client.js";

/** @import { Client } from "./client.js" */

/** Three of the server's keep-alives. */
const LONGEST_SILENCE = 45_000;

/**
 * Connects, and gives the messages until the stream ends or the seat's rights change.
 * @template T @param {Client} client @param {string} path @returns {Promise<AsyncGenerator<T>>}
 */
export async function openStream(client, path) {
  const link = new AbortController();
  let watchdog = setTimeout(() => link.abort(), LONGEST_SILENCE);
  const response = await fetch(client.request(path, { signal: link.signal }));
  if (!response.ok || !response.body) throw await Refused.from(response);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();

  async function* messages() {
    let unfinished = "";
    try {
      for (let read = await reader.read(); !read.done; read = await reader.read()) {
        clearTimeout(watchdog);
        watchdog = setTimeout(() => link.abort(), LONGEST_SILENCE);
        const blocks = (unfinished + read.value).split("\n\n");
        unfinished = blocks.pop() ?? "";
        for (const lines of blocks.map((block) => block.split("\n"))) {
          if (lines.includes(": seat changed")) return;
          const data = lines.find((line) => line.startsWith("data:"));
          const named = lines.some((line) => line.startsWith("event:"));
          if (data && !named) yield JSON.parse(data.slice("data:".length));
        }
      }
    } finally {
      clearTimeout(watchdog);
      link.abort();
    }
  }
  return messages();
}

// A `fetch` that gives each write an idempotency key, and so can safely try again.
// `core/` is plain JavaScript with no dependencies, because the table page runs it too.

/** @typedef {(request: Request) => Promise<Response>} Fetch */

const PASSING_TROUBLE = [408, 429, 502, 503, 504];

/** The server keeps no copy of a token to answer with again, and a webhook's test is sent each time. */
const UNREPEATABLE =
  /\/(encounters\/[^/]+\/tokens|campaigns\/[^/]+\/(members|members\/[^/]+\/token|webhooks\/[^/]+\/test))(\?|$)/;

/** @param {Fetch} fetch @param {{retryFor?: number, timeout?: number}} options @returns {Fetch} */
export function retrying(fetch, { retryFor = 30_000, timeout = 90_000 }) {
  return async (request) => {
    const isRepeatable = !(request.method === "POST" && UNREPEATABLE.test(request.url));
    if (isRepeatable && request.method !== "GET" && !request.headers.has("Idempotency-Key")) {
      request.headers.set("Idempotency-Key", randomKey());
    }
    const giveUpAt = isRepeatable ? Date.now() + retryFor : 0;
    for (let failures = 0; ; failures++) {
      let wait = backoff(failures);
      try {
        const response = await attempt(fetch, request, timeout);
        wait += retryAfter(response);
        if (!isPassing(response.status) || Date.now() + wait > giveUpAt) return response;
      } catch (error) {
        if (request.signal.aborted || Date.now() + wait > giveUpAt) throw error;
      }
      await sleep(wait, request.signal);
    }
  };
}

/**
 * Reads the whole answer, so that a connection lost in mid-body counts as a failed attempt.
 * @param {Fetch} fetch @param {Request} request @param {number} timeout
 */
async function attempt(fetch, request, timeout) {
  const slow = new AbortController();
  const timer = setTimeout(
    () => slow.abort(new DOMException("Fray did not answer.", "TimeoutError")),
    timeout,
  );
  try {
    const signal = AbortSignal.any([request.signal, slow.signal]);
    const response = await fetch(new Request(request.clone(), { signal }));
    if (response.headers.get("Content-Type")?.startsWith("text/event-stream")) return response;
    const body = await response.arrayBuffer();
    return new Response(body.byteLength > 0 ? body : null, response);
  } finally {
    clearTimeout(timer);
  }
}

/** Whether a status says "not now", as opposed to "no". @param {number} status */
function isPassing(status) {
  return PASSING_TROUBLE.includes(status);
}

/** Whether an error is a refusal that no later try would get past. @param {unknown} error */
export function isFinal(error) {
  const status = error instanceof Error && "status" in error ? Number(error.status) : 0;
  return status >= 400 && status < 500 && !isPassing(status);
}

/** `crypto.randomUUID` is missing on plain-http pages; this is not. */
export function randomKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {Response} response */
function retryAfter(response) {
  return (Number(response.headers.get("Retry-After")) || 0) * 1000;
}

/**
 * Doubles from about 0.1 s to about 5 s, with jitter so that a table does not return all at once.
 * @param {number} failures
 */
export function backoff(failures) {
  return Math.min(100 * 2 ** failures, 5000) * (0.5 + Math.random() / 2);
}

/** @param {number} milliseconds @param {AbortSignal} [signal] @returns {Promise<void>} */
export function sleep(milliseconds, signal) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      signal?.aborted ? reject(signal.reason) : resolve();
    };
    const timer = setTimeout(wake, milliseconds);
    signal?.addEventListener("abort", wake);
  });
}

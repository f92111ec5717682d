// Reading what a webhook receives.

import { Webhook } from "standardwebhooks";
import type { Notice } from "./types.js";

export type WebhookMessage = { timestamp: string } & (
  | {
      type: "encounter.updated" | "encounter.deleted";
      data: Notice & { campaign: string; name: string; story: string[] };
    }
  | { type: "webhook.test"; data: { campaign: string } }
);

/**
 * The message in a request's body, exactly as it arrived. It throws unless the request was signed with the
 * webhook's `secret` within the last five minutes.
 */
export function verifyWebhook(
  secret: string,
  body: string,
  headers: Headers | Record<string, string | string[] | undefined>,
): WebhookMessage {
  const given = new Headers(headers as HeadersInit);
  const names = ["webhook-id", "webhook-timestamp", "webhook-signature"];
  const signed = Object.fromEntries(names.map((name) => [name, given.get(name) ?? ""]));
  return new Webhook(secret).verify(body, signed) as WebhookMessage;
}

// Where the page is, and with what token. It is all in the fragment, which a browser never sends to a server.

/** With no `token`, the page uses the server key. @typedef {Partial<Record<"token" | "campaign" | "ruleset" | "encounter" | "tab", string>>} Link */

/** @returns {Link} */
export const readLink = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** @param {Link} link */
export function linkTo(link) {
  const fields = new URLSearchParams(Object.entries(link).filter(([, value]) => value));
  return new URL(`#${fields}`, location.href).href;
}

/** A link to another place, with this page's own credential. @param {Link} [place] */
export function linkWithin(place) {
  const { token, campaign } = readLink();
  return linkTo({ ...place, campaign, token });
}

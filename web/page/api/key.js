// The server key, which is never put in a URL. It is kept for this tab, or on request for this browser.

const NAME = "fray-key";

export function rememberedKey() {
  try {
    return sessionStorage.getItem(NAME) ?? localStorage.getItem(NAME) ?? undefined;
  } catch {
    // Storage is blocked.
    return undefined;
  }
}

/** With no key, forgets it. @param {string} [key] @param {boolean} [lasting] */
export function rememberKey(key, lasting) {
  try {
    for (const storage of [sessionStorage, localStorage]) storage.removeItem(NAME);
    if (key) (lasting ? localStorage : sessionStorage).setItem(NAME, key);
  } catch {
    // The lobby then asks again.
  }
}

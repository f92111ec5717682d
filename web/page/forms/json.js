// Finding a place in JSON text: where a pointer leads, or where the text stops being JSON.

const TOKEN =
  /\s*("(?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*"|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null|\S|$)/uy;

/**
 * Browsers differ in whether `JSON.parse` says where it failed, and it keeps no places.
 * @param {string} text @returns {{offsets: Map<string, number>, brokenAt?: number}} Offsets are by pointer.
 */
export function mapJson(text) {
  /** @type {Map<string, number>} */
  const offsets = new Map();
  let [token, at, end] = ["", 0, 0];
  const advance = () => {
    TOKEN.lastIndex = end;
    token = TOKEN.exec(text)?.[1] ?? "";
    end = TOKEN.lastIndex;
    at = end - token.length;
    return true;
  };
  /** @param {string} wanted */
  const take = (wanted) => token === wanted && advance();
  /** @param {string} close @param {(index: number) => boolean} member */
  const members = (close, member) => {
    if (take(close)) return true;
    for (let index = 0; member(index); index++) if (!take(",")) return take(close);
    return false;
  };
  /** @param {string} pointer */
  const field = (pointer) => {
    if (!/^".*"$/.test(token)) return false;
    const name = JSON.parse(token).replaceAll("~", "~0").replaceAll("/", "~1");
    return advance() && take(":") && value(`${pointer}/${name}`);
  };
  /** @param {string} pointer @returns {boolean} */
  const value = (pointer) => {
    offsets.set(pointer, at);
    if (take("{")) return members("}", () => field(pointer));
    if (take("[")) return members("]", (index) => value(`${pointer}/${index}`));
    return /^(".*"|-?\d.*|true|false|null)$/.test(token) && advance();
  };
  const isWhole = advance() && value("") && token === "";
  return { offsets, brokenAt: isWhole ? undefined : at };
}

/** JSON with each short object or list on one line. @param {unknown} value @returns {string} */
export function laidOut(value, indent = "") {
  const flat = JSON.stringify(value, null, 1)
    .replace(/([[{])\n */g, "$1")
    .replace(/\n *([\]}])/g, "$1")
    .replace(/\n */g, " ");
  if (typeof value !== "object" || !value || indent.length + flat.length <= 64) return flat;
  const [isList, inner] = [Array.isArray(value), `${indent}  `];
  const lines = Object.entries(value).map(
    ([name, item]) => `${inner}${isList ? "" : `${JSON.stringify(name)}: `}${laidOut(item, inner)}`,
  );
  return `${isList ? "[" : "{"}\n${lines.join(",\n")}\n${indent}${isList ? "]" : "}"}`;
}

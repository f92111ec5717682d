// Describes the page as plain objects, and changes only what differs. Elements live on, so focus,
// scrolling and half-typed input survive a live update. A string only ever becomes a text node.

/** @typedef {Record<string, unknown> & {key?: string | number}} Props */
/** @typedef {{name: string, props: Props, children: (Tag | string)[]}} Tag */
/** @typedef {Tag | string | number | false | null | undefined | Children} Child */
/** @typedef {{[index: number]: Child, length: number}} Children */

const SVG = "http://www.w3.org/2000/svg";
/** What each node was last drawn from. @type {WeakMap<Node, Tag | string>} */
const drawn = new WeakMap();
/** Where the focus last was, outside any dialog. @type {{focused?: Element | null, home?: Element | null}} */
let held = {};

/**
 * An element. Props are attributes, apart from these: `key` tells siblings apart, `on…` are
 * handlers, `class` and `style` are objects, `value` and `checked` are the live ones, and `mount` is given the element.
 * @param {string} selector Such as `button.quiet`. @param {Props} props @param {Child[]} children
 * @returns {Tag}
 */
export function h(selector, props = {}, ...children) {
  const [name = "div", ...classes] = selector.split(".");
  for (const [extra, on] of Object.entries(props.class ?? {})) if (on) classes.push(extra);
  const className = classes.join(" ") || undefined;
  return { name, props: { ...props, class: className }, children: flatten(children) };
}

/** @param {Child} child @returns {(Tag | string)[]} */
function flatten(child) {
  if (Array.isArray(child)) return child.flatMap(flatten);
  if (typeof child === "number") return [String(child)];
  return child ? [/** @type {Tag | string} */ (child)] : [];
}

/** A function that draws `screen` soon, once for any number of calls. @param {Element} root @param {() => Child} screen */
export function painter(root, screen) {
  let due = false;
  return () => {
    if (due) return;
    due = true;
    setTimeout(() => {
      due = false;
      keepingFocus(() => drawChildren(root, flatten(screen())));
    });
  };
}

/**
 * If what had the focus goes, it passes to the nearest `data-refocus` around it: to what that selects, or else to itself.
 * What opened a dialog gets it back.
 * @param {() => void} change
 */
function keepingFocus(change) {
  const focused = document.activeElement;
  const dialog = focused?.closest("dialog");
  if (!dialog && focused !== document.body)
    held = { focused, home: focused?.closest("[data-refocus]") };
  change();
  if (focused?.isConnected || document.activeElement !== document.body) return;
  const { home } = held;
  const heir = held.focused?.isConnected
    ? held.focused
    : (home?.querySelector(home.getAttribute("data-refocus") || ":not(*)") ?? home);
  /** @type {HTMLElement | null | undefined} */ (heir)?.focus({ preventScroll: true });
}

/** @param {Tag | string | undefined} tag */
const identity = (tag) =>
  typeof tag === "object"
    ? `${tag.name} ${tag.props.key ?? String(tag.props.class).split(" ")[0]}`
    : "";

/** @param {Element} parent @param {(Tag | string)[]} children */
function drawChildren(parent, children) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of parent.childNodes) {
    const id = identity(drawn.get(node));
    if (!spare.get(id)?.push(node)) spare.set(id, [node]);
  }
  const kept = children.map((tag) => spare.get(identity(tag))?.shift());
  for (const node of [...spare.values()].flat()) node.remove();
  let next = parent.firstChild;
  children.forEach((tag, index) => {
    const node = kept[index] ?? create(parent, tag);
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
    draw(node, tag);
  });
}

/** @param {Element} parent @param {Tag | string} tag */
function create(parent, tag) {
  if (typeof tag === "string") return new Text();
  const vector = tag.name === "svg" || parent.namespaceURI === SVG;
  return vector ? document.createElementNS(SVG, tag.name) : document.createElement(tag.name);
}

/** @param {ChildNode} node @param {Tag | string} tag */
function draw(node, tag) {
  const before = drawn.get(node);
  if (before === tag) return;
  drawn.set(node, tag);
  if (typeof tag === "string") {
    node.textContent = tag;
    return;
  }
  const element = /** @type {HTMLElement} */ (node);
  const old = typeof before === "object" ? before.props : {};
  const { key, mount, value, ...props } = tag.props;
  for (const name of Object.keys({ ...old, ...props })) {
    const special = name === "key" || name === "mount" || name === "value";
    if (!special && old[name] !== props[name]) setProp(element, name, props[name]);
  }
  drawChildren(element, tag.children);
  // What is half typed, such as a lone minus sign, already stands for its value.
  if (value !== old.value && Reflect.get(element, "value") !== String(value))
    Object.assign(element, { value });
  if (!before && typeof mount === "function") mount(element);
}

/** @param {HTMLElement} element @param {string} name @param {unknown} value */
function setProp(element, name, value) {
  if (name.startsWith("on")) Object.assign(element, { [name]: value || null });
  else if (name === "checked") Object.assign(element, { checked: Boolean(value) });
  // The content security policy forbids the `style` attribute, but not this.
  else if (name === "style") {
    for (const [property, setting] of Object.entries(value ?? {})) {
      element.style.setProperty(property, setting);
    }
  } else if (value === undefined || (value === false && !name.startsWith("aria-"))) {
    element.removeAttribute(name);
  } else element.setAttribute(name, String(value));
}

// Between Fray's axial hexes and the rows, columns and pixels of a virtual tabletop.

/** Fray's position. With pointy tops `q` grows to the right; with flat tops `r` grows downwards. */
export interface Hex {
  q: number;
  r: number;
}

export interface Offset {
  row: number;
  column: number;
}

export interface Point {
  x: number;
  y: number;
}

/** Which rows (`r`, pointy tops) are pushed right, or which columns (`q`, flat tops) down. */
export type Layout = "odd-r" | "even-r" | "odd-q" | "even-q";

export interface Grid {
  top: "pointy" | "flat";
  /** Pixels between the centres of neighbours: a pointy hex's width, or a flat one's height. */
  size: number;
  /** The centre of hex 0,0. The default is pixel 0,0. */
  origin?: Point;
}

/** By Foundry's grid type. Its offsets are `{i, j}`, where `i` is the row. */
export const FOUNDRY_LAYOUTS = { 2: "odd-r", 3: "even-r", 4: "odd-q", 5: "even-q" } as const;

/** By Owlbear Rodeo's grid type. Its `dpi` is the grid's `size`. */
export const OWLBEAR_TOPS = { HEX_VERTICAL: "pointy", HEX_HORIZONTAL: "flat" } as const;

/** The distance between lines of hexes, where neighbours are 1 apart. */
const PITCH = Math.sqrt(3) / 2;

/** How many hexes the `line`th row or column has drifted from line 0. */
function drift(line: number, layout: Layout): number {
  return layout.startsWith("odd") ? Math.floor(line / 2) : Math.ceil(line / 2);
}

export function toOffset({ q, r }: Hex, layout: Layout): Offset {
  return layout.endsWith("r")
    ? { row: r, column: q + drift(r, layout) }
    : { row: r + drift(q, layout), column: q };
}

export function fromOffset({ row, column }: Offset, layout: Layout): Hex {
  return layout.endsWith("r")
    ? { q: column - drift(row, layout), r: row }
    : { q: column, r: row - drift(column, layout) };
}

/** The centre of a hex. */
export function toPixel({ q, r }: Hex, { top, size, origin = { x: 0, y: 0 } }: Grid): Point {
  const [x, y] = top === "pointy" ? [q + r / 2, r * PITCH] : [q * PITCH, r + q / 2];
  return { x: origin.x + x * size, y: origin.y + y * size };
}

/** The hex that a point lies in. */
export function fromPixel(point: Point, { top, size, origin = { x: 0, y: 0 } }: Grid): Hex {
  const [x, y] = [(point.x - origin.x) / size, (point.y - origin.y) / size];
  return top === "pointy"
    ? nearest(x - y / PITCH / 2, y / PITCH)
    : nearest(x / PITCH, y - x / PITCH / 2);
}

/** The hex under the middle of a token that is placed by its top-left corner, in pixels. */
export function fromCorner(token: Point & { width: number; height: number }, grid: Grid): Hex {
  return fromPixel({ x: token.x + token.width / 2, y: token.y + token.height / 2 }, grid);
}

/** Where the top-left corner of a token goes, to centre it on a hex. */
export function toCorner(hex: Hex, token: { width: number; height: number }, grid: Grid): Point {
  const { x, y } = toPixel(hex, grid);
  return { x: x - token.width / 2, y: y - token.height / 2 };
}

/** The grid of a Foundry scene, from `scene.grid.type` and `scene.grid.size`. Hex 0,0 is Foundry's cell 0,0. */
export function foundryGrid(type: number, size: number): Grid {
  const layout = (FOUNDRY_LAYOUTS as Record<number, Layout | undefined>)[type];
  if (!layout) throw new RangeError(`Foundry's hex grids have the types 2 to 5, not ${type}.`);
  const [along, across] = [layout.startsWith("even") ? size / 2 : 0, size / Math.sqrt(3)];
  return layout.endsWith("r")
    ? { top: "pointy", size, origin: { x: along, y: across } }
    : { top: "flat", size, origin: { x: across, y: along } };
}

/** The grid of an Owlbear Rodeo scene, from its grid's type and `dpi`. */
export function owlbearGrid(type: string, dpi: number): Grid {
  const top = (OWLBEAR_TOPS as Record<string, Grid["top"] | undefined>)[type];
  if (!top)
    throw new RangeError(`Owlbear's hex grids are HEX_VERTICAL and HEX_HORIZONTAL, not ${type}.`);
  const across = -dpi / (2 * Math.sqrt(3));
  return { top, size: dpi, origin: top === "pointy" ? { x: 0, y: across } : { x: across, y: 0 } };
}

/** A Foundry token's document: its corner is in pixels, and its size in grid units. */
export interface FoundryToken extends Point {
  width: number;
  height: number;
}

/** The hex under the middle of a Foundry token. */
export function fromFoundryToken(token: FoundryToken, grid: Grid): Hex {
  return fromCorner({ x: token.x, y: token.y, ...inPixels(token, grid) }, grid);
}

/** The `x` and `y` that centre a Foundry token on a hex. */
export function toFoundryToken(hex: Hex, token: Omit<FoundryToken, "x" | "y">, grid: Grid): Point {
  return toCorner(hex, inPixels(token, grid), grid);
}

/** Lines of hexes interlock, so each after the first adds only three quarters of a hex. */
function inPixels(
  { width, height }: Omit<FoundryToken, "x" | "y">,
  { top, size }: Grid,
): { width: number; height: number } {
  const lines = (count: number) =>
    ((0.75 * Math.floor(count) + 0.5 * (count % 1) + 0.25) * size) / PITCH;
  return top === "pointy"
    ? { width: width * size, height: lines(height) }
    : { width: lines(width), height: height * size };
}

/** The number of steps between two hexes. */
export function distance(a: Hex, b: Hex): number {
  const [q, r] = [a.q - b.q, a.r - b.r];
  return Math.max(Math.abs(q), Math.abs(r), Math.abs(q + r));
}

/** Rounds all three cube coordinates, and then mends the one that moved most. */
function nearest(q: number, r: number): Hex {
  const s = -q - r;
  const error = (value: number) => Math.abs(Math.round(value) - value);
  const hex = { q: Math.round(q), r: Math.round(r) };
  if (error(q) > error(r) && error(q) > error(s)) hex.q = -hex.r - Math.round(s);
  else if (error(r) > error(s)) hex.r = -hex.q - Math.round(s);
  // Adding 0 turns -0 into 0.
  return { q: hex.q + 0, r: hex.r + 0 };
}

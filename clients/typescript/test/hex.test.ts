import assert from "node:assert/strict";
import { test } from "node:test";
import * as hex from "fray-client/hex";

const LAYOUTS = Object.values(hex.FOUNDRY_LAYOUTS);
const STEPS = [-4, -3, -2, -1, 0, 1, 2, 3, 4];
const HEXES = STEPS.flatMap((q) => STEPS.map((r) => ({ q, r })));

/** The centre of a cell, drawn straight from the layout's definition, with neighbours 100 apart. */
function drawn({ row, column }: hex.Offset, layout: hex.Layout): hex.Point {
  const pitch = 50 * Math.sqrt(3);
  const isOdd = (layout.endsWith("r") ? row : column) % 2 !== 0;
  const push = isOdd === layout.startsWith("odd") ? 50 : 0;
  return layout.endsWith("r")
    ? { x: column * 100 + push, y: row * pitch }
    : { x: column * pitch, y: row * 100 + push };
}

test("the same two cells are 1 apart if odd rows are pushed, and 2 if even rows are", () => {
  const apart = (layout: hex.Layout) =>
    hex.distance(
      hex.fromOffset({ row: 0, column: 1 }, layout),
      hex.fromOffset({ row: 1, column: 0 }, layout),
    );
  assert.deepEqual(LAYOUTS.map(apart), [1, 2, 1, 2]);
});

test("offsets have known values, also below zero", () => {
  const offsets = LAYOUTS.map((layout) => hex.toOffset({ q: 3, r: -3 }, layout));
  assert.deepEqual(offsets, [
    { row: -3, column: 1 },
    { row: -3, column: 2 },
    { row: -2, column: 3 },
    { row: -1, column: 3 },
  ]);
});

for (const layout of LAYOUTS) {
  const top = layout.endsWith("r") ? "pointy" : "flat";
  const grid: hex.Grid = { top, size: 100, origin: drawn({ row: 0, column: 0 }, layout) };

  test(`${layout}: offsets go there and back, and agree with the drawn grid`, () => {
    for (const place of HEXES) {
      const offset = hex.toOffset(place, layout);
      assert.deepEqual(hex.fromOffset(offset, layout), place);
      const [expected, centre] = [drawn(offset, layout), hex.toPixel(place, grid)];
      assert.ok(Math.hypot(expected.x - centre.x, expected.y - centre.y) < 1e-9);
    }
  });

  test(`${layout}: a point belongs to the hex whose centre is nearest`, () => {
    for (let x = -120.3; x < 120; x += 7) {
      for (let y = -120.1; y < 120; y += 7) {
        const away = (place: hex.Hex) =>
          Math.hypot(hex.toPixel(place, grid).x - x, hex.toPixel(place, grid).y - y);
        const nearest = HEXES.reduce((a, b) => (away(a) <= away(b) ? a : b));
        assert.deepEqual(hex.fromPixel({ x, y }, grid), nearest);
      }
    }
  });
}

test("a token is placed by its corner and found by its middle", () => {
  const grid: hex.Grid = {
    top: hex.OWLBEAR_TOPS.HEX_VERTICAL,
    size: 100,
    origin: { x: 50, y: 58 },
  };
  const large = { width: 300, height: 290 };
  assert.deepEqual(hex.toCorner({ q: 2, r: 0 }, large, grid), { x: 100, y: -87 });
  assert.deepEqual(hex.fromCorner({ x: 100, y: -87, ...large }, grid), { q: 2, r: 0 });
});

const CORNER = 100 / Math.sqrt(3);
const FOUNDRY_CENTRES = {
  2: { x: 0, y: CORNER },
  3: { x: 50, y: CORNER },
  4: { x: CORNER, y: 0 },
  5: { x: CORNER, y: 50 },
};

function assertNear(found: hex.Point, expected: hex.Point): void {
  assert.ok(
    Math.hypot(found.x - expected.x, found.y - expected.y) < 1e-9,
    JSON.stringify([found, expected]),
  );
}

for (const type of [2, 3, 4, 5] as const) {
  test(`Foundry's grid ${type}: a token's document lies on the hex of its cell`, () => {
    const [grid, layout] = [hex.foundryGrid(type, 100), hex.FOUNDRY_LAYOUTS[type]];
    const [first, centre] = [drawn({ row: 0, column: 0 }, layout), FOUNDRY_CENTRES[type]];
    for (const offset of STEPS.flatMap((row) => STEPS.map((column) => ({ row, column })))) {
      const [cell, place] = [drawn(offset, layout), hex.fromOffset(offset, layout)];
      // Three hexes across are 300 pixels one way, and two and a half times a hex's length the other.
      for (const [units, along, across] of [
        [1, 50, CORNER],
        [3, 150, 2.5 * CORNER],
      ]) {
        const [left, up] = type < 4 ? [along, across] : [across, along];
        const corner = {
          x: centre.x + cell.x - first.x - left,
          y: centre.y + cell.y - first.y - up,
        };
        const size = { width: units, height: units };
        assert.deepEqual(hex.fromFoundryToken({ ...corner, ...size }, grid), place);
        assertNear(hex.toFoundryToken(place, size, grid), corner);
      }
    }
  });
}

for (const [type, layout, centre] of [
  ["HEX_VERTICAL", "odd-r", { x: 0, y: -CORNER / 2 }],
  ["HEX_HORIZONTAL", "odd-q", { x: -CORNER / 2, y: 0 }],
] as const) {
  test(`Owlbear's ${type}: an item's position is the centre of its hex`, () => {
    const grid = hex.owlbearGrid(type, 100);
    for (const place of HEXES) {
      const cell = drawn(hex.toOffset(place, layout), layout);
      const position = { x: centre.x + cell.x, y: centre.y + cell.y };
      assert.deepEqual(hex.fromPixel(position, grid), place);
      assertNear(hex.toPixel(place, grid), position);
    }
  });
}

test("a square grid is refused", () => {
  assert.throws(() => hex.foundryGrid(1, 100), /types 2 to 5/);
  assert.throws(() => hex.owlbearGrid("SQUARE", 100), /not SQUARE/);
});

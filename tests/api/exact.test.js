import { exact } from 'cairn-physics';
import { Euler, Quaternion, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { oracle, ulpsOff } from './big-maths.js';
import { seededRandom } from './fixture.js';

const random = seededRandom(4);
const between = (low, high) => low + (high - low) * (random() + random() * 2 ** -31);
const anySize = (low, high) => between(1, 2) * 2 ** Math.floor(between(low, high));
const signed = (number) => (random() < 0.5 ? -number : number);
const many = (make, length = 300) => Array.from({ length }, (_, i) => make(i));

const ANGLES = [
  ...many(() => [between(-7, 7)]),
  ...many(() => [signed(anySize(-1074, 1023))]),
  ...many((i) => [signed(anySize(7 * i, 7 * i + 7))], 146),
  ...many((i) => [(i * Math.PI) / 4], 100),
  // The second is the double that lies nearest to a multiple of a quarter turn.
  ...[[Number.MAX_VALUE], [6381956970095103 * 2 ** 797], [1e22]],
];

const SAMPLES = {
  sin: ANGLES,
  cos: ANGLES,
  atan2: [
    ...many(() => [between(-1, 1), between(-1, 1)], 1000),
    ...many(() => [signed(anySize(-1074, 1023)), signed(anySize(-1074, 1023))]),
    ...many(() => [anySize(-40, 0), 1]),
  ],
  exp: [...many(() => [between(-745, 709.7)]), ...many(() => [signed(anySize(-60, 2))]), [709.78], [-745.1]],
  log: [...many(() => [anySize(-1074, 1023)]), ...many(() => [1 + signed(anySize(-53, -1))]), [Number.MAX_VALUE]],
  pow: [
    ...many(() => [between(0, 10), between(-10, 10)]),
    ...[...many(() => anySize(-1074, 1023)), ...many(() => 1 + signed(anySize(-52, -1)))].map((base) => [
      base,
      between(-740, 709) / Math.log(base),
    ]),
  ],
};

test.each([
  ['sin', 2],
  ['cos', 2],
  ['atan2', 5],
  ['exp', 1],
  ['log', 1],
  ['pow', 1],
])('%s is within %d ulps of the truth', (name, bound) => {
  for (const numbers of SAMPLES[name]) {
    expect(ulpsOff(exact[name](...numbers), oracle[name](...numbers)), `${name}(${numbers})`).toBeLessThan(bound);
  }
});

test.each(Object.keys(SAMPLES))('%s has the special cases of Math', (name) => {
  const sizes = [0, Number.MIN_VALUE, 0.5, 1, 2, 3, 800, 2 ** 53 - 1, 2 ** 53, Number.MAX_VALUE, Infinity, NaN];
  const values = sizes.flatMap((size) => [size, -size]);
  for (const numbers of values.flatMap((a) => values.map((b) => [a, b]))) {
    const [ours, theirs] = [exact[name](...numbers), Math[name](...numbers)];
    if (Number.isFinite(theirs) && theirs !== 0) expect(ours / theirs, `${numbers}`).toBeCloseTo(1, 14);
    else expect(ours, `${numbers}`).toBe(theirs);
  }
});

test('answers that a double can hold come out whole', () => {
  expect([exact.exp(0), exact.log(1), exact.cos(0), exact.atan2(1, 0)]).toEqual([1, 0, 1, Math.PI / 2]);
  for (let base = 2n; base < 200n; base++) {
    for (let n = 1n; base ** n < 2n ** 53n; n++) expect(exact.pow(Number(base), Number(n))).toBe(Number(base ** n));
    expect(exact.pow(Number(base * base), 0.5)).toBe(Number(base));
  }
});

describe('random', () => {
  test('depends on its arguments alone', () => {
    const first = exact.random(7, 0);
    const others = [exact.random(7, 1), exact.random(0, 7), exact.random(7 + 2 ** 32, 0), exact.random(7.5, 0)];
    expect(new Set([first, ...others]).size).toBe(5);
    expect([exact.random(7, 0), exact.random(7, -0)]).toEqual([first, first]);
  });

  test.each([
    ['indices', (i) => [exact.random(1, 2 * i), exact.random(1, 2 * i + 1)]],
    ['seeds', (i) => [exact.random(2 * i, 0), exact.random(2 * i + 1, 0)]],
    ['streams', (i) => [exact.random(1, i), exact.random(2, i)]],
  ])('spreads pairs from neighbouring %s evenly over the unit square', (_, pair) => {
    const cells = new Array(256).fill(0);
    for (const [x, y] of many(pair, 25_600)) cells[16 * Math.floor(16 * x) + Math.floor(16 * y)]++;
    const chiSquared = cells.reduce((total, count) => total + (count - 100) ** 2 / 100, 0);
    // Its mean is 255, and its standard deviation 22.6.
    expect(Math.abs(chiSquared - 255)).toBeLessThan(4 * 22.6);
  });
});

describe('rotations', () => {
  const near = (quaternion) => quaternion.toArray().map((part) => expect.closeTo(part, 14));
  const triples = many(() => [between(-7, 7), between(-7, 7), between(-7, 7)], 20);

  test.each([undefined, 'XYZ', 'XZY', 'YXZ', 'YZX', 'ZXY', 'ZYX'])(
    'Euler angles in order %s match three.js',
    (order) => {
      for (const angles of triples) {
        expect(exact.quatFromEuler(...angles, order)).toEqual(
          near(new Quaternion().setFromEuler(new Euler(...angles, order))),
        );
      }
    },
  );

  test.each([1, 1e-300, 1e300])('an axis scaled by %d and an angle match three.js', (scale) => {
    for (const [i, axis] of triples.entries()) {
      const expected = new Quaternion().setFromAxisAngle(new Vector3(...axis).normalize(), i - 10);
      expect(exact.quatFromAxisAngle(...axis.map((part) => scale * part), i - 10)).toEqual(near(expected));
    }
  });

  test('are written into the array that is given', () => {
    const out = new Float64Array(4);
    expect(exact.quatFromEuler(0, 2, 0, 'ZYX', out)).toBe(out);
    expect([...out]).toEqual([0, exact.sin(1), 0, exact.cos(1)]);
    expect(exact.quatFromAxisAngle(3, 0, 0, 2, out)).toBe(out);
    expect([...out]).toEqual([exact.sin(1), 0, 0, exact.cos(1)]);
  });
});

test.each([
  ['sin', ['1'], 'angle'],
  ['atan2', [1], 'x'],
  ['pow', [2n, 2], 'base'],
  ['random', [1], 'index'],
  ['random', [NaN, 1], 'seed'],
  ['quatFromAxisAngle', [0, 0, 0, 1], 'x, y and z'],
  ['quatFromAxisAngle', [0, 1, 0, Infinity], 'angle'],
  ['quatFromEuler', [0, 0, 0, 'xyz'], 'order'],
  ['quatFromEuler', [0, 0, 0, 'XYZ', new Float32Array(3)], 'out'],
])('%s refuses %o and names %s', (name, values, fault) => {
  const error = { code: 'INVALID_ARGUMENT', message: expect.stringContaining(`exact.${name}: ${fault} must`) };
  expect(() => exact[name](...values)).toThrow(expect.objectContaining(error));
});

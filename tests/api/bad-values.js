// Values that arguments must refuse.
import { expectRefusal } from './fixture.js';

export const NOT_NUMBERS = [
  Number.NaN,
  Infinity,
  -Infinity,
  '1',
  true,
  1n,
  Symbol('1'),
  Object.create(null),
  [1],
  () => 1,
];
export const NOT_FLAGS = [0, 1, 'true', null];
export const NOT_RATES = [...NOT_NUMBERS, -1, 2e9, 1e39];
export const NOT_MASSES = [...NOT_NUMBERS, 0, -1, 1e-19, 1e-50, 1e31, 1e39];
export const NOT_SIZES = [...NOT_NUMBERS, null, 0, -1, 1e-7, 1e-50, 2e9, 1e39];
export const NOT_COUNTS = [...NOT_NUMBERS, null, -1, 1.5, 2 ** 32];
const NOT_TRIPLES = [1, '123', [1, 2], [1, 2, 3, 4], new Float32Array(2), {}, { x: 1, y: 2 }, [0, Number.NaN, 0]];
export const notVectors = (beyond) => [...NOT_TRIPLES, [0, 0, '1'], [beyond, 0, 0], { x: 0, y: 0, z: -beyond }];
export const NOT_ROTATIONS = [null, 1, [0, 0, 1], [0, 0, 0, 0], [0, 0, Infinity, 1], { x: 1, y: 0, z: 0 }];

export const goodArguments = (parameters) => Object.values(parameters).map(([good]) => good);

/** `parameters` has, for each one, a good value and bad ones besides those that are no numbers. */
export function refuseEachArgument(target, method, parameters) {
  Object.entries(parameters).forEach(([name, [good, bad]], place) => {
    for (const value of [undefined, ...bad, ...(typeof good === 'number' ? [null, ...NOT_NUMBERS] : [])]) {
      const list = goodArguments(parameters).with(place, value);
      expectRefusal(() => target[method](...list), 'INVALID_ARGUMENT', `${method}: ${name} must be`);
    }
  });
}

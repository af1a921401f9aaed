// An oracle for `exact`: plain Taylor series in fixed point, with enough bits for the largest and smallest doubles.
const BITS = 1280n;
const ONE = 1n << BITS;

const abs = (a) => (a < 0n ? -a : a);
const times = (a, b) => (a * b) / ONE;
const over = (a, b) => (a << BITS) / b;

/** The number, and the distance from it to the next larger double. */
function unpack(number) {
  const [bits] = new BigUint64Array(Float64Array.of(Math.abs(number)).buffer);
  const field = bits >> 52n;
  const ulp = 1n << (BITS + (field || 1n) - 1075n);
  const size = ulp * (BigInt.asUintN(52, bits) + (field ? 1n << 52n : 0n));
  return { value: number < 0 ? -size : size, ulp };
}

const big = (number) => unpack(number).value;

/** Adds terms until they no longer matter. */
function sum(first, next) {
  let total = 0n;
  for (let term = first, k = 1n; abs(term) > abs(first) >> 200n; term = next(term, k++)) total += term;
  return total;
}

/** x + sign x³/3 + x⁵/5 + ..., to the last bit if need be. */
function oddSeries(x, sign, bits = 200n) {
  const factor = sign * times(x, x);
  let total = 0n;
  for (let power = x, k = 1n; abs(power) > abs(x) >> bits; power = times(power, factor), k += 2n) total += power / k;
  return total;
}

const PI = 16n * oddSeries(ONE / 5n, -1n, BITS) - 4n * oddSeries(ONE / 239n, -1n, BITS);
const LN_2 = 2n * oddSeries(ONE / 3n, 1n);

function sine(angle) {
  const x = angle % (2n * PI);
  const square = times(x, x);
  return sum(x, (term, k) => -times(term, square) / (2n * k * (2n * k + 1n)));
}

function exponential(x) {
  const rest = x % LN_2;
  return sum(ONE, (term, k) => times(term, rest) / k) << (x / LN_2);
}

function logarithm(x) {
  const doublings = BigInt(x.toString(2).length - 1) - BITS;
  const m = x >> doublings;
  return doublings * LN_2 + 2n * oddSeries(over(m - ONE, m + ONE), 1n);
}

function angleOf(y, x) {
  if (y < 0n) return -angleOf(-y, x);
  if (x < 0n) return PI - angleOf(y, -x);
  if (y > x) return PI / 2n - angleOf(x, y);
  return 2n * y > x ? PI / 4n + angleOf(y - x, y + x) : oddSeries(over(y, x), -1n);
}

export const oracle = {
  sin: (x) => sine(big(x)),
  cos: (x) => sine(big(x) + PI / 2n),
  atan2: (y, x) => angleOf(big(y), big(x)),
  exp: (x) => exponential(big(x)),
  log: (x) => logarithm(big(x)),
  pow: (x, y) => exponential(times(logarithm(big(x)), big(y))),
};

/** How far a double is from one of the oracle's answers, in units of its last place. */
export function ulpsOff(number, truth) {
  const { value, ulp } = unpack(number);
  return Number((1000n * abs(value - truth)) / ulp) / 1000;
}

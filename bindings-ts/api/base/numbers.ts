export function formatNumber(value: number): string {
  const plain = String(value);
  const short = value.toExponential().replace('e+', 'e');
  return short.length + 3 < plain.length ? short : plain;
}

export function formatRange(min: number, max: number): string {
  return `from ${formatNumber(min)} to ${formatNumber(max)}`;
}

/** The shortest decimal that rounds to a single-precision number: 0.05, and not 0.05000000074505806. */
export function shortestDecimal(value: number): number {
  // Text would lose the sign of a zero.
  for (let digits = 1; value !== 0 && digits < 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return short;
  }
  return value;
}

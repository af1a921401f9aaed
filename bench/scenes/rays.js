/**
 * Vertical rays, scattered over a square.
 * @param {number} count
 * @param {number} halfWidth
 * @param {number} top
 * @param {number} bottom
 * @param {import('./random.js').Random} random
 * @returns {import('./scene.js').Rays}
 */
export function raysDown(count, halfWidth, top, bottom, random) {
  const origins = new Float64Array(3 * count);
  for (let i = 0; i < count; i++) {
    origins.set([random.between(-halfWidth, halfWidth), top, random.between(-halfWidth, halfWidth)], 3 * i);
  }
  return { origins, reach: top - bottom };
}

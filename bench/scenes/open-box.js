import { UPRIGHT } from './scene.js';

/** @import { Scene, ShapeData, Vector } from './scene.js' */

/**
 * A floor at y = 0 and four walls, after the shapes of the bodies that go in it.
 * @param {ShapeData[]} shapes
 * @param {number} halfWidth Inside.
 * @param {number} halfHeight
 * @param {number} halfThickness
 * @returns {Pick<Scene, 'shapes' | 'statics'>}
 */
export function openBox(shapes, halfWidth, halfHeight, halfThickness) {
  const wall = halfWidth + halfThickness;
  const outer = wall + halfThickness;
  /** @type {{ half: Vector, position: Vector }[]} */
  const slabs = [{ half: [outer, halfThickness, outer], position: [0, -halfThickness, 0] }];
  for (const offset of [-wall, wall]) {
    slabs.push(
      { half: [halfThickness, halfHeight, outer], position: [offset, halfHeight, 0] },
      { half: [outer, halfHeight, halfThickness], position: [0, halfHeight, offset] },
    );
  }
  return {
    shapes: [...shapes, ...slabs.map(({ half }) => /** @type {ShapeData} */ ({ kind: 'box', half }))],
    statics: slabs.map(({ position }, i) => ({ shape: shapes.length + i, position, rotation: UPRIGHT })),
  };
}

// The body of a rope, a cloth or a soft body neither turns nor has a rigid shape, so a jump deals with its points.
import type { Body, Deformable } from '../../api/index.js';
import { type Affine, each, mapPoint, mapVector, ROUNDING, rotationOf, type Vec3 } from '../../scene/affine.js';

export function deformableOf(body: Body): Deformable | undefined {
  if (body.shape.kind !== 'deformable') return undefined;
  const { parts, engine } = body.world;
  return parts.find((part): part is Deformable => part instanceof engine.Deformable && part.body === body);
}

export function pointsOf(deformable: Deformable): Vec3[] {
  const flat = deformable.readPositions(new Float64Array(3 * deformable.count));
  return Array.from({ length: deformable.count }, (_, i) => each((axis) => flat[3 * i + axis] as number));
}

/** One that is turned keeps only the velocity of its centre. */
export function shiftDeformable(deformable: Deformable, shift: Affine): void {
  const { body } = deformable;
  const velocity = mapVector(shift, [body.vx, body.vy, body.vz]);
  const turns = rotationOf(shift.axes).some((part, i) => i < 3 && Math.abs(part) > ROUNDING);
  if (turns) deformable.setPositions(pointsOf(deformable).flatMap((point) => mapPoint(shift, point)));
  else body.setPosition(...mapPoint(shift, [body.x, body.y, body.z]));
  body.setVelocity(...velocity);
}

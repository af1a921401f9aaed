// What a body would be put through or into by a jump.
import type { Body, Shape } from '../../api/index.js';
import { type Affine, each, mapPoint, plus, product, rotationOf, times, type Vec3 } from '../../scene/affine.js';
import { deformableOf, pointsOf } from './deformables.js';
import { frameOf } from './rig.js';

/** A body at rest sinks a little into what it touches, so it is tried smaller: by this share, or these metres if less. */
const SKIN_SHARE = 0.05;
const SKIN = 0.01;

/** A deformable is tried along the ways of at most this many of its points. */
const RAYS = 64;

/** By way of a copy, since a body's shape may have been released, and can then only be read. */
function scaledShapeOf({ world, shape }: Body, factor: number): Shape {
  const copy = world.engine.Shape.deserialize(shape.serialize());
  try {
    return world.engine.Shape.scaled(copy, factor, factor, factor);
  } finally {
    copy.release();
  }
}

/** A point that rests on a body stands off it, so its way starts outside. */
function obstaclesOfPoints(body: Body, points: readonly Vec3[], shift: Affine): Body[] {
  const tried = points.filter((_, i) => i % Math.ceil(points.length / RAYS) === 0);
  const hits = tried.flatMap((point) => body.world.rayCastAll(...point, ...plus(mapPoint(shift, point), point, -1)));
  return hits.map((hit) => hit.body);
}

/** The bodies on the straight way to where `shift` takes a body, and those in its place there. */
export function obstaclesOf(body: Body, shift: Affine, metre: number): Body[] {
  const deformable = deformableOf(body);
  if (deformable) return obstaclesOfPoints(body, pointsOf(deformable), shift);
  const { world, shape } = body;
  const { min, max } = shape.bounds();
  const thinnest = Math.min(...each((i) => max[i] - min[i])) / 2;
  const shrinkage = Math.min(SKIN_SHARE, (SKIN * metre) / thinnest);
  // It shrinks toward its middle, which need not be its origin.
  const offset = times(plus(min as Vec3, max as Vec3), shrinkage / 2);
  const [from, to] = [frameOf(body), product(shift, frameOf(body))];
  const [start, end] = [mapPoint(from, offset), mapPoint(to, offset)];
  const probe = scaledShapeOf(body, 1 - shrinkage);
  try {
    const met = world.shapeCastAll(probe, start, rotationOf(from.axes), ...plus(end, start, -1));
    return [...met.map((hit) => hit.body), ...world.overlapShape(probe, end, rotationOf(to.axes))];
  } finally {
    probe.release();
  }
}

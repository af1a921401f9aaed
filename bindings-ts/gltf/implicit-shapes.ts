// KHR_implicit_shapes.
import type { Engine, Shape } from '../api/index.js';
import { times, type Vec3 } from '../scene/affine.js';
import { Fault } from '../scene/faults.js';
import type { Entry } from './entry.js';

/** What a body asks of its shapes. */
export interface Use {
  /** It is dynamic or a sensor, so its shapes must have an inside. */
  readonly solid: boolean;
  readonly fixed: boolean;
}

export type ShapeMaker = (shapes: Engine['Shape'], use: Use) => Shape;

/** Stands for infinity where a half-space will not do. Single precision is still good to a millimetre there. */
const FAR = 1e4;

function radii(entry: Entry): [number, number] {
  const [bottom = 0.25, top = 0.25] = [entry.number('radiusBottom', 0), entry.number('radiusTop', 0)];
  return bottom + top > 0 ? [bottom, top] : entry.complain('must have a radius of more than 0');
}

function box(entry: Entry): ShapeMaker {
  const size = entry.numbers<Vec3>('size', 3) ?? [1, 1, 1];
  if (Math.min(...size) <= 0) entry.refuse('size', 'more than 0 on each axis');
  return (shapes) => shapes.box(...times(size, 0.5));
}

function sphere(entry: Entry): ShapeMaker {
  const radius = entry.positive('radius') ?? 0.5;
  return (shapes) => shapes.sphere(radius);
}

function cylinder(entry: Entry): ShapeMaker {
  const half = (entry.positive('height') ?? 0.5) / 2;
  const [bottom, top] = radii(entry);
  return (shapes) => (bottom === top ? shapes.cylinder(half, top) : shapes.cone(half, bottom, top));
}

function capsule(entry: Entry): ShapeMaker {
  const half = (entry.number('height', 0) ?? 0.5) / 2;
  const [bottom, top] = radii(entry);
  if (bottom === top) return (shapes) => shapes.capsule(half, top);
  return (shapes) => {
    const ball = shapes.sphere(1);
    const units = [...ball.triangles().vertices];
    ball.release();
    const cap = (y: number, radius: number) => units.map((unit, i) => radius * unit + (i % 3 === 1 ? y : 0));
    return shapes.convexHull([...cap(-half, bottom), ...cap(half, top)]);
  };
}

function plane(entry: Entry): ShapeMaker {
  const [sizeX, sizeZ, doubleSided] = [entry.positive('sizeX'), entry.positive('sizeZ'), entry.flag('doubleSided')];
  const [x, z] = [(sizeX ?? FAR) / 2, (sizeZ ?? FAR) / 2];
  const corners = [-x, 0, -z, -x, 0, z, x, 0, z, x, 0, -z];
  return (shapes, { solid, fixed }) => {
    if (fixed && !doubleSided && !sizeX && !sizeZ) return shapes.plane();
    if (!solid) return shapes.mesh(corners, [0, 1, 2, 0, 2, 3], { doubleSided });
    if (fixed || (sizeX && sizeZ)) return shapes.convexHull(corners);
    throw new Fault('an infinite plane cannot be dynamic; give it sizeX and sizeZ', 'WRONG_SHAPE');
  };
}

const KINDS = { box, capsule, cylinder, plane, sphere };

export function readImplicitShape(shape: Entry): ShapeMaker {
  const type = shape.choice('type', Object.keys(KINDS) as (keyof typeof KINDS)[]);
  const other = Object.keys(KINDS).find((kind) => kind !== type && shape.has(kind));
  if (other) shape.complain(`is of type ${type}, and describes a ${other}`);
  return KINDS[type](shape.child(type));
}

import { type Constraint, Shape } from 'cairn-physics';
import * as THREE from 'three';
import { COLORS, compound, type Demo, dye, type Part, toGeometry } from '../../src/scene.ts';

/** A gear's radius for each of its teeth. */
export const PITCH = 0.04;
export const RADIUS = 1.4;
/** Half the width of a bucket. */
export const WIDE = 0.36;
const DRUM = 0.8;
const BUCKETS = 10;
/** From the radius, in radians. A bucket that leans back holds its water for longer. */
const LEAN = 0.85;
const AXLE = [0, 0, 1];
const ALONG_AXLE: Part['rotation'] = [Math.SQRT1_2, 0, 0, Math.SQRT1_2];

type Point = [x: number, y: number, z: number];

/** Copies of a part round the axle, each `out` from it and turned by `lean` from its radius. */
function ring(count: number, part: Part, out: number, { z = 0, phase = 0, lean = 0 } = {}): Part[] {
  return Array.from({ length: count }, (_, i) => {
    const angle = (2 * Math.PI * (i + phase)) / count;
    const half = (angle + lean) / 2;
    const position: Point = [out * Math.cos(angle), out * Math.sin(angle), z];
    return { ...part, position, rotation: [0, 0, Math.sin(half), Math.cos(half)] };
  });
}

const disc = (half: number, radius: number, z: number, color: number): Part => ({
  shape: Shape.cylinder(half, radius),
  position: [0, 0, z],
  rotation: ALONG_AXLE,
  color,
});

/** Buckets between two discs. The near disc is left out of the picture, so that the water can be seen. */
export function addWaterWheel(demo: Demo, position: Point): Constraint {
  const bucket = { shape: Shape.box(0.43, 0.03, WIDE), color: COLORS.wood };
  const seen = [
    disc(WIDE, DRUM, 0, 0xd9d4c8),
    disc(0.03, RADIUS, -WIDE - 0.03, 0xd9d4c8),
    ...ring(BUCKETS, bucket, 1.04, { lean: -LEAN }),
  ];
  const shape = compound([...seen, disc(0.03, RADIUS, WIDE + 0.03, 0)]);
  const wheel = demo.add(shape, { position, mass: 400, hidden: true });
  const spokes = ring(6, { shape: Shape.box(RADIUS / 2, 0.045, 0.03), color: COLORS.wood }, RADIUS / 2, {
    z: WIDE + 0.03,
  });
  const picture = demo.mesh(
    toGeometry(compound([...seen, ...spokes, disc(0.8, 0.09, 0, COLORS.iron)])),
    position,
    'matt',
  );
  const rim = dye(new THREE.TorusGeometry(RADIUS, 0.04, 8, 48), COLORS.iron);
  demo.attach(wheel, picture.add(demo.mesh(rim, [0, 0, WIDE + 0.03], 'glossy')));
  return demo.world.hinge(wheel, null, position, AXLE);
}

/** The teeth are only for show: the constraint that ties two gears also keeps them from colliding. */
export function addGear(demo: Demo, teeth: number, position: Point, phase: number, color: number): Constraint {
  const radius = PITCH * teeth;
  const shape = compound([
    disc(0.06, radius - 0.055, 0, color),
    disc(0.09, 0.1, 0, COLORS.iron),
    ...ring(teeth, { shape: Shape.box(0.06, 0.045, 0.06), color }, radius - 0.01, { phase }),
  ]);
  return demo.world.hinge(demo.add(shape, { position, mass: 3 * teeth, finish: 'glossy' }), null, position, AXLE);
}

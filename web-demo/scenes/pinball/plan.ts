// The table seen from above, in metres: x runs to the right, and z down the slope to the player.

export type Point = readonly [x: number, z: number];

/** The sign of x. */
export type Side = -1 | 1;
export const SIDES: readonly Side[] = [-1, 1];

export const BALL_RADIUS = 0.0135;
export const SLOPE = (6.5 * Math.PI) / 180;

/** The inside of the cabinet. Without the plunger's lane on the right, the field is symmetrical. */
export const CABINET = { left: -0.24, right: 0.28, top: -0.53, bottom: 0.56, glass: 0.036 };
export const MIDDLE: Point = [(CABINET.left + CABINET.right) / 2, (CABINET.top + CABINET.bottom) / 2];
export const RAIL_WIDTH = 0.008;
export const RAIL_HEIGHT = 0.028;

export const ARCH_RADIUS = (CABINET.right - CABINET.left) / 2;
export const ARCH_CENTRE: Point = [MIDDLE[0], CABINET.top + ARCH_RADIUS];
const DIVIDER_X = -CABINET.left + RAIL_WIDTH / 2;

/** `z` is that of the tip. It is drawn back by up to `draw`, and springs past its rest by `overshoot`. */
export const PLUNGER = { x: 0.264, z: 0.46, draw: 0.05, overshoot: 0.02 };
/** Slanted, so that a ball which comes back rolls off it into the field. */
export const GATE: readonly [Point, Point] = [
  [DIVIDER_X, ARCH_CENTRE[1]],
  [0.278, -0.32],
];
export const DRAIN_Z = 0.51;

/** The right-hand flipper. Its angles are below the horizontal. */
export const FLIPPER = { x: 0.088, z: 0.41, length: 0.07, baseRadius: 0.012, tipRadius: 0.006, down: 0.52, up: -0.49 };

export const BUMPER_RADIUS = 0.028;
export const BUMPERS: readonly Point[] = [
  [-0.055, -0.285],
  [0.095, -0.285],
  [0.02, -0.19],
];

export const TARGETS: readonly Point[] = [-2, -1, 0, 1, 2].map((i) => [0.052 * i, -0.06 + 0.008 * i * i]);

export const TOP_LANES: readonly Point[] = [-0.03, 0.02, 0.07].map((x) => [x, -0.415]);
export const SIDE_LANES: readonly Point[] = SIDES.flatMap((side) =>
  mirror(
    [
      [0.221, 0.28],
      [0.176, 0.28],
    ],
    side,
  ),
);

export const POST_RADIUS = 0.009;
/** The first stands in the way of a launched ball, and sends it back over the top lanes. */
export const POSTS: readonly Point[] = [onArch(2.5, ARCH_RADIUS - 0.011), [-0.15, -0.14], [0.17, -0.14]];

export const SLINGSHOT_ROUNDING = 0.007;
/** The corners of the right-hand slingshot. It kicks from the side between the first two. */
export const SLINGSHOT: readonly Point[] = [
  [0.15, 0.225],
  [0.108, 0.333],
  [0.15, 0.304],
];

const LANE_GUIDE: readonly Point[] = [
  [0.198, 0.225],
  ...bend([0.198, 0.295], [0.198, 0.328], [0.17, 0.346]),
  [0.0935, 0.3945],
];

/** The middle lines of the rails. */
export const RAILS: readonly (readonly Point[])[] = [
  [
    [CABINET.right + RAIL_WIDTH / 2, CABINET.bottom],
    ...Array.from({ length: 65 }, (_, i) => onArch((Math.PI * i) / 64, ARCH_RADIUS + RAIL_WIDTH / 2)),
    [-DIVIDER_X, CABINET.bottom],
  ],
  [GATE[0], [DIVIDER_X, CABINET.bottom]],
  ...SIDES.map((side) => mirror(LANE_GUIDE, side)),
  // These turn a ball that runs down a wall away from the outermost lane.
  ...SIDES.map((side) =>
    mirror(
      [...bend([DIVIDER_X, 0], [0.24, 0.07], [0.205, 0.105]), ...bend([0.205, 0.115], [0.24, 0.13], [DIVIDER_X, 0.18])],
      side,
    ),
  ),
  ...[-0.055, -0.005, 0.045, 0.095].map((x): Point[] => [
    [x, -0.44],
    [x, -0.39],
  ]),
];

export function mirror(points: readonly Point[], side: Side): Point[] {
  return points.map(([x, z]) => [side * x, z]);
}

/** The unit vector from one point to another, turned a quarter to the left as the player sees it. */
export function leftOf([ax, az]: Point, [bx, bz]: Point): Point {
  const length = Math.hypot(bx - ax, bz - az);
  return [(bz - az) / length, (ax - bx) / length];
}

/** The angle runs from 0 on the right to π on the left. */
function onArch(angle: number, radius: number): Point {
  return [ARCH_CENTRE[0] + radius * Math.cos(angle), ARCH_CENTRE[1] - radius * Math.sin(angle)];
}

/** A quadratic Bézier curve. */
function bend(from: Point, corner: Point, to: Point): Point[] {
  return Array.from({ length: 9 }, (_, i) => {
    const t = i / 8;
    const along = (axis: 0 | 1) => (1 - t) ** 2 * from[axis] + 2 * t * (1 - t) * corner[axis] + t ** 2 * to[axis];
    return [along(0), along(1)];
  });
}

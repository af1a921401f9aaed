// Pinballs, fired 2,500 times at each of four targets. Every shot has a target of its own, far from the others.
//
// A ball has passed once its centre reaches the target. A bounce off a convex target stays on one side of the plane of
// contact, so the straight line between two steps' positions does too, and is tested along its length. Every shot is
// aimed to hit, so one that reports no contact has passed as well.
import { Motion, Shape } from 'cairn-physics';
import { describe, test } from 'vitest';
import { expectNone, makeWorld, position, seededRandom, UNDAMPED } from '../api/fixture.js';
import { add, corners, dot, length, radians, rotate, scale, subtract, turn } from '../api/maths.js';
import { extrude, range, STATIC } from './levels.js';

const SHOTS = 2500;
const DT = 1 / 240;
const RADIUS = 0.0135;

/** Seeded draws. */
function dice(seed) {
  const random = seededRandom(seed);
  const between = (low, high) => low + (high - low) * random();
  return {
    between,
    speed: () => between(3, 20),
    /** A unit vector within an angle of +y. */
    nearUp(degrees) {
      const leaning = rotate(turn([1, 0, 0], radians(degrees) * Math.sqrt(random())), [0, 1, 0]);
      return rotate(turn([0, 1, 0], between(0, 2 * Math.PI)), leaning);
    },
  };
}

// A target is described in metres. `add` makes its body, `aim` gives a shot's start and velocity, and `gap` is how far
// a centre is from its surface at a time. `samples` is how many points of each step's line are tested: one is enough
// where the room in front is convex.

const wall = {
  steps: 30,
  samples: 1,
  shape: (unit) => Shape.box(0.001 * unit, 3 * unit, 3 * unit),
  options: () => STATIC,
  gap: ([x]) => x - 0.001,
  aim(draw) {
    const [y, x, z] = draw.nearUp(60);
    return { start: [draw.between(0.02, 0.15), 0, 0], velocity: scale([-x, y, z], draw.speed()) };
  },
};

// A floor, eight facets of a curve of radius 0.2, and a slope of 60°.
const CURVE = range(9).map((i) => [0.2 * Math.sin(radians(7.5 * i)), 0.2 - 0.2 * Math.cos(radians(7.5 * i))]);
const PROFILE = [[-3, 0], ...CURVE, add(CURVE[8], [1.5, 1.5 * Math.sqrt(3)])];
const FACETS = PROFILE.slice(1).map((end, i) => {
  const [dx, dy] = subtract(end, PROFILE[i]);
  const normal = scale([-dy, dx], 1 / Math.hypot(dx, dy));
  return [...normal, dot(normal, end)];
});

const ramp = {
  steps: 30,
  samples: 1,
  shape: (unit) =>
    extrude(
      PROFILE.map((point) => scale(point, unit)),
      scale([-3, -0.1, -0.05, 0, 0.05, 0.1, 3], unit),
    ),
  options: () => STATIC,
  gap: ([x, y]) => Math.min(...FACETS.map(([nx, ny, offset]) => nx * x + ny * y - offset)),
  aim(draw) {
    // A third come along the floor, and the rest through the air.
    const z = draw.between(-0.1, 0.1);
    if (draw.between(0, 3) < 1) {
      const velocity = rotate(turn([0, 1, 0], draw.between(-0.5, 0.5)), [draw.speed(), 0, 0]);
      return { start: [draw.between(-0.1, 0), RADIUS, z], velocity };
    }
    const facet = turn([0, 0, 1], radians(draw.between(0, 60)));
    const hit = add([0, 0.2, z], rotate(facet, [0, RADIUS - 0.2, 0]));
    const back = rotate(facet, draw.nearUp(60));
    return { start: add(hit, scale(back, draw.between(0.02, 0.12))), velocity: scale(back, -draw.speed()) };
  },
};

// It turns about y, at one of its ends.
const RATE = 40;
const BLADE = [0.04, 0.05, 0.005];

const flipper = {
  steps: 12,
  samples: 16,
  continuous: true,
  shape: (unit) => Shape.convexHull(scale(corners(...BLADE, [BLADE[0], 0, 0]), unit)),
  options: () => ({ motion: Motion.Kinematic, centerOfMass: [0, 0, 0], angularVelocity: [0, RATE, 0] }),
  gap([x, y, z], time) {
    const [cos, sin] = [Math.cos(RATE * time), Math.sin(RATE * time)];
    const beyond = (value, axis) => Math.max(0, Math.abs(value) - BLADE[axis]);
    return Math.hypot(beyond(x * cos - z * sin - BLADE[0], 0), beyond(y, 1), beyond(x * sin + z * cos, 2));
  },
  aim(draw) {
    for (;;) {
      // At the face that leads or the one that flees, anywhere along it.
      const side = draw.between(0, 3) < 2 ? -1 : 1;
      const time = draw.between(1, 4) * DT;
      const reach = draw.between(0.005, 0.078);
      const pose = turn([0, 1, 0], RATE * time);
      const slant = draw.between(-1, 1);
      const local = scale([Math.sin(slant), 0, -side * Math.cos(slant)], draw.speed());
      const velocity = rotate(pose, local);
      const start = subtract(rotate(pose, [reach, 0, side * (BLADE[2] + RADIUS)]), scale(velocity, time));
      const closing = -side * (local[2] + RATE * reach);
      const clear = (earlier) => flipper.gap(add(start, scale(velocity, earlier)), earlier) > RADIUS;
      if (closing > 1 && range(20).every((i) => clear((time * i) / 20))) return { start, velocity };
    }
  },
};

// Its positions are measured from the other ball.
const ball = {
  steps: 8,
  samples: 16,
  continuous: true,
  shape: (unit) => Shape.sphere(RADIUS * unit),
  options: (shot, unit) => ({ ...UNDAMPED, continuous: true, velocity: scale(shot.targetVelocity, unit) }),
  gap: (centre) => length(centre) - RADIUS,
  aim(draw) {
    for (;;) {
      const [velocity, targetVelocity] = range(2).map(() => scale(draw.nearUp(180), draw.speed()));
      const relative = subtract(velocity, targetVelocity);
      const normal = draw.nearUp(180);
      const start = subtract(scale(normal, 2 * RADIUS), scale(relative, draw.between(0.2, 4) * DT));
      if (dot(normal, relative) < -Math.max(1, 0.4 * length(relative))) return { start, velocity, targetVelocity };
    }
  },
};

function fire(target, unit) {
  const world = makeWorld({ lengthUnit: unit });
  const draw = dice(3);
  const [targetShape, ballShape] = [target, ball].map(({ shape }) => shape(unit));
  const shots = range(SHOTS).map((i) => {
    const aimed = target.aim(draw);
    const site = [10 * (i % 50), 0, 10 * Math.floor(i / 50)];
    const material = { restitution: i % 2 ? draw.between(0, 0.9) : 0, friction: draw.between(0, 0.6) };
    const aim = world.body(targetShape, { ...target.options(aimed, unit), position: scale(site, unit) });
    const body = world.body(ballShape, {
      ...UNDAMPED,
      ...material,
      position: scale(add(site, aimed.start), unit),
      velocity: scale(aimed.velocity, unit),
      angularVelocity: scale(draw.nearUp(180), draw.between(0, 45)),
      continuous: target.continuous ?? false,
      events: true,
    });
    return { aim, body, last: aimed.start, given: JSON.stringify({ shot: i, ...aimed, ...material }) };
  });

  const touched = new Set();
  for (let step = 0; step < target.steps; step++) {
    world.step(DT, 1);
    for (const contact of world.contacts) touched.add(contact.b);
    for (const shot of shots) {
      const now = scale(subtract(position(shot.body), position(shot.aim)), 1 / unit);
      const [[x, y, z], [dx, dy, dz]] = [shot.last, subtract(now, shot.last)];
      for (let i = 1; i <= target.samples; i++) {
        const part = i / target.samples;
        if (target.gap([x + part * dx, y + part * dy, z + part * dz], (step + part) * DT) > 0) continue;
        shot.fault ??= `passed in step ${step + 1}, from [${shot.last}] to [${now}]`;
      }
      shot.last = now;
    }
  }
  for (const shot of shots) if (!touched.has(shot.body)) shot.fault ??= 'touched nothing';
  return shots.filter((shot) => shot.fault).map((shot) => `${shot.given} ${shot.fault}`);
}

describe.each([
  ['metres', 1],
  ['centimetres', 100],
])('in %s, no 27 mm ball at 3 to 20 m/s passes', (_unitName, unit) => {
  test.each([
    ['a 2 mm wall', wall],
    ['a mesh ramp', ramp],
    ['a flipper that turns at 40 rad/s', flipper],
    ['another ball', ball],
  ])('%s', (_name, target) => {
    expectNone(fire(target, unit));
  });
});

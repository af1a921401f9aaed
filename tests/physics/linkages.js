// Seeded mechanisms of every shape, size and kind of joint, and their energy.
import { Shape } from 'cairn-physics';
import { add, cross, dot, length, rotate, scale, subtract } from '../api/maths.js';
import { boxMoments, rotationalEnergy } from './mechanics.js';

const G = 9.81;
const unit = (v) => scale(v, 1 / length(v));

/** Each joins `a` to `b` at `point`, with two axes that are square to each other, and the length of a link. */
export const JOINERS = {
  fixed: (world, a, b, { point }) => world.fixed(a, b, { point }),
  hinge: (world, a, b, { point, axis }) => world.hinge(a, b, point, axis),
  ball: (world, a, b, { point }) => world.ball(a, b, point),
  'limited hinge': (world, a, b, { point, axis }) => world.hinge(a, b, point, axis, { min: -0.3, max: 0.4 }),
  'limited ball': (world, a, b, { point, along }) =>
    world.ball(a, b, point, { axis: along, swing: 0.5, twistMin: -0.3, twistMax: 0.3 }),
  slider: (world, a, b, { point, along, size }) => world.slider(a, b, point, along, { min: 0, max: 0.3 * size }),
  rod: (world, a, b, { point, along, size }) =>
    world.distance(a, b, add(point, scale(along, 0.2 * size)), add(point, scale(along, -0.2 * size))),
  rope: (world, a, b, { point, along, size }) =>
    world.distance(a, b, add(point, scale(along, 0.2 * size)), add(point, scale(along, -0.2 * size)), {
      max: 0.5 * size,
    }),
  wheel: (world, a, b, { point, axis, along, size }) =>
    world.wheel(a, b, point, along, axis, { suspension: { min: -0.1 * size, max: 0.1 * size } }),
  sixDof(world, a, b, { point }) {
    const frame = (body) => {
      if (body === null) return { position: point };
      const back = [-body.qx, -body.qy, -body.qz, body.qw];
      return { position: rotate(back, subtract(point, [body.x, body.y, body.z])), rotation: back };
    };
    const locked = { x: 'locked', y: 'locked', z: 'locked', angleX: 'locked' };
    return world.sixDof(a, b, frame(a), frame(b), { ...locked, coneX: { max: 0.8 } });
  },
};

/** What to build, drawn from `random`. */
export function drawLinkage(random) {
  const pick = (list) => list[Math.floor(random() * list.length)];
  const between = (low, high) => low * (high / low) ** random();
  return {
    layout: pick(['row', 'tree', 'loop']),
    count: Math.round(between(2, 60)),
    kind: pick([...Object.keys(JOINERS), 'mixed', 'mixed']),
    size: between(0.02, 2),
    thickness: between(0.05, 0.8),
    massRatio: pick([1, 1, 10, 100]),
    crookedness: pick([0, 0.3, 1]),
    hertz: pick([30, 60, 120, 240]),
    subSteps: pick([1, 2, 4, 4, 8, 16]),
  };
}

/** Bars that start at rest from a point of the world, and do not collide. A loop's last is also tied to the world. */
export function buildLinkage(world, plan, random, options) {
  const { layout, count, size } = plan;
  const anyWay = () => unit([0, 0, 0].map(() => random() - 0.5));
  const halves = [size / 2, (size * plan.thickness) / 2, (size * plan.thickness) / 2];
  const shape = Shape.box(...halves);
  const kinds = Object.keys(JOINERS);
  const [links, joints] = [[], []];
  function join(a, b, point, along) {
    const axis = unit(cross(along, plan.crookedness > 0 ? anyWay() : [0, 1, 0]));
    const kind = plan.kind === 'mixed' ? kinds[Math.floor(random() * kinds.length)] : plan.kind;
    joints.push({ kind, joint: JOINERS[kind](world, a, b, { point, axis, along, size }) });
  }
  world.setLayersCollide(0, 0, false);
  for (let i = 0; i < count; i++) {
    const parent = layout === 'tree' ? links[Math.floor(random() * i)] : links[i - 1];
    const dip = layout === 'loop' ? 0.6 * ((2 * i + 1) / count - 1) : 0;
    const along = unit(add([1, dip, 0], scale(anyWay(), 0.9 * plan.crookedness)));
    const start = parent?.end ?? [0, 0, 0];
    const mass = size * plan.massRatio ** random();
    const body = world.body(shape, {
      position: add(start, scale(along, size / 2)),
      rotation: [0, -along[2], along[1], 1 + along[0]],
      mass,
      ...options,
    });
    links.push({ body, mass, along, moments: boxMoments(mass, ...halves), end: add(start, scale(along, size)) });
    join(body, parent?.body ?? null, start, along);
  }
  if (layout === 'loop') join(links.at(-1).body, null, links.at(-1).end, links.at(-1).along);

  const total = (term) => links.reduce((sum, link) => sum + term(link), 0);
  const potential = () => total(({ body, mass }) => mass * G * body.y);
  const kinetic = () =>
    total(({ body, mass, moments }) => {
      const velocity = [body.vx, body.vy, body.vz];
      return (mass * dot(velocity, velocity)) / 2 + rotationalEnergy(body, moments);
    });
  const pinned = joints.filter(({ kind }) => !['slider', 'rod', 'rope', 'wheel'].includes(kind));
  const widestGap = () =>
    Math.max(0, ...pinned.map(({ joint }) => length(subtract(joint.anchorA(), joint.anchorB())))) / size;
  return { links, potential, kinetic, widestGap, linkEnergy: total(({ mass }) => mass * G * size) };
}

/**
 * Lets a linkage swing. Gives the most by which its energy rose, as a share of what it has had to swing with, and its
 * widest gap, as a share of a link.
 */
export function swing(world, linkage, plan, seconds) {
  const start = linkage.potential();
  let [rise, released, gap] = [0, 0.01 * linkage.linkEnergy, 0];
  for (let i = 0; i < seconds * plan.hertz; i++) {
    world.step(1 / plan.hertz);
    const potential = linkage.potential();
    rise = Math.max(rise, potential + linkage.kinetic() - start);
    released = Math.max(released, start - potential);
    gap = Math.max(gap, linkage.widestGap());
  }
  return { rise: rise / released, gap };
}

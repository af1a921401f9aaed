// Contacts that rules and materials decide: one-way bodies, onPreSolve, belts, bounces, rolling and every way to combine.
import { body, COMBINES, run, STATIC, scene, shape } from '../commands.js';
import { ground, makeProps } from './props.js';

export const rules = scene({}, () => {
  const props = makeProps();
  const board = shape('box', 8, 0.05, 2);
  const row = (y, z, options) => props.map((prop, i) => body(prop, { position: [0.9 * i - 7, y, z], ...options }));
  const shelf = body(board, { motion: STATIC, position: [0, 1, -9], oneWay: [0, 1, 0], events: true });
  const jumpers = row(0, -9, { velocity: [0, 6.5, 0] });
  const trapdoor = body(board, { motion: STATIC, position: [0, 0, -18], preSolve: true, events: true });
  const riders = row(0.6, -18, { friction: 0.5 });

  ground({ position: [0, -2, 0] });
  const belt = body(board, { motion: STATIC, surfaceVelocity: [0.5, 0, 1], friction: 0.8, id: 7, events: true });
  row(0.6, 0, { friction: 0.8 });
  row(0, 4, { restitution: 0.9, persistedEvents: true });
  row(-1, 6, { velocity: [0, 0, 3], rollingResistance: 0.2 });
  for (let rule = 1; rule < COMBINES.length; rule++) {
    const material = {
      friction: 0.3,
      staticFriction: 0.9,
      restitution: 0.5,
      frictionCombine: rule,
      restitutionCombine: rule,
    };
    row(-0.5, 9 + 3 * rule, { velocity: [0, 0, 2], ...material });
  }
  run(120);
  return { fixtures: { shelf, trapdoor, belt }, jumpers, riders };
});

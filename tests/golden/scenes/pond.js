// A tap runs over a cloth into a pond with floats and a drain, beside a heap of grains that a raft's spout adds to.
import { sheet } from '../../support/sheet.js';
import { add, body, countBody, countPart, run, STATIC, scene, shape, times, WORLD } from '../commands.js';
import { ground } from './props.js';

function withBody(...command) {
  add(...command);
  countBody();
  return countPart();
}

function alone(...command) {
  add(...command);
  return countPart();
}

export const pond = scene({}, () => {
  ground();
  const [long, short] = [shape('box', 0.7, 0.4, 0.1), shape('box', 0.1, 0.4, 0.3)];
  for (const side of [-1, 1]) {
    body(long, { position: [0, 0.4, 0.4 * side], motion: STATIC });
    body(short, { position: [0.6 * side, 0.4, 0], motion: STATIC });
  }
  const [water, sand] = [withBody('liquid', 0.1, 0.05), withBody('grains', 0.08, 0.7)];
  add('fill', sand, shape('cone', 0.15, 0.2), 0.3, 0.15, 0);
  add('fill', water, shape('box', 0.5, 0.15, 0.3), 0, 0.15, 0);

  const { vertices, indices } = sheet(3, 0.3);
  const cloth = withBody('cloth', 0, -0.3, 0.55, 0, vertices.length / 3, ...vertices, ...indices);
  for (const corner of [0, 3, 12]) alone('pin', cloth, WORLD, corner);
  const raft = body(shape('box', 0.12, 0.04, 0.12), { position: [-0.05, 0.36, 0], density: 400 });
  const ball = shape('sphere', 0.05);
  times(8, (i) => body(ball, { position: [0.11 * i - 0.4, 0.4, i % 2 ? 0.22 : -0.22], density: 300 + 150 * i }));
  const tap = alone('emitter', water, WORLD, -0.3, 0.8, 0, 0.1, 0, -1.5, 0);
  const spout = alone('emitter', sand, raft, 0, 0.2, 0, 0, 1.5, 0.5, 0);
  const plug = alone('drain', water, WORLD, -0.45, 0, 0.25, 0.08, 0.08, 0.08);

  const scoop = shape('sphere', 0.17);
  for (const collisionSteps of [1, 2]) {
    run(20, collisionSteps);
    for (const part of [water, sand]) add('measure', part, scoop, 0.2, 0.15, 0);
    add('scoop', water, scoop, -0.2, 0.1, -0.2);
  }
  run(4);
  return { water, sand, raft, tap, spout, plug };
});

import { PhysicsError } from 'cairn-physics';
import { loadGltf } from 'cairn-physics/gltf';
import { BoxGeometry } from 'three';
import { expect, test } from 'vitest';
import { BALL, makeWorld } from '../api/fixture.js';
import { box, makeFile, primitive, sphere, toGlb } from './files.js';
import { FLOOR, io, loadByThree } from './loading.js';

const CUBE = primitive(new BoxGeometry());
const MESH = { collider: { mesh: 0 } };
const jointOf = (joint) => ({ joint: { connectedNode: 0, joint } });

test.each(
  [
    ['an index into shapes', { collider: { shape: 9 } }],
    ['type must be one of', { collider: { shape: { type: 'torus' } } }],
    ['radius must be more than 0', { collider: { shape: sphere(-1) } }],
    ['must have one of shape, node, mesh', { collider: {} }],
    ['has no mesh', { collider: { node: 0 } }],
    ['an index into physicsMaterials', { collider: { shape: box(), material: 3 } }],
    ['mass must be', { motion: { mass: -1 } }],
    ['linearVelocity must be 3 numbers', { motion: { linearVelocity: [1, 2] } }],
    ['velocity.x', { motion: { linearVelocity: [1e30, 0, 0] } }],
    ['plane cannot be dynamic', { motion: {}, collider: { shape: { type: 'plane' } } }],
    ['connectedNode must be an index', { joint: { connectedNode: 7, joint: {} } }],
    ['max must be a number of at least 2', jointOf({ limits: [{ linearAxes: [0], min: 2, max: 1 }] })],
    ['axis must be one of', jointOf({ drives: [{ type: 'linear', mode: 'force', axis: 3 }] })],
    ['not below it', { trigger: { nodes: [0] } }],
    ['cycle', { children: [1] }],
    ['an index of 99', MESH, { ...CUBE, indices: Uint16Array.of(0, 1, 99) }],
    ['not finite', MESH, { positions: new Float32Array(9).fill(Number.NaN) }],
    ['no triangle has an area', MESH, { positions: new Float32Array(9) }],
    ['runs past its bufferView', MESH, CUBE, ({ json }) => json.accessors.map((accessor) => (accessor.count *= 9))],
    ['cannot be read', MESH, CUBE, ({ resources }) => Object.assign(resources, { 'data.bin': new Uint8Array(8) })],
  ].map(([cause, node, mesh = CUBE, damage = null]) => [cause, node, mesh, damage]),
)('both loaders name the node and say "%s", and leave no trace', async (cause, node, mesh, damage) => {
  const file = await makeFile([FLOOR, { name: 'culprit', ...node }], [mesh]);
  damage?.(file);
  const world = makeWorld();
  for (const loading of [() => loadGltf(world, io, toGlb(file)), () => loadByThree(world, toGlb(file))]) {
    const error = await loading().catch((thrown) => thrown);
    expect(error).toBeInstanceOf(PhysicsError);
    expect(error.message).toContain('node 1 "culprit"');
    expect(error.message).toContain(cause);
  }
  expect(world.hash()).toBe(makeWorld().hash());
  expect(world.body(BALL).id).toBe(1);
});

test('what is no glTF file is refused', async () => {
  const whole = toGlb(await makeFile([MESH], [CUBE]));
  for (const file of [new Uint8Array(0), whole.slice(0, 60), whole.slice(0, -40), { json: [], resources: {} }]) {
    await expect(loadGltf(makeWorld(), io, file)).rejects.toMatchObject({ name: 'PhysicsError', code: 'DATA_CORRUPT' });
  }
});

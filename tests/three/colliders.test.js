// A collider is what is drawn when its object is added, however that came about.
import { Motion } from 'cairn-physics';
import * as THREE from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { expect, test } from 'vitest';
import { expectNear, expectRefusal, run, seededRandom } from '../api/fixture.js';
import { makePhysics, place } from './fixture.js';

const { BoxGeometry, Group, InstancedMesh, Matrix4, Mesh } = THREE;
const STATIC = { motion: Motion.Static };
const extent = (body) => Object.values(body.bounds()).flat();

const step = () =>
  mergeGeometries([new BoxGeometry(1, 1, 0.005), new BoxGeometry(0.2, 0.2, 0.005).translate(0, 0, 0.005)]);

test.each([
  ['pieces', step, 'mesh'],
  ['a sheet', () => new THREE.PlaneGeometry(1, 2), 'auto'],
  ['a hull that is flat until it is stretched', () => new THREE.OctahedronGeometry().scale(1, 2, 1e-5), 'hull'],
  ['a stout hull', () => new THREE.OctahedronGeometry(), 'hull'],
])('%s is the same whether the geometry or the object is scaled', (_, make, shape) => {
  const physics = makePhysics();
  const shared = make();
  for (const scale of [
    [1, 1, 100],
    [0.1, 0.1, 20],
    [-2, 3, 150],
    [4, 4, 4],
  ]) {
    const baked = physics.add(new Mesh(make().scale(...scale)), { shape });
    const own = physics.add(place(new Mesh(shared), { scale }), { shape });
    const inherited = physics.add(place(new Group(), { scale }, new Mesh(shared)), { shape });
    for (const body of [own, inherited]) {
      expectNear(body.mass() / baked.mass(), 1, 1e-3);
      expectNear(extent(body), extent(baked), 1e-4);
    }
  }
});

test('instances of many proportions share a few shapes, and each has its own size', () => {
  const physics = makePhysics();
  const random = seededRandom(1);
  const mesh = new InstancedMesh(new THREE.PlaneGeometry(), undefined, 200);
  const sizes = Array.from({ length: mesh.count }, () => [1 + random(), 1 + random(), 1 + 99 * random()]);
  for (const [i, size] of sizes.entries()) mesh.setMatrixAt(i, new Matrix4().makeScale(...size));
  for (const [i, body] of physics.add(mesh).entries()) {
    const [x, y, z] = body.bounds().max;
    expectNear([x, y], [sizes[i][0] / 2, sizes[i][1] / 2], 1e-4);
    expect(z).toBeLessThan(2e-3);
  }
});

test.each([
  ['vertices', ({ attributes: { position } }) => position.array.set(position.array.map((value) => 2 * value))],
  ['indices', ({ index }) => index.array.fill(0, 30)],
  ['morphs', ({ morphAttributes }) => morphAttributes.position[0].setX(0, 9)],
])('%s that are edited without needsUpdate count', (_, edit) => {
  for (const options of [STATIC, {}]) {
    const physics = makePhysics();
    const geometry = new THREE.TorusGeometry(1, 0.3, 4, 6);
    geometry.morphAttributes.position = [geometry.attributes.position.clone()];
    const add = (each) => physics.add(Object.assign(new Mesh(each), { morphTargetInfluences: [0.5] }), options);
    const before = add(geometry);
    edit(geometry);
    const after = add(geometry);
    expect(extent(after)).not.toEqual(extent(before));
    expect(extent(after)).toEqual(extent(add(geometry.clone())));
    expect(add(geometry).shape).toBe(after.shape);
  }
});

test('one call reads a geometry as often for many meshes as for two', () => {
  const readsFor = (count) => {
    const geometry = new THREE.TorusGeometry(1, 0.3, 4, 6);
    const { position } = geometry.attributes;
    let reads = 0;
    position.array = new Proxy(position.array, {
      get(array, key) {
        if (key === '7') reads++;
        return typeof array[key] === 'function' ? array[key].bind(array) : array[key];
      },
    });
    const physics = makePhysics();
    for (const _ of [0, 1])
      physics.add(new Group().add(...Array.from({ length: count }, () => new Mesh(geometry))), STATIC);
    return reads;
  };
  expect(readsFor(300)).toBe(readsFor(2));
});

test.each([1, 2])('an instance of scale 0 is disabled, and hidden until it is enabled, under a scale of %i', (size) => {
  const physics = makePhysics();
  const mesh = place(new InstancedMesh(new BoxGeometry(), undefined, 3), { scale: [size, size, size] });
  for (const i of [0, 1, 2]) mesh.setMatrixAt(i, new Matrix4().makeScale(i % 2, i % 2, i % 2).setPosition(3 * i, 0, 0));
  const bodies = physics.add(mesh);
  const scales = () => {
    run(physics.world, 0.1);
    physics.sync();
    return bodies.map((_, i) => new Matrix4().fromArray(mesh.instanceMatrix.array, 16 * i).getMaxScaleOnAxis());
  };
  expect(bodies.map(({ enabled }) => enabled)).toEqual([false, true, false]);
  expectNear(scales(), [0, 1, 0], 1e-6);
  bodies[2].setEnabled(true);
  expectNear([...scales(), bodies[2].x, bodies[2].shape.volume()], [0, 1, 1, 6 * size, size ** 3], 1e-5);
});

test('a BatchedMesh is refused by its name, once, unless it is given a Shape', () => {
  const physics = makePhysics();
  const batched = Object.assign(new THREE.BatchedMesh(1, 9, 9), { name: 'rocks' });
  const level = Object.assign(new Group(), { name: 'level' }).add(batched);
  expectRefusal(() => physics.add(batched), 'INVALID_ARGUMENT', 'add: "rocks": it is a BatchedMesh');
  expectRefusal(() => physics.add(level), 'INVALID_ARGUMENT', 'add: "level": "rocks" is a BatchedMesh');
  expect(physics.add(batched, { shape: physics.world.engine.Shape.sphere(1) })).toBe(physics.bodyOf(batched));
});

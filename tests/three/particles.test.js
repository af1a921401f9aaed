import { getHeapSpaceStatistics } from 'node:v8';
import { Motion, PhysicsError, Shape } from 'cairn-physics';
import { PhysicsHelper } from 'cairn-physics/three';
import * as THREE from 'three';
import { describe, expect, test } from 'vitest';
import { DT, expectNear, run, seededRandom } from '../api/fixture.js';
import { makePhysics, place } from './fixture.js';

const { Box3, Group, Matrix4, Raycaster, Vector3 } = THREE;

const WEIGHTLESS = { gravity: [0, 0, 0] };
const SPACING = 0.1;
const KINDS = ['liquid', 'grains'];

const range = (length) => [...Array(length).keys()];
const vectorsOf = (flat) => range(flat.length / 3).map((i) => new Vector3().fromArray(flat, 3 * i));
const meanOf = (points) => points.reduce((sum, each) => sum.add(each), new Vector3()).divideScalar(points.length);

/** A cube of particles, drawn in a world without gravity. */
function block(kind, { half = 0.2, at = [0, 0, 0], velocity, options } = {}) {
  const physics = makePhysics(WEIGHTLESS);
  const particles = physics.world[kind]({ spacing: SPACING });
  particles.fill(Shape.box(half, half, half), at, undefined, { velocity });
  return { physics, world: physics.world, particles, mesh: physics.draw(particles, options) };
}

const cornersOf = ({ geometry }) => [...geometry.index.array.subarray(0, geometry.drawRange.count)];

/** Where three.js draws each instance, or each corner of a triangle, in the world. */
function drawn(mesh) {
  (mesh.parent ?? mesh).updateMatrixWorld(true);
  const matrix = new Matrix4();
  const instance = (i) => {
    mesh.getMatrixAt(i, matrix);
    return new Vector3().setFromMatrixPosition(matrix);
  };
  const local = mesh.isInstancedMesh
    ? range(mesh.count).map(instance)
    : cornersOf(mesh).map((i) => mesh.getVertexPosition(i, new Vector3()));
  return local.map((point) => point.applyMatrix4(mesh.matrixWorld));
}

const centreOf = (mesh) => new Box3().setFromPoints(drawn(mesh)).getCenter(new Vector3());
const hitOf = (mesh, from, way) => new Raycaster(new Vector3(...from), new Vector3(...way)).intersectObject(mesh)[0];

function trianglesOf(mesh) {
  const corners = drawn(mesh);
  return range(corners.length / 3).map((i) => corners.slice(3 * i, 3 * i + 3));
}

/** How many times triangles wind round a point, by their solid angles. */
function windingAt(triangles, point) {
  const [a, b, c, cross] = range(4).map(() => new Vector3());
  let angle = 0;
  for (const corners of triangles) {
    for (const [k, each] of [a, b, c].entries()) each.subVectors(corners[k], point).normalize();
    angle += 2 * Math.atan2(a.dot(cross.crossVectors(b, c)), 1 + a.dot(b) + b.dot(c) + c.dot(a));
  }
  return angle / (4 * Math.PI);
}

describe('a liquid', () => {
  test.each([0.002, 0.1, 30])('at a spacing of %f, a ball is a smooth ball of its own size', (spacing) => {
    const physics = makePhysics(WEIGHTLESS);
    const liquid = physics.world.liquid({ spacing });
    liquid.fill(Shape.sphere(6 * spacing), [0.3 * spacing, 0, 0]);
    const mesh = physics.draw(liquid);
    const { volume, center } = liquid.measure();
    const radius = Math.cbrt((3 * volume) / (4 * Math.PI));
    const outs = drawn(mesh).map((point) => point.sub(new Vector3(...center)));
    const offsets = outs.map((out) => (out.length() - radius) / spacing);
    expect(Math.min(...offsets)).toBeGreaterThan(-0.3);
    expect(Math.max(...offsets)).toBeLessThan(0.6);
    const normals = cornersOf(mesh).map((i) => new Vector3().fromBufferAttribute(mesh.geometry.attributes.normal, i));
    expect(Math.min(...normals.map((normal, i) => normal.dot(outs[i].normalize())))).toBeGreaterThan(0.98);
    expect(mesh.material.transmission).toBeGreaterThan(0.5);
  });

  test.each([0.3, 0.5, 0.8, 50])('draws every particle of a cloud %f wide in or at a closed surface', (width) => {
    const physics = makePhysics(WEIGHTLESS);
    const liquid = physics.world.liquid({ spacing: SPACING });
    const random = seededRandom(10 * width);
    liquid.add(range(3 * 100).map(() => width * (random() - 0.5)));
    const mesh = physics.draw(liquid);
    const corners = cornersOf(mesh);
    const edges = corners.map((from, i) => [from, corners[i % 3 === 2 ? i - 2 : i + 1]]);
    expect(edges.map(([a, b]) => `${a} ${b}`).sort()).toEqual(edges.map(([a, b]) => `${b} ${a}`).sort());
    const triangles = trianglesOf(mesh);
    const points = vectorsOf(liquid.readPositions([]));
    expect(points.length).toBeGreaterThan(10);
    // One at the fringe of a surface is only a bulge in it.
    const outside = points.filter((point) => windingAt(triangles, point) < 0.99);
    const gapTo = (point) =>
      Math.min(
        ...triangles.map((each) =>
          new THREE.Triangle(...each).closestPointToPoint(point, new Vector3()).distanceTo(point),
        ),
      );
    expect(outside.filter((point) => gapTo(point) > SPACING / 2)).toEqual([]);
    expect(triangles.length).toBeLessThan(40 * points.length);
  });

  test.each([0, 0.03, 0.05, 0.08])(
    'reaches the walls of a tank that is %f off the grid, and has a level top',
    (off) => {
      const physics = makePhysics();
      const { world } = physics;
      world.body(Shape.plane(), { motion: Motion.Static, position: [0, off, 0] });
      const ways = [-1, 1].flatMap((sign) => [new Vector3(sign, 0, 0), new Vector3(0, 0, sign)]);
      const middle = new Vector3(off, off + 0.15, off);
      for (const way of ways) {
        world.body(Shape.box(0.5, 1, 0.5), {
          motion: Motion.Static,
          position: middle.clone().addScaledVector(way, 0.9),
        });
      }
      const water = world.liquid({ spacing: SPACING });
      water.fill(Shape.box(0.4, 0.2, 0.4), [off, off + 0.2, off]);
      const mesh = physics.draw(water);
      run(world, 0.4);
      physics.sync();
      for (const along of [-0.29, -0.12, 0.03, 0.27]) {
        for (const way of ways) {
          const from = middle
            .clone()
            .add(way)
            .addScaledVector(new Vector3(way.z, 0, way.x), along);
          const reach = 1 - hitOf(mesh, from, way.clone().negate()).distance;
          expect(reach).toBeGreaterThan(0.4);
          expect(reach).toBeLessThan(0.4 + SPACING / 2);
        }
        const { point } = hitOf(mesh, [off + along, 1, off - 0.9 * along], [0, -1, 0]);
        // It is drawn a quarter of a spacing out.
        expect(Math.abs(point.y - off - 0.4 - SPACING / 4)).toBeLessThan(0.4 * SPACING);
      }
    },
  );
});

test('each grain is an instance of its size, which is turned by where it is', () => {
  const { physics, particles, mesh } = block('grains', { half: 0.3 });
  const turns = () =>
    range(mesh.count).map((i) =>
      new THREE.Matrix3().setFromMatrix4(new Matrix4().fromArray(mesh.instanceMatrix.array, 16 * i)),
    );
  expectNear(
    drawn(mesh).flatMap((point) => point.toArray()),
    particles.readPositions([]),
    1e-6,
  );
  for (const turn of turns()) {
    const square = turn
      .clone()
      .transpose()
      .multiply(turn)
      .multiplyScalar(SPACING ** -2);
    expectNear([...square.elements, turn.determinant() / SPACING ** 3], [1, 0, 0, 0, 1, 0, 0, 0, 1, 1], 1e-5);
  }
  const last = turns().at(-1);
  expect(turns()[0].equals(last)).toBe(false);
  particles.remove(Shape.box(1, 1, 1), [0, 0, -1]);
  physics.sync();
  expectNear(turns().at(-1).elements, last.elements, 1e-6);
});

describe.each(KINDS)('%s', (kind) => {
  test.each([0, 1e7])('blends between steps, %f from the origin and under any parent', (far) => {
    const { physics, world, particles, mesh } = block(kind, { at: [far, 0, -far], velocity: [12, 0, 0] });
    place(new Group(), { position: [1, 2, 3], turn: [1, 2, 0], scale: [-1, 2, 0.5] }, mesh);
    world.step(DT);
    for (const alpha of [0, 0.5, 1]) {
      physics.sync(alpha);
      const centre = new Box3().setFromPoints(vectorsOf(particles.readPositions([], alpha))).getCenter(new Vector3());
      expectNear(centreOf(mesh), centre, 0.01);
      const ball = (mesh.boundingSphere ?? mesh.geometry.boundingSphere).clone().applyMatrix4(mesh.matrixWorld);
      expect(drawn(mesh).every((point) => ball.containsPoint(point))).toBe(true);
      expect(ball.radius).toBeLessThan(1);
    }
  });

  test('follows additions, removals, restores and destruction', () => {
    const { physics, world, particles, mesh } = block(kind);
    const [first, state] = [drawn(mesh), world.saveState()];
    const changes = [
      [
        () => particles.fill(Shape.box(0.5, 0.5, 0.5), [2, 0, 0]),
        () => expect(meanOf(drawn(mesh)).x).toBeGreaterThan(1.5),
      ],
      [() => particles.remove(), () => expect(drawn(mesh)).toEqual([])],
      [() => particles.destroy(), () => expect(drawn(mesh)).toEqual([])],
    ];
    for (const [change, check] of changes) {
      change();
      physics.sync();
      check();
      world.restoreState(state);
      physics.sync();
      expect(drawn(mesh)).toEqual(first);
    }
    expect(physics.bodyOf(mesh)).toBe(particles.body);
    expect(physics.objectOf(particles.body)).toBe(mesh);
  });

  test('starts empty, and follows an emitter', () => {
    const physics = makePhysics(WEIGHTLESS);
    const particles = physics.world[kind]({ spacing: SPACING });
    const mesh = physics.draw(particles);
    expect([drawn(mesh), hitOf(mesh, [0, 1, 0], [0, -1, 0])]).toEqual([[], undefined]);
    particles.emitter({ velocity: [6, 0, 0], radius: 0.1 });
    for (let i = 0; i < 10; i++) {
      physics.world.step(DT);
      physics.sync();
    }
    expectNear(meanOf(drawn(mesh)), particles.measure().center, SPACING);
  });

  test('writes nothing while they sleep, unless they are moved', () => {
    const { physics, world, particles, mesh } = block(kind, { half: 0.1 });
    run(world, 2);
    physics.sync();
    const version = () => (mesh.instanceMatrix ?? mesh.geometry.attributes.position).version;
    const [before, centre] = [version(), centreOf(mesh)];
    world.step(DT);
    physics.sync(0.5);
    expect([particles.body.awake, version()]).toEqual([false, before]);
    const { x, y, z } = particles.body;
    particles.body.setPosition(x + 5, y, z);
    physics.sync();
    expectNear(centreOf(mesh), centre.setX(centre.x + 5), 1e-3);
  });

  test.each(['remove', 'dispose'])('%s frees what draw made, and not what it was given', (call) => {
    for (const given of [false, true]) {
      const geometry = new THREE.BoxGeometry();
      const own = { material: new THREE.MeshBasicMaterial(), ...(kind === 'grains' && { geometry }) };
      const { physics, particles, mesh } = block(kind, { options: given ? own : undefined });
      const freed = new Set();
      for (const name of ['material', 'geometry']) mesh[name].addEventListener('dispose', () => freed.add(name));
      physics[call](mesh);
      const expected = ['geometry', 'material'].filter((name) => !given || mesh[name] !== own[name]);
      expect(expected.length).toBe(2 - (given ? Object.keys(own).length : 0));
      expect([[...freed].sort(), particles.destroyed, drawn(mesh)]).toEqual([expected, true, []]);
    }
  });

  test('gives no collider to the group above it, and does not trouble a PhysicsHelper', () => {
    const { physics, world, mesh } = block(kind, { at: [5, 0, 0] });
    const group = new Group().add(mesh, new THREE.Mesh(new THREE.BoxGeometry()));
    expect(physics.add(group).bounds().max[0]).toBeLessThan(1);
    expect(new PhysicsHelper(world).geometry.attributes.position.array.every(Number.isFinite)).toBe(true);
  });

  test('sync makes next to no garbage', () => {
    const { physics, world, particles } = block(kind, { velocity: [1, 0, 0] });
    particles.add([1, 1, 1]);
    world.step(DT);
    const young = () => getHeapSpaceStatistics().find((space) => space.space_name === 'new_space').space_used_size;
    // The interpreter boxes every fraction, whatever the code.
    let bytes = Infinity;
    for (let round = 0; round < 30 && bytes >= 200; round++) {
      globalThis.gc({ type: 'minor' });
      const before = young();
      for (let i = 0; i < 300; i++) physics.sync(0.5);
      bytes = Math.abs(young() - before) / 300;
    }
    expect(bytes).toBeLessThan(200);
  });
});

test.each([
  [(physics) => physics.draw(null), /draw: it takes a Liquid or Grains/],
  [(physics, water) => physics.draw(water.body), /takes a Liquid or Grains/],
  [(physics, water) => physics.draw(water, null), /options must be an object/],
  [(physics, water) => physics.draw(water, { material: 1 }), /must be a Material/],
  [(physics, water) => physics.draw(water, { geometry: new THREE.BoxGeometry() }), /geometry is not an option/],
  [(physics) => physics.draw(physics.world.grains(), { geometry: new THREE.BufferGeometry() }), /with positions/],
  [(physics) => physics.draw(makePhysics().world.liquid()), /another world/],
  [(physics, water) => physics.draw(water) && physics.draw(water), /has an object already/],
  [(physics, water) => water.destroy() ?? physics.draw(water), /destroyed/],
  [(physics, water) => physics.attach(new THREE.Mesh(), water), /get their mesh from draw/],
])('refuses bad input %#', (call, message) => {
  const physics = makePhysics();
  const attempt = () => call(physics, physics.world.liquid());
  expect(attempt).toThrow(PhysicsError);
  expect(attempt).toThrow(message);
});

import { getHeapSpaceStatistics } from 'node:v8';
import { Motion, PhysicsError } from 'cairn-physics';
import { PhysicsHelper } from 'cairn-physics/three';
import * as THREE from 'three';
import { describe, expect, test } from 'vitest';
import { DT, expectNear, run } from '../api/fixture.js';
import { cube, makePhysics, place } from './fixture.js';

const { Box3, Group, Mesh, Vector3 } = THREE;

const WEIGHTLESS = { gravity: [0, 0, 0] };
const sheet = () => new THREE.PlaneGeometry(1, 1, 4, 4);
const ARC = new THREE.QuadraticBezierCurve3(new Vector3(), new Vector3(1, -1, 0), new Vector3(2, 0, 1));

function interleaved(geometry) {
  const { position, normal, uv } = geometry.attributes;
  const each = (i) => [uv.getX(i), uv.getY(i), ...vectorAt(position, i), ...vectorAt(normal, i)];
  const buffer = new THREE.InterleavedBuffer(new Float32Array(range(uv.count).flatMap(each)), 8);
  geometry.setAttribute('uv', new THREE.InterleavedBufferAttribute(buffer, 2, 0));
  geometry.setAttribute('position', new THREE.InterleavedBufferAttribute(buffer, 3, 2));
  return geometry.setAttribute('normal', new THREE.InterleavedBufferAttribute(buffer, 3, 5));
}

const LAYOUTS = { indexed: (geometry) => geometry, 'non-indexed': (geometry) => geometry.toNonIndexed(), interleaved };

/** Each puts a mesh somewhere, and gives the root above it. */
const PLACES = {
  turned: (mesh) => place(new Group(), {}, place(mesh, { position: [1, 2, 3], turn: [0.3, 1, 2] })),
  mirrored: (mesh) => place(new Group(), { position: [0, 5, 0] }, place(mesh, { scale: [-1, 2, 1.5] })),
  sheared: (mesh) =>
    place(new Group(), { scale: [1, 2, 0.7], turn: [1, 0, 0] }, place(mesh, { turn: [0.4, 0.5, 0.6] })),
  'far away': (mesh) => place(new Group(), { position: [1e6, 0, -1e6] }, mesh),
};

const range = (length) => [...Array(length).keys()];
const vectorAt = (attribute, i) => new Vector3().fromBufferAttribute(attribute, i);

/** Where three.js draws each vertex, in the world. */
function drawn(mesh) {
  let root = mesh;
  while (root.parent) root = root.parent;
  root.updateMatrixWorld(true);
  const at = (i) => mesh.getVertexPosition(i, new Vector3()).applyMatrix4(mesh.matrixWorld);
  return range(mesh.geometry.attributes.position.count).map(at);
}

function simulated(deformable, alpha) {
  const flat = deformable.readVertices?.([], alpha) ?? deformable.readPositions([], alpha);
  return range(flat.length / 3).map((i) => new Vector3().fromArray(flat, 3 * i));
}

function expectAlike(points, others, tolerance = 1e-4) {
  expect(points.length).toBe(others.length);
  expect(Math.max(...points.map((point, i) => point.distanceTo(others[i])))).toBeLessThan(tolerance);
}

/** The corners of the triangles that have not been shrunk to a point. */
function facesOf({ geometry: { index } }) {
  const faces = range(index.count / 3).map((i) => [0, 1, 2].map((k) => index.getX(3 * i + k)));
  return faces.filter(([a, b]) => a !== b);
}

/** As the front faces enclose it, which for a mirrored mesh are the others. */
function volumeOf(mesh) {
  const points = drawn(mesh).map((point) => point.sub(mesh.getWorldPosition(new Vector3())));
  const sum = facesOf(mesh).reduce((all, [a, b, c]) => all + points[a].clone().cross(points[b]).dot(points[c]), 0);
  return (Math.sign(mesh.matrixWorld.determinant()) * sum) / 6;
}

function expectBounded(mesh) {
  const { boundingBox, boundingSphere, attributes } = mesh.geometry;
  expect(boundingBox).toEqual(new Box3().setFromBufferAttribute(attributes.position));
  const { center, radius } = mesh.boundingSphere ?? boundingSphere;
  const reach = Math.max(...drawn(mesh).map((point) => mesh.worldToLocal(point).distanceTo(center)));
  expect(reach).toBeLessThan(radius + 1e-5);
  expect(reach).toBeGreaterThan(radius / 2);
}

describe.each(Object.keys(PLACES))('a mesh that is %s', (where) => {
  test.each(Object.keys(LAYOUTS))('becomes a cloth, %s', (layout) => {
    const physics = makePhysics();
    const original = LAYOUTS[layout](sheet());
    const mesh = new Mesh(original);
    const root = PLACES[where](mesh);
    const [start, given] = [drawn(mesh), original.attributes.position.array.slice()];
    const cloth = physics.cloth(mesh, { pin: ({ x }) => x < -0.49, velocity: [0, 0, 1] });
    expectAlike(simulated(cloth), start);

    run(physics.world, 0.2);
    root.position.x += 3;
    physics.sync(0.25);
    expectAlike(drawn(mesh), simulated(cloth, 0.25));
    const moved = simulated(cloth).map((point, i) => point.distanceTo(start[i]) > 1e-4);
    expect(moved).toEqual(range(start.length).map((i) => original.attributes.position.getX(i) > -0.49));
    expectBounded(mesh);
    expect(original.attributes.position.array).toEqual(given);
    expect(range(start.length).map((i) => mesh.geometry.attributes.uv.getY(i))).toEqual(
      range(start.length).map((i) => original.attributes.uv.getY(i)),
    );
    expect([physics.bodyOf(mesh), physics.objectOf(cloth.body)]).toEqual([cloth.body, mesh]);
  });

  test.each(Object.keys(LAYOUTS))('becomes a soft body, %s', (layout) => {
    const physics = makePhysics();
    const mesh = new Mesh(LAYOUTS[layout](new THREE.BoxGeometry(1, 1, 1, 2, 2, 2)));
    PLACES[where](mesh);
    const start = drawn(mesh);
    const solid = physics.softBody(mesh, { cell: 0.5, youngsModulus: 3e4, pin: ({ x }) => x < -0.3 });
    expectAlike(simulated(solid), start);
    run(physics.world, 0.1);
    physics.sync(0.5);
    expectAlike(drawn(mesh), simulated(solid, 0.5));
    expect(solid.body.vy).toBeGreaterThan(-0.9);
    expectBounded(mesh);
  });

  test('becomes a rope in a closed, round tube that faces outward, before and after a cut', () => {
    const physics = makePhysics();
    const mesh = new Mesh(new THREE.TubeGeometry(ARC, 12, 0.02, 16).translate(0, 1, 0));
    PLACES[where](mesh).updateMatrixWorld(true);
    const ends = [0, 1].map((t) => mesh.localToWorld(ARC.getPoint(t).add(new Vector3(0, 1, 0))));
    const rope = physics.rope(mesh, { segments: 20, pin: [0, -1] });
    const { radius } = rope.get();
    expectNear([radius], [0.02 * Math.cbrt(Math.abs(mesh.matrixWorld.determinant()))], 0.006);
    for (const segments of [20, 19]) {
      run(physics.world, 0.05);
      physics.sync();
      const points = simulated(rope);
      expectAlike([points[0], points[20]], ends, 1e-3);
      const normalMatrix = new THREE.Matrix3().getNormalMatrix(mesh.matrixWorld);
      const middles = drawn(mesh).map((vertex, i) =>
        vertex.addScaledVector(vectorAt(mesh.geometry.attributes.normal, i).applyNormalMatrix(normalMatrix), -radius),
      );
      expectAlike(
        middles,
        points.flatMap((point) => Array(18).fill(point)),
      );
      const section = 8 * radius ** 2 * Math.sin(Math.PI / 8);
      const tips = (2 * (21 - segments) * radius) / 3;
      expectNear([volumeOf(mesh) / section / ((rope.length * segments) / 20 + tips)], [1], 0.02);
      expectBounded(mesh);
      rope.cut(7);
    }
  });

  test('is blown toward its front by pressure', () => {
    const physics = makePhysics(WEIGHTLESS);
    const mesh = new Mesh(sheet());
    PLACES[where](mesh).updateMatrixWorld(true);
    const cloth = physics.cloth(mesh, { pressure: 5 });
    run(physics.world, 0.1);
    expect(mesh.worldToLocal(new Vector3().copy(cloth.body)).z).toBeGreaterThan(0.02);
  });
});

test('a curve becomes a rope and a mesh, and a cylinder or any mesh with a line becomes a rope', () => {
  const physics = makePhysics();
  const parent = place(new Group(), { position: [0, 3, 0], scale: [2, 2, 2] });
  const material = new THREE.MeshNormalMaterial();
  const rope = physics.rope(ARC, { parent, material, segments: 40 });
  expect(physics.objectOf(rope.body)).toMatchObject({ parent, material });
  expectAlike(
    simulated(rope),
    ARC.getSpacedPoints(40).map((point) => parent.localToWorld(point)),
    1e-3,
  );

  const slack = physics.rope(new THREE.LineCurve3(new Vector3(), new Vector3(10, 0, 0)), { length: 12, segments: 40 });
  expectNear([simulated(slack)[20].y], [-2.923], 0.01);
  const rod = physics.rope(place(new Mesh(new THREE.CylinderGeometry(0.1, 0.1, 2)), { scale: [0.5, 3, 0.5] }));
  expectNear([rod.length, rod.get().radius], [6, 0.05], 1e-5);
  expectNear([physics.rope(new Mesh(), { from: [5, 0, 0], to: [5, 2, 0] }).length], [2], 1e-6);
});

describe.each(Object.keys(LAYOUTS))('normals, %s', (layout) => {
  function turned(make, geometry) {
    const physics = makePhysics(WEIGHTLESS);
    const mesh = new Mesh(LAYOUTS[layout](geometry));
    const given = mesh.geometry.attributes.normal;
    const deformable = physics[make](mesh);
    const turn = new THREE.Euler(1, 2, 3);
    const points = deformable.readPositions([]);
    deformable.setPositions(
      range(deformable.count).flatMap((i) => [...new Vector3().fromArray(points, 3 * i).applyEuler(turn)]),
    );
    physics.sync();
    const used = [...new Set(facesOf(mesh).flat())];
    const { normal } = mesh.geometry.attributes;
    return [used.map((i) => vectorAt(normal, i)), used.map((i) => vectorAt(given, i).applyEuler(turn))];
  }

  test('stay smooth across the seam and the poles of a sphere', () => {
    expectAlike(...turned('cloth', new THREE.SphereGeometry(1, 12, 10)), 0.09);
  });

  test('stay sharp at the edges of a box', () => {
    expectAlike(...turned('softBody', new THREE.BoxGeometry(1, 1, 1, 2, 2, 2)), 1e-4);
  });
});

test.each(Object.keys(LAYOUTS))('torn triangles go, and come back with a restore, %s', (layout) => {
  const physics = makePhysics(WEIGHTLESS);
  const { world } = physics;
  const geometry = LAYOUTS[layout](sheet());
  for (const group of [0, 1, 2]) geometry.addGroup(32 * 3 * (group / 4), group === 2 ? 48 : 24, group);
  const material = new THREE.MeshBasicMaterial();
  const mesh = place(new Mesh(geometry, [material, undefined, material]), { scale: [-1, 1, 1] });
  const cloth = physics.cloth(mesh);
  const whole = facesOf(mesh);
  const state = world.saveState();
  // The second group is not drawn, so it is no part of the cloth.
  for (const [triangle, face] of [
    [3, 3],
    [8, 16],
    [23, 31],
  ]) {
    world.restoreState(state);
    cloth.tear(triangle);
    physics.sync();
    expect(facesOf(mesh)).toEqual(whole.filter((_, i) => i !== face));
  }
  world.restoreState(state);
  physics.sync();
  expect(facesOf(mesh)).toEqual(whole);
  expect(mesh.geometry.groups).toEqual(geometry.groups);
});

test('a sleeping cloth is not written again, until anything moves it or its mesh', () => {
  const physics = makePhysics(WEIGHTLESS);
  const { world } = physics;
  const mesh = new Mesh(sheet());
  const cloth = physics.cloth(mesh);
  const version = () => mesh.geometry.attributes.position.version;
  run(world, 1);
  const state = world.saveState();
  const changes = [
    () => undefined,
    () => mesh.rotateX(1),
    () => cloth.setPositions(cloth.readPositions([]).map((value, i) => (i % 3 < 2 ? -value : value))),
    () => world.restoreState(state),
    () => cloth.body.setPosition(1, 2, 3),
    () => {
      cloth.body.set({ linearDamping: 10 });
      physics.sync();
      cloth.body.setVelocity(1, 0, 0);
    },
  ];
  for (const change of changes) {
    change();
    run(world, 1.5);
    expect(cloth.body.awake).toBe(false);
    physics.sync(0.5);
    expectAlike(drawn(mesh), simulated(cloth));
    const before = version();
    world.step(DT);
    world.body(world.engine.Shape.sphere(0.1), { position: [50, 0, 0], motion: Motion.Static });
    physics.sync(0.5);
    expect(version()).toBe(before);
  }
});

test('a deformable is left out of the group above it, goes with it, and is drawn again after a restore', () => {
  const physics = makePhysics();
  const { world } = physics;
  const knob = cube({ position: [0, 2, 0] });
  const sail = place(new Mesh(sheet()), { position: [5, 0, 0] }, knob);
  const ship = place(new Group(), { turn: [0, 1, 0] }, cube(), sail);
  const cloth = physics.cloth(sail);
  const hull = physics.add(ship, { velocity: [1, 0, 0], angularVelocity: [0, 2, 0] });
  expectNear([hull.shape.volume()], [2], 1e-4);
  expect(physics.bodyOf(knob)).toBe(hull);
  const state = world.saveState();
  physics.remove(ship);
  physics.sync();
  expect([cloth.destroyed, world.bodies]).toEqual([true, []]);
  world.restoreState(state);
  run(world, 0.2);
  physics.sync();
  expectAlike(drawn(sail), simulated(cloth));
  expect(new PhysicsHelper(world).geometry.drawRange.count).toBeGreaterThan(2 * 56);
  physics.dispose();
  expect(world.parts).toEqual([]);
});

test('attach draws what was made elsewhere, in an empty mesh or the one that it was made from', () => {
  const physics = makePhysics();
  const { world } = physics;
  const { attributes, index } = sheet();
  const given = { vertices: attributes.position.array, indices: index.array };
  for (const [i, mesh] of [new Mesh(), new Mesh(sheet())].entries()) {
    const cloth = world.cloth({ ...given, position: [3 * i, 0, 0] });
    const state = world.saveState();
    cloth.tear(0);
    physics.attach(mesh, cloth);
    expect(facesOf(mesh).length).toBe(31);
    world.restoreState(state);
    world.step(DT);
    physics.sync();
    expect(facesOf(mesh).flat()).toEqual([...index.array]);
    expectAlike(drawn(mesh), simulated(cloth));
  }
  const [rope, marker] = [world.rope({ from: [9, 0, 0], to: [9, 1, 0] }), cube()];
  physics.attach(marker, rope.body);
  physics.sync();
  expectNear([...marker.position], [9, 0.5, 0], 1e-5);
});

describe('a cape', () => {
  /** It hangs from y = 0.5, and its lower half follows a second bone. */
  function dress(physics, options, bindMode = 'attached') {
    const geometry = sheet();
    const lower = range(25).map((i) => 0.5 - geometry.attributes.position.getY(i));
    geometry.setAttribute(
      'skinIndex',
      new THREE.Uint16BufferAttribute(
        lower.flatMap(() => [0, 1, 0, 0]),
        4,
      ),
    );
    geometry.setAttribute(
      'skinWeight',
      new THREE.Float32BufferAttribute(
        lower.flatMap((w) => [1 - w, w, 0, 0]),
        4,
      ),
    );
    const [chest, hips] = [new THREE.Bone(), place(new THREE.Bone(), { position: [0, -0.2, 0] })];
    const [mesh, skin] = [0, 1].map(() => Object.assign(new THREE.SkinnedMesh(geometry), { bindMode }));
    const root = new Group().add(chest.add(hips), mesh, skin);
    root.updateMatrixWorld(true);
    const skeleton = new THREE.Skeleton([chest, hips]);
    for (const each of [mesh, skin]) each.bind(skeleton, new THREE.Matrix4());
    place(root, { position: [3, 2, 1], turn: [0, 1, 0], scale: [1.5, 1.5, 1.5] });
    return { cloth: physics.cape(mesh, options), mesh, skin, root, chest, hips };
  }

  test.each([
    ['attached', 0.05],
    ['detached', 0.2],
  ])('that is %s keeps its collar on the skin, and the rest within %f of it', (bindMode, distance) => {
    const physics = makePhysics();
    const { cloth, mesh, skin, chest, hips } = dress(physics, { distance }, bindMode);
    let farthest = 0;
    for (let step = 1; step <= 40; step++) {
      chest.position.z = 0.3 * (1 - Math.cos(step / 5));
      chest.rotation.x = step / 50;
      hips.rotation.x = step / 200;
      physics.world.step(DT);
      const targets = drawn(skin);
      expectAlike(simulated(cloth).slice(0, 5), targets.slice(0, 5), 1e-3);
      farthest = Math.max(farthest, ...simulated(cloth).map((point, i) => point.distanceTo(targets[i])));
    }
    expectNear([farthest / distance], [1], 0.1);
    physics.sync();
    expectAlike(drawn(mesh), simulated(cloth), 1e-3);
    expectBounded(mesh);

    chest.position.x += 0.1;
    physics.sync(0.3);
    expectAlike(drawn(mesh).slice(0, 5), drawn(skin).slice(0, 5));
    physics.remove(mesh);
    expectAlike(drawn(mesh), drawn(skin));
  });

  test('goes along when its skeleton is teleported, and is not flung', () => {
    const physics = makePhysics();
    const { cloth, skin, root } = dress(physics);
    run(physics.world, 0.1);
    root.position.x += 100;
    run(physics.world, 0.05);
    expectAlike(simulated(cloth), drawn(skin), 0.01);
    expect(Math.max(...cloth.readVelocities([]).map(Math.abs))).toBeLessThan(0.2);
  });

  test('sleeps while its skeleton is still, and plays the same after a restore', () => {
    const physics = makePhysics();
    const { world } = physics;
    const { cloth, mesh, chest } = dress(physics, { distance: ({ y }) => (y < 0 ? Infinity : 0.1) });
    run(world, 1.5);
    physics.sync();
    const { version } = mesh.geometry.attributes.position;
    world.step(DT);
    physics.sync();
    expect([cloth.body.awake, mesh.geometry.attributes.position.version]).toEqual([false, version]);

    const state = world.saveState();
    chest.position.z = 0.05;
    const hashes = [0, 1].map(() => {
      world.restoreState(state);
      physics.sync();
      run(world, 0.1);
      return world.hash();
    });
    expect([cloth.body.awake, hashes[0]]).toEqual([true, hashes[1]]);
  });

  test('makes no garbage in sync, nor does a rope or a soft body', () => {
    const physics = makePhysics();
    const { chest } = dress(physics);
    physics.rope(ARC, { segments: 4, sides: 3 });
    physics.softBody(cube({ position: [9, 0, 0] }), { cell: 1 });
    physics.world.step(DT);
    const young = () => getHeapSpaceStatistics().find((space) => space.space_name === 'new_space').space_used_size;
    const frames = () => {
      for (let i = 0; i < 1000; i++) {
        chest.position.x = i / 1e4;
        physics.sync(0.5);
      }
    };
    // The interpreter boxes every fraction, whatever the code.
    let bytes = Infinity;
    for (let round = 0; round < 30 && bytes >= 16; round++) {
      globalThis.gc({ type: 'minor' });
      const before = young();
      frames();
      bytes = Math.abs(young() - before) / 1000;
    }
    expect(bytes).toBeLessThan(16);
  });
});

test.each([
  [(physics) => physics.cloth(new Group()), /cloth: Group \d+: it must be a single Mesh/],
  [(physics) => physics.softBody(new THREE.InstancedMesh(sheet(), undefined, 1)), /single Mesh/],
  [(physics) => physics.cloth(null), /must be an Object3D/],
  [(physics) => physics.cloth(new Mesh()), /draws no triangles/],
  [(physics) => physics.cloth(cube({ scale: [1, 0, 1] })), /scale is 0/],
  [(physics) => physics.cloth(cube(), null), /options must be an object/],
  [(physics) => physics.cloth(cube(), { position: [0, 0, 0] }), /position is not an option/],
  [(physics) => physics.cloth(cube(), { massPerArea: -1 }), /massPerArea/],
  [(physics) => physics.cloth(cube(), { pin: [24] }), /from -24 to 23, not 24/],
  [(physics) => physics.softBody(cube(), { pin: () => false }), /true of no point/],
  [(physics) => physics.cape(cube()), /SkinnedMesh/],
  [(physics) => physics.rope(cube()), /give from and to, or points/],
  [(physics) => physics.rope(ARC, { pin: 0 }), /pin must be an array or a function/],
  [(physics) => physics.rope(ARC, { sides: 2 }), /sides must be an integer from 3 to 64/],
  [(physics) => physics.rope(ARC, { to: [0, 0, 0] }), /to is not an option/],
])('a refusal names its cause, and makes nothing: %#', (call, message) => {
  const physics = makePhysics();
  expect(() => call(physics)).toThrow(PhysicsError);
  expect(() => call(physics)).toThrow(message);
  expect([physics.world.bodies, physics.world.parts]).toEqual([[], []]);
});

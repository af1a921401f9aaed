// What is drawn below an InstancedMesh, and instanced meshes within other objects.
import { Motion, Shape } from 'cairn-physics';
import * as THREE from 'three';
import { describe, expect, test } from 'vitest';
import { expectNear, expectRefusal, run, seededRandom } from '../api/fixture.js';
import { cube, makePhysics, place } from './fixture.js';

const { BoxGeometry, Group, InstancedMesh, Matrix4, Raycaster, Vector3 } = THREE;
const STATIC = { motion: Motion.Static };
const DOWN = new Vector3(0, -1, 0);

/** Cubes along z, 2 m apart. */
function row(count, transform, ...children) {
  const mesh = new InstancedMesh(new BoxGeometry(), undefined, count);
  for (let i = 0; i < count; i++) mesh.setMatrixAt(i, new Matrix4().makeTranslation(0, 0, 2 * i));
  return place(mesh, transform, ...children);
}

/** An instanced mesh that shares the matrices of `mesh`, and draws its cubes `x` to the side of them. */
function twinOf(mesh, x, ...children) {
  const twin = new InstancedMesh(new BoxGeometry().translate(x, 0, 0), undefined, mesh.count);
  return place(Object.assign(twin, { name: 'twin', instanceMatrix: mesh.instanceMatrix }), {}, ...children);
}

/** Sends each body its own way for a while. */
function scatter(physics, random) {
  const vector = () => [random(), random(), random()].map((value) => 4 * value - 2);
  for (const body of physics.world.bodies) {
    body.setVelocity(...vector());
    body.setAngularVelocity(...vector());
  }
  run(physics.world, 0.25);
  physics.sync();
}

/** Expects each face of every cube that is drawn at or below `root` to be a face of the body of that cube. */
function expectCubesOnColliders(physics, root) {
  root.updateMatrixWorld();
  root.traverse((mesh) => {
    if (!mesh.isMesh) return;
    mesh.geometry.computeBoundingBox();
    const middle = mesh.geometry.boundingBox.getCenter(new Vector3());
    for (let i = 0; i < (mesh.isInstancedMesh ? mesh.count : 1); i++) {
      const matrix = new Matrix4();
      if (mesh.isInstancedMesh) mesh.getMatrixAt(i, matrix);
      matrix.premultiply(mesh.matrixWorld);
      for (const axis of [0, 1, 2]) {
        const at = (out) => new Vector3().setComponent(axis, out).add(middle).applyMatrix4(matrix);
        const hit = physics.bodyOf(mesh, i).rayCast(...at(0.55), ...at(0.45).sub(at(0.55)));
        expect(hit, `${mesh.name} ${i}`).toBeTruthy();
        expectNear([hit.x, hit.y, hit.z], [...at(0.5)], 2e-3);
      }
    }
  });
}

function drawnBelow(root, x, z) {
  root.updateMatrixWorld();
  return new Raycaster(new Vector3(x, 50, z), DOWN).intersectObject(root)[0];
}

test.each([1, 2, 3, 4])('any tree of meshes, groups and instances is solid once where it is drawn, seed %i', (seed) => {
  const random = seededRandom(seed);
  for (let tree = 0; tree < 12; tree++) {
    const physics = makePhysics();
    const all = [];
    // Each object stands in a lane of its own.
    function grow(depth, parentLane, kind = Math.floor(4 * random())) {
      const lane = all.length;
      const object = [() => row(2), cube, () => new Group(), () => row(0)][kind]();
      all.push(place(object, { position: [2 * (lane - parentLane), random(), 0] }));
      for (let i = depth < 3 ? Math.floor(3.5 * random()) : 0; i > 0; i--) object.add(grow(depth + 1, lane));
      return object;
    }
    const root = grow(0, 0, tree % 3 ? 0 : 1);
    const early = all.slice(1).find((object) => object.isMesh && random() < 0.15);
    if (early) physics.add(early, STATIC);
    physics.add(root, STATIC);
    physics.sync();

    for (const [x, z] of all.flatMap((_, lane) => [0.1, 2.1, 4.1].map((z) => [2 * lane + 0.2, z]))) {
      const drawn = drawnBelow(root, x, z);
      const hits = physics.world.rayCastAll(x, 50, z, 0, -100, 0);
      expect(hits.length, `tree ${tree}, at ${x}, ${z}`).toBe(drawn ? 1 : 0);
      if (!drawn) continue;
      expectNear(hits[0].y, drawn.point.y, 1e-4);
      expect(physics.bodyOf(drawn.object, drawn.instanceId)).toBe(hits[0].body);
      expect(physics.objectOf(hits[0].body, hits[0].child)).toBe(drawn.object);
    }
    physics.remove(root);
    expect(physics.world.bodies).toEqual([]);
  }
});

test.each([1, 2, 3, 4, 5])('all that any tree with shared matrices draws stays on its collider, seed %i', (seed) => {
  const random = seededRandom(seed);
  const pick = (list) => list[Math.floor(list.length * random())];
  for (let tree = 0; tree < 12; tree++) {
    const physics = makePhysics();
    const all = [];
    // Each object draws in a lane of its own, so that no cube starts within another.
    function grow(parent, above, kind = pick(['row', 'cube', 'group', 'twin', 'twin'])) {
      const x = 4 * all.length;
      const leader = pick(above.filter((each) => each.isInstancedMesh));
      const object = { row: () => row(2), cube, group: () => new Group(), twin: () => twinOf(leader, 0) }[kind]();
      all.push(object);
      if (kind === 'twin') {
        object.geometry.translate(x - leader.getWorldPosition(new Vector3()).x, 0, 0);
        leader.getWorldPosition(object.position);
      } else {
        object.position.set(x, random(), 0);
      }
      parent.attach(object);
      for (let i = above.length < 4 ? pick([0, 1, 2, 3]) : 0; i > 0; i--) grow(object, [...above, object]);
      return object;
    }
    const scene = new Group();
    const root = grow(scene, [], 'row');
    place(scene, { position: [1, 2, 3], turn: [random(), random(), 0], scale: [1.5, 1.5, 1.5] });
    physics.add(root);
    scatter(physics, random);
    expectCubesOnColliders(physics, root);

    for (const child of root.children.filter((each) => each.isMesh && !each.isInstancedMesh)) {
      physics.remove(child);
      physics.add(child);
    }
    scene.position.x += 1;
    scatter(physics, random);
    expectCubesOnColliders(physics, root);
    physics.remove(root);
    expect(physics.world.bodies).toEqual([]);
    expect(all.filter((each) => !each.matrixAutoUpdate)).toEqual([]);
  }
});

describe('a child of an InstancedMesh', () => {
  test('with no instances takes an object of options, and calls no function of them', () => {
    const physics = makePhysics();
    const [first, second] = [cube(), cube()];
    const asked = [];
    physics.add(row(0, {}, first), (i) => ({ mass: asked.push(i) }));
    physics.add(row(0, {}, second), { mass: 7 });
    expect(asked).toEqual([]);
    expect(physics.objectOf(physics.bodyOf(first))).toBe(first);
    expectNear(physics.bodyOf(second).mass(), 7, 1e-5);
  });

  test('takes the options of instance 0 but for its Shape, and follows its own body', () => {
    const physics = makePhysics();
    const child = cube({ position: [3, 0, 0], scale: [1, 2, 1] });
    const mesh = row(2, { position: [0, 5, 0], turn: [0, 1, 0] }, child);
    const asked = [];
    const bodies = physics.add(mesh, (i) => ({ shape: Shape.sphere(0.5), mass: 6 + asked.push(i) }));
    const body = physics.bodyOf(child);
    expect([asked, bodies.length, physics.instanceOf(body)]).toEqual([[0, 1], 2, -1]);
    expectNear([body.mass(), body.shape.volume()], [7, 2], 1e-5);
    run(physics.world, 0.5);
    physics.sync();
    expect(body.y).toBeLessThan(4);
    expectNear([...child.getWorldPosition(new Vector3())], [body.x, body.y, body.z], 1e-5);
  });

  test('keeps a body that it has, and gets none if it draws no triangle', () => {
    const physics = makePhysics();
    const early = cube({ position: [3, 0, 0] });
    const body = physics.add(early, STATIC);
    const gone = { scale: [0, 0, 0] };
    const blank = [new THREE.PointLight(), new Group(), new THREE.AxesHelper(), cube(gone), row(2, gone), row(0)];
    const bodies = physics.add(row(2, {}, early, ...blank));
    expect(physics.world.bodies.map(({ id }) => id)).toEqual([body, ...bodies].map(({ id }) => id));
  });

  test('that is refused is named, and leaves no body behind', () => {
    const physics = makePhysics();
    const broken = Object.assign(cube({ position: [Number.NaN, 0, 0] }), { name: 'sign' });
    const mesh = row(2, {}, cube(), row(2, {}, broken));
    expectRefusal(() => physics.add(mesh), 'INVALID_ARGUMENT', 'add: "sign": its transform is not finite');
    expect(physics.world.bodies).toEqual([]);
    broken.position.x = 0;
    physics.add(mesh);
    expect(physics.world.bodies.length).toBe(6);
  });
});

describe('an InstancedMesh that shares the instanceMatrix of one above it', () => {
  function makeTrees() {
    const trunks = row(2, { position: [1, 0, 0] });
    const leaves = new InstancedMesh(new BoxGeometry(1.5, 1, 1.5).translate(0, 9, 0), undefined, 2);
    Object.assign(leaves, { name: 'leaves', instanceMatrix: trunks.instanceMatrix });
    return { trunks: trunks.add(new Group().add(leaves)), leaves };
  }

  test('is part of each instance, wherever that goes', () => {
    const physics = makePhysics();
    const { trunks, leaves } = makeTrees();
    expect(drawnBelow(trunks, 1.7, 2).object).toBe(leaves);
    const bodies = physics.add(trunks);
    bodies[1].setTransform(30, 0, 0, 0, 0, Math.SQRT1_2, Math.SQRT1_2);
    bodies[0].setPosition(30, 0, 2);
    physics.sync();
    const [drawn, solid] = [drawnBelow(trunks, 21, 0.1), physics.world.rayCast(21, 50, 0.1, 0, -100, 0)];
    expectNear([drawn.point.y, solid.y], [0.75, 0.75], 1e-4);
    expect(physics.bodyOf(drawn.object, drawn.instanceId)).toBe(bodies[1]);
    expect(physics.objectOf(solid.body, solid.child)).toBe(leaves);
    expect(physics.world.bodies.length).toBe(2);
  });

  test.each(['twin', 'group'])('keeps the bodies of the instances when the %s is removed', (which) => {
    const physics = makePhysics();
    const mesh = row(2);
    const [beside, below] = [cube({ position: [4, 0, 0] }), cube({ position: [6, 0, 0] })];
    const twin = twinOf(mesh, 2, below);
    const group = new Group().add(twin, beside);
    const bodies = physics.add(mesh.add(group));
    const kept = which === 'twin' ? [...bodies, physics.bodyOf(beside)] : bodies;
    physics.remove({ twin, group }[which]);
    expect(physics.world.bodies.map(({ id }) => id)).toEqual(kept.map(({ id }) => id));
    expect(physics.bodyOf(twin, 1)).toBe(bodies[1]);
    expectRefusal(() => physics.add(twin), 'INVALID_ARGUMENT', `it follows the instances of Mesh ${mesh.id}`);
  });

  test('keeps its offset below a body that turns with an uneven scale, until it leaves the tree', () => {
    const physics = makePhysics();
    const mesh = row(2);
    const twin = twinOf(mesh, 2);
    const carrier = cube({ position: [5, 0, 0], scale: [1, 2, 3] }).add(twin);
    physics.add(mesh.add(carrier), { shape: Shape.sphere(0.5) });
    const worldOfTwin = () => {
      mesh.updateMatrixWorld();
      return [...twin.matrixWorld.elements];
    };
    const before = worldOfTwin();
    scatter(physics, seededRandom(1));
    expectNear(worldOfTwin(), before, 1e-6);
    physics.remove(carrier);
    physics.sync();
    expectNear(worldOfTwin(), before, 1e-6);
    twin.removeFromParent().position.set(7, 8, 9);
    physics.sync();
    expect([...twin.getWorldPosition(new Vector3())]).toEqual([7, 8, 9]);
  });

  test('stays on its instances as a far level of an LOD, and has no collider', () => {
    const physics = makePhysics();
    const mesh = row(2);
    const twin = twinOf(mesh, 2);
    const lod = new THREE.LOD().addLevel(cube({ position: [5, 0, 0] }), 0).addLevel(twin, 50);
    const [body] = physics.add(mesh.add(lod));
    scatter(physics, seededRandom(1));
    expectNear([...twin.getWorldPosition(new Vector3()), body.shape.volume()], [0, 0, 0, 1], 1e-5);
  });

  test.each(['twin', 'carrier'])('is refused if the %s was added first', (which) => {
    const physics = makePhysics();
    const mesh = row(2);
    const twin = twinOf(mesh, 2);
    const carrier = cube({ position: [5, 0, 0] });
    mesh.add(carrier.attach(twin));
    const early = Object.assign({ twin, carrier }[which], { name: which });
    physics.add(early);
    const message = `"twin" shares its instanceMatrix, but has a body already; remove "${which}" first`;
    expectRefusal(() => physics.add(mesh), 'INVALID_ARGUMENT', message);
    physics.remove(early);
    physics.add(mesh);
    expect(physics.world.bodies.length).toBe(3);
  });

  test.each([
    ['place', (leaves) => leaves.position.setY(1)],
    ['count', (leaves) => leaves.count--],
  ])('but not its %s is refused, unless the instances have a Shape', (_, edit) => {
    const physics = makePhysics();
    const { trunks, leaves } = makeTrees();
    edit(leaves);
    expectRefusal(() => physics.add(trunks), 'INVALID_ARGUMENT', '"leaves" shares its instanceMatrix');
    physics.add(trunks, { shape: Shape.sphere(1) });
    expect(physics.world.bodies.length).toBe(2);
  });
});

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

describe('a child of an InstancedMesh', () => {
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

import { ScenePhysics } from 'cairn-physics/three';
import { BoxGeometry, Mesh, Raycaster, Sphere, Vector3 } from 'three';
import { expect } from 'vitest';
import { expectNear, makeWorld, seededRandom } from '../api/fixture.js';

export function makePhysics(options) {
  return new ScenePhysics(makeWorld(options));
}

export function place(object, { position = [0, 0, 0], turn = [0, 0, 0], scale = [1, 1, 1] } = {}, ...children) {
  object.position.set(...position);
  object.rotation.set(...turn);
  object.scale.set(...scale);
  return children.length > 0 ? object.add(...children) : object;
}

export const cube = (transform) => place(new Mesh(new BoxGeometry()), transform);

/** Expects rays at a body to hit it just where three.js finds them to hit what it draws. */
export function expectDrawnAsSolid(object, body, tolerance = 1e-3) {
  object.updateWorldMatrix(true, true);
  // Under shear the ball by which three.js sifts rays is too small, and it would miss corners.
  object.traverse(({ geometry }) => {
    if (geometry) geometry.boundingSphere = new Sphere(new Vector3(), 1e6);
  });
  const random = seededRandom(body.id);
  const { min, max } = body.bounds();
  let hits = 0;
  for (let ray = 0; ray < 60; ray++) {
    const target = new Vector3(...min.map((low, i) => low + random() * (max[i] - low)));
    const direction = new Vector3(random() - 0.5, random() - 0.5, random() - 0.5).normalize();
    const start = target.addScaledVector(direction, -30);
    const [drawn] = new Raycaster(start, direction).intersectObject(object);
    const solid = body.rayCast(...start, ...direction.clone().multiplyScalar(60));
    expect(Boolean(solid), `ray ${ray}`).toBe(Boolean(drawn));
    if (drawn) expectNear([solid.x, solid.y, solid.z], drawn.point, tolerance);
    if (drawn) hits++;
  }
  expect(hits).toBeGreaterThan(3);
}

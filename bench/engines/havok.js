import loadHavok from '@babylonjs/havok';
import { matrixToPose } from '../scenes/maths.js';
import { anchorIn, directionIn, GRAVITY, materialOf, POSE_LENGTH, TIME_STEP, UPRIGHT } from '../scenes/scene.js';

/** @import { BodyData, Material, ShapeData, Vector } from '../scenes/scene.js' */

/** Left to itself the loader fetches the module, which Node cannot do for a file. */
async function readModule() {
  const [{ readFileSync }, { createRequire }] = await Promise.all([import('node:fs'), import('node:module')]);
  const path = createRequire(import.meta.url).resolve('@babylonjs/havok/lib/esm/HavokPhysics.wasm');
  return new Uint8Array(readFileSync(path)).buffer;
}

const havok = await loadHavok(globalThis.process ? { wasmBinary: await readModule() } : {});

/**
 * @template T
 * @param {[import('@babylonjs/havok').Result, T]} outcome
 */
function unwrap([result, value]) {
  if (result !== havok.Result.RESULT_OK) throw new Error('A call to Havok failed');
  return value;
}

/**
 * Gives the address of a copy in the module's heap, which the caller frees.
 * @param {Float32Array | Uint32Array} array
 */
function copyIn(array) {
  const address = havok._malloc(array.byteLength);
  havok.HEAPU8.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), address);
  return address;
}

/**
 * @param {ShapeData} shape
 * @param {Material} material
 */
function createGeometry(shape, material) {
  switch (shape.kind) {
    case 'box': {
      const [x, y, z] = shape.half;
      return unwrap(havok.HP_Shape_CreateBox([0, 0, 0], UPRIGHT, [2 * x, 2 * y, 2 * z]));
    }
    case 'sphere':
      return unwrap(havok.HP_Shape_CreateSphere([0, 0, 0], shape.radius));
    case 'hull': {
      const address = copyIn(new Float32Array(shape.points));
      const hull = unwrap(havok.HP_Shape_CreateConvexHull(address, shape.points.length / 3));
      havok._free(address);
      return hull;
    }
    case 'capsule':
      return unwrap(havok.HP_Shape_CreateCapsule([0, -shape.half, 0], [0, shape.half, 0], shape.radius));
    case 'compound': {
      const container = unwrap(havok.HP_Shape_CreateContainer());
      for (const part of shape.parts) {
        const child = createShape(part.shape, material);
        havok.HP_Shape_AddChild(container, child, [part.position, UPRIGHT, [1, 1, 1]]);
        havok.HP_Shape_Release(child);
      }
      return container;
    }
    case 'mesh': {
      const [vertices, indices] = [shape.vertices, shape.indices].map(copyIn);
      const mesh = unwrap(
        havok.HP_Shape_CreateMesh(vertices, shape.vertices.length / 3, indices, shape.indices.length / 3),
      );
      havok._free(vertices);
      havok._free(indices);
      return mesh;
    }
  }
}

/**
 * @param {ShapeData} data
 * @param {Material} material
 */
function createShape(data, material) {
  const shape = createGeometry(data, material);
  const { GEOMETRIC_MEAN, MAXIMUM } = havok.MaterialCombine;
  havok.HP_Shape_SetMaterial(shape, [material.friction, material.friction, 0, GEOMETRIC_MEAN, MAXIMUM]);
  havok.HP_Shape_SetDensity(shape, material.density);
  return shape;
}

/**
 * Havok limits each axis of swing apart.
 * @type {(joint: import('@babylonjs/havok').HP_ConstraintId, limits: import('../scenes/scene.js').JointLimits) => void}
 */
function limit(joint, { swing, min, max, friction }) {
  const { ANGULAR_X, ANGULAR_Y, ANGULAR_Z } = havok.ConstraintAxis;
  const { LIMITED, LOCKED } = havok.ConstraintAxisLimitMode;
  for (const axis of [ANGULAR_X, ANGULAR_Y, ANGULAR_Z]) {
    const range = axis === ANGULAR_X ? [min, max] : swing && [-swing, swing];
    havok.HP_Constraint_SetAxisMode(joint, axis, range ? LIMITED : LOCKED);
    if (!range) continue;
    havok.HP_Constraint_SetAxisMinLimit(joint, axis, range[0]);
    havok.HP_Constraint_SetAxisMaxLimit(joint, axis, range[1]);
    havok.HP_Constraint_SetAxisFriction(joint, axis, friction);
  }
}

/** @type {import('./index.js').Adapter['simulate']} */
export async function simulate(scene) {
  const world = unwrap(havok.HP_World_Create());
  havok.HP_World_SetGravity(world, [0, -GRAVITY, 0]);
  havok.HP_World_SetIdealStepTime(world, TIME_STEP);
  const shapes = scene.shapes.map((shape) => createShape(shape, materialOf(scene)));
  if (scene.intangible) for (const shape of shapes) havok.HP_Shape_SetFilterInfo(shape, [0, 0]);
  const masses = shapes.map((shape, i) =>
    scene.shapes[i].kind === 'mesh' ? undefined : unwrap(havok.HP_Shape_BuildMassProperties(shape)),
  );

  /**
   * @param {BodyData} data
   * @param {import('@babylonjs/havok').MotionType} motion
   */
  function add({ shape, position, rotation }, motion) {
    const body = unwrap(havok.HP_Body_Create());
    havok.HP_Body_SetShape(body, shapes[shape]);
    havok.HP_Body_SetMotionType(body, motion);
    if (masses[shape]) havok.HP_Body_SetMassProperties(body, masses[shape]);
    havok.HP_Body_SetQTransform(body, [position, rotation]);
    havok.HP_Body_SetLinearDamping(body, 0);
    havok.HP_Body_SetAngularDamping(body, 0);
    havok.HP_World_AddBody(world, body, false);
    havok.HP_Body_SetActivationControl(body, havok.ActivationControl.ALWAYS_ACTIVE);
    return body;
  }
  /** @param {import('@babylonjs/havok').HP_BodyId} body */
  function remove(body) {
    havok.HP_World_RemoveBody(world, body);
    havok.HP_Body_Release(body);
  }
  const statics = scene.statics.map((data) => add(data, havok.MotionType.STATIC));
  const bodies = scene.bodies.map((data) => add(data, havok.MotionType.DYNAMIC));
  const all = [...statics, ...bodies];
  const { paddle, visitors = [] } = scene;
  if (paddle) {
    const body = add(paddle, havok.MotionType.KINEMATIC);
    havok.HP_Body_SetAngularVelocity(body, [0, paddle.spin, 0]);
    all.push(body);
  }
  const joints = (scene.joints ?? []).map(({ a, b, point, limits }) => {
    const joint = unwrap(havok.HP_Constraint_Create());
    havok.HP_Constraint_SetParentBody(joint, all[b]);
    havok.HP_Constraint_SetChildBody(joint, all[a]);
    /** @type {(index: number) => [Vector, Vector, Vector]} */
    const frameIn = (index) => [
      anchorIn(scene, index, point),
      directionIn(scene, index, limits?.axis ?? [1, 0, 0]),
      directionIn(scene, index, limits?.across ?? [0, 1, 0]),
    ];
    havok.HP_Constraint_SetAnchorInParent(joint, ...frameIn(b));
    havok.HP_Constraint_SetAnchorInChild(joint, ...frameIn(a));
    if (limits) limit(joint, limits);
    for (const axis of [havok.ConstraintAxis.LINEAR_X, havok.ConstraintAxis.LINEAR_Y, havok.ConstraintAxis.LINEAR_Z]) {
      havok.HP_Constraint_SetAxisMode(joint, axis, havok.ConstraintAxisLimitMode.LOCKED);
    }
    havok.HP_Constraint_SetEnabled(joint, 1);
    return joint;
  });
  const offsets = bodies.map((body) => unwrap(havok.HP_Body_GetWorldTransformOffset(body)));
  const collector = unwrap(havok.HP_QueryCollector_Create(1));
  /** @type {import('@babylonjs/havok').RayCastInput} */
  const ray = [[0, 0, 0], [0, 0, 0], [~0, ~0], false, [0n]];

  return {
    step: () => havok.HP_World_Step(world, TIME_STEP),
    // The body buffer needs no call and no garbage for each body, unlike HP_Body_GetQTransform.
    readPoses(out) {
      const buffer = Number(unwrap(havok.HP_World_GetBodyBuffer(world)));
      const heap = havok.HEAPF32;
      for (let i = 0; i < offsets.length; i++) matrixToPose(heap, (buffer + offsets[i]) >> 2, out, i * POSE_LENGTH);
    },
    castDown(x, y, z, reach) {
      const [from, to] = ray;
      from[0] = to[0] = x;
      from[1] = y;
      to[1] = y - reach;
      from[2] = to[2] = z;
      havok.HP_World_CastRayWithCollector(world, collector, ray);
      if (unwrap(havok.HP_QueryCollector_GetNumHits(collector)) === 0) return Infinity;
      return reach * unwrap(havok.HP_QueryCollector_GetCastRayResult(collector, 0))[0];
    },
    admit() {
      const guests = visitors.map((data) => add(data, havok.MotionType.DYNAMIC));
      return () => guests.forEach(remove);
    },
    destroy() {
      havok.HP_QueryCollector_Release(collector);
      for (const joint of joints) {
        havok.HP_Constraint_SetEnabled(joint, 0);
        havok.HP_Constraint_Release(joint);
      }
      all.forEach(remove);
      for (const shape of shapes) havok.HP_Shape_Release(shape);
      havok.HP_World_Release(world);
    },
  };
}

// The multithread build is Jolt's only one with SIMD. It runs here without workers.
import loadJolt from 'jolt-physics/wasm-multithread';
import { GRAVITY, materialOf, POSE_LENGTH, TIME_STEP } from '../scenes/scene.js';

/** @import { BodyData, JointData, Part, ShapeData } from '../scenes/scene.js' */

export const Jolt = await loadJolt();

export const STATIC_LAYER = 0;
export const MOVING_LAYER = 1;
const LAYER_COUNT = 2;
/** About the most that fits the build's fixed scratch memory. Jolt drops contacts beyond it. */
const MAX_CONTACTS = 19500;
/** An IndexedTriangle is three indices, a material and user data. */
const TRIANGLE_WORDS = 5;
/** The build's memory is fixed at 128 MB, which a larger mesh exhausts. */
const MAX_TRIANGLES = 340_000;

/**
 * Lends out an object that was made with `new`, and frees it.
 * @template T, R
 * @param {T} object
 * @param {(object: T) => R} use
 */
export function borrow(object, use) {
  const result = use(object);
  Jolt.destroy(object);
  return result;
}

/**
 * @param {number} bodyCount
 * @param {boolean} [intangible] Whether nothing collides.
 */
export function createInterface(bodyCount, intangible) {
  const pairs = new Jolt.ObjectLayerPairFilterTable(LAYER_COUNT);
  if (!intangible) {
    pairs.EnableCollision(STATIC_LAYER, MOVING_LAYER);
    pairs.EnableCollision(MOVING_LAYER, MOVING_LAYER);
  }
  const trees = new Jolt.BroadPhaseLayerInterfaceTable(LAYER_COUNT, LAYER_COUNT);
  for (const layer of [STATIC_LAYER, MOVING_LAYER]) {
    borrow(new Jolt.BroadPhaseLayer(layer), (tree) => trees.MapObjectToBroadPhaseLayer(layer, tree));
  }
  return borrow(new Jolt.JoltSettings(), (settings) => {
    settings.mMaxWorkerThreads = 0;
    settings.mMaxBodies = bodyCount;
    // Joints need some of the same scratch memory.
    settings.mMaxContactConstraints = intangible ? 1 : MAX_CONTACTS;
    settings.mObjectLayerPairFilter = pairs;
    settings.mBroadPhaseLayerInterface = trees;
    settings.mObjectVsBroadPhaseLayerFilter = new Jolt.ObjectVsBroadPhaseLayerFilterTable(
      trees,
      LAYER_COUNT,
      pairs,
      LAYER_COUNT,
    );
    return new Jolt.JoltInterface(settings);
  });
}

/**
 * Writes straight into the settings' lists, which saves a call for each item and the search for bad triangles.
 * @param {{ vertices: Float32Array, indices: Uint32Array }} mesh
 */
function describeMesh({ vertices, indices }) {
  const settings = new Jolt.MeshShapeSettings();
  settings.mTriangleVertices.resize(vertices.length / 3);
  settings.mIndexedTriangles.resize(indices.length / 3);
  Jolt.HEAPF32.set(vertices, Jolt.getPointer(settings.mTriangleVertices.at(0)) >> 2);
  const heap = Jolt.HEAPU32;
  let at = Jolt.getPointer(settings.mIndexedTriangles.at(0)) >> 2;
  for (let i = 0; i < indices.length; i += 3, at += TRIANGLE_WORDS) {
    for (let k = 0; k < TRIANGLE_WORDS; k++) heap[at + k] = k < 3 ? indices[i + k] : 0;
  }
  return settings;
}

/**
 * A mesh that is too large becomes a compound of equal runs of its triangles, each with the vertices that it spans.
 * @param {{ vertices: Float32Array, indices: Uint32Array }} mesh
 */
function describeMeshInParts({ vertices, indices }) {
  const triangles = indices.length / 3;
  const run = 3 * Math.ceil(triangles / Math.ceil(triangles / MAX_TRIANGLES));
  /** @type {Part[]} */
  const parts = [];
  for (let from = 0; from < indices.length; from += run) {
    const part = indices.slice(from, from + run);
    let [first, last] = [part[0], part[0]];
    for (let i = 0; i < part.length; i++) {
      first = Math.min(first, part[i]);
      last = Math.max(last, part[i]);
    }
    for (let i = 0; i < part.length; i++) part[i] -= first;
    const spanned = vertices.subarray(3 * first, 3 * last + 3);
    parts.push({ shape: { kind: 'mesh', vertices: spanned, indices: part }, position: [0, 0, 0] });
  }
  return describeCompound(parts);
}

/**
 * @param {Part[]} parts
 * @param {number} [density]
 */
function describeCompound(parts, density) {
  const settings = new Jolt.StaticCompoundShapeSettings();
  for (const part of parts) {
    const shape = createShape(part.shape, density);
    borrow(new Jolt.Vec3(...part.position), (at) =>
      settings.AddShapeShape(at, Jolt.Quat.prototype.sIdentity(), shape, 0),
    );
    shape.Release();
  }
  return settings;
}

/**
 * @param {ShapeData} shape
 * @param {number} [density]
 */
function describeShape(shape, density) {
  switch (shape.kind) {
    case 'box':
      return borrow(new Jolt.Vec3(...shape.half), (half) => new Jolt.BoxShapeSettings(half));
    case 'sphere':
      return new Jolt.SphereShapeSettings(shape.radius);
    case 'hull': {
      const settings = new Jolt.ConvexHullShapeSettings();
      for (let i = 0; i < shape.points.length; i += 3) {
        const [x, y, z] = shape.points.slice(i, i + 3);
        borrow(new Jolt.Vec3(x, y, z), (point) => settings.mPoints.push_back(point));
      }
      return settings;
    }
    case 'capsule':
      return new Jolt.CapsuleShapeSettings(shape.half, shape.radius);
    case 'compound':
      return describeCompound(shape.parts, density);
    case 'mesh':
      return shape.indices.length > 3 * MAX_TRIANGLES ? describeMeshInParts(shape) : describeMesh(shape);
  }
}

/**
 * @param {ShapeData} data
 * @param {number} [density] A mesh needs none.
 */
function createShape(data, density) {
  return borrow(describeShape(data, density), (settings) => {
    if (density && 'mDensity' in settings) settings.mDensity = density;
    const result = settings.Create();
    if (result.HasError()) throw new Error(`Jolt refused a ${data.kind}: ${result.GetError().c_str()}`);
    const shape = result.Get();
    shape.AddRef();
    result.Clear();
    return shape;
  });
}

/** @param {JointData} joint */
function describeJoint({ point, limits }) {
  if (!limits) {
    const settings = new Jolt.PointConstraintSettings();
    for (const end of [settings.mPoint1, settings.mPoint2]) end.Set(...point);
    return settings;
  }
  const { axis, across, swing, min, max, friction } = limits;
  if (swing === undefined) {
    const settings = new Jolt.HingeConstraintSettings();
    for (const end of /** @type {const} */ ([1, 2])) {
      settings[`mPoint${end}`].Set(...point);
      settings[`mHingeAxis${end}`].Set(...axis);
      settings[`mNormalAxis${end}`].Set(...across);
    }
    return Object.assign(settings, { mLimitsMin: min, mLimitsMax: max, mMaxFrictionTorque: friction });
  }
  const settings = new Jolt.SwingTwistConstraintSettings();
  for (const end of /** @type {const} */ ([1, 2])) {
    settings[`mPosition${end}`].Set(...point);
    settings[`mTwistAxis${end}`].Set(...axis);
    settings[`mPlaneAxis${end}`].Set(...across);
  }
  return Object.assign(settings, {
    mNormalHalfConeAngle: swing,
    mPlaneHalfConeAngle: swing,
    mTwistMinAngle: min,
    mTwistMaxAngle: max,
    mMaxFrictionTorque: friction,
  });
}

/**
 * Keeps joined bodies from colliding, as Jolt's own ragdolls do: with a group and a table for each figure. Joints come
 * parents first.
 * @param {InstanceType<typeof Jolt.Body>[]} bodies
 * @param {JointData[]} joints
 */
function partJoined(bodies, joints) {
  /** @type {Map<number, number>} */
  const roots = new Map();
  /** @type {Map<number, number[]>} */
  const figures = new Map();
  for (const { a, b } of joints) {
    const root = roots.get(b) ?? b;
    roots.set(a, root);
    figures.set(root, [...(figures.get(root) ?? [root]), a]);
  }
  const parents = new Map(joints.map(({ a, b }) => [a, b]));
  for (const [root, members] of figures) {
    const table = new Jolt.GroupFilterTable(members.length);
    members.forEach((member, place) => {
      const group = bodies[member].GetCollisionGroup();
      group.SetGroupFilter(table);
      group.SetGroupID(root);
      group.SetSubGroupID(place);
      if (place > 0) table.DisableCollision(place, members.indexOf(parents.get(member) ?? root));
    });
  }
}

/**
 * One ray and one collector serve every cast, and filters that pass everything.
 * @param {InstanceType<typeof Jolt.PhysicsSystem>} system
 */
function createCaster(system) {
  const query = system.GetNarrowPhaseQueryNoLock();
  const ray = new Jolt.RRayCast();
  const settings = new Jolt.RayCastSettings();
  const collector = new Jolt.CastRayClosestHitCollisionCollector();
  const trees = new Jolt.BroadPhaseLayerFilter();
  const layers = new Jolt.ObjectLayerFilter();
  const bodies = new Jolt.BodyFilter();
  const shapes = new Jolt.ShapeFilter();
  const { mOrigin: origin, mDirection: direction } = ray;
  const hit = collector.mHit;
  return {
    /** @type {import('./index.js').Simulation['castDown']} */
    castDown(x, y, z, reach) {
      origin.Set(x, y, z);
      direction.Set(0, -reach, 0);
      collector.Reset();
      query.CastRay(ray, settings, collector, trees, layers, bodies, shapes);
      return collector.HadHit() ? reach * hit.mFraction : Infinity;
    },
    destroy() {
      for (const object of [ray, settings, collector, trees, layers, bodies, shapes]) Jolt.destroy(object);
    },
  };
}

/**
 * The state stays in Jolt's own memory.
 * @param {InstanceType<typeof Jolt.PhysicsSystem>} system
 * @param {InstanceType<typeof Jolt.StateRecorderImpl>} recorder
 * @returns {import('./index.js').Rewinder}
 */
function createRewinder(system, recorder) {
  return {
    save() {
      recorder.Clear();
      system.SaveState(recorder);
    },
    restore() {
      recorder.Rewind();
      if (!system.RestoreState(recorder)) throw new Error('Jolt refused its own state');
    },
    measure: () =>
      borrow(new Jolt.StateRecorderJS(), (counter) => {
        let bytes = 0;
        counter.WriteBytes = (_data, count) => {
          bytes += count;
        };
        system.SaveState(counter);
        return bytes;
      }),
  };
}

/** @type {import('./index.js').Adapter['simulate']} */
export async function simulate(scene) {
  const bodyCount = scene.statics.length + scene.bodies.length + (scene.visitors?.length ?? 0) + (scene.paddle ? 1 : 0);
  const jolt = createInterface(bodyCount, scene.intangible);
  const system = jolt.GetPhysicsSystem();
  const bodyInterface = system.GetBodyInterfaceNoLock();
  borrow(new Jolt.Vec3(0, -GRAVITY, 0), (gravity) => system.SetGravity(gravity));
  const { friction, density } = materialOf(scene);
  const shapes = scene.shapes.map((shape) => createShape(shape, density));

  /**
   * Adds bodies in one batch, from one description. The caller frees the list of ids.
   * @param {BodyData[]} list
   * @param {number} motion
   */
  function add(list, motion) {
    const ids = new Jolt.ArrayBodyID();
    ids.reserve(list.length);
    const bodies = borrow(new Jolt.BodyCreationSettings(), (settings) => {
      settings.mMotionType = motion;
      settings.mObjectLayer = motion === Jolt.EMotionType_Static ? STATIC_LAYER : MOVING_LAYER;
      settings.mFriction = friction;
      settings.mLinearDamping = 0;
      settings.mAngularDamping = 0;
      settings.mAllowSleeping = false;
      const { mPosition, mRotation } = settings;
      return list.map(({ shape, position, rotation }) => {
        settings.SetShape(shapes[shape]);
        mPosition.Set(position[0], position[1], position[2]);
        mRotation.Set(rotation[0], rotation[1], rotation[2], rotation[3]);
        const body = bodyInterface.CreateBody(settings);
        ids.push_back(body.GetID());
        return body;
      });
    });
    const prepared = bodyInterface.AddBodiesPrepare(ids.data(), list.length);
    bodyInterface.AddBodiesFinalize(ids.data(), list.length, prepared, Jolt.EActivation_Activate);
    return { bodies, ids };
  }

  /** @type {(list: BodyData[], motion: number) => InstanceType<typeof Jolt.Body>[]} */
  function addForGood(list, motion) {
    const { bodies, ids } = add(list, motion);
    Jolt.destroy(ids);
    return bodies;
  }
  const statics = addForGood(scene.statics, Jolt.EMotionType_Static);
  const bodies = addForGood(scene.bodies, Jolt.EMotionType_Dynamic);
  const { paddle, visitors = [] } = scene;
  if (paddle) {
    const [body] = addForGood([paddle], Jolt.EMotionType_Kinematic);
    borrow(new Jolt.Vec3(0, paddle.spin, 0), (spin) => body.SetAngularVelocity(spin));
  }
  const all = [...statics, ...bodies];
  for (const joint of scene.joints ?? []) {
    const [first, second] = joint.limits ? [joint.b, joint.a] : [joint.a, joint.b];
    borrow(describeJoint(joint), (settings) => system.AddConstraint(settings.Create(all[first], all[second])));
  }
  if (!scene.intangible) partJoined(all, scene.joints ?? []);
  system.OptimizeBroadPhase();
  const caster = createCaster(system);
  const recorder = new Jolt.StateRecorderImpl();

  return {
    step: () => jolt.Step(TIME_STEP, 1),
    // Reading the returned vectors from the heap saves seven calls into the module for each body.
    readPoses(out) {
      const heap = Jolt.HEAPF32;
      for (let i = 0, at = 0; i < bodies.length; i++, at += POSE_LENGTH) {
        const position = Jolt.getPointer(bodies[i].GetPosition()) >> 2;
        for (let k = 0; k < 3; k++) out[at + k] = heap[position + k];
        const rotation = Jolt.getPointer(bodies[i].GetRotation()) >> 2;
        for (let k = 0; k < 4; k++) out[at + 3 + k] = heap[rotation + k];
      }
    },
    castDown: caster.castDown,
    admit() {
      const { ids } = add(visitors, Jolt.EMotionType_Dynamic);
      return () => {
        bodyInterface.RemoveBodies(ids.data(), visitors.length);
        bodyInterface.DestroyBodies(ids.data(), visitors.length);
        Jolt.destroy(ids);
      };
    },
    rewinder: createRewinder(system, recorder),
    destroy() {
      caster.destroy();
      Jolt.destroy(recorder);
      Jolt.destroy(jolt);
      for (const shape of shapes) shape.Release();
    },
  };
}

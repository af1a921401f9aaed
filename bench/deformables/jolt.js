import { borrow, createInterface, Jolt, MOVING_LAYER, STATIC_LAYER } from '../engines/jolt.js';
import { GRAVITY, TIME_STEP } from '../scenes/scene.js';
import { sixVolume } from './crossings.js';
import { FRICTION, GROUND_HALF, massesOf, SLACK_FREQUENCY } from './scenes.js';

/** @import { Scene, Tuning } from './scenes.js' */
/** @typedef {InstanceType<typeof Jolt.SoftBodySharedSettings>} Shared */

/** The five tetrahedra of a cell, by its corners, whose bits are x, y and z. Every other cell is their mirror image. */
const TETRAHEDRA = [
  [0, 1, 2, 4],
  [3, 1, 2, 7],
  [5, 1, 4, 7],
  [6, 2, 4, 7],
  [1, 2, 4, 7],
];

/** @type {(shared: Shared, a: number, b: number) => void} */
const addEdge = (shared, a, b) =>
  borrow(new Jolt.SoftBodySharedSettingsEdge(a, b, 0), (edge) => shared.mEdgeConstraints.push_back(edge));

/** @type {Record<Scene['kind'], (shared: Shared, scene: Scene, tuning?: Tuning) => void>} */
const CONSTRAINTS = {
  cloth(shared, scene, tuning) {
    borrow(new Jolt.SoftBodySharedSettingsVertexAttributes(), (attributes) => {
      if (tuning) {
        // A spring between two points of mass m has compliance 2 / (m ω²).
        const slack = 2 / (massesOf(scene)[0] * (2 * Math.PI * SLACK_FREQUENCY) ** 2);
        attributes.mCompliance = tuning.compliance ?? 0;
        attributes.mShearCompliance = slack;
        attributes.mBendCompliance = slack;
      }
      shared.CreateConstraints(attributes, 1);
    });
  },
  rope(shared, { side }) {
    for (let i = 1; i < side; i++) addEdge(shared, i - 1, i);
    shared.CalculateEdgeLengths();
  },
  cube(shared, { side, points: positions }) {
    const joined = new Set();
    const cells = side - 1;
    for (let cell = 0; cell < cells ** 3; cell++) {
      const [x, y, z] = [1, cells, cells * cells].map((stride) => Math.floor(cell / stride) % cells);
      /** @param {number} corner */
      const pointAt = (corner) => x + (corner & 1) + side * (y + ((corner >> 1) & 1) + side * (z + (corner >> 2)));
      for (const corners of TETRAHEDRA) {
        const points = corners.map((corner) => pointAt(corner ^ ((x + y + z) & 1)));
        const [p, q, c, d] = points;
        const [a, b] = sixVolume(positions, p, q, c, d) > 0 ? [p, q] : [q, p];
        borrow(new Jolt.SoftBodySharedSettingsVolume(a, b, c, d, 0), (volume) =>
          shared.mVolumeConstraints.push_back(volume),
        );
        for (const [from, to] of points.flatMap((i) => points.filter((j) => i < j).map((j) => [i, j]))) {
          if (!joined.has(`${from} ${to}`)) addEdge(shared, from, to);
          joined.add(`${from} ${to}`);
        }
      }
    }
    shared.CalculateEdgeLengths();
    shared.CalculateVolumeConstraintVolumes();
  },
};

/**
 * Ties every point to every pin. Jolt's own choice, of the nearest pin only, leaves the cloth five times the stretch.
 * @type {(shared: Shared, scene: Scene) => void}
 */
function addTethers(shared, { points, pins }) {
  for (const pin of pins) {
    for (let i = 0; i < points.length / 3; i++) {
      if (pins.includes(i)) continue;
      const reach = Math.hypot(...[0, 1, 2].map((k) => points[3 * i + k] - points[3 * pin + k]));
      borrow(new Jolt.SoftBodySharedSettingsLRA(pin, i, reach), (tether) => shared.mLRAConstraints.push_back(tether));
    }
  }
}

/** @type {(scene: Scene, tuning?: Tuning) => Shared} */
function describe(scene, tuning) {
  const { points, triangles, pins } = scene;
  const shared = new Jolt.SoftBodySharedSettings();
  borrow(new Jolt.SoftBodySharedSettingsVertex(), (vertex) => {
    for (const [i, mass] of massesOf(scene).entries()) {
      [vertex.mPosition.x, vertex.mPosition.y, vertex.mPosition.z] = points.slice(3 * i, 3 * i + 3);
      vertex.mInvMass = pins.includes(i) ? 0 : 1 / mass;
      shared.mVertices.push_back(vertex);
    }
  });
  for (let i = 0; i < triangles.length; i += 3) {
    const face = new Jolt.SoftBodySharedSettingsFace(triangles[i], triangles[i + 1], triangles[i + 2], 0);
    borrow(face, () => shared.AddFace(face));
  }
  CONSTRAINTS[scene.kind](shared, scene, tuning);
  if (tuning?.tethers) addTethers(shared, scene);
  shared.Optimize();
  return shared;
}

/** @type {import('./measure.js').Simulate} */
export function simulate(scene, tuning) {
  const jolt = createInterface(scene.origins.length + 1);
  const system = jolt.GetPhysicsSystem();
  const bodies = system.GetBodyInterface();
  const upright = new Jolt.Quat(0, 0, 0, 1);
  borrow(new Jolt.Vec3(0, -GRAVITY, 0), (gravity) => system.SetGravity(gravity));

  /** @type {(shape: InstanceType<typeof Jolt.Shape>, y: number) => void} */
  const addStatic = (shape, y) =>
    borrow(new Jolt.RVec3(0, y, 0), (at) =>
      borrow(new Jolt.BodyCreationSettings(shape, at, upright, Jolt.EMotionType_Static, STATIC_LAYER), (settings) => {
        settings.mFriction = FRICTION;
        bodies.CreateAndAddBody(settings, Jolt.EActivation_DontActivate);
      }),
    );
  if (scene.ball) addStatic(new Jolt.SphereShape(scene.ball), 0);
  if (scene.ground) borrow(new Jolt.Vec3(...GROUND_HALF), (half) => addStatic(new Jolt.BoxShape(half), -half.GetY()));

  const shared = describe(scene, tuning);
  const pieces = scene.origins.map((origin) =>
    borrow(new Jolt.RVec3(...origin), (at) =>
      borrow(new Jolt.SoftBodyCreationSettings(shared, at, upright, MOVING_LAYER), (settings) => {
        settings.mFriction = FRICTION;
        settings.mAllowSleeping = false;
        settings.mLinearDamping = 0;
        if (tuning) settings.mNumIterations = tuning.subSteps;
        const body = bodies.CreateSoftBody(settings);
        bodies.AddBody(body.GetID(), Jolt.EActivation_Activate);
        return body;
      }),
    ),
  );
  Jolt.destroy(upright);
  system.OptimizeBroadPhase();

  return {
    step: () => jolt.Step(TIME_STEP, 1),
    read(piece, out) {
      const body = pieces[piece];
      const at = body.GetCenterOfMassPosition();
      const centre = [at.GetX(), at.GetY(), at.GetZ()];
      const motion = Jolt.castObject(body.GetMotionProperties(), Jolt.SoftBodyMotionProperties);
      const [first, second] = [0, 1].map((i) => Jolt.getPointer(motion.GetVertex(i).mPosition) >> 2);
      for (let i = 0; i < out.length; i++)
        out[i] = centre[i % 3] + Jolt.HEAPF32[first + Math.floor(i / 3) * (second - first) + (i % 3)];
    },
    destroy: () => Jolt.destroy(jolt),
  };
}

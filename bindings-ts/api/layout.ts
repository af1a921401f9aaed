// What c/include/cairn.h fixes for wasm32: limits, enumerators and the byte offsets of fields. A test compiles every
// entry against the header.

export const LIMITS = {
  minSize: 1e-6,
  maxSize: 1e9,
  maxCoordinate: 1e12,
  minMass: 1e-18,
  maxMass: 1e30,
  maxRate: 1e9,
  maxLoad: 1e30,
  minTimeStep: 1e-9,
  maxTimeStep: 3600,
  maxSubSteps: 256,
  maxThreads: 32,
  maxReserve: 16777216,
  layerCount: 32,
} as const;

export const RESULT = {
  ok: 0,
  invalidArgument: 1,
  outOfMemory: 2,
  unknownBody: 3,
  degenerateShape: 4,
  worldFailed: 5,
  wrongMotion: 6,
  idsExhausted: 7,
} as const;

export const COMBINE = { default: 0, multiply: 1, maximum: 2, minimum: 3, average: 4 } as const;

export const BOUNDS = { size: 48, min: 0, max: 24 } as const;

export const WORLD_DEF = {
  size: 64,
  gravity: 0,
  lengthUnit: 12,
  sleepSpeed: 16,
  sleepTime: 20,
  minRestitutionSpeed: 24,
  penetrationSlop: 28,
  speculativeDistance: 32,
  contactHertz: 36,
  subSteps: 40,
  threads: 44,
  reserveBodies: 48,
  reservePairs: 52,
  reserveContacts: 56,
  sleeping: 60,
  profile: 61,
} as const;

export const STATS = {
  size: 88,
  bodies: 0,
  awakeBodies: 4,
  pairs: 8,
  contacts: 12,
  islands: 16,
  colors: 20,
  bytes: 24,
  pairsMs: 32,
  collideMs: 40,
  prepareMs: 48,
  solveMs: 56,
  finalizeMs: 64,
  sleepMs: 72,
  stepMs: 80,
} as const;

export const MATERIAL = {
  size: 36,
  friction: 0,
  staticFriction: 4,
  restitution: 8,
  rollingResistance: 12,
  surfaceVelocity: 16,
  id: 28,
  frictionCombine: 32,
  restitutionCombine: 33,
} as const;

export const BODY_OPTIONS = {
  size: 128,
  tag: 0,
  material: 8,
  linearDamping: 44,
  angularDamping: 48,
  gravityFactor: 52,
  maxSpeed: 56,
  maxAngularSpeed: 60,
  density: 64,
  mass: 68,
  centerOfMass: 72,
  inertia: 84,
  inertiaRotation: 96,
  motion: 112,
  layer: 113,
  lockPosition: 114,
  lockRotation: 115,
  hasCenterOfMass: 116,
  hasInertia: 117,
  enabled: 118,
  sleeping: 119,
  events: 120,
  persistedEvents: 121,
} as const;

export const BODY_DEF = {
  size: 192,
  position: 0,
  rotation: 24,
  velocity: 40,
  angularVelocity: 52,
  options: 64,
} as const;

export const BODY_STATE = { size: 64, position: 0, rotation: 24, velocity: 40, angularVelocity: 52 } as const;

export const CONTACT_EVENT = {
  size: 64,
  point: 0,
  normal: 24,
  speed: 36,
  impulse: 40,
  kind: 44,
  a: 48,
  b: 52,
  materialA: 56,
  materialB: 60,
} as const;

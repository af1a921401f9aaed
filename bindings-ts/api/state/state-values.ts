// Reads the logical sections of a saved state, which docs/formats.md fixes, as named values.

import { AXIS, JOINT_KIND } from '../module/layout.js';
import { PART } from '../parts/part-layout.js';
import type { Difference } from './diff.js';

export type Value = Exclude<Difference['value'], null>;
export type Values = Map<string, Value>;

export interface StateFields {
  readonly world: Values;
  readonly bodies: Map<number, Values>;
  readonly constraints: Map<number, Values>;
  readonly parts: Map<number, Values>;
}

interface Type {
  readonly size: number;
  readonly alignment: number;
  read(data: DataView, at: number): Value;
}

function scalar(size: number, read: Type['read']): Type {
  return { size, alignment: size, read };
}

function listOf(count: number, { size, alignment, read }: Type): Type {
  const readAll: Type['read'] = (data, at) =>
    Array.from({ length: count }, (_, i) => read(data, at + i * size) as number);
  return { size: count * size, alignment, read: readAll };
}

const BYTE = scalar(1, (data, at) => data.getUint8(at));
const FLAG = scalar(1, (data, at) => data.getUint8(at) !== 0);
const WORD = scalar(4, (data, at) => data.getUint32(at, true));
const FLOAT = scalar(4, (data, at) => data.getFloat32(at, true));
const DOUBLE = scalar(8, (data, at) => data.getFloat64(at, true));
const HASH = scalar(8, (data, at) => data.getBigUint64(at, true).toString(16).padStart(16, '0'));
const VECTOR = listOf(3, FLOAT);
const ROTATION = listOf(4, FLOAT);
const POSITION = listOf(3, DOUBLE);

/** The members of a C struct, in order. Each name in a space-separated list has the type after it. */
type Struct = readonly (readonly [names: string, type: Type])[];

function spring(name: string): Struct {
  return [
    [`${name}.mode`, WORD],
    [`${name}.stiffness ${name}.damping`, FLOAT],
  ];
}

const SETTINGS: Struct = [
  ['tick', DOUBLE],
  ['gravity', VECTOR],
  ['lengthUnit sleepSpeed sleepTime minRestitutionSpeed penetrationSlop speculativeDistance', FLOAT],
  ['contactHertz jointHertz lastTimeStep', FLOAT],
  ['subSteps solver', WORD],
  ['sleeping', FLAG],
  ['lastBodyId lastConstraintId lastPartId', WORD],
  ['layers', listOf(32, WORD)],
];

const BODY: Struct = [
  ['id flags', WORD],
  ['shape', HASH],
  ['x y z', DOUBLE],
  ['qx qy qz qw vx vy vz wx wy wz', FLOAT],
  ['previousPosition', POSITION],
  ['previousRotation', ROTATION],
  ['force torque', VECTOR],
  ['quietTime', FLOAT],
  ['options', WORD],
];

const BODY_OPTIONS: Struct = [
  ['tag', DOUBLE],
  ['friction staticFriction restitution rollingResistance', FLOAT],
  ['surfaceVelocity', VECTOR],
  ['materialId', WORD],
  ['frictionCombine restitutionCombine', BYTE],
  ['linearDamping angularDamping gravityFactor maxSpeed maxAngularSpeed density mass', FLOAT],
  ['centerOfMass inertia', VECTOR],
  ['inertiaRotation', ROTATION],
  ['oneWay', VECTOR],
  ['motion layer lockPosition lockRotation', BYTE],
  ['hasCenterOfMass hasInertia enabled sleeping events persistedEvents sensor continuous preSolve', FLAG],
];

const JOINT: Struct = [
  ['id kind a b', WORD],
  ['pointA pointB', POSITION],
  ['rotationA rotationB', ROTATION],
  ['angle', DOUBLE],
  ['force torque', VECTOR],
  ['flags axisCount', WORD],
  ['targetPosition', POSITION],
  ['targetRotation', ROTATION],
  ...spring('linear'),
  ['targetVelocity', VECTOR],
  ['maxForce linearFriction', FLOAT],
  ...spring('angular'),
  ['targetAngularVelocity', VECTOR],
  ['maxTorque friction breakForce breakTorque', FLOAT],
  ['enabled collide upright', FLAG],
];

const JOINT_AXIS: Struct = [
  ['axis', WORD],
  ['min max', FLOAT],
  ...spring('limitSpring'),
  ['friction', FLOAT],
  ...spring('spring'),
  ['rest', FLOAT],
  ...spring('motor.spring'),
  ['motor.target motor.speed motor.maxForce', FLOAT],
];

const GAME_PART: Struct = [
  ['id kind', WORD],
  ['enabled', FLAG],
  ['size', WORD],
  ['tag', DOUBLE],
  ['hosts bodies constraints', listOf(2, WORD)],
];

const COUPLE: Struct = [['a b', WORD]];

const HEADER_SIZE = 32;
const SECTION_HEADER_SIZE = 16;

function readStruct(data: DataView, start: number, struct: Struct): Values {
  const values: Values = new Map();
  let at = 0;
  for (const [names, { size, alignment, read }] of struct) {
    at = Math.ceil(at / alignment) * alignment;
    for (const name of names.split(' ')) {
      values.set(name, read(data, start + at));
      at += size;
    }
  }
  return values;
}

function readSection(data: DataView, tag: string, struct: Struct): Values[] {
  for (let at = HEADER_SIZE; at < data.byteLength; ) {
    const found = [...tag].every((letter, i) => letter.charCodeAt(0) === data.getUint8(at + i));
    const stride = data.getUint32(at + 4, true);
    const size = data.getUint32(at + 8, true);
    const start = at + SECTION_HEADER_SIZE;
    if (found) return Array.from({ length: size / stride }, (_, i) => readStruct(data, start + i * stride, struct));
    at = start + Math.ceil(size / SECTION_HEADER_SIZE) * SECTION_HEADER_SIZE;
  }
  return [];
}

/** Takes out a number that only serves to find or make other values. */
function take(values: Values, name: string): number {
  const value = values.get(name) as number;
  values.delete(name);
  return value;
}

function readBodies(data: DataView): Map<number, Values> {
  const options = readSection(data, 'OPTS', BODY_OPTIONS);
  return new Map(
    readSection(data, 'BODY', BODY).map((body) => {
      // They only blend the picture.
      body.delete('previousPosition');
      body.delete('previousRotation');
      body.set('awake', (take(body, 'flags') & 1) !== 0);
      for (const [name, value] of options[take(body, 'options')] as Values) body.set(name, value);
      return [take(body, 'id'), body];
    }),
  );
}

function readConstraints(data: DataView, bodyIds: readonly number[]): Map<number, Values> {
  const axes = readSection(data, 'AXES', JOINT_AXIS);
  let next = 0;
  return new Map(
    readSection(data, 'JOIN', JOINT).map((joint) => {
      joint.set('kind', Object.keys(JOINT_KIND)[joint.get('kind') as number] as string);
      for (const side of ['a', 'b']) joint.set(side, bodyIds[joint.get(side) as number] ?? 0);
      joint.set('broken', (take(joint, 'flags') & 1) !== 0);
      for (const end = next + take(joint, 'axisCount'); next < end; next++) {
        const axis = axes[next] as Values;
        const axisName = Object.keys(AXIS)[take(axis, 'axis')];
        for (const [name, value] of axis) joint.set(`${axisName}.${name}`, value);
      }
      return [take(joint, 'id'), joint];
    }),
  );
}

function readParts(data: DataView): Map<number, Values> {
  const words = readSection(data, 'GDAT', [['pair', listOf(2, WORD)]]).flatMap((each) => each.get('pair') as number[]);
  let next = 0;
  return new Map(
    readSection(data, 'GAME', GAME_PART).map((part) => {
      const start = next;
      next += take(part, 'size') / 4;
      part.set('kind', Object.keys(PART)[part.get('kind') as number] as string);
      part.set('data', words.slice(start, next));
      return [take(part, 'id'), part];
    }),
  );
}

/** Two numbers a pair, in an order that does not depend on the state's. */
function sortedPairs(couples: readonly Values[], idOf: (stored: number) => number): number[] {
  return couples
    .map((couple) => [idOf(take(couple, 'a')), idOf(take(couple, 'b'))] as const)
    .sort((first, second) => first[0] - second[0] || first[1] - second[1])
    .flat();
}

/** `state` must be one that this build has just saved. */
export function readStateFields(state: Uint8Array): StateFields {
  const data = new DataView(state.buffer, state.byteOffset, state.length);
  const world = readSection(data, 'WRLD', SETTINGS)[0] as Values;
  const bodies = readBodies(data);
  const bodyIds = [...bodies.keys()];
  const idAt = (place: number): number => bodyIds[place] as number;
  world.set('excludedPairs', sortedPairs(readSection(data, 'EXCL', COUPLE), idAt));
  world.set('reportedPairs', sortedPairs(readSection(data, 'TUCH', COUPLE), idAt));
  world.set('endedPairs', sortedPairs(readSection(data, 'PART', COUPLE), Number));
  return { world, bodies, constraints: readConstraints(data, bodyIds), parts: readParts(data) };
}

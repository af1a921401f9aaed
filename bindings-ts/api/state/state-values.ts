// Reads the logical sections of a saved state, which docs/formats.md fixes, as named values.

import { nameOf } from '../arguments/fields.js';
import { AXIS, JOINT_KIND, PART_KIND } from '../module/layout.generated.js';
import {
  AXIS_DEF,
  BODY_OPTIONS,
  JOINT_OPTIONS,
  PART_HEADER,
  STORED_BODY,
  STORED_JOINT,
  STORED_SETTINGS,
  WORLD_DEF,
} from './records.generated.js';
import { joined, readSection, renamed, type Struct, type Values } from './state-records.js';

export interface StateFields {
  readonly world: Values;
  readonly bodies: Map<number, Values>;
  readonly constraints: Map<number, Values>;
  readonly parts: Map<number, Values>;
}

/** Members are called by their names in C, but for these. */
function called(struct: Struct, names: Readonly<Record<string, string>>): Struct {
  return renamed(struct, (path) => names[path] ?? path.replace(/^material\.|(?<=^(?:linear|angular)\.)spring\./, ''));
}

/** The size of cn_WorldDef in format version 1. */
const WORLD_DEF_GAINS = 72;

const COUPLE: Struct = {
  size: 8,
  members: [
    ['a', 'u32', 0, 1],
    ['b', 'u32', 4, 1],
  ],
};
const WORDS: Struct = { size: 8, members: [['pair', 'u32', 0, 2]] };

/** Takes out a number that only serves to find or make other values. */
function take(values: Values, name: string): number {
  const value = values.get(name) as number;
  values.delete(name);
  return value;
}

/** The members that cn_WorldDef has gained follow the record. */
function readSettings(data: DataView): Values {
  const def = WORLD_DEF();
  const gained = def.members
    .filter(([, , offset]) => offset >= WORLD_DEF_GAINS)
    .map(([path, type, offset, count]) => [path, type, offset - WORLD_DEF_GAINS, count] as const);
  const record = called(joined(STORED_SETTINGS(), { size: def.size - WORLD_DEF_GAINS, members: gained }), {
    dt: 'lastTimeStep',
    lastJointId: 'lastConstraintId',
    layerMasks: 'layers',
  });
  const world = readSection(data, 'WRLD', record)[0] as Values;
  return world.set('sleeping', world.get('sleeping') !== 0);
}

function readBodies(data: DataView): Map<number, Values> {
  const options = readSection(
    data,
    'OPTS',
    called(BODY_OPTIONS(), { 'material.id': 'materialId', 'material.inherited': '' }),
  );
  const record = called(STORED_BODY(), {
    position: 'x y z',
    rotation: 'qx qy qz qw',
    velocity: 'vx vy vz',
    angularVelocity: 'wx wy wz',
    // They only blend the picture.
    previousPosition: '',
    previousRotation: '',
  });
  return new Map(
    readSection(data, 'BODY', record).map((body) => {
      body.set('awake', (take(body, 'flags') & 1) !== 0);
      for (const [name, value] of options[take(body, 'options')] as Values) body.set(name, value);
      return [take(body, 'id'), body];
    }),
  );
}

function readConstraints(data: DataView, bodyIds: readonly number[]): Map<number, Values> {
  const axisRecord = called(AXIS_DEF(), {
    'motor.mode': 'motor.spring.mode',
    'motor.stiffness': 'motor.spring.stiffness',
    'motor.damping': 'motor.spring.damping',
    target: 'motor.target',
    targetSpeed: 'motor.speed',
    maxForce: 'motor.maxForce',
  });
  const record = called(joined(STORED_JOINT(), JOINT_OPTIONS()), {
    bodies: 'a b',
    points: 'pointA pointB',
    rotations: 'rotationA rotationB',
    'linear.velocity': 'targetVelocity',
    'linear.maxForce': 'maxForce',
    'linear.friction': 'linearFriction',
    'angular.velocity': 'targetAngularVelocity',
    'angular.maxForce': 'maxTorque',
    'angular.friction': 'friction',
  });
  const axes = readSection(data, 'AXES', axisRecord);
  let next = 0;
  return new Map(
    readSection(data, 'JOIN', record).map((joint) => {
      joint.set('kind', nameOf(joint.get('kind') as number, JOINT_KIND));
      for (const side of ['a', 'b']) joint.set(side, bodyIds[joint.get(side) as number] ?? 0);
      joint.set('broken', (take(joint, 'flags') & 1) !== 0);
      for (const end = next + take(joint, 'axisCount'); next < end; next++) {
        const axis = axes[next] as Values;
        const axisName = nameOf(take(axis, 'axis'), AXIS);
        for (const [name, value] of axis) joint.set(`${axisName}.${name}`, value);
      }
      return [take(joint, 'id'), joint];
    }),
  );
}

function readParts(data: DataView): Map<number, Values> {
  const words = readSection(data, 'GDAT', WORDS).flatMap((each) => each.get('pair') as number[]);
  let next = 0;
  return new Map(
    readSection(data, 'GAME', called(PART_HEADER(), { joints: 'constraints' })).map((part) => {
      const start = next;
      next += take(part, 'size') / 4;
      part.set('kind', nameOf(part.get('kind') as number, PART_KIND));
      part.set('enabled', part.get('enabled') !== 0);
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
  const world = readSettings(data);
  const bodies = readBodies(data);
  const bodyIds = [...bodies.keys()];
  const idAt = (place: number): number => bodyIds[place] as number;
  world.set('excludedPairs', sortedPairs(readSection(data, 'EXCL', COUPLE), idAt));
  world.set('reportedPairs', sortedPairs(readSection(data, 'TUCH', COUPLE), idAt));
  world.set('endedPairs', sortedPairs(readSection(data, 'PART', COUPLE), Number));
  return { world, bodies, constraints: readConstraints(data, bodyIds), parts: readParts(data) };
}

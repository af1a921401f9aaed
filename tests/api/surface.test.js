import { readFileSync } from 'node:fs';
import * as cairn from 'cairn-physics';
import { expect, test } from 'vitest';
import { addGround, CUBE, expectRefusal, makeWorld, record } from './fixture.js';

const { Body, Constraint, Contact, ContactKind, Motion, Motor, PhysicsError, Runner, Shape, version } = cairn;
const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8');
const namesIn = (path) =>
  new Set(
    read(path)
      .match(/(?<!`)`[^`\n]+`/g)
      .flatMap((code) => code.match(/\w+/g)),
  );
const nameOf = (value) => Object.entries(cairn).find(([, each]) => each === value)[0];

test('the package exports the public names and no others', () => {
  expect(Object.keys(cairn).sort().join(' ')).toBe(
    'Accelerometer Body Breakable Character Cloth Constraint Contact ContactKind Deformable Drain Emitter Force Grab Grains GroundState Liquid Motion Motor Part Participant Particles PhysicsError Pin Ragdoll Replay Rope Rotor Runner SIMULATION_ID Shape SoftBody Solver Vehicle Wing World densities exact materials version',
  );
});

test('the manual names every member that a program can see', () => {
  const world = makeWorld();
  addGround(world);
  const body = world.body(CUBE, { position: [0, 0.5, 0], events: true, preSolve: true });
  const objects = [world, body, CUBE, world.batch([body]), new Runner(world)];
  world.onPreSolve = (contact) => objects.push(contact);
  const [event] = record(world, 0.5);
  const hinge = world.hinge(body, null, [0, 0, 0], [1, 0, 0]);
  objects.push(event, hinge, hinge.axis('x'), world.batch([hinge]), body.rayFan([]), ...body.touching());
  const members = objects
    .flatMap((object) => [object, Object.getPrototypeOf(object), object.constructor])
    .flatMap((holder) => Object.getOwnPropertyNames(holder))
    .filter((name) => !['constructor', 'length', 'name', 'prototype'].includes(name));
  const documented = namesIn('../../docs/api.md');
  expect(members).toEqual(expect.arrayContaining(['applyImpulseAt', 'separation', 'points']));
  expect([...members, ...Object.keys(world.stats())].filter((name) => !documented.has(name))).toEqual([]);
});

test('the manual names every member of every part', () => {
  const kinds = Object.values(cairn).filter((each) => each.prototype instanceof cairn.Part);
  const pages = {
    Part: 'parts',
    Force: 'forces',
    Grab: 'forces',
    Accelerometer: 'control',
    Breakable: 'fracture',
    Participant: 'control',
    Wing: 'flight',
    Rotor: 'flight',
    Cloth: 'cloth',
    SoftBody: 'soft-bodies',
    Pin: 'deformables',
    Particles: 'particles',
    Liquid: 'particles',
    Grains: 'particles',
    Emitter: 'particles',
    Drain: 'particles',
  };
  for (const kind of [cairn.Part, ...kinds]) {
    const page = pages[nameOf(kind)] ?? `${nameOf(kind).toLowerCase()}s`;
    const documented = namesIn(`../../docs/${page}.md`);
    const members = Object.getOwnPropertyNames(kind.prototype).filter((name) => name !== 'constructor');
    expect(members.filter((name) => !documented.has(name))).toEqual([]);
  }
});

test('enums are fixed values', () => {
  expect(Motion).toEqual({ Static: 0, Kinematic: 1, Dynamic: 2 });
  expect(ContactKind).toEqual({ Added: 0, Persisted: 1, Removed: 2 });
  expect(Motor).toEqual({ Off: 0, Velocity: 1, Position: 2 });
  expect([Motion, ContactKind, Motor].every(Object.isFrozen)).toBe(true);
});

test('version is that of the package', () => {
  expect(version()).toBe(JSON.parse(read('../../package.json')).version);
});

test('engine holds the classes of this build', () => {
  const { version: _, SIMULATION_ID: _id, exact: _exact, materials: _m, densities: _d, ...classes } = cairn;
  expect({ ...makeWorld().engine }).toEqual(classes);
});

test('a PhysicsError is an Error with a code', () => {
  const error = new PhysicsError('DESTROYED', 'gone');
  expect(error).toBeInstanceOf(Error);
  expect([error.code, String(error)]).toEqual(['DESTROYED', 'PhysicsError: gone']);
});

test('shapes, bodies, constraints and contacts cannot be made with new', () => {
  expectRefusal(() => new Shape(1024), 'INVALID_ARGUMENT', 'Shape.box');
  expectRefusal(() => new Body(makeWorld(), 1), 'INVALID_ARGUMENT', 'world.body');
  expectRefusal(() => new Constraint(), 'INVALID_ARGUMENT', 'world.hinge');
  expectRefusal(() => new Contact(), 'INVALID_ARGUMENT', 'world.contacts');
});

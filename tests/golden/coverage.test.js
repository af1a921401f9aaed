// The lists come from the API itself, so a new shape, joint, method or option fails here until a scene uses it.
import * as engine from 'cairn-physics';
import { beforeAll, expect, test, vi } from 'vitest';
import { replayAll } from './runs.js';

const { Body, Shape, World } = engine;

const methodsOf = (holder) =>
  Object.entries(Object.getOwnPropertyDescriptors(holder))
    .filter(([name, { value }]) => typeof value === 'function' && name !== 'constructor')
    .map(([name]) => name);

/** A refusal lists the options that there are. */
function optionsOf(make) {
  try {
    make({ unheardOf: 1 });
  } catch (error) {
    return error.message.split('the options are ')[1].split(', ');
  }
}

const HOLDERS = { Shape, World: World.prototype, Body: Body.prototype };
const used = { Shape: [], World: [], Body: [], worldOptions: [], bodyOptions: [] };

beforeAll(() => {
  const spies = Object.entries(HOLDERS).flatMap(([group, holder]) =>
    methodsOf(holder).map((name) => ({ group, name, spy: vi.spyOn(holder, name) })),
  );
  class WatchedWorld extends World {
    constructor(options) {
      super(options);
      used.worldOptions.push(...Object.keys(options));
    }
  }
  replayAll({ ...engine, World: WatchedWorld });
  used.bodyOptions = World.prototype.body.mock.calls.flatMap(([, options]) => Object.keys(options));
  for (const { group, name, spy } of spies) if (spy.mock.calls.length > 0) used[group].push(name);
  vi.restoreAllMocks();
});

const words = (text) => text.trim().split(/\s+/);

// What is left out only reads, has no effect on results, or is another way to say something that is used.
test.each([
  ['Shape', () => methodsOf(Shape), 'deserialize'],
  [
    'World',
    () => methodsOf(World.prototype),
    `activeCount debugLines stats forgetSaves record diff get gravityAt
     rayCastAll rayCastMany shapeCastAll overlapBounds overlapPoint`,
  ],
  [
    'Body',
    () => methodsOf(Body.prototype),
    `bounds get hash mass rayCast readPose refresh shapeCast touching velocityAt
     setEnabled setGravityFactor setLayer setMaterial setMotion`,
  ],
  [
    'worldOptions',
    () => optionsOf((options) => new World(options)),
    'profile maxBodies maxBodyPairs maxContacts velocitySteps positionSteps',
  ],
  ['bodyOptions', () => optionsOf((options) => new World().body(Shape.sphere(1), options)), 'smoothEdges userData'],
])('the scenes use all of %s', (group, list, leftOut) => {
  const covered = new Set([...used[group], ...words(leftOut)]);
  expect(list().length).toBeGreaterThan(9);
  expect(list().filter((name) => !covered.has(name))).toEqual([]);
});

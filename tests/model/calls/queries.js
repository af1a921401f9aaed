// A query of the world must find what the model's bodies, asked one by one, say that it should.
import assert from 'node:assert/strict';
import { Motion } from 'cairn-physics';
import { ids } from '../../api/fixture.js';
import { list } from '../../api/levels.js';
import { misfit } from './shapes.js';

function filter({ roll, scene, it }) {
  if (roll.chance(0.3)) return roll.pick([-1, 1, 6]);
  return roll.some({ mask: roll.pick([3, ~2]), sensors: true, ignore: [scene.pick(roll, 'Body', it)] });
}

/** True, false, or undefined if that depends on which child is met. */
function passes(body, given) {
  const { mask = -1, ignore = [], sensors = false } = typeof given === 'number' ? { mask: given } : given;
  const { options, shape } = body.facts;
  if (!options.enabled || ignore.includes(body) || (options.sensor && !sensors)) return false;
  return shape?.layered && mask !== -1 ? undefined : (mask >>> options.layer) % 2 === 1;
}

function checkPassed(world, found, given) {
  for (const real of found) {
    const body = world.members.Body.get(real.id);
    assert.ok(body?.real === real && passes(body, given) !== false, `body ${real.id} passes the filter`);
  }
}

function checkComplete(world, found, given, meets) {
  checkPassed(world, found, given);
  const certain = world.bodies.filter((body) => passes(body, given));
  const expected = certain.filter(({ real }) => meets(real));
  assert.deepEqual(ids(certain.filter(({ real }) => found.includes(real))), ids(expected));
}

const ray = ({ roll }) => [...roll.point(), ...roll.vector(3).map((part, axis) => (axis === 1 ? part - 3 : part))];
const placed = ({ roll, scene }) => [scene.pick(roll, 'Shape'), roll.point(), roll.turn()];
const sweep = (context) => [...placed(context), ...context.roll.vector(4)];

const WITH_SHAPE = { borrows: true, refusals: (_, shape) => misfit(shape.facts, Motion.Dynamic) };

/** `check` gets the arguments before the filter as real ones. */
const query = (draw, check, more) => ({
  needs: 'Body',
  args: (context) => [...draw(context), filter(context)],
  after({ it }, result, ...args) {
    const given = args.pop();
    const place = args.map((each) => each.real ?? each);
    check(it, result, given, place);
  },
  ...more,
});

const everyHit = (method) => (world, hits, given, place) => {
  const found = hits.map(({ body }) => body);
  checkComplete(world, found, given, (body) => body[method](...place) !== null);
  assert.ok(hits.every(({ fraction }, i) => fraction >= (hits[i - 1]?.fraction ?? 0) && fraction <= 1));
};

const firstHit = (method) => (world, hit, given, place) => {
  checkPassed(world, hit ? [hit.body] : [], given);
  const missed = world.bodies.every((body) => !passes(body, given) || body.real[method](...place) === null);
  assert.ok(hit !== null || missed, 'a hit is not missed');
};

const ownHit = ({ it }, hit) => assert.ok(hit === null || hit.body === it.real);

export const QUERY_CALLS = {
  'World#rayCast': query(ray, firstHit('rayCast')),
  'World#rayCastAll': query(ray, everyHit('rayCast'), { weight: 6 }),
  'World#shapeCast': query(sweep, firstHit('shapeCast'), WITH_SHAPE),
  'World#shapeCastAll': query(sweep, everyHit('shapeCast'), WITH_SHAPE),
  'World#overlapShape': query(placed, checkPassed, WITH_SHAPE),
  'World#overlapPoint': query(({ roll }) => roll.point(), checkPassed),
  'World#closestPoint': query(
    ({ roll }) => [...roll.point(), roll.pick([1, Infinity])],
    (world, nearest, given, place) => {
      checkPassed(world, nearest ? [nearest.body] : [], given);
      assert.ok(nearest === null || nearest.distance <= place[3]);
    },
    { unbounded: true },
  ),
  'World#overlapBounds': query(
    ({ roll }) => [roll.vector(2).map((part) => part - 2), roll.vector(1).map((part) => part + 1)],
    (world, found, given, [low, high]) =>
      checkComplete(world, found, given, (body) => {
        const { min, max } = body.bounds();
        return min.every((part, axis) => part <= high[axis] && max[axis] >= low[axis]);
      }),
    { weight: 6 },
  ),
  'World#rayCastMany': query(
    (context) => [list(4, () => ray(context)).flat(), new Float64Array(44)],
    (world, count, given, [, out]) => {
      const found = list(4, (i) => world.members.Body.get(out[11 * i])?.real ?? []).flat();
      assert.equal(found.length, count);
      checkPassed(world, found, given);
    },
  ),
  'Body#rayCast': { args: ray, after: ownHit },
  'Body#rayFan': {
    args: ({ roll, scene, world }) => [
      list(3, () => [...roll.vector(1), ...roll.vector(4)]).flat(),
      filter({ roll, scene, it: world }),
    ],
    after: ({ scene, it }, real, _, given) => scene.add('RayFan', real, it, { given }),
  },
  'RayFan#cast': {
    args: ({ roll }) => [roll.output(3), new Float64Array(33)],
    after({ it, world }, count, _, out) {
      const found = list(3, (i) => world.members.Body.get(out[11 * i])?.real ?? []).flat();
      assert.ok(found.length === count && !found.includes(it.owner.real));
      checkPassed(world, found, it.facts.given);
    },
  },
  'Body#shapeCast': { args: sweep, after: ownHit, ...WITH_SHAPE },
  'World#debugLines': {
    args: ({ roll }) => [roll.some({ shapes: false, contacts: true, bounds: true, parts: true, constraints: true })],
    after: (_, { vertices, colors }) => assert.ok(vertices.length === colors.length && vertices.length % 6 === 0),
  },
};

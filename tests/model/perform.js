// Makes one call on both the model and the engine, and judges how it ends.
import assert from 'node:assert/strict';
import { inspect } from 'node:util';
import * as cairn from 'cairn-physics';
import { assertFinite, checkAgreement, readFields } from './agreement.js';
import { rollFor, spoil, unwrap } from './arguments.js';

const api = { ...cairn };

/**
 * A call is named `Class#method`, `Class#field=`, `Class.function` or `new Class`. Its functions get a context of
 * `{ roll, scene, it, world }`, where `it` is the Subject that it is called on, and then the arguments.
 *
 * @typedef {object} Call
 * @property {number} [weight] How often it is made, against the usual 2.
 * @property {string} [needs] A pool that its arguments come from.
 * @property {Function} [when] Whether the scene is fit for it.
 * @property {Function} [prefers] Given an object and the roll, whether the call is mostly made on such a one.
 * @property {boolean} [changes] Whether it may change its world, and so is refused inside `onPreSolve`.
 * @property {boolean} [locks] Whether it is refused there although it changes nothing.
 * @property {boolean} [participates] Whether a participant may make it, although it changes its world.
 * @property {boolean} [lasting] Whether it works on a destroyed object.
 * @property {boolean} [borrows] Whether it takes a released shape that a body still has.
 * @property {boolean} [unbounded] Whether its arguments or its result may have infinities.
 * @property {boolean} [anyNumbers] Whether even NaN will do, so that its arguments are never spoilt.
 * @property {Function} [args] Draws arguments, which are good as far as their types and ranges go.
 * @property {Function} [refusals] The codes that the model finds for them. Falsy ones are passed over.
 * @property {Function} [doubts] The same for refusals that only the engine can decide on.
 * @property {Function} [around] Makes the call through the function that it is given.
 * @property {Function} [after] Gets the result before the arguments, checks it, and brings the model up to date.
 * @property {Function} [refused] Checks that a refusal has left alone what no world holds.
 */

function invoke(name, real, args) {
  if (name.startsWith('new ')) return new api[name.slice(4)](...args);
  const [owner, member] = name.split(/[#.]/);
  if (member === undefined) return api[owner](...args);
  if (member.endsWith('=')) return Reflect.set(real, member.slice(0, -1), args[0]);
  return (real ?? api[owner])[member === 'dispose' ? Symbol.dispose : member](...args);
}

export const poolOf = (name) => (name.includes('#') ? name.split('#')[0] : undefined);

function isUsable(scene, call, subject) {
  if (!subject.destroyed) return true;
  return call.borrows && scene.live('Body').some(({ real }) => real.shape === subject.real);
}

/** Draws a subject and arguments, and finds every reason to refuse them. Which is given first is up to the engine. */
function plan(scene, name, call, roll) {
  const liked = call.prefers ? scene.live(poolOf(name)).filter(({ real }) => call.prefers(real, roll)) : [];
  const it = liked.length > 0 && roll.chance(0.8) ? roll.pick(liked) : poolOf(name) && scene.pick(roll, poolOf(name));
  const context = { roll, scene, it, world: it?.world };
  const args = call.args?.(context) ?? [];
  const codes = [call.refusals?.(context, ...args)].flat();
  const idle = it?.destroyed && call.lasting;
  if (it && !call.lasting && !isUsable(scene, call, it)) codes.push('DESTROYED');
  const allowed = idle || (call.participates && it.world.participating);
  if ((call.changes || call.locks) && it.world.locked && !allowed) codes.push('WORLD_LOCKED');
  const realArgs = unwrap(args, (subject) => {
    if (!isUsable(scene, call, subject)) codes.push('DESTROYED');
    if (subject.id !== undefined && subject.world !== it.world) codes.push('WRONG_WORLD');
  });
  return { context, args, realArgs, codes: codes.filter(Boolean) };
}

const hashesOf = (worlds) => worlds.map(({ real }) => real.hash());

export function perform(scene, name, call, seed, careless) {
  const roll = rollFor(seed, scene.wild, careless);
  let planned = plan(scene, name, call, roll);
  for (let tries = careless ? 0 : 8; tries > 0 && planned.codes.length > 0; tries--) {
    planned = plan(scene, name, call, roll);
  }
  const { context, args, realArgs, codes } = planned;
  const { it, world } = context;
  const doubts = [call.doubts?.(context, ...args)].flat();
  if (careless && args.length > 0 && !call.anyNumbers && roll.chance(codes.length > 0 ? 0.2 : 0.8))
    codes.push(spoil(roll, realArgs, call.unbounded));

  const worlds = scene.live('World');
  const hashes = hashesOf(worlds);
  // A state shows more than a hash, but saving changes what a world keeps, so most calls go without.
  const state =
    codes.length > 0 && worlds.includes(world) && !world.locked && roll.chance(0.2) && world.real.saveState();
  const callsMade = ++scene.callsMade;
  let refusal;
  let result;
  try {
    const make = () => invoke(name, it?.real, realArgs);
    result = call.around && codes.length === 0 ? call.around(context, make, ...args) : make();
  } catch (error) {
    if (!(error instanceof api.PhysicsError) || ![...codes, ...doubts].includes(error.code)) throw error;
    refusal = error.code;
  }

  if (refusal) {
    scene.tally.refusals.add(refusal);
    call.refused?.(context);
    if (state) assert.deepEqual(world.real.saveState(), state, `a refused ${name} leaves the state as it was`);
  } else {
    if (codes.length > 0) assert.fail(`${name} took ${inspect(realArgs)}, and did not give ${codes.join(' or ')}`);
    scene.tally.accepted.add(name);
    if (!call.unbounded) assertFinite(result);
    call.after?.(context, result, ...args);
  }
  if (scene.callsMade === callsMade) {
    const spared = (each) => !each.destroyed && (each !== world || refusal || !call.changes);
    const before = hashes.filter((_, i) => spared(worlds[i]));
    assert.deepEqual(hashesOf(worlds.filter(spared)), before, `${name} changes no world that it should not`);
  }
  if (it && poolOf(name) !== 'PreSolveContact') readFields(it.real);
  checkAgreement(scene);
}

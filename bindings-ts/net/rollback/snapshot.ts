// The whole of a match at one tick: what a host sends to a guest, and what the guest does with it.
import type { World } from '../../api/index.js';
import { ByteReader } from '../wire/byte-reader.js';
import { ByteWriter } from '../wire/byte-writer.js';
import type { Desync } from './options.js';
import type { Settings } from './settings.js';

export interface Snapshot {
  /** From `world.serialize()`. */
  readonly world: Uint8Array;
  /** From the game's `state.save()`. */
  readonly state: Uint8Array;
}

export function packSnapshot(player: number, { world, state }: Snapshot): Uint8Array {
  const writer = new ByteWriter(5 + state.length + world.length);
  writer.u8(player);
  writer.u32(state.length);
  writer.buffer.set(state, writer.length);
  writer.buffer.set(world, writer.length + state.length);
  return writer.buffer;
}

export function unpackSnapshot({ engine, maxPlayers }: Settings, file: Uint8Array): Snapshot & { player: number } {
  const reader = new ByteReader(engine, "advance: the host's file");
  reader.open(file);
  const player = reader.u8();
  reader.check(player < maxPlayers, 'is for no player');
  return { player, state: reader.bytes(reader.u32()), world: reader.bytes(reader.left) };
}

const OFFER_SHAPE = Symbol.for('cairn-physics.offerShape');

/** Gives `world` the state of `source`. It stays the game's own world, with its objects, callbacks and threads. */
export function copyWorld(source: World, world: World): void {
  const before = world.saveState();
  try {
    // A state finds only shapes that its new world has had, so that world is shown each one on a body, if one
    // can have it.
    for (const shape of new Set(source.bodies.map((body) => body.shape))) {
      if (shape.kind === 'deformable') Reflect.get(world, OFFER_SHAPE)(shape);
      else world.body(shape, { motion: world.engine.Motion.Static });
    }
    const holder = world.saveState();
    world.restoreState(before);
    world.restoreState(source.saveState());
    // Writing over the array lets go of the shapes, which it has held until now.
    world.saveState(holder);
  } catch (error) {
    world.restoreState(before);
    throw error;
  }
}

/** Compares the guest's snapshot from after `tick` with the host's world and state, if those are from then too. */
export function describeDesync(tick: number, own: Snapshot, hostWorld: World, hostState: Uint8Array): Desync {
  if (hostWorld.tick !== tick + 1) return { tick, body: null, differences: null, stateDiffers: null };
  const ownWorld = hostWorld.engine.World.deserialize(own.world);
  try {
    const differences = ownWorld.diff(hostWorld);
    const body = differences.find(({ subject }) => subject === 'body')?.id ?? null;
    const stateDiffers = own.state.length !== hostState.length || own.state.some((byte, i) => byte !== hostState[i]);
    return { tick, body, differences, stateDiffers };
  } finally {
    ownWorld.destroy();
  }
}

export function desyncMessage({ tick, body, differences, stateDiffers }: Desync): string {
  const first = differences?.find(({ subject }) => body === null || subject === 'body');
  let where = stateDiffers ? ", in the game's state" : '';
  if (first) where = `, where ${first.subject} ${first.id} had ${first.field} ${first.value}, not ${first.otherValue}`;
  return `advance: this guest parted from the host at tick ${tick}${where}`;
}

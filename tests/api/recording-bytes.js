// Takes recordings apart as docs/format-recordings.md describes them, to tamper with them.
import { reseal, sizesOf } from './saved-bytes.js';

export const CALL = { keyFrame: 0, hash: 1, step: 2, restore: 4, bodyCreate: 8, applyImpulse: 16 };

const ARGUMENTS = Object.entries({
  id: 4,
  other: 4,
  number: 4,
  flags: 1,
  dt: 4,
  vector: 12,
  secondVector: 12,
  position: 24,
  secondPosition: 24,
  rotation: 16,
  secondRotation: 16,
  hash: 8,
  bodyOptions: 'BodyOptions',
  jointOptions: 'JointOptions',
  length: 4,
});

/** Each call, with the `tick` that it leads to, and a Buffer over its `head`, its `data` and each argument it has. */
export function callsOf(bytes) {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const sizes = sizesOf(bytes);
  let at = 32;
  while (file.toString('latin1', at, at + 4) !== 'CALL') at += 16 + 16 * Math.ceil(file.readUInt32LE(at + 8) / 16);
  const end = at + 16 + file.readUInt32LE(at + 8);
  at += 16;
  const take = (size) => {
    at += size;
    return file.subarray(at - size, at);
  };
  const calls = [];
  for (let tick = 0; at < end; ) {
    const head = take(4);
    const call = { head, kind: head[0], tick };
    for (const [n, [name, size]] of ARGUMENTS.entries())
      if ((head.readUInt32LE() >> (8 + n)) & 1) call[name] = take(sizes[size] ?? size);
    call.data = take(call.length?.readUInt32LE() ?? 0);
    calls.push(call);
    if (call.kind === CALL.hash) tick++;
  }
  return calls;
}

/** A copy with a right checksum, in which `change` has had the first call of a kind at a tick. */
export function tampered(bytes, kind, tick, change) {
  const copy = bytes.slice();
  change(callsOf(copy).find((call) => call.kind === kind && call.tick === tick));
  return reseal(copy);
}

/** A copy as a build with another simulation id would have written it. */
export function foreignRecording(bytes) {
  const copy = bytes.slice();
  const states = callsOf(copy).filter(({ kind }) => kind === CALL.keyFrame || kind === CALL.restore);
  for (const data of [...states.map((call) => call.data), copy]) {
    data[27] = 0x7f;
    reseal(data);
  }
  return copy;
}

import type { Entry } from './catalogue.ts';
import { LIMITS } from './time/screening.ts';

/** What a visitor's files hold. */
export async function entryOf([file]: File[]): Promise<Entry> {
  // A byte past the limit is enough to have it refused.
  const recording = new Uint8Array(await file.slice(0, LIMITS.bytes + 1).arrayBuffer());
  const about = 'A recording, played again from its first state and checked against its hashes.';
  return { name: file.name.replace(/\.cairn$/, ''), title: file.name, about, recording };
}

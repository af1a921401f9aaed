import { writeOptions } from '../arguments/fields.js';
import { setU32, wasm, withBlock } from '../module/heap.js';
import { succeed } from '../module/result.js';
import type { WorldHandle } from '../world/world-handle.js';
import { EXPLOSION_FIELDS } from './force-fields.js';
import { EXPLOSION_DEF, FALLOFF, PER } from './force-layout.js';
import type { ExplosionOptions } from './force-options.js';

const FIELDS = new Map(Object.entries(EXPLOSION_FIELDS));

export function explode(owner: WorldHandle, options: ExplosionOptions): void {
  withBlock('explode', EXPLOSION_DEF.size, (def) => {
    setU32(def + EXPLOSION_DEF.falloff, FALLOFF.linear);
    setU32(def + EXPLOSION_DEF.per, PER.body);
    setU32(def + EXPLOSION_DEF.mask, -1);
    setU32(def + EXPLOSION_DEF.unused, 0);
    writeOptions('explode', def, FIELDS, options);
    // These have no defaults.
    for (const key of ['position', 'radius', 'impulse'] as const) EXPLOSION_FIELDS[key](def, options[key], key);
    succeed('explode', wasm.cn_world_explode(owner.pointer(), def));
  });
}

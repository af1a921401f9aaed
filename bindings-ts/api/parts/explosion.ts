import { tableOf, writeOptions } from '../arguments/fields.js';
import { Staging } from '../arguments/staging.js';
import { setU32, wasm } from '../module/heap.js';
import { EXPLOSION_DEF, FALLOFF, PER } from '../module/layout.generated.js';
import { succeed } from '../module/result.js';
import type { WorldHandle } from '../world/world-handle.js';
import { EXPLOSION_FIELDS } from './force-fields.js';
import type { ExplosionOptions } from './force-options.js';

const FIELDS = tableOf<ExplosionOptions>()(EXPLOSION_FIELDS);

export function explode(owner: WorldHandle, options: ExplosionOptions): void {
  Staging.during('explode', (staging) => {
    const def = staging.structs(EXPLOSION_DEF.size);
    setU32(def + EXPLOSION_DEF.falloff, FALLOFF.linear);
    setU32(def + EXPLOSION_DEF.per, PER.body);
    setU32(def + EXPLOSION_DEF.mask, -1);
    writeOptions('explode', def, FIELDS, options);
    // These have no defaults.
    for (const key of ['position', 'radius', 'impulse'] as const) EXPLOSION_FIELDS[key](def, options[key], key);
    succeed('explode', wasm.cn_world_explode(owner.pointer(), def));
  });
}

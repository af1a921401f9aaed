import type { Fields } from '../arguments/fields.js';
import type { PartOptions } from './part.js';

/** For a kind's table of fields. `Parts.create` reads these options itself. */
export function partFields(): Fields<PartOptions> {
  const ignore = (): void => undefined;
  return { tag: ignore, enabled: ignore, userData: ignore };
}

import { native } from '#native';
import { LIMITS } from './module/layout.generated.js';

/** The version of the package, such as `'0.1.0'`. */
export function version(): string {
  return native.version;
}

/** Builds with the same id compute the same bits, and go on from each other's saved data bit for bit. */
export const SIMULATION_ID: number = LIMITS.simulationId;

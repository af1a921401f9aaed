import { native } from '#native';

/** The version of the package, such as `'0.1.0'`. */
export function version(): string {
  return native.version;
}

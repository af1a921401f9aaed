/** Three numbers: an array, a typed array, or any object with `x`, `y` and `z`. */
export type Vector = ArrayLike<number> | { readonly x: number; readonly y: number; readonly z: number };

/** A rotation as x, y, z, w: an array, a typed array, or any object with all four. It is normalised on entry. */
export type Quaternion =
  ArrayLike<number> | { readonly x: number; readonly y: number; readonly z: number; readonly w: number };

/** One switch for each world axis. */
export type Axes = ArrayLike<boolean | number> | { readonly x: boolean; readonly y: boolean; readonly z: boolean };

/** Where a reader writes. A typed array must be long enough; a plain array grows. */
export type Output = Float32Array | Float64Array | number[];

/** A box along the axes. */
export interface Bounds {
  /** The corner with the least x, y and z. */
  min: [number, number, number];
  /** The corner with the greatest x, y and z. */
  max: [number, number, number];
}

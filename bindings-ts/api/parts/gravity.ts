import { checkOutput } from '../arguments/check.js';
import { stagePosition } from '../arguments/vectors.js';
import type { Output } from '../base/types.js';
import { getF32, RETURNED, wasm } from '../module/heap.js';
import type { Pointer } from '../module/native.js';
import { succeed } from '../module/result.js';

export function gravityAt(world: Pointer, x: number, y: number, z: number, out: Output): Output {
  checkOutput('gravityAt: out', out, 3);
  succeed('gravityAt', wasm.cn_world_gravity_at(world, stagePosition('gravityAt: ', x, y, z), RETURNED));
  for (let axis = 0; axis < 3; axis++) out[axis] = getF32(RETURNED + 4 * axis);
  return out;
}

// What c/include/cairn/parts.h fixes for wasm32. A test compiles each `*-layout.ts` here against the header.

export const PART = { force: 0, grab: 1, character: 2, vehicle: 3, ragdoll: 4 } as const;

export const PART_INFO = {
  size: 56,
  tag: 0,
  token: 8,
  kind: 16,
  hosts: 20,
  firstBody: 28,
  bodyCount: 32,
  firstJoint: 36,
  jointCount: 40,
  dataSize: 44,
  data: 48,
  enabled: 52,
} as const;

declare module '../module/native.js' {
  interface CairnExports {
    cn_part_create(world: Pointer, kind: number, def: Pointer, size: number, id: Pointer): Result;
    cn_part_destroy(world: Pointer, id: number): Result;
    cn_part_command(world: Pointer, id: number, command: number, given: Pointer, size: number): Result;
    cn_part_set_enabled(world: Pointer, id: number, enabled: Flag): Result;
    cn_part_set_tag(world: Pointer, id: number, tag: number): Result;
    cn_part_info(world: Pointer, id: number, info: Pointer): Result;
    cn_world_parts(world: Pointer, ids: Pointer, capacity: number): number;
  }
}

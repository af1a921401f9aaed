// The commands that break bodies, for replay.js. native/fracture.c does the same in C.

export function fractureVerbs(run, digest) {
  const body = (id) => run.world.bodyById(id);
  return {
    fracture(id, pieces, seed, focus, radius, ...point) {
      digest.add(body(id).fracture({ pieces, seed, focus, radius: radius < 0 ? null : radius, point }).length);
    },
    breakable: (id, pieces, seed, focus, impulse, bonded) =>
      run.world.breakable(body(id), { pieces, seed, focus, impulse, bonded: Boolean(bonded) }),
    fractures() {
      for (const { body, other, pieces, impulse, point } of run.world.fractures)
        digest.add(body.id, other?.id ?? 0, pieces.length, impulse, ...point);
    },
  };
}

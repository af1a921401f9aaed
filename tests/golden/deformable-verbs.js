// The commands of ropes, cloth and soft bodies, for replay.js. native/deformables.c does the same in C.

/** The numbers are a position, a count of vertices, their coordinates, and indices. */
const meshOf = ([x, y, z, count, ...numbers]) => ({
  position: [x, y, z],
  vertices: numbers.slice(0, 3 * count),
  indices: numbers.slice(3 * count),
});

/** Positions go into the digest. */
export function deformableVerbs(run, digest) {
  const part = (id) => run.world.partById(id);
  return {
    rope: (segments, ...ends) => run.world.rope({ segments, from: ends.slice(0, 3), to: ends.slice(3) }),
    cloth: (selfCollision, ...mesh) => run.world.cloth({ selfCollision: Boolean(selfCollision), ...meshOf(mesh) }),
    softBody: (cell, ...mesh) => run.world.softBody({ cell, density: 100, ...meshOf(mesh) }),
    pin: (id, body, index) => (body === 0 ? part(id).pin(index) : part(id).attach(index, run.world.bodyById(body))),
    cut: (id, index) => part(id)[part(id).kind === 'rope' ? 'cut' : 'tear'](index),
    points: (id, alpha) => digest.add(...part(id).readPositions(new Float64Array(3 * part(id).count), alpha)),
  };
}

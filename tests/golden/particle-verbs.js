// The commands of liquids and grains, for replay.js. native/particles.c does the same in C.

/** Measures and positions go into the digest. */
export function particleVerbs(run, shapes, digest) {
  const part = (id) => run.world.partById(id);
  return {
    liquid: (spacing, viscosity) => run.world.liquid({ spacing, viscosity }),
    grains: (spacing, lifetime) => run.world.grains({ spacing, lifetime }),
    emitter: (id, body, x, y, z, radius, ...velocity) =>
      part(id).emitter({ body: run.world.bodyById(body), position: [x, y, z], radius, velocity }),
    drain: (id, body, x, y, z, ...halfExtents) =>
      part(id).drain({ body: run.world.bodyById(body), position: [x, y, z], halfExtents }),
    fill: (id, shape, ...position) => part(id).fill(shapes[shape], position),
    scoop: (id, shape, ...position) => part(id).remove(shapes[shape], position),
    measure(id, shape, ...position) {
      const { count, mass, center, velocity, pressure } = part(id).measure(shapes[shape], position);
      digest.add(count, mass, ...center, ...velocity, pressure);
      digest.add(...part(id).readPositions(new Float64Array(3 * part(id).count), 0.5));
    },
  };
}

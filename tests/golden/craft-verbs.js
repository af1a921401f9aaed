// The commands of motorbikes, tracks, wings and rotors, for replay.js. native/craft.c does the same in C.

/** As in cn_VehicleType. */
export const VEHICLE_TYPES = ['car', 'motorbike', 'tracked'];

/** Readings go into the digest. */
export function craftVerbs(run, digest) {
  const body = (id) => run.world.bodyById(id);
  return {
    typedVehicle: (id, type, ...forward) => run.world.vehicle(body(id), { type: VEHICLE_TYPES[type], forward }),
    wing: (id, area, angle, z, ...up) => run.world.wing(body(id), { area, angle, position: [0, 0, z], up }),
    rotor: (id, thrust, torqueRatio, ...axis) => run.world.rotor(body(id), { thrust, torqueRatio, axis }),
    spacing(id, other) {
      const vehicle = run.world.partById(id);
      digest.add(vehicle.gapTo(body(other)), vehicle.headway(body(other)), vehicle.timeToCollision(body(other)));
    },
  };
}

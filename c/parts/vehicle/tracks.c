// Steers a tracked vehicle as a double differential does. One shaft takes the engine, the brakes and all the wheels,
// and the steering adds to the speed of one track what it takes from the other's. So the inner track's braking drives
// the outer one, and with the shaft at rest the vehicle turns on the spot.
#define CN_OPTIMIZE_FOR_SIZE

#include "parts/vehicle/rig.h"

// The share of the tracks' grip that the steering assist lets a turn use. Turning also makes them skid, so with all of
// it the vehicle would spin.
// Test: physics/vehicle-types "does not spin at full speed".
#define TURNING_GRIP_SHARE 0.5F

static float yaw_rate_wanted(const Rig* rig) {
    const cn_Vehicle* vehicle = rig->vehicle;
    float rate = vehicle->def.options.turn_rate;
    if (vehicle->def.options.steering_assist)
        rate = min_f(rate, TURNING_GRIP_SHARE * vehicle->side_grip * rig->weight / (fabsf(rig->speed) + FLT_MIN));
    return rate * vehicle->steering * (1 - vehicle->inputs.handbrake);
}

// At a yaw rate ω, a wheel at x, z from the mean of all slips by ω x - lead along the track and by ω z across it. With
// forces in proportion to the slips, and s = ±1 for the side, their moments cancel when
//     lead = s ω Σ (x² + side_grip z²) / Σ s x
float rig_steer_tracks(Rig* rig) {
    Corner* end = rig->corners + rig->count;
    float even = 1 / (float)rig->count;
    float middle = 0.5F * (rig->low.x + rig->high.x) + rig->center.x;
    Vec3 mean = {0};
    float mean_side = 0;
    float mean_rim = 0;
    for (Corner* corner = rig->corners; corner < end; corner++) {
        corner->lead = corner->place.x > middle ? 1 : -1;
        mean = vec3_add_scaled(mean, corner->place, even);
        mean_side += even * corner->lead;
        mean_rim += even * corner->state->spin * corner->def->radius;
    }
    float resisting = 0;
    float turning = 0;
    for (const Corner* corner = rig->corners; corner < end; corner++) {
        Vec3 d = vec3_sub(corner->place, mean);
        resisting += d.x * d.x + corner->def->side_grip * d.z * d.z;
        turning += corner->lead * d.x;
    }
    float arm = rig->corners[0].def->radius;
    // Wheels that are all in one line have no tracks to steer by.
    float lead = rig->high.x - rig->low.x > arm && turning > 0 ? yaw_rate_wanted(rig) * resisting / turning : 0;
    for (Corner* corner = rig->corners; corner < end; corner++) {
        corner->arm = arm;
        corner->lead = lead * (corner->lead - mean_side);
    }
    return mean_rim / arm;
}

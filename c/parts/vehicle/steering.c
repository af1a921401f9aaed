// Turns the steering input into the direction of each wheel.
#include "math/wide_trig.h"
#include "parts/vehicle/rig.h"

// Seconds from straight ahead to as far as the assist allows.
#define STEERING_TIME 0.25F

// Of the tyres' peak slip angle: how far the assist lets the wheels lead the tightest turn that their grip allows.
#define LEAD_SHARE 0.4F

// Of the same: how far the tail may step out before the assist steers into the slide.
#define SLIDE_SHARE 0.6F

// In sqrt(wheelbase / g): the assist steers against the angle that too fast a turn would add in this time.
#define FORESIGHT 0.6F

// The place along the chassis about whose line it turns: level with the wheels that do not steer, if there are any.
static float find_pivot(const Rig* rig) {
    float sums[2] = {0, 0};
    int32_t fixed = 0;
    for (int32_t i = 0; i < rig->count; i++) {
        const cn_WheelDef* def = rig->corners[i].def;
        sums[def->max_steer != 0] += def->position.z;
        fixed += def->max_steer == 0;
    }
    return fixed > 0 ? sums[0] / (float)fixed : sums[1] / (float)rig->count;
}

static float beyond(float value, float limit) {
    return value - clamp_f(value, -limit, limit);
}

// The angle that a skilled driver would add to catch a slide. One who pulls the handbrake wants it.
static float catching_angle(const Rig* rig, float pivot, float wheelbase) {
    const cn_Vehicle* vehicle = rig->vehicle;
    float unit_time = sqrtf(wheelbase / rig->gravity);
    float strength = min_f(1, rig->speed / (rig->gravity * unit_time) - 0.5F);
    if (!(strength > 0) || vehicle->inputs.handbrake > 0) return 0;
    const BodyState* state = &rig->world->bodies.states.data[rig->chassis];
    float yaw = -vec3_dot(state->angular_velocity, rig->axes.y);
    float tail = pivot - rig->world->bodies.fits.data[rig->chassis].local_center.z;
    float rightward = yaw * tail - vec3_dot(state->velocity, rig->axes.x) + vehicle->ground_side_speed;
    float slide = beyond(rightward / rig->speed, SLIDE_SHARE * vehicle->def.options.tire.peak_angle);
    // It is a step behind, which would make a small vehicle overshoot.
    float foresight = FORESIGHT * unit_time * unit_time / (unit_time + 8 * rig->dt);
    return strength * (slide - foresight * beyond(yaw, vehicle->side_grip * rig->weight / rig->speed));
}

// Moves the steering toward the input, and gives the share of full lock to use. A wheel at l from the pivot needs an
// angle of only l μ g / v² for the tightest turn that grip allows.
static float assist(Rig* rig, float pivot) {
    cn_Vehicle* vehicle = rig->vehicle;
    float most = rig->dt / STEERING_TIME;
    vehicle->steering = clamp_f(vehicle->inputs.steer, vehicle->steering - most, vehicle->steering + most);
    const cn_WheelDef* leader = rig->corners[0].def;
    for (int32_t i = 1; i < rig->count; i++) {
        if (fabsf(rig->corners[i].def->max_steer) > fabsf(leader->max_steer)) leader = rig->corners[i].def;
    }
    float lock = fabsf(leader->max_steer);
    float wheelbase = fabsf(leader->position.z - pivot);
    if (lock == 0 || wheelbase == 0) return vehicle->steering;
    float tightest = wheelbase * vehicle->side_grip * rig->weight / (rig->speed * rig->speed + FLT_MIN);
    float useful = min_f(lock, tightest + LEAD_SHARE * vehicle->def.options.tire.peak_angle);
    return clamp_f((vehicle->steering * useful + catching_angle(rig, pivot, wheelbase)) / lock, -1, 1);
}

// By Ackermann's rule every axle points at the centre of the turn. For a wheel at x to the left of the centre line:
//     tan angle = l tan δ / (l + x tan δ)
void rig_steer(Rig* rig) {
    cn_Vehicle* vehicle = rig->vehicle;
    float pivot = find_pivot(rig);
    if (!vehicle->def.options.steering_assist) vehicle->steering = vehicle->inputs.steer;
    float share = vehicle->def.options.steering_assist ? assist(rig, pivot) : vehicle->steering;
    float middle = 0.5F * (rig->low.x + rig->high.x) + rig->world->bodies.fits.data[rig->chassis].local_center.x;
    for (int32_t i = 0; i < rig->count; i++) {
        Corner* corner = &rig->corners[i];
        corner->axle = rig->axes.x;
        corner->state->steer_angle = 0;
        float angle = share * corner->def->max_steer;
        if (angle == 0) continue;
        SinCos turn = trig_sin_cos(angle);
        float lever = corner->def->position.z - pivot;
        Vec3 heading = {(float)-turn.sin, 0, (float)turn.cos};
        if (fabsf(lever) > corner->def->radius) heading.z -= heading.x * (corner->def->position.x - middle) / lever;
        heading = vec3_normalize_or(heading, vec3(0, 0, 1));
        corner->axle = mat3_mul(&rig->axes, vec3(heading.z, 0, -heading.x));
        corner->state->steer_angle = f4_atan2(f4(-heading.x), f4(heading.z))[0];
    }
}

// Turns the steering input into the direction of each wheel.
#include "math/wide_trig.h"
#include "parts/vehicle/rig.h"

// The next four tune the steering assist, which keeps full inputs from a keyboard from spinning the vehicle.

// In seconds, from straight ahead to the most that the assist allows. Without it, a key would snap the wheels to full
// lock, and a tap could not steer a little.
// Test: physics/vehicle-handling "takes a quarter of a second".
#define STEERING_TIME 0.25F

// A share of the tyres' peak slip angle. The wheels may steer this far beyond the tightest turn that their grip allows.
// With none a vehicle would run wide, and with much more it would spin.
// Test: physics/vehicle-handling "nearly all of its grip", physics/vehicle-drivetrain "neither spins nor rolls".
#define EXTRA_STEER_SHARE 0.4F

// A share of the peak slip angle. The assist countersteers once the rear slips by more. With none it would fight
// ordinary cornering, and with much more it would not catch a slide.
// Test: physics/vehicle-handling "nearly all of its grip" and "catches the slides".
#define SLIDE_SHARE 0.6F

// In units of sqrt(wheelbase / g). The assist countersteers by the angle that an excessive yaw rate would add in this
// time, so that it catches a spin before the slide has grown.
// Test: physics/vehicle-handling "catches the slides".
#define YAW_LOOK_AHEAD 0.6F

// In seconds: STEERING_TIME for a motorbike. Much less would turn it before it could lean.
// Test: physics/vehicle-types "weaves from lock to lock".
#define LEANING_TIME 0.6F

// The share of its tyres' grip that a motorbike steers for. The rest is for leaning over, driving and braking, without
// which it would slide.
// Test: physics/vehicle-types "weaves from lock to lock".
#define LEANING_GRIP_SHARE 0.7F

// The share of that turn which full braking gives up, since it leaves the rear wheel too little load to follow.
// Test: physics/vehicle-types "weaves from lock to lock".
#define BRAKING_STRAIGHTENS 0.75F

// The z in the vehicle of the line on which the centre of a turn lies. It is the mean of the wheels that do not steer,
// or of all wheels if they all steer.
static float find_pivot(const Rig* rig) {
    float sums[2] = {0, 0};
    int32_t fixed = 0;
    for (int32_t i = 0; i < rig->count; i++) {
        const cn_WheelDef* def = rig->corners[i].def;
        sums[def->max_steer != 0] += rig->corners[i].place.z;
        fixed += def->max_steer == 0;
    }
    return fixed > 0 ? sums[0] / (float)fixed : sums[1] / (float)rig->count;
}

static float beyond(float value, float limit) {
    return value - clamp_f(value, -limit, limit);
}

// The countersteer that a skilled driver would add to catch a slide. There is none under the handbrake, since that
// driver wants the slide.
static float countersteer_angle(const Rig* rig, float pivot, float wheelbase) {
    const cn_Vehicle* vehicle = rig->vehicle;
    float unit_time = sqrtf(wheelbase / rig->gravity);
    float strength = min_f(1, rig->speed / (rig->gravity * unit_time) - 0.5F);
    if (!(strength > 0) || vehicle->inputs.handbrake > 0) return 0;
    const BodyState* state = &rig->world->bodies.states.data[rig->chassis];
    float yaw = -vec3_dot(state->angular_velocity, rig->axes.y);
    float tail = pivot - rig->center.z;
    float rightward = yaw * tail - vec3_dot(state->velocity, rig->axes.x) + vehicle->ground_side_speed;
    float slide = beyond(rightward / rig->speed, SLIDE_SHARE * vehicle->def.options.tire.peak_angle);
    // The assist acts one step late, which would make a small vehicle overshoot, so it looks less far ahead for one.
    float look_ahead = YAW_LOOK_AHEAD * unit_time * unit_time / (unit_time + 8 * rig->dt);
    return strength * (slide - look_ahead * beyond(yaw, vehicle->side_grip * rig->weight / rig->speed));
}

// A motorbike's share of full lock. Full steering is the tightest turn that its grip and `max_lean` allow. A
// wheel that leans by φ turns on the ground by 1 / cos φ times its angle.
static float assist_rider(const Rig* rig, float lock, float wheelbase) {
    const cn_Vehicle* vehicle = rig->vehicle;
    SinCos most = trig_sin_cos(vehicle->def.options.max_lean);
    float grip = min_f(LEANING_GRIP_SHARE * vehicle->side_grip, (float)(most.sin / most.cos));
    grip *= 1 - BRAKING_STRAIGHTENS * vehicle->inputs.brake;
    float cosine = (float)trig_sin_cos(vehicle->lean).cos;
    float useful = min_f(lock, cosine * wheelbase * grip * rig->weight / (rig->speed * rig->speed + FLT_MIN));
    return vehicle->steering * useful / lock;
}

// Moves the steering toward the input, and returns the share of full lock to use. A wheel at l from the pivot needs an
// angle of only l μ g / v² for the tightest turn that grip allows.
static float assist(Rig* rig, float pivot) {
    cn_Vehicle* vehicle = rig->vehicle;
    bool leans = vehicle_is(vehicle, CN_VEHICLE_TYPE_MOTORBIKE);
    float most = rig->dt / (leans ? LEANING_TIME : STEERING_TIME);
    vehicle->steering = clamp_f(vehicle->inputs.steer, vehicle->steering - most, vehicle->steering + most);
    const Corner* leader = rig->corners;
    for (int32_t i = 1; i < rig->count; i++) {
        if (fabsf(rig->corners[i].def->max_steer) > fabsf(leader->def->max_steer)) leader = &rig->corners[i];
    }
    float lock = fabsf(leader->def->max_steer);
    float wheelbase = fabsf(leader->place.z - pivot);
    if (lock == 0 || wheelbase == 0) return vehicle->steering;
    if (leans) return assist_rider(rig, lock, wheelbase);
    float tightest = wheelbase * vehicle->side_grip * rig->weight / (rig->speed * rig->speed + FLT_MIN);
    float useful = min_f(lock, tightest + EXTRA_STEER_SHARE * vehicle->def.options.tire.peak_angle);
    return clamp_f((vehicle->steering * useful + countersteer_angle(rig, pivot, wheelbase)) / lock, -1, 1);
}

// By Ackermann's rule every axle points at the centre of the turn. For a wheel at x to the left of the centre line:
//     tan angle = l tan δ / (l + x tan δ)
void rig_steer(Rig* rig) {
    cn_Vehicle* vehicle = rig->vehicle;
    float pivot = find_pivot(rig);
    if (!vehicle->def.options.steering_assist) vehicle->steering = vehicle->inputs.steer;
    float share = vehicle->def.options.steering_assist ? assist(rig, pivot) : vehicle->steering;
    float middle = 0.5F * (rig->low.x + rig->high.x) + rig->center.x;
    for (int32_t i = 0; i < rig->count; i++) {
        Corner* corner = &rig->corners[i];
        corner->axle = rig->axes.x;
        corner->state->steer_angle = 0;
        float angle = share * corner->def->max_steer;
        if (angle == 0) continue;
        SinCos turn = trig_sin_cos(angle);
        float lever = corner->place.z - pivot;
        Vec3 heading = {(float)-turn.sin, 0, (float)turn.cos};
        if (fabsf(lever) > corner->def->radius) heading.z -= heading.x * (corner->place.x - middle) / lever;
        heading = vec3_normalize_or(heading, vec3(0, 0, 1));
        corner->axle = mat3_mul(&rig->axes, vec3(heading.z, 0, -heading.x));
        corner->state->steer_angle = f4_atan2(f4(-heading.x), f4(heading.z))[0];
    }
}

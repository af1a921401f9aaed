// The engine, gearbox, differential and brakes: what drives each shaft in this step, and what resists it.
#include "parts/vehicle/rig.h"

// A share of the range from idle to the rev limit. At full throttle the clutch slips below these revs, or a vehicle
// would pull away with only its idling torque.
// Test: physics/vehicle-suspension "holds a trailer of twice its mass on a slope, and tows it".
#define LAUNCH_REVS 0.35F

// Shares of the same range, at which an automatic gearbox changes up with no throttle and with full throttle. They must
// be below 1, or the rev limiter would hold the vehicle in its gear.
// Test: physics/vehicle-drivetrain "the automatic gearbox goes through each gear once".
#define GENTLE_SHIFT_REVS 0.35F
#define FULL_SHIFT_REVS 0.9F

// A share of the revs for changing up. The gearbox changes down only if the lower gear would run below this, or it
// would hunt between two gears.
// Test: physics/vehicle-drivetrain "the automatic gearbox goes through each gear once".
#define DOWNSHIFT_SHARE 0.8F

// In seconds. The gearbox's memory of full throttle fades over this time, so that a brief lift does not change gear.
// Test: physics/vehicle-handling "through a brief lift of the throttle".
#define DEMAND_TIME 2.0F

// In seconds. The reported rpm lags by this, so that it does not jump at a change of gear. It affects no force.
// Test: physics/vehicle-handling "lets the revs fall smoothly".
#define REV_TIME 0.06F

// A fraction of a wheel's share of the weight. Rolling resistance uses this load when the wheel has none, or a wheel in
// the air would spin for ever.
// Test: physics/vehicle-suspension "in the air, wheels hang".
#define BEARING_LOAD 0.5F

// Sums over the wheels of one shaft. Torques are given as impulses over the step.
typedef struct Demands {
    float momentum;
    float brake, handbrake, rolling;
    float road_spin, best_slip; // Sums over the wheels that touch, as spins.
    float touching;             // The number of wheels that touch.
    bool fast;                  // Whether any wheel is fast enough for ABS to act.
} Demands;

static float gear_ratio(const cn_Gearbox* box, int32_t gear) {
    return box->final_drive * (gear > 0 ? box->ratios[gear - 1] : gear < 0 ? box->reverse : 0);
}

static float torque_at(const cn_Engine* engine, float rpm) {
    float last = (float)(engine->curve_count - 1);
    float place = min_f(last, max_f(0, last * rpm / engine->max_rpm));
    uint32_t below = (uint32_t)place;
    float above = engine->curve[below + 1 < engine->curve_count ? below + 1 : below];
    return engine->torque * (engine->curve[below] + (above - engine->curve[below]) * (place - (float)below));
}

// The gear follows the speed over the road, so that spinning or locked wheels do not cause a change.
static void choose_gear(cn_Vehicle* vehicle, float road_spin) {
    const cn_Engine* engine = &vehicle->def.options.engine;
    const cn_Gearbox* box = &vehicle->def.options.gearbox;
    float revs = GENTLE_SHIFT_REVS + (FULL_SHIFT_REVS - GENTLE_SHIFT_REVS) * vehicle->demand;
    float top = (engine->idle_rpm + (engine->max_rpm - engine->idle_rpm) * revs) / RPM_PER_SPIN;
    int32_t gear = vehicle->gear;
    while (gear < (int32_t)box->ratio_count && road_spin * gear_ratio(box, gear) > top) gear++;
    while (gear > 1 && road_spin * gear_ratio(box, gear - 1) < DOWNSHIFT_SHARE * top) gear--;
    if (gear != vehicle->gear) vehicle->shift_left = box->shift_time;
    vehicle->gear = gear;
}

// Sets the rig's drive, and returns the impulse of engine braking at the wheels.
static float run_engine(Rig* rig, float mean_spin, float road_spin) {
    cn_Vehicle* vehicle = rig->vehicle;
    const cn_Engine* engine = &vehicle->def.options.engine;
    const cn_Gearbox* box = &vehicle->def.options.gearbox;
    float throttle = vehicle->inputs.throttle;
    vehicle->demand = max_f(throttle, vehicle->demand - rig->dt / DEMAND_TIME);
    vehicle->shift_left = max_f(0, vehicle->shift_left - rig->dt);
    if (box->automatic && vehicle->gear > 0 && vehicle->shift_left == 0 && rig->grounded > 0)
        choose_gear(vehicle, road_spin);

    float ratio = gear_ratio(box, vehicle->gear);
    float range = engine->max_rpm - engine->idle_rpm;
    rig->direction = (float)((vehicle->gear > 0) - (vehicle->gear < 0));
    float geared = rig->direction * mean_spin * ratio * RPM_PER_SPIN;
    float rpm = max_f(geared, engine->idle_rpm + throttle * range * (vehicle->gear == 0 ? 1 : LAUNCH_REVS));
    vehicle->rpm += (min_f(rpm, engine->max_rpm) - vehicle->rpm) * rig->dt / (rig->dt + REV_TIME);

    float to_wheels = vehicle->shift_left > 0 ? 0 : ratio * rig->inverse_mass * rig->dt;
    rig->drive = rig->most_drive = throttle * torque_at(engine, rpm) * to_wheels;
    rig->top_spin = ratio > 0 ? engine->max_rpm / (RPM_PER_SPIN * ratio) : 0;
    return (1 - throttle) * engine->braking * engine->torque * max_f(0, geared - engine->idle_rpm) / range * to_wheels;
}

static void add_wheel(const Rig* rig, const Corner* corner, Demands* demands) {
    const cn_WheelDef* def = corner->def;
    float gearing = corner->arm / def->radius;
    float inertia = def->inertia * rig->inverse_mass * gearing * gearing;
    float to_impulse = rig->inverse_mass * rig->dt * gearing;
    float resistance = rig->vehicle->def.options.tire.rolling_resistance;
    float load = BEARING_LOAD * corner->share * rig->gravity * rig->dt;
    corner->shaft->inertia += inertia;
    demands->momentum += inertia * corner->spin;
    demands->brake += rig->vehicle->inputs.brake * def->brake_torque * to_impulse;
    demands->handbrake += rig->vehicle->inputs.handbrake * def->handbrake_torque * to_impulse;
    if (corner_touches(corner)) {
        const Tread* tread = &corner->tread;
        resistance = max_f(resistance, corner->material.rolling_resistance);
        load = corner->normal.impulse > 0 ? corner->normal.impulse : load;
        demands->road_spin += (tread->speed - corner->lead) / corner->arm;
        demands->best_slip += tread->best_slip / corner->arm;
        demands->touching++;
        demands->fast |= tread->speed * tread->speed > rig->gravity * def->radius;
    }
    demands->rolling += resistance * load * corner->arm;
}

// ABS and traction control are bounded impulses like a brake's, but aim at the spin that grips best instead of at zero.
// So they never chatter, whatever the time step.
static void prepare_shaft(const Rig* rig, const Corner* first, float engine_braking) {
    const cn_VehicleOptions* options = &rig->vehicle->def.options;
    Shaft* shaft = first->shaft;
    Demands demands = {0};
    bool shared = options->type == CN_VEHICLE_TYPE_TRACKED ||
                  (shaft->drive > 0 && options->differential == CN_DIFFERENTIAL_LOCKED);
    const Corner* end = shared ? rig->corners + rig->count : first + 1;
    for (const Corner* corner = first; corner < end; corner++) {
        if (corner->shaft == shaft) add_wheel(rig, corner, &demands);
    }
    float drive = shaft->drive * rig->drive;
    float friction = demands.brake + demands.handbrake + demands.rolling + shaft->drive * engine_braking;
    float road = demands.touching > 0 ? demands.road_spin / demands.touching : rig->speed / first->def->radius;
    float slip = demands.touching > 0
                     ? demands.best_slip / demands.touching
                     : options->tire.peak_slip * fabsf(road) + rig->gravity * rig->dt / first->def->radius;
    shaft->spin = (demands.momentum + rig->direction * drive) / shaft->inertia;
    shaft->least = -friction;
    shaft->most = friction;
    if (options->traction_control && rig->grounded > 0 && drive > friction) {
        shaft->target = road + rig->direction * slip;
        shaft->least = rig->direction > 0 ? -drive : friction;
        shaft->most = rig->direction > 0 ? -friction : drive;
    } else if (options->abs && demands.fast && demands.handbrake == 0 && fabsf(road) > slip) {
        shaft->target = road - copysignf(slip, road);
        *(road > 0 ? &shaft->most : &shaft->least) = 0;
    }
}

void rig_prepare_drivetrain(Rig* rig) {
    float total = 0;
    for (int32_t i = 0; i < rig->count; i++) total += rig->corners[i].def->drive;
    bool locked = rig->vehicle->def.options.differential == CN_DIFFERENTIAL_LOCKED;
    bool tracked = vehicle_is(rig->vehicle, CN_VEHICLE_TYPE_TRACKED);
    float track_spin = tracked ? rig_steer_tracks(rig) : 0;
    Shaft* common = NULL;
    float mean_spin = 0;
    float road_spin = 0;
    for (Corner* corner = rig->corners; corner < rig->corners + rig->count; corner++) {
        corner->own_shaft = (Shaft){0};
        corner->shaft = tracked ? &rig->corners[0].own_shaft : &corner->own_shaft;
        corner->spin = tracked ? track_spin : corner->state->spin;
        if (corner->def->drive == 0) continue;
        if (common == NULL) common = corner->shaft;
        if (locked) corner->shaft = common;
        float share = corner->def->drive / total;
        corner->shaft->drive += share;
        mean_spin += share * corner->spin;
        road_spin += share * rig->speed / corner->arm;
    }
    float engine_braking = run_engine(rig, mean_spin, road_spin);
    for (Corner* corner = rig->corners; corner < rig->corners + rig->count; corner++) {
        if (corner->shaft == &corner->own_shaft) prepare_shaft(rig, corner, engine_braking);
    }
}

// Turns each tyre's slip into a compliance and a bound for the solve. Both are taken at the slip with which the step
// begins, so that in steady motion the force lies on the tyre's curve, and yet no stiffness can make it overshoot.
//
// The brush model and the Magic Formula are as in Pacejka, "Tire and Vehicle Dynamics".
#include "math/wide_trig.h"
#include "parts/vehicle/rig.h"
#include "shapes/material.h"

// In steps. Slip is a ratio to a speed, and that speed is at least what friction takes off in this many steps, or the
// ratio would be singular at rest. Below that speed a tyre is a stiff spring and damper, which holds a parked vehicle.
// Test: physics/vehicle-tires "a braked car holds".
#define STANDING_STEPS 3.0F

// A guard against division by zero, as a coefficient of friction. Slip is divided by that least speed, which would be
// zero on frictionless ground. It is half the grip of a road under ice.
#define LEAST_STANDING_FRICTION 0.05F

// The share of its stretch that a standing tread takes back in a step. The rig does not see forces that come through
// contacts or joints, so a vehicle would creep under them if its tyres resisted only velocity.
// Test: physics/vehicle-tires "cargo that the tyres cannot see".
#define RECOVERY 0.3F

// In multiples of the tread's `least_speed`. A locked tyre that slides faster has no stretch, which would otherwise
// pull its force away from the direction of sliding. With none, a parked vehicle would creep.
// Test: physics/vehicle-handling "locked tyres oppose a skid", physics/vehicle-tires "a braked car holds".
#define SLIDING_SPEEDS 4.0F

// A share of the last step's impulse. The rig does not see what holds a dynamic ground in place, and assumes that this
// much of the impulse is resisted. At 1 a free body would oscillate, and at 0 a plank on a floor would be slippery.
// Test: physics/vehicle-suspension "parks on loose boards".
#define RESISTED_SHARE 0.75F

// A share of the friction that would tip the vehicle over at its present lean. `anti_tip` caps grip at this, so that a
// tall vehicle slides before it rolls.
// Test: physics/vehicle-drivetrain "neither spins nor rolls under the keys".
#define TIPPING_MARGIN 0.85F

// A share of that cap, for a motorbike that brakes. With all of it, the rear wheel would have too little load to keep
// the bike straight.
// Test: physics/vehicle-types "weaves from lock to lock".
#define MOTORBIKE_BRAKING_SHARE 0.75F

// A coefficient of friction. Without this floor on the cap, a vehicle whose weight is not between its wheels would have
// no grip at all.
// Test: physics/vehicle-handling "ahead of both its axles grips the road".
#define LEAST_TIPPING_FRICTION 0.05F

// A share of the slip that ABS and traction control aim for, on wheels behind the centre of mass. These keep more grip
// for cornering, or the vehicle would spin.
// Test: physics/vehicle-drivetrain "neither spins nor rolls under the keys".
#define TRAILING_SLIP 0.55F

// A share of the peak slip. ABS and traction control allow this much however hard the tyre corners, or a sliding
// vehicle could neither brake nor drive.
// Test: physics/vehicle-handling "ABS still brakes a car that slides sideways".
#define LEAST_CORNERING_SLIP 0.5F

// The share of a wet road's grip that is left at the aquaplaning speed, so that a vehicle keeps a little control.
// Test: physics/vehicle-tires "a flooded road".
#define FLOATING_GRIP 0.1F

// The coefficient of friction of a dry road. Tyres use it on ground that was given no friction, since the default for
// bodies would make a car drive as on snow.
// Test: physics/vehicle-ground "that was given no friction".
#define ROAD_FRICTION 1.0F

static const float WEATHER_GRIP[] = {1, 0.7F, 0.3F, 0.1F, 0.7F};

// y = sin(C atan(B x - E (B x - atan B x))), with its peak at x = 1.
typedef struct MagicFormula {
    float b, c, e;
    float tail; // The limit of y as x grows.
} MagicFormula;

static float arc_tangent(float x) {
    return f4_atan2(f4(x), f4(1))[0];
}

// The tail is sin(C π / 2) = 1 / peak, which gives C. Newton's method then finds the B for which C atan(...) is π / 2.
static MagicFormula fit_magic_formula(const cn_Tire* tire) {
    float tail = min_f(1 / tire->peak, 0.9F);
    float c = 2 - (float)(2 / PI) * arc_tangent(tail / sqrtf(1 - tail * tail));
    SinCos top = trig_sin_cos(PI / 2 / c);
    float wanted = (float)(top.sin / top.cos);
    float e = tire->curvature;
    float b = wanted;
    for (int32_t i = 0; i < 6 && e != 0; i++) b -= (b - e * (b - arc_tangent(b)) - wanted) / (1 - e + e / (1 + b * b));
    return (MagicFormula){b, c, e, tail};
}

static float magic_formula(const MagicFormula* f, float x) {
    float bx = f->b * x;
    return (float)trig_sin_cos(f->c * arc_tangent(bx - f->e * (bx - arc_tangent(bx)))).sin;
}

// Slip over force, each as a share of its value at the peak. Beyond the peak it is constant. A null formula means the
// brush model, whose force is 1 - (1 - x)³.
static float secant_at(const MagicFormula* formula, float x) {
    x = clamp_f(x, 1e-3F, 1);
    return formula == NULL ? 1 / (3 - x * (3 - x)) : x / magic_formula(formula, x);
}

// The share that is left of the peak's excess over sliding friction. It falls from 1 at x = 1 to 0 at infinity.
static float peak_left_at(const MagicFormula* formula, float x) {
    return formula == NULL ? 2 * x / (1 + x * x) : (magic_formula(formula, x) - formula->tail) / (1 - formula->tail);
}

// On a flooded road, grip falls with the cube of the speed: the water's lift grows with the square, and the wedge of
// water under the tyre lengthens as well.
static float weather_grip(const cn_VehicleOptions* options, float speed) {
    float grip = WEATHER_GRIP[options->weather];
    if (options->weather != CN_WEATHER_FLOODED) return grip;
    float share = min_f(speed / options->tire.aquaplaning_speed, 1);
    return grip * (1 - (1 - FLOATING_GRIP) * share * share * share);
}

// Ground that was given no friction counts as a dry road, unless the tyre's grip is so high that the default friction
// already gives a road's.
static float ground_friction(const cn_Material* material, const cn_Tire* tire) {
    bool given = material->friction != CN_DEFAULT_FRICTION || material->static_friction >= 0;
    return given || tire->grip * USUAL_FRICTION >= ROAD_FRICTION ? material_friction(material) : ROAD_FRICTION;
}

// The most friction along the tyres, and across them before `side_grip` multiplies it.
typedef struct FrictionCaps {
    float along, across;
} FrictionCaps;

// The most friction that does not tip the vehicle along one axis of the chassis. The wheels span from `low` to `high`
// on that axis, the centre of mass is `height` above the ground, and `sine` is that of the lean. Wheels that are all in
// one line have no such limit.
static float tipping_friction(float low, float high, float radius, float height, float sine) {
    if (high - low < radius || height <= 0) return FLT_MAX;
    return max_f(LEAST_TIPPING_FRICTION, TIPPING_MARGIN * (min_f(-low, high) / height - fabsf(sine)));
}

static FrictionCaps friction_caps(const Rig* rig) {
    if (!rig->vehicle->def.options.anti_tip) return (FrictionCaps){FLT_MAX, FLT_MAX};
    Vec3 point = {0};
    Vec3 ground_normal = {0};
    float side_grip = 1;
    for (const Corner* corner = rig->corners; corner < rig->corners + rig->count; corner++) {
        side_grip = max_f(side_grip, corner->def->side_grip);
        if (corner->ground == NONE) continue;
        point = vec3_add(point, corner->point);
        ground_normal = vec3_add(ground_normal, corner->ground_normal);
    }
    ground_normal = vec3_normalize_or(ground_normal, rig->axes.y);
    float height = -vec3_dot(point, ground_normal) / (float)rig->grounded;
    float radius = rig->corners[0].def->radius;
    float along = tipping_friction(rig->low.z, rig->high.z, radius, height, vec3_dot(ground_normal, rig->axes.z));
    if (vehicle_is(rig->vehicle, CN_VEHICLE_TYPE_MOTORBIKE) && rig->vehicle->inputs.brake > 0)
        along *= MOTORBIKE_BRAKING_SHARE;
    return (FrictionCaps){
        along,
        tipping_friction(rig->low.x, rig->high.x, radius, height, vec3_dot(ground_normal, rig->axes.x)) / side_grip};
}

// Returns the peak coefficient of friction across the tyre.
static float prepare_tire(const Rig* rig, Corner* corner, const MagicFormula* formula, FrictionCaps caps) {
    const cn_VehicleOptions* options = &rig->vehicle->def.options;
    const cn_Tire* tire = &options->tire;
    const cn_Material* material = &corner->material;
    Tread* tread = &corner->tread;
    float rim = corner->state->spin * corner->def->radius;
    tread->speed = wheel_row_initial_speed(rig, &corner->along);
    float slip[2] = {tread->speed - rim, wheel_row_initial_speed(rig, &corner->across)};
    float speed = sqrtf(tread->speed * tread->speed + slip[1] * slip[1]);

    float grip = tire->grip * weather_grip(options, speed);
    float friction = ground_friction(material, tire);
    float holding = grip * (material->static_friction < 0 ? friction : material->static_friction);
    tread->least_speed = STANDING_STEPS * max_f(holding, LEAST_STANDING_FRICTION) * rig->gravity * rig->dt;
    float standing = max_f(0, 1 - fabsf(rim) / tread->least_speed);
    float peak = max_f(holding * (tire->peak - standing * (tire->peak - 1)), grip * friction);
    tread->aspect = corner->def->side_grip;
    if (peak > 0) tread->aspect *= min_f(peak, caps.across) / min_f(peak, caps.along);
    peak = min_f(peak, caps.along);

    bool stretching = corner->state->ground != 0 && speed < SLIDING_SPEEDS * tread->least_speed;
    float reference = max_f(max_f(speed, fabsf(rim)), tread->least_speed);
    const WheelRow* rows[2] = {&corner->along, &corner->across};
    for (int32_t i = 0; i < 2; i++) {
        float* stretch = &corner->state->stretch[i];
        *stretch = stretching ? standing * (*stretch + rig->dt * slip[i]) : 0;
        float recovery = RECOVERY * *stretch / rig->dt;
        tread->bias[i] = recovery - RESISTED_SHARE * rows[i]->ground_response * rows[i]->impulse;
        tread->skid[i] = 0;
        slip[i] = (slip[i] + recovery) / reference;
    }

    // Past the peak the scale is stretched, so that a slip of 1, as of a locked wheel, is infinitely far along it.
    float along = slip[0] / tire->peak_slip;
    float across = slip[1] / tire->peak_angle;
    float x = sqrtf(along * along + across * across);
    float whole = min_f(sqrtf(slip[0] * slip[0] + slip[1] * slip[1]), 0.9999F);
    float sliding = min_f(grip * friction, peak);
    tread->friction = x <= 1 ? peak : sliding + (peak - sliding) * peak_left_at(formula, (x - whole) / (1 - whole));
    float softness = peak > 0 ? reference * secant_at(formula, x) / peak : 0;
    tread->compliance[0] = softness * tire->peak_slip;
    tread->compliance[1] = softness * tire->peak_angle / tread->aspect;

    // The aids aim for the slip that cornering leaves spare. The last term allows for the change in speed within the
    // step.
    bool trailing = vec3_dot(corner->top, rig->axes.z) * tread->speed < 0;
    float spare = max_f(sqrtf(max_f(0, 1 - across * across)), LEAST_CORNERING_SLIP) * (trailing ? TRAILING_SLIP : 1);
    tread->best_slip = spare * (tire->peak_slip * max_f(speed, tread->least_speed) + peak * rig->weight * rig->dt);
    return peak * tread->aspect;
}

void rig_prepare_tires(Rig* rig) {
    if (rig->grounded == 0) return;
    const cn_Tire* tire = &rig->vehicle->def.options.tire;
    bool magic = tire->model == CN_TIRE_MODEL_MAGIC_FORMULA;
    MagicFormula formula = magic ? fit_magic_formula(tire) : (MagicFormula){0};
    FrictionCaps caps = friction_caps(rig);
    float sum = 0;
    for (Corner* corner = rig->corners; corner < rig->corners + rig->count; corner++) {
        if (corner->ground != NONE) sum += prepare_tire(rig, corner, magic ? &formula : NULL, caps);
    }
    rig->vehicle->side_grip = sum / (float)rig->grounded;
}

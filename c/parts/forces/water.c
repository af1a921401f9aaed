#include "parts/forces/water.h"

#include "parts/forces/field_loads.h"
#include "parts/forces/implicit.h"
#include "shapes/immersion.h"
#include "world/bodies/ballast.h"
#include "world/bodies/loads.h"

// The estimated area that the surface cuts from a body, in multiples of its mean cross-section. A ball's is up to 1.5
// and a flat cone's up to 3, but the implicit spring tolerates that error. With too low an estimate, a light body would
// bob faster than the step can follow and never rest.
// Test: physics/water "a sheet of foam, a cork and a beach ball come to rest".
#define WATERPLANE_FACTOR 2

// In metres a second. The damping of a body that runs along the surface is no stronger than at this speed. With much
// more a boat would crawl, and with none flotsam would drift for ever.
// Test: physics/boats "reaches the speed", physics/water "come to rest".
#define GLIDING_SPEED 0.2

// A slope, and a Froude number. The wave that a hull makes is at most this steep, and half as steep at this speed. With
// no slope a boat would run level at any speed, and with much more a crate in a stream would roll.
// Test: physics/boats "raises its bow".
#define STEEPEST_BOW_WAVE 0.1
#define HUMP_FROUDE 0.5

// A share of a body's weight. One that the highest crest would lift by more stays awake, or it could fall asleep in a
// trough and lie under every later wave. With none, no rock on a beach would ever sleep.
// Test: physics/waves "on a beach".
#define STIRRING_SHARE 0.5

// A share of the water's density. A lighter body takes ballast even when it is free. Its buoyancy is so many times its
// weight that the implicit loads, which are found one by one, would fling it when it lands on a corner.
// Test: physics/loaded-bodies "is not flung".
#define FOAM_SHARE 0.02

static bool takes_ballast(const World* world, const cn_ForceDef* def, int32_t slot) {
    return body_is_held(world, slot) ||
           world->bodies.records.data[slot].mass < FOAM_SHARE * def->density * world->bodies.shapes.data[slot]->volume;
}

// Damps the predicted angular momentum implicitly, at the rate `about` around `up` and the rate `across` around the
// other axes.
static void damp_spin(World* world, int32_t slot, bool ballasted, Vec3d up, double about, double across) {
    const BodyState* state = &world->bodies.states.data[slot];
    const Dynamics* dynamics = &world->bodies.dynamics.data[slot];
    Mat3 principal = mat3_from_quat(quat_mul(state->rotation, dynamics->inertia_rotation));
    Vec3d spin = mat3_transpose_mul_wide(&principal, vec3_widen(state->angular_velocity));
    Vec3 inverse = dynamics->inverse_inertia;
    Vec3d momentum = {inverse.x > 0 ? spin.x / inverse.x : 0, inverse.y > 0 ? spin.y / inverse.y : 0,
                      inverse.z > 0 ? spin.z / inverse.z : 0};
    momentum = mat3_mul_wide(&principal, momentum);
    if (ballasted) {
        ballast_add_spin_rate(world, slot, max_d(about, across));
    } else {
        momentum = vec3d_add_scaled(momentum, vec3_widen(world->bodies.loads.data[slot].torque), world->dt);
        about /= 1 + about * world->dt;
        across /= 1 + across * world->dt;
    }
    Vec3d torque = vec3d_add_scaled(vec3d_scale(momentum, -across), up, (across - about) * vec3d_dot(momentum, up));
    body_add_load(world, slot, vec3(0, 0, 0), vec3(0, 0, 0), vec3d_round_within(torque, CN_MAX_LOAD));
}

// Estimates the area that the surface cuts from the shape, which is how fast the displaced volume grows with depth. It
// is zero for a shape that is well under the surface.
static double waterplane(const Shape* shape, const LevelBox* box, double depth) {
    double thickness = max_d(box->high.y - box->low.y, CN_MIN_SIZE);
    return depth < box->high.y + thickness ? WATERPLANE_FACTOR * shape->volume / thickness : 0;
}

// A hull heaps water at its bow and leaves a hollow at its stern, each of about its draught at speed. This is the slope
// between them, which grows with the square of the Froude number, u² / g L.
static double bow_wave_slope(const LevelBox* box, double depth, double speed, double gravity) {
    double length = max_d(box->high.x - box->low.x, CN_MIN_SIZE);
    double full = clamp_d(2 * (depth - box->low.y) / length, 0, STEEPEST_BOW_WAVE);
    return speed > 0 ? full * speed * speed / (speed * speed + HUMP_FROUDE * HUMP_FROUDE * gravity * length) : 0;
}

// The part of a body that is under water.
typedef struct Submerged {
    Vec3d lever; // From the centre of mass to the centre of buoyancy.
    Vec3d up;
    Vec3d current;
    double share; // Of the body's volume.
} Submerged;

// Each of the body's own axes takes the force -(linear + ρ C A |u| / 2) uᵢ at the centre of buoyancy, where A is the
// submerged share of the silhouette along that axis. So a hull runs easily along its length, holds its course like a
// keel, and is lifted when its bow is up.
static void add_water_drag(World* world, const cn_ForceDef* def, int32_t slot, const Mat3* rotation,
                           const Submerged* wet) {
    const BodyState* state = &world->bodies.states.data[slot];
    const Shape* shape = world->bodies.shapes.data[slot];
    bool ballasted = takes_ballast(world, def, slot);
    Vec3d flow = vec3d_sub(ballasted ? vec3_widen(state->velocity) : implicit_velocity(world, slot), wet->current);
    double speed = vec3d_length(flow);
    Vec3d heading = mat3_transpose_mul_wide(rotation, vec3d_normalize(flow));
    const double parts[3] = {heading.x, heading.y, heading.z};
    double quadratics[3];
    double quadratic = 0;
    for (int32_t i = 0; i < 3; i++) {
        double area = wet->share * shape_class(shape)->silhouette(shape, vec3d(i == 0, i == 1, i == 2));
        quadratics[i] = 0.5 * def->density * def->drag * area;
        quadratic += quadratics[i] * parts[i] * parts[i];
    }
    // Damping stands for the waves that a bobbing body makes. Along the surface it would hold a boat to a walk, so
    // there its force stops growing at a low speed, unless the body is all under water.
    double rising = vec3d_dot(flow, wet->up);
    double glide = GLIDING_SPEED * world->settings.length_unit;
    double sunk = wet->share * wet->share * wet->share * wet->share;
    double upward = def->damping * def->density * wet->share * shape->volume;
    double level = upward * (sunk + (1 - sunk) * glide / sqrt(max_d(speed * speed - rising * rising, glide * glide)));
    // A body with ballast is taken not to respond, which makes each force below a plain one.
    double inverse_mass = ballasted ? 0 : 1 / world->bodies.records.data[slot].mass;
    double steepness = speed > 0 ? rising / speed : 0;
    speed *= implicit_share_left(speed, level + (upward - level) * steepness * steepness, quadratic, inverse_mass,
                                 world->dt);

    // The axes are taken in turn, and each sees what the last has left: F = -c u / (1 + c w dt).
    Mat3 inverse_inertia = ballasted ? (Mat3){0} : body_inverse_inertia(world, slot);
    Vec3d gain = mat3_mul_wide(&inverse_inertia, vec3_widen(world->bodies.loads.data[slot].torque));
    Vec3d spin = vec3d_add_scaled(vec3_widen(state->angular_velocity), gain, world->dt);
    Vec3d force = {0};
    const Vec3 axes[3] = {rotation->x, rotation->y, rotation->z};
    for (int32_t i = 0; i < 3; i++) {
        Vec3d axis = vec3_widen(axes[i]);
        Vec3d moment = vec3d_cross(wet->lever, axis);
        Vec3d turn = mat3_mul_wide(&inverse_inertia, moment);
        double upright = vec3d_dot(axis, wet->up);
        double damping = level + (upward - level) * upright * upright + quadratics[i] * speed;
        double size = -damping * (vec3d_dot(flow, axis) + vec3d_dot(spin, moment)) /
                      (1 + damping * (inverse_mass + max_d(vec3d_dot(moment, turn), 0)) * world->dt);
        spin = vec3d_add_scaled(spin, turn, size * world->dt);
        force = vec3d_add_scaled(force, axis, size);
        if (ballasted) ballast_add_damper(world, slot, axis, moment, damping);
    }
    implicit_add_force(world, slot, force, wet->lever);
}

// Whether the body lies between trough and crest, and is light enough for the waves to shift. `center` is from the
// field to its centroid.
static bool waves_can_stir(const World* world, const ForceField* field, const Sea* sea, int32_t slot, Vec3d center,
                           Vec3d up, const LevelBox* box) {
    double amplitude = 0.5 * field->def->wave_height;
    double height = vec3d_dot(center, up) - sea->level;
    if (amplitude == 0 || height + box->high.y < -amplitude) return false;
    double covered = min_d((amplitude - height - box->low.y) / max_d(box->high.y - box->low.y, CN_MIN_SIZE), 1);
    double displaced = covered * field->def->density * world->bodies.shapes.data[slot]->volume;
    return displaced > STIRRING_SHARE * world->bodies.records.data[slot].mass && sea_holds(sea, field, center, up);
}

// Buoyancy is ρ V (a - g), where a is the acceleration of the water, so a wave pushes a body as it would the water in
// its place.
void water_add_loads(World* world, const ForceField* field, const Sea* sea, int32_t slot, Vec3d offset) {
    const cn_ForceDef* def = field->def;
    const BodyState* state = &world->bodies.states.data[slot];
    const Fit* fit = &world->bodies.fits.data[slot];
    if (vec3d_dot(offset, sea_up_at(sea, offset)) > sea->level + def->wave_height + fit->outer_radius) return;
    const Shape* shape = world->bodies.shapes.data[slot];
    Quat ahead = quat_from_rotation_vector(vec3_scale(state->angular_velocity, (float)field_look_ahead(world)));
    Mat3 rotation = mat3_from_quat(quat_mul(ahead, state->rotation));
    Vec3d lever = mat3_mul_wide(&rotation, vec3_widen(fit->offset));
    SeaPatch patch = sea_patch(sea, vec3d_add(offset, lever), shape, &rotation);
    Vec3d gravity = gravity_on_body(world, sea->gravity, slot);
    Vec3d current = vec3d_add_scaled(vec3d_add(field->velocity, patch.velocity), patch.acceleration,
                                     world->dt - field_look_ahead(world));
    Vec3d flow = vec3d_sub(vec3_widen(state->velocity), current);
    Vec3d heading = level_direction(vec3d_normalize(flow), patch.up);
    LevelBox box = level_box(shape, &rotation, patch.up, heading);
    if (waves_can_stir(world, field, sea, slot, vec3d_add(offset, lever), patch.up, &box))
        world->bodies.histories.data[slot].quiet_time = 0;
    double slope =
        min_f(def->drag, 1) * bow_wave_slope(&box, patch.depth, vec3d_dot(flow, heading), vec3d_length(gravity));
    patch.normal = vec3d_normalize(vec3d_add_scaled(patch.normal, heading, -slope));
    double depth = patch.depth * vec3d_dot(patch.normal, patch.up);
    Immersion under = shape_immersion(shape, vec3d_normalize(mat3_transpose_mul_wide(&rotation, patch.normal)), depth);
    if (!(under.volume > 0)) return;
    lever = vec3d_add_scaled(lever, mat3_mul_wide(&rotation, under.moment), 1 / under.volume);
    if (!sea_holds(sea, field, vec3d_add(offset, lever), patch.up)) return;

    double displaced = def->density * under.volume;
    Vec3d surge = vec3d_scale(patch.acceleration, world->bodies.dynamics.data[slot].gravity_factor);
    implicit_add_force(world, slot, vec3d_scale(vec3d_sub(surge, gravity), displaced), lever);

    // Buoyancy is a spring, and needs implicit damping: a light, flat body would bob and rock faster than the step can
    // follow.
    SpringRow heave = {.slots = {slot, NONE},
                       .velocity = flow,
                       .stiffness = def->density * vec3d_length(gravity) * waterplane(shape, &box, depth),
                       .ballasted = {takes_ballast(world, def, slot)}};
    implicit_add_row(world, &heave, patch.up, 0);

    add_water_drag(world, def, slot, &rotation,
                   &(Submerged){lever, patch.up, current, min_d(under.volume / shape->volume, 1)});
    double mass = world->bodies.records.data[slot].mass;
    double rate = def->angular_damping * displaced / mass;
    damp_spin(world, slot, heave.ballasted[0], patch.up, rate,
              rate + implicit_damping(heave.stiffness / mass, 1, world->dt));
}

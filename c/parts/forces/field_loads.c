// Loads that depend on velocity are implicit: they are solved for the velocity at the end of the collision step, as
// predicted from gravity and the loads so far. So they are stable on the lightest body, and a steady state is exact.
#include "parts/forces/field_loads.h"

#include "parts/forces/exposure.h"
#include "shapes/immersion.h"
#include "world/bodies/loads.h"
#include "world/stages.h"

// In awake bodies that a thread takes at a time. With fewer, threads would contend for work; with more, they would
// share it unevenly. No result depends on it.
// Benchmark: growth "bodies in eight winds".
#define FIELD_GRAIN 128

#define NO_LEVER vec3d(0, 0, 0)

// The estimated area that the surface cuts from a body, in multiples of its mean cross-section. A ball's is up to 1.5
// and a flat cone's up to 3, but the implicit spring tolerates that error. With too low an estimate, a light body would
// bob faster than the step can follow and never rest.
// Test: physics/water "a sheet of foam, a cork and a beach ball come to rest".
#define WATERPLANE_FACTOR 2

static void add_force(World* world, int32_t slot, Vec3d force, Vec3d lever) {
    body_add_load(world, slot, vec3d_round_within(force, CN_MAX_LOAD), vec3d_round_within(lever, CN_MAX_COORDINATE),
                  vec3(0, 0, 0));
}

static bool responds(const World* world, int32_t slot) {
    return slot != NONE && body_is_dynamic(world, slot) && body_is_awake(world, slot);
}

static Vec3d over_mass(const World* world, int32_t slot, Vec3d v) {
    Vec3 inverse = world->bodies.dynamics.data[slot].inverse_mass;
    return vec3d(inverse.x * v.x, inverse.y * v.y, inverse.z * v.z);
}

static Vec3d gravity_on(const World* world, int32_t slot) {
    return vec3d_scale(vec3_widen(world->settings.gravity), world->bodies.dynamics.data[slot].gravity_factor);
}

// What the collision step will add to the velocity of a body's centre.
static Vec3d predicted_gain(const World* world, int32_t slot) {
    Vec3d force = vec3d_add_scaled(vec3_widen(world->bodies.loads.data[slot].force), gravity_on(world, slot),
                                   world->bodies.records.data[slot].mass);
    return vec3d_scale(over_mass(world, slot, force), world->dt);
}

static Vec3d predicted_velocity(const World* world, int32_t slot) {
    return vec3d_add(vec3_widen(world->bodies.states.data[slot].velocity), predicted_gain(world, slot));
}

// The damping θ k dt that makes a stiff spring implicit, where θ = min(1, k w dt²) as for the springs of joints.
static double implicit_damping(double stiffness, double inverse_mass, double dt) {
    return min_d(1, stiffness * inverse_mass * dt * dt) * stiffness * dt;
}

// A spring along one direction, from a body to another or to NONE.
typedef struct SpringRow {
    int32_t slots[2];
    Vec3d levers[2];
    Vec3d velocity; // The first end's velocity relative to the second's.
    double stiffness, damping;
} SpringRow;

// Applies F = -(k C + c' v) / (1 + c' w dt), where C is the error, w the inverse effective mass, and c' the damping
// plus the implicit damping.
static void add_row(World* world, const SpringRow* row, Vec3d direction, double error) {
    double speed = vec3d_dot(direction, row->velocity);
    double inverse_mass = 0;
    for (int32_t side = 0; side < 2; side++) {
        int32_t slot = row->slots[side];
        if (!responds(world, slot)) continue;
        Vec3d moment = vec3d_cross(row->levers[side], direction);
        Vec3d spin = body_spin_from(world, slot, moment);
        inverse_mass += vec3d_dot(direction, over_mass(world, slot, direction)) + max_d(vec3d_dot(moment, spin), 0);
        speed += (1 - 2 * side) * (vec3d_dot(direction, predicted_gain(world, slot)) +
                                   world->dt * vec3d_dot(spin, vec3_widen(world->bodies.loads.data[slot].torque)));
    }
    double damping = row->damping + implicit_damping(row->stiffness, inverse_mass, world->dt);
    double force = -(row->stiffness * error + damping * speed) / (1 + damping * inverse_mass * world->dt);
    for (int32_t side = 0; side < 2 && row->slots[side] != NONE; side++)
        add_force(world, row->slots[side], vec3d_scale(direction, (1 - 2 * side) * force), row->levers[side]);
}

static void add_spring(World* world, const ForceField* field, int32_t slot, Vec3d offset) {
    const cn_ForceDef* def = field->def;
    const BodyState* state = &world->bodies.states.data[slot];
    double look_ahead = field_look_ahead(world);
    Vec3d lever =
        vec3_widen(quat_rotate(state->rotation, vec3_sub(def->point, world->bodies.fits.data[slot].local_center)));
    Vec3d swing = vec3d_cross(vec3_widen(state->angular_velocity), lever);
    lever = vec3d_add_scaled(lever, swing, look_ahead);
    Vec3d span = vec3d_add(offset, lever);
    double exposure = body_exposure(world, slot, def->per, span);
    SpringRow row = {{slot, field->anchor},
                     {lever, NO_LEVER},
                     vec3d_sub(vec3d_add(vec3_widen(state->velocity), swing), field->velocity),
                     def->stiffness * exposure,
                     def->damping * exposure};
    if (field->anchor != NONE) {
        row.levers[1] =
            vec3d_add_scaled(vec3d_sub(field->position, world->bodies.placements.data[field->anchor].center),
                             vec3_widen(world->bodies.states.data[field->anchor].velocity), -look_ahead);
    }
    if (def->length > 0) {
        add_row(world, &row, vec3d_normalize(span), vec3d_length(span) - def->length);
        return;
    }
    // A spring of zero length has no direction, so it is three rows. Rows along and across the lever are nearly
    // independent, so they can be solved one by one.
    Vec3 axes[3] = {vec3_normalize_or(vec3d_round(vec3d_normalize(lever)), vec3(0, 1, 0))};
    vec3_tangents(axes[0], &axes[1], &axes[2]);
    for (int32_t i = 0; i < 3; i++) add_row(world, &row, vec3_widen(axes[i]), vec3d_dot(span, vec3_widen(axes[i])));
}

// From a speed s without drag, the speed u that is left solves u (1 + (linear + quadratic u) dt / m) = s.
static void add_drag(World* world, int32_t slot, Vec3d flow, double linear, double quadratic) {
    double mass = world->bodies.records.data[slot].mass;
    double b = 1 + linear * world->dt / mass;
    double left = 2 / (b + sqrt(b * b + 4 * quadratic * vec3d_length(flow) * world->dt / mass));
    add_force(world, slot, vec3d_scale(flow, (left - 1) * mass / world->dt), NO_LEVER);
}

// Damps the predicted angular momentum implicitly, at the rate `about` around `up` and the rate `across` around the
// other axes.
static void damp_spin(World* world, int32_t slot, Vec3d up, double about, double across) {
    const BodyState* state = &world->bodies.states.data[slot];
    const Dynamics* dynamics = &world->bodies.dynamics.data[slot];
    Mat3 principal = mat3_from_quat(quat_mul(state->rotation, dynamics->inertia_rotation));
    Vec3d spin = mat3_transpose_mul_wide(&principal, vec3_widen(state->angular_velocity));
    Vec3 inverse = dynamics->inverse_inertia;
    Vec3d momentum = {inverse.x > 0 ? spin.x / inverse.x : 0, inverse.y > 0 ? spin.y / inverse.y : 0,
                      inverse.z > 0 ? spin.z / inverse.z : 0};
    momentum = vec3d_add_scaled(mat3_mul_wide(&principal, momentum), vec3_widen(world->bodies.loads.data[slot].torque),
                                world->dt);
    about /= 1 + about * world->dt;
    across /= 1 + across * world->dt;
    Vec3d torque = vec3d_add_scaled(vec3d_scale(momentum, -across), up, (across - about) * vec3d_dot(momentum, up));
    body_add_load(world, slot, vec3(0, 0, 0), vec3(0, 0, 0), vec3d_round_within(torque, CN_MAX_LOAD));
}

// Estimates the area that the surface cuts from the shape, which is how fast the displaced volume grows with depth. It
// is zero for a shape that is well under the surface.
static double waterplane(const Shape* shape, const Mat3* rotation, Vec3d up, double depth) {
    Mat3 level = {.y = vec3d_round(up)};
    vec3_tangents(level.y, &level.z, &level.x);
    Mat3 turned = mat3_transpose_after(&level, rotation);
    Vec3 low;
    Vec3 high;
    shape_extent(shape, &turned, &low, &high);
    double thickness = max_d(high.y - low.y, CN_MIN_SIZE);
    return depth < high.y + thickness ? WATERPLANE_FACTOR * shape->volume / thickness : 0;
}

static void add_water(World* world, const ForceField* field, int32_t slot, Vec3d offset) {
    const cn_ForceDef* def = field->def;
    const BodyState* state = &world->bodies.states.data[slot];
    const Fit* fit = &world->bodies.fits.data[slot];
    if (vec3d_dot(offset, field->up) > field->level + fit->outer_radius) return;
    const Shape* shape = world->bodies.shapes.data[slot];
    Quat ahead = quat_from_rotation_vector(vec3_scale(state->angular_velocity, (float)field_look_ahead(world)));
    Mat3 rotation = mat3_from_quat(quat_mul(ahead, state->rotation));
    Vec3d lever = mat3_mul_wide(&rotation, vec3_widen(fit->offset));
    double depth = field->level - vec3d_dot(vec3d_add(offset, lever), field->up);
    Immersion under = shape_immersion(shape, vec3d_normalize(mat3_transpose_mul_wide(&rotation, field->up)), depth);
    if (!(under.volume > 0)) return;
    lever = vec3d_add_scaled(lever, mat3_mul_wide(&rotation, under.moment), 1 / under.volume);
    if (!field_contains(field, vec3d_add(offset, lever), 0)) return;

    double displaced = def->density * under.volume;
    Vec3d gravity = gravity_on(world, slot);
    add_force(world, slot, vec3d_scale(gravity, -displaced), lever);

    // Buoyancy is a spring, and needs implicit damping: a light, flat body would bob and rock faster than the step can
    // follow.
    SpringRow heave = {.slots = {slot, NONE},
                       .velocity = vec3d_sub(vec3_widen(state->velocity), field->velocity),
                       .stiffness =
                           def->density * vec3d_length(gravity) * waterplane(shape, &rotation, field->up, depth)};
    add_row(world, &heave, field->up, 0);

    Vec3d flow = vec3d_sub(predicted_velocity(world, slot), field->velocity);
    double area = body_exposure(world, slot, CN_PER_AREA, flow) * under.volume / shape->volume;
    add_drag(world, slot, flow, def->damping * displaced, 0.5 * def->density * def->drag * area);
    double mass = world->bodies.records.data[slot].mass;
    double rate = def->angular_damping * displaced / mass;
    damp_spin(world, slot, field->up, rate, rate + implicit_damping(heave.stiffness / mass, 1, world->dt));
}

// `offset` is from the field to the body's centre of mass. Only a spring with an anchor changes any other body.
static void load_body(World* world, const ForceField* field, int32_t slot, Vec3d offset) {
    const cn_ForceDef* def = field->def;
    double radius = world->bodies.fits.data[slot].outer_radius;
    if (!field_contains(field, offset, def->type == CN_FORCE_TYPE_WATER ? radius : 0)) return;
    if (def->type == CN_FORCE_TYPE_WATER) {
        add_water(world, field, slot, offset);
    } else if (def->type == CN_FORCE_TYPE_SPRING) {
        add_spring(world, field, slot, offset);
    } else if (def->type >= CN_FORCE_TYPE_DRAG) {
        Vec3d flow = vec3d_sub(predicted_velocity(world, slot), field->velocity);
        double share = field_falloff(field, vec3d_length(offset)) * body_exposure(world, slot, def->per, flow);
        add_drag(world, slot, flow, share * def->linear, share * def->quadratic);
    } else {
        Vec3d push = field_force(field, offset, radius);
        double factor = def->type == CN_FORCE_TYPE_GRAVITY ? world->bodies.dynamics.data[slot].gravity_factor : 1;
        add_force(world, slot, vec3d_scale(push, factor * body_exposure(world, slot, def->per, push)), NO_LEVER);
    }
}

typedef struct Loading {
    World* world;
    ForceField field;
    double look_ahead;
} Loading;

INLINE void load_if_near(const Loading* loading, int32_t slot) {
    World* world = loading->world;
    const ForceField* field = &loading->field;
    Vec3d offset = vec3d_add_scaled(vec3d_sub(world->bodies.placements.data[slot].center, field->position),
                                    vec3_widen(world->bodies.states.data[slot].velocity), loading->look_ahead);
    double reach = field->reach + world->bodies.fits.data[slot].outer_radius;
    if (vec3d_length_squared(offset) <= reach * reach && field_accepts(world, field, slot))
        load_body(world, field, slot, offset);
}

static void load_awake(void* context, int32_t begin, int32_t end) {
    const Loading* loading = context;
    for (int32_t i = begin; i < end; i++) load_if_near(loading, loading->world->awake.bodies.data[i]);
}

static void load_found(void* context, int32_t begin, int32_t end) {
    const Loading* loading = context;
    for (int32_t i = begin; i < end; i++) load_if_near(loading, loading->world->work.keys.data[i].value);
}

void field_add_loads(World* world, const GamePart* part, const Neighbors* neighbors) {
    Loading loading = {world, field_of(world, part, field_look_ahead(world)), field_look_ahead(world)};
    for (int32_t i = 0; i < loading.field.id_count; i++) {
        int32_t slot = id_map_find(&world->bodies.ids, loading.field.ids[i]);
        if (slot != NONE && body_is_awake(world, slot)) load_if_near(&loading, slot);
    }
    world->bodies.has_loads = true;
    if (loading.field.def->listed) return;
    if (loading.field.bounded && neighbors->nodes != NULL) {
        neighbors_find(world, neighbors, loading.field.position, loading.field.reach);
        world_run(world, load_found, &loading, world->work.keys.count, FIELD_GRAIN);
    } else {
        world_run(world, load_awake, &loading, world->awake.bodies.count, FIELD_GRAIN);
    }
}

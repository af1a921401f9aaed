#include "parts/forces/field_loads.h"

#include "parts/forces/exposure.h"
#include "parts/forces/implicit.h"
#include "parts/forces/point_fields.h"
#include "parts/forces/water.h"
#include "world/bodies/ballast.h"
#include "world/bodies/loads.h"
#include "world/particles/particles.h"
#include "world/stages.h"

// In awake bodies that a thread takes at a time. With fewer, threads would contend for work; with more, they would
// share it unevenly. No result depends on it.
// Benchmark: growth "bodies in eight winds".
#define FIELD_GRAIN 128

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
                     def->damping * exposure,
                     {false, false}};
    // Ballast also resists motion across the spring, so it must not outweigh what the body bears.
    double ballast = ballast_mass_for(world, row.damping + row.stiffness * world->dt);
    for (int32_t side = 0; side < 2 && row.slots[side] != NONE; side++) {
        int32_t end = row.slots[side];
        row.ballasted[side] = body_is_dynamic(world, end) && ballast < implicit_burden(world, end);
    }
    if (field->anchor != NONE) {
        row.levers[1] =
            vec3d_add_scaled(vec3d_sub(field->position, world->bodies.placements.data[field->anchor].center),
                             vec3_widen(world->bodies.states.data[field->anchor].velocity), -look_ahead);
    }
    if (def->length > 0) {
        implicit_add_row(world, &row, vec3d_normalize(span), vec3d_length(span) - def->length);
        return;
    }
    // A spring of zero length has no direction, so it is three rows. Rows along and across the lever are nearly
    // independent, so they can be solved one by one.
    Vec3 axes[3] = {vec3_normalize_or(vec3d_round(vec3d_normalize(lever)), vec3(0, 1, 0))};
    vec3_tangents(axes[0], &axes[1], &axes[2]);
    for (int32_t i = 0; i < 3; i++)
        implicit_add_row(world, &row, vec3_widen(axes[i]), vec3d_dot(span, vec3_widen(axes[i])));
}

static Vec3d predicted_spin(const World* world, int32_t slot) {
    Vec3d gain = body_spin_from(world, slot, vec3_widen(world->bodies.loads.data[slot].torque));
    return vec3d_add_scaled(vec3_widen(world->bodies.states.data[slot].angular_velocity), gain, world->dt);
}

static double inverse_inertia_about(const World* world, int32_t slot, Vec3d axis) {
    return max_d(vec3d_dot(axis, body_spin_from(world, slot, axis)), 0);
}

static Silhouette exposed(const World* world, const cn_ForceDef* def, int32_t slot, Vec3d flow) {
    return def->per == CN_PER_AREA ? body_silhouette(world, slot, flow)
                                   : (Silhouette){.area = body_exposure(world, slot, def->per, flow)};
}

static bool drags_spin(const World* world, const cn_ForceDef* def, int32_t slot) {
    return def->per == CN_PER_AREA && world->bodies.shapes.data[slot]->kind == SHAPE_COMPOUND;
}

static void add_torque(World* world, int32_t slot, Vec3d torque) {
    body_add_load(world, slot, vec3(0, 0, 0), vec3(0, 0, 0), vec3d_round_within(torque, CN_MAX_LOAD));
}

static void add_held_drag(World* world, const ForceField* field, int32_t slot, double share) {
    const cn_ForceDef* def = field->def;
    const BodyState* state = &world->bodies.states.data[slot];
    double linear = share * def->linear;
    double quadratic = share * def->quadratic;
    Vec3d spin = vec3_widen(state->angular_velocity);
    Vec3d flow = vec3d_sub(vec3_widen(state->velocity), field->velocity);
    Vec3d coming = vec3d_sub(implicit_velocity(world, slot), field->velocity);
    Silhouette seen = exposed(world, def, slot, vec3d_length_squared(flow) > 0 ? flow : coming);
    flow = vec3d_add(flow, vec3d_cross(spin, seen.lever));
    double speed = vec3d_length(flow);
    implicit_add_force(world, slot, vec3d_scale(flow, -seen.area * (linear + quadratic * speed)), seen.lever);
    // The ballast allows for the speed that other loads would give a free body, or a push from rest would overshoot.
    double reached = vec3d_length(coming);
    reached *= implicit_share_left(reached, seen.area * linear, seen.area * quadratic,
                                   1 / world->bodies.records.data[slot].mass, world->dt);
    ballast_add_drag(world, slot, seen.lever, seen.area * (linear + quadratic * max_d(speed, reached)));
    if (!drags_spin(world, def, slot)) return;

    double damping = body_spin_drag(world, slot, seen.lever, spin, speed, linear, quadratic);
    add_torque(world, slot, vec3d_scale(spin, -damping));
    ballast_add_damper(world, slot, NO_LEVER, vec3d_normalize(spin), damping);
}

// Drag per area acts at the centre of pressure, so it turns a body whose centre of mass is elsewhere.
static void add_drag(World* world, const ForceField* field, int32_t slot, double share) {
    const cn_ForceDef* def = field->def;
    double linear = share * def->linear;
    double quadratic = share * def->quadratic;
    Vec3d flow = vec3d_sub(implicit_velocity(world, slot), field->velocity);
    Silhouette seen = exposed(world, def, slot, flow);
    double inverse_mass = 1 / world->bodies.records.data[slot].mass;
    if (vec3d_length_squared(seen.lever) > 0) {
        flow = vec3d_add(flow, vec3d_cross(predicted_spin(world, slot), seen.lever));
        inverse_mass += inverse_inertia_about(world, slot, vec3d_cross(seen.lever, vec3d_normalize(flow)));
    }
    double speed = vec3d_length(flow);
    double left = implicit_share_left(speed, seen.area * linear, seen.area * quadratic, inverse_mass, world->dt);
    implicit_add_force(world, slot, vec3d_scale(flow, (left - 1) / (inverse_mass * world->dt)), seen.lever);
    if (!drags_spin(world, def, slot)) return;

    Vec3d spin = predicted_spin(world, slot);
    double damping = body_spin_drag(world, slot, seen.lever, spin, left * speed, linear, quadratic);
    damping /= 1 + damping * inverse_inertia_about(world, slot, vec3d_normalize(spin)) * world->dt;
    add_torque(world, slot, vec3d_scale(spin, -damping));
}

// `offset` is from the field to the body's centre of mass. Only a spring with an anchor changes any other body.
static void load_body(World* world, const ForceField* field, const Sea* sea, int32_t slot, Vec3d offset) {
    const cn_ForceDef* def = field->def;
    if (body_is_deformable(world, slot) && force_acts_by_point(def)) return;
    // The body of particles stays where it is, so a spring would pull for ever.
    if (def->type == CN_FORCE_TYPE_SPRING && body_is_deformable(world, slot) &&
        particles_of_body(world, slot, &(Particles){0}))
        return;
    double radius = world->bodies.fits.data[slot].outer_radius;
    if (!field_contains(field, offset, def->type == CN_FORCE_TYPE_WATER ? radius + def->wave_height : 0)) return;
    if (def->type == CN_FORCE_TYPE_WATER) {
        water_add_loads(world, field, sea, slot, offset);
    } else if (def->type == CN_FORCE_TYPE_SPRING) {
        add_spring(world, field, slot, offset);
    } else if (def->type >= CN_FORCE_TYPE_DRAG) {
        double share = field_falloff(field, vec3d_length(offset));
        (body_is_held(world, slot) ? add_held_drag : add_drag)(world, field, slot, share);
    } else {
        Vec3d push = field_force(field, offset, radius);
        double factor = def->type == CN_FORCE_TYPE_GRAVITY ? world->bodies.dynamics.data[slot].gravity_factor : 1;
        implicit_add_force(world, slot, vec3d_scale(push, factor * body_exposure(world, slot, def->per, push)),
                           NO_LEVER);
    }
}

typedef struct Loading {
    World* world;
    ForceField field;
    double look_ahead;
    const Sea* sea; // Only for water.
} Loading;

INLINE void load_if_near(const Loading* loading, int32_t slot) {
    World* world = loading->world;
    const ForceField* field = &loading->field;
    Vec3d offset = vec3d_add_scaled(vec3d_sub(world->bodies.placements.data[slot].center, field->position),
                                    vec3_widen(world->bodies.states.data[slot].velocity), loading->look_ahead);
    double reach = field->reach + world->bodies.fits.data[slot].outer_radius;
    if (vec3d_length_squared(offset) <= reach * reach && field_accepts(world, field, slot))
        load_body(world, field, loading->sea, slot, offset);
}

static void load_awake(void* context, int32_t begin, int32_t end) {
    const Loading* loading = context;
    for (int32_t i = begin; i < end; i++) load_if_near(loading, loading->world->awake.bodies.data[i]);
}

static void load_found(void* context, int32_t begin, int32_t end) {
    const Loading* loading = context;
    for (int32_t i = begin; i < end; i++) load_if_near(loading, loading->world->work.keys.data[i].value);
}

void field_add_loads(World* world, const GamePart* part, const Neighbors* neighbors, GravityFields gravity) {
    Sea sea;
    Loading loading = {world, field_of(world, part, field_look_ahead(world)), field_look_ahead(world), &sea};
    if (loading.field.def->type == CN_FORCE_TYPE_WATER)
        sea = sea_of(world, &loading.field, gravity, loading.look_ahead);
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

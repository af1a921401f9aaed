#include "world/bodies/bodies.h"

#include "math/vector_double.h"
#include "world/bodies/edits.h"
#include "world/bodies/mass.h"
#include "world/broad_phase/proxies.h"
#include "world/graph/pairs.h"
#include "world/islands/islands.h"
#include "world/islands/sleep.h"
#include "world/joints/joints.h"
#include "world/scenery/scenery.h"

bool bodies_reserve(World* world, int32_t extra) {
    Allocator* allocator = &world->allocator;
    int32_t live = slots_live(&world->bodies.slots) + extra;
#define BY_SLOT(array) slots_reserve(allocator, world->bodies.slots, world->array, extra)
#define LIST(array) array_reserve(allocator, world->array, live)
    return BY_SLOT(bodies.records) && BY_SLOT(bodies.states) && BY_SLOT(bodies.placements) && BY_SLOT(bodies.fits) &&
           BY_SLOT(bodies.dynamics) && BY_SLOT(bodies.loads) && BY_SLOT(bodies.histories) && BY_SLOT(bodies.trends) &&
           BY_SLOT(bodies.depenetrations) && BY_SLOT(broad_phase.proxies) && BY_SLOT(broad_phase.box_changed) &&
           BY_SLOT(awake.indices) && BY_SLOT(graph.ground_counts) && BY_SLOT(joints.first_edges) &&
           BY_SLOT(islands.of_body) && BY_SLOT(work.solver_indices) &&
           BY_SLOT(bodies.shapes) && // NOLINT(bugprone-sizeof-expression): its items are pointers
           LIST(awake.bodies) && LIST(broad_phase.move_buffer) && LIST(work.body_stack) && LIST(work.keys) &&
           id_map_reserve(allocator, &world->bodies.ids, live) && scenery_reserve(world, extra) &&
           // While an island is split, it exists beside its pieces, so one more is needed.
           slots_reserve(allocator, world->islands.slots, world->islands.records,
                         live + 1 - slots_live(&world->islands.slots)) &&
           array_reserve(allocator, world->awake.islands, live + 1);
#undef BY_SLOT
#undef LIST
}

static void place(World* world, int32_t slot, Position position, Quat rotation) {
    world->bodies.states.data[slot].position = position;
    world->bodies.states.data[slot].rotation = rotation;
    world->bodies.placements.data[slot].center =
        position_add(position, quat_rotate(rotation, world->bodies.fits.data[slot].local_center));
    world->bodies.placements.data[slot].rotation = rotation;
}

static Vec3 constrained(Vec3 velocity, uint32_t locks, float cap) {
    return vec3d_round_within(vec3_widen(vec3_locked(velocity, locks)), cap);
}

static void store_velocities(World* world, int32_t slot, Vec3 velocity, Vec3 angular_velocity) {
    body_loosen(world, slot);
    const cn_BodyOptions* options = &world->bodies.records.data[slot].options;
    const Dynamics* dynamics = &world->bodies.dynamics.data[slot];
    // A kinematic body ignores locks.
    uint32_t applies = options->motion == CN_DYNAMIC ? 7 : 0;
    uint32_t always = options->motion == CN_STATIC ? 7 : 0;
    BodyState* state = &world->bodies.states.data[slot];
    state->velocity = constrained(velocity, (options->lock_position & applies) | always, dynamics->max_speed);
    state->angular_velocity =
        constrained(angular_velocity, (options->lock_rotation & applies) | always, dynamics->max_angular_speed);
}

void body_set_velocities(World* world, int32_t slot, Vec3 velocity, Vec3 angular_velocity) {
    store_velocities(world, slot, velocity, angular_velocity);
    body_jerk_joints(world, slot);
    const BodyState* state = &world->bodies.states.data[slot];
    if (!vec3_is_zero(state->velocity) || !vec3_is_zero(state->angular_velocity)) body_wake(world, slot);
    proxy_update(world, slot);
}

// An enabled body is in a tree and, unless it is static, in an island.
static void join_simulation(World* world, int32_t slot) {
    const cn_BodyOptions* options = &world->bodies.records.data[slot].options;
    if (!options->enabled) return;
    proxy_create(world, slot);
    world->bodies.sensor_count += options->sensor;
    if (options->motion == CN_STATIC) {
        body_wake_nearby(world, slot);
    } else {
        island_create(world, slot);
    }
    body_resume_joints(world, slot);
}

static void end_contacts(World* world, int32_t slot) {
    body_wake_neighbors(world, slot);
    for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        pair_end_contacts(world, pair_of_edge(edge), true);
    }
}

// The body's pairs stay, so that a touch which survives a change of motion type is not reported anew.
static void leave_simulation(World* world, int32_t slot) {
    if (!world->bodies.records.data[slot].options.enabled) return;
    end_contacts(world, slot);
    body_suspend_joints(world, slot);
    world->bodies.sensor_count -= world->bodies.records.data[slot].options.sensor;
    island_leave(world, slot);
    proxy_destroy(world, slot);
    world->bodies.depenetrations.data[slot] = (Depenetration){0};
}

// A pair is made anew when it gains or loses a sensor, since that is another kind of touch.
static void filter_pairs(World* world, int32_t slot) {
    world->bodies.records.data[slot].layers = body_layers(world, slot);
    for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE;) {
        int32_t next = edge_next(world, edge);
        int32_t other = edge_other(world, edge);
        bool senses = world->graph.pairs.data[pair_of_edge(edge)].kind == PAIR_SENSOR;
        if (!bodies_may_collide(world, slot, other) || senses != (pair_kind_for(world, slot, other) == PAIR_SENSOR))
            pair_destroy(world, pair_of_edge(edge));
        edge = next;
    }
    if (world->bodies.records.data[slot].options.enabled) proxy_forget_pairs(world, slot);
}

// After a change to a body: wakes it and whatever it touches or may now touch, and has all its pairs collided afresh.
static void disturb(World* world, int32_t slot) {
    body_loosen(world, slot);
    const cn_BodyOptions* options = &world->bodies.records.data[slot].options;
    proxy_update(world, slot);
    body_wake(world, slot);
    body_wake_neighbors(world, slot);
    if (options->enabled && options->motion == CN_STATIC) {
        body_wake_nearby(world, slot);
        // Parked vehicles look for it among the bodies whose boxes changed, and a plane's box never does.
        proxy_forget_pairs(world, slot);
    }
    for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge))
        pair_refresh(world, pair_of_edge(edge));
}

void body_refilter(World* world, int32_t slot) {
    body_wake_neighbors(world, slot);
    filter_pairs(world, slot);
    disturb(world, slot);
}

void body_clear_links(World* world, int32_t slot) {
    Body* body = &world->bodies.records.data[slot];
    body->first_edge = NONE;
    body->pair_count = body->joint_count = 0;
    body->first_excluded = body->first_hosted = 0;
    body->colors = body->joint_colors = 0;
    world->broad_phase.box_changed.data[slot] = false;
    world->awake.indices.data[slot] = world->joints.first_edges.data[slot] = world->islands.of_body.data[slot] = NONE;
    world->graph.ground_counts.data[slot] = world->work.solver_indices.data[slot] = 0;
}

int32_t body_add(World* world, cn_BodyId id, Shape* shape, const cn_BodyOptions* options) {
    int32_t slot = slots_take(&world->bodies.slots);
    id_map_add(&world->bodies.ids, id, slot);
    scenery_add_loose(world, slot);
    cn_shape_retain(shape);
    world->bodies.shapes.data[slot] = shape;
    Body* body = &world->bodies.records.data[slot];
    memory_fill(body, NULL, offsetof(Body, options));
    body->id = id;
    body->token = ++world->saving.last_token;
    COPY_STRUCT(&body->options, options);
    CLEAR_STRUCT(&world->bodies.placements.data[slot]);
    CLEAR_STRUCT(&world->bodies.dynamics.data[slot]);
    world->bodies.loads.data[slot] = (Load){0};
    CLEAR_STRUCT(&world->bodies.histories.data[slot]);
    world->bodies.histories.data[slot].moved_tick = NEVER;
    world->bodies.histories.data[slot].id = id;
    CLEAR_STRUCT(&world->bodies.depenetrations.data[slot]);
    body_clear_links(world, slot);
    body->layers = body_layers(world, slot);
    body_update_mass(world, slot);
    return slot;
}

int32_t body_create(World* world, Shape* shape, const cn_BodyDef* def) {
    int32_t slot_limit = (int32_t)slots_needed(&world->bodies.slots, 1);
    if (!bodies_reserve(world, 1) ||
        !tree_reserve(&world->allocator, &world->broad_phase.trees[def->options.motion], slot_limit)) {
        return NONE;
    }
    int32_t slot = body_add(world, ++world->bodies.last_id, shape, &def->options);
    place(world, slot, def->position, def->rotation);
    store_velocities(world, slot, def->velocity, def->angular_velocity);
    join_simulation(world, slot);
    return slot;
}

void body_remove(World* world, int32_t slot) {
    body_loosen(world, slot);
    cn_shape_release(world->bodies.shapes.data[slot]);
    id_map_remove(&world->bodies.ids, world->bodies.records.data[slot].id);
    world->bodies.records.data[slot].id = 0;
    slots_free(&world->bodies.slots, slot);
}

void body_destroy(World* world, int32_t slot) {
    const Body* body = &world->bodies.records.data[slot];
    while (world->joints.first_edges.data[slot] != NONE)
        joint_destroy(world, joint_of_edge(world->joints.first_edges.data[slot]));
    leave_simulation(world, slot);
    while (body->first_edge != NONE) pair_destroy(world, pair_of_edge(body->first_edge));
    body_drop_exclusions(world, slot);
    body_remove(world, slot);
}

// Updates a body's mass. Its shape keeps its pose and the velocity of each point, wherever the centre of mass goes.
static void reweigh(World* world, int32_t slot) {
    BodyState state = world->bodies.states.data[slot];
    Vec3 old_center = world->bodies.fits.data[slot].local_center;
    body_update_mass(world, slot);
    Vec3 shift = quat_rotate(state.rotation, vec3_sub(world->bodies.fits.data[slot].local_center, old_center));
    if (!vec3_is_zero(shift)) {
        place(world, slot, state.position, state.rotation);
        // The reach of a part may be measured from its host's centre.
        world->part_batches.current &= world->bodies.records.data[slot].first_hosted == 0;
    }
    store_velocities(world, slot, vec3_add(state.velocity, vec3_cross(state.angular_velocity, shift)),
                     state.angular_velocity);
    body_refit_joints(world, slot, false);
}

bool body_set_options(World* world, int32_t slot, const cn_BodyOptions* options) {
    cn_BodyOptions* own = &world->bodies.records.data[slot].options;
    bool rejoins = options->motion != own->motion || options->enabled != own->enabled || options->sensor != own->sensor;
    bool refilters = rejoins || options->layer != own->layer;
    if (rejoins) {
        if (!tree_reserve(&world->allocator, &world->broad_phase.trees[options->motion], world->bodies.slots.used))
            return false;
        leave_simulation(world, slot);
    }
    body_wake_neighbors(world, slot);
    *own = *options;
    reweigh(world, slot);
    if (rejoins) join_simulation(world, slot);
    if (refilters) filter_pairs(world, slot);
    if (rejoins) body_renew_pair_sides(world, slot);
    disturb(world, slot);
    return true;
}

static void take_shape(World* world, int32_t slot, Shape* shape) {
    cn_shape_retain(shape);
    cn_shape_release(world->bodies.shapes.data[slot]);
    world->bodies.shapes.data[slot] = shape;
    reweigh(world, slot);
}

bool body_set_shape(World* world, int32_t slot, Shape* shape) {
    int32_t pair_count = world->bodies.records.data[slot].pair_count;
    if (!pairs_reserve_solid(world, pair_count)) return false;
    end_contacts(world, slot);
    take_shape(world, slot, shape);
    for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        pair_renew_kind(world, pair_of_edge(edge));
    }
    body_refilter(world, slot);
    return true;
}

bool body_edit_shape(World* world, int32_t slot, Shape* shape, EditPlan* plan) {
    if (!plan->is_local && !body_set_shape(world, slot, shape)) return false;
    if (plan->is_local) {
        edit_disturb(world, slot, shape, plan);
        take_shape(world, slot, shape);
        proxy_update(world, slot);
    }
    lifts_apply(world, plan);
    return true;
}

void body_teleport(World* world, int32_t slot, Position position, Quat rotation) {
    place(world, slot, position, rotation);
    world->bodies.histories.data[slot].moved_tick = NEVER;
    body_refit_joints(world, slot, true);
    disturb(world, slot);
}

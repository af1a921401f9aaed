#define CN_OPTIMIZE_FOR_SIZE

#include "world/joints/joints.h"

#include "world/broad_phase/proxies.h"
#include "world/graph/pairs.h"
#include "world/islands/activity.h"
#include "world/islands/islands.h"
#include "world/joints/frames.h"
#include "world/joints/plans.h"

bool joints_reserve(World* world, int32_t extra, int32_t extra_axes) {
    Allocator* allocator = &world->allocator;
    int64_t live = (int64_t)slots_live(&world->joints.slots) + extra;
    return live <= INT32_MAX / 2 && slots_reserve(allocator, world->joints.slots, world->joints.records, extra) &&
           slots_reserve(allocator, world->joints.slots, world->joints.setups, extra) &&
           slots_reserve(allocator, world->joints.axis_slots, world->joints.axes, extra_axes) &&
           array_reserve(allocator, world->joints.active, live) &&
           array_reserve(allocator, world->events.broken, live) &&
           id_map_reserve(allocator, &world->joints.ids, (int32_t)live);
}

static void link_edge(World* world, int32_t edge) {
    Joint* joint = &world->joints.records.data[joint_of_edge(edge)];
    int32_t slot = joint->bodies[side_of_edge(edge)];
    if (slot == NONE) return;
    int32_t next = joint->next_edge[side_of_edge(edge)] = world->joints.first_edges.data[slot];
    if (next != NONE) world->joints.records.data[joint_of_edge(next)].previous_edge[side_of_edge(next)] = edge;
    world->joints.first_edges.data[slot] = edge;
    world->bodies.records.data[slot].joint_count++;
}

static void unlink_edge(World* world, int32_t edge) {
    Joint* joints = world->joints.records.data;
    int32_t slot = joints[joint_of_edge(edge)].bodies[side_of_edge(edge)];
    if (slot == NONE) return;
    int32_t next = joint_edge_next(world, edge);
    int32_t previous = joints[joint_of_edge(edge)].previous_edge[side_of_edge(edge)];
    if (next != NONE) joints[joint_of_edge(next)].previous_edge[side_of_edge(next)] = previous;
    if (previous != NONE) joints[joint_of_edge(previous)].next_edge[side_of_edge(previous)] = next;
    if (previous == NONE) world->joints.first_edges.data[slot] = next;
    world->bodies.records.data[slot].joint_count--;
}

static void wake_bodies(World* world, const Joint* joint) {
    for (int32_t side = 0; side < 2; side++) {
        if (joint->bodies[side] != NONE && body_is_dynamic(world, joint->bodies[side]))
            body_wake(world, joint->bodies[side]);
    }
}

// Takes or gives back the joint's colour.
static void toggle_color(World* world, const Joint* joint) {
    uint32_t bit = (1U << joint->color) & ORDINARY_COLORS;
    if (joint->flags & JOINT_A_DYNAMIC) world->bodies.records.data[joint->bodies[0]].joint_colors ^= bit;
    if (joint->flags & JOINT_B_DYNAMIC) world->bodies.records.data[joint->bodies[1]].joint_colors ^= bit;
}

// Static and kinematic bodies hold no colours.
static uint32_t taken_colors(const World* world, const Joint* joint) {
    const Body* bodies = world->bodies.records.data;
    return bodies[joint->bodies[0]].joint_colors |
           (joint->bodies[1] == NONE ? 0 : bodies[joint->bodies[1]].joint_colors);
}

static void recolor(World* world, int32_t index, uint32_t color) {
    Joint* joint = &world->joints.records.data[index];
    toggle_color(world, joint);
    joint->color = (uint16_t)color;
    toggle_color(world, joint);
    joint_update_activity(world, index);
}

void joint_claim_color(World* world, int32_t index, uint32_t color) {
    const Joint* joint = &world->joints.records.data[index];
    if (!(joint->flags & JOINT_ACTS) || color == joint->color || color >= COLOR_COUNT) return;
    recolor(world, index, OVERFLOW_COLOR);
    for (int32_t side = 0; side < 2 && joint->bodies[side] != NONE; side++) {
        const Body* body = &world->bodies.records.data[joint->bodies[side]];
        for (int32_t edge = world->joints.first_edges.data[joint->bodies[side]];
             edge != NONE && (body->joint_colors >> color & 1); edge = joint_edge_next(world, edge)) {
            const Joint* other = &world->joints.records.data[joint_of_edge(edge)];
            if ((other->flags & JOINT_ACTS) && other->color == color)
                recolor(world, joint_of_edge(edge), (uint32_t)__builtin_ctz(~taken_colors(world, other)));
        }
    }
    recolor(world, index, color);
}

// Lets a joint act if it can, in the `wanted` colour if that is valid and free.
static bool begin_acting(World* world, int32_t index, uint32_t wanted) {
    Joint* joint = &world->joints.records.data[index];
    if ((joint->flags & JOINT_ACTS) || !world->joints.setups.data[index].options.enabled) return false;
    uint32_t dynamic = 0;
    for (int32_t side = 0; side < 2 && joint->bodies[side] != NONE; side++) {
        const Body* body = &world->bodies.records.data[joint->bodies[side]];
        if (!body->options.enabled) return false;
        if (body->options.motion == CN_DYNAMIC) dynamic |= JOINT_A_DYNAMIC << side;
    }
    if (dynamic == 0) return false;
    if (dynamic == JOINT_ACTS) islands_join(world, joint->bodies[0], joint->bodies[1]);
    joint->flags |= dynamic;
    uint32_t taken = taken_colors(world, joint);
    joint->color =
        (uint16_t)(wanted < COLOR_COUNT && !(taken >> wanted & 1) ? wanted : (uint32_t)__builtin_ctz(~taken));
    toggle_color(world, joint);
    joint_update_activity(world, index);
    return true;
}

static void resume(World* world, int32_t index) {
    if (begin_acting(world, index, COLOR_COUNT)) wake_bodies(world, &world->joints.records.data[index]);
}

static void forget_impulses(World* world, int32_t index) {
    Joint* joint = &world->joints.records.data[index];
    joint->impulse = joint->angular_impulse = vec3(0, 0, 0);
    joint->impulse_length = 0;
    joint->flags &= ~(JOINT_IN_MECHANISM | JOINT_SLACK);
    joint_update_activity(world, index);
    JointSetup* setup = &world->joints.setups.data[index];
    memset(setup->pull_impulses, 0, sizeof setup->pull_impulses);
    for (int32_t i = setup->first_axis; i != NONE; i = world->joints.axes.data[i].next) {
        memset(world->joints.axes.data[i].impulses, 0, sizeof world->joints.axes.data[i].impulses);
    }
}

static void suspend(World* world, int32_t index) {
    Joint* joint = &world->joints.records.data[index];
    if (!(joint->flags & JOINT_ACTS)) return;
    wake_bodies(world, joint);
    toggle_color(world, joint);
    if ((joint->flags & JOINT_ACTS) == JOINT_ACTS)
        world->islands.records.data[world->islands.of_body.data[joint->bodies[0]]].may_split = true;
    joint->flags = (joint->flags & ~JOINT_ACTS) | JOINT_JUMPED;
    forget_impulses(world, index);
    if (!(joint->flags & JOINT_BROKEN)) joint->force = joint->torque = vec3(0, 0, 0);
}

static void set_flag(Joint* joint, uint32_t flag, bool on) {
    joint->flags = (uint16_t)(on ? joint->flags | flag : joint->flags & ~flag);
}

static void set_excluding(World* world, Joint* joint, bool excluding) {
    if (joint->bodies[1] == NONE || excluding == ((joint->flags & JOINT_EXCLUDES_BODIES) != 0)) return;
    set_flag(joint, JOINT_EXCLUDES_BODIES, excluding);
    int32_t a = joint->bodies[0];
    int32_t b = joint->bodies[1];
    int32_t pair = pair_find(world, a, b);
    if (pair != NONE) pair_destroy(world, pair);
    if (bodies_may_collide(world, a, b))
        proxy_forget_pairs(world, world->bodies.records.data[a].options.motion == CN_STATIC ? b : a);
}

// Returns the axis that is to count turns.
static int32_t make_plan(World* world, int32_t index) {
    Joint* joint = &world->joints.records.data[index];
    const cn_JointOptions* options = &world->joints.setups.data[index].options;
    JointNeeds needs = joint_needs(world, index);
    joint->plan = needs.plan;
    world->joints.setups.data[index].row_count = needs.row_count;
    joint_refit(world, index);
    set_flag(joint, JOINT_DRIVEN, needs.driven);
    set_flag(joint, JOINT_BREAKABLE, options->break_force > 0 || options->break_torque > 0);
    return needs.counted_axis;
}

// Brings all that follows from the joint's settings up to date.
static void apply_settings(World* world, int32_t index) {
    Joint* joint = &world->joints.records.data[index];
    JointSetup* setup = &world->joints.setups.data[index];
    const cn_JointOptions* options = &setup->options;
    int32_t counted_axis = make_plan(world, index);
    if (counted_axis != setup->counted_axis) {
        setup->angle = 0;
        setup->counted_axis = counted_axis;
        set_flag(joint, JOINT_JUMPED, false);
    }
    set_flag(joint, JOINT_SLACK, false);
    set_excluding(world, joint, options->enabled && !options->collide);
    if (options->enabled) {
        set_flag(joint, JOINT_BROKEN, false);
        resume(world, index);
    } else {
        suspend(world, index);
    }
    joint_update_activity(world, index);
}

JointAxis* joint_store_axis(World* world, int32_t index, const cn_AxisDef* def) {
    int32_t found = joint_find_axis(world, index, (int32_t)def->axis);
    if (found == NONE) {
        found = slots_take(&world->joints.axis_slots);
        world->joints.axes.data[found] = (JointAxis){.next = world->joints.setups.data[index].first_axis};
        world->joints.setups.data[index].first_axis = found;
    }
    world->joints.axes.data[found].def = *def;
    return &world->joints.axes.data[found];
}

int32_t joint_add(World* world, cn_JointId id, int32_t slot_a, int32_t slot_b, uint32_t kind,
                  const cn_JointOptions* options) {
    int32_t index = slots_take(&world->joints.slots);
    id_map_add(&world->joints.ids, id, index);
    world->joints.records.data[index] = (Joint){.bodies = {slot_a, slot_b},
                                                .next_edge = {NONE, NONE},
                                                .previous_edge = {NONE, NONE},
                                                .id = id,
                                                .active_index = NONE};
    world->joints.setups.data[index] = (JointSetup){.token = ++world->saving.last_token,
                                                    .options = *options,
                                                    .first_axis = NONE,
                                                    .counted_axis = NONE,
                                                    .kind = kind};
    link_edge(world, 2 * index);
    link_edge(world, 2 * index + 1);
    return index;
}

void joint_restore(World* world, int32_t index, uint32_t flags, uint32_t color) {
    Joint* joint = &world->joints.records.data[index];
    JointSetup* setup = &world->joints.setups.data[index];
    joint->flags = (uint16_t)flags;
    setup->counted_axis = make_plan(world, index);
    set_flag(joint, JOINT_EXCLUDES_BODIES,
             joint->bodies[1] != NONE && setup->options.enabled && !setup->options.collide);
    begin_acting(world, index, color);
}

static int32_t create(World* world, int32_t slot_a, int32_t slot_b, const cn_JointDef* def, bool local) {
    // Besides the axes of its def, a joint may have one that starts locked.
    if (!joints_reserve(world, 1, 1 + (def->axis_count < CN_AXIS_COUNT ? (int32_t)def->axis_count : CN_AXIS_COUNT)))
        return NONE;
    int32_t index = joint_add(world, ++world->joints.last_id, slot_a, slot_b, def->kind, &def->options);
    joint_place_frames(world, index, def, local);

    if (def->kind == CN_JOINT_WHEEL) joint_store_axis(world, index, &(cn_AxisDef){.axis = CN_AXIS_STEER});
    if (def->kind == CN_JOINT_DISTANCE) {
        float length = vec3_length(position_sub(def->point_a, def->point_b));
        joint_store_axis(world, index, &(cn_AxisDef){.axis = CN_AXIS_DISTANCE, .min = length, .max = length});
    }
    for (uint32_t i = 0; i < def->axis_count; i++) joint_store_axis(world, index, &def->axes[i]);
    apply_settings(world, index);
    return index;
}

int32_t joint_create(World* world, int32_t slot_a, int32_t slot_b, const cn_JointDef* def) {
    return create(world, slot_a, slot_b, def, def->kind == CN_JOINT_SIX_DOF);
}

int32_t joint_create_framed(World* world, int32_t slot_a, int32_t slot_b, const cn_JointDef* def) {
    return create(world, slot_a, slot_b, def, true);
}

void joint_destroy(World* world, int32_t index) {
    Joint* joint = &world->joints.records.data[index];
    suspend(world, index);
    set_excluding(world, joint, false);
    unlink_edge(world, 2 * index);
    unlink_edge(world, 2 * index + 1);
    for (int32_t i = world->joints.setups.data[index].first_axis; i != NONE; i = world->joints.axes.data[i].next)
        slots_free(&world->joints.axis_slots, i);
    id_map_remove(&world->joints.ids, joint->id);
    joint->id = 0;
    slots_free(&world->joints.slots, index);
}

void joint_set_options(World* world, int32_t index, const cn_JointOptions* options) {
    world->joints.setups.data[index].options = *options;
    apply_settings(world, index);
    if (options->enabled) wake_bodies(world, &world->joints.records.data[index]);
}

bool joint_set_axis(World* world, int32_t index, const cn_AxisDef* def) {
    if (!slots_reserve(&world->allocator, world->joints.axis_slots, world->joints.axes, 1)) return false;
    joint_store_axis(world, index, def);
    joint_set_options(world, index, &world->joints.setups.data[index].options);
    return true;
}

void joint_break(World* world, int32_t index) {
    world->joints.records.data[index].flags |= JOINT_BROKEN;
    world->joints.setups.data[index].options.enabled = false;
    apply_settings(world, index);
    array_push(world->events.broken, world->joints.records.data[index].id);
}

void body_suspend_joints(World* world, int32_t slot) {
    for (int32_t edge = world->joints.first_edges.data[slot]; edge != NONE; edge = joint_edge_next(world, edge))
        suspend(world, joint_of_edge(edge));
}

void body_resume_joints(World* world, int32_t slot) {
    for (int32_t edge = world->joints.first_edges.data[slot]; edge != NONE; edge = joint_edge_next(world, edge))
        resume(world, joint_of_edge(edge));
}

void body_refit_joints(World* world, int32_t slot, bool teleported) {
    for (int32_t edge = world->joints.first_edges.data[slot]; edge != NONE; edge = joint_edge_next(world, edge)) {
        joint_refit(world, joint_of_edge(edge));
        if (teleported) world->joints.records.data[joint_of_edge(edge)].flags |= JOINT_JUMPED;
    }
    body_jerk_joints(world, slot);
}

void body_jerk_joints(World* world, int32_t slot) {
    for (int32_t edge = world->joints.first_edges.data[slot]; edge != NONE; edge = joint_edge_next(world, edge)) {
        Joint* joint = &world->joints.records.data[joint_of_edge(edge)];
        set_flag(joint, JOINT_SLACK, false);
        if (joint->active_index != NONE) world->joints.active.data[joint->active_index].flags = joint->flags;
    }
}

void body_forget_joint_impulses(World* world, int32_t slot) {
    for (int32_t edge = world->joints.first_edges.data[slot]; edge != NONE; edge = joint_edge_next(world, edge)) {
        forget_impulses(world, joint_of_edge(edge));
        // A solve that has diverged leaves loads greater than any call would take back.
        Joint* joint = &world->joints.records.data[joint_of_edge(edge)];
        joint->force = vec3d_round_within(vec3_widen(joint->force), CN_MAX_LOAD);
        joint->torque = vec3d_round_within(vec3_widen(joint->torque), CN_MAX_LOAD);
    }
}

#include "world/joints.h"

#include "world/activity.h"
#include "world/islands.h"
#include "world/joint_frames.h"
#include "world/joint_plans.h"
#include "world/pairs.h"
#include "world/proxies.h"

// Besides those of its def, a new joint may have one axis that starts locked.
static bool joints_reserve(World* world, int32_t axis_count) {
    Allocator* allocator = &world->allocator;
    int32_t live = slots_live(&world->joint_slots) + 1;
    return live <= INT32_MAX / 2 && slots_reserve(allocator, world->joint_slots, world->joints, 1) &&
           slots_reserve(allocator, world->joint_slots, world->joint_setups, 1) &&
           slots_reserve(allocator, world->axis_slots, world->joint_axes, axis_count + 1) &&
           array_reserve(allocator, world->active_joints, live) && array_reserve(allocator, world->broken, live) &&
           id_map_reserve(allocator, &world->joint_ids, live);
}

static void link_edge(World* world, int32_t edge) {
    Joint* joint = &world->joints.data[joint_of_edge(edge)];
    int32_t slot = joint->bodies[side_of_edge(edge)];
    if (slot == NONE) return;
    int32_t next = joint->next_edge[side_of_edge(edge)] = world->joint_edges.data[slot];
    if (next != NONE) world->joints.data[joint_of_edge(next)].previous_edge[side_of_edge(next)] = edge;
    world->joint_edges.data[slot] = edge;
    world->bodies.data[slot].joint_count++;
}

static void unlink_edge(World* world, int32_t edge) {
    Joint* joints = world->joints.data;
    int32_t slot = joints[joint_of_edge(edge)].bodies[side_of_edge(edge)];
    if (slot == NONE) return;
    int32_t next = joint_edge_next(world, edge);
    int32_t previous = joints[joint_of_edge(edge)].previous_edge[side_of_edge(edge)];
    if (next != NONE) joints[joint_of_edge(next)].previous_edge[side_of_edge(next)] = previous;
    if (previous != NONE) joints[joint_of_edge(previous)].next_edge[side_of_edge(previous)] = next;
    if (previous == NONE) world->joint_edges.data[slot] = next;
    world->bodies.data[slot].joint_count--;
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
    if (joint->flags & JOINT_A_DYNAMIC) world->bodies.data[joint->bodies[0]].joint_colors ^= bit;
    if (joint->flags & JOINT_B_DYNAMIC) world->bodies.data[joint->bodies[1]].joint_colors ^= bit;
}

// Lets the joint act if it can, and does not already.
static void resume(World* world, int32_t index) {
    Joint* joint = &world->joints.data[index];
    if ((joint->flags & JOINT_ACTS) || !world->joint_setups.data[index].options.enabled) return;
    uint32_t dynamic = 0;
    uint32_t taken = 0;
    for (int32_t side = 0; side < 2 && joint->bodies[side] != NONE; side++) {
        const Body* body = &world->bodies.data[joint->bodies[side]];
        if (!body->options.enabled) return;
        if (body->options.motion == CN_DYNAMIC) dynamic |= JOINT_A_DYNAMIC << side;
        taken |= body->joint_colors;
    }
    if (dynamic == 0) return;
    wake_bodies(world, joint);
    joint->flags |= dynamic | JOINT_MENDING;
    joint->color = (uint16_t)__builtin_ctz(~taken);
    toggle_color(world, joint);
    if (dynamic == JOINT_ACTS) islands_merge(world, joint->bodies[0], joint->bodies[1]);
    joint_update_activity(world, index);
}

static void suspend(World* world, int32_t index) {
    Joint* joint = &world->joints.data[index];
    if (!(joint->flags & JOINT_ACTS)) return;
    wake_bodies(world, joint);
    toggle_color(world, joint);
    if ((joint->flags & JOINT_ACTS) == JOINT_ACTS)
        world->islands.data[world->body_islands.data[joint->bodies[0]]].may_split = true;
    joint->flags = (joint->flags & ~(JOINT_ACTS | JOINT_STRAINED)) | JOINT_JUMPED;
    joint->impulse = joint->angular_impulse = vec3(0, 0, 0);
    joint->impulse_length = 0;
    if (!(joint->flags & JOINT_BROKEN)) joint->force = joint->torque = vec3(0, 0, 0);
    JointSetup* setup = &world->joint_setups.data[index];
    memset(setup->pull_impulses, 0, sizeof setup->pull_impulses);
    for (int32_t i = setup->first_axis; i != NONE; i = world->joint_axes.data[i].next) {
        memset(world->joint_axes.data[i].impulses, 0, sizeof world->joint_axes.data[i].impulses);
    }
    joint_update_activity(world, index);
}

static void set_flag(Joint* joint, uint32_t flag, bool on) {
    joint->flags = (uint16_t)(on ? joint->flags | flag : joint->flags & ~flag);
}

static void set_parting(World* world, Joint* joint, bool parting) {
    if (joint->bodies[1] == NONE || parting == ((joint->flags & JOINT_PARTS_BODIES) != 0)) return;
    set_flag(joint, JOINT_PARTS_BODIES, parting);
    int32_t a = joint->bodies[0];
    int32_t b = joint->bodies[1];
    int32_t pair = pair_find(world, a, b);
    if (pair != NONE) pair_destroy(world, pair);
    if (bodies_may_collide(world, a, b))
        proxy_forget_pairs(world, world->bodies.data[a].options.motion == CN_STATIC ? b : a);
}

// Brings all that follows from the joint's settings up to date.
static void apply_settings(World* world, int32_t index) {
    Joint* joint = &world->joints.data[index];
    JointSetup* setup = &world->joint_setups.data[index];
    const cn_JointOptions* options = &setup->options;
    JointNeeds needs = joint_needs(world, index);
    joint->plan = needs.plan;
    joint_refit(world, index);
    if (needs.counted_axis != setup->counted_axis) {
        setup->angle = 0;
        setup->counted_axis = needs.counted_axis;
        set_flag(joint, JOINT_JUMPED, false);
    }
    set_flag(joint, JOINT_MENDING, true);
    set_flag(joint, JOINT_DRIVEN, needs.driven);
    set_flag(joint, JOINT_BREAKABLE, options->break_force > 0 || options->break_torque > 0);
    set_parting(world, joint, options->enabled && !options->collide);
    if (options->enabled) {
        set_flag(joint, JOINT_BROKEN, false);
        resume(world, index);
    } else {
        suspend(world, index);
    }
    joint_update_activity(world, index);
}

static void store_axis(World* world, int32_t index, const cn_AxisDef* def) {
    int32_t found = joint_find_axis(world, index, (int32_t)def->axis);
    if (found == NONE) {
        found = slots_take(&world->axis_slots);
        world->joint_axes.data[found] = (JointAxis){.next = world->joint_setups.data[index].first_axis};
        world->joint_setups.data[index].first_axis = found;
    }
    world->joint_axes.data[found].def = *def;
}

int32_t joint_create(World* world, int32_t slot_a, int32_t slot_b, const cn_JointDef* def) {
    if (!joints_reserve(world, def->axis_count < CN_AXIS_COUNT ? (int32_t)def->axis_count : CN_AXIS_COUNT)) return NONE;
    int32_t index = slots_take(&world->joint_slots);
    cn_JointId id = ++world->last_joint_id;
    id_map_add(&world->joint_ids, id, index);
    world->joints.data[index] = (Joint){.bodies = {slot_a, slot_b},
                                        .next_edge = {NONE, NONE},
                                        .previous_edge = {NONE, NONE},
                                        .id = id,
                                        .active_index = NONE};
    world->joint_setups.data[index] =
        (JointSetup){.options = def->options, .first_axis = NONE, .counted_axis = NONE, .kind = def->kind};
    link_edge(world, 2 * index);
    link_edge(world, 2 * index + 1);
    joint_place_frames(world, index, def);

    if (def->kind == CN_JOINT_WHEEL) store_axis(world, index, &(cn_AxisDef){.axis = CN_AXIS_STEER});
    if (def->kind == CN_JOINT_DISTANCE) {
        float length = vec3_length(position_sub(def->point_a, def->point_b));
        store_axis(world, index, &(cn_AxisDef){.axis = CN_AXIS_DISTANCE, .min = length, .max = length});
    }
    for (uint32_t i = 0; i < def->axis_count; i++) store_axis(world, index, &def->axes[i]);
    apply_settings(world, index);
    return index;
}

void joint_destroy(World* world, int32_t index) {
    Joint* joint = &world->joints.data[index];
    suspend(world, index);
    set_parting(world, joint, false);
    unlink_edge(world, 2 * index);
    unlink_edge(world, 2 * index + 1);
    for (int32_t i = world->joint_setups.data[index].first_axis; i != NONE; i = world->joint_axes.data[i].next)
        slots_free(&world->axis_slots, i);
    id_map_remove(&world->joint_ids, joint->id);
    joint->id = 0;
    slots_free(&world->joint_slots, index);
}

void joint_set_options(World* world, int32_t index, const cn_JointOptions* options) {
    world->joint_setups.data[index].options = *options;
    apply_settings(world, index);
    if (options->enabled) wake_bodies(world, &world->joints.data[index]);
}

bool joint_set_axis(World* world, int32_t index, const cn_AxisDef* def) {
    if (!slots_reserve(&world->allocator, world->axis_slots, world->joint_axes, 1)) return false;
    store_axis(world, index, def);
    joint_set_options(world, index, &world->joint_setups.data[index].options);
    return true;
}

void joint_break(World* world, int32_t index) {
    world->joints.data[index].flags |= JOINT_BROKEN;
    world->joint_setups.data[index].options.enabled = false;
    apply_settings(world, index);
    array_push(world->broken, world->joints.data[index].id);
}

void body_suspend_joints(World* world, int32_t slot) {
    for (int32_t edge = world->joint_edges.data[slot]; edge != NONE; edge = joint_edge_next(world, edge))
        suspend(world, joint_of_edge(edge));
}

void body_resume_joints(World* world, int32_t slot) {
    for (int32_t edge = world->joint_edges.data[slot]; edge != NONE; edge = joint_edge_next(world, edge))
        resume(world, joint_of_edge(edge));
}

void body_refit_joints(World* world, int32_t slot, bool teleported) {
    for (int32_t edge = world->joint_edges.data[slot]; edge != NONE; edge = joint_edge_next(world, edge)) {
        joint_refit(world, joint_of_edge(edge));
        if (teleported) world->joints.data[joint_of_edge(edge)].flags |= JOINT_JUMPED | JOINT_MENDING;
    }
}

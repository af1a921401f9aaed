#define CN_OPTIMIZE_FOR_SPEED

#include "solver/joints/transfer.h"

#include "solver/joints/elements.h"
#include "solver/joints/point.h"
#include "solver/joints/slack.h"
#include "solver/joints/transmitting.h"
#include "world/joints/frames.h"

ASSERT_LANE(Joint, impulse, 3, impulse_length);

// In bundles. The joints of this many are prefetched at a time. More would not fit the first-level cache.
// Benchmark: ragdolls.
#define FETCHED_BUNDLES 8

// Fills an empty lane: it has no bodies.
static const Joint NO_JOINT = {.bodies = {NONE, NONE}};

// A side that is not awake has no arm, and its centre is taken to be at its frame.
INLINE Position side_center(const SolverBodies* bodies, int32_t index, int32_t side, int32_t* solver_body) {
    const World* world = bodies->world;
    int32_t slot = world->joints.records.data[index].bodies[side];
    *solver_body = kinematic_index(bodies, slot);
    if (*solver_body == NONE) *solver_body = slot == NONE ? 0 : world->work.solver_indices.data[slot];
    return *solver_body == 0 ? joint_point(world, index, side) : world->bodies.placements.data[slot].center;
}

INLINE void prepare_side(const SolverBodies* bodies, F4x4 arms, JointSide* side) {
    I4 indices;
    memcpy(&indices, side->bodies, sizeof indices);
    side->local_arm = wide3_keep(indices != 0, wide3_from(arms));

    gather_responses(bodies->steadied, side->bodies, &side->inverse_mass, &side->inverse_inertia);
}

static void prepare_bundle(const JointSolver* solver, const JointLayout* layout, JointBundle* bundle) {
    const SolverBodies* bodies = solver->bodies;
    const World* world = bodies->world;
    const Joint* lanes[LANES];
    F4 offsets[LANES];
    bundle->dynamic[0] = bundle->dynamic[1] = 0;
    for (int32_t lane = 0; lane < LANES; lane++) {
        int32_t index = layout->members[lane];
        lanes[lane] = index == NONE ? &NO_JOINT : &world->joints.records.data[index];
        bundle->a.bodies[lane] = bundle->b.bodies[lane] = 0;
        offsets[lane] = f4(0);
        if (index == NONE) continue;
        Position center_a = side_center(bodies, index, 0, &bundle->a.bodies[lane]);
        offsets[lane] = row_from_vec3(position_sub(center_a, side_center(bodies, index, 1, &bundle->b.bodies[lane])));
        bundle->dynamic[0] |= (uint32_t)((lanes[lane]->flags & JOINT_A_DYNAMIC) != 0) << lane;
        bundle->dynamic[1] |= (uint32_t)((lanes[lane]->flags & JOINT_B_DYNAMIC) != 0) << lane;
    }
    bundle->start_offset = wide3_from(f4_transpose(offsets[0], offsets[1], offsets[2], offsets[3]));
    prepare_side(bodies, f4_gather(lanes, arms[0]), &bundle->a);
    prepare_side(bodies, f4_gather(lanes, arms[1]), &bundle->b);

    bundle->impulse = wide3_from(f4_gather(lanes, impulse));
    bundle->total_impulse = WIDE3_ZERO;
    bundle->softness = solver->softness[layout->method == JOINTS_BY_MORE_PASSES];
    if (layout->plan.group == GROUP_POINT) {
        bundle->elements = NULL;
        point_follow_bodies(bodies, bundle, false);
    } else {
        elements_lay_out(layout->elements, layout->plan);
        bundle->elements = (JointElements*)layout->elements;
        elements_prepare(bodies, layout, bundle->elements);
        bundle->elements->k.angular = wide_sym3_add(bundle->a.inverse_inertia, bundle->b.inverse_inertia);
        bundle->elements->transmissions = layout->transmissions;
        if (layout->transmits) transmissions_prepare(bodies, layout);
        elements_follow_bodies(bodies, bundle, FOLLOW_MASSES);
        elements_aim_springs(bodies, bundle, AIM_ALL);
    }
}

// How many lanes have a setup that preparing them reads.
INLINE int32_t lanes_with_setups(const JointLayout* bundle) {
    int32_t count = 0;
    while (count < LANES && bundle->members[count] != NONE && bundle->plan.group != GROUP_POINT) count++;
    return count;
}

// Prefetches what preparing will read, so that the cache misses overlap. Axes are found through setups, so they come
// second.
static void fetch_setups(const World* world, const JointLayout* layouts, int32_t count) {
    for (const JointLayout* bundle = layouts; bundle < layouts + count; bundle++) {
        for (int32_t lane = 0, lanes = lanes_with_setups(bundle); lane < lanes; lane++) {
            memory_fetch(&world->joints.records.data[bundle->members[lane]], sizeof(Joint));
            memory_fetch(&world->joints.setups.data[bundle->members[lane]], sizeof(JointSetup));
        }
    }
    for (const JointLayout* bundle = layouts; bundle < layouts + count; bundle++) {
        for (int32_t lane = 0, lanes = lanes_with_setups(bundle); lane < lanes; lane++) {
            int32_t axis = world->joints.setups.data[bundle->members[lane]].first_axis;
            for (; axis != NONE; axis = world->joints.axes.data[axis].next)
                memory_fetch(&world->joints.axes.data[axis], sizeof(JointAxis));
        }
    }
}

void joint_bundles_prepare(void* context, int32_t begin, int32_t end) {
    const JointSolver* solver = context;
    for (int32_t i = begin; i < end; i++) {
        if ((i - begin) % FETCHED_BUNDLES == 0)
            fetch_setups(solver->bodies->world, &solver->layouts[i],
                         end - i < FETCHED_BUNDLES ? end - i : FETCHED_BUNDLES);
        prepare_bundle(solver, &solver->layouts[i], &solver->bundles[i]);
    }
}

// The 1-norm, which is never less than the length, and has no squares to overflow.
INLINE F4 bounding_length(Wide3 v) {
    return f4_abs(v.x) + f4_abs(v.y) + f4_abs(v.z);
}

INLINE F4 stored_length(Wide3 v) {
    Wide3 unit = wide3_scale(v, f4_invert_positive(bounding_length(v)));
    return f4_stored(bounding_length(v) * f4_sqrt(wide3_dot(unit, unit)));
}

INLINE F4x4 stored_rows(Wide3 v, F4 fourth) {
    return f4_transpose(f4_stored(v.x), f4_stored(v.y), f4_stored(v.z), fourth);
}

NOT_INLINED static bool exceeds(const Wide3* load, int32_t lane, float limit) {
    return limit > 0 && stored_length(*load)[lane] > limit;
}

static void store_bundle(JointSolver* solver, const JointLayout* layout, const JointBundle* bundle) {
    World* world = solver->bodies->world;
    const JointElements* elements = bundle->elements;
    if (elements != NULL) elements_store(world, layout, elements);
    float per_second = 1 / solver->bodies->dt;
    F4x4 impulses = stored_rows(bundle->impulse, stored_length(bundle->impulse));
    uint32_t flags = layout->method == JOINTS_DIRECTLY ? JOINT_IN_MECHANISM : solver->stored_flags;
    uint32_t slack = solver->bodies->methods == NULL || layout->method == JOINTS_BY_MORE_PASSES
                         ? 0
                         : slack_lanes(solver, layout, bundle);
    uint32_t sagging = layout->method == JOINTS_BY_MORE_PASSES ? sagging_joint_lanes(solver, bundle) : 0;
    Wide3 force = wide3_scale(bundle->total_impulse, f4(per_second));
    Wide3 torque = elements == NULL ? WIDE3_ZERO : wide3_scale(elements->total_angular_impulse, f4(per_second));
    F4x4 forces = stored_rows(force, f4(0));
    F4x4 angular_impulses = elements == NULL ? (F4x4){0} : stored_rows(elements->angular_impulse, f4(0));
    F4x4 torques = elements == NULL ? (F4x4){0} : stored_rows(torque, f4(0));
    F4 arm_lengths = f4_staged(f4_stored(wide3_length(bundle->b.arm)));
    for (int32_t lane = 0; lane < LANES && layout->members[lane] != NONE; lane++) {
        int32_t index = layout->members[lane];
        Joint* joint = &world->joints.records.data[index];
        f4_store((char*)joint + offsetof(Joint, impulse), impulses.row[lane]);
        joint->force = vec3_from_row(forces.row[lane]);
        joint->angular_impulse = vec3_from_row(angular_impulses.row[lane]);
        joint->torque = vec3_from_row(torques.row[lane]);
        uint32_t history = flags | (slack >> lane & 1 ? JOINT_SLACK : 0) | (sagging >> lane & 1 ? JOINT_SAGS : 0) |
                           (flags & JOINT_EXACT ? joint->flags & JOINT_SAGS : 0);
        if (history != (joint->flags & JOINT_HISTORY))
            world->joints.active.data[joint->active_index].flags = (uint16_t)history;
        joint->flags = (joint->flags & ~(JOINT_JUMPED | JOINT_HISTORY)) | history;
        if (elements != NULL) {
            joint->arms[1].length = arm_lengths[lane];
            if (layout->transmits) transmission_store(world, &layout->transmissions[lane]);
        }
        const cn_JointOptions* options = &world->joints.setups.data[index].options;
        if ((joint->flags & JOINT_BREAKABLE) &&
            (exceeds(&force, lane, options->break_force) || exceeds(&torque, lane, options->break_torque))) {
            joint->flags |= JOINT_BROKEN;
            solver->overloaded = true;
        }
    }
}

void joint_bundles_store(void* context, int32_t begin, int32_t end) {
    JointSolver* solver = context;
    for (int32_t i = begin; i < end; i++) store_bundle(solver, &solver->layouts[i], &solver->bundles[i]);
}

#include "solver/joints/seating.h"

#include "solver/joints/parts.h"

static void seat(JointSolver* solver, int32_t place, ActiveJoint active) {
    JointSeats* seats = &solver->seats[place / LANES];
    seats->strained = active.strained;
    seats->plan.group = active.plan.group;
    seats->members[place % LANES] = active.joint;
    seats->plan.locks |= active.plan.locks;
    seats->plan.axes |= active.plan.axes;
    seats->plan.pulls |= active.plan.pulls;
}

// Joints without a colour may share bodies, so each has a bundle to itself, and their order matters.
static bool seat_overflow(World* world, JointSolver* solver) {
    if (solver->overflow.count == 0) return true;
    if (!array_renew(&world->allocator, world->keys, solver->overflow.count)) return false;
    const ActiveJoint* active = world->active_joints.data;
    for (int32_t i = 0; i < world->active_joints.count; i++) {
        if (active[i].color == OVERFLOW_COLOR)
            array_push(world->keys, (SortEntry){world->joints.data[active[i].joint].id, i, 0});
    }
    sort_entries(world->keys.data, world->keys.count);
    for (int32_t i = 0; i < world->keys.count; i++)
        seat(solver, (solver->overflow.first + i) * LANES, active[world->keys.data[i].value]);
    return true;
}

// Turns the counts of each group into where its first joint goes. Those that only hold a point keep to themselves.
static BundleRange allot_bundles(JointSolver* solver, int32_t groups[GROUP_COUNT]) {
    int32_t first = solver->bundle_count;
    int32_t place = first * LANES;
    for (int32_t group = 0; group < GROUP_COUNT; group++) {
        int32_t size = groups[group];
        if (group == GROUP_POINT || size >= LANES) place = (place + LANES - 1) / LANES * LANES;
        groups[group] = place;
        place += size;
    }
    solver->bundle_count = (place + LANES - 1) / LANES;
    return (BundleRange){first, solver->bundle_count - first};
}

static bool find_room(World* world, JointSolver* solver) {
    int64_t used = 0;
    carve(NULL, &used, solver->bundle_count, sizeof(JointBundle));
    for (JointSeats* seats = solver->seats; seats < solver->seats + solver->bundle_count; seats++) {
        if (seats->plan.group == GROUP_POINT) continue;
        seats->parts = (int32_t)used;
        used += parts_lay_out(NULL, seats->plan);
    }
    if (!array_renew(&world->allocator, world->joint_scratch, used)) return false;
    solver->bundles = (JointBundle*)world->joint_scratch.data;
    return true;
}

// A counting sort by colour, strain and group.
bool joints_seat(World* world, JointSolver* solver) {
    const ActiveJoint* active = world->active_joints.data;
    int32_t count = world->active_joints.count;
    int32_t next[COLOR_COUNT][2][GROUP_COUNT] = {{{0}}};
    uint32_t used_colors = 0;
    int32_t overflowing = 0;
    for (int32_t i = 0; i < count; i++) {
        next[active[i].color][active[i].strained][active[i].plan.group]++;
        used_colors |= 1U << active[i].color;
        overflowing += active[i].color == OVERFLOW_COLOR;
    }
    for (used_colors &= ORDINARY_COLORS; used_colors != 0; used_colors &= used_colors - 1) {
        BundleRange plain = allot_bundles(solver, next[__builtin_ctz(used_colors)][false]);
        BundleRange strained = allot_bundles(solver, next[__builtin_ctz(used_colors)][true]);
        solver->strained[solver->color_count] = strained;
        solver->colors[solver->color_count++] = (BundleRange){plain.first, plain.count + strained.count};
    }
    solver->overflow = (BundleRange){solver->bundle_count, overflowing};
    solver->bundle_count += overflowing;

    int64_t lines = 0;
    carve(NULL, &lines, solver->bundle_count, sizeof(JointSeats));
    if (!array_renew(&world->allocator, world->joint_seating, lines)) return false;
    solver->seats = (JointSeats*)world->joint_seating.data;
    for (int32_t i = 0; i < solver->bundle_count; i++)
        solver->seats[i] = (JointSeats){.members = {NONE, NONE, NONE, NONE}};
    for (int32_t i = 0; i < count; i++) {
        if (active[i].color != OVERFLOW_COLOR)
            seat(solver, next[active[i].color][active[i].strained][active[i].plan.group]++, active[i]);
    }
    return seat_overflow(world, solver) && find_room(world, solver);
}

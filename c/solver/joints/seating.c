#include "solver/joints/seating.h"

#include "solver/joints/elements.h"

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
static void seat_overflow(const World* world, Selection joints, SortEntry* order, JointSolver* solver) {
    const ActiveJoint* active = world->active_joints.data;
    for (int32_t i = 0, count = 0; count < solver->overflow.count; i++) {
        int32_t place = selected(joints, i);
        if (active[place].color == OVERFLOW_COLOR)
            order[count++] = (SortEntry){world->joints.data[active[place].joint].id, place, 0};
    }
    sort_entries(order, solver->overflow.count);
    for (int32_t i = 0; i < solver->overflow.count; i++)
        seat(solver, (solver->overflow.first + i) * LANES, active[order[i].value]);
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

// A counting sort by colour, strain and group.
void joints_seat(const World* world, Selection joints, Room* room, JointSolver* solver) {
    int32_t next[COLOR_COUNT][2][GROUP_COUNT] = {{{0}}};
    uint32_t used_colors = 0;
    int32_t overflowing = 0;
    for (int32_t i = 0; i < joints.count; i++) {
        ActiveJoint active = world->active_joints.data[selected(joints, i)];
        next[active.color][active.strained][active.plan.group]++;
        used_colors |= 1U << active.color;
        overflowing += active.color == OVERFLOW_COLOR;
    }
    for (used_colors &= ORDINARY_COLORS; used_colors != 0; used_colors &= used_colors - 1) {
        BundleRange plain = allot_bundles(solver, next[__builtin_ctz(used_colors)][false]);
        BundleRange strained = allot_bundles(solver, next[__builtin_ctz(used_colors)][true]);
        solver->strained[solver->color_count] = strained;
        solver->colors[solver->color_count++] = (BundleRange){plain.first, plain.count + strained.count};
    }
    solver->overflow = (BundleRange){solver->bundle_count, overflowing};
    solver->bundle_count += overflowing;

    solver->bundles = room_take(room, solver->bundle_count, sizeof(JointBundle));
    solver->seats = room_take(room, solver->bundle_count, sizeof(JointSeats));
    SortEntry* order = room_take(room, overflowing, sizeof *order);
    if (solver->seats == NULL || order == NULL) return;
    JointSeats* const end = solver->seats + solver->bundle_count;
    for (JointSeats* seats = solver->seats; seats < end; seats++)
        *seats = (JointSeats){.members = {NONE, NONE, NONE, NONE}};
    for (int32_t i = 0; i < joints.count; i++) {
        ActiveJoint active = world->active_joints.data[selected(joints, i)];
        if (active.color != OVERFLOW_COLOR)
            seat(solver, next[active.color][active.strained][active.plan.group]++, active);
    }
    seat_overflow(world, joints, order, solver);
    for (JointSeats* seats = solver->seats; seats < end; seats++) {
        if (seats->plan.group != GROUP_POINT)
            seats->elements = room_take(room, elements_lay_out(NULL, seats->plan), CACHE_LINE);
    }
}

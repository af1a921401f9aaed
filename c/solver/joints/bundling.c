#define CN_OPTIMIZE_FOR_SPEED

#include "solver/joints/bundling.h"

#include "solver/joints/elements.h"
#include "solver/joints/transmitting.h"

// The joints of mechanisms need no colours, and are sorted as if they had one more.
#define MECHANISM_COLOR COLOR_COUNT

INLINE int32_t method_of(const JointSolver* solver, const ActiveJoint* active) {
    const SolverBodies* bodies = solver->bodies;
    return bodies->methods == NULL ? JOINTS_BY_PASSES
                                   : bodies->methods[bodies->world->work.solver_indices.data[active->body] - 1];
}

INLINE int32_t color_of(const ActiveJoint* active, int32_t method) {
    return method == JOINTS_DIRECTLY ? MECHANISM_COLOR : active->color;
}

static void assign_lane(JointSolver* solver, int32_t place, ActiveJoint active) {
    JointLayout* layout = &solver->layouts[place / LANES];
    layout->method = method_of(solver, &active);
    layout->plan.group = active.plan.group;
    layout->members[place % LANES] = active.joint;
    layout->plan.locks |= active.plan.locks;
    layout->plan.axes |= active.plan.axes;
    layout->plan.pulls |= active.plan.pulls;
    layout->transmits |= kind_transmits(active.plan.group);
}

// Joints without a colour may share bodies, so each has a bundle to itself, and their order matters.
static void assign_overflow(const World* world, Selection joints, SortEntry* order, JointSolver* solver) {
    const ActiveJoint* active = world->joints.active.data;
    for (int32_t i = 0, count = 0; count < solver->overflow.count; i++) {
        int32_t place = selected(joints, i);
        if (color_of(&active[place], method_of(solver, &active[place])) == OVERFLOW_COLOR)
            order[count++] = (SortEntry){active[place].id, place, 0};
    }
    sort_entries(order, solver->overflow.count);
    for (int32_t i = 0; i < solver->overflow.count; i++)
        assign_lane(solver, (solver->overflow.first + i) * LANES, active[order[i].value]);
}

// Turns the count of each group into the lane of its first joint. Joints that only hold a point start a new bundle, so
// that they can take the short form.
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

// A counting sort by colour, method and group.
NOT_INLINED void bundle_joints(const World* world, Selection joints, Arena* arena, JointSolver* solver) {
    int32_t next[MECHANISM_COLOR + 1][2][GROUP_COUNT] = {{{0}}};
    uint64_t used_colors = 0;
    int32_t overflowing = 0;
    for (int32_t i = 0; i < joints.count; i++) {
        const ActiveJoint* active = &world->joints.active.data[selected(joints, i)];
        int32_t method = method_of(solver, active);
        int32_t color = color_of(active, method);
        next[color][method == JOINTS_BY_MORE_PASSES][active->plan.group]++;
        used_colors |= 1ULL << color;
        overflowing += color == OVERFLOW_COLOR;
    }
    solver->has_color_zero = used_colors & 1;
    for (used_colors &= ORDINARY_COLORS; used_colors != 0; used_colors &= used_colors - 1) {
        BundleRange plain = allot_bundles(solver, next[__builtin_ctzll(used_colors)][false]);
        BundleRange nets = solver->of_nets[solver->color_count] =
            allot_bundles(solver, next[__builtin_ctzll(used_colors)][true]);
        solver->colors[solver->color_count++] = (BundleRange){plain.first, plain.count + nets.count};
    }
    solver->overflow = (BundleRange){solver->bundle_count, overflowing};
    solver->bundle_count += overflowing;
    solver->of_mechanisms = allot_bundles(solver, next[MECHANISM_COLOR][false]);
    solver->mechanism_lanes = arena_take(arena, solver->of_mechanisms.count > 0 ? joints.count : 0, sizeof(int32_t));

    solver->bundles = arena_take(arena, solver->bundle_count, sizeof(JointBundle));
    solver->layouts = arena_take(arena, solver->bundle_count, sizeof(JointLayout));
    SortEntry* order = arena_take(arena, overflowing, sizeof *order);
    if (solver->layouts == NULL || order == NULL) return;
    JointLayout* const end = solver->layouts + solver->bundle_count;
    for (JointLayout* layout = solver->layouts; layout < end; layout++)
        *layout = (JointLayout){.members = {NONE, NONE, NONE, NONE}};
    for (int32_t i = 0; i < joints.count; i++) {
        ActiveJoint active = world->joints.active.data[selected(joints, i)];
        int32_t method = method_of(solver, &active);
        int32_t color = color_of(&active, method);
        int32_t* place = &next[color][method == JOINTS_BY_MORE_PASSES][active.plan.group];
        if (color == MECHANISM_COLOR) solver->mechanism_lanes[i] = *place;
        if (color != OVERFLOW_COLOR) assign_lane(solver, (*place)++, active);
    }
    assign_overflow(world, joints, order, solver);
    for (JointLayout* layout = solver->layouts; layout < end; layout++) {
        if (layout->plan.group != GROUP_POINT)
            layout->elements = arena_take(arena, elements_lay_out(NULL, layout->plan), CACHE_LINE);
        if (layout->transmits) layout->transmissions = arena_take(arena, LANES, sizeof(Transmission));
    }
}

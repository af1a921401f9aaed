#include "solver/joints/joint_solver.h"

#include "solver/joints/elements.h"
#include "solver/joints/point.h"
#include "solver/joints/seating.h"
#include "solver/joints/transfer.h"
#include "world/joints/joints.h"
#include "world/tolerances.h"

#define BUNDLE_GRAIN 16

// Locks and limits are damped springs, like contacts.
#define HERTZ_PER_SUB_STEP 22.5F
#define MAX_HERTZ_PER_SUB_STEP_RATE 0.376F
#define DAMPING_RATIO 5.0F

// A load travels one joint a pass. Where it has far to go, closing errors sooner than it arrives feeds a bounce, and a
// chain never comes to rest. So strained joints close them slowly, at the same stiffness, and get more passes.
#define STRAINED_DAMPING_RATIO 20.0F
#define STRAINED_PUSHES 3

static void run(JointSolver* solver, Task* task, BundleRange range) {
    solver->first = range.first;
    batch_run(solver->bodies, task, solver, range.count, BUNDLE_GRAIN);
}

void joints_lay_out(JointSolver* solver, const SolverBodies* bodies, Selection joints, Room* room) {
    solver->bodies = bodies;
    solver->stored_flags = 0;
    solver->bundle_count = solver->color_count = solver->overflow.count = 0;
    atomic_init(&solver->overloaded, false);
    if (bodies->has_joints) joints_seat(bodies->world, joints, room, solver);
}

void joints_prepare(JointSolver* solver) {
    const SolverBodies* bodies = solver->bodies;
    const World* world = bodies->world;
    if (!bodies->has_joints) return;
    float wanted = world->settings.joint_hertz;
    if (wanted < 0) wanted = HERTZ_PER_SUB_STEP * (float)world->settings.sub_steps;
    float hertz = min_f(wanted, MAX_HERTZ_PER_SUB_STEP_RATE / bodies->h);
    solver->softness[false] = softness(hertz, DAMPING_RATIO, bodies->h);
    solver->softness[true] = softness(hertz, STRAINED_DAMPING_RATIO, bodies->h);
    solver->inverse_h = 1 / bodies->h;
    solver->closing_speed = PUSH_OUT_SPEED * speed_unit(world);
    solver->straining_speed = STRAINING_ACCELERATION * speed_unit(world) * bodies->h;

    bodies->rotations[0] = (F4){0, 0, 0, 1};
    run(solver, joint_bundles_prepare, (BundleRange){0, solver->bundle_count});
}

void joints_run(JointSolver* solver, Task* pass) {
    if (solver->overflow.count > 0) {
        solver->first = solver->overflow.first;
        pass(solver, 0, solver->overflow.count);
    }
    for (int32_t i = 0; i < solver->color_count; i++) run(solver, pass, solver->colors[i]);
}

void joints_push_strained(JointSolver* solver) {
    for (int32_t pass = 0; pass < STRAINED_PUSHES; pass++) {
        for (int32_t i = 0; i < solver->color_count; i++) run(solver, joints_push, solver->strained[i]);
    }
}

void joints_warm_start(void* context, int32_t begin, int32_t end) {
    const JointSolver* solver = context;
    const JointBundle* bundles = solver->bundles + solver->first;
    for (const JointBundle* bundle = bundles + begin; bundle < bundles + end; bundle++) {
        joint_apply(solver->bodies->states, bundle, bundle->impulse,
                    bundle->elements == NULL ? NULL : &bundle->elements->angular_impulse);
    }
}

void joints_push(void* context, int32_t begin, int32_t end) {
    const JointSolver* solver = context;
    JointBundle* bundles = solver->bundles + solver->first;
    for (JointBundle* bundle = bundles + begin; bundle < bundles + end; bundle++) {
        if (bundle->elements == NULL) {
            point_push(solver, solver->bodies->states, bundle);
        } else {
            elements_push(solver, bundle);
        }
    }
}

void joints_relax(void* context, int32_t begin, int32_t end) {
    const JointSolver* solver = context;
    JointBundle* bundles = solver->bundles + solver->first;
    for (JointBundle* bundle = bundles + begin; bundle < bundles + end; bundle++) {
        if (bundle->elements == NULL) {
            point_relax(solver, solver->bodies->states, bundle);
        } else {
            elements_relax(solver, bundle);
        }
        bundle->total_impulse = wide3_add(bundle->total_impulse, bundle->impulse);
    }
}

void joints_store(JointSolver* solver) {
    if (solver->bundle_count > 0) run(solver, joint_bundles_store, (BundleRange){0, solver->bundle_count});
}

bool joints_break_overloaded(World* world) {
    if (!array_renew(&world->allocator, world->keys, world->active_joints.count)) return false;
    for (int32_t i = 0; i < world->active_joints.count; i++) {
        int32_t index = world->active_joints.data[i].joint;
        if (world->joints.data[index].flags & JOINT_BROKEN)
            array_push(world->keys, (SortEntry){world->joints.data[index].id, index, 0});
    }
    sort_entries(world->keys.data, world->keys.count);
    for (int32_t i = 0; i < world->keys.count; i++) joint_break(world, world->keys.data[i].value);
    return true;
}

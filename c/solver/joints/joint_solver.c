#include "solver/joints/joint_solver.h"

#include "solver/joints/bundling.h"
#include "solver/joints/elements.h"
#include "solver/joints/point.h"
#include "solver/joints/transfer.h"
#include "world/joints/joints.h"
#include "world/tolerances.h"

// In bundles: the least work that is worth a block of its own.
// Benchmark: joint-grid.
#define BUNDLE_GRAIN 16

// In passes, locks and limits are damped springs, like contacts. A load travels one joint a pass, so over a long way
// the impulses lag, and closing errors sooner than they arrive would feed a swing. With n pushes and one relaxing pass,
// no mode can grow if (h ω)² <= n + 1.
//
// Pushes in each sub-step of a net. With fewer, its springs would have to be softer, and it would stretch.
// Test: physics/nets "swings from level".
#define NET_PUSHES 4
// The greatest (h ω)² of a tree, which has one push. Above this, its swings would grow.
// Test: physics/ragdoll "stops bobbing".
#define TREE_STIFFNESS 2.0F
// The greatest (h ω)² of a net. A net has modes slow enough to grow at the very edge of the bound, so it keeps clear.
// Test: physics/nets "hangs all but still stays so".
#define NET_STIFFNESS (0.88F * (NET_PUSHES + 1))
// In steps a second. By default the springs have their greatest stiffness at this rate, and keep that frequency in
// shorter steps, so that their give does not depend on the step. At a lower rate, a net would stretch.
// Test: physics/nets "swings from level".
#define USUAL_STEP_RATE 60.0F
// The damping ratio ζ of a net's springs. It is far over critical, so that a net's slow modes do not grow.
// Test: physics/nets "hangs all but still stays so".
#define NET_DAMPING_RATIO 40.0F

// `stiffness` is the greatest (h ω)².
static Softness passes_softness(const SolverBodies* bodies, float stiffness, float damping_ratio) {
    const cn_WorldDef* settings = &bodies->world->settings;
    float most = sqrtf(stiffness) / (float)(2 * PI);
    float hertz =
        settings->joint_hertz < 0 ? most * USUAL_STEP_RATE * (float)settings->sub_steps : settings->joint_hertz;
    return softness(min_f(hertz, most / bodies->h), damping_ratio, bodies->h);
}

static void run(JointSolver* solver, Task* task, BundleRange range) {
    solver->first = range.first;
    batch_run(solver->bodies, task, solver, range.count, BUNDLE_GRAIN);
}

void joints_lay_out(JointSolver* solver, const SolverBodies* bodies, Selection joints, Arena* arena) {
    solver->bodies = bodies;
    solver->stored_flags = 0;
    solver->bundle_count = solver->color_count = solver->overflow.count = solver->of_mechanisms.count = 0;
    atomic_init(&solver->overloaded, false);
    if (bodies->has_joints) bundle_joints(bodies->world, joints, arena, solver);
}

void joints_prepare(JointSolver* solver) {
    const SolverBodies* bodies = solver->bodies;
    const World* world = bodies->world;
    if (!bodies->has_joints) return;
    solver->softness[JOINTS_BY_PASSES] = passes_softness(bodies, TREE_STIFFNESS, JOINT_DAMPING_RATIO);
    solver->softness[JOINTS_BY_MORE_PASSES] = passes_softness(bodies, NET_STIFFNESS, NET_DAMPING_RATIO);
    solver->inverse_h = 1 / bodies->h;
    solver->closing_speed = PUSH_OUT_SPEED * speed_unit(world);

    bodies->rotations[0] = (F4){0, 0, 0, 1};
    run(solver, joint_bundles_prepare, (BundleRange){0, solver->bundle_count});
}

static void warm_start(void* context, int32_t begin, int32_t end) {
    const JointSolver* solver = context;
    const JointBundle* bundles = solver->bundles + solver->first;
    for (const JointBundle* bundle = bundles + begin; bundle < bundles + end; bundle++) {
        joint_apply(solver->bodies->states, bundle, bundle->impulse,
                    bundle->elements == NULL ? NULL : &bundle->elements->angular_impulse);
    }
}

static void push(void* context, int32_t begin, int32_t end) {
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

static void relax(void* context, int32_t begin, int32_t end) {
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

static void measure(void* context, int32_t begin, int32_t end) {
    const JointSolver* solver = context;
    JointBundle* bundles = solver->bundles + solver->first;
    for (JointBundle* bundle = bundles + begin; bundle < bundles + end; bundle++) {
        if (bundle->elements == NULL) {
            point_measure(solver->bodies, bundle, false);
        } else {
            elements_follow_bodies(solver->bodies, bundle, FOLLOW_MEASURES);
            elements_aim_springs(solver->bodies, bundle, AIM_SPRINGS);
        }
    }
}

// How a pass goes over the colours.
enum {
    PASS_NETS = 1,      // Only the joints of nets.
    PASS_BACKWARD = 2,  // From the last colour to the first.
    PASS_RETURNING = 4, // It leaves out the nets' joints of colour 0, which were the last to be pushed.
};

// Joints without a colour come after the others, one at a time.
static void run_by_color(JointSolver* solver, Task* pass, uint32_t manner) {
    int32_t count = solver->color_count + solver->overflow.count;
    for (int32_t turn = 0; turn < count; turn++) {
        int32_t i = manner & PASS_BACKWARD ? count - 1 - turn : turn;
        if (i < solver->color_count) {
            BundleRange range = (manner & PASS_NETS ? solver->of_nets : solver->colors)[i];
            if (i == 0 && (manner & PASS_RETURNING) && solver->has_color_zero) range.count -= solver->of_nets[0].count;
            if (range.count > 0) run(solver, pass, range);
            continue;
        }
        solver->first = solver->overflow.first + i - solver->color_count;
        if (!(manner & PASS_NETS) || solver->layouts[solver->first].method == JOINTS_BY_MORE_PASSES) pass(solver, 0, 1);
    }
}

void joints_warm_start(JointSolver* solver) {
    run_by_color(solver, warm_start, 0);
}

// Passes that all went one way would hand an error round each loop, and it would grow.
void joints_push(JointSolver* solver) {
    for (int32_t left = NET_PUSHES; left > 0; left -= 2) {
        run_by_color(solver, push, PASS_NETS | PASS_BACKWARD);
        run_by_color(solver, push, PASS_RETURNING | (left > 2 ? PASS_NETS : 0));
    }
}

void joints_relax(JointSolver* solver) {
    run_by_color(solver, relax, PASS_BACKWARD);
    if (solver->of_mechanisms.count > 0) run(solver, measure, solver->of_mechanisms);
}

void joints_store(JointSolver* solver) {
    if (solver->bundle_count > 0) run(solver, joint_bundles_store, (BundleRange){0, solver->bundle_count});
}

NOT_INLINED bool joints_break_overloaded(World* world) {
    if (!array_renew(&world->allocator, world->work.keys, world->joints.active.count)) return false;
    for (int32_t i = 0; i < world->joints.active.count; i++) {
        int32_t index = world->joints.active.data[i].joint;
        if (world->joints.records.data[index].flags & JOINT_BROKEN)
            array_push(world->work.keys, (SortEntry){world->joints.records.data[index].id, index, 0});
    }
    sort_entries(world->work.keys.data, world->work.keys.count);
    for (int32_t i = 0; i < world->work.keys.count; i++) joint_break(world, world->work.keys.data[i].value);
    return true;
}

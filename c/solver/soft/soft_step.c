#include "solver/soft/soft_step.h"

#include "solver/soft/bundling.h"
#include "world/tolerances.h"

// The least work that is worth a block of its own, which is a microsecond or two.
#define BUNDLE_GRAIN 6
#define BODY_GROUP_GRAIN 16
#define INTEGRATION_GRAIN 256

// Contacts are heavily damped springs, which push overlap out without bouncing. Against a body that cannot give way
// they are twice as stiff. Stacks ring for longer as the frequency nears a quarter of the sub-step rate, and then never
// settle.
#define DAMPING_RATIO 10.0F
#define MAX_HERTZ_PER_SUB_STEP_RATE 0.167F
#define HERTZ_PER_SUB_STEP 9.0F // By default, so that more sub-steps make contacts stiffer.

// Without these extra passes, 100 kg dropped on 1 kg rebounds at half its speed and topples off, and a crate that lands
// across tiles skids.
#define STRAINED_PASSES 5

// Contacts that share a body must agree on a bounce, or together they would overshoot it.
#define BOUNCE_PASSES 3

static void run(const SoftStep* step, Task* task, void* context, int32_t count, int32_t grain) {
    batch_run(&step->bodies, task, context, count, grain);
}

static void run_ranges(SoftStep* step, Task* task, const BundleRange* ranges) {
    for (int32_t i = 0; i < step->color_count; i++) {
        if (ranges[i].count == 0) continue;
        step->contacts.first = ranges[i].first;
        run(step, task, &step->contacts, ranges[i].count, BUNDLE_GRAIN);
    }
}

static void run_by_color(SoftStep* step, Task* task) {
    step->contacts.first = step->overflow.first;
    if (step->overflow.count > 0) task(&step->contacts, 0, step->overflow.count);
    run_ranges(step, task, step->colors);
}

static void run_strained(SoftStep* step, Task* task) {
    for (int32_t i = 0; i < STRAINED_PASSES && (step->contact_flags & CONTACT_MAY_STRAIN); i++)
        run_ranges(step, task, step->strained);
}

bool soft_step_prepare(World* world, const Batch* batch, bool shared, Room* room, SoftStep* step) {
    float h = world->dt / (float)world->settings.sub_steps;
    float wanted = world->settings.contact_hertz;
    if (wanted < 0) wanted = HERTZ_PER_SUB_STEP * (float)world->settings.sub_steps;
    float hertz = min_f(wanted, MAX_HERTZ_PER_SUB_STEP_RATE / h);
    step->bodies = (SolverBodies){.world = world,
                                  .awake = batch->bodies,
                                  .count = batch->bodies.count,
                                  .has_joints = batch->joints.count > 0,
                                  .shared = shared,
                                  .dt = world->dt,
                                  .h = h};
    step->contacts = (SoftContacts){.bodies = &step->bodies,
                                    .between_dynamic = softness(hertz, DAMPING_RATIO, h),
                                    .against_fixed = softness(2 * hertz, 0.5F * DAMPING_RATIO, h),
                                    .inverse_h = 1 / h,
                                    .push_out_speed = PUSH_OUT_SPEED * speed_unit(world),
                                    .sticking_speed = STICKING_SPEED * speed_unit(world)};
    bodies_lay_out(&step->bodies, 0, room);
    joints_lay_out(&step->joints, &step->bodies, batch->joints, room);
    bundle_contacts(world, batch->contacts, room, step);
    if (!room_sufficed(room) || room->lines == NULL) return false;

    run(step, bodies_prepare, &step->bodies, body_group_count(&step->bodies), BODY_GROUP_GRAIN);
    run(step, soft_prepare, &step->contacts, step->bundle_count, BUNDLE_GRAIN);
    joints_prepare(&step->joints);
    return true;
}

void soft_step_solve(SoftStep* step) {
    SolverBodies* bodies = &step->bodies;
    for (uint32_t i = 0; i < bodies->world->settings.sub_steps; i++) {
        run(step, bodies_integrate_velocities, bodies, bodies->count, INTEGRATION_GRAIN);
        if (i == 0) {
            joints_run(&step->joints, joints_warm_start);
            run_by_color(step, soft_warm_start);
        }
        joints_run(&step->joints, joints_push);
        joints_push_strained(&step->joints);
        run_by_color(step, soft_push);
        run_strained(step, soft_push);
        run(step, bodies_integrate_positions, bodies, bodies->count, INTEGRATION_GRAIN);
        if (bodies->has_joints)
            run(step, bodies_integrate_rotations, bodies, body_group_count(bodies), INTEGRATION_GRAIN / LANES);
        joints_run(&step->joints, joints_relax);
        run_strained(step, soft_relax_normals);
        run_by_color(step, soft_relax);
    }
    for (int32_t i = 0; i < BOUNCE_PASSES && (step->contact_flags & CONTACT_BOUNCES); i++)
        run_by_color(step, soft_bounce);
    run(step, soft_store, &step->contacts, step->bundle_count, 4 * BUNDLE_GRAIN);
    joints_store(&step->joints);
}

void soft_step_finalize(SoftStep* step) {
    run(step, bodies_finalize, &step->bodies, body_group_count(&step->bodies), BODY_GROUP_GRAIN);
}

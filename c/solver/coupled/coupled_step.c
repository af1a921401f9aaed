#include "solver/coupled/coupled_step.h"

#include "solver/coupled/choice.h"
#include "solver/coupled/contact_terms.h"
#include "solver/coupled/contradiction.h"
#include "solver/coupled/joint_energy.h"
#include "solver/coupled/newton.h"
#include "solver/coupled/passes.h"
#include "solver/coupled/position_correction.h"
#include "solver/coupled/rest.h"
#include "solver/muting.h"
#include "world/graph/order.h"

// A factor. A jointed body may exceed its speed cap by this much before its island falls back to the soft solver, so
// that a motor which is set to the cap itself does not cause a fallback. With much more, a motor would move a body
// faster than its cap.
// Test: physics/coupled-extremes "moves a body at its speed cap".
#define CAP_ALLOWANCE 1.1

// A multiple of the island's momentum. No useful lever or wedge gives a contact so great an impulse, so beyond it the
// island counts as crushed. Without this bound, impulses would wind up and fire the bodies out.
// Test: api/abuse "a body crushed between kinematic walls is not fired out".
#define CRUSHING_FACTOR 100.0

typedef struct CoupledStep {
    SolverBodies bodies;
    Problem problem;
    PositionCorrection correction;
    JointTerms joints;
    SortEntry* order; // Of the contacts that are not muted.
    ContactTerm* contacts;
    int32_t contact_count;
    Six* moves; // The x that the bodies move by. Stopping changes only their final velocities.
} CoupledStep;

// Sums of doubles depend on their order, so everything is sorted.
static void sort_by_id(const World* world, Selection selection, bool joints, SortEntry* order) {
    for (int32_t i = 0; i < selection.count; i++) {
        int32_t place = selection.places[i];
        order[i] = (SortEntry){joints ? world->joints.records.data[world->joints.active.data[place].joint].id
                                      : world->bodies.histories.data[world->awake.bodies.data[place]].id,
                               place, 0};
    }
    sort_entries(order, selection.count);
    for (int32_t i = 0; i < selection.count; i++) selection.places[i] = order[i].value;
}

static bool sort_island(CoupledStep* step, const Batch* batch) {
    const World* world = step->bodies.world;
    step->order = arena_take(step->problem.arena, batch->bodies.count + batch->contacts.count + batch->joints.count,
                             sizeof(SortEntry));
    if (step->order == NULL) return false;
    sort_by_id(world, batch->bodies, false, step->order);
    sort_by_id(world, batch->joints, true, step->order);
    step->contact_count = 0;
    for (int32_t i = 0; i < batch->contacts.count; i++) {
        ActiveContact active = world->graph.active_contacts.data[batch->contacts.places[i]];
        if (!contact_is_muted(active)) step->order[step->contact_count++] = contact_order_entry(world, active.contact);
    }
    contacts_sort(world, step->order, step->contact_count);
    return true;
}

// A kinematic body may be joined to several islands, so each has its own copy, after its own bodies.
static void add_kinematic_bodies(SolverBodies* bodies, Selection joints) {
    const World* world = bodies->world;
    for (int32_t i = 0; i < 2 * joints.count; i++) {
        const Joint* joint = &world->joints.records.data[world->joints.active.data[joints.places[i / 2]].joint];
        int32_t slot = joint->bodies[i % 2];
        if (slot == NONE || (joint->flags & JOINT_A_DYNAMIC << i % 2) || !body_is_awake(world, slot) ||
            kinematic_index(bodies, slot) != NONE)
            continue;
        const BodyState* state = &world->bodies.states.data[slot];
        int32_t index = bodies->count + ++bodies->kinematic_count;
        bodies->slots[index - 1] = slot;
        bodies->states[index] =
            (SolverBody){row_from_vec3(state->velocity), row_from_vec3(state->angular_velocity), f4(0), f4(0)};
        bodies->responses[index] = bodies->steadied[index] = (Response){0};
        bodies->rotations[index] = f4_load(&state->rotation);
    }
}

static bool lay_out(CoupledStep* step, const Batch* batch) {
    const World* world = step->bodies.world;
    Problem* problem = &step->problem;
    int32_t terms = 0;
    int32_t rows = 0;
    for (int32_t i = 0; i < batch->contacts.count; i++) {
        uint32_t flags = world->graph.active_contacts.data[batch->contacts.places[i]].flags;
        terms += flags & CONTACT_ROLLS ? 2 : 1;
        rows += CONTACT_ROWS(flags);
    }
    joint_terms_count(world, batch->joints, &terms, &rows);

    joint_terms_lay_out(&step->joints, problem, batch->joints);
    step->contacts = arena_take(problem->arena, step->contact_count, sizeof(ContactTerm));
    step->moves = arena_take(problem->arena, batch->bodies.count + 1, sizeof(Six));
    bool fits = problem_lay_out(problem, terms, rows);
    position_correction_lay_out(&step->correction, problem, terms);
    problem->matrix_start = problem->arena->used;
    return fits && arena_sufficed(problem->arena);
}

static void prepare(CoupledStep* step, const Batch* batch) {
    World* world = step->bodies.world;
    Problem* problem = &step->problem;

    add_kinematic_bodies(&step->bodies, batch->joints);
    problem_prepare_nodes(problem);
    for (int32_t i = 0; i < step->contact_count; i++)
        contact_term_prepare(problem, &world->graph.contacts.data[step->order[i].payload], &step->contacts[i]);
    joint_terms_prepare(&step->joints);
    newton_start(problem);
}

static double follow(void* context) {
    CoupledStep* step = context;
    double change = joint_terms_follow(&step->joints);
    for (int32_t i = 0; i < step->contact_count; i++) change = max_d(change, contact_term_follow(&step->contacts[i]));
    return change;
}

static void record_moves(CoupledStep* step) {
    const Problem* problem = &step->problem;
    const Problem* corrected = step->correction.needed ? &step->correction.problem : NULL;
    for (int32_t i = 1; i <= step->bodies.count; i++) {
        step->moves[i] = problem->x[i];
        if (corrected != NULL) six_add_scaled(&step->moves[i], &corrected->x[i], 1);
    }
    for (ContactTerm* record = step->contacts; record < step->contacts + step->contact_count; record++) {
        contact_term_advance(problem, record, record->term);
        if (corrected != NULL)
            contact_term_advance(problem, record, corrected->terms + (record->term - problem->terms));
    }
}

// The first solve brought fast points up to the surfaces that they hit. This solve takes away their remaining speed of
// approach.
static Convergence stop(CoupledStep* step, Convergence before) {
    bool struck = false;
    for (int32_t i = 0; i < step->contact_count; i++) struck |= contact_term_stop(&step->problem, &step->contacts[i]);
    if (!struck) return before;
    for (int32_t i = 0; i < step->problem.term_count; i++) step->problem.terms[i].last_error = 0;
    return passes_run(&step->problem, 0, NULL, NULL) == FAILED ? FAILED : CONVERGED;
}

static bool anything_acts(const Problem* problem) {
    for (const Term* term = problem->terms; term < problem->terms + problem->term_count; term++) {
        if (term->row_impulses[0] != 0 || term->row_impulses[1] != 0 || term->row_impulses[2] != 0) return true;
    }
    return false;
}

INLINE F4 row_of(Vec3d base, Vec3d change) {
    return row_from_vec3(vec3d_round(vec3d_add(base, change)));
}

// Speed caps are not part of the problem, and slowing one jointed body alone would open its joints. So the soft solver
// takes an island in which a jointed body exceeds its cap.
static bool exceeds_speed_caps(const CoupledStep* step) {
    for (int32_t i = 1; i <= step->bodies.count; i++) {
        TermSide side = problem_solved_side(&step->problem, i);
        F4 factors = step->bodies.forcings[i].factors;
        if ((step->bodies.solve_flags[i - 1] & SOLVE_JOINTED) &&
            !(vec3d_length(side.velocity) <= CAP_ALLOWANCE * factors[2] &&
              vec3d_length(side.spin) <= CAP_ALLOWANCE * factors[3]))
            return true;
    }
    return false;
}

// A kinematic body can squeeze without limit. Exact impulses then wind up, and fire the bodies off when anything gives.
static bool is_crushed(const CoupledStep* step) {
    const Problem* problem = &step->problem;
    const World* world = step->bodies.world;
    for (const ContactTerm* record = step->contacts; record < step->contacts + step->contact_count; record++) {
        const Contact* contact = record->contact;
        if (contact_links_islands(contact)) continue;
        bool is_a = contact->flags & CONTACT_B_DYNAMIC;
        double speed = vec3_length(body_velocity_at(world, is_a ? contact->body_a : contact->body_b,
                                                    is_a ? contact->anchor_a : contact->anchor_b));
        double momentum = problem->mass * (speed + problem->start_speed + problem->fall_speed);
        if (speed > 0 && contact_term_load(record) > CRUSHING_FACTOR * momentum) return true;
    }
    return false;
}

// In n sub-steps a body falls (n + 1) / 2n as far as in one whole step. While no term acts on an island, it falls that
// shorter distance, so that it flies as it would under the soft solver.
static void move_bodies(const CoupledStep* step) {
    const Problem* problem = &step->problem;
    float sub_steps = (float)step->bodies.world->settings.sub_steps;
    float excess_fall_share = anything_acts(problem) ? 0 : (sub_steps - 1) / (2 * sub_steps);
    for (int32_t i = 1; i <= step->bodies.count; i++) {
        SolverBody* body = &step->bodies.states[i];
        const Forcing* forcing = &step->bodies.forcings[i];
        TermSide start = problem_side(problem, i, vec3(0, 0, 0));
        Vec3d velocity;
        Vec3d spin;
        node_velocities(&problem->nodes[i], &step->moves[i], &velocity, &spin);
        F4 moving = row_of(start.velocity, velocity) - excess_fall_share * forcing->velocity_gain;
        F4 turning = row_of(start.spin, spin) - excess_fall_share * forcing->spin_gain;
        bool capped = !(step->bodies.solve_flags[i - 1] & SOLVE_JOINTED);
        body->shift = step->bodies.dt * (capped ? capped_row(moving, forcing->factors[2]) : moving);
        body->turn = step->bodies.dt * (capped ? capped_row(turning, forcing->factors[3]) : turning);
        node_velocities(&problem->nodes[i], &problem->x[i], &velocity, &spin);
        body->velocity = row_of(start.velocity, velocity);
        body->spin = row_of(start.spin, spin);
    }
}

// False if the island must fall back to the soft solver.
static bool solve(CoupledStep* step, const Batch* batch, SolverReport* report) {
    Problem* problem = &step->problem;
    if (!lay_out(step, batch)) return false;
    prepare(step, batch);
    Convergence convergence = passes_run(problem, 0, follow, step);
    if (convergence == FAILED || exceeds_speed_caps(step) || is_crushed(step) ||
        joint_terms_swing_too_fast(&step->joints))
        return false;
    // Position correction may use up all the work that it is given, so half is set aside for stopping.
    int64_t set_aside = problem->work / 2;
    problem->work -= set_aside;
    position_correction_solve(&step->correction, problem);
    problem->work = set_aside + (problem->work > 0 ? problem->work : 0);
    if (!arena_sufficed(problem->arena)) return false;
    record_moves(step);
    convergence = stop(step, convergence);
    if (convergence == FAILED || exceeds_speed_caps(step) ||
        !joint_terms_settle_energy(&step->joints, step->correction.needed ? step->correction.problem.x : NULL))
        return false;

    move_bodies(step);
    if (joint_terms_come_apart(&step->joints)) return false;
    for (int32_t i = 0; i < step->contact_count; i++)
        contact_term_store(problem, &step->contacts[i], convergence == UNCHANGED);
    joint_terms_store(&step->joints, convergence == UNCHANGED);
    report->overloaded = step->joints.solver.overloaded;
    return true;
}

static void finish(CoupledStep* step, const Batch* batch, SolverReport* report) {
    World* world = step->bodies.world;
    for (int32_t i = 0; i < batch->contacts.count; i++) {
        ActiveContact active = world->graph.active_contacts.data[batch->contacts.places[i]];
        if (contact_is_muted(active)) contact_mute(&world->graph.contacts.data[active.contact]);
        contact_update_active(world, active.contact);
        report->has_events |= (active.flags & CONTACT_EVENTS) != 0;
    }
    bodies_finalize(&step->bodies, 0, body_group_count(&step->bodies));
}

bool coupled_step_run(World* world, const Batch* batch, Arena* arena, SolverReport* report) {
    if (!island_suits_coupled(world, batch) || island_contradicts_itself(world, batch, arena)) return false;
    CoupledStep step;
    step.bodies = (SolverBodies){.world = world,
                                 .awake = batch->bodies,
                                 .count = batch->bodies.count,
                                 .has_joints = batch->joints.count > 0,
                                 .dt = world->dt,
                                 .h = world->dt};
    step.problem = (Problem){.bodies = &step.bodies,
                             .speed_unit = speed_unit(world),
                             .fall_speed = world_fall_speed(world),
                             .work = island_work_allowed(batch),
                             .arena = arena};
    if (!sort_island(&step, batch) || !bodies_lay_out(&step.bodies, batch->joints.count, arena)) return false;
    bodies_prepare(&step.bodies, 0, body_group_count(&step.bodies));
    if (!island_stays_at_rest(&step.bodies, step.order, step.contact_count, arena) && !solve(&step, batch, report))
        return false;
    finish(&step, batch, report);
    return true;
}

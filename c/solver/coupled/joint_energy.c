#include "solver/coupled/joint_energy.h"

#include "solver/coupled/joint_records.h"

// Of the kinetic energy: the credit that is kept in any case, and the most debt that slowing down may pay.
#define KEPT_SHARE 0.005
#define MOST_PAID_SHARE 0.05

// The work of a speed that is this share of the fall is rounding.
#define ROUNDING_SHARE 1e-2

// An impulse P that takes a speed from u to u' does the work P (u + u') / 2.
static double rigid_work(const JointTerms* joints) {
    double work = 0;
    for (int32_t i = 0; i < joints->count; i++) {
        const Term* term = &joints->first[i];
        if (joints->records[i].role != ROLE_SPRING)
            work += 0.5 * term->multipliers[0] * (joints->records[i].start_speed + term->speeds[0]);
    }
    return work;
}

// Whether it is tied to something that stands still, and to nothing that drives it.
static bool hangs_idly(const JointTerms* joints) {
    const SolverBodies* bodies = joints->problem->bodies;
    bool anchored = false;
    for (int32_t i = 0; i < joints->count; i++)
        anchored |= joints->records[i].role != ROLE_STEADYING && (joints->first[i].nodes[0] == 0 || joints->first[i].nodes[1] == 0);
    for (int32_t i = 0; i < bodies->count; i++) anchored &= !(bodies->notes[i] & NOTE_DRIVEN);
    return anchored && bodies->guest_count == 0;
}

static double stored_credit(const JointSolver* solver) {
    const World* world = solver->bodies->world;
    double least = INFINITY;
    for (int32_t i = 0; i < solver->bundle_count; i++) {
        for (int32_t lane = 0; lane < LANES && solver->seats[i].members[lane] != NONE; lane++) {
            int32_t index = solver->seats[i].members[lane];
            least = min_d(least, world->joints.data[index].flags & JOINT_EXACT ? world->joint_setups.data[index].credit : 0);
        }
    }
    return least;
}

INLINE Six start_motion(const Problem* problem, int32_t node) {
    const SolverBody* body = &problem->bodies->states[node];
    return node_change_for(&problem->nodes[node], row_widen(body->velocity), row_widen(body->spin));
}

// A force whose impulse is F also changes the energy that is seen at the ends of steps, by -F · Δv / 2. A swing gets
// that back, so the credit may reach F · v.
bool joint_terms_settle_energy(JointTerms* joints, const Six* mending) {
    Problem* problem = joints->problem;
    joints->credit = 0;
    if (joints->count == 0 || problem->bodies->world->step_shrank) return true;
    bool idle = hangs_idly(joints);
    double work = rigid_work(joints);
    double kinetic = 0;
    double power = 0;
    for (int32_t i = 1; i <= problem->bodies->count; i++) {
        const Forcing* forcing = &problem->bodies->forcings[i];
        Six force = node_change_for(&problem->nodes[i], row_widen(forcing->velocity_gain), vec3d(0, 0, 0));
        Six motion = start_motion(problem, i);
        six_add_scaled(&motion, &problem->x[i], 1);
        kinetic += 0.5 * six_dot(&motion, &motion);
        power += fabs(six_dot(&force, &motion));
        if (idle) work -= 0.5 * six_dot(&force, &problem->x[i]) + (mending == NULL ? 0 : six_dot(&force, &mending[i]));
    }
    double before = stored_credit(&joints->solver);
    double credit = min_d(before - work, max_d(before, KEPT_SHARE * kinetic + power));
    double rounding = problem->mass * ROUNDING_SHARE * problem->fall * ROUNDING_SHARE * problem->fall;
    if (idle && credit < 0 && -credit < MOST_PAID_SHARE * kinetic) {
        double slowing = sqrt(1 + credit / kinetic);
        for (int32_t i = 1; i <= problem->bodies->count; i++) {
            Six start = start_motion(problem, i);
            problem->x[i] = six_scale(&problem->x[i], slowing);
            six_add_scaled(&problem->x[i], &start, slowing - 1);
        }
        credit = 0;
    }
    joints->credit = credit;
    // A kinematic body does work through its joints.
    return problem->bodies->guest_count > 0 || credit >= -(KEPT_SHARE * kinetic + rounding);
}

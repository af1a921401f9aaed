#define CN_OPTIMIZE_FOR_SIZE

#include "solver/coupled/joint_energy.h"

#include "solver/coupled/joint_records.h"

// Shares of the kinetic energy. The first bounds both the credit that is saved up and the debt that is tolerated, so
// that joints cannot add energy visibly. The second is the greatest debt that slowing down may pay in one step.
// Test: physics/linkages "generated mechanisms gain under 1% of their energy".
#define KEPT_SHARE 0.005
#define MOST_PAID_SHARE 0.05

// A share of the fall speed. The island's energy at this speed counts as rounding, so that an island at rest does not
// fall back to the soft solver over a tiny debt.
// Test: physics/joint-axes "friction holds a smaller load", under the coupled solver.
#define ROUNDING_SHARE 1e-2

// A guard against rounding, as a share of a joint's arm lengths: an arm is turned and added in floats, which leaves a
// few ε. The work of the joint's force over this distance is no debt.
#define ARM_ROUNDING (8 * FLT_EPSILON)

static bool is_driven(const SolverBodies* bodies) {
    for (int32_t i = 0; i < bodies->count; i++) {
        if (bodies->solve_flags[i] & SOLVE_DRIVEN) return true;
    }
    return false;
}

// An impulse P that takes a speed from u to u' does the work P (u + u') / 2. Steadying terms are meant to damp, so the
// energy that they take earns no credit, but any that they add in total is charged. Under a motor they drag for as long
// as it runs, and so load the locks, whose work is then set against theirs.
static double rigid_work(const JointTerms* joints) {
    double works[2] = {0, 0};
    for (int32_t i = 0; i < joints->count; i++) {
        const Term* term = &joints->first[i];
        const JointTerm* record = &joints->records[i];
        if (record->role == ROLE_SPRING) continue;
        works[record->role == ROLE_STEADYING] += 0.5 * term->row_impulses[0] * (record->start_speed + term->speeds[0]);
    }
    return works[0] + (is_driven(joints->problem->bodies) ? works[1] : max_d(0, works[1]));
}

// Whether the island is jointed to something static, and to nothing that drives it or stores its energy.
static bool hangs_passively(const JointTerms* joints) {
    const SolverBodies* bodies = joints->problem->bodies;
    bool anchored = false;
    for (int32_t i = 0; i < joints->count; i++) {
        if (joints->records[i].role == ROLE_SPRING) return false;
        anchored |= joints->records[i].role != ROLE_STEADYING &&
                    (joints->first[i].nodes[0] == 0 || joints->first[i].nodes[1] == 0);
    }
    return anchored && !is_driven(bodies) && bodies->kinematic_count == 0;
}

typedef struct Account {
    double credit;
    double rounding; // A debt up to this size is ignored.
    bool sagged;     // The joints are those of a net, which came here because it sagged.
} Account;

static Account stored_account(const JointSolver* solver) {
    const World* world = solver->bodies->world;
    Account account = {0};
    for (int32_t i = 0; i < solver->bundle_count; i++) {
        for (int32_t lane = 0; lane < LANES && solver->layouts[i].members[lane] != NONE; lane++) {
            int32_t index = solver->layouts[i].members[lane];
            const Joint* joint = &world->joints.records.data[index];
            if (joint->flags & JOINT_EXACT) account.credit += world->joints.setups.data[index].credit;
            account.sagged |= (joint->flags & JOINT_SAGS) != 0;
            account.rounding +=
                ARM_ROUNDING * vec3d_length(vec3_widen(joint->force)) * (joint->arms[0].length + joint->arms[1].length);
        }
    }
    return account;
}

INLINE Six start_velocities(const Problem* problem, int32_t node) {
    const SolverBody* body = &problem->bodies->states[node];
    return node_change_for(&problem->nodes[node], row_widen(body->velocity), row_widen(body->spin));
}

static double kinetic_energy(const Problem* problem, int32_t node) {
    if (node == 0 || node > problem->bodies->count) return 0;
    Six velocities = start_velocities(problem, node);
    six_add_scaled(&velocities, &problem->x[node], 1);
    return 0.5 * six_dot(&velocities, &velocities);
}

static double lane_energy(const Problem* problem, const JointBundle* bundle, int32_t lane) {
    return kinetic_energy(problem, bundle->a.bodies[lane]) + kinetic_energy(problem, bundle->b.bodies[lane]) + FLT_MIN;
}

// Joints share the credit by the kinetic energy of their bodies, since an island may split: in a Newton's cradle, the
// ball that leaves needs it all.
void joint_terms_store_credit(const JointTerms* joints) {
    const JointSolver* solver = &joints->solver;
    double total = 0;
    for (int32_t i = 0; i < solver->bundle_count; i++) {
        for (int32_t lane = 0; lane < LANES && solver->layouts[i].members[lane] != NONE; lane++)
            total += lane_energy(joints->problem, &solver->bundles[i], lane);
    }
    for (int32_t i = 0; i < solver->bundle_count; i++) {
        for (int32_t lane = 0; lane < LANES && solver->layouts[i].members[lane] != NONE; lane++) {
            double share = lane_energy(joints->problem, &solver->bundles[i], lane) / total;
            solver->bodies->world->joints.setups.data[solver->layouts[i].members[lane]].credit =
                stored_number((float)(share * joints->credit));
        }
    }
}

// A force whose impulse is F also changes the energy that is seen at the ends of steps, by -F · Δv / 2. A swing gets
// that energy back later, so it is always credited, and the credit may reach |F| |v|.
bool joint_terms_settle_energy(JointTerms* joints, const Six* correction) {
    Problem* problem = joints->problem;
    joints->credit = 0;
    if (joints->count == 0 || problem->bodies->world->step_shrank) return true;
    bool passive = hangs_passively(joints);
    double work = rigid_work(joints);
    double kinetic = 0;
    double power = 0;
    double apparent_loss = 0;
    double lift = 0;
    for (int32_t i = 1; i <= problem->bodies->count; i++) {
        const Forcing* forcing = &problem->bodies->forcings[i];
        Six force = node_change_for(&problem->nodes[i], row_widen(forcing->velocity_gain), vec3d(0, 0, 0));
        double energy = kinetic_energy(problem, i);
        kinetic += energy;
        power += sqrt(2 * energy * six_dot(&force, &force));
        if (!passive) continue;
        apparent_loss += 0.5 * six_dot(&force, &problem->x[i]);
        if (correction != NULL) lift -= six_dot(&force, &correction[i]);
    }
    Account before = stored_account(&joints->solver);
    // Lifting a net out of its sag takes back energy that the sag released. It is charged only as far as slowing can
    // pay, or a net at rest would go back to the soft solver and sag again.
    work += before.sagged ? min_d(lift, KEPT_SHARE * kinetic) : lift;
    double credit = min_d(before.credit - work, max_d(before.credit, KEPT_SHARE * kinetic + power)) + apparent_loss;
    double rounding = problem->mass * ROUNDING_SHARE * problem->fall_speed * ROUNDING_SHARE * problem->fall_speed;
    double debt = -credit - before.rounding;
    if (passive && debt > 0 && debt < MOST_PAID_SHARE * kinetic) {
        double slowing = sqrt(1 - debt / kinetic);
        for (int32_t i = 1; i <= problem->bodies->count; i++) {
            Six start = start_velocities(problem, i);
            problem->x[i] = six_scale(&problem->x[i], slowing);
            six_add_scaled(&problem->x[i], &start, slowing - 1);
        }
        credit += debt;
    }
    joints->credit = credit;
    // A kinematic body does work through its joints.
    return problem->bodies->kinematic_count > 0 || credit >= -(KEPT_SHARE * kinetic + rounding + before.rounding);
}

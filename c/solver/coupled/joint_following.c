// A row holds to first order, so over a whole step a swinging arm would leave its joint. Locks and limits are therefore
// aimed at the error that the step really ends with, as in Ryckaert, Ciccotti and Berendsen's SHAKE, which also keeps a
// pendulum's energy.
#define CN_OPTIMIZE_FOR_SIZE

#include "solver/coupled/joint_records.h"
#include "solver/joints/elements.h"
#include "solver/joints/point.h"

// A measure that bends by more than this share of those lengths in a step has wrapped, or is beyond following.
#define MOST_BEND 0.5

// One that bends by this share has an arm that turns by about a third of a radian in a step.
#define WHIPPING_BEND 0.02

// A step may open a joint by this many radians, or this share of its body's radius.
#define MOST_OPENING 0.005

// A steadying term is raised only when it falls short by this factor, since that calls for a new factor.
#define STEADYING_SLACK 1.5

// Aiming need not converge. After this many passes, what is left of a bend is mended instead.
#define MOST_AIMINGS 6

void joint_terms_measure_ahead(const JointTerms* joints) {
    const SolverBodies* bodies = joints->problem->bodies;
    for (int32_t i = 1; i <= bodies->count + bodies->kinematic_count; i++) {
        Quat rotation = quat_mul(quat_from_rotation_vector(vec3_from_row(bodies->states[i].turn)),
                                 bodies->world->bodies.states.data[bodies->slots[i - 1]].rotation);
        bodies->rotations[i] = f4_load(&rotation);
    }
    for (JointBundle* bundle = joints->solver.bundles; bundle < joints->solver.bundles + joints->solver.bundle_count;
         bundle++) {
        if (bundle->elements == NULL) point_measure(bodies, bundle, false);
        if (bundle->elements != NULL) elements_follow_bodies(bodies, bundle, FOLLOW_MEASURES);
    }
}

static double bend_of(const JointTerm* record, const Term* term, double dt) {
    double bend = record->sign * ((*record->value)[record->lane] - record->start) - dt * term->speeds[0];
    bool unclear = fabs(bend - dt * record->bend) < MEASURE_ROUNDING * record->size;
    return unclear || !(fabs(bend) < MOST_BEND * record->size) ? record->bend : bend / dt;
}

static double follow_bends(const JointTerms* joints, bool aiming) {
    const SolverBodies* bodies = joints->problem->bodies;
    for (int32_t i = 1; i <= bodies->count + bodies->kinematic_count; i++) {
        Side side = problem_solved_side(joints->problem, i);
        bodies->states[i].shift = row_from_vec3(vec3d_round(vec3d_scale(side.velocity, bodies->dt)));
        bodies->states[i].turn = row_from_vec3(vec3d_round(vec3d_scale(side.spin, bodies->dt)));
    }
    joint_terms_measure_ahead(joints);
    double greatest = 0;
    for (int32_t i = 0; i < joints->count; i++) {
        JointTerm* record = &joints->records[i];
        Term* term = &joints->first[i];
        if (record->value == NULL || term->most_stiffness == 0) continue;
        double change = bend_of(record, term, bodies->dt) - record->bend;
        record->bend += change;
        *(aiming ? term->targets : term->overlaps) -= change;
        if (term->state != 0 || term->speeds[0] < term->targets[0])
            greatest = max_d(greatest, fabs(change) * term->reach);
    }
    return greatest;
}

// Returns whether any term was raised.
static bool follow_loads(JointTerms* joints) {
    bool raised = false;
    for (const JointTerm *record = joints->records, *end; record < joints->records + joints->count;) {
        Vec3d sums[2];
        for (end = joint_terms_sum(joints, record, sums); record < end; record++) {
            Term* term = &joints->first[record - joints->records];
            if (record->role != ROLE_STEADYING) continue;
            double wanted = record->size * vec3d_length(sums[0]);
            double own = 1 / term_inverse_mass(term, 0);
            if (!(wanted > STEADYING_SLACK * term->stiffness + own)) continue;
            term->stiffness = wanted;
            raised = true;
        }
    }
    return raised;
}

double joint_terms_follow(JointTerms* joints) {
    if (joints->count == 0) return 0;
    bool raised = follow_loads(joints);
    if (raised) joints->problem->factored = false;
    bool aiming = joints->followings++ <= MOST_AIMINGS;
    double bend = follow_bends(joints, aiming);
    return raised ? joints->problem->fall : aiming ? bend : 0;
}

bool joint_terms_whip(const JointTerms* joints) {
    for (int32_t i = 0; i < joints->count; i++) {
        const JointTerm* record = &joints->records[i];
        if (joints->first[i].state != 0 &&
            fabs(record->bend) * joints->problem->bodies->dt > WHIPPING_BEND * record->size)
            return true;
    }
    return false;
}

INLINE double error_at(const JointTerm* record, double value) {
    double room = record->sign * (value - record->bound);
    return record->role == ROLE_LOCK ? fabs(room) : -room;
}

bool joint_terms_come_apart(const JointTerms* joints) {
    if (joints->count == 0) return false;
    joint_terms_measure_ahead(joints);
    // Along a row of n joints, the angles of the locks move its end by n² times as much as one does.
    double count = joints->joint_count;
    for (int32_t i = 0; i < joints->count; i++) {
        const JointTerm* record = &joints->records[i];
        const Term* term = &joints->first[i];
        if (record->value == NULL || term->most_stiffness == 0) continue;
        double allowed = MOST_OPENING * (record->linear              ? term_body_radius(joints->problem, term)
                                         : record->role == ROLE_LOCK ? 1 / (count * count)
                                                                     : 1);
        double before = error_at(record, record->start) + MET_ROUNDINGS * MEASURE_ROUNDING * record->size;
        if (error_at(record, (*record->value)[record->lane]) > max_d(allowed, before)) return true;
    }
    return false;
}

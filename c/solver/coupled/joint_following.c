// A row holds only to first order, so over a whole step a swinging arm would leave its joint. Locks and limits are
// therefore aimed at the error that the step really ends with, as in Ryckaert, Ciccotti and Berendsen's SHAKE, which
// also keeps a pendulum's energy. A measure's *bend* is how far it departs from its row's linear prediction.
#define CN_OPTIMIZE_FOR_SIZE

#include "solver/coupled/joint_records.h"
#include "solver/joints/elements.h"
#include "solver/joints/point.h"

// A share of JointTerm.size, which an arm reaches when it turns by about a third of a radian in a step. One step cannot
// follow a faster swing, so the island falls back to the soft solver.
// Test: physics/contraptions "a bar that is hinged at its end".
#define FAST_SWING_BEND 0.02

// In radians, or as a share of the larger body's radius. If a step would open a joint further, the island falls back to
// the soft solver, so that chains and loops do not come apart.
// Test: physics/linkages "generated mechanisms gain under 1% of their energy, and stay together".
#define MOST_OPENING 0.005

// A factor. A steadying term is stiffened only when it falls short by this much, since each change means factoring the
// matrix again. With much more, a loop whose tension leaps within a step would gain energy.
// Test: physics/linkages "generated mechanisms gain under 1% of their energy".
#define STEADYING_SLACK 1.5

// In passes: a cap, at half of MAX_PASSES, since aiming need not converge. Further changes of a bend are left to
// position correction. With too few, a short pendulum would lose its swing.
// Test: physics/linkages "an undamped pendulum".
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
    return fabs(bend - dt * record->bend) >= MEASURE_ROUNDING * record->size ? bend / dt : record->bend;
}

static double follow_bends(const JointTerms* joints, bool aiming) {
    const SolverBodies* bodies = joints->problem->bodies;
    for (int32_t i = 1; i <= bodies->count + bodies->kinematic_count; i++) {
        TermSide side = problem_solved_side(joints->problem, i);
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

// Stiffens the steadying terms to suit their joints' present forces. Returns whether any was stiffened.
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
    return raised ? joints->problem->fall_speed : aiming ? bend : 0;
}

bool joint_terms_swing_too_fast(const JointTerms* joints) {
    for (int32_t i = 0; i < joints->count; i++) {
        const JointTerm* record = &joints->records[i];
        // A joint at a centre of mass has no size, so its rounding alone would pass for a swing.
        if (joints->first[i].state != 0 && record->size > 0 &&
            fabs(record->bend) * joints->problem->bodies->dt > FAST_SWING_BEND * record->size)
            return true;
    }
    return false;
}

INLINE double error_at(const JointTerm* record, double value) {
    double clearance = record->sign * (value - record->bound);
    return record->role == ROLE_LOCK ? fabs(clearance) : -clearance;
}

bool joint_terms_come_apart(const JointTerms* joints) {
    if (joints->count == 0) return false;
    joint_terms_measure_ahead(joints);
    // Along a chain of n joints, errors in the locked angles move the end n² times as far as one error does.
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

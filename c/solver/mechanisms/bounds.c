#define CN_OPTIMIZE_FOR_SPEED

#include "solver/mechanisms/bounds.h"

#include "solver/mechanisms/cones.h"

// The impulse is bound x n, where n is the direction of y = k (û - u). Its slope is
//     (bound / |y|) (k - k n nᵀ k / nᵀ k n)
static void linearize_spring(BoundedPull* pull) {
    Vec3d trial = pull->trial;
    double share = pull->bound / pull->trial_length;
    Vec3d along = mat3d_mul(&pull->stiffness, trial);
    pull->slope = mat3d_scale(&pull->stiffness, share);
    mat3d_add_outer(&pull->slope, along, -share / vec3d_dot(along, trial));
    pull->offset = vec3d_add_scaled(mat3d_mul(&pull->slope, pull->speed), trial, share);
}

// A rigid pull that has just begun to slip has no speed to tell its direction by. So the direction n is that of y, for
// the mass m that the pull moves, and the slope is that of the semismooth Newton method:
//     y = impulse + m (û - u)        slope = bound m (1 - n nᵀ) / (|y| - bound)
static void linearize_rigid(BoundedPull* pull) {
    Vec3d trial = pull->trial;
    double length = pull->trial_length;
    double across = min_d(pull->bound * pull->mass / (length - pull->bound), mat3d_trace(&pull->stiffness));
    pull->slope = (Mat3d){{across, 0, 0}, {0, across, 0}, {0, 0, across}};
    mat3d_add_outer(&pull->slope, trial, -across / (length * length));
    pull->offset = vec3d_add_scaled(mat3d_mul(&pull->slope, pull->target), trial, pull->bound / length);
}

void pull_guess(BoundedPull* pull, Vec3d impulse, Vec3d u) {
    Vec3d shortfall = vec3d_sub(pull->target, u);
    Vec3d trial =
        pull->rigid ? vec3d_add_scaled(impulse, shortfall, pull->mass) : mat3d_mul(&pull->stiffness, shortfall);
    double length = vec3d_length(trial);
    pull->trial = trial;
    pull->speed = u;
    pull->trial_length = length;
    bool slips = pull->rigid ? (length > pull->bound) & (vec3d_dot(trial, impulse) > 0) : pull->bound / length < 1;
    pull->state = slips ? ROW_AT_HIGH : ROW_HOLDS;
}

INLINE void add_to(Six* sum, int32_t part, Vec3d direction, double amount) {
    sum->parts[part] = vec3d_add_scaled(sum->parts[part], direction, amount);
}

void joint_sum_rows(MechanismJoint* joint, bool relaxing) {
    COPY_STRUCT(&joint->slopes, &joint->held);
    joint->push = SIX_ZERO;
    joint->bias = joint->closing;
    for (const BoundedRow* row = joint->rows; row < joint->rows + joint->row_count; row++) {
        if (row->state == ROW_HOLDS && (row->rigid || !relaxing)) {
            mat3d_add_outer(&joint->slopes[row->part], row->direction, row->stiffness);
            add_to(&joint->push, row->part, row->direction, row->stiffness * row->target);
            add_to(&joint->bias, row->part, row->direction, row->stiffness * row->bias);
        } else if (row->spring != NULL && !relaxing) {
            add_to(&joint->push, row->part, row->direction, row->state == ROW_AT_LOW ? row->low : row->high);
        }
    }
    for (BoundedPull* pull = joint->pulls; pull < joint->pulls + joint->pull_count; pull++) {
        bool holds = pull->state == ROW_HOLDS;
        if (relaxing && !(holds && pull->rigid)) continue;
        if (!holds) (pull->rigid ? linearize_rigid : linearize_spring)(pull);
        mat3d_add(&joint->slopes[pull->part], holds ? &pull->stiffness : &pull->slope);
        add_to(&joint->push, pull->part, holds ? mat3d_mul(&pull->stiffness, pull->target) : pull->offset, 1);
    }
}

// While settling, a row may change only to its safe state. That is its bound if it drives with a limited force, and
// otherwise holding.
INLINE bool may_change(bool settling, bool holding_is_safe, uint8_t state) {
    return !settling || holding_is_safe != (state == ROW_HOLDS);
}

INLINE double shortfall_of(const MechanismJoint* joint, const BoundedRow* row) {
    return row->target + row->bias - vec3d_dot(row->direction, joint->speed.parts[row->part]);
}

// Such as a rope. If one were left to push, it would be seen to stop a body in flight.
INLINE bool is_linear_limit(const BoundedRow* row) {
    return row->spring == NULL && row->part == LINEAR;
}

static double judge_row(MechanismJoint* joint, BoundedRow* row, bool settling) {
    double shortfall = shortfall_of(joint, row);
    double trial = row->stiffness * shortfall;
    double given = row->state == ROW_HOLDS ? trial : row->state == ROW_AT_LOW ? row->low : row->high;
    double wanted = clamp_d(trial, row->low, row->high);
    row->impulse = row->state == ROW_HOLDS ? wanted : given;
    if (row->spring != NULL) add_to(&joint->driving, row->part, row->direction, given);
    if (wanted == given) return 0;

    double inverse_mass = row->axis->inverse_mass[joint->lane];
    double miss = fabs(wanted - given);
    if (row->state != ROW_HOLDS) miss = min_d(miss, fabs(shortfall - given / row->stiffness) / inverse_mass);
    // A limit that must go on holding stops its joint where it is. Pulling the joint across the clearance that is left
    // would add energy.
    if (settling && row->spring == NULL && row->state == ROW_HOLDS && row->bias < 0) {
        row->bias = 0;
        return miss * miss * inverse_mass;
    }
    bool limited = row->spring != NULL && fabs(row->state == ROW_HOLDS ? wanted : given) < row->most;
    if (!may_change(settling, !limited || row->target == 0, row->state)) return 0;
    row->state = row->state != ROW_HOLDS ? ROW_HOLDS : trial < row->low ? ROW_AT_LOW : ROW_AT_HIGH;
    // A light limb passes its limit at no cost in energy, so the error that is seen counts too.
    if (row->spring == NULL && row->state == ROW_HOLDS && shortfall > row->leeway) return INFINITY;
    if (is_linear_limit(row) && row->state != ROW_HOLDS && miss * inverse_mass > row->leeway) return INFINITY;
    return miss * miss * inverse_mass;
}

bool joint_release_limits(MechanismJoint* joint) {
    bool released = false;
    for (BoundedRow* row = joint->rows; row < joint->rows + joint->row_count; row++) {
        if (!is_linear_limit(row) || row->state != ROW_HOLDS) continue;
        double impulse = row->impulse + row->stiffness * shortfall_of(joint, row);
        if (!(-impulse * row->axis->inverse_mass[joint->lane] > row->leeway)) continue;
        row->state = ROW_AT_LOW;
        released = true;
    }
    if (released) joint_sum_rows(joint, true);
    return released;
}

static double judge_pull(MechanismJoint* joint, BoundedPull* pull, bool settling) {
    Vec3d u = joint->speed.parts[pull->part];
    Vec3d shortfall = vec3d_sub(pull->target, u);
    Vec3d trial = mat3d_mul(&pull->stiffness, shortfall);
    bool holds = pull->state == ROW_HOLDS;
    Vec3d given = holds ? trial : vec3d_sub(pull->offset, mat3d_mul(&pull->slope, u));
    add_to(&joint->driving, pull->part, given, 1);
    double length = vec3d_length(trial);
    pull->impulse = length > pull->bound ? vec3d_scale(trial, pull->bound / length) : trial;
    if (holds && !(length > pull->bound)) return 0;

    // Near rest, a rigid pull's speeds say little about its direction, so its error is also bounded by those speeds.
    Vec3d miss = vec3d_sub(pull->impulse, given);
    double error = vec3d_dot(miss, mat3d_mul(&pull->inverse_mass, miss));
    if (!holds) error = min_d(error, vec3d_length(miss) * vec3d_length(shortfall));
    if (!holds && pull->rigid && vec3d_length(given) > 0)
        pull->impulse = vec3d_scale(given, pull->bound / vec3d_length(given));
    bool holding_is_safe = !pull->limited || vec3d_length_squared(pull->target) == 0;
    if (holds && !may_change(settling, holding_is_safe, ROW_HOLDS)) return 0;
    pull_guess(pull, holds ? given : pull->impulse, u);
    if (!holds && ((settling && holding_is_safe) || vec3d_dot(given, trial) < 0)) pull->state = ROW_HOLDS;
    return error;
}

double joint_judge_rows(MechanismJoint* joint, bool settling) {
    double error = 0;
    joint->driving = SIX_ZERO;
    BoundedRow* caught = NULL;
    uint8_t caught_from = ROW_HOLDS;
    for (BoundedRow* row = joint->rows; row < joint->rows + joint->row_count; row++) {
        uint8_t state = row->state;
        error = max_d(error, judge_row(joint, row, settling));
        double off = !settling && row_is_cone(row) ? cone_correct(joint, row) : 0;
        if (off != 0) error = max_d(error, off * off / row->axis->inverse_mass[joint->lane]);
        if (!row->rigid || state == ROW_HOLDS || row->state != ROW_HOLDS) continue;
        // Two rigid rows cannot both set the speed of one axis. The row whose target the speed passed first takes hold.
        if (caught != NULL && caught->axis == row->axis) {
            if (fabs(shortfall_of(joint, row)) <= fabs(shortfall_of(joint, caught))) {
                row->state = state;
                continue;
            }
            caught->state = caught_from;
        }
        caught = row;
        caught_from = state;
    }
    for (int32_t i = 0; i < joint->pull_count; i++) error = max_d(error, judge_pull(joint, &joint->pulls[i], settling));
    return error / joint->mass;
}

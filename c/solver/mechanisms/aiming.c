#define CN_OPTIMIZE_FOR_SPEED

#include "solver/mechanisms/aiming.h"

#include "solver/joints/transmitting.h"
#include "solver/mechanisms/bounds.h"
#include "solver/mechanisms/cones.h"
#include "solver/mechanisms/system.h"

// A share of the spin, which a body loses in each sub-step where K outweighs its own inertia. So ringing that is too
// fast to follow dies away, and a swing does not. A body with one joint can only swing, and loses none.
// Test: physics/joint-give "stop ringing after a pluck".
#define RINGING_DECAY 0.1

// A multiple of K, which damp_bending uses as a damper. Without it, the ripples of a rope bridge would keep it awake
// for minutes.
// Test: physics/mechanisms "comes to a loaded bridge".
#define BENDING_DECAY 2.0

// In radians, and only a guard against dividing by zero: a cone that is closed counts as this wide in K.
#define LEAST_CONE 1e-6

// A share of a joint's reach, or an angle in radians, and no more than MOST_UNSEEN_ERROR metres. A smaller gap, or a
// limit that is passed by less, is left to the next sub-step, which saves a solve. More would be seen.
// Test: physics/mechanisms "a chain of 100 links", physics/quadruped "under random torques".
#define UNSEEN_ERROR 0.005
#define MOST_UNSEEN_ERROR 0.0005

INLINE double unseen_length(const JointSolver* solver, const MechanismJoint* joint) {
    return min_d(UNSEEN_ERROR * joint->reach, MOST_UNSEEN_ERROR * solver->bodies->world->settings.length_unit);
}

// Returns the speed that closes an error, divided by the error. An error within rounding is left alone, and a great one
// takes several sub-steps.
INLINE double closing_share(double error, double rounding, double usual, double rate) {
    if (!(error > rounding)) return 0;
    return min_d((error - rounding) * rate, max_d(usual, LEAST_CLOSING_RATE * error)) / error;
}

// How one joint's errors will grow within a sub-step, and how they are closed.
typedef struct Aim {
    Six bend; // The speed at which the measures leave the straight line of their rows.
    double rounding[2], usual[2], unseen[2];
    double closing_rate, inverse_h;
} Aim;

INLINE double closing_speed(const Aim* aim, int32_t part, double error) {
    return -error * closing_share(fabs(error), aim->rounding[part], aim->usual[part], aim->closing_rate);
}

// With turns φ of each side over the sub-step, and the bends δ of their arms, a row that is fixed in B has
//     linear: δa - δb - φb x h u        angular: ½ φ x φb - φ x (φ x φb) / 12, for φ = φa - φb
// A rod's row turns with the rod instead, and lengthens by the square of the motion across it.
// The series grow without bound in large turns, which no true bend does, so they are capped.
static void find_bend(const MechanismJoint* joint, const Vec3d turns[2], Vec3d gap, double h, Aim* aim) {
    Vec3d travel = vec3d_scale(joint->last.parts[LINEAR], h);
    Vec3d linear = vec3d_sub(arm_bend(turns[0], joint->arms[0]), arm_bend(turns[1], joint->arms[1]));
    double length = vec3d_length_squared(gap);
    if (joint->is_rod && length > 0) {
        double across = vec3d_length_squared(vec3d_cross(travel, gap)) / (length * length);
        linear = vec3d_add_scaled(linear, gap, sqrt(1 + min_d(across, 1)) - 1);
    } else if (!(joint->locks & MEASURES_WHOLE_POINT)) {
        linear = vec3d_sub(linear, vec3d_cross(turns[1], travel));
    }
    aim->bend.parts[LINEAR] = vec3d_scale(vec3d_capped(linear, 2 * (joint->size + vec3d_length(gap))), aim->inverse_h);
    Vec3d relative = vec3d_sub(turns[0], turns[1]);
    Vec3d once = vec3d_cross(relative, turns[1]);
    aim->bend.parts[ANGULAR] = vec3d_scale(
        vec3d_capped(vec3d_add_scaled(once, vec3d_cross(relative, once), -1.0 / 6), 2), 0.5 * aim->inverse_h);
}

// `turn` is that of A against B. It carries an angular error round with it, so the closing spin is turned by half as
// much.
static void aim_locks(const Aim* aim, Vec3d gap, Vec3d turn, MechanismJoint* joint) {
    const JointElements* elements = joint->bundle->elements;
    Six wanted = SIX_ZERO;
    CLEAR_STRUCT(&joint->held);
    if (joint->locks & MEASURES_WHOLE_POINT) {
        joint->held[LINEAR].x.x = joint->held[LINEAR].y.y = joint->held[LINEAR].z.z = joint->stiffness[LINEAR];
        double share = closing_share(vec3d_length(gap), aim->rounding[LINEAR], aim->usual[LINEAR], aim->closing_rate);
        wanted.parts[LINEAR] = vec3d_scale(gap, -share);
    }
    for (int32_t i = 0; joint->locks != MEASURES_WHOLE_POINT && i < elements->lock_count; i++) {
        const JointLock* lock = &elements->locks[i];
        if (!lock->used[joint->lane]) continue;
        int32_t part = measure_is_linear(lock->row.measure) ? LINEAR : ANGULAR;
        Vec3d direction = vec3_widen(wide3_lane(&lock->row.direction, joint->lane));
        mat3d_add_outer(&joint->held[part], direction, joint->stiffness[part]);
        double speed = closing_speed(aim, part, lock->row.value[joint->lane] - lock->target[joint->lane]);
        wanted.parts[part] = vec3d_add_scaled(wanted.parts[part], direction, speed);
    }
    wanted.parts[ANGULAR] = vec3d_add_scaled(wanted.parts[ANGULAR], vec3d_cross(turn, wanted.parts[ANGULAR]), 0.5);
    for (int32_t part = LINEAR; part <= ANGULAR; part++)
        joint->closing.parts[part] =
            mat3d_mul(&joint->held[part], vec3d_sub(wanted.parts[part], aim->bend.parts[part]));
}

static void aim_row(const Aim* aim, const MechanismJoint* joint, bool relaxing, BoundedRow* row) {
    int32_t lane = joint->lane;
    row->direction = vec3d_scale(vec3_widen(wide3_lane(&row->axis->direction, lane)), row->sign);
    if (row->spring != NULL) {
        row->target = -row->spring->bias[lane];
        row->bias = 0;
        row->low = max_d(row->spring->least[lane], -row->most);
        row->high = min_d(row->spring->most[lane], row->most);
        return;
    }
    // The joint may reach its limit within the sub-step, and no more. That speed is a bias, so that without the bias a
    // limit only stops the joint.
    double clearance = row->clearance = row->sign * (row->axis->value[lane] - row->limit);
    double speed = clearance > 0 ? -clearance * aim->inverse_h : closing_speed(aim, row->part, clearance);
    if (!row_is_cone(row)) speed -= vec3d_dot(row->direction, aim->bend.parts[row->part]);
    double last = vec3d_dot(row->direction, joint->last.parts[row->part]);
    if (last < min_d(0, speed)) row->state = ROW_HOLDS;
    // Relaxing lets few limits go, so a limit must not be left to pull its joint across the clearance.
    row->target = 0;
    row->leeway = aim->unseen[row->part] * aim->inverse_h;
    row->bias = relaxing ? clamp_d(last, min_d(0, speed), 0) : speed;
}

// The stiffness is R⁻¹ for R = own_share K + compliance + 1 / k. Across a spin axis n it is P (P R P + t n nᵀ)⁻¹ P,
// with P = 1 - n nᵀ.
static void aim_pull(const MechanismJoint* joint, BoundedPull* pull) {
    const JointElements* elements = joint->bundle->elements;
    const WidePull* source = pull->source;
    int32_t lane = joint->lane;
    double rigid = joint->rigidity[pull->part];
    pull->target = vec3d_scale(vec3_widen(wide3_lane(&source->bias, lane)), -1);
    pull->stiffness = (Mat3d){{rigid, 0, 0}, {0, rigid, 0}, {0, 0, rigid}};
    Mat3d compliance = {0};
    if (!pull->rigid) {
        compliance = pull_compliance(elements, source, lane);
        double least = 1 / rigid + LEAST_PIVOT_SHARE * source->own_share[lane] * mat3d_trace(&pull->inverse_mass);
        compliance.x.x += least;
        compliance.y.y += least;
        compliance.z.z += least;
        pull->stiffness = mat3d_inverse(&compliance);
    }
    if (pull->part == ANGULAR && elements->upright[lane]) {
        Vec3d axis = vec3_widen(wide3_lane(&elements->spin_axis, lane));
        Vec3d along = mat3d_mul(&pull->stiffness, axis);
        mat3d_add_outer(&pull->stiffness, along, -1 / vec3d_dot(along, axis));
    }
    if (pull->state != ROW_HOLDS) pull_guess(pull, pull->impulse, joint->last.parts[pull->part]);
}

// Adds inertia between the two sides, across a unit direction. `own` is the inertia that is there already.
static void steady_across(MechanismJoint* joint, int32_t part, Vec3d direction, double wanted, double own) {
    double added = min_d(wanted, joint->stiffness[part]);
    Mat3d across = {{added, 0, 0}, {0, added, 0}, {0, 0, added}};
    mat3d_add_outer(&across, direction, -added);
    mat3d_add(&joint->held[part], &across);
    joint->closing.parts[part] =
        vec3d_add_scaled(joint->closing.parts[part], mat3d_mul(&across, joint->last.parts[part]),
                         1 - RINGING_DECAY * added / (added + own));
}

// A force along a rod swings its ends about each other, so K has h² F / length across it.
static void steady_rod(Vec3d gap, double h, MechanismJoint* joint) {
    double length = vec3d_length(gap);
    if (!(length > 0)) return;
    steady_across(joint, LINEAR, vec3d_scale(gap, 1 / length), h * vec3d_length(joint->tension) / length, joint->mass);
}

// A limit's torque turns with the joint. On a cone of half angle θ it swings round by 1 / sin θ times as much as the
// joint does, so K has h² τ / sin θ across it.
static double limit_stiffness(const BoundedRow* row, double h) {
    if (row->part != ANGULAR || row->spring != NULL) return 0;
    return h * row->impulse / (row_is_cone(row) ? clamp_d(row->limit, LEAST_CONE, 1) : 1);
}

static void steady_limit(double h, BoundedRow* row, MechanismJoint* joint) {
    row->geometric_stiffness = limit_stiffness(row, h);
    if (row->geometric_stiffness > 0) {
        steady_across(joint, ANGULAR, vec3d_normalize(row->direction), row->geometric_stiffness,
                      row->axis->mass[joint->lane]);
    }
}

// Between two links, a share of K also acts as a damper. It leaves alone a chain that swings or whirls as one, and the
// spin about the shorter arm.
static void damp_bending(double h, MechanismJoint* joint) {
    Vec3d arm = joint->arms[vec3d_length_squared(joint->arms[1]) < vec3d_length_squared(joint->arms[0])];
    double squared = vec3d_length_squared(arm);
    double damping = min_d(BENDING_DECAY * h * fabs(vec3d_dot(joint->tension, arm)), joint->stiffness[ANGULAR]);
    if (!(damping > 0)) return;
    mat3d_add(&joint->held[ANGULAR], &(Mat3d){{damping, 0, 0}, {0, damping, 0}, {0, 0, damping}});
    mat3d_add_outer(&joint->held[ANGULAR], arm, -damping / squared);
}

static Vec3d transmitted_force(const MechanismJoint* joint, int32_t side, double h) {
    return transmitted_impulse(joint, side, &(Six){.parts = {vec3d_scale(joint->tension, h)}}).parts[LINEAR];
}

// Each part of a pulley's rope swings its end as a rod does.
static void steady_pulley(double h, MechanismJoint* joint) {
    for (int32_t i = PULLEY_ACROSS; i < FREEDOMS; i++) {
        int32_t side = (i - PULLEY_ACROSS) / 2;
        double wanted = h * fabs(side == 0 ? joint->tension.x : joint->tension.y) / joint->transmission->lengths[side];
        double added = wanted < joint->stiffness[LINEAR] ? wanted : joint->stiffness[LINEAR];
        mat3d_add_outer(&joint->held[i / 3], vec3d(i % 3 == 0, i % 3 == 1, i % 3 == 2), added);
        joint->closing.at[i] += added * joint->last.at[i] * (1 - RINGING_DECAY * added / (added + joint->mass));
    }
}

static void aim_joint(const JointSolver* solver, const Mechanism* mechanism, bool relaxing, MechanismJoint* joint) {
    const JointBundle* bundle = joint->bundle;
    double h = solver->bodies->h;
    Vec3d turns[2];
    CLEAR_STRUCT(&joint->anchor);
    CLEAR_STRUCT(&joint->last);
    UNROLLED
    for (int32_t side = 0; side < 2; side++) {
        const JointSide* lanes = side == 0 ? &bundle->a : &bundle->b;
        Vec3d arm = joint->arms[side] = vec3_widen(wide3_lane(&lanes->arm, joint->lane));
        if (joint->nodes[side] == NONE) {
            const SolverBody* state = &solver->bodies->states[lanes->bodies[joint->lane]];
            Six motion = six_from_rows(state->velocity, state->spin);
            add_side_motion(&joint->anchor, joint, side, &motion);
            add_side_motion(&joint->last, joint, side, &motion);
            turns[side] = vec3d_scale(motion.parts[ANGULAR], h);
            continue;
        }
        MechanismBody* body = &mechanism->bodies[joint->nodes[side]];
        add_side_motion(&joint->last, joint, side, &body->last);
        turns[side] = vec3d_scale(body->last.parts[ANGULAR], h);
        Vec3d force = joint->transmission == NULL ? vec3d_scale(joint->tension, side == 0 ? h : -h)
                                                  : transmitted_force(joint, side, h);
        body->stiffness.x = vec3d_add_scaled(body->stiffness.x, force, arm.x);
        body->stiffness.y = vec3d_add_scaled(body->stiffness.y, force, arm.y);
        body->stiffness.z = vec3d_add_scaled(body->stiffness.z, force, arm.z);
    }
    if (joint->transmission != NULL) transmitted_read_speeds(solver->bodies, mechanism, joint);

    Vec3d gap = joint->gap = vec3_widen(wide3_lane(&bundle->gap, joint->lane));
    Aim aim = {.rounding = {MET_ROUNDINGS * MEASURE_ROUNDING * joint->size, MET_ROUNDINGS * MEASURE_ROUNDING},
               .unseen = {unseen_length(solver, joint), UNSEEN_ERROR},
               .closing_rate = mechanism->closing_rate,
               .inverse_h = solver->inverse_h};
    if (relaxing) {
        aim.rounding[LINEAR] = aim.rounding[ANGULAR] = INFINITY;
    } else {
        find_bend(joint, turns, gap, h, &aim);
        if (joint->transmission != NULL) aim.bend = transmitted_bend(joint, turns[0], turns[1], h, aim.bend);
    }
    // An error that the last sub-step's turning left is closed at once, however fast that was.
    double turning = vec3d_length_squared(turns[0]) + vec3d_length_squared(turns[1]);
    aim.usual[LINEAR] = joint->closing_speeds[LINEAR] = solver->closing_speed + turning * joint->size * aim.inverse_h;
    aim.usual[ANGULAR] = joint->closing_speeds[ANGULAR] = CLOSING_SPIN + turning * aim.inverse_h;
    aim_locks(&aim, gap, vec3d_sub(turns[0], turns[1]), joint);
    if (joint->transmission == NULL) {
        if (!relaxing && joint->nodes[0] != NONE && joint->nodes[1] != NONE) damp_bending(h, joint);
    } else if (joint->transmission->kind == CN_JOINT_PULLEY) {
        steady_pulley(h, joint);
    }
    if (joint->is_rod) steady_rod(gap, h, joint);
    for (int32_t i = 0; i < joint->row_count; i++) {
        aim_row(&aim, joint, relaxing, &joint->rows[i]);
        if (!relaxing && row_is_cone(&joint->rows[i])) cone_aim(solver->bodies, joint, &joint->rows[i]);
        steady_limit(h, &joint->rows[i], joint);
    }
    for (int32_t i = 0; i < joint->pull_count; i++) aim_pull(joint, &joint->pulls[i]);
}

// The joints have left G = h Σ impulse armᵀ in the place of K. Then K = |G| - Gᵀ G / |G|, which for one joint is h² F r
// across its arm and nothing about it. Forces that cancel along a line, as two hinges' do, leave that line free too.
static void aim_body(const SolverBodies* bodies, MechanismBody* body) {
    const Mat3d g = body->stiffness;
    double xx = vec3d_dot(g.x, g.x);
    double yy = vec3d_dot(g.y, g.y);
    double zz = vec3d_dot(g.z, g.z);
    double size = sqrt(xx + yy + zz);
    double scale = size > 0 ? 1 / size : 0;
    double xy = -scale * vec3d_dot(g.x, g.y);
    double xz = -scale * vec3d_dot(g.x, g.z);
    double yz = -scale * vec3d_dot(g.y, g.z);
    Mat3d inertia = {{scale * (yy + zz), xy, xz}, {xy, scale * (xx + zz), yz}, {xz, yz, scale * (xx + yy)}};
    body->stiffness = inertia;
    double damping = bodies->forcings[body->body].factors[1];
    body->kept_spin = damping * (1 - (body->joint_count > 1 ? RINGING_DECAY * size / (size + body->swing_moment) : 0));

    Quat rotation;
    f4_store(&rotation, bodies->rotations[body->body]);
    Mat3 axes = mat3_from_quat(quat_mul(rotation, body->inertia_rotation));
    mat3d_add_outer(&inertia, vec3_widen(axes.x), body->moments.x);
    mat3d_add_outer(&inertia, vec3_widen(axes.y), body->moments.y);
    mat3d_add_outer(&inertia, vec3_widen(axes.z), body->moments.z);
    body->inertia = inertia;
}

void mechanism_aim(const JointSolver* solver, Mechanism* mechanism, bool relaxing) {
    for (int32_t i = 0; i < mechanism->body_count; i++) CLEAR_STRUCT(&mechanism->bodies[i].stiffness);
    for (int32_t i = 0; i < mechanism->joint_count; i++) aim_joint(solver, mechanism, relaxing, &mechanism->joints[i]);
    for (int32_t i = 0; i < mechanism->body_count; i++) aim_body(solver->bodies, &mechanism->bodies[i]);
    mechanism->factored = false;
}

// K is made from the last tension. The stiffness that it missed, h ΔF r, is explicit, and is stable only while it is
// less than the inertia which it acts on.
static bool outruns_stiffness(const Mechanism* mechanism, const MechanismJoint* joint, Vec3d impulse, double h) {
    double missed = h * (vec3d_length(impulse) - 2 * vec3d_length(joint->tension));
    for (int32_t side = 0; side < 2 && missed > 0; side++) {
        if (joint->nodes[side] != NONE &&
            missed * vec3d_length(joint->arms[side]) > mechanism->bodies[joint->nodes[side]].swing_moment)
            return true;
    }
    for (const BoundedRow* row = joint->rows; row < joint->rows + joint->row_count; row++) {
        if (limit_stiffness(row, h) - 2 * row->geometric_stiffness > row->axis->mass[joint->lane]) return true;
    }
    return false;
}

bool mechanism_take_up_jerk(const Mechanism* mechanism, double h) {
    MechanismJoint* const end = mechanism->joints + mechanism->joint_count;
    bool jerked = false;
    for (const MechanismJoint* joint = mechanism->joints; joint < end && !jerked; joint++)
        jerked = outruns_stiffness(mechanism, joint, joint_impulse_at(joint, &joint->speed).parts[LINEAR], h);
    for (MechanismJoint* joint = mechanism->joints; joint < end && jerked; joint++)
        joint->tension = joint_impulse_at(joint, &joint->speed).parts[LINEAR];
    return jerked;
}

// Each limit that is seen to be passed holds, and is aimed back. Returns whether there was any.
static bool aim_at_passed_limits(Mechanism* mechanism, MechanismJoint* joint, double inverse_h) {
    Six bias = SIX_ZERO;
    bool seen = false;
    for (BoundedRow* row = joint->rows; row < joint->rows + joint->row_count; row++) {
        if (row->spring != NULL || !(-row->clearance * inverse_h > row->leeway)) continue;
        double speed = min_d(-row->clearance * inverse_h, joint->closing_speeds[row->part]);
        bias.parts[row->part] = vec3d_add_scaled(bias.parts[row->part], row->direction, row->stiffness * speed);
        seen = true;
        if (row->state == ROW_HOLDS) continue;
        row->state = ROW_HOLDS;
        joint_sum_rows(joint, true);
        mechanism->factored = false;
    }
    joint->bias = bias;
    return seen;
}

bool mechanism_aim_at_errors(const JointSolver* solver, Mechanism* mechanism) {
    bool seen = false;
    if (mechanism->closing_rate < solver->inverse_h) return false;
    for (MechanismJoint* joint = mechanism->joints; joint < mechanism->joints + mechanism->joint_count; joint++) {
        seen |= aim_at_passed_limits(mechanism, joint, solver->inverse_h);
        if (!(joint->locks & MEASURES_WHOLE_POINT)) continue;
        double length = vec3d_length(joint->gap);
        seen |= length > unseen_length(solver, joint);
        double share = closing_share(length, 0, joint->closing_speeds[LINEAR], solver->inverse_h);
        joint->bias.parts[LINEAR] =
            vec3d_add_scaled(joint->bias.parts[LINEAR], joint->gap, -share * joint->stiffness[LINEAR]);
    }
    for (int32_t i = 0; i < mechanism->body_count; i++) mechanism->bodies[i].kept_spin = 0;
    return seen;
}

void mechanism_follow_closing(Mechanism* mechanism, double time) {
    for (MechanismJoint* joint = mechanism->joints; joint < mechanism->joints + mechanism->joint_count; joint++) {
        Six u = joint_speed_change(joint, mechanism->bias_change);
        for (BoundedRow* row = joint->rows; row < joint->rows + joint->row_count; row++)
            row->clearance += time * vec3d_dot(row->direction, u.parts[row->part]);
        for (int32_t side = 0; side < 2; side++) {
            if (joint->nodes[side] == NONE) continue;
            Six move = six_scale(&mechanism->bias_change[joint->nodes[side]], time);
            Vec3d* arm = &joint->arms[side];
            Vec3d swing = vec3d_add(vec3d_cross(move.parts[ANGULAR], *arm), arm_bend(move.parts[ANGULAR], *arm));
            *arm = vec3d_add(*arm, swing);
            joint->gap = vec3d_add_scaled(joint->gap, vec3d_add(move.parts[LINEAR], swing), side == 0 ? 1 : -1);
        }
    }
    mechanism->factored = false;
}

#define CN_OPTIMIZE_FOR_SPEED

#include "solver/mechanisms/transfer.h"

#include "solver/joints/point.h"
#include "solver/joints/transmitting.h"
#include "solver/mechanisms/bounds.h"
#include "solver/mechanisms/transmitted.h"

// A multiple of the whole mechanism's moment. It stands for an infinite moment, which the factor could not hold, and is
// 10,000 times the k of a rigid row.
#define IMMOVABLE 1e9

// In radians, or as a share of the joint's reach. No motor or spring is stronger than what opens a rigid row by this
// much. Otherwise a strong enough motor would drive through its limit.
// Test: physics/linkages "a limit stops a motor".
#define MOST_OPENING 1e-4

// A share of the sub-step rate. A jointHertz of this much or more is rigid, so that a stiff setting does not sag.
// Test: api/constraint-options "a jointHertz of 22.5 for each sub-step".
#define RIGID_HERTZ_PER_SUB_STEP_RATE 0.374

INLINE int32_t joint_index(const JointSolver* solver, const MechanismJoint* joint) {
    return solver->layouts[joint->bundle - solver->bundles].members[joint->lane];
}

INLINE double moment_from(float inverse) {
    return inverse > 0 ? 1.0 / inverse : 0;
}

// Returns the mechanism's moment about a point.
static double prepare_bodies(const SolverBodies* bodies, Mechanism* mechanism, Position point) {
    const World* world = bodies->world;
    double moment = 0;
    for (MechanismBody* body = mechanism->bodies; body < mechanism->bodies + mechanism->body_count; body++) {
        int32_t slot = bodies->slots[body->body - 1];
        const Dynamics* dynamics = &world->bodies.dynamics.data[slot];
        const SolverBody* state = &bodies->states[body->body];
        Vec3 free = dynamics->inverse_mass;
        Vec3 turning = dynamics->inverse_inertia;
        body->last = six_from_rows(state->velocity, state->spin);
        body->shares[LINEAR] = body->shares[ANGULAR] = f4(0);
        body->mass = world->bodies.records.data[slot].mass;
        body->moments = vec3d(moment_from(turning.x), moment_from(turning.y), moment_from(turning.z));
        body->swing_moment = 0;
        body->joint_count = 0;
        body->inertia_rotation = dynamics->inertia_rotation;
        body->locks = (uint32_t)(free.x == 0) | (uint32_t)(free.y == 0) << 1 | (uint32_t)(free.z == 0) << 2 |
                      (vec3_is_zero(turning) ? DYNAMICS_LOCKED_ROTATION : dynamics->flags & DYNAMICS_LOCKED_ROTATION)
                          << 3;
        double radius = world->bodies.fits.data[slot].outer_radius;
        mechanism->mass += body->mass;
        mechanism->redundant |= body->locks != 0;
        mechanism->touches |= world->bodies.records.data[slot].colors != 0;
        moment += max_d(body->moments.x, max_d(body->moments.y, body->moments.z)) +
                  body->mass * (radius * radius +
                                vec3d_length_squared(vec3d_sub(world->bodies.placements.data[slot].center, point)));
    }
    mechanism->least_inertia = INFINITY;
    for (MechanismBody* body = mechanism->bodies; body < mechanism->bodies + mechanism->body_count; body++) {
        for (double* own = &body->moments.x; own <= &body->moments.z; own++) {
            if (*own == 0) *own = IMMOVABLE * moment;
            mechanism->least_inertia = min_d(mechanism->least_inertia, min_d(*own, body->mass));
        }
    }
    return moment;
}

static void set_rigidity(const SolverBodies* bodies, Mechanism* mechanism, double moment, MechanismJoint* joint) {
    joint->rigidity[LINEAR] = RIGIDITY * mechanism->mass;
    joint->rigidity[ANGULAR] = RIGIDITY * moment;
    joint->reach = joint->mass = INFINITY;
    joint->size = vec3_length(wide3_lane(&joint->bundle->start_offset, joint->lane));
    for (int32_t side = 0; side < 2; side++) {
        if (joint->nodes[side] == NONE) continue;
        MechanismBody* body = &mechanism->bodies[joint->nodes[side]];
        const JointSide* lanes = side == 0 ? &joint->bundle->a : &joint->bundle->b;
        double arm = vec3_length_squared(wide3_lane(&lanes->arm, joint->lane));
        joint->mass = min_d(joint->mass, body->mass);
        joint->size += sqrt(arm);
        body->joint_count++;
        double least = min_d(body->moments.x, min_d(body->moments.y, body->moments.z));
        joint->rigidity[LINEAR] = min_d(joint->rigidity[LINEAR], MOST_RIGIDITY * min_d(body->mass, least / arm));
        joint->rigidity[ANGULAR] = min_d(joint->rigidity[ANGULAR], MOST_RIGIDITY * least);
        joint->reach = min_d(joint->reach, bodies->world->bodies.fits.data[bodies->slots[body->body - 1]].outer_radius);
        body->swing_moment = max_d(body->swing_moment, least + body->mass * arm);
    }
}

// A jointHertz that is given makes locks and hard limits springs, which become rigid as it nears its greatest:
//     1 / ω² = 1 / given² - 1 / greatest²        k = m h ω (2ζ + h ω)        closing rate = ω / (2ζ + h ω)
// Returns m / k.
static double softening(const SolverBodies* bodies, double* closing_rate) {
    double share = bodies->world->settings.joint_hertz * bodies->h / RIGID_HERTZ_PER_SUB_STEP_RATE;
    *closing_rate = 1.0F / bodies->h;
    if (!(share > 0 && share < 1)) return 0;
    double turn = 2 * PI * RIGID_HERTZ_PER_SUB_STEP_RATE * share / sqrt(1 - share * share);
    *closing_rate *= turn / (2 * JOINT_DAMPING_RATIO + turn);
    return 1 / (turn * (2 * JOINT_DAMPING_RATIO + turn));
}

static void set_stiffness(double softening, MechanismJoint* joint) {
    const JointBundle* bundle = joint->bundle;
    joint->stiffness[LINEAR] = joint->rigidity[LINEAR];
    joint->stiffness[ANGULAR] = joint->rigidity[ANGULAR];
    if (softening == 0) return;
    WideSym3 k[2] = {point_response(bundle), wide_sym3_add(bundle->a.inverse_inertia, bundle->b.inverse_inertia)};
    for (int32_t part = LINEAR; part <= ANGULAR; part++)
        joint->stiffness[part] =
            1 / (1 / joint->rigidity[part] + softening * wide_sym3_trace(&k[part])[joint->lane] / 3);
}

INLINE double greatest_impulse(const MechanismJoint* joint, int32_t part, double inverse_h) {
    return joint->rigidity[part] * MOST_OPENING * (part == LINEAR ? joint->reach : 1) * inverse_h;
}

static void add_rows(const JointSolver* solver, MechanismJoint* joint, WideAxis* axis) {
    int32_t lane = joint->lane;
    uint8_t part = measure_is_linear(axis->row.measure) ? LINEAR : ANGULAR;
    for (uint32_t set = axis->row.elements & ~(1U << ELEMENT_HARD_LIMIT); set != 0; set &= set - 1) {
        const AxisSpring* spring = &axis->springs[__builtin_ctz(set)];
        float* stored = (float*)&axis->impulses[__builtin_ctz(set)] + lane;
        if (!(spring->spring.bound[lane] > 0)) continue;
        BoundedRow* row = &joint->rows[joint->row_count++];
        row->stiffness = min_d(joint->rigidity[part], 1.0 / spring->compliance[lane]);
        row->most = greatest_impulse(joint, part, solver->inverse_h);
        row->impulse = *stored;
        row->axis = &axis->row;
        row->spring = spring;
        row->sign = 1;
        row->stored = stored;
        row->part = part;
        row->rigid = row->stiffness == joint->rigidity[part];
        row->state =
            row_state_within(*stored, max_d(spring->least[lane], -row->most), min_d(spring->most[lane], row->most));
    }
    for (int32_t end = 0; end < 2; end++) {
        float limit = end == 0 ? axis->min[lane] : axis->max[lane];
        if (!isfinite(limit)) continue;
        BoundedRow* row = &joint->rows[joint->row_count++];
        row->stiffness = joint->stiffness[part];
        row->low = 0;
        row->high = INFINITY;
        row->axis = &axis->row;
        row->spring = NULL;
        row->limit = limit;
        row->sign = end == 0 ? 1 : -1;
        row->stored = (float*)&axis->impulses[ELEMENT_HARD_LIMIT] + lane;
        row->impulse = max_d(0, row->sign * *row->stored);
        row->part = part;
        row->rigid = true;
        row->state = row_state_within(row->impulse, 0, INFINITY);
    }
}

static void add_pull(const JointSolver* solver, MechanismJoint* joint, WidePull* source) {
    const JointElements* elements = joint->bundle->elements;
    int32_t lane = joint->lane;
    Mat3d left = sym3_lane(pull_is_linear(source) ? &elements->left.linear : &elements->left.angular, lane);
    // Locks may leave the pull nothing to move.
    if (!(source->spring.bound[lane] > 0 && mat3d_trace(&left) > 0)) return;
    BoundedPull* pull = &joint->pulls[joint->pull_count++];
    pull->source = source;
    pull->part = pull_is_linear(source) ? LINEAR : ANGULAR;
    pull->bound = min_d(source->spring.bound[lane], greatest_impulse(joint, pull->part, solver->inverse_h));
    pull->impulse = vec3_widen(wide3_lane(&source->impulse, lane));
    pull->limited = pull->bound == source->spring.bound[lane];
    pull->inverse_mass = left;
    pull->mass = 1 / mat3d_trace(&left);
    pull->rigid = (source->own_share[lane] * mat3d_trace(&pull->inverse_mass) + source->compliance[lane]) *
                      joint->rigidity[pull->part] <
                  1;
    pull->state = row_state_within(vec3d_length(pull->impulse), -1, pull->bound);
}

static void prepare_joint(const JointSolver* solver, Mechanism* mechanism, double moment, MechanismJoint* joint) {
    const World* world = solver->bodies->world;
    const Joint* record = &world->joints.records.data[joint_index(solver, joint)];
    const JointSetup* setup = &world->joints.setups.data[joint_index(solver, joint)];
    joint->locks = record->plan.locks;
    joint->is_rod = record->plan.group == CN_JOINT_DISTANCE;
    joint->row_count = joint->pull_count = 0;
    joint->total = joint->impulse = SIX_ZERO;
    joint->tension = vec3_widen(record->flags & JOINT_IN_MECHANISM ? setup->tension : record->impulse);
    // Credit from a long step would be given back as a great force in a far shorter one, so it is dropped.
    if ((record->flags & JOINT_IN_MECHANISM) && !world->step_shrank) mechanism->credit += setup->credit;
    if (joint->nodes[0] != NONE && joint->nodes[1] != NONE) {
        int32_t row = !cholesky_keeps(&mechanism->matrix, joint->nodes[0], joint->nodes[1]);
        joint->block = cholesky_block(&mechanism->matrix, joint->nodes[row], joint->nodes[!row]);
    }
    set_rigidity(solver->bodies, mechanism, moment, joint);
    joint->transmission = kind_transmits(setup->kind) ? &joint->bundle->elements->transmissions[joint->lane] : NULL;
    if (joint->transmission != NULL) transmitted_prepare(mechanism, moment, joint);
    double soft = softening(solver->bodies, &mechanism->closing_rate);
    set_stiffness(joint->transmission == NULL ? soft : 0, joint);

    JointElements* elements = joint->bundle->elements;
    for (int32_t i = 0; elements != NULL && i < elements->axis_count; i++) {
        // An axis that the bodies cannot move along has no mass.
        if (elements->axes[i].row.mass[joint->lane] > 0) add_rows(solver, joint, &elements->axes[i]);
    }
    for (int32_t i = 0; elements != NULL && i < elements->pull_count; i++) add_pull(solver, joint, &elements->pulls[i]);
    joint->is_pivot = (joint->locks & MEASURES_WHOLE_POINT) && !(joint->locks & MEASURES_LINEAR) && !joint->is_rod;
    for (int32_t i = 0; i < joint->row_count; i++) joint->is_pivot &= joint->rows[i].part == ANGULAR;
    for (int32_t i = 0; i < joint->pull_count; i++) joint->is_pivot &= joint->pulls[i].part == ANGULAR;
}

void mechanism_prepare(const JointSolver* solver, Mechanism* mechanism) {
    const SolverBodies* bodies = solver->bodies;
    MechanismJoint* const end = mechanism->joints + mechanism->joint_count;
    for (MechanismJoint* joint = mechanism->joints; joint < end; joint++) {
        int32_t place = solver->mechanism_lanes[joint->place];
        joint->bundle = &solver->bundles[place / LANES];
        joint->lane = place % LANES;
    }
    const JointBundle* first = mechanism->joints->bundle;
    const JointSide* side = mechanism->joints->nodes[0] == NONE ? &first->b : &first->a;
    Position center = bodies->world->bodies.placements.data[bodies->slots[mechanism->bodies->body - 1]].center;
    double moment =
        prepare_bodies(bodies, mechanism, position_add(center, wide3_lane(&side->arm, mechanism->joints->lane)));
    for (MechanismJoint* joint = mechanism->joints; joint < end; joint++)
        prepare_joint(solver, mechanism, moment, joint);
}

void mechanism_store_totals(const JointSolver* solver, const Mechanism* mechanism) {
    float credit = stored_number((float)(mechanism->credit / mechanism->joint_count));
    for (const MechanismJoint* joint = mechanism->joints; joint < mechanism->joints + mechanism->joint_count; joint++) {
        JointBundle* bundle = joint->bundle;
        JointSetup* setup = &solver->bodies->world->joints.setups.data[joint_index(solver, joint)];
        setup->credit = credit;
        setup->tension = vec3_from_row(f4_stored(row_from_vec3(vec3d_round(joint->tension))));
        Six total = joint->transmission == NULL ? joint->total : transmitted_total(joint);
        wide3_set_lane(&bundle->total_impulse, joint->lane, vec3d_round(total.parts[LINEAR]));
        if (bundle->elements != NULL)
            wide3_set_lane(&bundle->elements->total_angular_impulse, joint->lane, vec3d_round(total.parts[ANGULAR]));
    }
}

void mechanism_store_impulses(const Mechanism* mechanism) {
    for (const MechanismJoint* joint = mechanism->joints; joint < mechanism->joints + mechanism->joint_count; joint++) {
        JointBundle* bundle = joint->bundle;
        int32_t lane = joint->lane;
        wide3_set_lane(&bundle->impulse, lane, vec3d_round(joint->impulse.parts[LINEAR]));
        if (bundle->elements == NULL) continue;
        wide3_set_lane(&bundle->elements->angular_impulse, lane, vec3d_round(joint->impulse.parts[ANGULAR]));
        // The two ends of a limit share one number.
        for (int32_t i = 0; i < joint->row_count; i++) *joint->rows[i].stored = 0;
        for (const BoundedRow* row = joint->rows; row < joint->rows + joint->row_count; row++)
            *row->stored += row->sign * (float)row->impulse;
        for (const BoundedPull* pull = joint->pulls; pull < joint->pulls + joint->pull_count; pull++)
            wide3_set_lane(&pull->source->impulse, lane, vec3d_round(pull->impulse));
    }
}

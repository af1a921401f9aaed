#define CN_OPTIMIZE_FOR_SPEED

#include "solver/mechanisms/mechanisms.h"

#include "solver/mechanisms/aiming.h"
#include "solver/mechanisms/bounds.h"
#include "solver/mechanisms/energy.h"
#include "solver/mechanisms/props.h"
#include "solver/mechanisms/system.h"
#include "solver/mechanisms/transfer.h"
#include "world/tolerances.h"

// Shares of the joints' greatest speed, and of the speed that gravity adds in a sub-step. A guess of which rows hold
// stands if its error is under their sum, which saves a factor. The rows still change state, so such an error lasts for
// one sub-step. With much more, a motor would not keep to its greatest force.
// Test: physics/joint-axes "a motor lifts 2% under its limit".
#define SPEED_TOLERANCE 0.05
#define FALL_TOLERANCE 0.05

// A multiple of that tolerance, for a mechanism with contacts. Their passes leave errors this great, so more guesses
// would be wasted. With much more, a load on light feet would slip on what carries it.
// Test: physics/contraptions "on light feet is carried".
// Benchmark: ragdolls.
#define TOUCHING_FACTOR 4

// In guesses: caps, since they could otherwise cycle for ever. After the first count each row changes only one way, and
// after the second the last guess stands. With too few, a motor would drive through its limit.
// Test: physics/linkages "a limit stops a motor".
#define FREE_GUESSES 8
#define MOST_GUESSES 20

// In radians a sub-step. Closing errors turns no body further, since rows are linear: a larger turn would open new
// errors, and a mechanism might never rest.
// Test: physics/linkages "sleep if they are damped".
#define MOST_CLOSING_TURN 0.5

// A share of the bias that no credit pays for, by which bodies still move. The whole of it overshoots in a taut loop,
// which is then lifted and falls back for ever.
// Test: physics/linkages "sleep if they are damped".
#define UNPAID_SHARE 0.5

// Rounds at the end of a step. The turns that close the gaps of a whipping chain open smaller ones, which a single
// round would leave visible.
// Test: physics/mechanisms "a chain of 100 links".
#define MOST_CLOSINGS 8

// Takes the velocities that the bodies would have without their joints.
static void gather(const SolverBodies* bodies, const Mechanism* mechanism) {
    for (MechanismBody* body = mechanism->bodies; body < mechanism->bodies + mechanism->body_count; body++) {
        const SolverBody* state = &bodies->states[body->body];
        body->free = six_from_rows(state->velocity - body->shares[LINEAR], state->spin - body->shares[ANGULAR]);
    }
    for (MechanismJoint* joint = mechanism->joints; joint < mechanism->joints + mechanism->joint_count; joint++)
        joint_add_speed(joint, joint->anchor, &mechanism->bodies->free, sizeof *mechanism->bodies, &joint->start);
}

// Returns one part of a motion, with zero along a locked axis and where a result has overflowed.
INLINE F4 free_row(const MechanismBody* body, const Six* motion, int32_t part) {
    Mask free = (i4((int32_t)(body->locks >> 3 * part)) & (I4){1, 2, 4, 0}) == 0;
    return f4_keep(free, f4_finite(row_from_vec3(vec3d_round(motion->parts[part]))));
}

static void scatter(const SolverBodies* bodies, const Mechanism* mechanism, bool final) {
    for (int32_t node = 0; node < mechanism->body_count; node++) {
        MechanismBody* body = &mechanism->bodies[node];
        SolverBody* state = &bodies->states[body->body];
        Six solved = body->free;
        six_add_scaled(&solved, &mechanism->change[node], 1);
        state->velocity = free_row(body, &solved, LINEAR);
        state->spin = free_row(body, &solved, ANGULAR);
        body->shares[LINEAR] = free_row(body, &mechanism->change[node], LINEAR);
        body->shares[ANGULAR] = free_row(body, &mechanism->change[node], ANGULAR);
        if (final) body->last = six_from_rows(state->velocity, state->spin);
    }
}

INLINE double squared_speed(const MechanismJoint* joint, const Six* u) {
    return vec3d_length_squared(u->parts[LINEAR]) +
           vec3d_length_squared(u->parts[ANGULAR]) * joint->reach * joint->reach;
}

// Returns whether the guess stands. A wrong guess must not widen its own tolerance by the speeds that it gives, so each
// joint counts the lesser of its speeds before and after.
static bool try_guess(Mechanism* mechanism, bool settling) {
    MechanismJoint* const end = mechanism->joints + mechanism->joint_count;
    for (MechanismJoint* joint = mechanism->joints; joint < end && !mechanism->factored; joint++)
        joint_sum_rows(joint, false);
    system_solve(mechanism, true);
    double prop_error = props_judge(mechanism, settling);
    double error = 0;
    double squared = 0;
    for (MechanismJoint* joint = mechanism->joints; joint < end; joint++) {
        error = max_d(error, joint_judge_rows(joint, settling));
        squared = max_d(squared, min_d(squared_speed(joint, &joint->speed), squared_speed(joint, &joint->start)));
    }
    mechanism->factored = error == 0 && prop_error == 0;
    double tolerance = (SPEED_TOLERANCE * sqrt(squared) + FALL_TOLERANCE * mechanism->fall) *
                       (mechanism->touches ? TOUCHING_FACTOR : 1);
    // Fast joints must not excuse a prop: one that pulls can lock a lever, however light.
    return !(sqrt(error) > tolerance) && !(prop_error > min_d(tolerance, mechanism->fall));
}

static void solve_by_guesses(Mechanism* mechanism) {
    for (int32_t guess = 1; !try_guess(mechanism, guess >= FREE_GUESSES) && guess < MOST_GUESSES;) guess++;
}

// Moves the bodies by the bias's change for a time, within their greatest speeds, and leaves their velocities. They are
// still to turn by their spin for `ahead` seconds, and the two turns add as vectors. Returns the time taken.
static double move_by_bias(const SolverBodies* bodies, const Mechanism* mechanism, double time, float ahead) {
    for (int32_t node = 0; node < mechanism->body_count; node++) {
        const Six* change = &mechanism->bias_change[node];
        double farthest = bodies->forcings[mechanism->bodies[node].body].factors[2] * (double)bodies->h;
        double turning = vec3d_length(change->parts[ANGULAR]);
        double speed = vec3d_length(change->parts[LINEAR]);
        if (turning * time > MOST_CLOSING_TURN) time = MOST_CLOSING_TURN / turning;
        if (speed * time > farthest) time = farthest / speed;
    }
    for (int32_t node = 0; node < mechanism->body_count; node++) {
        const MechanismBody* body = &mechanism->bodies[node];
        SolverBody* state = &bodies->states[body->body];
        F4 turn = (float)time * free_row(body, &mechanism->bias_change[node], ANGULAR);
        state->shift += (float)time * free_row(body, &mechanism->bias_change[node], LINEAR);
        state->turn += turn;
        F4 own = ahead * state->spin;
        F4* rotation = &bodies->rotations[body->body];
        // Two rotations in lanes: by both turns, and back by its own.
        F4x4 turns = f4_transpose(own + turn, -own, f4(0), f4(0));
        WideQuat wide = wide_quat_from_rotation_vector(wide3_from(turns));
        F4x4 rows = f4_transpose(wide.v.x, wide.v.y, wide.v.z, wide.w);
        Quat quats[3];
        memcpy(quats, (F4[]){rows.row[1], rows.row[0], *rotation}, sizeof quats);
        Quat turned = quat_mul(quats[0], quat_mul(quats[1], quats[2]));
        *rotation = f4_load(&turned);
    }
    return time;
}

// Closes the gaps that the last sub-step left, which would otherwise be drawn until the next step.
static void close_errors(const JointSolver* solver, Mechanism* mechanism) {
    for (int32_t i = 0; i < MOST_CLOSINGS && mechanism_aim_at_errors(solver, mechanism); i++) {
        system_solve_bias(mechanism);
        double time = move_by_bias(solver->bodies, mechanism, solver->bodies->h, 0);
        mechanism->credit -= time * solver->inverse_h * energy_of_lift(solver->bodies, mechanism);
        mechanism_follow_closing(mechanism, time);
    }
}

static void add_up_impulses(const Mechanism* mechanism) {
    if (mechanism->redundant) system_cancel_self_stress(mechanism);
    for (MechanismJoint* joint = mechanism->joints; joint < mechanism->joints + mechanism->joint_count; joint++)
        six_add_scaled(&joint->total, &joint->impulse, 1);
}

void mechanisms_prepare(void* context, int32_t begin, int32_t end) {
    const Mechanisms* mechanisms = context;
    const SolverBodies* bodies = mechanisms->joints->bodies;
    for (Mechanism* mechanism = mechanisms->items + begin; mechanism < mechanisms->items + end; mechanism++) {
        mechanism->fall = USUAL_GRAVITY * speed_unit(bodies->world) * bodies->h;
        mechanism_prepare(mechanisms->joints, mechanism);
    }
}

void mechanisms_warm_start(void* context, int32_t begin, int32_t end) {
    const Mechanisms* mechanisms = context;
    for (Mechanism* mechanism = mechanisms->items + begin; mechanism < mechanisms->items + end; mechanism++) {
        if (!mechanism->touches) continue;
        mechanism_aim(mechanisms->joints, mechanism, false);
        props_aim(mechanism, mechanisms->joints->inverse_h);
        mechanism->aimed = true;
        gather(mechanisms->joints->bodies, mechanism);
        for (int32_t i = 0; i < mechanism->joint_count; i++) joint_sum_rows(&mechanism->joints[i], false);
        // Contacts would pass on the energy of a bias, which nothing has paid for yet.
        system_solve(mechanism, false);
        scatter(mechanisms->joints->bodies, mechanism, false);
    }
}

void mechanisms_push(void* context, int32_t begin, int32_t end) {
    const Mechanisms* mechanisms = context;
    const SolverBodies* bodies = mechanisms->joints->bodies;
    for (Mechanism* mechanism = mechanisms->items + begin; mechanism < mechanisms->items + end; mechanism++) {
        if (!mechanism->aimed) {
            mechanism_aim(mechanisms->joints, mechanism, false);
            props_aim(mechanism, mechanisms->joints->inverse_h);
        }
        mechanism->aimed = false;
        gather(bodies, mechanism);
        solve_by_guesses(mechanism);
        if (mechanism_take_up_jerk(mechanism, bodies->h)) {
            mechanism_aim(mechanisms->joints, mechanism, false);
            solve_by_guesses(mechanism);
        }
        double withheld = energy_settle(bodies, mechanism, true);
        // A prop must not keep its reaction to a bias that was withheld, or the next step would start with that kick.
        if (withheld > 0) props_judge(mechanism, true);
        scatter(bodies, mechanism, true);
        props_hand_over(bodies, mechanism);
        if (withheld > 0) move_by_bias(bodies, mechanism, UNPAID_SHARE * withheld * bodies->h, bodies->h);
        add_up_impulses(mechanism);
    }
}

static bool release_limits(Mechanism* mechanism) {
    for (int32_t i = 0; i < mechanism->joint_count; i++)
        mechanism->factored &= !joint_release_limits(&mechanism->joints[i]);
    return !mechanism->factored;
}

// A sub-step leaves velocities along the chords of its swings. This turns them to the tangents.
void mechanisms_relax(void* context, int32_t begin, int32_t end) {
    const Mechanisms* mechanisms = context;
    const SolverBodies* bodies = mechanisms->joints->bodies;
    for (Mechanism* mechanism = mechanisms->items + begin; mechanism < mechanisms->items + end; mechanism++) {
        energy_limit_credit(bodies, mechanism);
        mechanism_store_impulses(mechanism);
        for (MechanismBody* body = mechanism->bodies; body < mechanism->bodies + mechanism->body_count; body++)
            body->shares[LINEAR] = body->shares[ANGULAR] = f4(0);
        mechanism->props = NULL;
        mechanism_aim(mechanisms->joints, mechanism, true);
        gather(bodies, mechanism);
        for (MechanismJoint* joint = mechanism->joints; joint < mechanism->joints + mechanism->joint_count; joint++) {
            joint_sum_rows(joint, true);
            joint->driving = SIX_ZERO;
        }
        do system_solve(mechanism, true);
        while (mechanism->touches && release_limits(mechanism));
        energy_settle(bodies, mechanism, false);
        scatter(bodies, mechanism, true);
        add_up_impulses(mechanism);
        close_errors(mechanisms->joints, mechanism);
        mechanism_store_totals(mechanisms->joints, mechanism);
    }
}

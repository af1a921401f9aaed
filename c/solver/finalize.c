// Turns the solver's results into new poses, velocities, quiet times and boxes.
#define CN_OPTIMIZE_FOR_SPEED

#include "contacts/squeezes.h"
#include "math/wide_trig.h"
#include "solver/dipping.h"
#include "solver/gyroscopic.h"
#include "world/bodies/mass.h"
#include "world/broad_phase/proxies.h"
#include "world/joints/joints.h"

ASSERT_LANE(Dynamics, linear_damping, 2, max_speed);
ASSERT_LANE(Dynamics, linear_damping, 3, max_angular_speed);

// A guard against denormals, which are slow and cannot be flushed in WebAssembly, in lengths or radians a second. A
// slower velocity becomes zero. The square of this one is still 14 powers of ten above them.
#define LEAST_SPEED 1e-12F

// A multiple of a body's speed caps. Joints that cannot be met, against a locked axis say, can leave a body this far
// over them. Their impulses are then dropped, since they would grow without end if carried into the next step.
// Test: physics/nets "whose joints cannot be met".
#define WILD_SPEED_FACTOR 16.0F

// In radians a step. A smaller tumble is all but about one axis. A larger one records its `sway`, the rotation that its
// turn leaves out, or the guard would sweep the wrong path and let a corner into the floor.
// Test: physics/spinning-hits "gains no energy, stays out, and does not hover".
#define SWAYING_TURN 0.25F

// Returns zero for a vector that is all but zero or no longer finite. Adding zero turns -0, whose sign can depend on
// the other lanes of a bundle, into 0.
INLINE Wide3 cleaned(Wide3 v, F4 length, float least) {
    return wide3_add(wide3_keep((length > f4(least)) & (length < f4(FLT_MAX)), v), wide3(vec3(0, 0, 0)));
}

// The results for four bodies, as rows.
typedef struct Outcome {
    F4x4 velocity, spin, shift, turn, sway, rotation, center_offset;
    uint32_t moved, quiet, wild; // A bit for each lane.
} Outcome;

// A solver holds a body's inertia still for the step. This turns the body as a free one with its solved momentum would
// turn, and adds any further turn that the solver gave it.
NOT_INLINED static void tumble(const BodyState* const states[LANES], const Dynamics* const dynamics[LANES],
                               Mask tumbling, I4 solve_flags, WideQuat old, Wide3 turn, float dt, WideQuat* change,
                               Wide3* spin) {
    WideQuat principal = wide_quat_mul(old, wide_quat_from(f4_gather(dynamics, inertia_rotation)));
    WideQuat back = wide_quat_conjugate(principal);
    Wide3 local = wide_quat_rotate(back, wide3_keep(tumbling, *spin));
    Wide3 own = wide3_from(f4_gather(dynamics, inverse_inertia));
    Wide3 used = own;
    Wide3 start = {0};
    Mask steadied = tumbling & ((solve_flags & SOLVE_STEADIED) != 0);
    if (mask_bits(steadied) != 0) {
        start = wide_quat_rotate(back, bodies_gather_spins(states));
        used = wide3_select(steadied, gyroscopic_steadied(start, own, dt), own);
    }
    Tumble tumble = gyroscopic_tumble(local, used, wide_quat_rotate(back, wide3_add_scaled(turn, *spin, f4(-dt))), dt);
    if (mask_bits(steadied) != 0)
        tumble.spin = wide3_select(steadied, gyroscopic_unsteadied(tumble.spin, start, own, used), tumble.spin);
    Wide3 next = wide_quat_rotate(principal, wide_quat_rotate(tumble.rotation, tumble.spin));
    // Rotations that are not quite of unit length would scale the spin a little in every step.
    next = wide3_scale(next, f4_sqrt(wide3_dot(tumble.spin, tumble.spin) / wide3_dot(next, next) *
                                     (wide3_dot(*spin, *spin) / wide3_dot(local, local))));
    tumbling &= wide3_dot(next, next) + tumble.rotation.w < f4(FLT_MAX);
    *spin = wide3_select(tumbling, next, *spin);
    *change = (WideQuat){wide3_select(tumbling, wide_quat_rotate(principal, tumble.rotation.v), change->v),
                         f4_select(tumbling, tumble.rotation.w, change->w)};
}

static void work_out_group(const SolverBodies* bodies, int32_t group, Outcome* outcome) {
    const World* world = bodies->world;
    const SolverBody* solved[LANES];
    const Placement* placements[LANES];
    const BodyState* states[LANES];
    const Fit* fits[LANES];
    const Dynamics* dynamics[LANES];
    I4 solve_flags;
    for (int32_t lane = 0; lane < LANES; lane++) {
        int32_t index = body_in_group(bodies, group, lane);
        int32_t slot = bodies->slots[index];
        solved[lane] = &bodies->states[index + 1];
        if (world->bodies.dynamics.data[slot].flags & DYNAMICS_IMPACT_TURN) {
            bodies->states[index + 1].turn +=
                row_from_vec3(world->work.displacements.data[selected(bodies->awake, index)].turn);
            world->bodies.dynamics.data[slot].flags ^= DYNAMICS_IMPACT_TURN;
        }
        solve_flags[lane] = bodies->solve_flags[index];
        placements[lane] = &world->bodies.placements.data[slot];
        states[lane] = &world->bodies.states.data[slot];
        fits[lane] = &world->bodies.fits.data[slot];
        dynamics[lane] = &world->bodies.dynamics.data[slot];
    }
    F4x4 limits = f4_gather(dynamics, linear_damping);
    Wide3 velocity = wide3_from(f4_gather(solved, velocity));
    Wide3 spin = wide3_from(f4_gather(solved, spin));
    F4 speed = wide3_length(velocity);
    F4 spin_speed = wide3_length(spin);
    outcome->velocity =
        wide3_rows(cleaned(wide3_scale(velocity, f4_min(f4(1), limits.row[2] / speed)), speed, LEAST_SPEED));
    spin = cleaned(wide3_scale(spin, f4_min(f4(1), limits.row[3] / spin_speed)), spin_speed, LEAST_SPEED);

    Wide3 shift = wide3_from(f4_gather(solved, shift));
    Wide3 turn = wide3_from(f4_gather(solved, turn));
    F4 distance = wide3_length(shift);
    F4 angle = wide3_length(turn);
    float least_move = LEAST_SPEED * bodies->dt;
    shift = cleaned(shift, distance, least_move);
    turn = cleaned(turn, angle, least_move);
    outcome->shift = f4_transpose(shift.x, shift.y, shift.z, f4_min(f4(2), angle));

    // A body that did not turn keeps the very bits of its rotation.
    WideQuat old = wide_quat_from(f4_gather(placements, rotation));
    Mask turned = wide3_dot(turn, turn) > f4(0);
    Mask jointed = (solve_flags & SOLVE_JOINTED) != 0;
    I4 flags = {(int32_t)dynamics[0]->flags, (int32_t)dynamics[1]->flags, (int32_t)dynamics[2]->flags,
                (int32_t)dynamics[3]->flags};
    Mask tumbling = ((solve_flags & SOLVE_TUMBLES) != 0) & turned;
    WideQuat steady = wide_quat_from_rotation_vector(turn);
    WideQuat q = steady;
    outcome->sway = (F4x4){0};
    if (mask_bits(tumbling) != 0) {
        tumble(states, dynamics, tumbling, solve_flags, old, turn, bodies->dt, &q, &spin);
        Mask swaying = tumbling & (angle > f4(SWAYING_TURN));
        if (mask_bits(swaying) != 0)
            outcome->sway = wide3_rows(
                wide3_keep(swaying, wide_quat_to_rotation_vector(wide_quat_mul(q, wide_quat_conjugate(steady)))));
        F4 tumbled = wide3_length(spin);
        spin = wide3_select(
            tumbling, cleaned(wide3_scale(spin, f4_min(f4(1), limits.row[3] / tumbled)), tumbled, LEAST_SPEED), spin);
    }
    outcome->spin = wide3_rows(spin);
    outcome->turn = wide3_rows(turn);
    q = wide_quat_mul(q, old);
    outcome->wild = mask_bits(
        jointed & ~((speed <= WILD_SPEED_FACTOR * limits.row[2]) & (spin_speed <= WILD_SPEED_FACTOR * limits.row[3])));
    if (mask_bits(jointed) != 0) {
        WideQuat own = bodies_group_rotations(bodies, group);
        q = (WideQuat){wide3_select(jointed, own.v, q.v), f4_select(jointed, own.w, q.w)};
    }
    F4 scale = 1 / f4_sqrt(wide3_dot(q.v, q.v) + q.w * q.w);
    turned &= (scale > f4(0)) & (scale < f4(FLT_MAX));
    q = (WideQuat){wide3_select(turned, wide3_scale(q.v, scale), old.v), f4_select(turned, q.w * scale, old.w)};
    outcome->rotation = f4_transpose(q.v.x, q.v.y, q.v.z, q.w);
    outcome->center_offset = wide3_rows(wide_quat_rotate(q, wide3_from(f4_gather(fits, local_center))));
    outcome->moved = mask_bits(turned | (wide3_dot(shift, shift) > f4(0)));

    // The sleep measure is Box3D's (Erin Catto): the speed of the farthest point, or half the speed at which that point
    // really moved if this is more, so that being pushed out of an overlap counts. A kinematic body keeps its velocity,
    // however small, so it is only quiet at a standstill.
    F4 radius = f4_pick(fits, outer_radius);
    F4 motion = f4_max(speed + spin_speed * radius, (distance + angle * radius) * (0.5F / bodies->dt));
    F4 threshold = f4(world->settings.sleep_speed);
    if (mask_bits((flags & DYNAMICS_OWN_SLEEP_SPEED) != 0) != 0) {
        for (int32_t lane = 0; lane < LANES; lane++)
            threshold[lane] = body_sleep_speed(world, bodies->slots[body_in_group(bodies, group, lane)]);
    }
    threshold = f4_keep((flags & DYNAMICS_KINEMATIC) == 0, threshold);
    outcome->quiet =
        mask_bits((motion <= threshold) & ((flags & DYNAMICS_SLEEPLESS) == 0) & ((solve_flags & SOLVE_DRIVEN) == 0));
}

// The fourth lane of `shift` is the angle turned. Turning moves a collider's centre only if that is not the centre of
// mass.
INLINE bool needs_guard(const World* world, int32_t slot, F4 shift) {
    uint32_t flags = world->bodies.dynamics.data[slot].flags;
    if (flags & (DYNAMICS_KINEMATIC | DYNAMICS_SENSOR)) return false;
    const Shape* shape = world->bodies.shapes.data[slot];
    const Fit* fit = &world->bodies.fits.data[slot];
    float lever = !shape_is_convex(shape) ? fit->swing_radius : fit->swing_radius - shape->core_radius;
    float allowed = max_f(GUARDED_SHARE * shape->inner_radius - shift[3] * lever, 0);
    // The expected path is known to be clear only if it gave no contact.
    Vec3 stray = vec3_from_row(shift);
    if (world->graph.ground_counts.data[slot] == 0) stray = vec3_sub(stray, world->bodies.placements.data[slot].travel);
    return (flags & DYNAMICS_CONTINUOUS) || body_may_dip(world, slot, shift[3]) ||
           vec3_length_squared(stray) >= allowed * allowed;
}

static void apply_outcome(const SolverBodies* bodies, int32_t index, const Outcome* outcome, int32_t lane) {
    World* world = bodies->world;
    int32_t slot = bodies->slots[index];
    int32_t place = selected(bodies->awake, index);
    BodyState* state = &world->bodies.states.data[slot];
    Placement* placement = &world->bodies.placements.data[slot];
    History* history = &world->bodies.histories.data[slot];
    squeezes_record_velocities(world, place, state, vec3_from_row(outcome->velocity.row[lane]));
    state->velocity = vec3_from_row(outcome->velocity.row[lane]);
    Vec3 spin = vec3_from_row(outcome->spin.row[lane]);
    if (world->bodies.dynamics.data[slot].flags & DYNAMICS_PARTLY_FIXED) {
        Quat rotation;
        f4_store(&rotation, outcome->rotation.row[lane]);
        spin = vec3d_round_within(vec3_widen(body_spin_keeping_fixed_axes(world, slot, rotation, spin)),
                                  world->bodies.dynamics.data[slot].max_angular_speed);
    }
    state->angular_velocity = spin;
    history->quiet_time = outcome->quiet >> lane & 1 ? history->quiet_time + bodies->dt : 0;

    F4 shift = outcome->shift.row[lane];
    world->work.displacements.data[place] = (Displacement){vec3_from_row(shift), vec3_from_row(outcome->turn.row[lane]),
                                                           vec3_from_row(outcome->sway.row[lane])};
    bool guarded = needs_guard(world, slot, shift);
    if (outcome->moved >> lane & 1) {
        body_record_move(world, slot);
        placement->center = position_add(placement->center, vec3_from_row(shift));
        placement->swung += shift[3] * world->bodies.fits.data[slot].swing_radius;
        f4_store(&placement->rotation, outcome->rotation.row[lane]);
        // The spin was solved with the inertia of the old rotation, and could have more energy at the new one.
        if (guarded && !(bodies->solve_flags[index] & SOLVE_TUMBLES) && body_may_dip(world, slot, shift[3]))
            body_keep_spin_energy(world, slot, placement->rotation);
        state->rotation = placement->rotation;
        state->position = position_add(placement->center, vec3_from_row(-outcome->center_offset.row[lane]));
    }
    world->events.moved.data[place] = history->moved_tick == world->tick ? history->id : 0;
    world->work.solve_flags.data[place] = bodies->solve_flags[index] | (proxy_fit(world, slot) ? SOLVE_ESCAPED : 0) |
                                          (guarded ? SOLVE_STRAYED : 0) | (outcome->wild >> lane & 1 ? SOLVE_WILD : 0);
}

void bodies_finalize(void* context, int32_t begin, int32_t end) {
    const SolverBodies* bodies = context;
    for (int32_t group = begin; group < end; group++) {
        Outcome outcome;
        work_out_group(bodies, group, &outcome);
        for (int32_t lane = 0; lane < LANES && group * LANES + lane < bodies->count; lane++) {
            apply_outcome(bodies, group * LANES + lane, &outcome, lane);
        }
    }
}

// A contact that fought the joints has an impulse as great as theirs, which alone would throw the body again.
NOT_INLINED static void forget_impulses(World* world, int32_t slot) {
    body_forget_joint_impulses(world, slot);
    for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        for (int32_t index = world->graph.pairs.data[pair_of_edge(edge)].contact; index != NONE;) {
            Contact* contact = &world->graph.contacts.data[index];
            contact->normal_impulse = f4(0);
            contact->friction_impulse = contact->rolling_impulse = vec3(0, 0, 0);
            contact->twist_impulse = 0;
            index = contact->next;
        }
    }
}

void bodies_commit(World* world) {
    world->events.moved.count = 0;
    for (int32_t i = 0; i < world->awake.bodies.count; i++) {
        if (world->work.solve_flags.data[i] & SOLVE_ESCAPED) proxy_commit(world, world->awake.bodies.data[i]);
        if (world->work.solve_flags.data[i] & SOLVE_WILD) forget_impulses(world, world->awake.bodies.data[i]);
        world->events.moved.data[world->events.moved.count] = world->events.moved.data[i];
        world->events.moved.count += world->events.moved.data[i] != 0;
    }
}

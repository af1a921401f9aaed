// Prepares bodies, and integrates them through the sub-steps.
#define CN_OPTIMIZE_FOR_SPEED

#include "math/staging.h"
#include "math/wide_trig.h"
#include "solver/gyroscopic.h"
#include "solver/joints/steadying.h"
#include "solver/tumbling.h"
#include "world/bodies/mass.h"

ASSERT_LANE(Dynamics, inverse_mass, 3, gravity_factor);
ASSERT_LANE(Dynamics, inverse_inertia, 3, flags);
ASSERT_LANE(Dynamics, linear_damping, 1, angular_damping);
ASSERT_LANE(Dynamics, linear_damping, 2, max_speed);
ASSERT_LANE(Dynamics, linear_damping, 3, max_angular_speed);

// Adds what loads give to the velocity and spin in a sub-step. The gains are clamped, so that they stay finite.
NOT_INLINED static void apply_loads(const SolverBodies* bodies, const int32_t slots[LANES], Wide3 inverse_mass,
                                    const WideSym3* inverse_inertia, Wide3* velocity_gain, Wide3* spin_gain) {
    Wide3 force;
    Wide3 torque;
    for (int32_t lane = 0; lane < LANES; lane++) {
        wide3_set_lane(&force, lane, bodies->world->bodies.loads.data[slots[lane]].force);
        wide3_set_lane(&torque, lane, bodies->world->bodies.loads.data[slots[lane]].torque);
    }
    F4 h = f4(bodies->h);
    *velocity_gain =
        wide3_add(*velocity_gain, wide3_clamp(wide3_mul(inverse_mass, wide3_scale(force, h)), CN_MAX_RATE));
    *spin_gain = wide3_clamp(wide_sym3_mul(inverse_inertia, wide3_scale(torque, h)), CN_MAX_RATE);
}

INLINE void set_responses(const SolverBodies* bodies, int32_t group, const Dynamics* const dynamics[LANES],
                          const WideSym3* inertia, Response* responses) {
    F4x4 diagonals = wide3_rows((Wide3){inertia->xx, inertia->yy, inertia->zz});
    F4x4 products = wide3_rows((Wide3){inertia->xy, inertia->xz, inertia->yz});
    UNROLLED
    for (int32_t lane = 0; lane < LANES; lane++) {
        int32_t index = body_in_group(bodies, group, lane);
        F4 masses = f4_load(&dynamics[lane]->inverse_mass);
        masses[3] = bodies->world->bodies.fits.data[bodies->slots[index]].outer_radius;
        responses[index + 1] = (Response){masses, diagonals.row[lane], products.row[lane]};
    }
}

static void prepare_group(const SolverBodies* bodies, int32_t group) {
    const World* world = bodies->world;
    int32_t slots[LANES];
    const BodyState* states[LANES];
    const Dynamics* dynamics[LANES];
    for (int32_t lane = 0; lane < LANES; lane++) {
        int32_t index = body_in_group(bodies, group, lane);
        slots[lane] = bodies->slots[index] = world->awake.bodies.data[selected(bodies->awake, index)];
        world->work.solver_indices.data[slots[lane]] = index + 1;
        states[lane] = &world->bodies.states.data[slots[lane]];
        dynamics[lane] = &world->bodies.dynamics.data[slots[lane]];
        bodies->solve_flags[index] = 0;
    }
    F4x4 linear = f4_gather(dynamics, inverse_mass);
    F4x4 angular = f4_gather(dynamics, inverse_inertia);
    I4 flags = (I4)angular.row[3];
    WideQuat principal = wide_quat_mul(wide_quat_from(f4_gather(states, rotation)),
                                       wide_quat_from(f4_gather(dynamics, inertia_rotation)));
    Wide3 inverse_moments = wide3_from(angular);
    Mask gyroscopic = (flags & DYNAMICS_GYROSCOPIC) != 0;
    if (bodies->has_joints) {
        Wide3 steadied = steady_jointed_bodies(bodies, group, wide3_from(linear), inverse_moments);
        WideSym3 inertia = world_inverse_inertia(principal, steadied, flags);
        set_responses(bodies, group, dynamics, &inertia, bodies->steadied);
        Mask by_passes = bodies_by_passes(bodies, group);
        // Mechanisms take the gyroscopic term in each sub-step instead: see bodies_precess.
        if (bodies->methods != NULL) gyroscopic &= by_passes;
        inverse_moments = wide3_select(by_passes, steadied, inverse_moments);
    }
    Wide3 spin = bodies_gather_spins(states);
    if (mask_bits(gyroscopic) != 0)
        gyroscopic &= ~tumbling_choose(bodies, group, gyroscopic, principal, &inverse_moments, &spin);
    WideSym3 inertia = world_inverse_inertia(principal, inverse_moments, flags);
    if (mask_bits(gyroscopic) != 0) {
        Wide3 change =
            gyroscopic_change(wide_quat_rotate(wide_quat_conjugate(principal), spin), inverse_moments, bodies->dt);
        spin = wide3_add(spin, wide3_keep(gyroscopic, wide_quat_rotate(principal, change)));
    }

    Wide3 inverse_mass = wide3_from(linear);
    Wide3 fall = wide3_scale(wide3(world->settings.gravity), linear.row[3] * bodies->h);
    Wide3 velocity_gain = {f4_keep(inverse_mass.x > f4(0), fall.x), f4_keep(inverse_mass.y > f4(0), fall.y),
                           f4_keep(inverse_mass.z > f4(0), fall.z)};
    Wide3 spin_gain = wide3(vec3(0, 0, 0));
    if (mask_bits((flags & DYNAMICS_LOADED) != 0) != 0) {
        apply_loads(bodies, slots, inverse_mass, &inertia, &velocity_gain, &spin_gain);
    }

    F4x4 spins = wide3_rows(spin);
    F4x4 velocity_gains = wide3_rows(velocity_gain);
    F4x4 spin_gains = wide3_rows(spin_gain);
    set_responses(bodies, group, dynamics, &inertia, bodies->responses);
    for (int32_t lane = 0; lane < LANES; lane++) {
        int32_t index = body_in_group(bodies, group, lane) + 1;
        F4 velocity = f4_load(&states[lane]->velocity);
        // Damping multiplies by 1 / (1 + h d).
        F4 limits = f4_load(&dynamics[lane]->linear_damping);
        F4 factors = __builtin_shufflevector(1 / (1 + bodies->h * limits), limits, 0, 1, 6, 7);
        if (bodies->has_joints) bodies->rotations[group * LANES + lane + 1] = f4_load(&states[lane]->rotation);
        bodies->states[index] = (SolverBody){velocity, spins.row[lane], f4(0), f4(0)};
        bodies->forcings[index] =
            (Forcing){velocity_gains.row[lane], spin_gains.row[lane], velocity, spins.row[lane], factors};
    }
}

bool bodies_lay_out(SolverBodies* bodies, int32_t max_kinematic, Arena* arena) {
    int32_t count = bodies->count + max_kinematic;
    bodies->states = arena_take(arena, count + 1, sizeof(SolverBody));
    bodies->forcings = arena_take(arena, bodies->count + 1, sizeof(Forcing));
    bodies->responses = arena_take(arena, count + 1, sizeof(Response));
    bodies->rotations = arena_take(arena, bodies->has_joints ? count + LANES : 0, sizeof(F4));
    bodies->steadied = arena_take(arena, bodies->has_joints ? count + 1 : 0, sizeof(Response));
    bodies->slots = arena_take(arena, count, sizeof(int32_t));
    bodies->solve_flags = arena_take(arena, bodies->count, sizeof *bodies->solve_flags);
    if (bodies->states == NULL || bodies->forcings == NULL || bodies->responses == NULL || bodies->solve_flags == NULL)
        return false;
    bodies->states[0] = (SolverBody){0};
    bodies->forcings[0] = (Forcing){0};
    bodies->responses[0] = (Response){0};
    if (bodies->has_joints) bodies->steadied[0] = (Response){0};
    return true;
}

void bodies_prepare(void* context, int32_t begin, int32_t end) {
    for (int32_t group = begin; group < end; group++) prepare_group(context, group);
}

// This is also the warm start of every sub-step but the first. Jacobians and masses are fixed for the step, so applying
// the accumulated impulses again would add just what they added in the last sub-step: velocity less free velocity.
void bodies_integrate_velocities(void* context, int32_t begin, int32_t end) {
    SolverBody* states = ((SolverBodies*)context)->states;
    Forcing* forcings = ((SolverBodies*)context)->forcings;
    for (int32_t i = begin + 1; i <= end; i++) {
        SolverBody* body = &states[i];
        Forcing* forcing = &forcings[i];
        F4 velocity = body->velocity * forcing->factors[0] + forcing->velocity_gain;
        F4 spin = body->spin * forcing->factors[1] + forcing->spin_gain;
        body->velocity = velocity + (body->velocity - forcing->free_velocity);
        body->spin = spin + (body->spin - forcing->free_spin);
        forcing->free_velocity = velocity;
        forcing->free_spin = spin;
    }
}

// Integrates a body that may be over its speed caps. The free velocity is cut by as much as the velocity, which leaves
// the warm start as it was. A jointed body keeps its velocity until the step ends, since relaxing takes back what
// closing an error added.
static void move_within_caps(const SolverBodies* bodies, int32_t i) {
    SolverBody* body = &bodies->states[i];
    Forcing* forcing = &bodies->forcings[i];
    F4 velocity = capped_row(body->velocity, forcing->factors[2]);
    F4 spin = capped_row(body->spin, forcing->factors[3]);
    body->shift += bodies->h * velocity;
    body->turn += bodies->h * spin;
    if (bodies->solve_flags[i - 1] & SOLVE_JOINTED) return;
    forcing->free_velocity += velocity - body->velocity;
    forcing->free_spin += spin - body->spin;
    body->velocity = velocity;
    body->spin = spin;
}

void bodies_integrate_positions(void* context, int32_t begin, int32_t end) {
    SolverBody* states = ((SolverBodies*)context)->states;
    Forcing* forcings = ((SolverBodies*)context)->forcings;
    F4 h = f4(((SolverBodies*)context)->h);
    for (int32_t i = begin + 1; i <= end; i++) {
        SolverBody* body = &states[i];
        F4 factors = forcings[i].factors;
        // No speed is over its cap unless a component is over half of it, which is quicker to see.
        Mask fast = (f4_abs(body->velocity + body->velocity) > f4(factors[2])) |
                    (f4_abs(body->spin + body->spin) > f4(factors[3]));
        if (mask_bits(fast) & 7) {
            move_within_caps(context, i);
            continue;
        }
        body->shift += h * body->velocity;
        body->turn += h * body->spin;
    }
}

// The gyroscopic change is worked out for the spin plus half of what joints and loads added in the last sub-step. Then
// a rotor whose bearings cancel the change loses no energy. That is not exactly neutral in energy, so the added spin is
// limited to what could cancel the change, and to less where a sub-step turns the body by over half a radian.
void bodies_precess(void* context, int32_t begin, int32_t end) {
    const SolverBodies* bodies = context;
    for (int32_t group = begin; group < end; group++) {
        const Dynamics* dynamics[LANES];
        F4 spins[LANES];
        F4 added[LANES];
        Mask wanted;
        UNROLLED
        for (int32_t lane = 0; lane < LANES; lane++) {
            int32_t index = body_in_group(bodies, group, lane);
            const Forcing* forcing = &bodies->forcings[index + 1];
            F4 spin = bodies->states[index + 1].spin;
            spins[lane] = spin;
            added[lane] = spin - forcing->free_spin + forcing->spin_gain;
            dynamics[lane] = &bodies->world->bodies.dynamics.data[bodies->slots[index]];
            wanted[lane] =
                -(int32_t)(bodies->methods[index] == JOINTS_DIRECTLY && (dynamics[lane]->flags & DYNAMICS_GYROSCOPIC));
        }
        if (mask_bits(wanted) == 0) continue;
        WideQuat principal =
            wide_quat_mul(bodies_group_rotations(bodies, group), wide_quat_from(f4_gather(dynamics, inertia_rotation)));
        Wide3 spin = wide3_from(f4_transpose(spins[0], spins[1], spins[2], spins[3]));
        Wide3 added_spin = wide3_from(f4_transpose(added[0], added[1], added[2], added[3]));
        F4 squared = wide3_dot(spin, spin);
        F4 turn = 4 * bodies->h * bodies->h * squared;
        F4 most = bodies->h * squared / (1 + turn * turn);
        spin = wide3_add_scaled(spin, added_spin, 0.5F * f4_limit_factor(wide3_dot(added_spin, added_spin), most));
        Wide3 change = gyroscopic_change(wide_quat_rotate(wide_quat_conjugate(principal), spin),
                                         wide3_from(f4_gather(dynamics, inverse_inertia)), bodies->h);
        F4x4 changes = wide3_rows(wide3_staged(wide_quat_rotate(principal, change)));
        for (int32_t lane = 0, i = group * LANES + 1; lane < LANES && i <= bodies->count; lane++, i++) {
            if (!wanted[lane]) continue;
            bodies->states[i].spin += changes.row[lane];
            bodies->forcings[i].free_spin += changes.row[lane];
        }
    }
}

void bodies_integrate_rotations(void* context, int32_t begin, int32_t end) {
    const SolverBodies* bodies = context;
    for (int32_t group = begin; group < end; group++) {
        const SolverBody* states[LANES];
        F4 caps;
        for (int32_t lane = 0; lane < LANES; lane++) {
            states[lane] = &bodies->states[body_in_group(bodies, group, lane) + 1];
            caps[lane] = bodies->forcings[body_in_group(bodies, group, lane) + 1].factors[3];
        }
        Wide3 spin = wide3_from(f4_gather(states, spin));
        WideQuat turn =
            wide_quat_from_rotation_vector(wide3_scale(spin, bodies->h * f4_limit_factor(wide3_dot(spin, spin), caps)));
        WideQuat q = wide_quat_mul(turn, bodies_group_rotations(bodies, group));
        F4x4 rows = f4_transpose(q.v.x, q.v.y, q.v.z, q.w);
        memcpy(&bodies->rotations[group * LANES + 1], &rows, sizeof rows);
    }
}

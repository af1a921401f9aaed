// Prepares bodies, and integrates them through the sub-steps.
#include "math/wide_trig.h"
#include "solver/joints/crowding.h"
#include "solver/joints/steadying.h"
#include "world/mass.h"

// With one, a bar that tumbles at 35 rad/s loses most of its energy in half a minute.
#define GYROSCOPIC_ITERATIONS 3

// A whipping chain has to turn its links faster than their cap within a step, or it comes apart.
#define STRAINED_SPIN_ALLOWANCE 4.0F

// The change in spin over a step from Euler's equations, by the implicit midpoint rule, which keeps both energy and the
// size of the angular momentum. In principal axes, with k₁ = (I₃ - I₂) / I₁ and so on in turn, and m = w + Δ / 2:
//     Δ₁ + dt k₁ m₂ m₃ = 0
// Newton's method is run from Δ = 0 with the Jacobian there, and the result is scaled so that the energy cannot grow.
static Wide3 gyroscopic_change(Wide3 w, Wide3 inverse_moments, float dt) {
    F4 least = f4_min(inverse_moments.x, f4_min(inverse_moments.y, inverse_moments.z));
    Wide3 moments = {least / inverse_moments.x, least / inverse_moments.y, least / inverse_moments.z};
    Wide3 k = {(moments.z - moments.y) / moments.x, (moments.x - moments.z) / moments.y,
               (moments.y - moments.x) / moments.z};
    Wide3 c = wide3_scale(k, f4(0.5F * dt));
    Wide3 row_x = {f4(1), c.x * w.z, c.x * w.y};
    Wide3 row_y = {c.y * w.z, f4(1), c.y * w.x};
    Wide3 row_z = {c.z * w.y, c.z * w.x, f4(1)};

    // Cramer's rule. The determinant only nears zero at about a half turn per step, where no answer is a good one.
    Wide3 yz = wide3_cross(row_y, row_z);
    Wide3 zx = wide3_cross(row_z, row_x);
    Wide3 xy = wide3_cross(row_x, row_y);
    F4 determinant = wide3_dot(row_x, yz);
    F4 inverse = -1 / determinant;
    Wide3 m = w;
    for (int32_t i = 0; i < GYROSCOPIC_ITERATIONS; i++) {
        Wide3 error = wide3_add(wide3_sub(m, w), (Wide3){c.x * m.y * m.z, c.y * m.z * m.x, c.z * m.x * m.y});
        m = wide3_add_scaled(m, wide3_add_scaled(wide3_add_scaled(wide3_scale(yz, error.x), zx, error.y), xy, error.z),
                             inverse);
    }
    Wide3 next = wide3_sub(wide3_add(m, m), w);

    F4 energy = wide3_dot(wide3_mul(moments, w), w);
    F4 next_energy = wide3_dot(wide3_mul(moments, next), next);
    Wide3 change = wide3_sub(wide3_scale(next, f4_min(f4(1), f4_sqrt(energy / next_energy))), w);
    return wide3_keep((determinant > f4(0.1F)) & (next_energy < f4(FLT_MAX)), change);
}

// The gains in velocity and spin over a sub-step. A load too great for the body is held to what its caps would allow.
static void apply_loads(const SolverBodies* bodies, const int32_t slots[LANES], Wide3 inverse_mass,
                        const WideSym3* inverse_inertia, Wide3* velocity_gain, Wide3* spin_gain) {
    Wide3 force;
    Wide3 torque;
    for (int32_t lane = 0; lane < LANES; lane++) {
        wide3_set_lane(&force, lane, bodies->world->loads.data[slots[lane]].force);
        wide3_set_lane(&torque, lane, bodies->world->loads.data[slots[lane]].torque);
    }
    F4 h = f4(bodies->h);
    *velocity_gain =
        wide3_add(*velocity_gain, wide3_clamp(wide3_mul(inverse_mass, wide3_scale(force, h)), CN_MAX_RATE));
    *spin_gain = wide3_clamp(wide_sym3_mul(inverse_inertia, wide3_scale(torque, h)), CN_MAX_RATE);
}

static void prepare_group(const SolverBodies* bodies, int32_t group) {
    const World* world = bodies->world;
    int32_t slots[LANES];
    const BodyState* states[LANES];
    const Dynamics* dynamics[LANES];
    for (int32_t lane = 0; lane < LANES; lane++) {
        int32_t index = body_in_group(bodies, group, lane);
        slots[lane] = bodies->slots[index] = world->awake.data[selected(bodies->awake, index)];
        world->solver_indices.data[slots[lane]] = index + 1;
        states[lane] = &world->states.data[slots[lane]];
        dynamics[lane] = &world->dynamics.data[slots[lane]];
        bodies->notes[index] = 0;
    }
    F4x4 linear = f4_gather(dynamics, inverse_mass);
    F4x4 angular = f4_gather(dynamics, inverse_inertia);
    I4 flags = (I4)angular.row[3];
    WideQuat principal = wide_quat_mul(wide_quat_from(f4_gather(states, rotation)),
                                       wide_quat_from(f4_gather(dynamics, inertia_rotation)));
    Wide3 inverse_moments = wide3_from(angular);
    if (bodies->has_joints) inverse_moments = steady_jointed_bodies(bodies, group, wide3_from(linear), inverse_moments);
    WideSym3 inertia = world_inverse_inertia(principal, inverse_moments, flags);

    // The spin ends its record, so the row that holds it starts a float early.
    F4x4 last_fields = f4_gather(states, velocity.z);
    Wide3 spin = {last_fields.row[1], last_fields.row[2], last_fields.row[3]};
    Mask gyroscopic = (flags & DYNAMICS_GYROSCOPIC) != 0;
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
    F4x4 diagonals = wide3_rows((Wide3){inertia.xx, inertia.yy, inertia.zz});
    F4x4 products = wide3_rows((Wide3){inertia.xy, inertia.xz, inertia.yz});
    for (int32_t lane = 0; lane < LANES; lane++) {
        int32_t index = body_in_group(bodies, group, lane) + 1;
        F4 velocity = f4_load(&states[lane]->velocity);
        // Damping multiplies by 1 / (1 + h d).
        F4 limits = f4_load(&dynamics[lane]->linear_damping);
        F4 factors = __builtin_shufflevector(1 / (1 + bodies->h * limits), limits, 0, 1, 6, 7);
        if (bodies->notes[index - 1] & NOTE_STRAINED) factors[3] *= STRAINED_SPIN_ALLOWANCE;
        if (bodies->has_joints) bodies->rotations[group * LANES + lane + 1] = f4_load(&states[lane]->rotation);
        bodies->states[index] = (SolverBody){velocity, spins.row[lane], f4(0), f4(0)};
        bodies->forcings[index] =
            (Forcing){velocity_gains.row[lane], spin_gains.row[lane], velocity, spins.row[lane], factors};
        F4 masses = f4_load(&dynamics[lane]->inverse_mass);
        masses[3] = bodies->notes[index - 1] & NOTE_HUB ? body_crowding(world, slots[lane]) : 0;
        bodies->responses[index] = (Response){masses, diagonals.row[lane], products.row[lane]};
    }
}

bool bodies_lay_out(SolverBodies* bodies, int32_t guests, Room* room) {
    int32_t count = bodies->count + guests;
    bodies->states = room_take(room, count + 1, sizeof(SolverBody));
    bodies->forcings = room_take(room, bodies->count + 1, sizeof(Forcing));
    bodies->responses = room_take(room, count + 1, sizeof(Response));
    bodies->rotations = room_take(room, bodies->has_joints ? count + LANES : 0, sizeof(F4));
    bodies->slots = room_take(room, count, sizeof(int32_t));
    bodies->notes = room_take(room, bodies->count, 1);
    if (bodies->states == NULL || bodies->forcings == NULL || bodies->responses == NULL || bodies->notes == NULL)
        return false;
    bodies->states[0] = (SolverBody){0};
    bodies->forcings[0] = (Forcing){0};
    bodies->responses[0] = (Response){0};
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

// The free velocity moves by as much as the velocity, which leaves the warm start as it was. A jointed body keeps its
// velocity until the step ends, since relaxing takes back what closing an error added.
static void move_within_caps(const SolverBodies* bodies, int32_t i) {
    SolverBody* body = &bodies->states[i];
    Forcing* forcing = &bodies->forcings[i];
    F4 velocity = capped_row(body->velocity, forcing->factors[2]);
    F4 spin = capped_row(body->spin, forcing->factors[3]);
    body->shift += bodies->h * velocity;
    body->turn += bodies->h * spin;
    if (bodies->notes[i - 1] & NOTE_JOINTED) return;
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

#define CN_OPTIMIZE_FOR_SIZE

#include "world/bodies/ballast.h"

// In multiples of c dt. A damper at a lever both moves and turns its body, and each can take out all of the speed that
// it resists. At 1 the two would reverse that speed in every step for ever, and with much more the body would be
// sluggish. Test: physics/loaded-bodies "does not shake in thick air".
#define BALLAST_MARGIN 1.5

double ballast_mass_for(const World* world, double damping) {
    return BALLAST_MARGIN * damping * world->dt;
}

static BallastNeed* need_of(World* world, int32_t slot) {
    return &world->work.ballast_needs.data[world->awake.indices.data[slot]];
}

static Vec3d in_principal_axes(const World* world, int32_t slot, Vec3d v) {
    Mat3 axes = mat3_from_quat(
        quat_mul(world->bodies.states.data[slot].rotation, world->bodies.dynamics.data[slot].inertia_rotation));
    return mat3_transpose_mul_wide(&axes, v);
}

// The matrix r rᵀ is at most the diagonal one of |rᵢ| Σ |rⱼ|.
static Vec3d add_row(Vec3d diagonal, Vec3d row, double scale) {
    Vec3d size = vec3d_abs(row);
    return vec3d_add_scaled(diagonal, size, scale * (size.x + size.y + size.z));
}

void ballast_add_damper(World* world, int32_t slot, Vec3d linear, Vec3d angular, double damping) {
    BallastNeed* need = need_of(world, slot);
    double mass = ballast_mass_for(world, damping);
    need->masses = add_row(need->masses, in_principal_axes(world, slot, linear), mass);
    need->moments = add_row(need->moments, in_principal_axes(world, slot, angular), mass);
}

void ballast_add_drag(World* world, int32_t slot, Vec3d lever, double damping) {
    BallastNeed* need = need_of(world, slot);
    double mass = ballast_mass_for(world, damping);
    need->masses = vec3d_add_scaled(need->masses, vec3d(1, 1, 1), mass);
    need->moments = vec3d_add_scaled(need->moments, vec3d(1, 1, 1), mass * vec3d_length_squared(lever));
}

void ballast_add_spin_rate(World* world, int32_t slot, double rate) {
    BallastNeed* need = need_of(world, slot);
    Vec3 inverse = world->bodies.dynamics.data[slot].inverse_inertia;
    Vec3d moments = {inverse.x > 0 ? 1.0 / inverse.x : 0, inverse.y > 0 ? 1.0 / inverse.y : 0,
                     inverse.z > 0 ? 1.0 / inverse.z : 0};
    need->moments = vec3d_add_scaled(need->moments, moments, ballast_mass_for(world, rate));
}

bool ballast_begin(World* world) {
    int32_t count = world->awake.bodies.count;
    if (!array_renew(&world->allocator, world->work.ballast_needs, count + 1)) return false;
    memset(world->work.ballast_needs.data, 0, (size_t)count * sizeof(BallastNeed));
    return true;
}

// What an inverse mass or moment is multiplied by, to meet a need. Settings far out of proportion can make that a NaN.
static float share_for(double need, double inverse) {
    return need * inverse > 1 ? (float)clamp_d(1 / (min_d(need, CN_MAX_MASS) * inverse), 1.0 / CN_MAX_MASS, 1) : 1;
}

// The share of the mass, and then of each moment, that is the body's own.
static F4 own_shares(const World* world, int32_t index) {
    const BallastNeed* need = &world->work.ballast_needs.data[index];
    double mass = max_d(need->masses.x, max_d(need->masses.y, need->masses.z));
    if (mass == 0 && vec3d_length_squared(need->moments) == 0) return f4(1);
    int32_t slot = world->awake.bodies.data[index];
    Vec3 inverse = world->bodies.dynamics.data[slot].inverse_inertia;
    return (F4){share_for(mass, 1 / world->bodies.records.data[slot].mass), share_for(need->moments.x, inverse.x),
                share_for(need->moments.y, inverse.y), share_for(need->moments.z, inverse.z)};
}

bool ballast_take_on(World* world) {
    int32_t count = 0;
    for (int32_t i = 0; i < world->awake.bodies.count; i++) count += f4_least(own_shares(world, i)) < 1;
    if (!array_renew(&world->allocator, world->work.ballasted, count)) return false;
    for (int32_t i = 0; world->work.ballasted.count < count; i++) {
        F4 own = own_shares(world, i);
        if (f4_least(own) == 1) continue;
        int32_t slot = world->awake.bodies.data[i];
        Dynamics* dynamics = &world->bodies.dynamics.data[slot];
        double* mass = &world->bodies.records.data[slot].mass;
        array_push(world->work.ballasted, (Ballasted){slot, *mass, *dynamics});
        *mass /= own[0];
        dynamics->inverse_mass = vec3_scale(dynamics->inverse_mass, own[0]);
        Vec3 inverse = dynamics->inverse_inertia;
        dynamics->inverse_inertia = vec3(inverse.x * own[1], inverse.y * own[2], inverse.z * own[3]);
        // These act in proportion to the mass, and the ballast must not add to them.
        dynamics->gravity_factor *= own[0];
        dynamics->linear_damping *= own[0];
        dynamics->angular_damping *= min_f(own[1], min_f(own[2], own[3]));
    }
    return true;
}

void ballast_drop(World* world) {
    while (world->work.ballasted.count > 0) {
        Ballasted* kept = &world->work.ballasted.data[--world->work.ballasted.count];
        Dynamics* dynamics = &world->bodies.dynamics.data[kept->slot];
        kept->dynamics.flags = dynamics->flags;
        *dynamics = kept->dynamics;
        world->bodies.records.data[kept->slot].mass = kept->mass;
    }
}

// Mass, inertia and axis locks.
#pragma once

#include "world/world.h"

// In lengths or radians a second. A kinematic body ignores speed caps; this only keeps the square of its speed finite.
#define KINEMATIC_MAX_SPEED 1e15F

// Works out a body's mass, fit and dynamics from its shape and options.
void body_update_mass(World* world, int32_t slot);

// For a body that is about to take a new rotation: slows its spin if that would have more energy there. Jointed bodies
// are left alone, since their spins must agree with each other.
void body_keep_spin_energy(World* world, int32_t slot, Quat rotation);

// For a body that is about to take a new rotation and spin. Returns `spin`, with the body's present rate about each
// axis of infinite moment. Turning leaks some spin onto those axes, and no torque could take it out again.
Vec3 body_spin_keeping_fixed_axes(const World* world, int32_t slot, Quat rotation, Vec3 spin);

// Zero along the axes whose bits are set.
INLINE Vec3 vec3_locked(Vec3 v, uint32_t locks) {
    return vec3(locks & 1 ? 0 : v.x, locks & 2 ? 0 : v.y, locks & 4 ? 0 : v.z);
}

// Takes away the response about one world axis: holding it still, I⁻¹ becomes I⁻¹ - c cᵀ / d, where c is that axis's
// column and d its diagonal element.
INLINE WideSym3 lock_axis(WideSym3 m, Mask locked, Wide3 column, F4 diagonal) {
    return wide_sym3_add_outer(m, wide3_scale(column, f4_sqrt(f4_keep(locked, f4_invert_positive(diagonal)))), f4(-1));
}

// The inverse inertia in world axes, given the rotation of the principal axes and the flags of Dynamics.
INLINE WideSym3 world_inverse_inertia(WideQuat principal, Wide3 inverse_moments, I4 flags) {
    // I⁻¹ = least · 1 + Σ (dᵢ - least) eᵢ eᵢᵀ, which is exact for a ball or a cube.
    F4 least = f4_min(inverse_moments.x, f4_min(inverse_moments.y, inverse_moments.z));
    Wide3 extra = {inverse_moments.x - least, inverse_moments.y - least, inverse_moments.z - least};
    WideSym3 m = {.xx = least, .yy = least, .zz = least};
    if (mask_bits(extra.x + extra.y + extra.z > f4(0)) != 0) {
        WideMat3 axes = wide_mat3_from_quat(principal);
        m = wide_sym3_add_outer(wide_sym3_add_outer(wide_sym3_add_outer(m, axes.x, extra.x), axes.y, extra.y), axes.z,
                                extra.z);
    }
    if (mask_bits((flags & DYNAMICS_LOCKED_ROTATION) != 0) == 0) return m;

    Mask x = (flags & 1) != 0;
    Mask y = (flags & 2) != 0;
    Mask z = (flags & 4) != 0;
    m = lock_axis(m, x, (Wide3){m.xx, m.xy, m.xz}, m.xx);
    m = lock_axis(m, y, (Wide3){m.xy, m.yy, m.yz}, m.yy);
    m = lock_axis(m, z, (Wide3){m.xz, m.yz, m.zz}, m.zz);
    // Rounding leaves a trace in the locked rows.
    return (WideSym3){f4_keep(~x, m.xx), f4_keep(~(x | y), m.xy), f4_keep(~(x | z), m.xz),
                      f4_keep(~y, m.yy), f4_keep(~(y | z), m.yz), f4_keep(~z, m.zz)};
}

// The kinetic energy of the body's turning, at this rotation and spin. It is a NaN for a body that cannot turn.
double body_spin_energy(const World* world, int32_t slot, Quat rotation, Vec3 spin);

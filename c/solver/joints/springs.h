// A spring over one sub-step. With error C, speed v at its end, and d the inverse mass that it moves:
//     λ = -h (k C + c' v - c v*)        c' = max(c + h min(k, c² d / 4), θ h k)        θ = min(1, k d h²)
// θ = 1 is implicit Euler, which is stable at any stiffness but damps; θ = 0 keeps energy. So a soft spring swings as
// it should, and a stiff one holds. The term in c² keeps critical damping critical at any h. As a row this is v + bias
// + R λ = 0, with R = 1 / (h c'), times d if it is per mass.
#pragma once

#include "solver/joints/elements.h"

// The least θ, which keeps R and the bias within a float's range.
#define LEAST_IMPLICIT_SHARE 1e-6F

typedef struct SpringGains {
    F4 of_error, of_speed; // bias = of_error C - of_speed v*
    F4 compliance;         // 1 / (h c')
} SpringGains;

INLINE SpringGains spring_gains(const WideSpring* spring, F4 inverse_mass, float h) {
    F4 stiff = h * spring->stiffness;
    F4 d = f4_select(spring->per_mass, f4(1), inverse_mass);
    F4 share = f4_clamp(stiff * h * d, f4(LEAST_IMPLICIT_SHARE), f4(1));
    F4 damping = spring->damping + f4_min(stiff, 0.25F * h * d * spring->damping * spring->damping);
    F4 inverse = f4_invert_above(f4_max(damping, share * stiff), f4(1e-20F));
    return (SpringGains){spring->stiffness * inverse, spring->damping * inverse, inverse / h};
}

// Where a contact's friction acts, and how near counts as touching.
#pragma once

#include "world/tolerances.h"

// A separation is rounded by this share of the lengths that went into it.
#define SEPARATION_ROUNDING 8e-7F

typedef struct Spot {
    float center[2]; // The levers of the centre of pressure.
    float radius;    // At which twist acts.
} Spot;

// Friction acts where the last step's load did, and twist at the load's mean distance from there.
INLINE Spot contact_spot(const Contact* contact) {
    if (contact->point_count == 1) return (Spot){{0, 0}, 0};
    F4 weights = contact->normal_impulse;
    if (!(f4_sum(weights) > 0))
        weights = f4_keep(contact->separation <= f4(f4_least(contact->separation) + contact->slop), f4(1));
    weights = f4_finite(weights / f4(f4_sum(weights)));
    float center1 = f4_sum(weights * contact->lever1);
    float center2 = f4_sum(weights * contact->lever2);
    F4 along1 = contact->lever1 - center1;
    F4 along2 = contact->lever2 - center2;
    return (Spot){{center1, center2}, f4_sum(weights * f4_sqrt(along1 * along1 + along2 * along2))};
}

// What friction along each tangent, at the spot, adds to the twist about the friction centre.
INLINE double twist_of_friction(Spot spot, double along1, double along2) {
    return -(spot.center[0] * along1 + spot.center[1] * along2);
}

INLINE float rounded_length(const World* world, const Contact* contact, int32_t side) {
    if (!contact_is_ground(contact, side))
        return world->bodies.fits.data[side == 0 ? contact->body_a : contact->body_b].outer_radius;
    return vec3_dot(vec3_abs(side == 0 ? contact->anchor_a : contact->anchor_b), vec3_abs(contact->normal));
}

// The separations, with zero for those that are all but zero, or no rest could be exact.
INLINE F4 contact_clear_separations(const World* world, const Contact* contact) {
    float flush = max_f(min_f(EXACT_FLUSH_SLOPS * contact->slop, MAX_EXACT_FLUSH * world->settings.length_unit),
                        SEPARATION_ROUNDING * (rounded_length(world, contact, 0) + rounded_length(world, contact, 1)));
    return f4_keep(f4_abs(contact->separation) > f4(flush), contact->separation);
}

// Restitution, after the sub-steps have stopped the approach.
#include "solver/rebound.h"
#include "solver/soft/rows.h"

// Enough for a box that lands flat to leave without spin.
#define POINT_ITERATIONS 8

static void bounce_bundle(const SoftContacts* contacts, Bundle* bundle, BundleExtras* extras) {
    F4 masses[MANIFOLD_MAX_POINTS];
    F4 targets[MANIFOLD_MAX_POINTS];
    F4 threshold = f4(contacts->bodies->world->settings.min_restitution_speed);
    uint32_t bouncing = 0;
    for (uint32_t p = 0; p < bundle->point_count; p++) {
        const BundlePoint* point = &bundle->points[p];
        F4 approach = -at_point(point, extras->start_motion, true);
        Mask hit = (approach > threshold) & (extras->pressed[p] > f4(0)) & (extras->restitution > f4(0));
        masses[p] = f4_keep(hit, bundle->masses[p]);
        targets[p] =
            f4_keep(hit, rebound_speed(extras->restitution, approach, bundle->start_separation[p] - point->separation,
                                       extras->closing_gain, contacts->inverse_h));
        bouncing |= mask_bits(hit);
    }
    if (bouncing == 0) return;

    SolverBody* bodies = contacts->bodies->states;
    NormalRows rows = {.motion = normal_motion(bundle, gather_velocities(bodies, bundle->bodies_a),
                                               gather_velocities(bodies, bundle->bodies_b), true)};
    for (int32_t iteration = 0; iteration < POINT_ITERATIONS; iteration++) {
        for (uint32_t p = 0; p < bundle->point_count; p++) {
            const BundlePoint* point = &bundle->points[p];
            F4 old = extras->bounce_impulse[p];
            extras->bounce_impulse[p] =
                f4_max(f4(0), old + masses[p] * (targets[p] - at_point(point, rows.motion, true)));
            rows_push(&rows, bundle, point, extras->bounce_impulse[p] - old);
        }
    }
    bundle->total_impulse += rows.impulse.x;
    apply_normal_impulse(bodies, bundle, rows.impulse, true);
}

void soft_bounce(void* context, int32_t begin, int32_t end) {
    const SoftContacts* contacts = context;
    for (int32_t i = contacts->first + begin; i < contacts->first + end; i++) {
        if (contacts->bundles[i].flags & CONTACT_BOUNCES)
            bounce_bundle(contacts, &contacts->bundles[i], &contacts->extras[i]);
    }
}

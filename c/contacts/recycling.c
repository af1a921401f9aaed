#define CN_OPTIMIZE_FOR_SPEED

#include "contacts/recycling.h"

#include "math/staging.h"
#include "world/tolerances.h"

ASSERT_LANE(Placement, travel, 3, swing);
ASSERT_LANE(Contact, recorded_offset, 3, drift_limit);

// A small rotation's vector is twice that of its quaternion.
INLINE Wide3 turn_since(F4x4 rotation, F4x4 recorded) {
    Wide3 half = wide_quat_mul(wide_quat_from(rotation), wide_quat_conjugate(wide_quat_from(recorded))).v;
    return wide3_staged(wide3_add(half, half));
}

uint32_t contacts_recycle(const World* world, Contact* const contacts[LANES]) {
    const Placement* a[LANES];
    const Placement* b[LANES];
    F4 offsets[LANES];
    F4 travels[LANES]; // Each ends with the sum of the swings.
    F4 radius_a;
    F4 radius_b;
    UNROLLED
    for (int32_t lane = 0; lane < LANES; lane++) {
        a[lane] = &world->bodies.placements.data[contacts[lane]->body_a];
        b[lane] = &world->bodies.placements.data[contacts[lane]->body_b];
        offsets[lane] = f4_staged(row_from_vec3(position_sub(b[lane]->center, a[lane]->center)));
        travels[lane] = f4_load(&b[lane]->travel) + f4_load(&a[lane]->travel) * (F4){-1, -1, -1, 1};
        radius_a[lane] = world->bodies.fits.data[contacts[lane]->body_a].swing_radius;
        radius_b[lane] = world->bodies.fits.data[contacts[lane]->body_b].swing_radius;
    }
    F4x4 recorded = f4_gather(contacts, recorded_offset);
    Wide3 shift =
        wide3_sub(wide3_from(f4_transpose(offsets[0], offsets[1], offsets[2], offsets[3])), wide3_from(recorded));
    F4x4 travel = f4_transpose(travels[0], travels[1], travels[2], travels[3]);
    F4 drift = f4_staged(wide3_length(shift) + wide3_length(wide3_from(travel)) + travel.row[3]);
    Wide3 turn_a = turn_since(f4_gather(a, rotation), f4_gather(contacts, recorded_rotation_a));
    Wide3 turn_b = turn_since(f4_gather(b, rotation), f4_gather(contacts, recorded_rotation_b));
    F4 drift_left = recorded.row[3] - (drift + wide3_length(turn_a) * radius_a + wide3_length(turn_b) * radius_b);
    uint32_t kept = mask_bits(drift_left > f4(0));
    if (kept == 0) return ALL_LANES;

    // Δs = n · (shift + turn_b x anchor_b - turn_a x anchor_a) + lever1 (turn · t1) + lever2 (turn · t2)
    Wide3 slide = wide3_staged(wide3_add(shift, wide3_cross(turn_b, wide3_from(f4_gather(contacts, anchor_b)))));
    slide = wide3_staged(wide3_sub(slide, wide3_cross(turn_a, wide3_from(f4_gather(contacts, anchor_a)))));
    Wide3 turn = wide3_sub(turn_b, turn_a);
    Wide3 normal = wide3_from(f4_gather(contacts, normal));
    F4 opened = f4_staged(wide3_dot(normal, slide));
    Wide3 tangent = wide3_from(f4_gather(contacts, tangent));
    F4 tilt1 = f4_staged(wide3_dot(turn, tangent));
    F4 tilt2 = f4_staged(wide3_dot(turn, wide3_cross(normal, tangent)));
    // The drift limit was raised for overlap, so take back the share for any that has been undone.
    F4x4 gaps = f4_gather(contacts, recorded_separation);
    F4 overlap = -f4_min(f4_min(gaps.row[0], gaps.row[1]), f4_min(gaps.row[2], gaps.row[3]));
    kept &= mask_bits(drift_left > DRIFT_PER_OVERLAP * f4_min(opened, overlap));
    UNROLLED
    for (int32_t lane = 0; lane < LANES; lane++) {
        Contact* contact = contacts[lane];
        if (kept >> lane & 1)
            contact->separation = contact->recorded_separation + opened[lane] + contact->lever1 * tilt1[lane] +
                                  contact->lever2 * tilt2[lane];
    }
    return kept ^ ALL_LANES;
}

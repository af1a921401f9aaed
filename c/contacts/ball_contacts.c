#define CN_OPTIMIZE_FOR_SPEED

#include "contacts/ball_contacts.h"

#include "collide/toi.h"
#include "world/islands/activity.h"
#include "world/tolerances.h"

ASSERT_LANE(Placement, travel, 3, swing);

// The least length of the old unit tangent once it is projected onto the new contact plane, and a guard on dividing by
// that length: rounding is at most doubled. A normal must turn by 60 degrees in a step to leave less, and the contact
// then takes the general path, which makes a new tangent.
#define LEAST_TANGENT 0.5F

// Replaces a vector, and keeps the number that follows it.
INLINE void store_vector(Vec3* field, F4 row) {
    f4_store(field, __builtin_shufflevector(row, f4_load(field), 0, 1, 2, 7));
}

uint32_t ball_contacts_renew(World* world, Contact* const contacts[LANES], int32_t count) {
    const Placement* primaries[LANES];
    F4 offsets[LANES]; // The fourth number is the primary's radius.
    F4 travels[LANES]; // The fourth number is the primary's swing.
    F4 cores[LANES];   // The fourth number is the ball's radius.
    F4 signs;
    F4 margins;
    uint32_t plain = 0;
    UNROLLED
    for (int32_t lane = 0; lane < LANES; lane++) {
        const Contact* contact = contacts[lane];
        int32_t swap = -(int32_t)(world->bodies.shapes.data[contact->body_b]->kind != SHAPE_SPHERE);
        int32_t primary = contact->body_a ^ ((contact->body_a ^ contact->body_b) & swap);
        int32_t ball = contact->body_a ^ contact->body_b ^ primary;
        const Placement* secondary = &world->bodies.placements.data[ball];
        primaries[lane] = &world->bodies.placements.data[primary];
        offsets[lane] = row_from_vec3(position_sub(secondary->center, primaries[lane]->center));
        offsets[lane][3] = world->bodies.shapes.data[primary]->radius;
        travels[lane] = f4_load(&primaries[lane]->travel) - f4_load(&secondary->travel);
        cores[lane] = f4_load(&world->bodies.shapes.data[primary]->half_extents);
        cores[lane][3] = world->bodies.shapes.data[ball]->radius;
        signs[lane] = (float)(1 + 2 * swap);
        margins[lane] = resting_margin(world, contact->slop);
        Mask off_center = (f4_load(&world->bodies.fits.data[primary].offset) != f4(0)) |
                          (f4_load(&world->bodies.fits.data[ball].offset) != f4(0));
        plain |= (uint32_t)(((mask_bits(off_center) & 7) == 0) & (contact->point_count == 1)) << lane;
    }
    F4x4 offset = f4_transpose(offsets[0], offsets[1], offsets[2], offsets[3]);
    F4x4 travel = f4_transpose(travels[0], travels[1], travels[2], travels[3]);
    F4x4 core = f4_transpose(cores[0], cores[1], cores[2], cores[3]);
    WideQuat rotation = wide_quat_from(f4_gather(primaries, rotation));

    Wide3 center = wide_quat_rotate(wide_quat_conjugate(rotation), wide3_from(offset));
    Wide3 outside = {center.x - f4_clamp(center.x, -core.row[0], core.row[0]),
                     center.y - f4_clamp(center.y, -core.row[1], core.row[1]),
                     center.z - f4_clamp(center.z, -core.row[2], core.row[2])};
    outside = wide_quat_rotate(rotation, outside);
    F4 distance = wide3_length(outside);
    Wide3 normal = wide3_scale(outside, 1 / distance);
    F4 separation = distance - offset.row[3] - core.row[3];
    Wide3 tangent = wide3_from(f4_gather(contacts, tangent));
    tangent = wide3_add_scaled(tangent, normal, -wide3_dot(tangent, normal));
    F4 left = wide3_length(tangent);

    // A contact is left to toi_find if that would sweep it, follow its rotation or end it.
    F4 slop = f4_pick(contacts, slop);
    F4 closing = wide3_dot(normal, wide3_from(travel));
    F4 swing = travel.row[3];
    F4 sideways_squared = wide3_dot(wide3_from(travel), wide3_from(travel)) - closing * closing;
    F4 hit_gap = slop * f4_select(sideways_squared > 2 * GRAZING_SLOPS * slop * core.row[3], f4(GRAZING_SLOPS),
                                  f4(IMPACT_SLOPS));
    Mask swept = (separation > hit_gap) & (closing > f4_max(separation - slop, hit_gap));
    // A corner that swings by d strays from its tangent, as the ball's surface does, by about d² / 2r each. The solver
    // looks two steps ahead.
    swept |= (separation > GRAZING_SLOPS * slop) & (separation * core.row[3] < 4 * swing * swing);
    uint32_t renewed = plain & ((1U << count) - 1) &
                       mask_bits((distance > slop) & (left > f4(LEAST_TANGENT)) & (separation < margins + swing) &
                                 ~swept & (swing <= MARGIN_SLOPS * slop));

    Wide3 primary_anchor = wide3_add_scaled(wide3_from(offset), normal, -(core.row[3] + separation));
    Wide3 ball_anchor = wide3_scale(normal, -core.row[3]);
    F4x4 anchors_a = wide3_rows(wide3_select(signs > f4(0), primary_anchor, ball_anchor));
    F4x4 anchors_b = wide3_rows(wide3_select(signs > f4(0), ball_anchor, primary_anchor));
    F4x4 normals = wide3_rows(wide3_scale(normal, signs));
    F4x4 tangents = wide3_rows(wide3_scale(tangent, 1 / left));
    uint32_t struck = mask_bits(closing > STRIKING_SLOPS * slop);
    UNROLLED
    for (int32_t lane = 0; lane < LANES; lane++) {
        Contact* contact = contacts[lane];
        if (!(renewed >> lane & 1)) continue;
        store_vector(&contact->normal, normals.row[lane]);
        store_vector(&contact->tangent, tangents.row[lane]);
        store_vector(&contact->anchor_a, anchors_a.row[lane]);
        store_vector(&contact->anchor_b, anchors_b.row[lane]);
        contact->separation = __builtin_shufflevector(f4(separation[lane]), f4(UNUSED_SEPARATION), 0, 5, 6, 7);
        contact_set_struck(contact, struck >> lane & 1);
        world->graph.active_contacts.data[contact->active_index].flags = contact->flags;
    }
    return renewed ^ ALL_LANES;
}

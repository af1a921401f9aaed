// Moves impulses from lanes back to their contacts. Adding zero turns -0, whose sign can depend on the other lanes of a
// bundle, into 0.
#include "solver/soft/rows.h"

static void store_report(const Bundle* bundle, const BundleExtras* extras, int32_t lane, Contact* contact) {
    contact->total_impulse = bundle->total_impulse[lane] + 0.0F;
    contact->approach_speed = 0.0F - extras->start_motion.x[lane];
    contact->final_separation = FLT_MAX;
    for (int32_t p = 0; p < contact->point_count; p++) {
        contact->final_separation = min_f(contact->final_separation, bundle->points[p].separation[lane] + 0.0F);
    }
}

static void store_bundle(const SoftContacts* contacts, int32_t index) {
    const Bundle* bundle = &contacts->bundles[index];
    const BundleExtras* extras = &contacts->extras[index];
    const BundlePoint* points = bundle->points;
    F4x4 normals = f4_transpose(points[0].impulse, bundle->point_count > 1 ? points[1].impulse : f4(0),
                                bundle->point_count > 2 ? points[2].impulse : f4(0),
                                bundle->point_count > 2 ? points[3].impulse : f4(0));
    Wide3 slip =
        wide3_add_scaled(wide3_scale(bundle->tangent1, bundle->slip_impulse1), bundle->tangent2, bundle->slip_impulse2);
    F4x4 frictions = f4_transpose(slip.x, slip.y, slip.z, bundle->twist_impulse);
    UNROLLED
    for (int32_t lane = 0; lane < LANES; lane++) {
        if (contacts->members[index][lane] == NONE) break;
        Contact* contact = &contacts->bodies->world->contacts.data[contacts->members[index][lane]];
        contact->normal_impulse = normals.row[lane] + 0.0F;
        f4_store((char*)contact + offsetof(Contact, friction_impulse), frictions.row[lane] + 0.0F);
        if (bundle->flags & CONTACT_ROLLS) {
            contact->rolling_impulse = vec3_add(wide3_lane(&extras->rolling_impulse, lane), vec3(0, 0, 0));
        }
        if (bundle->flags & contact->flags & CONTACT_EVENTS) store_report(bundle, extras, lane, contact);
    }
}

void soft_store(void* context, int32_t begin, int32_t end) {
    for (int32_t i = begin; i < end; i++) store_bundle(context, i);
}

// Moves impulses from lanes back to their contacts. Adding zero turns -0, whose sign can depend on the other lanes of a
// bundle, into 0. An impulse that has overflowed is dropped, as a restore would drop it.
#define CN_OPTIMIZE_FOR_SPEED

#include "solver/soft/preload.h"
#include "solver/soft/rows.h"
#include "world/graph/sag.h"
#include "world/islands/islands.h"

ASSERT_LANE(Contact, friction_impulse, 3, twist_impulse);
ASSERT_LANE(Contact, brief_friction, 3, dt);

// A share of the normal impulse. Less brief friction is dropped, or a saved state would hold some for every contact.
// Test: physics/senses "accounts for the momentum".
// Benchmark: rollback.
#define LEAST_BRIEF_FRICTION 0.01F

// One field of the points, as a row for each contact.
#define POINT_ROWS(bundle, field, unused)                                                                              \
    f4_transpose((bundle)->points[0].field, (bundle)->point_count > 1 ? (bundle)->points[1].field : f4(unused),        \
                 (bundle)->point_count > 2 ? (bundle)->points[2].field : f4(unused),                                   \
                 (bundle)->point_count > 2 ? (bundle)->points[3].field : f4(unused))

INLINE int32_t dynamic_body_of(const Bundle* bundle, int32_t lane) {
    return (bundle->dynamic_a >> lane & 1 ? bundle->bodies_a[lane] : bundle->bodies_b[lane]) - 1;
}

// Two threads may mark one body, hence the atomic.
static void mark_crushed(const SolverBodies* bodies, const Bundle* bundle, int32_t lane) {
    __atomic_fetch_or(&bodies->solve_flags[dynamic_body_of(bundle, lane)], SOLVE_CRUSHED, __ATOMIC_RELAXED);
}

// Returns a bit for each lane that sags enough to ask for the coupled solver. Any preload counts as overlap.
INLINE uint32_t sagging_lanes(const SolverBodies* bodies, const Bundle* bundle, const int32_t* members) {
    const World* world = bodies->world;
    if (bundle->idle || !world_heeds_sag(world)) return 0;
    F4 start = bundle->start_separation[0];
    F4 end = bundle->points[0].separation;
    for (uint32_t p = 1; p < bundle->point_count; p++) {
        start = f4_min(start, bundle->start_separation[p]);
        end = f4_min(end, bundle->points[p].separation);
    }
    Mask sinks = (start >= -bundle->slop) | (start - end > SINKING_SLOPS * bundle->slop);
    uint32_t sagging = mask_bits((end < -bundle->slop) & (bundle->total_impulse > f4(0)));
    for (uint32_t left = sagging; left != 0; left &= left - 1) {
        int32_t lane = __builtin_ctz(left);
        if (members[lane] == NONE) break;
        Contact* contact = &world->graph.contacts.data[members[lane]];
        bool sinking = mask_bits(sinks) >> lane & 1;
        contact->waited = sinking ? 0 : (contact->waited + 1) % ASKING_INTERVAL;
        bool prompt = body_is_in_prompt_island(world, bodies->slots[dynamic_body_of(bundle, lane)]);
        if (!(prompt ? contact->waited == 0 : sinking || asking_is_due(world))) sagging ^= 1U << lane;
    }
    return sagging;
}

INLINE F4x4 brief_friction_rows(const SolverBodies* bodies, const Bundle* bundle) {
    F4 sub_steps = f4((float)bodies->world->settings.sub_steps);
    F4 along1 = bundle->total_slip1 - sub_steps * bundle->slip_impulse1;
    F4 along2 = bundle->total_slip2 - sub_steps * bundle->slip_impulse2;
    Mask counts = f4_abs(along1) + f4_abs(along2) > LEAST_BRIEF_FRICTION * bundle->total_impulse;
    Wide3 brief = wide3_keep(counts, wide3_add_scaled(wide3_scale(bundle->tangent1, along1), bundle->tangent2, along2));
    return f4_transpose(brief.x, brief.y, brief.z, f4(bodies->dt));
}

static void store_bundle(const SoftContacts* contacts, int32_t index) {
    const Bundle* bundle = &contacts->bundles[index];
    const BundleExtras* extras = &contacts->extras[index];
    F4x4 normals = POINT_ROWS(bundle, impulse, 0);
    F4x4 separations = POINT_ROWS(bundle, separation, UNUSED_SEPARATION);
    Wide3 slip =
        wide3_add_scaled(wide3_scale(bundle->tangent1, bundle->slip_impulse1), bundle->tangent2, bundle->slip_impulse2);
    F4x4 frictions = f4_transpose(slip.x, slip.y, slip.z, bundle->twist_impulse);
    F4x4 briefs = brief_friction_rows(contacts->bodies, bundle);
    F4 totals = f4_finite(bundle->total_impulse) + 0.0F;
    uint32_t sagging = sagging_lanes(contacts->bodies, bundle, contacts->members[index]);
    UNROLLED
    for (int32_t lane = 0; lane < LANES; lane++) {
        if (contacts->members[index][lane] == NONE) break;
        Contact* contact = &contacts->bodies->world->graph.contacts.data[contacts->members[index][lane]];
        // Speeds near overflow can close even the gap of an unused point, whose impulse a saved state leaves out.
        Mask used = (I4){0, 1, 2, 3} < i4(contact->point_count);
        contact->normal_impulse = f4_keep(used, f4_finite(normals.row[lane])) + 0.0F;
        contact->separation = f4_select(used, f4_finite(separations.row[lane]), f4(UNUSED_SEPARATION)) + 0.0F;
        bool changes_form = (contact->total_impulse == 0) != (totals[lane] == 0);
        contact->total_impulse = totals[lane];
        if (changes_form)
            contacts->bodies->world->graph.active_contacts.data[contact->active_index].form = contact_form(contact);
        if ((sagging >> lane & 1) != ((contact->flags & CONTACT_SAGS) != 0))
            contacts->bodies->world->graph.active_contacts.data[contact->active_index].flags = contact->flags ^=
                CONTACT_SAGS;
        contact->muted = false;
        if (!contact_links_islands(contact) && f4_least(contact->separation) < -CRUSHED_SLOPS * contact->slop)
            mark_crushed(contacts->bodies, bundle, lane);
        f4_store((char*)contact + offsetof(Contact, friction_impulse), f4_finite(frictions.row[lane]) + 0.0F);
        f4_store((char*)contact + offsetof(Contact, brief_friction), f4_finite(briefs.row[lane]) + 0.0F);
        if (bundle->flags & CONTACT_ROLLS) {
            F4 rolling = row_from_vec3(wide3_lane(&extras->rolling_impulse, lane));
            contact->rolling_impulse = vec3_from_row(f4_finite(rolling) + 0.0F);
        }
        if (bundle->flags & contact->flags & CONTACT_EVENTS)
            contact->approach_speed = 0.0F - extras->start_motion.x[lane];
    }
    if (bundle->flags & CONTACT_MAY_PRELOAD) preload_store(contacts, index);
}

void soft_store(void* context, int32_t begin, int32_t end) {
    for (int32_t i = begin; i < end; i++) store_bundle(context, i);
}

#include "solver/soft/preload.h"

#include "solver/soft/propping.h"

// Returns how much more overlap the springs would need to bear their impulses, as a mean over the loaded points.
static F4 missing_overlap(const Bundle* bundle) {
    F4 sum = f4(0);
    F4 bearing = f4(0);
    for (uint32_t p = 0; p < bundle->point_count && !bundle->idle; p++) {
        const BundlePoint* point = &bundle->points[p];
        Mask loaded = point->impulse > f4(0);
        sum +=
            f4_keep(loaded, point->compliance * point->impulse / bundle->push_rate + f4_min(f4(0), point->separation));
        bearing += f4_keep(loaded, f4(1));
    }
    return f4_finite(f4_max(f4(0), sum / f4_max(f4(1), bearing))) + 0.0F;
}

void preload_bundle(const SoftContacts* contacts, int32_t index) {
    Bundle* bundle = &contacts->bundles[index];
    // A prop holds without overlap.
    Mask unpropped = (i4((int32_t)propped_lanes(contacts, index)) & (I4){1, 2, 4, 8}) == 0;
    F4 missing = f4_keep(unpropped, missing_overlap(bundle));
    F4 preloads = f4(0);
    for (int32_t lane = 0; lane < LANES && contacts->members[index][lane] != NONE; lane++) {
        Contact* contact = &contacts->bodies->world->graph.contacts.data[contacts->members[index][lane]];
        if (!(contact->flags & CONTACT_MAY_PRELOAD)) continue;
        preloads[lane] = contact->preload =
            contact->flags & CONTACT_EXACT ? missing[lane] : max_f(0, min_f(contact->preload, missing[lane]));
    }
    for (uint32_t p = 0; p < bundle->point_count; p++)
        bundle->start_separation[p] = bundle->points[p].separation -= preloads;
}

void preload_store(const SoftContacts* contacts, int32_t index) {
    World* world = contacts->bodies->world;
    for (int32_t lane = 0; lane < LANES && contacts->members[index][lane] != NONE; lane++) {
        Contact* contact = &world->graph.contacts.data[contacts->members[index][lane]];
        if (!(contact->flags & CONTACT_MAY_PRELOAD)) continue;
        contact->separation += contact->preload;
        contact->flags = (contact->flags & ~CONTACT_MAY_PRELOAD) | (contact->preload > 0 ? CONTACT_PRELOADED : 0);
        world->graph.active_contacts.data[contact->active_index].flags = contact->flags;
    }
}

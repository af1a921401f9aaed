#define CN_OPTIMIZE_FOR_SIZE

#include "solver/coupled/pinch.h"

#include "world/tolerances.h"

INLINE bool overlaps_ground(const Contact* contact) {
    return !contact_links_islands(contact) && f4_least(contact->separation) < -EXACT_TOLERANCE_SLOPS * contact->slop;
}

// The direction in which the static or kinematic body pushes the dynamic one.
INLINE Vec3 ground_normal(const Contact* contact) {
    return contact_is_ground(contact, 0) ? contact->normal : vec3_scale(contact->normal, -1);
}

// Follows a push from body to body, each time through the tightest contact that stands in its way. True if it comes to
// opposing ground before gaps have made room for `overlap`.
static bool meets_opposing_ground(const World* world, int32_t slot, Vec3 direction, float overlap, int32_t bodies) {
    for (; slot != NONE && bodies > 0; bodies--) {
        int32_t next = NONE;
        float tightest = overlap;
        for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
            for (int32_t i = world->graph.pairs.data[pair_of_edge(edge)].contact; i != NONE;
                 i = world->graph.contacts.data[i].next) {
                const Contact* contact = &world->graph.contacts.data[i];
                if (!(vec3_dot(contact->normal, direction) * (contact->body_b == slot ? 1 : -1) < OPPOSING_COSINE))
                    continue;
                if (overlaps_ground(contact)) return true;
                int32_t other = edge_other(world, edge);
                float gap = f4_least(contact->separation);
                if (!contact_links_islands(contact) || gap > tightest ||
                    (gap == tightest && next != NONE &&
                     world->bodies.records.data[other].id > world->bodies.records.data[next].id))
                    continue;
                next = other;
                tightest = gap;
            }
        }
        slot = next;
        overlap -= tightest;
    }
    return false;
}

bool island_is_pinched(const World* world, const Batch* island) {
    for (int32_t i = 0; i < island->contacts.count && world->broad_phase.trees[CN_KINEMATIC].item_count > 0; i++) {
        const Contact* contact = batch_contact(world, island, i);
        if (!overlaps_ground(contact)) continue;
        int32_t ground = contact_is_ground(contact, 0) ? contact->body_a : contact->body_b;
        int32_t held = contact_is_ground(contact, 0) ? contact->body_b : contact->body_a;
        if (world->bodies.records.data[ground].options.motion == CN_KINEMATIC &&
            meets_opposing_ground(world, held, ground_normal(contact), -f4_least(contact->separation),
                                  island->bodies.count))
            return true;
    }
    return false;
}

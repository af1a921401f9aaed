#define CN_OPTIMIZE_FOR_SPEED

#include "contacts/pair_contacts.h"

#include "contacts/contact_points.h"
#include "world/graph/materials.h"
#include "world/graph/sag.h"
#include "world/islands/activity.h"

Contact* claim_fresh(FreshContacts* fresh, int32_t* index) {
    *index = atomic_fetch_add(&fresh->count, 1);
    return *index < fresh->capacity ? &fresh->items[*index] : NULL;
}

// Whether the weight of its heavier body would make a new contact sag. This must be known before the first solve, since
// one step as a spring would take a coin through the coin below.
static bool will_sag(const World* world, const Contact* contact) {
    double mass =
        max_d(world->bodies.records.data[contact->body_a].mass, world->bodies.records.data[contact->body_b].mass);
    return mass * vec3_length(world->settings.gravity) * contact_compliance(world, contact, mass) >
           pair_slop(world, collider_shape(world, contact->body_a, contact->leaf_a),
                     collider_shape(world, contact->body_b, contact->leaf_b));
}

Contact new_contact(const World* world, int32_t pair, int32_t leaf_a, int32_t leaf_b, int32_t material) {
    const int32_t* bodies = world->graph.pairs.data[pair].bodies;
    Contact contact = {.body_a = bodies[0],
                       .body_b = bodies[1],
                       .pair = pair,
                       .next = NONE,
                       .active_index = NONE,
                       .leaf_a = leaf_a,
                       .leaf_b = leaf_b,
                       .surface_material = material,
                       .muted = true};
    contact_mix_materials(world, &contact);
    if (contact_links_islands(&contact) && world_heeds_sag(world) && will_sag(world, &contact))
        contact.flags |= CONTACT_SAGS;
    return contact;
}

int32_t active_pair_collide(World* world, ActivePair* active_pair, FreshContacts* fresh) {
    Pair* pair = &world->graph.pairs.data[active_pair->pair];
    Collider whole_a = body_collider(world, active_pair->body_a);
    Collider whole_b = body_collider(world, active_pair->body_b);
    // The pair is seldom in the processor's cache, so it is read only where it matters.
    bool cached = whole_a.shape->kind == SHAPE_HULL || whole_b.shape->kind == SHAPE_HULL;
    CollideCache cache = {0};
    if (cached) cache = pair->cache;
    Frame frame;
    ToiManifold toi;
    frame_for_pair(world, &whole_a, &whole_b, 0, &frame);
    if (!toi_find(&frame.approach, &cache, &toi)) {
        const Placement* a = &world->bodies.placements.data[active_pair->body_a];
        const Placement* b = &world->bodies.placements.data[active_pair->body_b];
        if (cached) pair->cache = cache;
        active_pair->axis = pose_rotate_vec3(&frame.pose, frame.primary_is_b ? vec3_neg(toi.gap_axis) : toi.gap_axis);
        active_pair->clearance =
            (toi.gap - frame.approach.resting_margin) - distance_along(active_pair->axis, a, b) + (a->swung + b->swung);
        return world->events.reported_pairs > 0 && pair->reported ? CHANGE_ENDED : CHANGE_NONE;
    }
    int32_t index;
    Contact* contact = claim_fresh(fresh, &index);
    if (contact == NULL) return CHANGE_DEFERRED;
    *contact = new_contact(world, active_pair->pair, NONE, NONE, NONE);
    contact->cache = cache;
    if (cached) pair->cache = (CollideCache){0};
    contact_take_points(world, &frame, &toi, ON_EDGE, contact);
    return index;
}

int32_t contact_collide(World* world, int32_t index) {
    Contact* contact = &world->graph.contacts.data[index];
    Collider a = collider_of(world, contact->body_a, contact->leaf_a);
    Collider b = collider_of(world, contact->body_b, contact->leaf_b);
    Frame frame;
    ToiManifold toi;
    frame_for_pair(world, &a, &b, -f4_least(contact->separation), &frame);
    if (contact->flags & CONTACT_EXACT) frame_sharpen(&frame, contact);
    // A change of layers can filter out single leaves of a compound. It zeroes the drift limit, so only then are the
    // layers checked.
    bool filtered =
        contact->drift_limit == 0 && (a.leaf != NONE || b.leaf != NONE) && !colliders_may_collide(world, &a, &b);
    if (filtered || !toi_find(&frame.approach, &contact->cache, &toi)) {
        contact->point_count = 0;
        return CHANGE_ENDED;
    }
    contact_take_points(world, &frame, &toi, ON_EDGE, contact);
    contact_update_active(world, index);
    return CHANGE_NONE;
}

#define CN_OPTIMIZE_FOR_SPEED

#include "contacts/surface_pairs.h"

#include "collide/sdf_contacts.h"
#include "collide/surface_contacts.h"
#include "contacts/compound_pairs.h"
#include "contacts/contact_index.h"
#include "contacts/contact_points.h"
#include "contacts/recycling.h"
#include "world/graph/materials.h"
#include "world/islands/activity.h"
#include "world/tolerances.h"

// A cosine: a patch continues an old contact if its normal has turned by less than about 18 degrees. It then keeps that
// contact's impulses. A wall that took over those of the floor would throw a body back.
// Test: physics/seams "a wall stops a %s".
#define SAME_PATCH_COSINE 0.95F

// A pair with no contact looks for triangles as far as it can move in CLEARANCE_STEPS steps, and skips those steps if
// it finds none. A pair that found some looks that far only once in CLEARANCE_INTERVAL ticks, to save a second search.
// Benchmark: terrain.
#define CLEARANCE_STEPS 3.0F
#define CLEARANCE_INTERVAL 4

// A pair's contacts are all found anew in the scratch, and take the places of the old ones only if all fitted.
// Until then, a fresh contact's `active_index` is the old contact that it continues.
typedef struct Renewal {
    World* world;
    int32_t pair;
    FreshContacts* fresh;
    float drift_limit; // Of the whole pair: colliders that have no contact must not be reached unseen.
    LeafIndex old;
    int32_t first, count;
    int32_t* link; // Where the index of the next fresh contact goes.
    bool overflowed;
    bool in_place; // The old contacts were all continued, and needed no scratch.
} Renewal;

static float deepest_overlap(const World* world, int32_t first_old) {
    float overlap = 0;
    for (int32_t old = first_old; old != NONE; old = world->work.index_links.data[old].alike) {
        overlap = max_f(overlap, -f4_least(world->graph.contacts.data[old].separation));
    }
    return overlap;
}

static void continue_contact(Renewal* renewal, Contact* contact, int32_t material) {
    if (contact->surface_material != material) {
        contact->surface_material = material;
        contact_mix_materials(renewal->world, contact);
    }
    contact->order = renewal->count++;
}

static Contact* renew(Renewal* renewal, int32_t old, const Collider* a, const Collider* b, int32_t material) {
    World* world = renewal->world;
    int32_t index;
    Contact* contact = claim_fresh(renewal->fresh, &index);
    renewal->overflowed |= contact == NULL;
    if (contact == NULL) return NULL;
    *contact =
        old != NONE ? world->graph.contacts.data[old] : new_contact(world, renewal->pair, a->leaf, b->leaf, material);
    continue_contact(renewal, contact, material);
    contact->active_index = old;
    contact->next = NONE;
    *renewal->link = index;
    renewal->link = &contact->next;
    return contact;
}

// The old contact that is most like a patch, of those that no earlier patch has taken.
static int32_t match_patch(const World* world, int32_t first_old, Vec3 normal, const int32_t* taken,
                           int32_t taken_count) {
    int32_t best = NONE;
    float best_cosine = SAME_PATCH_COSINE;
    for (int32_t old = first_old; old != NONE; old = world->work.index_links.data[old].alike) {
        float cosine = vec3_dot(world->graph.contacts.data[old].normal, normal);
        for (int32_t i = 0; i < taken_count; i++) cosine = taken[i] == old ? -1 : cosine;
        if (cosine <= best_cosine) continue;
        best = old;
        best_cosine = cosine;
    }
    return best;
}

static int32_t count_contacts(const World* world, int32_t index) {
    int32_t count = 0;
    for (; index != NONE; index = world->graph.contacts.data[index].next) count++;
    return count;
}

static void collide_colliders(Renewal* renewal, const Collider* a, const Collider* b) {
    World* world = renewal->world;
    if (!colliders_may_collide(world, a, b)) return;
    int32_t old = leaf_index_find(world, renewal->old, a->leaf, b->leaf);
    Frame frame;
    frame_for_pair(world, a, b, deepest_overlap(world, old), &frame);
    if (old != NONE && (world->graph.contacts.data[old].flags & CONTACT_EXACT))
        frame_sharpen(&frame, &world->graph.contacts.data[old]);

    if (!pair_has_patches(&frame.approach.input)) {
        CollideCache cache = old == NONE ? (CollideCache){0} : world->graph.contacts.data[old].cache;
        ToiManifold toi;
        Contact* contact = toi_find(&frame.approach, &cache, &toi) ? renew(renewal, old, a, b, NONE) : NULL;
        if (contact == NULL) return;
        contact->cache = cache;
        contact_take_points(world, &frame, &toi, ON_EDGE, contact);
        return;
    }
    SurfacePatch patches[MAX_PATCHES];
    int32_t matches[MAX_PATCHES];
    int32_t count = surface_find_patches(&frame.approach, patches);
    bool same = a->leaf == NONE && b->leaf == NONE && count > 0 && count == count_contacts(world, old);
    for (int32_t i = 0; i < count; i++) {
        Vec3 normal = pose_rotate_vec3(&frame.pose, patches[i].toi.manifold.normal);
        matches[i] = match_patch(world, old, frame.primary_is_b ? vec3_neg(normal) : normal, matches, i);
        same &= matches[i] != NONE;
    }
    renewal->in_place = same;
    for (int32_t i = 0; i < count; i++) {
        Contact* contact =
            same ? &world->graph.contacts.data[matches[i]] : renew(renewal, matches[i], a, b, patches[i].material);
        if (contact == NULL) continue;
        if (same) continue_contact(renewal, contact, patches[i].material);
        contact_take_points(world, &frame, &patches[i].toi, patches[i].footprint, contact);
        if (same) contact_update_active(world, matches[i]);
    }
}

static void collide_with_body(Renewal* renewal, const Collider* a, const Collider* whole_b) {
    if (whole_b->shape->kind != SHAPE_COMPOUND) {
        collide_colliders(renewal, a, whole_b);
        return;
    }
    LeafWalk walk;
    collider_walk_near(renewal->world, whole_b, a, 0, &walk);
    for (int32_t leaf = leaf_walk_next(&walk); leaf != NONE; leaf = leaf_walk_next(&walk)) {
        Collider b = leaf_collider(whole_b, leaf);
        collide_colliders(renewal, a, &b);
    }
}

// Puts renewed contacts in the places of their old ones, and leaves only those that are new in the list.
static int32_t commit(Renewal* renewal) {
    World* world = renewal->world;
    Contact* contacts = world->graph.contacts.data;
    const Pair* pair = &world->graph.pairs.data[renewal->pair];
    int32_t unmatched = 0;
    for (int32_t old = pair->contact; old != NONE; old = contacts[old].next, unmatched++) contacts[old].point_count = 0;

    for (int32_t* link = &renewal->first; *link != NONE;) {
        Contact* contact = &renewal->fresh->items[*link];
        int32_t old = contact->active_index;
        contact->drift_limit = min_f(contact->drift_limit, renewal->drift_limit);
        if (old == NONE) {
            link = &contact->next;
            continue;
        }
        *link = contact->next;
        contact->next = contacts[old].next;
        contact->active_index = contacts[old].active_index;
        contacts[old] = *contact;
        contact_update_active(world, old);
        unmatched--;
    }
    bool ended = unmatched > 0 || (pair->contact == NONE && pair->reported);
    return renewal->first != NONE || ended ? renewal->first : CHANGE_NONE;
}

static bool recycle_all(World* world, int32_t index) {
    while (index != NONE) {
        Contact* lanes[LANES];
        for (int32_t lane = 0; lane < LANES; lane++) {
            lanes[lane] = index == NONE ? lanes[0] : &world->graph.contacts.data[index];
            if (index != NONE) index = lanes[lane]->next;
        }
        // A round shape that rolls has mostly used up its limit by travel alone.
        Vec3 travel = vec3_sub(world->bodies.placements.data[lanes[0]->body_b].travel,
                               world->bodies.placements.data[lanes[0]->body_a].travel);
        float limit = lanes[0]->drift_limit;
        if (vec3_length_squared(travel) >= limit * limit || contacts_recycle(world, lanes) != 0) return false;
    }
    return true;
}

// Looks for a mesh's triangles farther than this step needs to. If there are none, later steps need not look at all.
static bool find_clearance(const World* world, const Collider* a, const Collider* b, ActivePair* active_pair) {
    if (a->shape->kind == SHAPE_COMPOUND || b->shape->kind == SHAPE_COMPOUND) return false;
    const Placement* first = &world->bodies.placements.data[a->slot];
    const Placement* second = &world->bodies.placements.data[b->slot];
    Frame frame;
    frame_for_pair(world, a, b, 0, &frame);
    float gap = frame.approach.resting_margin + CLEARANCE_STEPS * step_reach(first, second);
    frame.approach.input.margin += gap;
    if (!surface_is_clear(&frame.approach)) return false;
    active_pair_set_clearance(active_pair, first, second, gap);
    return true;
}

int32_t surface_pair_collide(World* world, ActivePair* active_pair, FreshContacts* fresh) {
    int32_t index = active_pair->pair;
    const Pair* pair = &world->graph.pairs.data[index];
    if (pair->contact != NONE && recycle_all(world, pair->contact)) return CHANGE_NONE;

    Collider a = body_collider(world, pair->bodies[0]);
    Collider b = body_collider(world, pair->bodies[1]);
    // A body that is near the surface has no clearance, and would pay for two searches in every step.
    bool looks = active_pair->clearance > -DBL_MAX || (int64_t)world->tick % CLEARANCE_INTERVAL == 0;
    if (looks && pair->contact == NONE && !pair->reported && find_clearance(world, &a, &b, active_pair))
        return CHANGE_NONE;
    active_pair->clearance = -DBL_MAX;
    Renewal renewal = {.world = world,
                       .pair = index,
                       .fresh = fresh,
                       .drift_limit = DRIFT_SLOPS * pair_slop(world, a.shape, b.shape),
                       .old = leaf_index_build(world, index),
                       .first = NONE,
                       .link = &renewal.first};
    if (a.shape->kind == SHAPE_COMPOUND) {
        LeafWalk walk;
        collider_walk_near(world, &a, &b, 0, &walk);
        for (int32_t leaf = leaf_walk_next(&walk); leaf != NONE; leaf = leaf_walk_next(&walk)) {
            Collider piece = leaf_collider(&a, leaf);
            collide_with_body(&renewal, &piece, &b);
        }
    } else {
        collide_with_body(&renewal, &a, &b);
    }
    if (renewal.in_place) return CHANGE_NONE;
    return renewal.overflowed ? CHANGE_DEFERRED : commit(&renewal);
}

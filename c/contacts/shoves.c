#define CN_OPTIMIZE_FOR_SIZE

#include "contacts/shoves.h"

#include "contacts/broad_phase.h"
#include "contacts/narrow_phase.h"
#include "world/bodies/mass.h"
#include "world/broad_phase/proxies.h"
#include "world/graph/colliders.h"
#include "world/graph/order.h"
#include "world/islands/activity.h"
#include "world/islands/islands.h"
#include "world/tolerances.h"

// In shoves of one body in a step. Concave bodies that hook each other, and rings of bodies, would otherwise shove each
// other round for as many rounds as a long row needs, and be collided again in each.
// Benchmark: growth "in a pile".
#define MAX_SHOVES 2

// The shoves are in the world's `shoves`, round after round. A body may be shoved again by a later round.
typedef struct Shoving {
    World* world;
    int32_t settled; // The number of shoves from earlier rounds, which are in their bodies' travels.
} Shoving;

static int32_t place_of(const World* world, int32_t slot) {
    int32_t place = world->work.solver_indices.data[slot];
    return (uint32_t)place < (uint32_t)world->work.shoves.count && world->work.shoves.data[place].slot == slot ? place
                                                                                                               : NONE;
}

INLINE bool is_jointed(const World* world, int32_t slot) {
    return world->joints.first_edges.data[slot] != NONE;
}

INLINE bool is_free(const World* world, int32_t slot) {
    return body_is_dynamic(world, slot) && !is_jointed(world, slot);
}

static bool is_pushed_from_behind(const World* world, int32_t slot, Vec3 direction) {
    for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        for (int32_t i = world->graph.pairs.data[pair_of_edge(edge)].contact; i != NONE;
             i = world->graph.contacts.data[i].next) {
            const Contact* contact = &world->graph.contacts.data[i];
            float cosine = vec3_dot(contact->normal, direction) * (side_of_edge(edge) == 0 ? 1.0F : -1.0F);
            if (contact_bears(contact) && cosine < OPPOSING_COSINE) return true;
        }
    }
    return false;
}

// The share of its speed that a striker keeps: (M - e m) / (M + m), or all of it if any mass or motor may be behind it.
static float share_kept(const Shoving* shoving, const Contact* contact, int32_t striker, int32_t slot, Vec3 direction) {
    const World* world = shoving->world;
    if (shoving->settled > 0 || !is_free(world, striker) || is_pushed_from_behind(world, striker, direction)) return 1;
    double own = world->bodies.records.data[striker].mass;
    double other = world->bodies.records.data[slot].mass;
    return (float)((own - contact->restitution * other) / (own + other));
}

// Keeps the furthest of a round's shoves for the body that `striker` meets at a contact. The margin covers a short one.
// As with hard hits, a large island is left to absorb the blow, and two jointed bodies are left to their joints.
static bool offer(Shoving* shoving, int32_t index, int32_t striker) {
    World* world = shoving->world;
    const Contact* contact = &world->graph.contacts.data[index];
    bool from_a = contact->body_a == striker;
    int32_t slot = from_a ? contact->body_b : contact->body_a;
    if (!body_is_dynamic(world, slot) || !body_is_in_prompt_island(world, slot) ||
        (is_jointed(world, striker) && is_jointed(world, slot)))
        return true;
    Vec3 direction = from_a ? contact->normal : vec3_neg(contact->normal);
    Vec3 swing =
        vec3_cross(world->bodies.states.data[striker].angular_velocity, from_a ? contact->anchor_a : contact->anchor_b);
    Vec3 stroke = vec3_add_scaled(world->bodies.placements.data[striker].travel, swing, world->dt);
    Vec3 travel = world->bodies.placements.data[slot].travel;
    float own = vec3_dot(direction, travel);
    float advance = vec3_dot(direction, stroke) - max_f(0, f4_least(contact->separation)) - max_f(0, own);
    float margin = resting_margin(world, contact->slop);
    if (advance > margin) advance *= share_kept(shoving, contact, striker, slot, direction);
    if (!(advance > margin && advance < CN_MAX_SIZE)) return true;

    int32_t place = place_of(world, slot);
    int32_t earlier = place == NONE ? 0 : world->work.shoves.data[place].earlier + (place < shoving->settled);
    if (earlier == MAX_SHOVES) return true;
    if (place < shoving->settled) {
        if (!array_reserve(&world->allocator, world->work.shoves, world->work.shoves.count + 1)) return false;
        place = world->work.solver_indices.data[slot] = array_append(world->work.shoves);
    } else {
        const Shove* rival = &world->work.shoves.data[place];
        if (advance == rival->advance ? !contact_precedes(world, index, rival->contact) : advance < rival->advance)
            return true;
    }
    Vec3 push = vec3_locked(vec3_scale(direction, advance + max_f(0, -own)),
                            world->bodies.records.data[slot].options.lock_position);
    // Shoves that go round a ring of bodies must not grow.
    float most = max_f(vec3_length(travel), vec3_length(stroke));
    world->work.shoves.data[place] =
        (Shove){slot, index, earlier, advance, vec3d_round_within(vec3_widen(vec3_add(travel, push)), most)};
    return true;
}

static bool offer_all(Shoving* shoving, int32_t striker) {
    const World* world = shoving->world;
    for (int32_t edge = world->bodies.records.data[striker].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        for (int32_t i = world->graph.pairs.data[pair_of_edge(edge)].contact; i != NONE;
             i = world->graph.contacts.data[i].next) {
            if (!offer(shoving, i, striker)) return false;
        }
    }
    return true;
}

// A contact is struck only by travel, so doors and paddles that swing are looked for too.
static bool offer_first_blows(Shoving* shoving) {
    const World* world = shoving->world;
    for (int32_t i = 0; i < world->graph.active_contacts.count; i++) {
        const ActiveContact* active = &world->graph.active_contacts.data[i];
        if (!(active->flags & CONTACT_STRUCK) || !body_is_in_prompt_island(world, active->body)) continue;
        const Contact* contact = &world->graph.contacts.data[active->contact];
        if (!offer(shoving, active->contact, contact->body_a) || !offer(shoving, active->contact, contact->body_b))
            return false;
    }
    if (world->broad_phase.trees[CN_KINEMATIC].item_count == 0 && world->joints.active.count == 0) return true;
    for (int32_t i = 0; i < world->awake.bodies.count; i++) {
        int32_t slot = world->awake.bodies.data[i];
        if (!is_free(world, slot) && world->bodies.placements.data[slot].swing > resting_margin(world, 0) &&
            !offer_all(shoving, slot))
            return false;
    }
    return true;
}

// Takes a shoved body's pairs out of the active lists, or puts them back at the ends. Contacts on a surface would be
// replaced by those of a path that is only a guess, so their pairs stay.
static void relist_pairs(World* world, int32_t slot, bool back) {
    for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        const Pair* pair = &world->graph.pairs.data[pair_of_edge(edge)];
        if (pair->kind == PAIR_SENSOR || pair->kind == PAIR_DEFORMABLE ||
            (pair->contact != NONE && bodies_have_surface(world, pair->bodies[0], pair->bodies[1])))
            continue;
        (back ? pair_update_activity : pair_deactivate)(world, pair_of_edge(edge));
    }
}

static void swap_travel(World* world, Shove* shove) {
    Vec3 travel = world->bodies.placements.data[shove->slot].travel;
    world->bodies.placements.data[shove->slot].travel = shove->travel;
    shove->travel = travel;
}

static bool run_round(Shoving* shoving) {
    World* world = shoving->world;
    int32_t first = shoving->settled;
    shoving->settled = world->work.shoves.count;
    for (int32_t i = first; i < shoving->settled; i++) relist_pairs(world, world->work.shoves.data[i].slot, false);
    ListPlaces ends = narrow_phase_list_ends(world);
    for (int32_t i = first; i < shoving->settled; i++) {
        Shove* shove = &world->work.shoves.data[i];
        relist_pairs(world, shove->slot, true);
        swap_travel(world, shove);
        proxy_extend(world, shove->slot);
    }
    if (!broad_phase_find_pairs(world) || !narrow_phase_collide(world, ends)) return false;
    broad_phase_finish(world);
    for (int32_t i = first; i < shoving->settled; i++) {
        if (!offer_all(shoving, world->work.shoves.data[i].slot)) return false;
    }
    return true;
}

bool shoves_collide(World* world) {
    Shoving shoving = {world, 0};
    world->work.shoves.count = 0;
    bool done = offer_first_blows(&shoving);
    for (int32_t round = 0; done && round < PROMPT_BODIES && shoving.settled < world->work.shoves.count; round++)
        done = run_round(&shoving);
    for (int32_t i = shoving.settled - 1; i >= 0; i--) swap_travel(world, &world->work.shoves.data[i]);
    return done;
}

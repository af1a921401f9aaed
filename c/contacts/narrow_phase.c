// Pairs and contacts are examined in parallel, each writing only to itself. Whatever would change the world's structure
// is queued, sorted, and then applied by the calling thread.
#define CN_OPTIMIZE_FOR_SPEED

#include "contacts/narrow_phase.h"

#include "contacts/ball_contacts.h"
#include "contacts/compound_pairs.h"
#include "contacts/recycling.h"
#include "contacts/surface_pairs.h"
#include "world/events/events.h"
#include "world/graph/colliders.h"
#include "world/graph/order.h"
#include "world/graph/pairs.h"
#include "world/islands/activity.h"
#include "world/islands/islands.h"
#include "world/stages.h"

// In pairs or contacts that a thread takes at a time: fewer of those that cost more. With too few, threads would
// contend for work; with too many, they would share it unevenly.
// Benchmark: heap and compounds.
#define ACTIVE_PAIR_GRAIN 256
#define CONTACT_GRAIN 48
#define COMPLEX_GRAIN 8

// The part of each list that is still to be examined. Changes go in `work.keys`: the value is the pair, and the
// payload is the change.
typedef struct Round {
    _Alignas(CACHE_LINE) _Atomic int32_t change_count;
    FreshContacts fresh;
    _Alignas(CACHE_LINE) World* world;
    ListPlaces first;
} Round;

static void queue_change(Round* round, int32_t pair, int32_t change) {
    if (change == CHANGE_NONE) return;
    World* world = round->world;
    world->work.keys.data[atomic_fetch_add(&round->change_count, 1)] = pair_order_entry(world, pair, change);
}

INLINE bool boxes_have_parted(const World* world, int32_t a, int32_t b) {
    return (world->broad_phase.box_changed.data[a] | world->broad_phase.box_changed.data[b]) &&
           !boxes_overlap(&world->broad_phase.proxies.data[a].box, &world->broad_phase.proxies.data[b].box);
}

INLINE bool gap_holds(const ActivePair* active_pair, const Placement* a, const Placement* b) {
    float closing = closing_travel(active_pair->axis, a->travel, b->travel) + a->swing + b->swing;
    return active_pair->clearance + distance_along(active_pair->axis, a, b) - (a->swung + b->swung) > closing;
}

static void examine_active_pairs(void* context, int32_t begin, int32_t end) {
    Round* round = context;
    World* world = round->world;
    ActivePair* active_pairs = world->graph.active_pairs[PAIR_CONVEX].data + round->first.convex_pair;
    const Placement* placements = world->bodies.placements.data;
    for (ActivePair* active_pair = active_pairs + begin; active_pair < active_pairs + end; active_pair++) {
        if (boxes_have_parted(world, active_pair->body_a, active_pair->body_b)) {
            queue_change(round, active_pair->pair, CHANGE_PARTED);
        } else if (!gap_holds(active_pair, &placements[active_pair->body_a], &placements[active_pair->body_b])) {
            queue_change(round, active_pair->pair, active_pair_collide(world, active_pair, &round->fresh));
        }
    }
}

// A complex pair that needs more than a glance.
typedef struct DuePair {
    ActivePair* active_pair;
    bool parted, clear;
} DuePair;

// Goes through at most CONTACT_GRAIN pairs. Nothing here branches on a clearance, so the tests overlap.
static int32_t list_due_pairs(const World* world, ActivePair* active_pairs, int32_t count, DuePair* due) {
    const Placement* placements = world->bodies.placements.data;
    ActivePair* const end = active_pairs + (count < CONTACT_GRAIN ? count : CONTACT_GRAIN);
    int32_t found = 0;
    for (ActivePair* active_pair = active_pairs; active_pair < end; active_pair++) {
        const Placement* a = &placements[active_pair->body_a];
        const Placement* b = &placements[active_pair->body_b];
        bool parted = boxes_have_parted(world, active_pair->body_a, active_pair->body_b);
        bool clear = clearance_holds(active_pair, a, b);
        due[found] = (DuePair){active_pair, parted, clear};
        found += parted | !clear;
    }
    return found;
}

static int32_t collide_complex_pair(Round* round, ActivePair* active_pair) {
    World* world = round->world;
    return bodies_have_surface(world, active_pair->body_a, active_pair->body_b)
               ? surface_pair_collide(world, active_pair, &round->fresh)
               : compound_pair_search(world, active_pair, &round->fresh);
}

// Prefetches what colliding will read. Contacts are found through pairs, so they come second.
static void fetch_complex_pairs(const World* world, const DuePair* due, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        const ActivePair* active_pair = due[i].active_pair;
        memory_fetch(&world->graph.pairs.data[active_pair->pair].contact, 1);
        for (int32_t side = 0; side < 2; side++) {
            int32_t slot = side == 0 ? active_pair->body_a : active_pair->body_b;
            memory_fetch(&world->bodies.fits.data[slot], sizeof *world->bodies.fits.data);
            memory_fetch(&world->bodies.records.data[slot].options.layer, 1);
        }
    }
    for (int32_t i = 0; i < count; i++) {
        int32_t index = world->graph.pairs.data[due[i].active_pair->pair].contact;
        if (index == NONE) continue;
        const Contact* contact = &world->graph.contacts.data[index];
        // A pair with a surface renews its contacts, and one with a compound only lists them.
        memory_fetch(&contact->next, 1);
        if (due[i].active_pair->clearance == -DBL_MAX) memory_fetch(contact, sizeof *contact);
    }
}

static void examine_complex_pairs(void* context, int32_t begin, int32_t end) {
    Round* round = context;
    World* world = round->world;
    ActivePair* active_pairs = world->graph.active_pairs[PAIR_COMPLEX].data + round->first.complex_pair;
    for (; begin < end; begin += CONTACT_GRAIN) {
        DuePair due[CONTACT_GRAIN];
        int32_t count = list_due_pairs(world, active_pairs + begin, end - begin, due);
        fetch_complex_pairs(world, due, count);
        for (int32_t i = 0; i < count; i++) {
            ActivePair* active_pair = due[i].active_pair;
            if (due[i].parted && world->graph.pairs.data[active_pair->pair].contact == NONE) {
                queue_change(round, active_pair->pair, CHANGE_PARTED);
            } else if (!due[i].clear) {
                queue_change(round, active_pair->pair, collide_complex_pair(round, active_pair));
            }
        }
    }
}

// Contacts wait here until there are four of a sort.
typedef struct Queue {
    Contact* lanes[LANES];
    int32_t count;
} Queue;

static void examine_queue(Round* round, Queue* queue, bool balls) {
    World* world = round->world;
    for (int32_t lane = queue->count; lane < LANES; lane++) queue->lanes[lane] = queue->lanes[0];
    uint32_t stale =
        balls ? ball_contacts_renew(world, queue->lanes, queue->count) : contacts_recycle(world, queue->lanes);
    for (stale &= (1U << queue->count) - 1; stale != 0; stale &= stale - 1) {
        const Contact* contact = queue->lanes[__builtin_ctz(stale)];
        queue_change(round, contact->pair, contact_collide(world, (int32_t)(contact - world->graph.contacts.data)));
    }
    queue->count = 0;
}

static void examine_contacts(void* context, int32_t begin, int32_t end) {
    Round* round = context;
    World* world = round->world;
    const ActiveContact* active = world->graph.active_contacts.data + round->first.contact;
    Queue queues[2];
    queues[0].count = queues[1].count = 0;
    for (int32_t i = begin; i < end; i++) {
        for (int32_t k = i; (i - begin) % CONTACT_GRAIN == 0 && k < i + CONTACT_GRAIN && k < end; k++)
            memory_fetch(&world->graph.contacts.data[active[k].contact], sizeof(Contact));
        if (active[i].flags & CONTACT_ON_SURFACE) continue;
        bool balls = active[i].flags & CONTACT_OF_BALL;
        Queue* queue = &queues[balls];
        queue->lanes[queue->count++] = &world->graph.contacts.data[active[i].contact];
        if (queue->count == LANES) examine_queue(round, queue, balls);
    }
    for (int32_t balls = 0; balls < 2; balls++) {
        if (queues[balls].count > 0) examine_queue(round, &queues[balls], balls);
    }
}

static void retry_deferred(void* context, int32_t begin, int32_t end) {
    Round* round = context;
    World* world = round->world;
    for (SortEntry* change = world->work.keys.data + begin; change < world->work.keys.data + end; change++) {
        if (change->payload != CHANGE_DEFERRED) continue;
        const Pair* pair = &world->graph.pairs.data[change->value];
        ActivePair* active_pair = &world->graph.active_pairs[pair->kind].data[pair->active_index];
        change->payload = pair->kind == PAIR_COMPLEX ? collide_complex_pair(round, active_pair)
                                                     : active_pair_collide(world, active_pair, &round->fresh);
    }
}

// Leaves one change for each pair, since each contact of a compound reports its own end. The greatest of a pair's
// changes implies the others.
static void merge_changes(SortArray* changes) {
    int32_t kept = 0;
    for (int32_t i = 0; i < changes->count; i++) {
        bool repeats = kept > 0 && changes->data[kept - 1].value == changes->data[i].value;
        if (!repeats) {
            changes->data[kept++] = changes->data[i];
        } else if (changes->data[i].payload > changes->data[kept - 1].payload) {
            changes->data[kept - 1] = changes->data[i];
        }
    }
    changes->count = kept;
}

static void lay_out_fresh(const World* world, FreshContacts* fresh) {
    Arena arena = scratch_arena(&world->scratch, 0, 1);
    fresh->capacity = (int32_t)arena_items_left(&arena, sizeof(Contact));
    fresh->items = arena_take(&arena, fresh->capacity, sizeof(Contact));
}

// Leaves the sorted changes in `work.keys`.
static bool examine_pairs(Round* round) {
    World* world = round->world;
    int32_t active_pairs = world->graph.active_pairs[PAIR_CONVEX].count - round->first.convex_pair;
    int32_t complex = world->graph.active_pairs[PAIR_COMPLEX].count - round->first.complex_pair;
    int32_t contacts = world->graph.active_contacts.count - round->first.contact;
    if (!array_renew(&world->allocator, world->work.keys, (int64_t)active_pairs + complex + contacts) ||
        (complex > 0 && !array_renew(&world->allocator, world->work.index_links, world->graph.contact_slots.used)))
        return false;
    FreshContacts* fresh = &round->fresh;
    round->change_count = fresh->count = 0;
    lay_out_fresh(world, fresh);
    world_run(world, examine_contacts, round, contacts, CONTACT_GRAIN);
    world_run(world, examine_active_pairs, round, active_pairs, ACTIVE_PAIR_GRAIN);
    world_run(world, examine_complex_pairs, round, complex, COMPLEX_GRAIN);
    world->work.keys.count = round->change_count;

    while (fresh->count > fresh->capacity) {
        if (!scratch_extend(&world->allocator, &world->scratch, arena_lines(fresh->count, sizeof(Contact))))
            return false;
        fresh->count = fresh->capacity;
        lay_out_fresh(world, fresh);
        world_run(world, retry_deferred, round, world->work.keys.count, COMPLEX_GRAIN);
    }
    pairs_sort(world, world->work.keys.data, world->work.keys.count);
    merge_changes(&world->work.keys);
    return true;
}

// Contacts end first, which frees their colours. Returns how many are to begin.
static int32_t apply_endings(World* world, const Contact* fresh) {
    int32_t beginning = 0;
    for (int32_t i = 0; i < world->work.keys.count; i++) {
        SortEntry change = world->work.keys.data[i];
        if (change.payload == CHANGE_PARTED) pair_destroy(world, change.value);
        if (change.payload < CHANGE_ENDED) continue;
        pair_end_contacts(world, change.value, false);
        pair_forget_gap(world, change.value);
        for (int32_t k = change.payload; k != NONE; k = fresh[k].next) beginning++;

        const Pair* pair = &world->graph.pairs.data[change.value];
        if (pair->contact != NONE || change.payload != CHANGE_ENDED) continue;
        events_end_touch(world, change.value);
        // An active pair notices that boxes have parted only in the step in which they change.
        if (!boxes_overlap(&world->broad_phase.proxies.data[pair->bodies[0]].box,
                           &world->broad_phase.proxies.data[pair->bodies[1]].box)) {
            pair_destroy(world, change.value);
        }
    }
    return beginning;
}

static void apply_beginnings(World* world, const Contact* fresh) {
    for (int32_t i = 0; i < world->work.keys.count; i++) {
        for (int32_t k = world->work.keys.data[i].payload; k >= 0; k = fresh[k].next) {
            contact_begin(world, &fresh[k], COLOR_COUNT);
        }
    }
}

// Waking an island adds its pairs to the ends of the lists.
static void wake_and_merge(World* world, const Contact* fresh) {
    for (int32_t i = 0; i < world->work.keys.count; i++) {
        if (world->work.keys.data[i].payload < 0) continue;
        const Contact* contact = &fresh[world->work.keys.data[i].payload];
        int32_t a = contact->body_a;
        int32_t b = contact->body_b;
        if ((contact->flags & CONTACT_A_DYNAMIC) && !body_is_awake(world, a)) body_wake(world, a);
        if ((contact->flags & CONTACT_B_DYNAMIC) && !body_is_awake(world, b)) body_wake(world, b);
        if (contact_links_islands(contact)) islands_merge(world, a, b);
    }
}

bool narrow_phase_collide(World* world, ListPlaces first) {
    Round round = {.world = world, .first = first};
    // What one round wakes is examined in the next, so that it takes part in this step.
    for (int32_t awake = NONE; awake != world->awake.bodies.count;) {
        if (!examine_pairs(&round) || !contacts_reserve(world, apply_endings(world, round.fresh.items))) return false;
        apply_beginnings(world, round.fresh.items);
        round.first = narrow_phase_list_ends(world);
        awake = world->awake.bodies.count;
        wake_and_merge(world, round.fresh.items);
    }
    return true;
}

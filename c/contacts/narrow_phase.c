// Pairs and contacts are examined in parallel, each writing only to itself. Whatever would change the world's structure
// is noted, sorted by body ids, and then applied by the calling thread.
#define CN_OPTIMIZE_FOR_SPEED

#include "contacts/narrow_phase.h"

#include "contacts/ball_contacts.h"
#include "contacts/compound_pairs.h"
#include "contacts/recycling.h"
#include "contacts/surface_pairs.h"
#include "world/activity.h"
#include "world/colliders.h"
#include "world/events.h"
#include "world/islands.h"
#include "world/pairs.h"
#include "world/stages.h"

#define WATCH_GRAIN 256
#define CONTACT_GRAIN 48
#define COMPLEX_GRAIN 8

// The part of each list that is still to be examined. Changes go in the world's keys: the value is the pair, and the
// payload is the change.
typedef struct Round {
    _Alignas(CACHE_LINE) _Atomic int32_t change_count;
    FreshCount fresh;
    _Alignas(CACHE_LINE) World* world;
    int32_t first_watch, first_complex, first_contact;
} Round;

static void note_change(Round* round, int32_t pair, int32_t change) {
    if (change == CHANGE_NONE) return;
    World* world = round->world;
    const int32_t* bodies = world->pairs.data[pair].bodies;
    world->keys.data[atomic_fetch_add(&round->change_count, 1)] =
        (SortEntry){body_pair_key(world, bodies[0], bodies[1]), pair, change};
}

INLINE bool boxes_have_parted(const World* world, int32_t a, int32_t b) {
    return (world->box_changed.data[a] | world->box_changed.data[b]) &&
           !boxes_overlap(&world->proxies.data[a].box, &world->proxies.data[b].box);
}

INLINE bool gap_holds(const Watch* watch, const Placement* a, const Placement* b) {
    float closing = closing_travel(watch->axis, a->travel, b->travel) + a->swing + b->swing;
    return watch->clearance + distance_along(watch->axis, a, b) - (a->swung + b->swung) > closing;
}

static void examine_watches(void* context, int32_t begin, int32_t end) {
    Round* round = context;
    World* world = round->world;
    Watch* watches = world->watches[PAIR_CONVEX].data + round->first_watch;
    const Placement* placements = world->placements.data;
    for (Watch* watch = watches + begin; watch < watches + end; watch++) {
        if (boxes_have_parted(world, watch->body_a, watch->body_b)) {
            note_change(round, watch->pair, CHANGE_PARTED);
        } else if (!gap_holds(watch, &placements[watch->body_a], &placements[watch->body_b])) {
            note_change(round, watch->pair, watch_collide(world, watch, &round->fresh));
        }
    }
}

static int32_t collide_complex_pair(Round* round, Watch* watch) {
    World* world = round->world;
    return bodies_have_surface(world, watch->body_a, watch->body_b) ? surface_pair_collide(world, watch, &round->fresh)
                                                                    : compound_pair_search(world, watch, &round->fresh);
}

static void examine_complex_pairs(void* context, int32_t begin, int32_t end) {
    Round* round = context;
    World* world = round->world;
    Watch* watches = world->watches[PAIR_COMPLEX].data + round->first_complex;
    const Placement* placements = world->placements.data;
    for (Watch* watch = watches + begin; watch < watches + end; watch++) {
        if (boxes_have_parted(world, watch->body_a, watch->body_b) && world->pairs.data[watch->pair].contact == NONE) {
            note_change(round, watch->pair, CHANGE_PARTED);
        } else if (!room_holds(watch, &placements[watch->body_a], &placements[watch->body_b])) {
            note_change(round, watch->pair, collide_complex_pair(round, watch));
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
        note_change(round, contact->pair, contact_collide(world, (int32_t)(contact - world->contacts.data)));
    }
    queue->count = 0;
}

static void examine_contacts(void* context, int32_t begin, int32_t end) {
    Round* round = context;
    World* world = round->world;
    const ActiveContact* active = world->active_contacts.data + round->first_contact;
    Queue queues[2];
    queues[0].count = queues[1].count = 0;
    for (int32_t i = begin; i < end; i++) {
        for (int32_t k = i; (i - begin) % CONTACT_GRAIN == 0 && k < i + CONTACT_GRAIN && k < end; k++)
            memory_fetch(&world->contacts.data[active[k].contact], sizeof(Contact));
        if (active[i].flags & CONTACT_ON_SURFACE) continue;
        bool balls = active[i].flags & CONTACT_OF_BALL;
        Queue* queue = &queues[balls];
        queue->lanes[queue->count++] = &world->contacts.data[active[i].contact];
        if (queue->count == LANES) examine_queue(round, queue, balls);
    }
    for (int32_t balls = 0; balls < 2; balls++) {
        if (queues[balls].count > 0) examine_queue(round, &queues[balls], balls);
    }
}

static void retry_deferred(void* context, int32_t begin, int32_t end) {
    Round* round = context;
    World* world = round->world;
    for (SortEntry* change = world->keys.data + begin; change < world->keys.data + end; change++) {
        if (change->payload != CHANGE_DEFERRED) continue;
        const Pair* pair = &world->pairs.data[change->value];
        Watch* watch = &world->watches[pair->kind].data[pair->watch];
        change->payload = pair->kind == PAIR_COMPLEX ? collide_complex_pair(round, watch)
                                                     : watch_collide(world, watch, &round->fresh);
    }
}

// A compound's contacts each tell of their own end. The greatest of a pair's changes implies the others.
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

// Leaves the sorted changes in the world's keys.
static bool examine_pairs(Round* round) {
    World* world = round->world;
    int32_t watches = world->watches[PAIR_CONVEX].count - round->first_watch;
    int32_t complex = world->watches[PAIR_COMPLEX].count - round->first_complex;
    int32_t contacts = world->active_contacts.count - round->first_contact;
    if (!array_renew(&world->allocator, world->keys, (int64_t)watches + complex + contacts) ||
        (complex > 0 && !array_renew(&world->allocator, world->index_links, world->contact_slots.used)))
        return false;
    round->change_count = round->fresh = 0;
    world_run(world, examine_contacts, round, contacts, CONTACT_GRAIN);
    world_run(world, examine_watches, round, watches, WATCH_GRAIN);
    world_run(world, examine_complex_pairs, round, complex, COMPLEX_GRAIN);
    world->keys.count = round->change_count;

    while (round->fresh > world->scratch.capacity) {
        int32_t wanted = round->fresh;
        round->fresh = world->scratch.count = world->scratch.capacity;
        if (!array_reserve(&world->allocator, world->scratch, wanted)) return false;
        world_run(world, retry_deferred, round, world->keys.count, COMPLEX_GRAIN);
    }
    sort_entries(world->keys.data, world->keys.count);
    merge_changes(&world->keys);
    return true;
}

// Contacts end first, which frees their colours. Returns how many are to begin.
static int32_t apply_endings(World* world) {
    int32_t beginning = 0;
    for (int32_t i = 0; i < world->keys.count; i++) {
        SortEntry change = world->keys.data[i];
        if (change.payload == CHANGE_PARTED) pair_destroy(world, change.value);
        if (change.payload < CHANGE_ENDED) continue;
        pair_end_contacts(world, change.value, false);
        pair_forget_gap(world, change.value);
        for (int32_t fresh = change.payload; fresh != NONE; fresh = world->scratch.data[fresh].next) beginning++;

        const Pair* pair = &world->pairs.data[change.value];
        if (pair->contact != NONE || change.payload != CHANGE_ENDED) continue;
        events_end_touch(world, change.value);
        // A watch notices that boxes have parted only in the step in which they change.
        if (!boxes_overlap(&world->proxies.data[pair->bodies[0]].box, &world->proxies.data[pair->bodies[1]].box)) {
            pair_destroy(world, change.value);
        }
    }
    return beginning;
}

static void apply_beginnings(World* world) {
    for (int32_t i = 0; i < world->keys.count; i++) {
        for (int32_t fresh = world->keys.data[i].payload; fresh >= 0; fresh = world->scratch.data[fresh].next) {
            contact_begin(world, &world->scratch.data[fresh]);
        }
    }
}

// Waking an island adds its pairs to the ends of the lists.
static void wake_and_merge(World* world) {
    for (int32_t i = 0; i < world->keys.count; i++) {
        if (world->keys.data[i].payload < 0) continue;
        const Contact* contact = &world->scratch.data[world->keys.data[i].payload];
        int32_t a = contact->body_a;
        int32_t b = contact->body_b;
        if ((contact->flags & CONTACT_A_DYNAMIC) && !body_is_awake(world, a)) body_wake(world, a);
        if ((contact->flags & CONTACT_B_DYNAMIC) && !body_is_awake(world, b)) body_wake(world, b);
        if (contact_links_islands(contact)) islands_merge(world, a, b);
    }
}

bool narrow_phase_collide(World* world) {
    Round round = {.world = world};
    // What one round wakes is examined in the next, so that it takes part in this step.
    for (int32_t awake = NONE; awake != world->awake.count;) {
        if (!examine_pairs(&round) || !contacts_reserve(world, apply_endings(world))) return false;
        apply_beginnings(world);
        round.first_watch = world->watches[PAIR_CONVEX].count;
        round.first_complex = world->watches[PAIR_COMPLEX].count;
        round.first_contact = world->active_contacts.count;
        awake = world->awake.count;
        wake_and_merge(world);
    }
    return true;
}

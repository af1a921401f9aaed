// Pairs are examined in parallel, each writing only to itself. Whatever would change the world's structure is noted,
// sorted by body ids, and then applied by the calling thread.
#include "world/narrow_phase.h"

#include "base/scheduler.h"
#include "world/activity.h"
#include "world/contact_points.h"
#include "world/events.h"
#include "world/islands.h"
#include "world/materials.h"
#include "world/pairs.h"

#define WATCH_GRAIN 256
#define CONTACT_GRAIN 48

// The kind of a SortEntry, and what its value is.
typedef enum Change {
    CHANGE_NONE,
    CHANGE_PARTED,   // A pair whose boxes no longer overlap.
    CHANGE_ENDED,    // A pair that has no points any more.
    CHANGE_BEGUN,    // A fresh contact.
    CHANGE_DEFERRED, // A watch that found points when there was no room for a fresh contact.
} Change;

typedef struct Round {
    World* world;
    int32_t first_watch, first_contact;
    _Alignas(CACHE_LINE) _Atomic int32_t change_count;
    _Atomic int32_t fresh_count;
} Round;

static void note_change(Round* round, SortEntry change) {
    if (change.kind != CHANGE_NONE) round->world->keys.data[atomic_fetch_add(&round->change_count, 1)] = change;
}

static SortEntry change_to(const World* world, int32_t slot_a, int32_t slot_b, Change kind, int32_t value) {
    return (SortEntry){body_pair_key(world, slot_a, slot_b), value, kind};
}

INLINE double distance_along(Vec3 axis, const Placement* a, const Placement* b) {
    return axis.x * (b->center.x - a->center.x) + axis.y * (b->center.y - a->center.y) +
           axis.z * (b->center.z - a->center.z);
}

INLINE bool gap_holds(const Watch* watch, const Placement* a, const Placement* b) {
    float closing = closing_travel(watch->axis, a, b) + a->swing + b->swing;
    return watch->clearance + distance_along(watch->axis, a, b) - (a->swung + b->swung) > closing;
}

static SortEntry collide_watch(Round* round, int32_t index) {
    World* world = round->world;
    Watch* watch = &world->watches.data[index];
    Pair* pair = &world->pairs.data[watch->pair];
    CollideCache cache = pair->cache;
    Encounter encounter;
    if (!encounter_find(world, watch->body_a, watch->body_b, 0, &cache, &encounter)) {
        const Placement* a = &world->placements.data[watch->body_a];
        const Placement* b = &world->placements.data[watch->body_b];
        pair->cache = cache;
        watch->axis = encounter.gap_axis;
        watch->clearance = encounter.spare_gap - distance_along(watch->axis, a, b) + (a->swung + b->swung);
        return pair->reported ? change_to(world, watch->body_a, watch->body_b, CHANGE_ENDED, watch->pair)
                              : (SortEntry){0};
    }
    // A deferred pair is left as it was, so that it gives the same answer again.
    int32_t fresh = atomic_fetch_add(&round->fresh_count, 1);
    if (fresh >= world->scratch.capacity) return (SortEntry){0, index, CHANGE_DEFERRED};

    pair->cache = cache;
    Contact* contact = &world->scratch.data[fresh];
    *contact = (Contact){.body_a = watch->body_a, .body_b = watch->body_b, .pair = watch->pair};
    contact_mix_materials(world, contact);
    contact_take_points(world, &encounter, contact);
    return change_to(world, watch->body_a, watch->body_b, CHANGE_BEGUN, fresh);
}

static void examine_watches(void* context, int32_t begin, int32_t end) {
    Round* round = context;
    const World* world = round->world;
    const Watch* watches = world->watches.data;
    const Placement* placements = world->placements.data;
    const Proxy* proxies = world->proxies.data;
    const uint8_t* box_changed = world->box_changed.data;
    for (int32_t i = round->first_watch + begin, last = round->first_watch + end; i < last; i++) {
        int32_t a = watches[i].body_a;
        int32_t b = watches[i].body_b;
        if ((box_changed[a] | box_changed[b]) && !boxes_overlap(&proxies[a].box, &proxies[b].box)) {
            note_change(round, change_to(world, a, b, CHANGE_PARTED, watches[i].pair));
        } else if (!gap_holds(&watches[i], &placements[a], &placements[b])) {
            note_change(round, collide_watch(round, i));
        }
    }
}

static void examine_contacts(void* context, int32_t begin, int32_t end) {
    Round* round = context;
    World* world = round->world;
    for (int32_t i = begin; i < end; i++) {
        ActiveContact* active = &world->active_contacts.data[round->first_contact + i];
        Contact* contact = &world->contacts.data[active->contact];
        if (contact_recycle(world, contact)) continue;
        Encounter encounter;
        if (encounter_find(world, contact->body_a, contact->body_b, -f4_least(contact->separation),
                           &world->pairs.data[contact->pair].cache, &encounter)) {
            contact_take_points(world, &encounter, contact);
            active->point_count = contact->point_count;
        } else {
            note_change(round, change_to(world, contact->body_a, contact->body_b, CHANGE_ENDED, contact->pair));
        }
    }
}

static void retry_deferred(void* context, int32_t begin, int32_t end) {
    Round* round = context;
    for (int32_t i = begin; i < end; i++) {
        SortEntry* change = &round->world->keys.data[i];
        if (change->kind == CHANGE_DEFERRED) *change = collide_watch(round, change->value);
    }
}

// Leaves the sorted changes in the world's keys, and room for the contacts that they begin.
static bool examine_pairs(Round* round) {
    World* world = round->world;
    uint32_t threads = world->settings.threads;
    int32_t watches = world->watches.count - round->first_watch;
    int32_t contacts = world->active_contacts.count - round->first_contact;
    if (!array_renew(&world->allocator, world->keys, (int64_t)watches + contacts)) return false;
    round->change_count = round->fresh_count = 0;
    scheduler_run(threads, examine_contacts, round, contacts, CONTACT_GRAIN);
    scheduler_run(threads, examine_watches, round, watches, WATCH_GRAIN);
    world->keys.count = round->change_count;

    int32_t begun = round->fresh_count;
    if (begun > world->scratch.capacity) {
        round->fresh_count = world->scratch.count = world->scratch.capacity;
        if (!array_reserve(&world->allocator, world->scratch, begun)) return false;
        scheduler_run(threads, retry_deferred, round, world->keys.count, CONTACT_GRAIN);
    }
    sort_entries(world->keys.data, world->keys.count);
    return contacts_reserve(world, begun);
}

// Contacts end first, which frees their colours.
static void apply_endings(World* world) {
    for (int32_t i = 0; i < world->keys.count; i++) {
        SortEntry change = world->keys.data[i];
        if (change.kind == CHANGE_PARTED) pair_destroy(world, change.value);
        if (change.kind != CHANGE_ENDED) continue;
        events_end_touch(world, change.value);
        contact_end(world, change.value);
        // Only a watch notices that boxes have parted, and only in the step in which they change.
        const int32_t* bodies = world->pairs.data[change.value].bodies;
        if (!boxes_overlap(&world->proxies.data[bodies[0]].box, &world->proxies.data[bodies[1]].box)) {
            pair_destroy(world, change.value);
        }
    }
}

static void apply_beginnings(World* world) {
    for (int32_t i = 0; i < world->keys.count; i++) {
        SortEntry change = world->keys.data[i];
        if (change.kind == CHANGE_BEGUN) contact_begin(world, &world->scratch.data[change.value]);
    }
}

// Waking an island adds its pairs to the ends of the lists.
static void wake_and_merge(World* world) {
    for (int32_t i = 0; i < world->keys.count; i++) {
        if (world->keys.data[i].kind != CHANGE_BEGUN) continue;
        const Contact* contact = &world->scratch.data[world->keys.data[i].value];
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
    do {
        if (!examine_pairs(&round)) return false;
        apply_endings(world);
        apply_beginnings(world);
        round.first_watch = world->watches.count;
        round.first_contact = world->active_contacts.count;
        wake_and_merge(world);
    } while (round.first_watch < world->watches.count || round.first_contact < world->active_contacts.count);
    return true;
}

// Takes the impacts of a step in the order of their instants.
#include "solver/impacts/impacts.h"

#include "solver/impacts/outcome.h"
#include "solver/muting.h"
#include "world/graph/order.h"

// So many passes over an impact's rows, or so many pairs of one of its bodies, cost that body one more unit of effort.
// A body therefore reaches MOST_EFFORT sooner if its impacts are costly. With fewer, plain impacts would use it up too,
// and a long series of them would lose its energy.
// Test: physics/blows "against a wall loses no energy".
#define PASSES_PER_EFFORT 16
#define PAIRS_PER_EFFORT 8

// A guard against rounding, as a share of a step. Impacts that are this close count as simultaneous. A moment is a gap
// over a speed, so this covers the rounding of a gap between bodies that are a few hundred times a step's travel in
// size.
#define TIME_ROUNDING 1e-4F

// Packs a time and the number of a round at that time into a sort key. The bits of a float that is not negative sort in
// the order of its value.
INLINE uint64_t instant_of(float time, uint32_t round) {
    uint32_t bits;
    time += 0.0F;
    memcpy(&bits, &time, sizeof bits);
    return sort_key(bits, round);
}

INLINE float time_of(uint64_t instant) {
    uint32_t bits = (uint32_t)(instant >> 32);
    float time;
    memcpy(&time, &bits, sizeof time);
    return time;
}

// The queue is a binary heap of entries whose key is an instant, whose value has the bits of a speed, and whose payload
// is a contact. Within an instant, the fastest impact comes first.
static bool comes_before(const World* world, SortEntry a, SortEntry b) {
    if (a.key != b.key) return a.key < b.key;
    if (a.value != b.value) return a.value > b.value;
    return contact_precedes(world, a.payload, b.payload);
}

static bool queue_add(World* world, SortEntry entry) {
    SortArray* queue = &world->work.impact_queue;
    if (!array_reserve(&world->allocator, *queue, queue->count + 1)) return false;
    int32_t place = queue->count++;
    for (; place > 0 && comes_before(world, entry, queue->data[(place - 1) / 2]); place = (place - 1) / 2)
        queue->data[place] = queue->data[(place - 1) / 2];
    queue->data[place] = entry;
    return true;
}

static SortEntry queue_take(World* world) {
    SortEntry* entries = world->work.impact_queue.data;
    SortEntry first = entries[0];
    int32_t count = --world->work.impact_queue.count;
    int32_t place = 0;
    for (int32_t child = 1; child < count; place = child, child = 2 * place + 1) {
        child += child + 1 < count && comes_before(world, entries[child + 1], entries[child]);
        if (!comes_before(world, entries[child], entries[count])) break;
        entries[place] = entries[child];
    }
    entries[place] = entries[count];
    return first;
}

INLINE bool is_spent(const Path* path) {
    return !path->dynamic || path->effort >= MOST_EFFORT;
}

// A contact's next impact, from `now` on. Its key is zero if there is none.
static SortEntry next_impact(Paths* paths, int32_t index, uint64_t now) {
    const World* world = paths->world;
    const Contact* contact = &world->graph.contacts.data[index];
    ContactSample sample = sample_contact(paths, contact, time_of(now));
    float time;
    float speed;
    if ((is_spent(sample.sides[0]) && is_spent(sample.sides[1])) ||
        !sample_predict_impact(paths, contact, &sample, time_of(now), &time, &speed) ||
        !(contact_bounces(world, contact, &sample, speed) || contact_hits_hard(world, contact, &sample, speed)))
        return (SortEntry){0};
    bool waits = sample.sides[0]->struck_at == now || sample.sides[1]->struck_at == now;
    SortEntry entry = {time > time_of(now) + TIME_ROUNDING * world->dt ? instant_of(time, 1) : now + waits, 0, index};
    memcpy(&entry.value, &speed, sizeof speed);
    return entry;
}

static bool queue_contact(Paths* paths, int32_t index, uint64_t now) {
    SortEntry entry = next_impact(paths, index, now);
    return entry.key == 0 || queue_add(paths->world, entry);
}

static bool queue_contacts_of(Paths* paths, const Path* path, uint64_t now) {
    const World* world = paths->world;
    for (int32_t edge = world->bodies.records.data[path->slot].first_edge; edge != NONE;
         edge = edge_next(world, edge)) {
        for (int32_t i = world->graph.pairs.data[pair_of_edge(edge)].contact; i != NONE;
             i = world->graph.contacts.data[i].next) {
            if (!contact_is_muted(world->graph.active_contacts.data[world->graph.contacts.data[i].active_index]) &&
                !queue_contact(paths, i, now))
                return false;
        }
    }
    return true;
}

static bool strike(Impact* impact, int32_t contact) {
    Paths* paths = impact->paths;
    if (!impact_gather(impact, contact)) return false;
    int32_t passes = impact_solve(impact);
    if (passes > 0 && !impact_record_impulses(impact)) return false;
    for (int32_t i = 0; i < impact->body_count; i++) {
        Path* path = impact->bodies[i];
        path->effort += 1 + passes / PASSES_PER_EFFORT +
                        paths->world->bodies.records.data[path->slot].pair_count / PAIRS_PER_EFFORT;
        if (passes == 0) continue;
        path->struck_at = impact->instant;
        path_deflect(paths, path, impact->time);
    }
    for (int32_t i = 0; i < impact->body_count && passes > 0; i++) {
        if (!is_spent(impact->bodies[i]) && !queue_contacts_of(paths, impact->bodies[i], impact->instant)) return false;
    }
    return true;
}

// Each impact is predicted again when it is taken, since others may have changed it while it was queued.
static bool run_queue(Impact* impact) {
    Paths* paths = impact->paths;
    World* world = paths->world;
    while (world->work.impact_queue.count > 0) {
        SortEntry entry = queue_take(world);
        SortEntry next = next_impact(paths, entry.payload, entry.key);
        impact->instant = entry.key;
        impact->time = time_of(entry.key);
        if (next.key != 0 && !(next.key == entry.key ? strike(impact, entry.payload) : queue_add(world, next)))
            return false;
    }
    return true;
}

static bool lay_out(Impact* impact) {
    World* world = impact->paths->world;
    for (;;) {
        Arena arena = scratch_arena(&world->scratch, 0, 1);
        impact->paths->items = arena_take(&arena, world->awake.bodies.count + 1, sizeof(Path));
        impact->rows = arena_take(&arena, MOST_IMPACT_ROWS, sizeof(ImpactRow));
        impact->links = arena_take(&arena, MOST_IMPACT_ROWS, sizeof(ImpactLink));
        if (impact->links != NULL) break;
        if (!scratch_grow(&world->allocator, &world->scratch, arena.used)) return false;
    }
    impact->paths->items[0] = (Path){.slot = NONE};
    impact->paths->count = 1;
    return true;
}

INLINE bool may_be_impact(const World* world, ActiveContact active) {
    if (!(active.flags & (CONTACT_BOUNCES | CONTACT_STRUCK)) || contact_is_muted(active)) return false;
    if (active.flags & CONTACT_BOUNCES) return true;
    int32_t bodies = world->islands.records.data[world->islands.of_body.data[active.body]].body_count;
    return bodies > 1 && bodies <= MOST_IMPACT_BODIES &&
           contact_may_hit_hard(world, &world->graph.contacts.data[active.contact]);
}

bool impacts_resolve(World* world) {
    world->work.impact_impulses.count = world->work.impact_shifts.count = world->work.impact_queue.count = 0;
    Paths paths = {.world = world, .h = world->dt / (float)world->settings.sub_steps};
    Impact impact = {.paths = &paths};
    for (int32_t i = 0; i < world->graph.active_contacts.count; i++) {
        ActiveContact active = world->graph.active_contacts.data[i];
        if (!may_be_impact(world, active)) continue;
        if ((paths.count == 0 && !lay_out(&impact)) || !queue_contact(&paths, active.contact, instant_of(0, 1)))
            return false;
    }
    bool done = paths.count == 0 || (run_queue(&impact) && paths_commit(&paths));
    return done;
}

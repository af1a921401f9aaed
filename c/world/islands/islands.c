#include "world/islands/islands.h"

#include "world/islands/activity.h"
#include "world/islands/links.h"

static void list_awake(World* world, int32_t island) {
    world->islands.records.data[island].awake_index = world->awake.islands.count;
    array_push(world->awake.islands, island);
}

static void unlist_awake(World* world, int32_t island) {
    int32_t index = world->islands.records.data[island].awake_index;
    if (index == NONE) return;
    int32_t last = world->awake.islands.data[--world->awake.islands.count];
    world->awake.islands.data[index] = last;
    world->islands.records.data[last].awake_index = index;
    world->islands.records.data[island].awake_index = NONE;
}

static int32_t new_island(World* world) {
    int32_t island = slots_take(&world->islands.slots);
    world->islands.records.data[island] = (Island){.first_body = NONE};
    list_awake(world, island);
    return island;
}

static void free_island(World* world, int32_t island) {
    unlist_awake(world, island);
    world->islands.records.data[island].body_count = 0;
    slots_free(&world->islands.slots, island);
}

static void link_body(World* world, int32_t index, int32_t slot) {
    Island* island = &world->islands.records.data[index];
    Body* body = &world->bodies.records.data[slot];
    world->islands.of_body.data[slot] = index;
    body->previous_in_island = NONE;
    body->next_in_island = island->first_body;
    if (island->first_body != NONE) world->bodies.records.data[island->first_body].previous_in_island = slot;
    island->first_body = slot;
    island->body_count++;
}

static void unlink_body(World* world, int32_t slot) {
    Body* bodies = world->bodies.records.data;
    Body* body = &bodies[slot];
    Island* island = &world->islands.records.data[world->islands.of_body.data[slot]];
    if (body->next_in_island != NONE) bodies[body->next_in_island].previous_in_island = body->previous_in_island;
    if (body->previous_in_island != NONE) bodies[body->previous_in_island].next_in_island = body->next_in_island;
    if (island->first_body == slot) island->first_body = body->next_in_island;
    island->body_count--;
    world->islands.of_body.data[slot] = NONE;
}

void island_create(World* world, int32_t slot) {
    int32_t island = new_island(world);
    world->islands.records.data[island].kinematic = !body_is_dynamic(world, slot);
    link_body(world, island, slot);
    awake_list_add(world, slot);
}

void island_restore(World* world, int32_t slot, int32_t first, bool awake, bool may_split) {
    if (first == slot) {
        island_create(world, slot);
        world->islands.records.data[world->islands.of_body.data[slot]].may_split = may_split;
        if (awake) return;
        unlist_awake(world, world->islands.of_body.data[slot]);
        awake_list_remove(world, slot);
    } else {
        link_body(world, world->islands.of_body.data[first], slot);
        if (awake) awake_list_add(world, slot);
    }
}

void island_leave(World* world, int32_t slot) {
    int32_t island = world->islands.of_body.data[slot];
    if (island == NONE) return;
    if (body_is_awake(world, slot)) awake_list_remove(world, slot);
    unlink_body(world, slot);
    if (world->islands.records.data[island].body_count == 0) free_island(world, island);
}

void islands_merge(World* world, int32_t slot_a, int32_t slot_b) {
    Island* islands = world->islands.records.data;
    int32_t a = world->islands.of_body.data[slot_a];
    int32_t b = world->islands.of_body.data[slot_b];
    CN_ASSERT(a != NONE && b != NONE);
    if (a == b) return;
    int32_t kept = islands[a].body_count >= islands[b].body_count ? a : b;
    int32_t emptied = a + b - kept;
    for (int32_t slot = islands[emptied].first_body; slot != NONE;) {
        int32_t next = world->bodies.records.data[slot].next_in_island;
        link_body(world, kept, slot);
        slot = next;
    }
    islands[kept].may_split |= islands[emptied].may_split;
    free_island(world, emptied);
}

void islands_join(World* world, int32_t slot_a, int32_t slot_b) {
    if (world->islands.of_body.data[slot_a] == world->islands.of_body.data[slot_b]) return;
    if (!body_is_awake(world, slot_a)) body_wake(world, slot_a);
    if (!body_is_awake(world, slot_b)) body_wake(world, slot_b);
    islands_merge(world, slot_a, slot_b);
}

// A flood fill, which moves connected bodies from an old island to a new one.
typedef struct Flood {
    World* world;
    int32_t old, piece;
} Flood;

INLINE void reach(void* context, int32_t slot) {
    const Flood* flood = context;
    World* world = flood->world;
    if (world->islands.of_body.data[slot] != flood->old) return;
    unlink_body(world, slot);
    link_body(world, flood->piece, slot);
    array_push(world->work.body_stack, slot);
}

// Moves every body that links connect to `seed` from its island to a new one.
static void flood_from(World* world, int32_t seed) {
    Flood flood = {world, world->islands.of_body.data[seed], new_island(world)};
    IndexArray* stack = &world->work.body_stack;
    reach(&flood, seed);
    while (stack->count > 0) body_visit_links(world, stack->data[--stack->count], reach, &flood);
}

void island_split(World* world, int32_t island) {
    if (!world->islands.records.data[island].may_split) return;
    while (world->islands.records.data[island].body_count > 0)
        flood_from(world, world->islands.records.data[island].first_body);
    free_island(world, island);
}

void islands_split_awake(World* world, int32_t most_bodies) {
    for (int32_t i = world->awake.islands.count - 1; i >= 0; i--) {
        int32_t index = world->awake.islands.data[i];
        const Island* island = &world->islands.records.data[index];
        if (island->may_split && island->body_count <= most_bodies) island_split(world, index);
    }
}

static void wake(World* world, int32_t slot, bool quietly) {
    const Body* bodies = world->bodies.records.data;
    int32_t island = world->islands.of_body.data[slot];
    if (island == NONE || body_is_awake(world, slot)) return;
    list_awake(world, island);
    for (int32_t i = world->islands.records.data[island].first_body; i != NONE; i = bodies[i].next_in_island) {
        float quiet_time = world->bodies.histories.data[i].quiet_time;
        awake_list_add(world, i);
        if (quietly) world->bodies.histories.data[i].quiet_time = quiet_time;
        body_update_activity(world, i);
    }
}

void body_wake(World* world, int32_t slot) {
    if (!world->awake.quietly) world->bodies.histories.data[slot].quiet_time = 0;
    wake(world, slot, world->awake.quietly);
}

void body_wake_quietly(World* world, int32_t slot) {
    wake(world, slot, true);
}

void island_sleep(World* world, int32_t island) {
    const Body* bodies = world->bodies.records.data;
    unlist_awake(world, island);
    for (int32_t i = world->islands.records.data[island].first_body; i != NONE; i = bodies[i].next_in_island) {
        awake_list_remove(world, i);
        body_update_activity(world, i);
        world->bodies.states.data[i].velocity = world->bodies.states.data[i].angular_velocity = vec3(0, 0, 0);
        world->bodies.placements.data[i].travel = vec3(0, 0, 0);
        world->bodies.placements.data[i].swing = 0;
    }
}

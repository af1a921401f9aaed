#define CN_OPTIMIZE_FOR_SIZE

#include "solver/coupled/contradiction.h"

static bool overlaps_with_joints(const World* world, const Contact* contact) {
    return contact_links_islands(contact) && f4_least(contact->separation) < -contact->slop &&
           world->joints.first_edges.data[contact->body_a] != NONE &&
           world->joints.first_edges.data[contact->body_b] != NONE;
}

static int32_t root_of(const World* world, int32_t* parents, int32_t slot) {
    int32_t body = world->work.solver_indices.data[slot];
    while (parents[body] != body) body = parents[body] = parents[parents[body]];
    return body;
}

// Returns a union-find forest of the bodies that joints connect, or null if the arena is too small.
static int32_t* connect(World* world, const Batch* island, Arena* arena) {
    int32_t* parents = arena_take(arena, island->bodies.count, sizeof *parents);
    if (parents == NULL) return NULL;
    for (int32_t i = 0; i < island->bodies.count; i++)
        parents[i] = world->work.solver_indices.data[world->awake.bodies.data[selected(island->bodies, i)]] = i;
    for (int32_t i = 0; i < island->joints.count; i++) {
        const int32_t* bodies = world->joints.active.data[selected(island->joints, i)].bodies;
        if (bodies[0] == NONE || bodies[1] == NONE) continue;
        int32_t root = root_of(world, parents, bodies[0]);
        parents[root] = root_of(world, parents, bodies[1]);
    }
    return parents;
}

bool island_contradicts_itself(World* world, const Batch* island, Arena* arena) {
    int32_t* parents = NULL;
    for (int32_t i = 0; i < island->contacts.count && island->joints.count > 0; i++) {
        const Contact* contact = batch_contact(world, island, i);
        if (!overlaps_with_joints(world, contact)) continue;
        if (parents == NULL) parents = connect(world, island, arena);
        if (parents == NULL || root_of(world, parents, contact->body_a) == root_of(world, parents, contact->body_b))
            return true;
    }
    return false;
}

// The state of one thing: see cairn/things.h. It has the sections of a world's state for the thing's own bodies and for
// the joints on them, without ids. A body is named by its place among the thing's, or after those among its
// *neighbours*: the other bodies that it has pairs with, that its part names, or that ride on it.
#pragma once

#include "include/cairn/things.h"
#include "state/things/carrying.h"

#define THING_TAG TAG('T', 'H', 'N', 'G')
#define NEIGHBORS_TAG TAG('N', 'B', 'R', 'S')

// Caches, as are those of the bodies and joints. The contacts are those of each pair in turn.
#define THING_PAIRS_TAG TAG('t', 'p', 'r', 's')
#define THING_CONTACTS_TAG TAG('t', 'c', 'o', 'n')
#define THING_RIDERS_TAG TAG('t', 'r', 'i', 'd')

#define THING_IS_BODY UINT32_MAX

typedef struct StoredThing {
    uint32_t kind; // A cn_PartKind, or THING_IS_BODY.
    uint32_t enabled;
    uint32_t own_joints; // The joints that its part made come first.
    float dt, length_unit;
} StoredThing;

typedef struct StoredNeighbor {
    uint64_t shape;
    Position position;
    Quat rotation;
    Vec3 inside; // A point of its box, at which to look for it.
    uint32_t unused;
} StoredNeighbor;

typedef struct ThingPair {
    CarriedPair carried;
    uint32_t bodies[2];
    uint32_t contact_count, unused;
} ThingPair;

// CN_OK if it names a body, or a part of a kind that is a thing.
cn_Result thing_check(const World* world, const cn_Thing* thing);

// Calls `visit` with the slot of each body that is left of a checked thing: a part's own bodies, or else its host.
// Stops, and returns false, when `visit` does.
typedef bool BodyVisit(void* context, int32_t slot);
bool thing_visit_bodies(const World* world, const cn_Thing* thing, BodyVisit* visit, void* context);

// Empties the world's `saving.thing`. False when memory has run out.
bool thing_list_begin(World* world);

// Fills in the world's `saving.thing` for a checked thing, with no neighbours yet. False when memory has run out.
bool thing_list(World* world, const cn_Thing* thing);

// The place of a body in that list, or NONE.
int32_t thing_place_of(const World* world, int32_t slot);

// Whether it is one of the listed thing's own.
INLINE bool thing_owns(const World* world, int32_t slot) {
    int32_t place = thing_place_of(world, slot);
    return place != NONE && place < world->saving.thing.own_bodies;
}

// Copies the options that belong to a body's place in its own program, and not to its motion.
INLINE void options_keep_local(cn_BodyOptions* options, const cn_BodyOptions* own) {
    options->tag = own->tag;
    options->events = own->events;
    options->persisted_events = own->persisted_events;
    options->pre_solve = own->pre_solve;
}

// Adds a body to the end of that list. False when memory has run out.
bool thing_list_body(World* world, int32_t slot);

// The place of a body, which becomes a neighbour if it has none. The writer fails when memory has run out.
uint32_t thing_place_for(World* world, Writer* writer, int32_t slot);

// Puts a body, or NONE, at a place that the list has.
void thing_list_set(World* world, int32_t place, int32_t slot);

cn_Result thing_save(World* world, const cn_Thing* thing, bool contacts, cn_Buffer* state);
cn_Result thing_restore(World* world, const cn_Thing* thing, const uint8_t* state, uint32_t size);

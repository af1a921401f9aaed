// The state of one thing, opened against the thing that is to take it.
#pragma once

#include "state/things/thing.h"

typedef struct SavedThing {
    SavedWorld saved;
    StoredThing head;
    Section neighbors, pairs, contacts, riders;
    int32_t contact_count;
    int32_t joint_count; // How many of the listed joints it has settings for.
    GamePart* part;      // Null for a body.
    void* data;          // The part's, checked, with this world's ids.
} SavedThing;

// Checks the bytes, lists the thing, and finds its neighbours, which are NONE where the world has none like them. It
// changes nothing that is simulated.
cn_Result saved_thing_open(World* world, const cn_Thing* thing, const uint8_t* state, uint32_t size,
                           SavedThing* opened);

// These read the records at a place. The joint's axes start at `*first_axis`, which is moved past them.
cn_BodyOptions saved_thing_options(const SavedThing* opened, uint32_t place);
void saved_thing_joint(const SavedThing* opened, uint32_t place, uint32_t* first_axis, CarriedJoint* carried);

// Whether the body that was found for a place stands just where it did.
bool saved_thing_is_in_place(const World* world, const SavedThing* opened, uint32_t place);

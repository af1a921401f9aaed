// The lists of what is awake, which are all that a step walks. Nothing here allocates.
#pragma once

#include "world/world.h"

// Puts a pair and its contacts in the lists that its bodies now call for. A contact is active while it has an awake
// dynamic body. A pair is active while either body is awake, unless it is convex and has a contact. A sensor pair is
// always made active, and sensors_update drops it once it has been tested with neither body awake.
void pair_update_activity(World* world, int32_t index);

// Takes a pair off its list of active pairs.
void pair_deactivate(World* world, int32_t index);

// Has an active pair tested at the next step, whatever gap it had.
void pair_forget_gap(World* world, int32_t index);

// These leave the body's pairs and joints alone.
void awake_list_add(World* world, int32_t slot);
void awake_list_remove(World* world, int32_t slot);

// A joint is active while it acts on an awake dynamic body. This also copies its plan to its entry.
void joint_update_activity(World* world, int32_t index);

// Updates the activity of each of the body's pairs and joints.
void body_update_activity(World* world, int32_t slot);

void contact_deactivate(World* world, Contact* contact);

// Copies a change in a contact to its entry, if it is active.
INLINE void contact_update_active(World* world, int32_t index) {
    const Contact* contact = &world->graph.contacts.data[index];
    if (contact->active_index == NONE) return;
    world->graph.active_contacts.data[contact->active_index] = active_contact_of(contact, index);
}

// Pairs with a mesh or a height field, alone or in a compound.
#pragma once

#include "contacts/pair_contacts.h"

// Recycles or renews all the contacts of a pair together, and returns its change: see pair_contacts.h.
int32_t surface_pair_collide(World* world, ActivePair* active_pair, FreshContacts* fresh);

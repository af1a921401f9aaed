// Pairs with a mesh or a height field, alone or in a compound.
#pragma once

#include "contacts/pair_contacts.h"

// Returns the change.
int32_t surface_pair_collide(World* world, ActivePair* active_pair, FreshContacts* fresh);

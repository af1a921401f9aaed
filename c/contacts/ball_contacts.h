// Contacts of a ball with a ball, a capsule or a box. A ball rolls, so its point can seldom be recycled; but it is only
// the nearest point of a box, which is as quick to find again, four at a time.
#pragma once

#include "world/world.h"

// Renews the points of `count` contacts with CONTACT_OF_BALL. Any lanes beyond those must repeat one of them. Returns a
// bit for each contact that needs the general path instead.
uint32_t ball_contacts_renew(World* world, Contact* const contacts[LANES], int32_t count);

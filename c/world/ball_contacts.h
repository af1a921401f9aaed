// Contacts of a ball with a ball, a capsule or a box. A ball rolls, so its point can seldom be recycled; but it is only
// the nearest point of a box, which is as quick to find again, four at a time.
#pragma once

#include "world/world.h"

// Whether two dynamic bodies' shapes are such.
INLINE bool shapes_make_ball_contact(const Shape* a, const Shape* b) {
    return a->kind <= SHAPE_BOX && b->kind <= SHAPE_BOX && (a->kind == SHAPE_SPHERE || b->kind == SHAPE_SPHERE);
}

// Renews the points of `count` contacts with CONTACT_OF_BALL, which the other lanes repeat. Returns a bit for each that
// needs the general way instead.
uint32_t ball_contacts_renew(World* world, Contact* const contacts[LANES], int32_t count);

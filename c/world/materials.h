// What two bodies' materials and options make of their contact.
#pragma once

#include "world/world.h"

// Sets the contact's coefficients and flags.
void contact_mix_materials(const World* world, Contact* contact);

// The velocity of B's surface less that of A's, over and above the bodies' own.
Vec3 contact_surface_velocity(const World* world, const Contact* contact);

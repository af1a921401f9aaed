// What two bodies' materials and options make of their contact.
#pragma once

#include "world/graph/colliders.h"

typedef struct SideMaterial {
    cn_Material material;
    const Leaf* frame; // The leaf in whose axes its surface velocity is, or null for the body's.
} SideMaterial;

// A triangle's material overrides a leaf's, which overrides the body's. What one leaves unset comes from the next.
SideMaterial collider_material(const World* world, int32_t slot, int32_t leaf, int32_t material);

// Sets the contact's coefficients and flags.
void contact_mix_materials(const World* world, Contact* contact);

// As contact_mix_materials, for the two frictions alone.
void contact_mix_friction(const World* world, Contact* contact);

// Sets the rolling radius to that of the materials plus `drag`.
void contact_set_drag(const World* world, Contact* contact, float drag);

// The velocity of B's surface less that of A's, over and above the bodies' own.
Vec3 contact_surface_velocity(const World* world, const Contact* contact);

// Before the solve: whether a material, a part or the caller makes the contact's surfaces run against each other.
bool contact_has_belt(const World* world, const Contact* contact);

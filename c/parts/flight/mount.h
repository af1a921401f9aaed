// What wings and rotors share. Each is mounted on one body, and its data is some readings and then its def, which
// starts with that body's id. mount.c has their life, air.c the air that they meet, and wing.c and rotor.c their loads.
#pragma once

#include "include/cairn/flight.h"
#include "parts/forces/field.h"

// Members of the two kinds' tables.
cn_Result mount_create(World* world, GamePart* part, void* def, uint32_t size);
cn_Result mount_command(World* world, GamePart* part, uint32_t command, void* def, uint32_t size);
bool mount_check(const PartHeader* head, const void* data);
bool mount_switched(World* world, GamePart* part);
void mount_destroy(World* world, GamePart* part);
PartScope mount_scope(const World* world, const GamePart* part);

// Sets a pen to draw in the axes of the part's body.
void mount_place_pen(Pen* pen, const World* world, const GamePart* part, Position origin);

// An awake body in the air, with the rotation that it will have partway through the collision step.
typedef struct Flier {
    World* world;
    int32_t slot;
    uint32_t kind; // Of the parts that are to load it.
    Mat3 axes;
    Vec3d velocity; // Of its centre of mass, through the air.
    Vec3d spin;
} Flier;

// Calls `load` once for each awake body that has a part in the batch, on the world's threads. False when memory has run
// out.
bool fliers_load(World* world, PartBatch batch, void (*load)(const Flier* flier));

// Steps through the flier's enabled parts. Gives the first for a null `part`, and null after the last.
const GamePart* flier_next(const Flier* flier, const GamePart* part);

INLINE Vec3d flier_lever(const Flier* flier, Vec3 position) {
    Vec3 center = flier->world->bodies.fits.data[flier->slot].local_center;
    return mat3_mul_wide(&flier->axes, vec3_widen(vec3_sub(position, center)));
}

INLINE Vec3d flier_velocity_at(const Flier* flier, Vec3d lever) {
    return vec3d_add(flier->velocity, vec3d_cross(flier->spin, lever));
}

void flier_add_load(const Flier* flier, Vec3d force, Vec3d torque);

// Adding zero turns -0 into 0. A NaN, from settings far out of proportion, reads as zero.
INLINE float reading_of(double value) {
    return isnan(value) ? 0 : (float)clamp_d(value, -CN_MAX_LOAD, CN_MAX_LOAD) + 0.0F;
}

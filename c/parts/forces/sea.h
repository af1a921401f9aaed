// The surface of a force of water. It is level to the gravity at the force's position, or round if the water is a ball
// about a planet. Its waves are those of linear theory in deep water (Airy, 1845).
#pragma once

#include "parts/forces/field.h"

// The main wave, and the three that make it choppy.
#define WAVE_COUNT 4

// The surface is raised by `amplitude` sin(`vector` · x - `phase`), where `phase` grows at `rate`.
typedef struct Wave {
    Vec3d vector;
    double amplitude, rate, phase;
} Wave;

typedef struct Sea {
    GravityFields gravity;
    bool round;
    Vec3d up, forward; // A round sea's `up` is only for its very middle.
    double level;      // The mean height of the surface above the field's position.
    int32_t wave_count;
    Wave waves[WAVE_COUNT];
} Sea;

// The water about a body, or at a point.
typedef struct SeaPatch {
    Vec3d up;
    Vec3d normal;     // Of the plane that best fits the surface over the body.
    double depth;     // How far the surface is above the point, along `up`.
    double elevation; // The part of that which is due to waves.
    Vec3d velocity, acceleration;
} SeaPatch;

// The sea as it will be `ahead` seconds from now.
Sea sea_of(const World* world, const ForceField* field, GravityFields gravity, double ahead);

// `offset` is from the field's position.
Vec3d sea_up_at(const Sea* sea, Vec3d offset);

// Whether a point is in the field's region or straight above it, as a point of a crest is.
bool sea_holds(const Sea* sea, const ForceField* field, Vec3d offset, Vec3d up);

// Over a shape whose centroid is at `offset`. Waves that are shorter than the shape cancel. It may be null, for a
// point.
SeaPatch sea_patch(const Sea* sea, Vec3d offset, const Shape* shape, const Mat3* rotation);

// The unit vector along the level part of a direction, or any level one if it has none.
Vec3d level_direction(Vec3d direction, Vec3d up);

// The box about a shape, from its centroid, with y up and x along a level direction.
typedef struct LevelBox {
    Vec3 low, high;
} LevelBox;

LevelBox level_box(const Shape* shape, const Mat3* rotation, Vec3d up, Vec3d along);

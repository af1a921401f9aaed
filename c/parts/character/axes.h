// A character's own axes, whose y is its `up`. Both passes work in them, and turn what they read from the world.
#pragma once

#include "include/cairn/character.h"
#include "math/vector_double.h"

typedef struct CharacterAxes {
    Mat3 matrix;
    bool turned; // False if they are the world's, which spares the products.
} CharacterAxes;

CharacterAxes axes_of(const cn_Character* character);

// For the next two, which so stay small.
Vec3 axes_turn(const Mat3* matrix, Vec3 v, bool back);

INLINE Vec3 axes_to_world(const CharacterAxes* axes, Vec3 v) {
    return axes->turned ? axes_turn(&axes->matrix, v, false) : v;
}

INLINE Vec3 axes_from_world(const CharacterAxes* axes, Vec3 v) {
    return axes->turned ? axes_turn(&axes->matrix, v, true) : v;
}

// These turn the vectors that tell of a character's ground, which are stored in the world's axes.
void axes_ground_to_world(const CharacterAxes* axes, cn_Character* character);
void axes_ground_from_world(const CharacterAxes* axes, cn_Character* character);

// Turns the axes the shortest way to a new `up` of unit length, so they never spin about it.
void axes_tilt(cn_Character* character, Vec3 up);

// Whether untrusted axes are of unit length and square to each other.
bool axes_are_valid(const cn_Character* character);

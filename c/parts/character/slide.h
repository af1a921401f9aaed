// Collide and slide. The capsule is put where it wants to be, and taken back out of whatever it overlaps, deepest
// first. The face that it slides on is always deeper than the edge of a flush neighbour, so seams are never felt, and
// it needs no skin.
#pragma once

#include "parts/character/mover.h"

#define MOST_PLANES 6

// A bound on a place or a velocity: normal · x >= least.
typedef struct Plane {
    Touch touch;
    Vec3 push; // The direction in which it moves x.
    float least;
    bool pushed;
} Plane;

typedef struct Slide {
    Vec3 end;
    int32_t count;
    Plane planes[MOST_PLANES];
} Slide;

enum {
    SLIDE_HEADLESS = 1, // As for mover_deepest.
    SLIDE_FAR = 2,      // It may be taken any distance, as only one that starts inside something should be.
};

// Finds the free place near `target`, and the planes that push it there. False if there is none within a safe distance.
// `fall` is how it is moving, and zero for one that walks.
bool slide_to(const Mover* mover, Vec3 target, Vec3 fall, uint32_t flags, Slide* slide);

// Sets the slide's end to where its planes push `target`, to within `slack`. False if they leave no room.
bool slide_solve(Slide* slide, Vec3 target, float slack);

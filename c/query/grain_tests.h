// The bounds of particles, and casts at grains. A cast reads all the grains of a set whose box it reaches.
#pragma once

#include "query/body_tests.h"
#include "world/particles/particles.h"

// From their body: the box around the cubes that particles stand for.
INLINE Box particles_bounds(const Particles* particles) {
    return box_padded((Box){row_from_vec3(particles->data->low), row_from_vec3(particles->data->high)},
                      0.5F * particles->spacing);
}

// As body_cast. Each grain is a ball with the volume that it stands for.
bool grains_cast(const World* world, const Particles* grains, const Probe* probe, double limit, cn_Hit* hit);

// Finds where a ray enters their heap, whose surface is smoothed over at least `breadth` to each side, so that neither
// one grain nor a spray counts. It sets only the fraction and the normal, and misses if it starts in the heap.
bool heap_cast(const World* world, const Particles* grains, const Ray* ray, float breadth, cn_Hit* hit);

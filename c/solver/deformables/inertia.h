// A micro-step leaves a strain of about F h² / m L, where F is what a point passes on from one constraint to another.
// Under a heavy load that is large, though mostly at a few points: beside a pinned corner, on a post, under a crate.
// Those get more inertia for as long as they need it, as in the mass scaling of explicit finite elements.
//
// Such an edge is a spring of m / h², and stiffening a spring that is stretched would add energy. So the edge then
// *yields*: it takes as much of its stretch for its length at rest as leaves its force as it was, and gives that back
// step by step.
#pragma once

#include "solver/deformables/cluster.h"

// The strain that an edge may keep beyond the elastic one, before its points get more inertia.
// Test: physics/cloth "a hammock".
// Benchmark: cloth.
#define ALLOWED_STRAIN 0.005F

// In seconds. An edge also yields by a share of what is not elastic in its stretch at the start of each step, so that
// it creeps for about this long. That damps a load that bounces on it. Test: physics/cloth "a hammock".
#define CREEP_TIME 0.025F

// Elastic strain creeps too up to about this, as a weave does while it settles. So a hammock brings its load to rest,
// and a trampoline throws it back. Test: physics/cloth "a hammock".
#define CREEPING_STRAIN 0.015F

// The most that a point's inertia grows in a sub-step.
// Test: physics/ropes "over a post".
#define MOST_GROWTH 4.0F

// A need, and a rate per second. Under the first, a point loses its added inertia at the second. Between that need and
// 1 it stays as it is, or a load could never come to rest. Test: physics/cloth "a hammock".
#define SPARE_NEED 0.35F
#define INERTIA_DECAY 60.0F

// A member's own damping is enough for its own weight, so it creeps only as far as it bears more. The share is
// at most `most`, since a greater one leaves it softer at rest.
float creep_share(const Member* member, float most);

// The stretch that an edge may keep. What it has crept is not counted, and so leaves less.
INLINE F4 allowed_stretch(F4 length, float creep) {
    return length * (ALLOWED_STRAIN * (1 - creep));
}

// The share of an elastic strain that creeps. The edge is stiffer by as much, so that it rests at the same length.
INLINE F4 viscous_share(F4 strain, float creep) {
    return creep / (1 + strain * strain / (CREEPING_STRAIN * CREEPING_STRAIN));
}

// How far an edge has yielded as a step begins.
INLINE F4 first_yield(F4 stretch, F4 elastic, F4 allowed, float creep, F4 viscous) {
    return f4_max(f4_max(f4(0), creep * (stretch - elastic) + viscous * elastic), stretch - elastic - allowed);
}

// The factor on the inertia of a point whose *need* is this share of what is allowed. It leaves the need at a half.
INLINE F4 inertia_growth(F4 need) {
    return f4_select(need > f4(1.02F), f4_min(2 * need, f4(MOST_GROWTH)), f4(1));
}

// How much further an edge yields as it becomes stiffer by a factor.
INLINE F4 further_yield(F4 excess, F4 factor) {
    return f4_max(excess, f4(0)) * (1 - 1 / factor);
}

INLINE void particle_need(Particle* particle, float need) {
    particle->previous[3] = max_f(particle->previous[3], need);
}

// After a sub-step: raises or lowers each point's inertia by its need. Gives how much has been added, as a share of
// what may be.
float inertia_adapt(Member* member);

// Added inertia goes with h², so that it is as stiff as it was. `first` is for the first sub-step of a step.
void inertia_rescale(Member* member, float squared_ratio, bool first);

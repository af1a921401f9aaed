// Every length and speed that the engine chooses for itself. Lengths are in slops, which follow the size of the shapes.
#pragma once

#include "world/world.h"

#define SLOP_PER_RADIUS 0.02F // Of the smaller inscribed ball: too little to see.
#define MAX_SLOP 0.005F       // Metres.
#define ROUNDING_SLOP 2e-6F   // Of the larger shape's radius: the least slop that is clear of its rounding error.

// Under load small shapes sink by many slops. If features or points changed within that depth, each change would be a
// kick, and the bottom of a pile would never be still.
#define TOLERANCE_PER_OVERLAP 1.0F
#define DRIFT_PER_OVERLAP 2.0F

#define MARGIN_SLOPS 4.0F      // Contacts exist this far ahead of touching, so that they do not flicker.
#define DRIFT_SLOPS 3.0F       // Recycled points last this far: less than the margin, so no unseen point can touch.
#define ROUND_DRIFT_SLOPS 0.1F // A point that lags on a curved surface feeds rocking, in proportion to the lag.
#define STRIKING_SLOPS 2.0F    // Closing this far in a step is a impact.
#define CRUSHED_SLOPS 8.0F     // A body this deep in a static one may be on its way through.
#define HEADROOM_SLOPS 0.1F    // How deep a corner left out of a contact can sink before it is found.

// The coupled solver leaves no overlap for errors in contact points to hide in.
#define EXACT_TOLERANCE_SLOPS 0.01F // Features change for this much...
#define EXACT_DRIFT_SLOPS 0.01F     // ...points are recycled this far...
#define EXACT_GAP_SHARE 0.5F        // ...each plus this share of the gap.
#define EXACT_FLUSH_SLOPS 0.006F    // A separation of less is none...
#define MAX_EXACT_FLUSH 3e-6F       // ...up to this many metres.

#define FALL_MARGIN 2.0F          // In g dt²: the margin also covers what gravity adds within a step...
#define LONGEST_FALL 0.1F         // ...of at most this many seconds, or one long step would pair everything.
#define PADDING_PER_RADIUS 0.125F // A box's slack, so that a slow body seldom touches the tree...
#define MAX_PADDING_SLOPS 10.0F   // ...yet a large one does not gather needless pairs.

#define PUSH_OUT_SPEED 3.0F  // Metres a second: overlap is undone no faster.
#define STICKING_SPEED 0.02F // Metres a second: slower slip counts as static friction.

// Two contacts oppose each other if their normals are further apart than this. At a lesser angle, about 105 degrees, a
// wedge hardly adds to the speed of its sides.
#define OPPOSING_COSINE (-0.25F)

#define USUAL_GRAVITY 9.81F // Metres a second².

// Metres a second²: a body that passes on a load which alone would give it this acceleration is strained.
#define STRAINING_ACCELERATION 100.0F

INLINE float slop_for_radii(const World* world, float smaller_inner, float larger_outer) {
    float slop = world->settings.penetration_slop;
    if (slop < 0) slop = min_f(SLOP_PER_RADIUS * smaller_inner, MAX_SLOP * world->settings.length_unit);
    return max_f(slop, ROUNDING_SLOP * larger_outer);
}

INLINE float pair_slop(const World* world, const Shape* a, const Shape* b) {
    return slop_for_radii(world, min_f(a->inner_radius, b->inner_radius),
                          max_f(a->core_radius + a->radius, b->core_radius + b->radius));
}

// The margin of two bodies at rest. A given one is still at least a slop, within which they count as touching.
INLINE float resting_margin(const World* world, float slop) {
    float given = world->settings.speculative_distance;
    return given < 0 ? max_f(MARGIN_SLOPS * slop, world->broad_phase.fall_margin) : max_f(given, slop);
}

// Units per metre for speeds. Strong gravity shows a world of small units even if its maker did not say so.
INLINE float speed_unit(const World* world) {
    return max_f(world->settings.length_unit, vec3_length(world->settings.gravity) / USUAL_GRAVITY);
}

// A rope, a cloth or a soft body is a part that holds its moving points, and a body whose shape is its rest mesh. The
// body takes it into the broad phase, an island and sleep. Its pairs have no contacts: the solver finds its own.
#pragma once

#include "include/cairn/deformables.h"
#include "shapes/deformable/rest_mesh.h"
#include "world/parts/part_store.h"

// What a deformable did to a dynamic body in the last sub-step, with which the next step starts.
typedef struct CarriedLoad {
    cn_BodyId body; // Zero in a free entry.
    Vec3 force, torque;
    float touching; // The mass of the particles that press on it.
} CarriedLoad;

typedef enum PointLoadFlags {
    POINT_LOAD_FORCE = 1,
    POINT_LOAD_TORQUE = 2,
    POINT_LOAD_BRIEF = 4, // It was applied in a pause, and lasts for that collision step.
} PointLoadFlags;

// A force that the caller applied at a place, or a torque, which waits for the next step.
typedef struct PointLoad {
    Vec3 force, place;
    uint32_t flags; // Zero in a free entry. Those come last.
} PointLoad;

// More forces than these in one step are merged with their neighbours.
#define POINT_LOAD_COUNT 12

// A part's data, cut into its arrays. It lasts until a part is made or destroyed.
typedef struct Deformable {
    const RestMesh* mesh;
    cn_Deformable* data;
    cn_DeformablePoint* points;
    CarriedLoad* loads;
    PointLoad* applied;
    uint32_t* buried; // A bit for each point that was pinned inside a body, and so collides with none.
    uint32_t* broken; // A bit for each element.
    float* metrics;   // A WideSym3 for each four cells of a solid that can dent. Otherwise null.
    int32_t slot;
} Deformable;

INLINE bool part_is_deformable(const GamePart* part) {
    return part->head.kind - CN_PART_ROPE < DEFORMABLE_KIND_COUNT;
}

INLINE bool body_is_deformable(const World* world, int32_t slot) {
    return world->bodies.dynamics.data[slot].flags & DYNAMICS_DEFORMABLE;
}

INLINE bool bit_is_set(const uint32_t* bits, int32_t index) {
    return bits[index >> 5] >> (index & 31) & 1;
}

INLINE void bit_set(uint32_t* bits, int32_t index) {
    bits[index >> 5] |= 1U << (index & 31);
}

// An edge, or a face with both the same, lasts while either of its elements does.
INLINE bool elements_are_broken(const Deformable* deformable, const int32_t elements[2]) {
    return deformable->data->broken_count > 0 && bit_is_set(deformable->broken, elements[0]) &&
           bit_is_set(deformable->broken, elements[1]);
}

// A body that does not get an entry starts each step as if it had just arrived, which costs it only a little stiffness.
INLINE int32_t carried_load_count(const cn_Deformable* data) {
    return 4 + (int32_t)data->point_count / 32;
}

// The bytes of a part's data, from its counts and options.
uint64_t deformable_size(const cn_Deformable* data, DeformableKind kind);

// Cuts data into arrays, and leaves `mesh` and `slot` alone.
void deformable_cut(Deformable* deformable, cn_Deformable* data, DeformableKind kind);

// These are false unless the part and a dynamic body make a deformable. A forged file may hold either without the
// other.
bool deformable_of_part(const World* world, const GamePart* part, Deformable* deformable);
bool deformable_of_body(const World* world, int32_t slot, Deformable* deformable);

// For what only looks: these also find a *copy*, whose body is kinematic, and on which nothing may act.
bool deformable_or_copy_of_part(const World* world, const GamePart* part, Deformable* deformable);
bool deformable_or_copy_of_body(const World* world, int32_t slot, Deformable* deformable);

void deformable_break(const Deformable* deformable, int32_t element);

// Renews the box around the points.
void deformable_fit_box(const Deformable* deformable);

// The mean length of an edge, and how far the surface stands off its points.
float deformable_spacing(const Deformable* deformable);
float deformable_radius(const Deformable* deformable);

// How far beyond that surface the solver looks for contacts.
float deformable_margin(const Deformable* deformable);

// From its body: all that a deformable's points may reach in a step, besides the body's own travel.
Box deformable_reach(const World* world, int32_t slot);

// The radius of a ball about its body that holds that.
float deformable_outer_radius(const World* world, int32_t slot);

// Its entry in the list of those that are awake, or null.
ActiveDeformable* deformable_find_active(const World* world, int32_t slot);

INLINE cn_PinnedPoint* pin_points(cn_Pin* pin) {
    return (cn_PinnedPoint*)(pin + 1);
}

// Steps through the enabled pins that a body is at either end of, newest first. Null starts and ends the list.
const GamePart* body_next_pin(const World* world, int32_t slot, const GamePart* pin);

// The slot at a pin's other end, or NONE for the world.
int32_t pin_other_body(const World* world, const GamePart* pin, int32_t slot);

// Whether a deformable may touch the body in this step, or is pinned to it.
bool body_meets_deformable(const World* world, int32_t slot);

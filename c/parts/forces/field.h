// A force is a part that loads bodies in every step: a directional field, gravity, a vortex, a spring, water, drag or
// wind. A ForceField is a force's def placed in world space, at the pose of the body that it is anchored to, if any.
//
// force.c holds the PartKind and decides when to wake bodies, field.c evaluates a field, field_loads.c turns it into
// loads, and field_lines.c draws it. water.c has the loads of water, sea.c its surface, and gravity.c the sum of all
// gravity. Grabs (grab.c) and explosions (explosion.c) also live in this folder, point_fields.c has what forces and
// explosions do to deformables, and particle_fields.c what they do to liquids and grains.
#pragma once

#include "include/cairn/forces.h"
#include "parts/forces/gravity.h"

// The reach of an unbounded field. It is beyond any body, but short of the bounds that mark an empty child in a tree.
#define EVERYWHERE 1e36

typedef struct ForceField {
    const cn_ForceDef* def;
    const cn_BodyId* ids; // The bodies that a listed force acts on. The last id may be zero, as padding.
    int32_t id_count;
    int32_t anchor; // A slot, or NONE.
    Position position;
    Quat rotation;
    Mat3 axes; // `rotation` as a matrix.
    Vec3d direction, velocity;
    Vec3d up;
    double level; // The height of the region's top above `position`, along the world's `up`.
    double reach; // The radius about `position` that bounds the region.
    bool bounded;
} ForceField;

INLINE bool force_is_bounded(const cn_ForceDef* def) {
    return !vec3_is_zero(def->half_extents) || def->region_radius > 0;
}

// Lists the enabled dynamic bodies that may be within a distance of a point, in no order. Their slots are the values of
// `world->work.keys`, which is returned.
const SortArray* dynamic_bodies_near(World* world, Position point, double distance);

// Places a force in the world, with its anchor's position extrapolated by `look_ahead` seconds.
ForceField field_of(const World* world, const GamePart* part, double look_ahead);

// Places the field as if its anchor were at rest in the given pose.
void field_place(ForceField* field, const BodyState* anchor);

// The height of the region's top above the field's position, along a direction.
double field_level(const ForceField* field, Vec3d up);

// Whether the body is dynamic, is in the field's mask and is not its anchor. Position is ignored. `slot` may be NONE.
bool field_accepts(const World* world, const ForceField* field, int32_t slot);

// Whether a point, given from the field's position, is within `margin` of its region.
bool field_contains(const ForceField* field, Vec3d offset, double margin);

// The share of the full strength that is left at a distance.
double field_falloff(const ForceField* field, double distance);

// The force of a directional field, gravity or a vortex, per unit of exposure, on a body of the given radius.
Vec3d field_force(const ForceField* field, Vec3d offset, double radius);

// Wakes the bodies that the field acts on.
void field_wake(World* world, const ForceField* field);

void field_draw(Pen* pen, const World* world, const GamePart* part, Position origin);

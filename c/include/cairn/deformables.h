// Ropes, cloth and soft bodies: parts of kinds CN_PART_ROPE, CN_PART_CLOTH and CN_PART_SOFT_BODY, and the pins that
// hold them. Each deformable makes one dynamic body, which has its mass, material and layer, and stands at its centre
// of mass. Its points are kept relative to that body, so moving or pushing the body moves or pushes them all.
#ifndef CAIRN_DEFORMABLES_H
#define CAIRN_DEFORMABLES_H

#include "parts.h"

CN_BEGIN

#define CN_MAX_ROPE_SEGMENTS 4096      ///< Of one rope.
#define CN_MAX_DEFORMABLE_POINTS 65536 ///< Of a cloth once it is welded, or of a soft body's lattice.
#define CN_MAX_DRAWN_VERTICES 1048576  ///< Vertices, and triangles, of the mesh that a deformable is made from.

/// A maker derives an option that is negative from the size and the mass, and the data then holds the result.
typedef struct cn_RopeOptions {
    float length; ///< Unstretched. A change is paid out or hauled in over the next step.
    float radius;
    float mass_per_length;
    float stretch_stiffness; ///< EA: tension over strain.
    float bend_stiffness;    ///< EI: moment over curvature.
    float twist_stiffness;   ///< GJ: torque over twist per length. It acts between two clamps.
    float break_tension;     ///< Zero: it never breaks.
    float damping;           ///< Per second.
} cn_RopeOptions;

/// `point_count` values of cn_Position follow. The rope hangs between two, or runs along more.
typedef struct cn_RopeDef {
    uint32_t point_count;
    uint32_t segments; ///< Zero: as many as suit its length and radius.
    cn_RopeOptions options;
} cn_RopeDef;

typedef struct cn_ClothOptions {
    float mass_per_area;
    float thickness;
    float stretch_stiffness; ///< Tension per width, over strain.
    float shear_stiffness;   ///< The same for the angle between the sides of a quadrilateral.
    float bend_stiffness;    ///< Moment per width, over curvature.
    float tear_tension;      ///< Per width. Zero: it never tears.
    float pressure;          ///< Behind its triangles. In a closed cloth, at the volume that it was made with.
    float damping;           ///< Per second.
    bool self_collision;
    uint8_t padding[7];
} cn_ClothOptions;

/// A mesh follows: x, y, z floats for each vertex, and then three indices for each triangle.
typedef struct cn_ClothDef {
    cn_Position position;
    cn_Quat rotation;
    uint32_t vertex_count, triangle_count;
    cn_ClothOptions options;
} cn_ClothDef;

typedef struct cn_SoftBodyOptions {
    float density;
    float youngs_modulus;
    float poisson_ratio;
    float yield_stress; ///< A greater stress leaves a dent. Zero: none does. It cannot change to or from zero.
    float damping;      ///< Per second.
    float cell;         ///< The spacing of its lattice, which cannot change.
} cn_SoftBodyOptions;

/// A mesh follows, as for a cloth.
typedef struct cn_SoftBodyDef {
    cn_Position position;
    cn_Quat rotation;
    uint32_t vertex_count, triangle_count;
    cn_SoftBodyOptions options;
} cn_SoftBodyDef;

/// The data of all three kinds. `point_count` values of cn_DeformablePoint follow, and then data that is private.
typedef struct cn_Deformable {
    uint32_t point_count;
    uint32_t element_count; ///< Segments, triangles or cells.
    uint32_t count;         ///< The points that a caller numbers: for a cloth, the vertices that it was given.
    uint32_t vertex_count, triangle_count; ///< Of the mesh that it was made from.
    uint32_t broken_count;                 ///< Elements that have been cut or torn.
    cn_Vec3 low, high;                     ///< A box around its points, from its body.
    float speed;                           ///< The greatest of a point, relative to its body.
    float rate;                            ///< The micro-steps a second that it last called for.
    float paid_out;                        ///< A rope's present length.
    float volume;                          ///< Of a soft body, or within a closed cloth.
    /// The stiffness that the last step could reach, which is less than the options' only at the cap on micro-steps.
    float youngs_modulus, poisson_ratio, bend_stiffness;
    uint32_t padding;
    cn_RopeOptions rope; ///< Only the options of its own kind mean anything.
    cn_ClothOptions cloth;
    cn_SoftBodyOptions soft_body;
} cn_Deformable;

/// In the world's axes, and relative to the deformable's body.
typedef struct cn_DeformablePoint {
    cn_Vec3 position;
    float load; ///< The stiffness that its inertia must be able to bear.
    cn_Vec3 velocity;
    float tension; ///< Of a rope: in the segment that starts here. A cloth keeps an elastic strain here.
} cn_DeformablePoint;

typedef enum cn_DeformableCommand {
    CN_DEFORMABLE_COMMAND_SET = 0, ///< Takes the options of its kind.
    CN_DEFORMABLE_COMMAND_CUT = 1, ///< Takes a uint32_t: a rope's segment, or one of a cloth's given triangles.
    CN_DEFORMABLE_COMMAND_SET_POSITIONS = 2, ///< Takes `count` values of cn_Position, and leaves it at rest there.
    CN_DEFORMABLE_COMMAND_SHOW_POINTS = 3,   ///< For a copy. Takes `point_count` values of cn_Vec3, from its body.
    CN_DEFORMABLE_COMMAND_SHOW_BROKEN = 4,   ///< For a copy. Takes what cn_deformable_read_broken writes.
} cn_DeformableCommand;

/// Holds points of a deformable where they are, in the frame of a body or of the world. The indices of `count` points
/// follow, as uint32_t. A part of kind CN_PART_PIN.
typedef struct cn_PinDef {
    cn_BodyId deformable; ///< The body that the deformable made.
    cn_BodyId body; ///< Zero for the world. If it is another deformable's, each point is tied to the nearest of that.
    uint32_t count;
    float distance;  ///< How far a point may stray from its target.
    float max_force; ///< On all of its points together. Zero: no bound.
    bool clamp;      ///< For one point of a rope: it also holds the rope's direction and twist there.
    uint8_t padding[3];
} cn_PinDef;

/// A pin's data. `def.count` values of cn_PinnedPoint follow.
typedef struct cn_Pin {
    cn_PinDef def;
    cn_Vec3 direction, normal; ///< Of a clamp, in the frame of its targets.
    float twist;               ///< In radians, of the rope between this clamp and the one before it,
    float angle;               ///< which was last measured as this,
    cn_PartId previous;        ///< against this clamp.
    uint32_t padding;
} cn_Pin;

typedef struct cn_PinnedPoint {
    cn_Position target; ///< In the body's frame. For a tie, x is the number of the other deformable's point.
    cn_Vec3 move;       ///< From where the target was at the last step.
    uint32_t point;
} cn_PinnedPoint;

typedef enum cn_PinCommand {
    CN_PIN_COMMAND_SET_TARGETS = 0, ///< Takes a cn_Position for each point, which it reaches over the next step.
} cn_PinCommand;

/// Writes `count` positions, blended from before the last step (alpha 0) to after it (alpha 1).
CN_API cn_Result cn_deformable_read_positions(const cn_World* world, cn_PartId id, float alpha, cn_Position* positions);

/// The same for the `vertex_count` vertices of the mesh that it was made from.
CN_API cn_Result cn_deformable_read_vertices(const cn_World* world, cn_PartId id, float alpha, cn_Position* vertices);

/// Writes the velocities of `count` points.
CN_API cn_Result cn_deformable_read_velocities(const cn_World* world, cn_PartId id, cn_Vec3* velocities);

/// Writes which of `count` points is nearest to a position. Of several, it is the lowest.
CN_API cn_Result cn_deformable_nearest(const cn_World* world, cn_PartId id, const cn_Position* point, uint32_t* index);

/// Writes three indices for each triangle of that mesh that is not torn, or two for each segment of a rope that is not
/// cut, and how many indices that is.
CN_API cn_Result cn_deformable_read_indices(const cn_World* world, cn_PartId id, uint32_t* indices, uint32_t* count);

/// Writes a bit for each of `element_count` elements, lowest first, which is set if it is torn or cut.
CN_API cn_Result cn_deformable_read_broken(const cn_World* world, cn_PartId id, uint32_t* bits);

/// Makes a *copy*, which shows a deformable that is simulated elsewhere, from the shape of that one's body. The copy
/// starts at the origin, in its rest shape and with default options. Its body is kinematic, and only commands move its
/// points. Queries find it, but nothing collides with it. Any other shape gets CN_WRONG_SHAPE.
CN_API cn_Result cn_deformable_create_copy(cn_World* world, cn_Shape* shape, cn_PartId* id);

CN_END

#endif

// Breaking bodies: on a call, or by a part of kind CN_PART_BREAKABLE when they are hit.
//
// A convex shape, or a compound of those, is cut into cells. Its pieces are dynamic bodies with the rotation and the
// options of the whole, and between them its mass, momentum and angular momentum about the centre of mass.
#ifndef CAIRN_FRACTURE_H
#define CAIRN_FRACTURE_H

#include "parts.h"

CN_BEGIN

#define CN_MAX_PIECES 1024     ///< Cells of one cut, and the convex shapes of a compound that is to be cut.
#define CN_MAX_FRAGMENTS 16384 ///< The convex shapes of all the pieces of one fracture.

typedef struct cn_FractureDef {
    cn_Position point; ///< In the world.
    uint32_t pieces;   ///< How many cells to cut. Zero cuts none, and a compound's children are its cells.
    uint32_t seed;
    float focus; ///< From 0 for cells of even size, to 1 for far smaller ones at the point.
    /// Only the nearest cell and those within this distance come loose, and the body lives on as the rest. Negative:
    /// all do, and it is destroyed.
    float radius;
} cn_FractureDef;

/// What one fracture made. New bodies have consecutive ids, as do new parts.
typedef struct cn_Fracture {
    cn_Position point;
    float impulse;   ///< Of the blow. Zero for a call, or for a body that broke under its own weight.
    cn_BodyId body;  ///< What broke.
    cn_BodyId other; ///< What struck or pulled it, or zero if no body did.
    cn_BodyId first_piece;
    uint32_t piece_count;
    cn_PartId first_part; ///< Each piece of several bonded cells gets a breakable of its own.
    uint32_t part_count;
    uint32_t padding;
} cn_Fracture;

CN_API void cn_fracture_defaults(cn_FractureDef* def);

/// A body with any other shape gets CN_WRONG_SHAPE. It may move cn_world_states, even when it fails.
CN_API cn_Result cn_body_fracture(cn_World* world, cn_BodyId id, const cn_FractureDef* def, cn_Fracture* fracture);

/// The bodies that broke at the end of the last step, in the order of their breakables. Each lives on as one of its
/// pieces, with a new shape. A step that breaks any may move cn_world_states and the data of parts.
CN_API const cn_Fracture* cn_world_fractures(const cn_World* world, uint32_t* count);

typedef struct cn_BreakableDef {
    cn_BodyId body; ///< Its host.
    float impulse;  ///< It breaks when one body, joint or explosion gives it more than this in a collision step.
    uint32_t pieces, seed;
    float focus;
    bool bonded; ///< Only the cells at a blow come loose, and it can break again.
    uint8_t padding[3];
} cn_BreakableDef;

/// An explosion that is to break a body at the end of the next step.
typedef struct cn_Blast {
    cn_Vec3 center, nearest; ///< Local to the body: the explosion's position, and the body's nearest point.
    float impulse;           ///< What it gives the body, or zero for no explosion.
    float radius;
    uint32_t falloff;
    uint32_t padding;
} cn_Blast;

/// A breakable's data.
typedef struct cn_Breakable {
    cn_BreakableDef def;
    cn_Vec3 point; ///< Within a step: where its hardest blow landed, local to the body.
    cn_Vec3 direction;
    float blow; ///< The impulse of that, or zero.
    cn_BodyId other;
    uint32_t breaks;  ///< How many times it has broken.
    cn_BodyId closer; ///< What last pressed it hardest.
    float early;      ///< The impulse of that in the last collision step, if it had yet to stop.
    float carried;    ///< The same for the step before.
    uint64_t weighed; ///< The hash of the last shape that was known to bear its own weight.
    cn_Blast blast;
} cn_Breakable;

CN_END

#endif

// Queries. They see every change at once, may be made while a step is paused, and never affect the simulation. Of two
// bodies that are equally near, the older comes first.
//
// Where a function takes a `shape`, null stands for a point, which makes a cast a ray; `rotation` is then not read. Any
// other must have no mesh, height field or plane, or the call gets CN_WRONG_SHAPE. A list that a query gives
// holds until the world's next query.
#ifndef CAIRN_QUERIES_H
#define CAIRN_QUERIES_H

#include "bodies.h"

CN_BEGIN

/// Which bodies a query finds; disabled ones never. A null filter stands for every layer, without sensors.
typedef struct cn_QueryFilter {
    const cn_BodyId* ignore; ///< May be null if `ignore_count` is 0.
    uint32_t ignore_count;
    uint32_t mask; ///< A bit for each layer. A child of a compound that has a layer of its own goes by that.
    bool sensors;
} cn_QueryFilter;

/// The path of a cast. Each component is within CN_MAX_COORDINATE.
typedef struct cn_Ray {
    cn_Position origin;
    cn_Position travel; ///< From the origin to the end.
} cn_Ray;

/// A cast that starts inside a solid hits it at fraction 0. A ray's normal then points back along it, and a shape's
/// the shortest way out. A miss has no body, fraction 1, the end of the path for its point and zero for its normal.
typedef struct cn_Hit {
    cn_Position point; ///< On the body.
    double fraction;   ///< Of the travel. For cn_world_closest_point, the distance.
    cn_Vec3 normal;    ///< Out of the body.
    cn_BodyId body;    ///< Zero for none.
    int32_t child;     ///< Of a compound, or CN_NO_INDEX.
    int32_t triangle;  ///< Of a mesh or height field, or CN_NO_INDEX.
    uint32_t material; ///< The id of the triangle's material, else the child's, else the body's.
} cn_Hit;

/// The first hit of a shape whose origin moves along a path. A one-sided triangle is hit only from the front.
CN_API cn_Result cn_world_cast(cn_World* world, const cn_Ray* path, const cn_Shape* shape, const cn_Quat* rotation,
                               const cn_QueryFilter* filter, cn_Hit* hit);

/// The first hit on each body along the path, nearest first.
CN_API cn_Result cn_world_cast_all(cn_World* world, const cn_Ray* path, const cn_Shape* shape, const cn_Quat* rotation,
                                   const cn_QueryFilter* filter, const cn_Hit** hits, uint32_t* count);

/// The first hit on one body, whatever its layer, and even if it is a sensor or disabled.
CN_API cn_Result cn_body_cast(const cn_World* world, cn_BodyId id, const cn_Ray* path, const cn_Shape* shape,
                              const cn_Quat* rotation, cn_Hit* hit);

/// The first hit of each of at most CN_MAX_RESERVE rays, found on the world's threads.
CN_API cn_Result cn_world_cast_rays(cn_World* world, const cn_Ray* rays, uint32_t count, const cn_QueryFilter* filter,
                                    cn_Hit* hits);

/// The same for rays that are local to a body, as those of a range finder are. The hits are in the world.
CN_API cn_Result cn_body_cast_rays(cn_World* world, cn_BodyId id, const cn_Ray* rays, uint32_t count,
                                   const cn_QueryFilter* filter, cn_Hit* hits);

/// The bodies that overlap a shape, oldest first. A mesh or height field is its triangles, and has no inside.
CN_API cn_Result cn_world_overlap(cn_World* world, const cn_Position* position, const cn_Shape* shape,
                                  const cn_Quat* rotation, const cn_QueryFilter* filter, const cn_BodyId** bodies,
                                  uint32_t* count);

/// The bodies whose cn_body_bounds overlap a box, oldest first.
CN_API cn_Result cn_world_overlap_bounds(cn_World* world, const cn_Bounds* bounds, const cn_QueryFilter* filter,
                                         const cn_BodyId** bodies, uint32_t* count);

/// The nearest point of any body within `max_distance`, which may be infinite. A point inside a solid is its own
/// nearest, and has zero for its normal.
CN_API cn_Result cn_world_closest_point(cn_World* world, const cn_Position* point, double max_distance,
                                        const cn_QueryFilter* filter, cn_Hit* hit);

typedef struct cn_DebugOptions {
    cn_Position origin; ///< Taken from each vertex before it is rounded.
    bool shapes, contacts, bounds, joints, parts;
} cn_DebugOptions;

/// Lines that draw the enabled bodies. Each has six floats in `vertices`, for its two ends, and six in `colors`, for
/// their red, green and blue. `count` gets the number of lines that there are, of which at most `capacity` are written.
CN_API cn_Result cn_world_debug_lines(const cn_World* world, const cn_DebugOptions* options, float* vertices,
                                      float* colors, uint32_t capacity, uint32_t* count);

CN_END

#endif

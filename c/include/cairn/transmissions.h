// Transmissions: the joints that turn one motion into another. Each is made with the default options, and is then set,
// read and destroyed as any joint is.
#ifndef CAIRN_TRANSMISSIONS_H
#define CAIRN_TRANSMISSIONS_H

#include "joints.h"

CN_BEGIN

#define CN_MAX_RATIO 1e4 ///< A ratio's size is from the inverse of this up to this.
#define CN_MAX_PATH_POINTS 65536

/// The value of the first axis changes by `ratio` times that of the second. Each is X, Y, Z, ANGLE_X, ANGLE_Y, ANGLE_Z,
/// DISTANCE, STEER or SPIN, of a joint that is not a transmission. The gear's bodies are one of each joint's. It does
/// nothing while either joint is disabled or gone, and engages anew, as they then stand, after that or a teleport.
/// A DISTANCE with a limit, but no `min` above zero, is a rope: the gear starts with one limit open, and only pulls it.
CN_API cn_Result cn_gear_create(cn_World* world, cn_JointId first, uint32_t first_axis, cn_JointId second,
                                uint32_t second_axis, double ratio, cn_JointId* id);

/// `points` are in the world: on `a`, on `b`, and the fixed points over which the rope runs from each. Its length is
/// that of the first part plus `ratio` times that of the second, and starts with its present value as its `max`.
/// Each part starts with a `min`: its body's outer radius, or half of its length if that is less.
CN_API cn_Result cn_pulley_create(cn_World* world, cn_BodyId a, cn_BodyId b, const cn_Position points[4], double ratio,
                                  cn_JointId* id);

/// `point`, which is on `a`, runs along a smooth curve through `points`, which are fixed to `b`. All are in the world,
/// as is `up`, toward which the curve's frame turns its y. An open path starts with its ends as its limits.
CN_API cn_Result cn_path_create(cn_World* world, cn_BodyId a, cn_BodyId b, const cn_Position* point,
                                const cn_Position* points, uint32_t count, bool closed, const cn_Vec3* up,
                                cn_JointId* id);

CN_END

#endif

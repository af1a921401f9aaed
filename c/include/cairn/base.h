// What every part of the API shares: versions, limits, results and vectors.
#ifndef CAIRN_BASE_H
#define CAIRN_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CN_API __attribute__((visibility("default")))

/// For the functions that the WebAssembly module has no use for, and does not export.
#define CN_NATIVE_API CN_API

#ifdef __cplusplus
#define CN_BEGIN extern "C" {
#define CN_END }
#else
#define CN_BEGIN
#define CN_END
#endif

/// The release that these headers belong to. cn_version gives the library's.
#define CN_VERSION_MAJOR 0
#define CN_VERSION_MINOR 1
#define CN_VERSION_PATCH 0

/// In the name of the shared library. A program runs with any later library of the same number.
#define CN_ABI_VERSION 1

/// Builds with the same id compute the same bits, and go on from each other's saved data bit for bit.
#define CN_SIMULATION_ID 2

/// The latest format of saved data. A release reads every version up to its own.
#define CN_FORMAT_VERSION 2

// Limits. A value beyond one gets CN_INVALID_ARGUMENT, as does every NaN and infinity.

#define CN_MIN_SIZE 1e-6f         ///< Radii, half extents, the width of a hull's cloud, and the length unit.
#define CN_MAX_SIZE 1e9f          ///< The same, and local coordinates and tolerances.
#define CN_MAX_COORDINATE 1e12    ///< World positions.
#define CN_MIN_MASS 1e-18f        ///< A given mass, density or non-zero moment of inertia.
#define CN_MAX_MASS 1e30f         ///< The same.
#define CN_MAX_RATE 1e9f          ///< Velocities, speeds, gravity, frequencies, times and coefficients.
#define CN_MAX_LOAD 1e30f         ///< Forces, torques and impulses.
#define CN_MIN_TIME_STEP 1e-9f    ///< A step's dt, unless it is zero.
#define CN_MAX_TIME_STEP 3600.0f  ///< A step's dt.
#define CN_MAX_SUB_STEPS 256      ///< Sub-steps in a collision step, and collision steps in a step.
#define CN_MAX_THREADS 32         ///< Threads of one world, the caller's included.
#define CN_MAX_RESERVE 16777216   ///< Each reservation of cn_WorldDef, and the points of a hull's cloud.
#define CN_MAX_TRIANGLES 33554432 ///< Of a mesh, a height field or all those in a compound; vertices of a mesh.
#define CN_MAX_CHILDREN 1048576   ///< Of a compound, counting those of the compounds in it.
#define CN_MAX_VOXELS 67108864    ///< The cells of a grid of voxels, filled or not.
#define CN_MAX_VOXEL_SIDE 4096    ///< The same, along one axis.
#define CN_MAX_SDF_SAMPLES                                                                                             \
    8388608                    ///< In the box of a distance field as it is baked, or of a tool that is joined to one.
#define CN_MAX_SDF_SIDE 4096   ///< Cells along a side of that box.
#define CN_MAX_MATERIALS 65535 ///< Of one mesh or height field.
#define CN_LAYER_COUNT 32      ///< Collision layers.

typedef enum cn_Result {
    CN_OK = 0,
    CN_INVALID_ARGUMENT = 1, ///< A value is not finite or is out of range. See cn_last_error.
    CN_OUT_OF_MEMORY = 2,
    CN_UNKNOWN_BODY = 3,     ///< The id names no live body of this world.
    CN_DEGENERATE_SHAPE = 4, ///< A hull's points lie on one line, or a mesh has no triangle with an area.
    CN_WORLD_FAILED = 5,     ///< A step ran out of memory: the world can only be read, restored or destroyed.
    CN_WRONG_MOTION = 6,     ///< The call does not apply to a body of this motion type.
    CN_IDS_EXHAUSTED = 7,    ///< The world has made 2^32 - 1 bodies, joints or parts.
    CN_WRONG_SHAPE = 8,  ///< The shape cannot be used there: a mesh on a dynamic body, say, or as the shape of a cast.
    CN_WORLD_LOCKED = 9, ///< The world is in the middle of a step, and can only be read.
    CN_PRE_SOLVE = 10,   ///< Not a failure: the step has paused. See cn_world_pre_solve_contacts.
    CN_UNKNOWN_JOINT = 11,  ///< The id names no live joint of this world.
    CN_NOT_SAVED_DATA = 12, ///< The bytes are not Cairn's, or are another kind of its data than the call takes.
    CN_DATA_CUT_SHORT = 13,
    CN_DATA_CORRUPT = 14,    ///< The checksum is wrong, or the contents are impossible.
    CN_DATA_TOO_NEW = 15,    ///< A later release wrote it, in a format that this one does not know.
    CN_DATA_OVER_LIMIT = 16, ///< It passes one of the caller's cn_Limits.
    CN_MISSING_SHAPE = 17,   ///< A state names a shape that the world does not have.
    CN_NOT_EXACT = 18,       ///< It was asked to go on bit for bit, and comes from another CN_SIMULATION_ID.
    CN_UNKNOWN_PART = 19,    ///< The id names no live part of this world.
    CN_PARTICIPATE = 20,     ///< Not a failure: the step has paused for participants. See participants.h.
} cn_Result;

/// An argument that was refused. `field` and `reason` read as a sentence.
typedef struct cn_Error {
    double value, min, max; ///< For a number that is out of range. Otherwise all zeros.
    const char* reason;     ///< A constant, such as "is out of range".
    char field[64];         ///< A parameter or a member, such as "options.material.friction" or "axes[1].max".
} cn_Error;

CN_BEGIN

/// Why the last call on this thread that returned CN_INVALID_ARGUMENT did so.
CN_API const cn_Error* cn_last_error(void);

CN_END

/// The index of a child or a triangle where there is none.
#define CN_NO_INDEX (-1)

typedef struct cn_Vec3 {
    float x, y, z;
} cn_Vec3;

/// A point in the world. Only positions are doubles; everything else is relative to one.
typedef struct cn_Position {
    double x, y, z;
} cn_Position;

typedef struct cn_Quat {
    float x, y, z, w;
} cn_Quat;

typedef struct cn_Bounds {
    cn_Position min, max;
} cn_Bounds;

#endif

// Standing forces, explosions and grabs. See parts.h for the functions that make and change a part.
#ifndef CAIRN_FORCES_H
#define CAIRN_FORCES_H

#include "parts.h"

CN_BEGIN

/// Makes a CN_PART_GRAB: a critically damped spring of bounded force, from a point of a dynamic body to a target. It
/// works through one joint. Its mass is that of the body and of all that joints hang on it, as the grab is made.
typedef struct cn_GrabDef {
    cn_Position point;      ///< In the world. The target starts there.
    cn_BodyId body;         ///< Its host.
    float max_force;        ///< Zero: 25 times the weight that its mass has on Earth.
    float max_torque;       ///< Zero: the most force, times the radius of the body.
    float max_speed;        ///< Of the way to the target. Zero: unbounded.
    float frequency;        ///< From CN_MIN_GRAB_FREQUENCY.
    float angular_damping;  ///< Per second, while the rotation is not held.
    uint32_t hold_rotation; ///< 0 or 1.
    uint32_t unused;
} cn_GrabDef;

#define CN_MIN_GRAB_FREQUENCY 0.01f

CN_API void cn_grab_defaults(cn_GrabDef* def);

typedef enum cn_GrabCommand {
    CN_GRAB_COMMAND_MOVE_TO = 0, ///< Takes a cn_Position: the target.
    CN_GRAB_COMMAND_TURN_TO = 1, ///< Takes a cn_Quat, and holds the body at that rotation from then on.
} cn_GrabCommand;

/// The data of a grab.
typedef struct cn_Grab {
    cn_Position target;
    cn_Position hand; ///< Where it has come to on the way there.
    float tension;    ///< The size of its force in the last collision step in which the body was awake.
    float max_speed, frequency;
    float acceleration; ///< The most that it can give its mass.
    float inertia;      ///< What it takes the body's to be.
    uint32_t unused;
} cn_Grab;

CN_END

#endif

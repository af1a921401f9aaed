// Wings and rotors: parts of kinds CN_PART_WING and CN_PART_ROTOR, which load a body by its motion through the air. The
// air moves with each force of type CN_FORCE_TYPE_WIND that acts on the body. Places and directions are local to it.
#ifndef CAIRN_FLIGHT_H
#define CAIRN_FLIGHT_H

#include "parts.h"

CN_BEGIN

/// With α the angle of attack and A the aspect ratio, its coefficients below the stall are
///     lift = 2π α A / (A + 2)        drag = drag_coefficient + lift² / (π A efficiency)
/// By one and a half times the stall angle, they have become those of a flat plate.
typedef struct cn_WingDef {
    cn_BodyId body;      ///< Its host, which never changes.
    cn_Vec3 position;    ///< Where its force acts.
    cn_Vec3 up, forward; ///< Its normal, and the way that its leading edge faces. They are at right angles.
    float angle;         ///< By which its leading edge is raised toward `up`: a control. Within a half turn.
    float area;
    float aspect_ratio; ///< Span² over area.
    float stall_angle;
    float drag_coefficient; ///< With no lift.
    float efficiency;       ///< Oswald's.
    float density;          ///< Of the air.
    uint32_t unused;
} cn_WingDef;

/// A wing's data. The readings are of the last collision step for which its body was awake.
typedef struct cn_Wing {
    float lift; ///< The force across the flow: positive toward `up`.
    float drag; ///< The force along it.
    float angle_of_attack;
    float airspeed;
    cn_WingDef def;
} cn_Wing;

/// An ideal disc. It spends the power that gives `thrust` in still air, and so gives less as air flows in from ahead.
typedef struct cn_RotorDef {
    cn_BodyId body; ///< Its host, which never changes.
    cn_Vec3 position;
    cn_Vec3 axis; ///< The way that it pushes.
    float thrust; ///< In still air: a control, of either sign.
    float radius;
    float
        torque_ratio; ///< The torque on the body about `axis`, over `thrust`. Its sign tells which way the rotor turns.
    float density;    ///< Of the air.
    uint32_t unused;
} cn_RotorDef;

/// A rotor's data. The readings are of the last collision step for which its body was awake.
typedef struct cn_Rotor {
    float force; ///< Along its axis.
    float power;
    cn_RotorDef def;
} cn_Rotor;

typedef enum cn_FlightCommand {
    CN_FLIGHT_COMMAND_SET = 0, ///< Takes the def of the part's kind, and wakes its body if that differs.
} cn_FlightCommand;

CN_END

#endif

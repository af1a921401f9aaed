// Standing forces, explosions and grabs. See parts.h for the functions that make and change a part.
#ifndef CAIRN_FORCES_H
#define CAIRN_FORCES_H

#include "parts.h"

CN_BEGIN

typedef enum cn_ForceType {
    CN_FORCE_TYPE_DIRECTIONAL = 0, ///< `strength` along `direction`.
    CN_FORCE_TYPE_GRAVITY = 1,     ///< `strength` toward `position`, times each body's gravity factor.
    /// `strength` about `direction` through `position`, `pull` toward that axis, and `lift` along it.
    CN_FORCE_TYPE_VORTEX = 2,
    CN_FORCE_TYPE_SPRING = 3, ///< From `position` to each body's `point`: `stiffness`, `damping` and `length`.
    CN_FORCE_TYPE_DRAG = 4,   ///< -(`linear` + `quadratic` |u|) u, where u is the body's velocity less `velocity`.
    CN_FORCE_TYPE_WIND = 5,   ///< The same.
    /// Buoyancy from `density`, up to the top of the region or else to `position`. It has a current of `velocity`, the
    /// coefficient `drag`, and `damping` and `angular_damping` per second of the mass that is displaced. Its waves
    /// run along `direction`.
    CN_FORCE_TYPE_WATER = 6,
} cn_ForceType;

/// How a field weakens at a distance d from its position, or a vortex from its axis.
typedef enum cn_Falloff {
    CN_FALLOFF_NONE = 0,
    CN_FALLOFF_LINEAR = 1,  ///< 1 - d / radius, and nothing beyond.
    CN_FALLOFF_INVERSE = 2, ///< radius / d beyond the radius. Within it 1, or d / radius for gravity and a vortex.
    CN_FALLOFF_INVERSE_SQUARE = 3,
} cn_Falloff;

/// What a strength is multiplied by, for each body.
typedef enum cn_Per {
    CN_PER_BODY = 0,
    CN_PER_MASS = 1,
    CN_PER_AREA = 2, ///< Its silhouette, seen along the force.
} cn_Per;

/// Makes a CN_PART_FORCE, which acts on dynamic bodies. If it is `listed`, the ids of those bodies follow it, in rising
/// order. Numbers are at most CN_MAX_LOAD, and a type ignores those that it does not name.
typedef struct cn_ForceDef {
    cn_Position position; ///< This, the rotation and the two directions are local to any `anchor`.
    cn_Quat rotation;     ///< Of the region.
    cn_Vec3 half_extents; ///< The region is this box about `position`, swollen by `region_radius`, which must hold a
    float region_radius;  ///< body's centre of mass, or in water its centre of buoyancy. All zeros: everywhere.
    cn_Vec3 velocity;
    cn_Vec3 direction;          ///< Not zero.
    cn_Vec3 point;              ///< Local to each body.
    float strength, pull, lift; ///< Of either sign.
    float radius;               ///< Of the falloff. Not zero.
    float linear, quadratic;
    float density, drag, damping, angular_damping;
    float stiffness, length;
    uint32_t falloff; ///< A cn_Falloff. Springs and water have none.
    uint32_t per;     ///< A cn_Per. Water has none.
    uint32_t mask;    ///< A bit for each layer that it acts on.
    uint32_t type;    ///< A cn_ForceType. This and the next two never change.
    cn_BodyId anchor; ///< Its host, or zero. It takes a spring's reaction, so such a spring must be `listed`.
    uint32_t listed;  ///< 0 or 1.
    uint32_t unused;
    double wave_time;  ///< In seconds. Each step adds to it while the force is enabled and has waves.
    float wave_height; ///< From the lowest trough to the highest crest. Zero: the water is still.
    float wave_length;
    float choppiness; ///< From 0 to 1: how much of the height is in three shorter waves, which cross the main one.
    uint32_t unused_2;
} cn_ForceDef;

/// Fills in the defaults for a type of force in this world.
CN_API void cn_force_defaults(const cn_World* world, uint32_t type, cn_ForceDef* def);

typedef enum cn_ForceCommand {
    CN_FORCE_COMMAND_SET = 0, ///< Takes a cn_ForceDef without its list, and wakes what it acts on if that differs.
} cn_ForceCommand;

/// The data of a force. The ids of its bodies follow it, and then a zero if their number is odd.
typedef struct cn_Force {
    cn_ForceDef def;
    cn_Position woke_at; ///< Its anchor's pose when it last woke its bodies.
    cn_Quat woke_turned;
} cn_Force;

/// Writes how far the surface of a force of water is above each point, as it will be `ahead` seconds from now. That is
/// measured against gravity, and is negative for a point in the air. The sides of its region are ignored.
CN_API cn_Result cn_water_heights(const cn_World* world, cn_PartId id, const cn_Position* points, uint32_t count,
                                  float ahead, double* heights);

/// The acceleration of free fall at a point: the world's gravity, plus that of each enabled force of the type gravity
/// that acts per mass and lists no bodies.
CN_API cn_Result cn_world_gravity_at(const cn_World* world, const cn_Position* point, cn_Vec3* gravity);

typedef struct cn_ExplosionDef {
    cn_Position position;
    float radius;     ///< It reaches the bodies whose nearest points are within this.
    float impulse;    ///< Negative draws them in.
    uint32_t falloff; ///< CN_FALLOFF_NONE or CN_FALLOFF_LINEAR.
    uint32_t per;     ///< A cn_Per.
    uint32_t mask;    ///< A bit for each layer that it acts on.
    uint32_t unused;
} cn_ExplosionDef;

/// Gives each dynamic body in reach an outward impulse at its nearest point. Nothing shields a body.
CN_API cn_Result cn_world_explode(cn_World* world, const cn_ExplosionDef* def);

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
    /// Another body, or zero. It is a second host, bears the reaction, and carries the target and the held rotation.
    cn_BodyId holder;
    uint32_t unused_2;
} cn_GrabDef;

#define CN_MIN_GRAB_FREQUENCY 0.01f

CN_API void cn_grab_defaults(cn_GrabDef* def);

typedef enum cn_GrabCommand {
    CN_GRAB_COMMAND_MOVE_TO = 0, ///< Takes a cn_Position: the target, in the world.
    CN_GRAB_COMMAND_TURN_TO = 1, ///< Takes a cn_Quat, and holds the body at that rotation from then on.
} cn_GrabCommand;

/// The data of a grab.
typedef struct cn_Grab {
    cn_Position target; ///< This and the next are local to any holder.
    cn_Position hand;   ///< Where it has come to on the way there.
    float tension;      ///< The size of its force in the last collision step in which the body was awake.
    float max_speed, frequency;
    float acceleration; ///< The most that it can give its mass.
    float inertia;      ///< What it takes the body's to be. For a deformable, the mass.
    uint32_t point;     ///< The point of a deformable that it holds, with no joint.
} cn_Grab;

CN_END

#endif

// Characters: capsules that walk, upright along their own `up`. One is a part of kind CN_PART_CHARACTER. Its host is a
// dynamic body that it makes, whose position is the middle of the capsule and whose velocity is the character's.
#ifndef CAIRN_CHARACTER_H
#define CAIRN_CHARACTER_H

#include "parts.h"

CN_BEGIN

/// Whatever can be changed about how a character moves. None is negative, and each is at most CN_MAX_RATE.
typedef struct cn_CharacterOptions {
    float max_slope;     ///< The steepest ground that it can stand on: radians, at most a right angle.
    float step_height;   ///< The highest step that it walks up.
    float snap_distance; ///< The deepest drop that it follows without leaving the ground.
    float acceleration;  ///< How quickly it gains and loses walking speed.
    float air_control;   ///< The share of that which it has off the ground, at most 1.
    float push_force;    ///< The hardest that it leans on a dynamic body.
} cn_CharacterOptions;

typedef struct cn_CharacterDef {
    cn_Position position; ///< Of its feet.
    cn_CharacterOptions options;
    float radius;
    float height; ///< From its feet to the top of its head: at least twice the radius.
    float mass;
    uint8_t layer;
    uint8_t events; ///< 0 or 1, as for a body.
    uint16_t unused;
    cn_Vec3 up; ///< From its feet to its head. Not zero.
    uint32_t unused_2;
} cn_CharacterDef;

typedef enum cn_CharacterCommand {
    CN_CHARACTER_COMMAND_MOVE = 0,         ///< Two floats: the x and z of CN_CHARACTER_COMMAND_WALK, whose y is zero.
    CN_CHARACTER_COMMAND_JUMP = 1,         ///< A float: the speed to add upward. Ignored unless it is on the ground.
    CN_CHARACTER_COMMAND_SET_POSITION = 2, ///< A cn_Position for its feet.
    CN_CHARACTER_COMMAND_SET_VELOCITY = 3, ///< A cn_Vec3.
    CN_CHARACTER_COMMAND_SET_HEIGHT = 4,   ///< A float. Its feet stay where they are. Ignored if there is no room.
    CN_CHARACTER_COMMAND_SET_OPTIONS = 5,  ///< A cn_CharacterOptions.
    /// A cn_Vec3: the velocity to walk at, over its ground. The part along `up` is ignored.
    CN_CHARACTER_COMMAND_WALK = 6,
    /// A cn_Vec3 that is not zero. The capsule and its wanted velocity turn the shortest way: about the middle of its
    /// round foot if it touches ground, and else about its own middle.
    CN_CHARACTER_COMMAND_SET_UP = 7,
} cn_CharacterCommand;

typedef enum cn_GroundState {
    CN_GROUND_STATE_ON_GROUND = 0,
    CN_GROUND_STATE_ON_STEEP_SLOPE = 1, ///< It slides down.
    CN_GROUND_STATE_IN_AIR = 2,
} cn_GroundState;

/// A character's data. In the air, all that tells of the ground is zero.
typedef struct cn_Character {
    cn_CharacterOptions options;
    float radius, height;
    cn_Vec3 wanted;           ///< The velocity to walk at. This and the next are in its own axes, with zero for y.
    cn_Vec3 walk;             ///< The part of its velocity that is its own doing.
    cn_Vec3 ground_normal;    ///< On the edge of a step, that of the tread.
    cn_Vec3 ground_point;     ///< From the middle of the capsule.
    cn_Vec3 ground_velocity;  ///< At that point, or as much of it as light ground has passed on,
    cn_Vec3 surface_velocity; ///< and the part of it that is the material's.
    cn_BodyId ground;         ///< It may have been destroyed since the last step.
    uint32_t ground_material; ///< The id of the triangle's material, else the child's, else the body's.
    uint32_t ground_state;    ///< A cn_GroundState.
    uint32_t placed;          ///< 1 if it has been put somewhere since the last step, which may be inside a wall.
    cn_Vec3 across, up;       ///< Its own x and y axes.
} cn_Character;

/// Fills in the defaults for a character of this world. Its `up` is opposite to the world's gravity, or +y with none.
CN_API void cn_character_defaults(const cn_World* world, cn_CharacterDef* def);

CN_END

#endif

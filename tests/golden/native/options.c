// The options of the next world and the next body.
#include "replay.h"

static const Option WORLD_OPTIONS[] = {
    {"world.gravity", FLOATS, offsetof(cn_WorldDef, gravity)},
    {"world.sleepSpeed", FLOATS, offsetof(cn_WorldDef, sleep_speed)},
    {"world.sleepTime", FLOATS, offsetof(cn_WorldDef, sleep_time)},
    {"world.minRestitutionSpeed", FLOATS, offsetof(cn_WorldDef, min_restitution_speed)},
    {"world.penetrationSlop", FLOATS, offsetof(cn_WorldDef, penetration_slop)},
    {"world.speculativeDistance", FLOATS, offsetof(cn_WorldDef, speculative_distance)},
    {"world.contactHertz", FLOATS, offsetof(cn_WorldDef, contact_hertz)},
    {"world.jointHertz", FLOATS, offsetof(cn_WorldDef, joint_hertz)},
    {"world.subSteps", WORD, offsetof(cn_WorldDef, sub_steps)},
    {"world.solver", WORD, offsetof(cn_WorldDef, solver)},
    {"world.sleeping", BYTE, offsetof(cn_WorldDef, sleeping)},
    {0},
};

static const Option BODY_OPTIONS[] = {
    {"position", DOUBLES, offsetof(cn_BodyDef, position)},
    {"rotation", FLOATS, offsetof(cn_BodyDef, rotation)},
    {"velocity", FLOATS, offsetof(cn_BodyDef, velocity)},
    {"angularVelocity", FLOATS, offsetof(cn_BodyDef, angular_velocity)},
    {"friction", FLOATS, offsetof(cn_BodyDef, options.material.friction)},
    {"staticFriction", FLOATS, offsetof(cn_BodyDef, options.material.static_friction)},
    {"restitution", FLOATS, offsetof(cn_BodyDef, options.material.restitution)},
    {"rollingResistance", FLOATS, offsetof(cn_BodyDef, options.material.rolling_resistance)},
    {"surfaceVelocity", FLOATS, offsetof(cn_BodyDef, options.material.surface_velocity)},
    {"id", WORD, offsetof(cn_BodyDef, options.material.id)},
    {"frictionCombine", BYTE, offsetof(cn_BodyDef, options.material.friction_combine)},
    {"restitutionCombine", BYTE, offsetof(cn_BodyDef, options.material.restitution_combine)},
    {"tag", DOUBLES, offsetof(cn_BodyDef, options.tag)},
    {"linearDamping", FLOATS, offsetof(cn_BodyDef, options.linear_damping)},
    {"angularDamping", FLOATS, offsetof(cn_BodyDef, options.angular_damping)},
    {"gravityFactor", FLOATS, offsetof(cn_BodyDef, options.gravity_factor)},
    {"maxSpeed", FLOATS, offsetof(cn_BodyDef, options.max_speed)},
    {"maxAngularSpeed", FLOATS, offsetof(cn_BodyDef, options.max_angular_speed)},
    {"density", FLOATS, offsetof(cn_BodyDef, options.density)},
    {"mass", FLOATS, offsetof(cn_BodyDef, options.mass)},
    {"centerOfMass", FLOATS, offsetof(cn_BodyDef, options.center_of_mass)},
    {"inertia", FLOATS, offsetof(cn_BodyDef, options.inertia)},
    {"oneWay", FLOATS, offsetof(cn_BodyDef, options.one_way)},
    {"inertiaRotation", FLOATS, offsetof(cn_BodyDef, options.inertia_rotation)},
    {"lockPosition", AXES, offsetof(cn_BodyDef, options.lock_position)},
    {"lockRotation", AXES, offsetof(cn_BodyDef, options.lock_rotation)},
    {"motion", BYTE, offsetof(cn_BodyDef, options.motion)},
    {"layer", BYTE, offsetof(cn_BodyDef, options.layer)},
    {"enabled", BYTE, offsetof(cn_BodyDef, options.enabled)},
    {"sleeping", BYTE, offsetof(cn_BodyDef, options.sleeping)},
    {"sleepSpeed", FLOATS, offsetof(cn_BodyDef, options.sleep_speed)},
    {"events", BYTE, offsetof(cn_BodyDef, options.events)},
    {"persistedEvents", BYTE, offsetof(cn_BodyDef, options.persisted_events)},
    {"sensor", BYTE, offsetof(cn_BodyDef, options.sensor)},
    {"continuous", BYTE, offsetof(cn_BodyDef, options.continuous)},
    {"preSolve", BYTE, offsetof(cn_BodyDef, options.pre_solve)},
    {0},
};

bool write_option(const Option* option, void* def, const Command* command) {
    while (option->name != NULL && !is(command, option->name)) option++;
    if (option->name == NULL) return false;
    const double* d = command->exact;
    uint8_t* field = (uint8_t*)def + option->offset;
    switch (option->type) {
    case BYTE:
        *field = (uint8_t)d[0];
        break;
    case AXES:
        *field = (uint8_t)(d[0] + 2 * d[1] + 4 * d[2]);
        break;
    case WORD:
        memcpy(field, &(uint32_t){(uint32_t)d[0]}, sizeof(uint32_t));
        break;
    case FLOATS:
        memcpy(field, command->rounded, command->count * sizeof(float));
        break;
    case DOUBLES:
        memcpy(field, d, command->count * sizeof(double));
        break;
    }
    return true;
}

cn_Result follow_option(Replay* replay, const Command* command) {
    if (is(command, "world.lengthUnit")) {
        cn_world_defaults(command->rounded[0], &replay->next_world);
        return CN_OK;
    }
    replay->next_body.options.has_center_of_mass |= is(command, "centerOfMass");
    replay->next_body.options.has_inertia |= is(command, "inertia");
    bool known = write_option(WORLD_OPTIONS, &replay->next_world, command) ||
                 write_option(BODY_OPTIONS, &replay->next_body, command);
    return known ? CN_OK : CN_INVALID_ARGUMENT;
}

// Game parts. A part is drafted with its defaults, given options, and committed.
#include "replay.h"

#define WHEELS 4

static const Option OPTIONS[] = {
    {"force.position", DOUBLES, offsetof(cn_ForceDef, position)},
    {"force.rotation", FLOATS, offsetof(cn_ForceDef, rotation)},
    {"force.region.halfExtents", FLOATS, offsetof(cn_ForceDef, half_extents)},
    {"force.region.radius", FLOATS, offsetof(cn_ForceDef, region_radius)},
    {"force.velocity", FLOATS, offsetof(cn_ForceDef, velocity)},
    {"force.direction", FLOATS, offsetof(cn_ForceDef, direction)},
    {"force.point", FLOATS, offsetof(cn_ForceDef, point)},
    {"force.strength", FLOATS, offsetof(cn_ForceDef, strength)},
    {"force.pull", FLOATS, offsetof(cn_ForceDef, pull)},
    {"force.radius", FLOATS, offsetof(cn_ForceDef, radius)},
    {"force.linear", FLOATS, offsetof(cn_ForceDef, linear)},
    {"force.density", FLOATS, offsetof(cn_ForceDef, density)},
    {"force.damping", FLOATS, offsetof(cn_ForceDef, damping)},
    {"force.length", FLOATS, offsetof(cn_ForceDef, length)},
    {"force.falloff", WORD, offsetof(cn_ForceDef, falloff)},
    {"force.per", WORD, offsetof(cn_ForceDef, per)},
    {"force.mask", WORD, offsetof(cn_ForceDef, mask)},
    {"force.waveHeight", FLOATS, offsetof(cn_ForceDef, wave_height)},
    {"force.waveLength", FLOATS, offsetof(cn_ForceDef, wave_length)},
    {"force.choppiness", FLOATS, offsetof(cn_ForceDef, choppiness)},
    {"grab.holder", WORD, offsetof(cn_GrabDef, holder)},
    {"grab.point", DOUBLES, offsetof(cn_GrabDef, point)},
    {"grab.maxSpeed", FLOATS, offsetof(cn_GrabDef, max_speed)},
    {"grab.holdRotation", WORD, offsetof(cn_GrabDef, hold_rotation)},
    {"character.position", DOUBLES, offsetof(cn_CharacterDef, position)},
    {"character.up", FLOATS, offsetof(cn_CharacterDef, up)},
    {"character.events", BYTE, offsetof(cn_CharacterDef, events)},
    {"vehicle.tire.model", WORD, offsetof(cn_VehicleDef, options.tire.model)},
    {"vehicle.differential", WORD, offsetof(cn_VehicleDef, options.differential)},
    {"vehicle.weather", WORD, offsetof(cn_VehicleDef, options.weather)},
    {"vehicle.abs", WORD, offsetof(cn_VehicleDef, options.abs)},
    {"ragdoll.position", DOUBLES, offsetof(cn_RagdollDef, position)},
    {"ragdoll.velocity", FLOATS, offsetof(cn_RagdollDef, velocity)},
    {"ragdoll.height", FLOATS, offsetof(cn_RagdollDef, height)},
    {"ragdoll.strength", FLOATS, offsetof(cn_RagdollDef, strength)},
    {0},
};

typedef struct Method {
    const char* verb;
    uint32_t command;
    Type type; // Of all its arguments.
} Method;

static const Method METHODS[] = {
    {"part.moveTo", CN_GRAB_COMMAND_MOVE_TO, DOUBLES},
    {"part.turnTo", CN_GRAB_COMMAND_TURN_TO, FLOATS},
    {"part.move", CN_CHARACTER_COMMAND_MOVE, FLOATS},
    {"part.walk", CN_CHARACTER_COMMAND_WALK, FLOATS},
    {"part.setUp", CN_CHARACTER_COMMAND_SET_UP, FLOATS},
    {"part.jump", CN_CHARACTER_COMMAND_JUMP, FLOATS},
    {"part.setHeight", CN_CHARACTER_COMMAND_SET_HEIGHT, FLOATS},
    {"part.drive", CN_VEHICLE_COMMAND_INPUTS, FLOATS},
    {"part.setTargetRoot", CN_RAGDOLL_COMMAND_SET_TARGET_ROOT, DOUBLES},
    {"part.setStrength", CN_RAGDOLL_COMMAND_SET_STRENGTH, FLOATS},
    {0},
};

// The numbers are the kind, the host, a force's type, and the bodies that a force lists.
static cn_Result draft(Replay* replay, const Command* command) {
    const double* d = command->exact;
    PartDraft* part = &replay->next_part;
    *part = (PartDraft){.kind = (uint32_t)d[0]};
    switch (part->kind) {
    case CN_PART_FORCE:
        cn_force_defaults(replay->world, (uint32_t)d[2], &part->force);
        part->force.anchor = (cn_BodyId)d[1];
        part->force.listed = command->count > 3;
        part->size = sizeof part->force;
        for (uint32_t i = 3; i < command->count; i++, part->size += sizeof(cn_BodyId))
            part->words[part->size / sizeof(cn_BodyId)] = (cn_BodyId)d[i];
        return CN_OK;
    case CN_PART_GRAB:
        cn_grab_defaults(&part->grab);
        part->grab.body = (cn_BodyId)d[1];
        part->size = sizeof part->grab;
        return CN_OK;
    case CN_PART_CHARACTER:
        cn_character_defaults(replay->world, &part->character);
        part->size = sizeof part->character;
        return CN_OK;
    case CN_PART_VEHICLE:
        part->vehicle = (cn_VehicleDef){.chassis = (cn_BodyId)d[1]};
        part->size = sizeof part->vehicle + WHEELS * sizeof(cn_WheelDef);
        return cn_vehicle_defaults(replay->world, &part->vehicle);
    default:
        cn_ragdoll_defaults(replay->world, &part->ragdoll);
        part->size = sizeof part->ragdoll;
        return CN_OK;
    }
}

static cn_Result edit_force(Replay* replay, cn_PartId id) {
    cn_PartInfo info;
    cn_Result result = cn_part_info(replay->world, id, &info);
    if (result == CN_OK) replay->next_part = (PartDraft){.edited = id, .force = ((const cn_Force*)info.data)->def};
    return result;
}

static cn_Result commit(Replay* replay) {
    const PartDraft* part = &replay->next_part;
    if (part->edited != 0)
        return cn_part_command(replay->world, part->edited, CN_FORCE_COMMAND_SET, &part->force, sizeof part->force);
    cn_PartId id = 0;
    cn_PartInfo info;
    require(cn_part_create(replay->world, part->kind, part->words, part->size, &id) == CN_OK, "making a part");
    cn_Result result = cn_part_info(replay->world, id, &info);
    if (result == CN_OK && info.first_joint + info.joint_count > replay->last_joint + 1)
        replay->last_joint = info.first_joint + info.joint_count - 1;
    return result;
}

static cn_Result set_wheel_width(PartDraft* part, float width) {
    cn_WheelDef* wheels = (cn_WheelDef*)&part->words[sizeof part->vehicle / sizeof *part->words];
    for (int i = 0; i < WHEELS; i++) wheels[i].width = width;
    return CN_OK;
}

cn_Result follow_part(Replay* replay, const Command* command) {
    cn_World* world = replay->world;
    const double* d = command->exact;
    const float* f = command->rounded;
    for (const Method* method = METHODS; method->verb != NULL; method++) {
        if (!is(command, method->verb)) continue;
        uint32_t size = (command->count - 1) * (method->type == DOUBLES ? sizeof *d : sizeof *f);
        const void* arguments = method->type == DOUBLES ? (const void*)(d + 1) : (const void*)(f + 1);
        return cn_part_command(world, (cn_PartId)d[0], method->command, arguments, size);
    }
    if (is(command, "draftPart")) return draft(replay, command);
    if (is(command, "editForce")) return edit_force(replay, (cn_PartId)d[0]);
    if (is(command, "commitPart")) return commit(replay);
    if (is(command, "switchPart")) return cn_part_set_enabled(world, (cn_PartId)d[0], d[1] != 0);
    if (is(command, "destroyPart")) return cn_part_destroy(world, (cn_PartId)d[0]);
    if (is(command, "vehicle.wheel.width")) return set_wheel_width(&replay->next_part, f[0]);
    if (is(command, "explode")) {
        cn_ExplosionDef def = {{d[0], d[1], d[2]}, f[3], f[4], CN_FALLOFF_LINEAR, (uint32_t)d[5], UINT32_MAX, 0};
        return cn_world_explode(world, &def);
    }
    return write_option(OPTIONS, replay->next_part.words, command) ? CN_OK : follow_shape(replay, command);
}

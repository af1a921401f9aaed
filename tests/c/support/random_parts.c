#include "random_parts.h"

#include "harness.h"
#include "random_deformables.h"
#include "random_particles.h"

#define BONES 3
#define STATE_SIZE 3

static Vec3 random_vector(Random* random, double size) {
    return vec3d_round(vec3d_scale(random_in_cube(random), size));
}

static Position place_near(Random* random, const cn_World* world, cn_BodyId body) {
    const cn_BodyState* state = cn_body_state(world, body);
    return vec3d_add(state != NULL ? state->position : vec3d(0, 1, 0), random_in_cube(random));
}

static void vary_force(Random* random, cn_ForceDef* def) {
    def->position = random_in_cube(random);
    def->rotation = random_quat(random);
    def->half_extents = vec3_abs(random_vector(random, 3 * random_below(random, 2)));
    def->region_radius = (float)random_below(random, 3);
    def->velocity = random_vector(random, 5);
    def->direction = vec3d_round(random_direction(random));
    def->point = random_vector(random, 0.2);
    def->length = (float)random_below(random, 2);
    def->pull = def->damping = def->linear = (float)random_between(random, 0, 3);
    def->wave_height = (float)random_below(random, 2);
    def->choppiness = (float)random_below(random, 2);
    def->falloff = (uint32_t)random_below(random, CN_FALLOFF_INVERSE_SQUARE + 1);
    def->per = (uint32_t)random_below(random, CN_PER_AREA + 1);
}

static cn_Result add_force(Random* random, cn_World* world, cn_BodyId body, cn_BodyId other, cn_PartId* id) {
    struct {
        cn_ForceDef def;
        cn_BodyId body;
    } force = {.body = body};
    // Water has the most code.
    int32_t type = random_chance(random, 0.3) ? CN_FORCE_TYPE_WATER : random_below(random, CN_FORCE_TYPE_WATER);
    cn_force_defaults(world, (uint32_t)type, &force.def);
    vary_force(random, &force.def);
    force.def.anchor = random_chance(random, 0.4) ? other : 0;
    force.def.listed = type == CN_FORCE_TYPE_SPRING || random_chance(random, 0.2);
    return cn_part_create(world, CN_PART_FORCE, &force, sizeof force.def + force.def.listed * sizeof body, id);
}

static cn_Result add_grab(Random* random, cn_World* world, cn_BodyId body, cn_BodyId other, cn_PartId* id) {
    cn_GrabDef def;
    cn_grab_defaults(&def);
    def.body = body;
    def.holder = other != body && random_chance(random, 0.5) ? other : 0;
    def.point = place_near(random, world, body);
    def.max_speed = (float)random_below(random, 3);
    def.hold_rotation = random_chance(random, 0.5);
    return cn_part_create(world, CN_PART_GRAB, &def, sizeof def, id);
}

static cn_Result add_character(Random* random, cn_World* world, cn_BodyId body, cn_PartId* id) {
    cn_CharacterDef def;
    cn_character_defaults(world, &def);
    def.position = place_near(random, world, body);
    def.events = random_chance(random, 0.5);
    if (random_chance(random, 0.5)) def.up = vec3d_round(random_direction(random));
    return cn_part_create(world, CN_PART_CHARACTER, &def, sizeof def, id);
}

static cn_Result add_vehicle(Random* random, cn_World* world, cn_BodyId body, cn_PartId* id) {
    struct {
        cn_VehicleDef def;
        cn_WheelDef wheels[CN_TRACK_WHEELS];
    } vehicle = {.def.chassis = body};
    uint32_t type = (uint32_t)random_below(random, CN_VEHICLE_TYPE_TRACKED + 1);
    cn_Result result = cn_vehicle_defaults_for(world, type, NULL, NULL, &vehicle.def);
    uint32_t size = sizeof vehicle.def + vehicle.def.wheel_count * sizeof(cn_WheelDef);
    vehicle.def.options.tire.model = (uint32_t)random_below(random, 2);
    vehicle.def.options.differential = (uint32_t)random_below(random, 2);
    vehicle.def.options.weather = (uint32_t)random_below(random, CN_WEATHER_FLOODED + 1);
    vehicle.wheels[0].width = vehicle.wheels[0].radius;
    return result == CN_OK ? cn_part_create(world, CN_PART_VEHICLE, &vehicle, size, id) : result;
}

// Three bones have every kind of joint that twelve do.
static cn_Result add_ragdoll(Random* random, cn_World* world, cn_BodyId body, cn_PartId* id) {
    struct {
        cn_RagdollDef def;
        cn_BoneDef bones[BONES];
    } ragdoll;
    cn_ragdoll_defaults(world, &ragdoll.def);
    ragdoll.def.position = place_near(random, world, body);
    ragdoll.def.strength = (float)random_below(random, 2);
    ragdoll.def.bone_count = BONES;
    for (int32_t i = 0; i < BONES; i++) {
        Vec3 from = {0, 0.5F * (float)i, 0};
        ragdoll.bones[i] = (cn_BoneDef){.from = from,
                                        .to = {0, from.y + 0.3F, 0},
                                        .pivot = from,
                                        .axis = {i == 2, i != 2, 0},
                                        .rotation = QUAT_IDENTITY,
                                        .radius = 0.1F,
                                        .swing = 1,
                                        .min = -0.5F,
                                        .max = 0.5F,
                                        .parent = i - 1,
                                        .hinge = i == 2};
    }
    return cn_part_create(world, CN_PART_RAGDOLL, &ragdoll, sizeof ragdoll, id);
}

static cn_Result add_participant(Random* random, cn_World* world, cn_PartId* id) {
    struct {
        cn_ParticipantDef def;
        char text[sizeof "a\0heat"];
    } participant = {{STATE_SIZE, sizeof participant.text, 1, 0}, "a\0heat"};
    participant.text[0] = (char)('a' + random_below(random, 26));
    return cn_part_create(world, CN_PART_PARTICIPANT, &participant, sizeof participant.def + sizeof participant.text,
                          id);
}

static cn_Result add_accelerometer(Random* random, cn_World* world, cn_BodyId body, cn_PartId* id) {
    cn_AccelerometerDef def = {random_vector(random, 0.5), body};
    return cn_part_create(world, CN_PART_ACCELEROMETER, &def, sizeof def, id);
}

static cn_Result add_breakable(Random* random, cn_World* world, cn_BodyId body, cn_PartId* id) {
    cn_BreakableDef def = {.body = body, .impulse = 500, .focus = 0.5F};
    def.pieces = (uint32_t)random_below(random, 5);
    def.bonded = random_below(random, 2);
    return cn_part_create(world, CN_PART_BREAKABLE, &def, sizeof def, id);
}

static cn_RotorDef random_rotor(Random* random, const cn_World* world, cn_BodyId body) {
    cn_RotorDef def;
    (cn_part_defaults)(world, CN_PART_ROTOR, &def);
    def.body = body;
    def.position = random_vector(random, 0.5);
    def.thrust = (float)random_between(random, -50, 50);
    return def;
}

static cn_WingDef random_wing(Random* random, const cn_World* world, cn_BodyId body) {
    cn_WingDef def;
    (cn_part_defaults)(world, CN_PART_WING, &def);
    def.body = body;
    def.position = random_vector(random, 0.5);
    def.angle = (float)random_between(random, -1, 1);
    return def;
}

static cn_Result add_mounted(Random* random, cn_World* world, uint32_t kind, cn_BodyId body, cn_PartId* id) {
    cn_RotorDef rotor = random_rotor(random, world, body);
    cn_WingDef wing = random_wing(random, world, body);
    return kind == CN_PART_ROTOR ? cn_part_create(world, kind, &rotor, sizeof rotor, id)
                                 : cn_part_create(world, kind, &wing, sizeof wing, id);
}

cn_Result random_part(Random* random, cn_World* world, uint32_t kind, cn_BodyId body, cn_BodyId other) {
    cn_PartId id;
    if (kind == CN_PART_GRAB) return add_grab(random, world, body, other, &id);
    if (kind == CN_PART_CHARACTER) return add_character(random, world, body, &id);
    if (kind == CN_PART_VEHICLE) return add_vehicle(random, world, body, &id);
    if (kind == CN_PART_RAGDOLL) return add_ragdoll(random, world, body, &id);
    if (kind == CN_PART_PARTICIPANT) return add_participant(random, world, &id);
    if (kind == CN_PART_ACCELEROMETER) return add_accelerometer(random, world, body, &id);
    if (kind == CN_PART_BREAKABLE) return add_breakable(random, world, body, &id);
    if (kind == CN_PART_ROTOR || kind == CN_PART_WING) return add_mounted(random, world, kind, body, &id);
    if (kind >= CN_PART_LIQUID) return random_particles(random, world, kind, place_near(random, world, body), other);
    if (kind >= CN_PART_ROPE) return random_deformable(random, world, kind, place_near(random, world, body), other);
    return add_force(random, world, body, other, &id);
}

static cn_Result command(Random* random, cn_World* world, cn_PartId id, const cn_PartInfo* info) {
    cn_BonePose pose[BONES];
    Quat q = random_quat(random);
    Position place = place_near(random, world, info->hosts[0]);
    for (int32_t i = 0; i < BONES; i++) pose[i] = (cn_BonePose){place, {q.x, q.y, q.z, q.w * (float)(i + 1)}};
    const float shares[] = {fabsf(q.x), fabsf(q.y), fabsf(q.z), q.w};
    const float height = 1 + shares[0];
    const int32_t gear = random_below(random, 3) - 1;
    const double written[] = {gear + 1, q.x};
    const uint32_t faulted = gear > 0;
    cn_ForceDef def = {0};
    if (info->kind == CN_PART_FORCE) def = ((const cn_Force*)info->data)->def;
    vary_force(random, &def);
    const cn_RotorDef rotor = random_rotor(random, world, info->hosts[0]);
    const cn_WingDef wing = random_wing(random, world, info->hosts[0]);
    const struct {
        uint32_t kind, command;
        const void* arguments;
        uint32_t size;
    } commands[] = {
        {CN_PART_FORCE, CN_FORCE_COMMAND_SET, &def, sizeof def},
        {CN_PART_GRAB, CN_GRAB_COMMAND_MOVE_TO, &place, sizeof place},
        {CN_PART_GRAB, CN_GRAB_COMMAND_TURN_TO, &q, sizeof q},
        {CN_PART_CHARACTER, CN_CHARACTER_COMMAND_MOVE, &q, 2 * sizeof(float)},
        {CN_PART_CHARACTER, CN_CHARACTER_COMMAND_WALK, &q, sizeof(Vec3)},
        {CN_PART_CHARACTER, CN_CHARACTER_COMMAND_SET_UP, &def.direction, sizeof(Vec3)},
        {CN_PART_CHARACTER, CN_CHARACTER_COMMAND_JUMP, &height, sizeof height},
        {CN_PART_CHARACTER, CN_CHARACTER_COMMAND_SET_POSITION, &place, sizeof place},
        {CN_PART_CHARACTER, CN_CHARACTER_COMMAND_SET_HEIGHT, &height, sizeof height},
        {CN_PART_VEHICLE, CN_VEHICLE_COMMAND_INPUTS, shares, sizeof shares},
        {CN_PART_VEHICLE, CN_VEHICLE_COMMAND_GEAR, &gear, sizeof gear},
        {CN_PART_RAGDOLL, CN_RAGDOLL_COMMAND_SET_POSE, pose, sizeof pose},
        {CN_PART_RAGDOLL, CN_RAGDOLL_COMMAND_SET_TARGET_POSE, pose, sizeof pose},
        {CN_PART_RAGDOLL, CN_RAGDOLL_COMMAND_SET_STRENGTH, shares, sizeof(cn_RagdollStrength)},
        {CN_PART_PARTICIPANT, CN_PARTICIPANT_COMMAND_WRITE, written, sizeof written},
        {CN_PART_PARTICIPANT, CN_PARTICIPANT_COMMAND_SET_FAULTED, &faulted, sizeof faulted},
        {CN_PART_ROTOR, CN_FLIGHT_COMMAND_SET, &rotor, sizeof rotor},
        {CN_PART_WING, CN_FLIGHT_COMMAND_SET, &wing, sizeof wing},
        {CN_PART_ACCELEROMETER, 0, NULL, 0}, // It takes none.
        {CN_PART_BREAKABLE, 0, NULL, 0},
    };
    for (;;) {
        int32_t i = random_below(random, COUNT_OF(commands));
        if (commands[i].kind == info->kind)
            return cn_part_command(world, id, commands[i].command, commands[i].arguments, commands[i].size);
    }
}

cn_Result random_part_change(Random* random, cn_World* world, cn_PartId id) {
    cn_PartInfo info;
    switch (cn_part_info(world, id, &info) == CN_OK ? random_below(random, 10) : 0) {
    case 0: {
        cn_ExplosionDef def = {random_in_cube(random), 3, 2, CN_FALLOFF_LINEAR, CN_PER_MASS, UINT32_MAX, 0};
        return cn_world_explode(world, &def);
    }
    case 1:
        return cn_part_destroy(world, id);
    case 2:
        return cn_part_set_enabled(world, id, !info.enabled);
    case 3:
        return cn_part_set_tag(world, id, info.tag + 1);
    default:
        if (info.kind >= CN_PART_LIQUID) return random_particles_command(random, world, id, &info);
        return (info.kind >= CN_PART_ROPE ? random_deformable_command : command)(random, world, id, &info);
    }
}

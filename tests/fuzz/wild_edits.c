#include "awkward.h"
#include "support/harness.h"
#include "support/random_deformables.h"
#include "support/random_particles.h"
#include "wild_arguments.h"
#include "wild_calls.h"

#define MOST_WHEELS CN_TRACK_WHEELS
#define FEW_BODIES 9 // Among more, deformables would take most of the time.

typedef struct Edit {
    Random* random;
    cn_World* world;
    cn_Shape* shape;
    cn_BodyId body, other;
    Position place;
} Edit;

// Only the numbers are spoiled: a bool that is neither 0 nor 1 is the caller's undefined behaviour.
static void vary_body(Random* random, cn_BodyOptions* options) {
    options->has_center_of_mass ^= random_chance(random, 0.2);
    options->has_inertia ^= random_chance(random, 0.2);
    options->continuous ^= random_chance(random, 0.3);
    options->sleeping ^= random_chance(random, 0.1);
    if (random_chance(random, 0.3)) options->mass = (float)random_scale(random, 1e-6, 1e9);
    if (random_chance(random, 0.1)) options->max_speed = options->max_angular_speed = CN_MAX_RATE;
    if (random_chance(random, 0.2)) options->motion = (uint8_t)random_below(random, CN_DYNAMIC + 2);
    spoil(random, options, offsetof(cn_BodyOptions, has_center_of_mass));
}

static cn_Result create_body(const Edit* edit) {
    cn_BodyDef def;
    cn_body_defaults(edit->world, &def);
    def.position = edit->place;
    def.rotation = wild_rotation(edit->random);
    def.velocity = wild_vector(edit->random, 10);
    def.angular_velocity = wild_vector(edit->random, 3);
    vary_body(edit->random, &def.options);
    return cn_body_create(edit->world, edit->shape, &def, &(cn_BodyId){0});
}

static cn_Result load_body(const Edit* edit) {
    Vec3 v = wild_vector(edit->random, 10);
    bool sudden = random_chance(edit->random, 0.5);
    if (random_chance(edit->random, 0.5))
        return (sudden ? cn_body_apply_angular_impulse : cn_body_apply_torque)(edit->world, edit->body, v.x, v.y, v.z);
    return (sudden ? cn_body_apply_impulse : cn_body_apply_force)(edit->world, edit->body, v.x, v.y, v.z,
                                                                  v.x > 0 ? &edit->place : NULL);
}

static cn_Result change_body(const Edit* edit) {
    cn_World* world = edit->world;
    cn_BodyId id = edit->body;
    Vec3 v = wild_vector(edit->random, 10);
    Quat q = wild_rotation(edit->random);
    bool either = random_chance(edit->random, 0.5);
    cn_BodyOptions options = {0};
    switch (random_below(edit->random, 9)) {
    case 0:
        return cn_body_set_transform(world, id, either ? &edit->place : NULL, &q);
    case 1:
        return (either ? cn_body_set_velocity : cn_body_set_angular_velocity)(world, id, v.x, v.y, v.z);
    case 2:
    case 3:
        return load_body(edit);
    case 4:
        return cn_body_move_to(world, id, &edit->place, &q, wild_float(edit->random, 0.1F));
    case 5:
        return (v.x > 3 ? cn_body_destroy : either ? cn_body_wake : cn_body_sleep)(world, id);
    case 6:
        return cn_body_set_shape(world, id, edit->shape);
    default:
        cn_body_options(world, id, &options);
        vary_body(edit->random, &options);
        return cn_body_set_options(world, id, &options);
    }
}

static cn_Result change_world(const Edit* edit) {
    Vec3 v = wild_vector(edit->random, 10);
    cn_ExplosionDef explosion = {edit->place, 3, 100 * v.x, CN_FALLOFF_LINEAR, edit->body % 3, UINT32_MAX, 0};
    cn_FractureDef fracture = {edit->place, edit->other % 6, edit->body, 0.5F, v.y};
    switch (random_below(edit->random, 5)) {
    case 3:
        spoil(edit->random, &fracture, sizeof fracture);
        return cn_body_fracture(edit->world, edit->body, &fracture, &(cn_Fracture){0});
    case 0:
        return cn_world_set_gravity(edit->world, v.x, v.y, v.z);
    case 1:
        return cn_world_set_layers_collide(edit->world, edit->body, edit->other % SET_LAYERS, v.x > 0);
    case 2:
        return cn_world_set_bodies_collide(edit->world, edit->body, edit->other, v.x > 0);
    default:
        spoil(edit->random, &explosion, sizeof explosion);
        return cn_world_explode(edit->world, &explosion);
    }
}

static cn_Result create_joint(const Edit* edit) {
    cn_JointDef def;
    uint32_t kind = (uint32_t)random_below(edit->random, CN_JOINT_DRIVE + 2);
    cn_Result result =
        cn_joint_defaults(edit->world, kind, edit->body, random_chance(edit->random, 0.3) ? 0 : edit->other, &def);
    if (result != CN_OK) return result;
    if (random_chance(edit->random, 0.5)) def.point_a = edit->place;
    spoil(edit->random, &def, offsetof(cn_JointDef, axis_count));
    spoil(edit->random, &def.options, offsetof(cn_JointOptions, enabled));
    return cn_joint_create(edit->world, &def, &(cn_JointId){0});
}

static cn_Result change_joint(const Edit* edit) {
    cn_JointId id = wild_id(edit->random, edit->world, cn_world_joints);
    if (random_chance(edit->random, 0.1)) return cn_joint_destroy(edit->world, id);
    cn_AxisDef axis;
    for (int32_t tries = 0; tries < 8; tries++) {
        if (cn_joint_axis(edit->world, id, (uint32_t)random_below(edit->random, CN_AXIS_COUNT), &axis) != CN_OK)
            continue;
        if (random_chance(edit->random, 0.5)) axis.motor = (cn_Spring){1 + edit->body % CN_SPRING_RIGID, 10, 1};
        spoil(edit->random, &axis, sizeof axis);
        return cn_joint_set_axis(edit->world, id, &axis);
    }
    cn_JointOptions options = {0};
    cn_joint_options(edit->world, id, &options);
    spoil(edit->random, &options, offsetof(cn_JointOptions, enabled));
    return cn_joint_set_options(edit->world, id, &options);
}

// What any part or command takes.
typedef union PartBytes {
    cn_ForceDef force;
    cn_GrabDef grab;
    cn_CharacterDef character;
    cn_CharacterOptions character_options;
    cn_RagdollDef ragdoll;
    cn_AccelerometerDef accelerometer;
    cn_BreakableDef breakable;
    cn_RotorDef rotor;
    cn_WingDef wing;
    DeformableBytes deformable;
    ParticleBytes particles;
    struct {
        cn_ParticipantDef def;
        char text[sizeof "a\0b\0cd"];
    } participant;
    double written[3];
    uint32_t faulted;
    struct {
        cn_VehicleDef def;
        cn_WheelDef wheels[MOST_WHEELS];
    } vehicle;
    cn_BonePose pose[CN_HUMAN_BONES];
    cn_Position position;
    cn_BoneStrength bone;
    int32_t gear;
    float numbers[4];
} PartBytes;

static uint32_t vehicle_def(const Edit* edit, cn_BodyId chassis, uint32_t wheels, PartBytes* bytes) {
    bytes->vehicle.def = (cn_VehicleDef){.chassis = chassis, .wheel_count = wheels};
    for (uint32_t i = 0; i < wheels; i++) bytes->vehicle.wheels[i].position = wild_vector(edit->random, 0.7);
    cn_vehicle_defaults(edit->world, &bytes->vehicle.def);
    bytes->vehicle.def.options.type = edit->other % (CN_VEHICLE_TYPE_TRACKED + 1);
    return sizeof(cn_VehicleDef) + bytes->vehicle.def.wheel_count * sizeof(cn_WheelDef);
}

static uint32_t mounted_def(const Edit* edit, uint32_t kind, cn_BodyId body, PartBytes* bytes) {
    cn_part_defaults(edit->world, kind, bytes);
    bytes->wing.body = body;
    bytes->wing.position = wild_vector(edit->random, 1);
    if (kind == CN_PART_WING) return sizeof bytes->wing;
    bytes->rotor.thrust = (float)awkward_number(edit->random, 100);
    return sizeof bytes->rotor;
}

// Returns its size.
static uint32_t part_def(const Edit* edit, uint32_t kind, PartBytes* bytes) {
    switch (kind) {
    case CN_PART_FORCE:
        cn_force_defaults(edit->world, (uint32_t)random_below(edit->random, CN_FORCE_TYPE_WATER + 2), &bytes->force);
        bytes->force.position = edit->place;
        return sizeof bytes->force;
    case CN_PART_GRAB:
        cn_grab_defaults(&bytes->grab);
        bytes->grab.body = edit->body;
        bytes->grab.point = edit->place;
        return sizeof bytes->grab;
    case CN_PART_CHARACTER:
        cn_character_defaults(edit->world, &bytes->character);
        bytes->character.position = edit->place;
        return sizeof bytes->character;
    case CN_PART_VEHICLE:
        return vehicle_def(edit, edit->body, (uint32_t)random_below(edit->random, MOST_WHEELS + 1), bytes);
    case CN_PART_PARTICIPANT:
        bytes->participant.def = (cn_ParticipantDef){edit->body % 5, sizeof bytes->participant.text, 1, 0};
        memcpy(bytes->participant.text, "a\0b\0cd", sizeof bytes->participant.text);
        return sizeof bytes->participant;
    case CN_PART_ROTOR:
    case CN_PART_WING:
        return mounted_def(edit, kind, edit->body, bytes);
    case CN_PART_ACCELEROMETER:
        bytes->accelerometer = (cn_AccelerometerDef){wild_vector(edit->random, 1), edit->body};
        return sizeof bytes->accelerometer;
    case CN_PART_ROPE:
    case CN_PART_CLOTH:
    case CN_PART_SOFT_BODY:
    case CN_PART_PIN:
        return deformable_def(edit->random, edit->world, kind, edit->place, edit->other, &bytes->deformable);
    case CN_PART_LIQUID:
    case CN_PART_GRAINS:
    case CN_PART_EMITTER:
    case CN_PART_DRAIN:
        return particles_def(edit->random, edit->world, kind, edit->place, edit->other, &bytes->particles);
    case CN_PART_BREAKABLE:
        bytes->breakable = (cn_BreakableDef){edit->body, 100, edit->other % 5, 1, 0.5F, edit->body % 2, {0}};
        return sizeof bytes->breakable;
    default:
        cn_ragdoll_defaults(edit->world, &bytes->ragdoll);
        bytes->ragdoll.position = edit->place;
        return sizeof bytes->ragdoll;
    }
}

// Rarely, the size is wrong too.
static uint32_t spoil_bytes(Random* random, PartBytes* bytes, uint32_t size) {
    spoil(random, bytes, size);
    return random_chance(random, 0.05) ? (uint32_t)random_below(random, sizeof *bytes) : size;
}

static cn_Result create_part(const Edit* edit) {
    PartBytes bytes;
    memset(&bytes, 0, sizeof bytes);
    uint32_t kind = (uint32_t)random_below(edit->random, CN_PART_KIND_COUNT + 1);
    if (kind >= CN_PART_ROPE && cn_world_bodies(edit->world, NULL, 0) > FEW_BODIES) kind = CN_PART_KIND_COUNT;
    uint32_t size = spoil_bytes(edit->random, &bytes, part_def(edit, kind, &bytes));
    return cn_part_create(edit->world, kind, &bytes, size, &(cn_PartId){0});
}

static uint32_t ragdoll_arguments(const Edit* edit, cn_PartId id, const cn_PartInfo* info, uint32_t command,
                                  PartBytes* bytes) {
    if (command == CN_RAGDOLL_COMMAND_SET_STRENGTH) return sizeof(cn_RagdollStrength);
    if (command == CN_RAGDOLL_COMMAND_SET_BONE_STRENGTH) {
        bytes->bone.bone = edit->body % CN_HUMAN_BONES;
        return sizeof bytes->bone;
    }
    REQUIRE(info->body_count <= CN_HUMAN_BONES);
    CHECK_EQUAL(cn_ragdoll_read_pose(edit->world, id, 1, bytes->pose), CN_OK);
    bytes->pose->position = edit->place;
    return (command == CN_RAGDOLL_COMMAND_SET_TARGET_ROOT ? 1 : info->body_count) * sizeof *bytes->pose;
}

static uint32_t participant_arguments(const Edit* edit, uint32_t command, PartBytes* bytes) {
    if (command != CN_PARTICIPANT_COMMAND_WRITE) {
        bytes->faulted = edit->body % 2;
        return sizeof bytes->faulted;
    }
    for (int32_t i = 0; i < COUNT_OF(bytes->written); i++)
        bytes->written[i] =
            i == 0 && random_chance(edit->random, 0.9) ? edit->body % 2 : awkward_number(edit->random, 1);
    return (1 + edit->other % COUNT_OF(bytes->written)) * sizeof(double);
}

// `bytes` starts as four numbers from 0 to 1, which suit many commands. Returns the size.
static uint32_t command_arguments(const Edit* edit, cn_PartId id, const cn_PartInfo* info, uint32_t command,
                                  PartBytes* bytes) {
    static const uint32_t CHARACTER_SIZES[] = {8, 4, sizeof(cn_Position), 12, 4, sizeof(cn_CharacterOptions), 12, 12};
    switch (info->kind) {
    case CN_PART_FORCE:
        bytes->force = ((const cn_Force*)info->data)->def;
        return sizeof bytes->force;
    case CN_PART_GRAB:
        if (command == CN_GRAB_COMMAND_TURN_TO) return sizeof(cn_Quat);
        bytes->position = edit->place;
        return sizeof bytes->position;
    case CN_PART_CHARACTER:
        if (command == CN_CHARACTER_COMMAND_SET_POSITION) bytes->position = edit->place;
        if (command == CN_CHARACTER_COMMAND_SET_OPTIONS)
            bytes->character_options = ((const cn_Character*)info->data)->options;
        return CHARACTER_SIZES[command % COUNT_OF(CHARACTER_SIZES)];
    case CN_PART_VEHICLE:
        if (command == CN_VEHICLE_COMMAND_SET)
            return vehicle_def(edit, info->hosts[0], ((const cn_Vehicle*)info->data)->def.wheel_count, bytes);
        if (command != CN_VEHICLE_COMMAND_GEAR) return sizeof(cn_VehicleInputs);
        bytes->gear = (int32_t)(edit->body % 8) - 1;
        return sizeof bytes->gear;
    case CN_PART_ROTOR:
    case CN_PART_WING:
        return mounted_def(edit, info->kind, info->hosts[0], bytes);
    case CN_PART_ROPE:
    case CN_PART_CLOTH:
    case CN_PART_SOFT_BODY:
    case CN_PART_PIN:
        return deformable_arguments(edit->random, info, command, edit->place, &bytes->deformable);
    case CN_PART_LIQUID:
    case CN_PART_GRAINS:
    case CN_PART_EMITTER:
    case CN_PART_DRAIN:
        return particles_arguments(edit->random, info, command, edit->place, &bytes->particles);
    case CN_PART_RAGDOLL:
        return ragdoll_arguments(edit, id, info, command, bytes);
    default:
        return participant_arguments(edit, command, bytes);
    }
}

static cn_Result command_part(const Edit* edit) {
    static const int32_t COMMAND_COUNTS[CN_PART_KIND_COUNT] = {1, 2, 8, 3, 5, 2, 1, 1, 1, 1, 3, 3, 3, 1, 3, 3, 1, 1};
    cn_PartId id = wild_id(edit->random, edit->world, cn_world_parts);
    cn_PartInfo info;
    if (cn_part_info(edit->world, id, &info) != CN_OK) return cn_part_command(edit->world, id, 0, NULL, 0);
    if (random_chance(edit->random, 0.05)) return cn_part_set_tag(edit->world, id, awkward_number(edit->random, 1));
    uint32_t command = (uint32_t)random_below(edit->random, COMMAND_COUNTS[info.kind]);
    if (random_chance(edit->random, 0.05)) command = awkward_word(edit->random, command);
    PartBytes bytes;
    memset(&bytes, 0, sizeof bytes);
    for (int32_t i = 0; i < COUNT_OF(bytes.numbers); i++) bytes.numbers[i] = (float)random_between(edit->random, 0, 1);
    uint32_t size = spoil_bytes(edit->random, &bytes, command_arguments(edit, id, &info, command, &bytes));
    return cn_part_command(edit->world, id, command, &bytes, size);
}

static cn_Result apply_efforts(const Edit* edit) {
    return wild_efforts(edit->random, edit->world);
}

static Edit draw_edit(Random* random, cn_World* world) {
    Edit edit = {.random = random, .world = world};
    edit.body = wild_id(random, world, cn_world_bodies);
    edit.other = wild_id(random, world, cn_world_bodies);
    edit.place = wild_position(random, world);
    return edit;
}

cn_Result wild_load(Random* random, cn_World* world) {
    static cn_Result (*const LOADS[])(const Edit*) = {load_body, apply_efforts, command_part};
    Edit edit = draw_edit(random, world);
    return LOADS[random_below(random, COUNT_OF(LOADS))](&edit);
}

cn_Result wild_edit(Random* random, cn_World* world, cn_Shape* const shapes[SET_SIZE]) {
    static cn_Result (*const EDITS[])(const Edit*) = {create_body, create_body,  change_body,  change_body,
                                                      change_body, change_world, create_joint, change_joint,
                                                      create_part, command_part, command_part, apply_efforts};
    int32_t kind = random_below(random, COUNT_OF(EDITS));
    Edit edit = draw_edit(random, world);
    edit.shape = shapes[random_below(random, SET_SIZE)];
    return EDITS[kind](&edit);
}

// Follows the commands of scene.js, one a line on standard input, through the C API, and prints what replay.js returns.
// Its argument is the number of threads.
#include <inttypes.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cairn.h"

#define MAX_SHAPES 64
#define MAX_PARTS 64
#define MAX_NUMBERS 2048

typedef struct Command {
    const char* verb;
    uint32_t count;
    double exact[MAX_NUMBERS];
    float rounded[MAX_NUMBERS];
} Command;

typedef struct Replay {
    cn_World* world;
    cn_Shape* shapes[MAX_SHAPES];
    uint32_t shape_count;
    cn_Material materials[MAX_PARTS];
    uint16_t material_indices[MAX_NUMBERS];
    uint32_t material_count;
    cn_ChildDef children[MAX_PARTS];
    uint32_t child_count;
    cn_BodyDef next_body;
    cn_JointId last_joint;
    uint32_t digest;
} Replay;

static void require(bool condition, const char* what) {
    if (condition) return;
    (void)fprintf(stderr, "replay failed at: %s\n", what);
    abort();
}

static void parse(char* line, Command* command) {
    char* rest = NULL;
    memset(command, 0, sizeof *command); // Numbers that are left out are zero.
    command->verb = strtok_r(line, " \n", &rest);
    require(command->verb != NULL, "an empty line");
    for (char* word = strtok_r(NULL, " \n", &rest); word != NULL; word = strtok_r(NULL, " \n", &rest)) {
        require(command->count < MAX_NUMBERS, "a command with too many numbers");
        command->exact[command->count] = strtod(word, NULL);
        command->rounded[command->count] = (float)command->exact[command->count];
        command->count++;
    }
}

static bool is(const Command* command, const char* verb) {
    return strcmp(command->verb, verb) == 0;
}

// FNV-1a over the bytes of a double, lowest first.
static void digest(Replay* replay, double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    for (int shift = 0; shift < 64; shift += 8)
        replay->digest = (replay->digest ^ (uint8_t)(bits >> shift)) * 0x01000193U;
}

static void digest_all(Replay* replay, const double* values, size_t bytes) {
    for (size_t i = 0; i < bytes / sizeof *values; i++) digest(replay, values[i]);
}

static void digest_ids(Replay* replay, const cn_BodyId* (*list)(const cn_World*, uint32_t*)) {
    uint32_t count = 0;
    const cn_BodyId* ids = list(replay->world, &count);
    for (uint32_t i = 0; i < count; i++) digest(replay, ids[i]);
}

static void pre_solve(Replay* replay) {
    uint32_t count = 0;
    cn_PreSolveContact* contacts = cn_world_pre_solve_contacts(replay->world, &count);
    for (uint32_t i = 0; i < count; i++) {
        cn_PreSolveContact* c = &contacts[i];
        double values[] = {c->a, c->b, c->child_a, c->child_b, c->separation, c->speed, c->friction};
        digest_all(replay, values, sizeof values);
        c->enabled = (c->a + c->b) % 3 != 0;
        c->friction = c->static_friction = 0.75F;
        c->restitution = 0.25F;
        c->surface_velocity = (cn_Vec3){0.5F, 0, 0};
    }
}

static cn_Result step(Replay* replay, float dt, uint32_t collision_steps) {
    cn_Result result = cn_world_step(replay->world, dt, collision_steps);
    for (; result == CN_PRE_SOLVE; result = cn_world_resume(replay->world)) pre_solve(replay);
    uint32_t count = 0;
    const cn_ContactEvent* events = cn_world_contact_events(replay->world, &count);
    for (uint32_t i = 0; i < count; i++) {
        const cn_ContactEvent* e = &events[i];
        double values[] = {e->kind,     e->a,          e->b,          e->point.x, e->point.y, e->point.z,
                           e->normal.x, e->normal.y,   e->normal.z,   e->speed,   e->impulse, e->child_a,
                           e->child_b,  e->material_a, e->material_b, e->sensor};
        digest_all(replay, values, sizeof values);
    }
    digest_ids(replay, cn_world_moved);
    digest_ids(replay, cn_world_slept);
    digest_ids(replay, cn_world_broken);
    return result;
}

static cn_Result check(Replay* replay) {
    for (cn_JointId id = 1; id <= replay->last_joint; id++) {
        cn_JointState s;
        if (cn_joint_state(replay->world, id, &s) != CN_OK) continue;
        double values[] = {s.force.x, s.force.y, s.force.z, s.torque.x, s.torque.y, s.torque.z};
        digest_all(replay, values, sizeof values);
    }
    uint32_t hash[2];
    cn_world_hash(replay->world, hash);
    printf("%.0f %08" PRIx32 "%08" PRIx32 " %08" PRIx32 "\n", cn_world_tick(replay->world), hash[0], hash[1],
           replay->digest);
    return CN_OK;
}

static cn_Result create_body(Replay* replay, uint32_t shape) {
    cn_BodyId id = 0;
    cn_Result result = cn_body_create(replay->world, replay->shapes[shape], &replay->next_body, &id);
    cn_body_defaults(replay->world, &replay->next_body);
    return result;
}

static cn_Shape** next_shape(Replay* replay) {
    require(replay->shape_count < MAX_SHAPES, "too many shapes");
    return &replay->shapes[replay->shape_count++];
}

static cn_Result add_material(Replay* replay, const float* f) {
    require(replay->material_count < MAX_PARTS, "too many materials");
    cn_Material* material = &replay->materials[replay->material_count++];
    cn_material_defaults(material);
    material->friction = f[0];
    material->restitution = f[1];
    material->id = (uint32_t)f[2];
    return CN_OK;
}

// Triangles and cells take the materials in turn.
static cn_SurfaceMaterials take_materials(Replay* replay) {
    uint32_t count = replay->material_count;
    if (count == 0) return (cn_SurfaceMaterials){0};
    replay->material_count = 0;
    for (uint32_t i = 0; i < MAX_NUMBERS; i++) replay->material_indices[i] = (uint16_t)(i % count);
    return (cn_SurfaceMaterials){replay->materials, count, replay->material_indices};
}

static cn_Result make_mesh(Replay* replay, const Command* command) {
    cn_MeshDef def = {.vertices = command->rounded + 1,
                      .vertex_count = command->count / 3,
                      .triangle_count = command->count / 9,
                      .materials = take_materials(replay),
                      .double_sided = command->exact[0] != 0};
    return cn_shape_mesh(&def, next_shape(replay));
}

static cn_Result make_height_field(Replay* replay, const Command* command) {
    const float* f = command->rounded;
    uint8_t holes[MAX_NUMBERS];
    for (uint32_t i = 0; i < MAX_NUMBERS; i++) holes[i] = i % (uint32_t)f[1] == 0;
    cn_HeightFieldDef def = {.heights = f + 4,
                             .columns = (uint32_t)f[0],
                             .rows = (command->count - 4) / (uint32_t)f[0],
                             .offset = {f[2], 0, f[2]},
                             .scale = {f[3], 1, f[3]},
                             .holes = holes,
                             .materials = take_materials(replay)};
    return cn_shape_height_field(&def, next_shape(replay));
}

static cn_Result add_child(Replay* replay, const float* f) {
    require(replay->child_count < MAX_PARTS, "too many children");
    replay->children[replay->child_count++] = (cn_ChildDef){.shape = replay->shapes[(uint32_t)f[0]],
                                                            .density = f[1],
                                                            .layer = (int32_t)f[2],
                                                            .position = {f[3], f[4], f[5]},
                                                            .rotation = {f[6], f[7], f[8], f[9]},
                                                            .material = replay->materials[0],
                                                            .has_material = replay->material_count > 0};
    replay->material_count = 0;
    return CN_OK;
}

static cn_Result make_compound(Replay* replay) {
    uint32_t count = replay->child_count;
    replay->child_count = 0;
    return cn_shape_compound(replay->children, count, next_shape(replay));
}

static cn_Result create_joint(Replay* replay, const Command* command) {
    const double* d = command->exact;
    const float* f = command->rounded;
    cn_JointDef def;
    cn_Result result = cn_joint_defaults(replay->world, (uint32_t)d[0], (cn_BodyId)d[1], (cn_BodyId)d[2], &def);
    if (result != CN_OK) return result;
    bool has_direction = f[6] != 0 || f[7] != 0 || f[8] != 0;
    if (has_direction) def.axis = (cn_Vec3){f[6], f[7], f[8]};
    if (def.kind == CN_JOINT_DRIVE) {
        def.options.upright = has_direction;
    } else {
        def.point_a = (cn_Position){d[3], d[4], d[5]};
        def.point_b = (cn_Position){d[9], d[10], d[11]};
    }
    if (def.kind == CN_JOINT_WHEEL) def.suspension_axis = (cn_Vec3){f[9], f[10], f[11]};
    return cn_joint_create(replay->world, &def, &replay->last_joint);
}

static cn_Spring spring_of(float frequency) {
    return frequency > 0 ? (cn_Spring){CN_SPRING_FREQUENCY, frequency, 0.5F} : (cn_Spring){0};
}

static cn_Result set_axis(cn_World* world, const float* f) {
    cn_AxisDef def = {.axis = (uint32_t)f[1],
                      .min = f[2],
                      .max = f[3],
                      .limit_spring = spring_of(f[4]),
                      .friction = f[5],
                      .spring = spring_of(f[6]),
                      .rest = f[7],
                      .motor = spring_of(f[8]),
                      .target = f[9],
                      .target_speed = f[10],
                      .max_force = f[11]};
    if (def.max_force > 0 && def.motor.mode == CN_SPRING_NONE) def.motor.mode = CN_SPRING_RIGID;
    return cn_joint_set_axis(world, (cn_JointId)f[0], &def);
}

static cn_Result change_joint(cn_World* world, const Command* command) {
    const double* d = command->exact;
    const float* f = command->rounded;
    cn_JointOptions options;
    cn_Result result = cn_joint_options(world, (cn_JointId)d[0], &options);
    if (result != CN_OK) return result;
    if (is(command, "pulls")) {
        options.linear = (cn_Pull){.spring = spring_of(f[1]), .max_force = f[3]};
        options.angular = (cn_Pull){.spring = spring_of(f[2]), .max_force = f[4], .friction = f[5]};
    } else if (is(command, "breakAt")) {
        options.break_force = f[1];
        options.break_torque = f[2];
    } else if (is(command, "setTargetPosition")) {
        options.target_position = (cn_Position){d[1], d[2], d[3]};
    } else {
        options.enabled = d[1] != 0;
    }
    return cn_joint_set_options(world, (cn_JointId)d[0], &options);
}

static cn_Result set_option(cn_BodyDef* def, const Command* command) {
    const double* d = command->exact;
    const float* f = command->rounded;
    cn_Vec3 vector = {f[0], f[1], f[2]};
    uint8_t axes = (uint8_t)((d[0] != 0) | (d[1] != 0) << 1 | (d[2] != 0) << 2);
    cn_BodyOptions* options = &def->options;
    if (is(command, "position")) {
        def->position = (cn_Position){d[0], d[1], d[2]};
    } else if (is(command, "rotation")) {
        def->rotation = (cn_Quat){f[0], f[1], f[2], f[3]};
    } else if (is(command, "velocity")) {
        def->velocity = vector;
    } else if (is(command, "angularVelocity")) {
        def->angular_velocity = vector;
    } else if (is(command, "surfaceVelocity")) {
        options->material.surface_velocity = vector;
    } else if (is(command, "friction")) {
        options->material.friction = f[0];
    } else if (is(command, "restitution")) {
        options->material.restitution = f[0];
    } else if (is(command, "rollingResistance")) {
        options->material.rolling_resistance = f[0];
    } else if (is(command, "motion")) {
        options->motion = (uint8_t)d[0];
    } else if (is(command, "layer")) {
        options->layer = (uint8_t)d[0];
    } else if (is(command, "lockPosition")) {
        options->lock_position = axes;
    } else if (is(command, "lockRotation")) {
        options->lock_rotation = axes;
    } else if (is(command, "events")) {
        options->events = d[0] != 0;
    } else if (is(command, "persistedEvents")) {
        options->persisted_events = d[0] != 0;
    } else if (is(command, "sensor")) {
        options->sensor = d[0] != 0;
    } else if (is(command, "continuous")) {
        options->continuous = d[0] != 0;
    } else if (is(command, "preSolve")) {
        options->pre_solve = d[0] != 0;
    } else if (is(command, "oneWay")) {
        options->one_way = vector;
    } else {
        return CN_INVALID_ARGUMENT;
    }
    return CN_OK;
}

static cn_Result describe(Replay* replay, const Command* command) {
    const float* f = command->rounded;
    if (is(command, "sphere")) return cn_shape_sphere(f[0], next_shape(replay));
    if (is(command, "capsule")) return cn_shape_capsule(f[0], f[1], next_shape(replay));
    if (is(command, "box")) return cn_shape_box(f[0], f[1], f[2], f[3], next_shape(replay));
    if (is(command, "cylinder")) return cn_shape_cylinder(f[0], f[1], f[2], next_shape(replay));
    if (is(command, "cone")) return cn_shape_cone(f[0], f[1], f[2], next_shape(replay));
    if (is(command, "hull")) return cn_shape_hull(f + 1, command->count / 3, f[0], next_shape(replay));
    if (is(command, "plane")) return cn_shape_plane(next_shape(replay));
    if (is(command, "scaled"))
        return cn_shape_scaled(replay->shapes[(uint32_t)f[0]], f[1], f[2], f[3], next_shape(replay));
    if (is(command, "material")) return add_material(replay, f);
    if (is(command, "mesh")) return make_mesh(replay, command);
    if (is(command, "heightField")) return make_height_field(replay, command);
    if (is(command, "child")) return add_child(replay, f);
    if (is(command, "compound")) return make_compound(replay);
    return set_option(&replay->next_body, command);
}

static cn_Result follow(Replay* replay, const Command* command) {
    cn_World* world = replay->world;
    const double* d = command->exact;
    const float* f = command->rounded;
    cn_Position position = {d[1], d[2], d[3]};
    cn_Quat rotation = {f[4], f[5], f[6], f[7]};
    if (is(command, "body")) return create_body(replay, (uint32_t)d[0]);
    if (is(command, "destroy")) return cn_body_destroy(world, (cn_BodyId)d[0]);
    if (is(command, "moveTo")) return cn_body_move_to(world, (cn_BodyId)d[0], &position, &rotation, f[8]);
    if (is(command, "applyImpulse")) return cn_body_apply_impulse(world, (cn_BodyId)d[0], f[1], f[2], f[3], NULL);
    if (is(command, "setPosition")) return cn_body_set_transform(world, (cn_BodyId)d[0], &position, NULL);
    if (is(command, "setShape")) return cn_body_set_shape(world, (cn_BodyId)d[0], replay->shapes[(uint32_t)d[1]]);
    if (is(command, "setBodiesCollide"))
        return cn_world_set_bodies_collide(world, (cn_BodyId)d[0], (cn_BodyId)d[1], d[2] != 0);
    if (is(command, "setGravity")) return cn_world_set_gravity(world, f[0], f[1], f[2]);
    if (is(command, "setLayersCollide")) {
        return cn_world_set_layers_collide(world, (uint32_t)d[0], (uint32_t)d[1], d[2] != 0);
    }
    if (is(command, "joint")) return create_joint(replay, command);
    if (is(command, "axis")) return set_axis(world, f);
    if (is(command, "destroyJoint")) return cn_joint_destroy(world, (cn_JointId)d[0]);
    if (is(command, "pulls") || is(command, "breakAt") || is(command, "setTargetPosition") || is(command, "setEnabled"))
        return change_joint(world, command);
    if (is(command, "step")) return step(replay, f[0], (uint32_t)d[1]);
    if (is(command, "check")) return check(replay);
    return describe(replay, command);
}

int main(int argc, char** argv) {
    require(argc == 2, "the arguments, which must be the number of threads");
    Replay replay = {.digest = 0x811c9dc5U};
    cn_WorldDef def;
    cn_world_defaults(1, &def);
    def.threads = (uint32_t)strtoul(argv[1], NULL, 10);
    require(cn_world_create(&def, &replay.world) == CN_OK, "making the world");
    require(cn_workers_started() == def.threads - 1, "starting workers");
    while (cn_workers_joined() < cn_workers_started()) sched_yield();
    cn_body_defaults(replay.world, &replay.next_body);

    Command command = {0};
    char* line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 0) {
        parse(line, &command);
        require(follow(&replay, &command) == CN_OK, command.verb);
    }

    free(line);
    cn_world_destroy(replay.world);
    for (uint32_t i = 0; i < replay.shape_count; i++) cn_shape_release(replay.shapes[i]);
    return 0;
}

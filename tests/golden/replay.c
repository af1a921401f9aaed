// Follows the commands of scene.js, one a line on standard input, through the C API, and prints what replay.js returns.
// Its argument is the number of threads.
#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cairn.h"

#define MAX_SHAPES 64
#define MAX_NUMBERS 1024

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
    cn_BodyDef next_body;
    uint32_t digest;
} Replay;

static void require(bool condition, const char* what) {
    if (condition) return;
    (void)fprintf(stderr, "replay failed at: %s\n", what);
    abort();
}

static void parse(char* line, Command* command) {
    char* rest = NULL;
    command->verb = strtok_r(line, " \n", &rest);
    require(command->verb != NULL, "an empty line");
    command->count = 0;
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

static void digest_ids(Replay* replay, const cn_BodyId* (*list)(const cn_World*, uint32_t*)) {
    uint32_t count = 0;
    const cn_BodyId* ids = list(replay->world, &count);
    for (uint32_t i = 0; i < count; i++) digest(replay, ids[i]);
}

static cn_Result step(Replay* replay, float dt, uint32_t collision_steps) {
    cn_Result result = cn_world_step(replay->world, dt, collision_steps);
    uint32_t count = 0;
    const cn_ContactEvent* events = cn_world_contact_events(replay->world, &count);
    for (uint32_t i = 0; i < count; i++) {
        const cn_ContactEvent* e = &events[i];
        double values[] = {e->kind,     e->a,        e->b,        e->point.x, e->point.y, e->point.z,
                           e->normal.x, e->normal.y, e->normal.z, e->speed,   e->impulse};
        for (size_t k = 0; k < sizeof values / sizeof *values; k++) digest(replay, values[k]);
    }
    digest_ids(replay, cn_world_moved);
    digest_ids(replay, cn_world_slept);
    return result;
}

static cn_Result check(const Replay* replay) {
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
    } else {
        return CN_INVALID_ARGUMENT;
    }
    return CN_OK;
}

static cn_Result follow(Replay* replay, const Command* command) {
    cn_World* world = replay->world;
    const double* d = command->exact;
    const float* f = command->rounded;
    cn_Position position = {d[1], d[2], d[3]};
    cn_Quat rotation = {f[4], f[5], f[6], f[7]};
    if (is(command, "sphere")) return cn_shape_sphere(f[0], next_shape(replay));
    if (is(command, "capsule")) return cn_shape_capsule(f[0], f[1], next_shape(replay));
    if (is(command, "box")) return cn_shape_box(f[0], f[1], f[2], 0, next_shape(replay));
    if (is(command, "hull")) return cn_shape_hull(f, command->count / 3, 0, next_shape(replay));
    if (is(command, "body")) return create_body(replay, (uint32_t)d[0]);
    if (is(command, "destroy")) return cn_body_destroy(world, (cn_BodyId)d[0]);
    if (is(command, "moveTo")) return cn_body_move_to(world, (cn_BodyId)d[0], &position, &rotation, f[8]);
    if (is(command, "applyImpulse")) return cn_body_apply_impulse(world, (cn_BodyId)d[0], f[1], f[2], f[3], NULL);
    if (is(command, "setPosition")) return cn_body_set_transform(world, (cn_BodyId)d[0], &position, NULL);
    if (is(command, "setGravity")) return cn_world_set_gravity(world, f[0], f[1], f[2]);
    if (is(command, "setLayersCollide")) {
        return cn_world_set_layers_collide(world, (uint32_t)d[0], (uint32_t)d[1], d[2] != 0);
    }
    if (is(command, "step")) return step(replay, f[0], (uint32_t)d[1]);
    if (is(command, "check")) return check(replay);
    return set_option(&replay->next_body, command);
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

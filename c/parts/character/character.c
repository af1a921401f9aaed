// The PartKind of characters: creation, and the commands between steps.
#define CN_OPTIMIZE_FOR_SIZE

#include "parts/character/ground_contact.h"
#include "parts/character/passes.h"
#include "parts/character/stepping.h"
#include "parts/forces/gravity.h"
#include "query/search.h"
#include "world/bodies/arguments.h"
#include "world/bodies/bodies.h"
#include "world/bodies/differences.h"
#include "world/deformables/following.h"
#include "world/islands/islands.h"

// A guard against rounding. Stored vectors are shortened to CN_MAX_RATE and then rounded, so the check allows more.
#define MOST_STORED (2 * CN_MAX_RATE)

// In radians. A smaller change of `up` is ignored, or rounding would keep awake a character that stands on a planet.
// Test: physics/character-up "sleeps".
#define LEAST_TILT 1e-5F

static const FloatRule STATE_RULES[] = {
    FLOAT_RULE(cn_Character, wanted, surface_velocity, -MOST_STORED, MOST_STORED),
    FLOAT_RULE(cn_Character, wanted.y, wanted.y, 0, 0),
    FLOAT_RULE(cn_Character, walk.y, walk.y, 0, 0),
    FLOAT_RULE(cn_Character, ground_normal, ground_normal, -2, 2),
};

void cn_character_defaults(const cn_World* world, cn_CharacterDef* def) {
    schema_defaults(&CHARACTER_DEF_SCHEMA, world->settings.length_unit, def);
    // At the smallest length unit the default radius is clamped up to CN_MIN_SIZE, so the height must be raised to
    // match.
    def->height = max_f(def->height, 6 * CN_MIN_SIZE);
    def->up = vec3d_round(world_up(world));
}

static bool height_is_possible(float radius, float height) {
    return arg_in_range("height", height, 2 * radius, CN_MAX_SIZE);
}

static bool check(const PartHeader* head, const void* data) {
    const cn_Character* character = data;
    if (head->size != sizeof *character) return false;
    cn_CharacterOptions options = character->options;
    return head->hosts[0] != 0 && head->bodies.count == 1 && schema_check(&CHARACTER_OPTIONS_SCHEMA, &options) &&
           character->radius >= CN_MIN_SIZE && FOLLOWS_RULES(character, STATE_RULES) &&
           height_is_possible(character->radius, character->height) && character->ground != head->hosts[0] &&
           character->ground_state <= CN_GROUND_STATE_IN_AIR && character->placed <= 1 && axes_are_valid(character);
}

static Position middle_above(Position feet, const cn_Character* character) {
    return vec3d_add_scaled(feet, vec3_widen(character->up), 0.5 * character->height);
}

static Quat rotation_of(const cn_Character* character) {
    CharacterAxes axes = axes_of(character);
    return axes.turned ? quat_from_mat3(&axes.matrix) : QUAT_IDENTITY;
}

static Mover mover_between_steps(World* world, int32_t slot, const cn_Character* character) {
    query_prepare(world, 1);
    return mover_make(world, slot, character);
}

// Finds the ground at once for a character that was put somewhere, so that it can jump before its next step.
static void mark_placed(World* world, int32_t slot, cn_Character* character) {
    Mover mover = mover_between_steps(world, slot, character);
    Vec3 landed = {0};
    GroundContact ground_contact = ground_contact_find(&mover, &landed, 0);
    ground_contact_store(&mover, &ground_contact, vec3(0, 0, 0), character);
    axes_ground_to_world(&mover.axes, character);
    character->placed = true;
}

static cn_Result create(World* world, GamePart* part, void* bytes, uint32_t size) {
    cn_CharacterDef* def = bytes;
    if (!part_size_is(size, sizeof *def) || !schema_check(&CHARACTER_DEF_SCHEMA, def) ||
        !height_is_possible(def->radius, def->height))
        return CN_INVALID_ARGUMENT;
    cn_Character made = {
        .options = def->options, .radius = def->radius, .height = def->height, .across = {1, 0, 0}, .up = {0, 1, 0}};
    axes_tilt(&made, def->up);
    cn_BodyDef body;
    body_def_defaults(world->settings.length_unit, &body);
    body.position = middle_above(def->position, &made);
    body.rotation = rotation_of(&made);
    body.options.material.friction = body.options.linear_damping = 0;
    body.options.mass = def->mass;
    body.options.layer = def->layer;
    body.options.lock_rotation = 7;
    body.options.events = def->events;
    if (!body_def_check(&body)) return CN_INVALID_ARGUMENT;

    cn_Character* character = part_allocate(world, part, sizeof *character);
    Shape* capsule;
    if (character == NULL || cn_shape_capsule(0.5F * def->height - def->radius, def->radius, &capsule) != CN_OK)
        return CN_OUT_OF_MEMORY;
    int32_t slot = body_create(world, capsule, &body);
    cn_shape_release(capsule);
    if (slot == NONE) return CN_OUT_OF_MEMORY;
    part->head.hosts[0] = world->bodies.last_id;
    *character = made;
    mark_placed(world, slot, character);
    return CN_OK;
}

static cn_Result walk(World* world, int32_t slot, cn_Character* character, Vec3 wanted) {
    if (!arg_vector("", wanted, CN_MAX_RATE)) return CN_INVALID_ARGUMENT;
    CharacterAxes axes = axes_of(character);
    // Rounding leaves a little of a velocity that is all along `up`, and that would keep the character awake.
    Vec3 level = flattened(axes_from_world(&axes, wanted));
    wanted = vec3_length(level) < LEAST_TILT * vec3_length(wanted) ? vec3(0, 0, 0) : level;
    if (!vec3_is_zero(wanted)) body_wake(world, slot);
    character->wanted = vec3_add(wanted, vec3(0, 0, 0));
    return CN_OK;
}

// The upward speed of running uphill is added to a jump, or the character might never leave the slope.
static cn_Result jump(World* world, int32_t slot, cn_Character* character, float speed) {
    if (!arg_in_range("speed", speed, 0, CN_MAX_RATE)) return CN_INVALID_ARGUMENT;
    if (character->ground_state != CN_GROUND_STATE_ON_GROUND || speed == 0) return CN_OK;
    BodyState state = world->bodies.states.data[slot];
    CharacterAxes axes = axes_of(character);
    Vec3 velocity = axes_from_world(&axes, state.velocity);
    velocity.y = max_f(velocity.y, vec3_dot(character->ground_velocity, character->up)) + speed;
    body_set_velocities(world, slot, axes_to_world(&axes, velocity), state.angular_velocity);
    ground_contact_store(NULL, &NO_GROUND_CONTACT, vec3(0, 0, 0), character);
    return CN_OK;
}

static cn_Result set_position(World* world, int32_t slot, cn_Character* character, Position feet) {
    Position middle = middle_above(feet, character);
    if (!arg_position("position", &middle)) return CN_INVALID_ARGUMENT;
    body_teleport_with_attached(world, slot, middle, world->bodies.states.data[slot].rotation);
    mark_placed(world, slot, character);
    return CN_OK;
}

static cn_Result set_velocity(World* world, int32_t slot, cn_Character* character, Vec3 velocity) {
    if (!arg_vector("", velocity, CN_MAX_RATE)) return CN_INVALID_ARGUMENT;
    const BodyState* state = &world->bodies.states.data[slot];
    CharacterAxes axes = axes_of(character);
    character->walk = walk_after_change(character->walk, axes_from_world(&axes, vec3_sub(velocity, state->velocity)));
    body_set_velocities(world, slot, velocity, state->angular_velocity);
    return CN_OK;
}

// False, with nothing changed, when memory has run out.
static bool give_capsule(World* world, int32_t slot, float radius, float height) {
    Shape* capsule;
    if (cn_shape_capsule(0.5F * height - radius, radius, &capsule) != CN_OK) return false;
    bool reshaped = body_set_shape(world, slot, capsule);
    cn_shape_release(capsule);
    return reshaped;
}

// Moves the middle of the capsule against its feet. The history is shifted and kept, so poses still blend across the
// change.
static void shift_middle(World* world, int32_t slot, cn_Character* character, Vec3d shift, Quat rotation) {
    History history = world->bodies.histories.data[slot];
    history.position = position_limited(vec3d_add(history.position, shift));
    history.rotation = rotation;
    body_teleport(world, slot, position_limited(vec3d_add(world->bodies.states.data[slot].position, shift)), rotation);
    world->bodies.histories.data[slot] = history;
    if (character->ground != 0)
        character->ground_point = shortened(vec3_sub(character->ground_point, vec3d_round(shift)), CN_MAX_RATE);
}

// On the ground the capsule turns about the middle of its round foot, which so keeps its touch. Past a quarter turn the
// head is the lower end, and the capsule is raised to keep that out of the ground.
static cn_Result set_up(World* world, int32_t slot, cn_Character* character, Vec3 up) {
    if (!arg_direction("up", &up)) return CN_INVALID_ARGUMENT;
    Vec3 before = character->up;
    float tilt = vec3_length(vec3_sub(up, before));
    if (tilt < LEAST_TILT) return CN_OK;
    axes_tilt(character, up);
    float half = 0.5F * character->height - character->radius;
    Vec3 swing = vec3_add_scaled(character->up, before, 2 * max_f(-vec3_dot(up, before), 0) - 1);
    Vec3d shift = vec3d_scale(vec3_widen(swing), character->ground_state == CN_GROUND_STATE_IN_AIR ? 0 : half);
    shift_middle(world, slot, character, shift, rotation_of(character));
    // The next step's slide takes up a swing of the head that is shorter than an increment.
    if (tilt * character->height > INCREMENT_RADII * character->radius) mark_placed(world, slot, character);
    return CN_OK;
}

static cn_Result set_height(World* world, int32_t slot, cn_Character* character, float height) {
    if (!height_is_possible(character->radius, height)) return CN_INVALID_ARGUMENT;
    if (height == character->height) return CN_OK;
    float growth = height - character->height;
    if (growth > 0) {
        Mover mover = mover_between_steps(world, slot, character);
        MoverTouch above = mover_sweep(&mover, vec3(0, 0, 0), growth);
        if (above.slot != NONE && (above.gap == 0 || above.gap < growth - EXACT_RADII * mover.radius)) return CN_OK;
    }
    if (!give_capsule(world, slot, character->radius, height)) return CN_OUT_OF_MEMORY;

    Vec3d rise = vec3d_scale(vec3_widen(character->up), 0.5 * ((double)height - character->height));
    shift_middle(world, slot, character, rise, world->bodies.states.data[slot].rotation);
    character->height = height;
    return CN_OK;
}

static cn_Result command(World* world, GamePart* part, uint32_t which, void* arguments, uint32_t size) {
    static const uint8_t SIZES[] = {[CN_CHARACTER_COMMAND_MOVE] = 2 * sizeof(float),
                                    [CN_CHARACTER_COMMAND_JUMP] = sizeof(float),
                                    [CN_CHARACTER_COMMAND_SET_POSITION] = sizeof(Position),
                                    [CN_CHARACTER_COMMAND_SET_VELOCITY] = sizeof(Vec3),
                                    [CN_CHARACTER_COMMAND_SET_HEIGHT] = sizeof(float),
                                    [CN_CHARACTER_COMMAND_SET_OPTIONS] = sizeof(cn_CharacterOptions),
                                    [CN_CHARACTER_COMMAND_WALK] = sizeof(Vec3),
                                    [CN_CHARACTER_COMMAND_SET_UP] = sizeof(Vec3)};
    if (!part_command_is_below(which, sizeof SIZES) || !part_size_is(size, SIZES[which])) return CN_INVALID_ARGUMENT;
    cn_Character* character = part_data(world, part);
    int32_t slot = part_host(world, part, 0);
    const float* numbers = arguments;
    switch (which) {
    case CN_CHARACTER_COMMAND_MOVE:
        return walk(world, slot, character, vec3(numbers[0], 0, numbers[1]));
    case CN_CHARACTER_COMMAND_WALK:
        return walk(world, slot, character, *(const Vec3*)arguments);
    case CN_CHARACTER_COMMAND_SET_UP:
        return set_up(world, slot, character, *(const Vec3*)arguments);
    case CN_CHARACTER_COMMAND_JUMP:
        return jump(world, slot, character, numbers[0]);
    case CN_CHARACTER_COMMAND_SET_POSITION:
        return set_position(world, slot, character, *(const Position*)arguments);
    case CN_CHARACTER_COMMAND_SET_VELOCITY:
        return set_velocity(world, slot, character, *(const Vec3*)arguments);
    case CN_CHARACTER_COMMAND_SET_HEIGHT:
        return set_height(world, slot, character, numbers[0]);
    default:
        if (!schema_check(&CHARACTER_OPTIONS_SCHEMA, arguments)) return CN_INVALID_ARGUMENT;
        if (bytes_differ(arguments, (const char*)&character->options, size)) body_wake(world, slot);
        memcpy(&character->options, arguments, size);
        return CN_OK;
    }
}

static bool switched(World* world, GamePart* part) {
    int32_t slot = part_host(world, part, 0);
    cn_BodyOptions options = world->bodies.records.data[slot].options;
    options.enabled = part->head.enabled;
    if (!body_set_options(world, slot, &options)) return false;
    if (options.enabled) mark_placed(world, slot, part_data(world, part));
    return true;
}

static float reach(const World* world, const GamePart* part) {
    const cn_Character* character = part_data(world, part);
    return max_f(character->options.step_height, character->options.snap_distance) + character->radius;
}

static cn_BodyId* named_body(void* data, uint32_t i) {
    return i == 0 ? &((cn_Character*)data)->ground : NULL;
}

static bool reshape(World* world, GamePart* part, const void* data) {
    const cn_Character* own = part_data(world, part);
    const cn_Character* next = data;
    return (own->radius == next->radius && own->height == next->height) ||
           give_capsule(world, part_host(world, part, 0), next->radius, next->height);
}

// Ground that was not found may be built of other shapes here, and the character stands on that as well.
static void arrived(World* world, GamePart* part) {
    cn_Character* character = part_data(world, part);
    if (character->ground != 0 || character->ground_state == CN_GROUND_STATE_IN_AIR) return;
    bool placed = character->placed;
    mark_placed(world, part_host(world, part, 0), character);
    character->placed = placed;
}

#define FOOTING offsetof(cn_Character, ground_normal)
#define FOOTING_SIZE (offsetof(cn_Character, placed) - FOOTING)
_Static_assert(FOOTING_SIZE <= MOST_FOOTING, "a ground's state has room for it");

const PartKind CHARACTER_KIND = {
    .create = create,
    .command = command,
    .check = check,
    .switched = switched,
    .reach = reach,
    .transfer = {.named_body = named_body,
                 .reshape = reshape,
                 .arrived = arrived,
                 .footing = FOOTING,
                 .footing_size = FOOTING_SIZE},
    .hooks = {[PARTS_BEFORE_SOLVE] = characters_before_solve, [PARTS_AFTER_SOLVE] = characters_after_solve},
    .def = {.head = &CHARACTER_DEF_SCHEMA},
    .data = {.head = &CHARACTER_SCHEMA},
    .settings = {.head = &CHARACTER_OPTIONS_SCHEMA},
    .set_command = CN_CHARACTER_COMMAND_SET_OPTIONS,
};

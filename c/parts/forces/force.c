// The PartKind of forces: creation, commands, waking and the hooks.
#define CN_OPTIMIZE_FOR_SIZE

#include "base/hash.h"
#include "parts/forces/field_loads.h"
#include "parts/forces/point_fields.h"
#include "world/bodies/arguments.h"
#include "world/bodies/differences.h"
#include "world/islands/islands.h"
#include "world/joints/frames.h"

// In seconds at the sleep speed, and in radians. A force wakes its bodies once its anchor has moved or turned this far.
// With much more, bodies would sleep on in a field that has moved. With none, an anchor's jitter would keep them awake.
// Test: physics/forces "an anchor carries and turns its force".
#define ANCHOR_MOVE_TIME 0.05
#define ANCHOR_TURN 2e-3F

// In bounded forces. Above this many, building a tree of the awake bodies is cheaper than having each force test every
// body, which is quadratic. It changes no result.
// Benchmark: growth "bodies that each have a force region".
#define FEW_REGIONS 48

void cn_force_defaults(const cn_World* world, uint32_t type, cn_ForceDef* def) {
    schema_defaults(&FORCE_DEF_SCHEMA, world->settings.length_unit, def);
    def->type = type;
    if (type == CN_FORCE_TYPE_WATER) {
        def->damping = 2;
        def->direction = vec3(1, 0, 0);
    }
    if (type == CN_FORCE_TYPE_GRAVITY) def->falloff = CN_FALLOFF_INVERSE_SQUARE;
    if (type == CN_FORCE_TYPE_DRAG || type == CN_FORCE_TYPE_WIND) def->per = CN_PER_AREA;
    if (type < CN_FORCE_TYPE_SPRING) def->per = CN_PER_MASS;
}

// Checks a def, and also normalises its rotation and direction.
static bool def_check(cn_ForceDef* def) {
    bool spring = def->type == CN_FORCE_TYPE_SPRING;
    if (spring) def->velocity = vec3(0, 0, 0);
    if (spring || def->type == CN_FORCE_TYPE_WATER) def->falloff = CN_FALLOFF_NONE;
    return schema_check(&FORCE_DEF_SCHEMA, def) &&
           arg_holds(!spring || def->anchor == 0 || def->listed, "anchor",
                     "is given, and a spring with an anchor needs a list of bodies");
}

static bool ids_rise(const cn_BodyId* ids, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (ids[i] <= (i == 0 ? 0 : ids[i - 1])) return false;
    }
    return true;
}

static void wake(World* world, GamePart* part) {
    cn_Force* force = part_data(world, part);
    ForceField field = field_of(world, part, 0);
    force->woke_at = body_or_world_state(world, field.anchor)->position;
    force->woke_turned = body_or_world_state(world, field.anchor)->rotation;
    field_wake(world, &field);
}

static cn_Result create(World* world, GamePart* part, void* bytes, uint32_t size) {
    cn_ForceDef* def = bytes;
    if (!arg_in_range("size", size, sizeof *def, INT32_MAX) || !part_size_is(size, size - size % sizeof(cn_BodyId)) ||
        !def_check(def))
        return CN_INVALID_ARGUMENT;
    const cn_BodyId* ids = (const cn_BodyId*)(def + 1);
    uint32_t count = (size - sizeof *def) / sizeof *ids;
    if (!arg_holds(count == 0 || def->listed, "listed", "must be 1 if ids follow") ||
        !arg_holds(ids_rise(ids, count), "def", "must be followed by ids in rising order"))
        return CN_INVALID_ARGUMENT;
    for (uint32_t i = 0; i < count; i++) {
        if (id_map_find(&world->bodies.ids, ids[i]) == NONE) return CN_UNKNOWN_BODY;
    }
    if (def->anchor != 0 && id_map_find(&world->bodies.ids, def->anchor) == NONE) return CN_UNKNOWN_BODY;
    cn_Force* force = part_allocate(world, part, sizeof *force + (count + count % 2) * sizeof *ids);
    if (force == NULL) return CN_OUT_OF_MEMORY;
    force->def = *def;
    memcpy(force + 1, ids, count * sizeof *ids);
    part->head.hosts[0] = def->anchor;
    wake(world, part);
    return CN_OK;
}

static cn_Result command(World* world, GamePart* part, uint32_t which, void* arguments, uint32_t size) {
    cn_ForceDef* own = part_data(world, part);
    cn_ForceDef* def = arguments;
    if (!part_command_is_below(which, CN_FORCE_COMMAND_SET + 1) || !part_size_is(size, sizeof *def) ||
        !def_check(def) ||
        !arg_holds(!SPAN_DIFFERS(cn_ForceDef, own, def, type, listed), "type",
                   "cannot change, nor can anchor or listed"))
        return CN_INVALID_ARGUMENT;
    if (!STRUCTS_DIFFER(own, def)) return CN_OK;
    // Wake the bodies in the old field, and then those in the new one.
    if (part->head.enabled) wake(world, part);
    *own = *def;
    if (part->head.enabled) wake(world, part);
    return CN_OK;
}

static bool check(const PartHeader* head, const void* data) {
    const cn_Force* force = data;
    if (head->size < sizeof *force) return false;
    const cn_BodyId* ids = (const cn_BodyId*)(force + 1);
    uint32_t count = (head->size - sizeof *force) / sizeof *ids;
    cn_ForceDef def = force->def;
    return def_check(&def) && !STRUCTS_DIFFER(&def, &force->def) && vec3d_length(force->woke_at) <= MOST_COORDINATE &&
           fabsf(quat_dot(force->woke_turned, force->woke_turned) - 1) < 1e-3F && head->hosts[0] == def.anchor &&
           (count == 0 || (def.listed && ids_rise(ids, count - (ids[count - 1] == 0))));
}

static bool switched(World* world, GamePart* part) {
    wake(world, part);
    return true;
}

static void destroy(World* world, GamePart* part) {
    if (part->head.enabled) wake(world, part);
}

static bool anchor_has_moved(const World* world, const cn_Force* force, int32_t anchor) {
    const BodyState* state = &world->bodies.states.data[anchor];
    Quat turn = quat_mul(state->rotation, quat_conjugate(force->woke_turned));
    return !(vec3d_length(vec3d_sub(state->position, force->woke_at)) <=
                 ANCHOR_MOVE_TIME * world->settings.sleep_speed &&
             vec3_within(quat_vector(turn), ANCHOR_TURN / 2));
}

// Wakes the bodies in the field's previous place, since the force may have been holding them up.
static void wake_where_it_was(World* world, const GamePart* part) {
    const cn_Force* force = part_data(world, part);
    ForceField field = field_of(world, part, 0);
    field_place(&field, &(BodyState){.position = force->woke_at, .rotation = force->woke_turned});
    field_wake(world, &field);
}

// A spring does not join islands, so a moving body at either end must wake the other end.
static bool pulls_on_anchor(const World* world, const GamePart* part) {
    ForceField field = field_of(world, part, 0);
    for (int32_t i = 0; i < field.id_count; i++) {
        int32_t slot = id_map_find(&world->bodies.ids, field.ids[i]);
        if (!field_accepts(world, &field, slot) || !body_is_awake(world, slot)) continue;
        const BodyState* state = &world->bodies.states.data[slot];
        if (vec3_length(state->velocity) + vec3_length(state->angular_velocity) * vec3_length(field.def->point) >
            body_sleep_speed(world, slot))
            return true;
    }
    return false;
}

static bool follow_anchors(World* world, PartBatch batch) {
    for (int32_t i = 0; i < batch.count; i++) {
        GamePart* part = part_in(world, batch, i);
        int32_t anchor = part_host(world, part, 0);
        if (anchor == NONE) continue;
        const cn_Force* force = part_data(world, part);
        if (anchor_has_moved(world, force, anchor)) {
            wake_where_it_was(world, part);
            wake(world, part);
        }
        if (force->def.type == CN_FORCE_TYPE_SPRING && body_is_dynamic(world, anchor) && pulls_on_anchor(world, part))
            body_wake(world, anchor);
    }
    return true;
}

// Plain fields come first, then springs and water, and drags last, since an implicit load allows only for the loads
// that were added before it.
static int32_t load_order_of(const cn_ForceDef* def) {
    return def->type < CN_FORCE_TYPE_SPRING                                        ? 0
           : def->type == CN_FORCE_TYPE_SPRING || def->type == CN_FORCE_TYPE_WATER ? 1
                                                                                   : 2;
}

static bool add_loads(World* world, PartBatch batch) {
    if (world->awake.bodies.count == 0) return true;
    int32_t regions = 0;
    for (int32_t i = 0; i < batch.count; i++) {
        const cn_ForceDef* def = part_data(world, part_in(world, batch, i));
        regions += !def->listed && force_is_bounded(def);
    }
    GravityFields gravity = gravity_fields(world);
    Neighbors neighbors = {0};
    if (regions > FEW_REGIONS && !neighbors_build(world, field_look_ahead(world), &neighbors)) return false;
    for (int32_t order = 0; order < 3; order++) {
        for (int32_t i = 0; i < batch.count; i++) {
            const GamePart* part = part_in(world, batch, i);
            if (load_order_of(part_data(world, part)) == order) field_add_loads(world, part, &neighbors, gravity);
        }
    }
    memory_free(neighbors.nodes);
    for (int32_t i = 0; i < batch.count && world->work.deformables.active.count > 0; i++) {
        if (!field_load_points(world, part_in(world, batch, i), gravity)) return false;
    }
    return true;
}

static bool run_waves(World* world, PartBatch batch) {
    for (int32_t i = 0; i < batch.count; i++) {
        cn_ForceDef* def = part_data(world, part_in(world, batch, i));
        if (def->wave_height > 0) def->wave_time += world->dt;
    }
    return true;
}

// A force whose anchor has moved is about to wake the bodies of its last place too, which may be anywhere.
static PartScope scope(const World* world, const GamePart* part) {
    ForceField field = field_of(world, part, 0);
    if (field.anchor != NONE && anchor_has_moved(world, part_data(world, part), field.anchor)) field.reach = EVERYWHERE;
    return (PartScope){field.def->listed ? field.ids : NULL, field.id_count, field.bounded && field.anchor == NONE,
                       box_placed(box_padded((Box){f4(0), f4(0)}, (float)field.reach), field.position)};
}

static void catch_up(World* world, GamePart* part, const void* stepped) {
    cn_Force* force = part_data(world, part);
    if (!bytes_differ(stepped, (const char*)force, sizeof *force)) return;
    wake_where_it_was(world, part);
    memcpy(force, stepped, sizeof *force);
    wake_where_it_was(world, part);
}

// A force that names bodies is no rule, since a peer without them could not make it. Adding zero turns -0 into 0.
static uint64_t hash_rule(const void* data) {
    cn_ForceDef def = *(const cn_ForceDef*)data;
    if (def.anchor != 0 || def.listed) return 0;
    def.position = vec3d_add(def.position, vec3d(0, 0, 0));
    def.wave_time = 0;
    def.wave_height += 0.0F;
    def.choppiness += 0.0F;
    for (size_t at = offsetof(cn_ForceDef, rotation); at < offsetof(cn_ForceDef, falloff); at += sizeof(float))
        *(float*)((char*)&def + at) += 0.0F;
    return hash_words(HASH_SEED, &def, sizeof def / 4);
}

const PartKind FORCE_KIND = {
    .create = create,
    .command = command,
    .check = check,
    .switched = switched,
    .destroy = destroy,
    .draw = field_draw,
    .scope = scope,
    .catch_up = catch_up,
    .hash_rule = hash_rule,
    .hooks =
        {[PARTS_BEFORE_COLLISION] = follow_anchors, [PARTS_BEFORE_SOLVE] = add_loads, [PARTS_AFTER_SOLVE] = run_waves},
    .def = {.head = &FORCE_DEF_SCHEMA},
    .data = {.head = &FORCE_SCHEMA},
    .settings = {.head = &FORCE_DEF_SCHEMA},
    .set_command = CN_FORCE_COMMAND_SET};

#define CN_OPTIMIZE_FOR_SIZE

#include "state/things/saved_thing.h"

#include "parts/kind.h"
#include "query/search.h"
#include "state/restore.h"
#include "state/stored_checks.h"
#include "state/stored_joints.h"
#include "state/things/riders.h"
#include "world/bodies/arguments.h"
#include "world/deformables/arguments.h"

static cn_Result unlike(const char* fault) {
    return data_refuse(CN_NOT_SAVED_DATA, fault);
}

static cn_Result find_sections(const Container* container, SavedThing* opened) {
    Section pairs = container_section(container, THING_PAIRS_TAG);
    bool cached = container->simulation_id == CN_SIMULATION_ID && pairs.bytes != NULL;
    cn_Result result = saved_sections_open(container, cached, &opened->saved);
    Section head;
    saved_records_find(container, THING_TAG, sizeof(StoredThing), 0, &head, &result);
    saved_records_find(container, NEIGHBORS_TAG, sizeof(StoredNeighbor), 0, &opened->neighbors, &result);
    if (result != CN_OK) return result;
    if (head.count != 1 || opened->saved.options.count != opened->saved.bodies.count ||
        (cached && pairs.stride != sizeof(ThingPair)))
        return data_corrupt("a section is missing, or its records have the wrong size or number");
    READ_RECORD(head, 0, &opened->head);
    if (cached) opened->pairs = pairs;
    if (cached) opened->contacts = container_section(container, THING_CONTACTS_TAG);
    if (cached) opened->riders = container_section(container, THING_RIDERS_TAG);
    opened->saved.settings.length_unit = opened->head.length_unit;
    bool valid = in_range(opened->head.dt, CN_MIN_TIME_STEP / CN_MAX_SUB_STEPS, CN_MAX_TIME_STEP) &&
                 in_range(opened->head.length_unit, CN_MIN_SIZE, CN_MAX_SIZE) && opened->head.enabled <= 1;
    return valid ? CN_OK : data_corrupt("its time step or length unit is out of range");
}

static cn_Result check_kind(const SavedThing* opened) {
    static const char* const OTHERS[CN_PART_KIND_COUNT] = {
        [CN_PART_CHARACTER] = "it is the state of a character", [CN_PART_VEHICLE] = "it is the state of a vehicle",
        [CN_PART_RAGDOLL] = "it is the state of a ragdoll",     [CN_PART_ROPE] = "it is the state of a rope",
        [CN_PART_CLOTH] = "it is the state of a cloth",         [CN_PART_SOFT_BODY] = "it is the state of a soft body"};
    uint32_t kind = opened->head.kind;
    if (kind == (opened->part == NULL ? THING_IS_BODY : opened->part->head.kind)) return CN_OK;
    if (kind == THING_IS_BODY) return unlike("it is the state of a body");
    return unlike(kind < CN_PART_KIND_COUNT && OTHERS[kind] != NULL ? OTHERS[kind] : "it is of no known kind of thing");
}

cn_BodyOptions saved_thing_options(const SavedThing* opened, uint32_t place) {
    cn_BodyOptions options;
    READ_STRUCT(&opened->saved, options, place, BODY_OPTIONS_SCHEMA, &options);
    return options;
}

static bool caches_are_valid(const SavedWorld* saved) {
    bool valid = true;
    for (uint32_t i = 0; i < saved->body_caches.count; i++) {
        CachedBody cached;
        READ_CACHE(saved->body_caches, i, &cached);
        valid &= cached_body_is_valid(&cached);
    }
    for (uint32_t i = 0; i < saved->trends.count; i++) {
        CachedTrend cached;
        READ_CACHE(saved->trends, i, &cached);
        valid &= trend_is_valid(&cached.trend);
    }
    for (uint32_t i = 0; i < saved->depenetrations.count; i++) {
        CachedDrift cached;
        READ_CACHE(saved->depenetrations, i, &cached);
        valid &= vec3_within(cached.depenetration.velocity, MOST_SPEED);
    }
    return valid;
}

static cn_Result check_bodies(const World* world, const SavedThing* opened) {
    const SavedWorld* saved = &opened->saved;
    const ThingList* list = &world->saving.thing;
    const GamePart* part = opened->part;
    bool shapes_count =
        part != NULL && part->head.bodies.count > 0 && part_kind(part->head.kind)->transfer.reshape == NULL;
    if (saved->bodies.count != (uint32_t)list->own_bodies) return unlike("it has another number of bodies");
    for (uint32_t i = 0; i < saved->bodies.count; i++) {
        StoredBody stored;
        READ_RECORD(saved->bodies, i, &stored);
        cn_BodyOptions options = saved_thing_options(opened, i);
        const Shape* shape = world->bodies.shapes.data[list->bodies.data[i]];
        if (!stored_body_is_valid(&stored)) return data_corrupt("a body's pose, velocity or force is out of range");
        if (!body_options_check(&options)) return data_corrupt("an option of a body is out of range");
        if (shapes_count && stored.shape != shape->content_hash) return unlike("its bodies have other shapes");
        if (!shape_suits_motion(shape, options.motion)) return CN_WRONG_SHAPE;
        if (shape->rest_mesh != NULL && !deformable_options_suit(&options, options.motion != CN_DYNAMIC))
            return data_corrupt("an option of a deformable's body is impossible");
    }
    return caches_are_valid(saved) ? CN_OK : data_corrupt("a body's bounds or motion are impossible");
}

void saved_thing_joint(const SavedThing* opened, uint32_t place, uint32_t* first_axis, CarriedJoint* carried) {
    const SavedWorld* saved = &opened->saved;
    READ_RECORD(saved->joints, place, &carried->stored);
    READ_STRUCT(saved, joints, place, JOINT_OPTIONS_SCHEMA, &carried->options);
    joint_options_follow_table(&carried->options); // Only to normalise them: they have been checked.
    carried->cached = (CachedJoint){0};
    if (saved->cached) READ_CACHE(saved->joint_caches, place, &carried->cached);
    for (uint32_t i = 0; i < carried->stored.axis_count; i++, ++*first_axis) {
        READ_STRUCT(saved, axes, *first_axis, AXIS_DEF_SCHEMA, &carried->axes[i]);
        if (saved->cached) READ_CACHE(saved->axis_caches, *first_axis, &carried->axis_caches[i]);
    }
}

// Joints that the part did not make are matched by their order, and are left alone unless all are alike.
static cn_Result check_joints(const World* world, SavedThing* opened) {
    const SavedWorld* saved = &opened->saved;
    const ThingList* list = &world->saving.thing;
    int32_t alike = 0;
    StoredJoint stored = {0};
    for (uint32_t i = 0, first_axis = 0; i < saved->joints.count; i++, first_axis += stored.axis_count) {
        READ_RECORD(saved->joints, i, &stored);
        if (stored.axis_count > CN_AXIS_COUNT || !stored_joint_is_valid(saved, i, &stored, first_axis))
            return data_corrupt("a joint's frames or settings are out of range");
        alike +=
            alike == (int32_t)i && alike < list->joints.count && joint_is_like(world, list->joints.data[i], &stored);
    }
    bool all = alike == list->joints.count && saved->joints.count == (uint32_t)alike;
    opened->joint_count = all ? alike : list->own_joints;
    return opened->head.own_joints == (uint32_t)list->own_joints && alike >= list->own_joints
               ? CN_OK
               : unlike("it has other joints");
}

static cn_Result check_pairs(SavedThing* opened) {
    uint32_t own = opened->saved.bodies.count;
    const uint8_t* in = opened->contacts.bytes;
    const uint8_t* end = in == NULL ? NULL : in + opened->contacts.size;
    for (uint32_t i = 0; i < opened->pairs.count; i++) {
        ThingPair pair;
        READ_CACHE(opened->pairs, i, &pair);
        bool valid = (pair.bodies[0] < own || pair.bodies[1] < own) && pair.bodies[0] < own + opened->neighbors.count &&
                     pair.bodies[1] < own + opened->neighbors.count && vec3_within(pair.carried.axis, FLT_MAX) &&
                     in_range(pair.carried.clearance, -DBL_MAX, DBL_MAX);
        for (uint32_t k = 0; valid && k < pair.contact_count; k++, opened->contact_count++)
            valid = in != NULL && (in = skip_contact(in, end, &(CachedContact){0})) != NULL;
        if (!valid) return data_corrupt("a pair's bodies or contacts are impossible");
    }
    return CN_OK;
}

// The nearest body of the same shape about that place, which nothing else has been taken for. Of two that are as near,
// the one that is turned most alike, and then the older.
static int32_t find_neighbor(const World* world, const StoredNeighbor* stored) {
    Box box = {row_from_vec3(stored->inside), row_from_vec3(stored->inside)};
    int32_t best = NONE;
    double least = INFINITY;
    for (int32_t tree = 0; tree < MOTION_COUNT; tree++) {
        TreeWalk walk;
        tree_walk_begin(&walk, &world->broad_phase.trees[tree], &box);
        for (int32_t slot; (slot = tree_walk_next(&walk)) != NONE;) {
            const Body* body = &world->bodies.records.data[slot];
            const BodyState* state = &world->bodies.states.data[slot];
            if (world->bodies.shapes.data[slot]->content_hash != stored->shape || body->options.sensor ||
                thing_place_of(world, slot) != NONE)
                continue;
            double distance = vec3d_length(vec3d_sub(state->position, stored->position)) +
                              vec3_length(quat_vector(quat_mul(state->rotation, quat_conjugate(stored->rotation)))) *
                                  world->bodies.fits.data[slot].outer_radius;
            if (distance < least ||
                (best != NONE && distance == least && body->id < world->bodies.records.data[best].id)) {
                least = distance;
                best = slot;
            }
        }
    }
    return best;
}

static bool stands_as_stored(const World* world, int32_t slot, const StoredNeighbor* stored) {
    const BodyState* state = &world->bodies.states.data[slot];
    return vec3d_length_squared(vec3d_sub(state->position, stored->position)) == 0 &&
           mask_bits(f4_load(&state->rotation) != f4_load(&stored->rotation)) == 0;
}

bool saved_thing_is_in_place(const World* world, const SavedThing* opened, uint32_t place) {
    if (place < opened->saved.bodies.count) return true;
    StoredNeighbor stored;
    READ_RECORD(opened->neighbors, place - opened->saved.bodies.count, &stored);
    return stands_as_stored(world, world->saving.thing.bodies.data[place], &stored);
}

// Those that stand just where they did are found first, so that none is taken for another that is elsewhere.
static cn_Result find_neighbors(World* world, const SavedThing* opened) {
    query_prepare(world, (int32_t)opened->neighbors.count);
    for (uint32_t i = 0; i < opened->neighbors.count; i++) {
        StoredNeighbor stored;
        READ_RECORD(opened->neighbors, i, &stored);
        if (!vec3_within(stored.inside, (float)(2 * MOST_COORDINATE)))
            return data_corrupt("a neighbour is out of range");
        int32_t slot = find_neighbor(world, &stored);
        if (!thing_list_body(world, slot != NONE && stands_as_stored(world, slot, &stored) ? slot : NONE))
            return CN_OUT_OF_MEMORY;
    }
    for (uint32_t i = 0; i < opened->neighbors.count; i++) {
        int32_t place = (int32_t)(opened->saved.bodies.count + i);
        if (world->saving.thing.bodies.data[place] != NONE) continue;
        StoredNeighbor stored;
        READ_RECORD(opened->neighbors, i, &stored);
        thing_list_set(world, place, find_neighbor(world, &stored));
    }
    return CN_OK;
}

static cn_Result take_part(World* world, SavedThing* opened) {
    const PartKind* kind = part_kind(opened->part->head.kind);
    const SavedWorld* saved = &opened->saved;
    const Section* section = &saved->part_data;
    float unit = saved->settings.length_unit;
    PartHeader head = opened->part->head;
    if (section->bytes == NULL ||
        layout_widen(&kind->data, &saved->sizes, unit, section->bytes, section->size, NULL) != head.size)
        return unlike("it has another number of wheels, bones or points");
    if (!array_renew(&world->allocator, world->work.part_input, head.size / 8)) return CN_OUT_OF_MEMORY;
    opened->data = world->work.part_input.data;
    layout_widen(&kind->data, &saved->sizes, unit, section->bytes, section->size, opened->data);
    // The data still has places for ids, and a host is the first body.
    head.hosts[0] = head.hosts[0] != 0;
    if (!kind->check(&head, opened->data)) return data_corrupt("a part's settings or state are out of range");
    const IndexArray* bodies = &world->saving.thing.bodies;
    cn_BodyId* id;
    for (uint32_t i = 0; (id = kind->transfer.named_body(opened->data, i)) != NULL; i++) {
        int32_t slot = *id - 1 < (uint32_t)bodies->count ? bodies->data[*id - 1] : NONE;
        *id = slot == NONE ? 0 : world->bodies.records.data[slot].id;
    }
    return CN_OK;
}

cn_Result saved_thing_open(World* world, const cn_Thing* thing, const uint8_t* state, uint32_t size,
                           SavedThing* opened) {
    *opened = (SavedThing){.part = part_store_find(&world->parts, thing->part)};
    Container container;
    cn_Result result = container_open(state, size, 1U << CN_DATA_THING, &container);
    if (result == CN_OK) result = find_sections(&container, opened);
    if (result == CN_OK) result = check_kind(opened);
    if (result == CN_OK && !thing_list(world, thing)) result = CN_OUT_OF_MEMORY;
    if (result == CN_OK) result = check_bodies(world, opened);
    if (result == CN_OK) result = check_joints(world, opened);
    if (result == CN_OK) result = check_pairs(opened);
    if (result == CN_OK) result = riders_check(opened->riders, opened->saved.bodies.count, opened->neighbors.count);
    if (result == CN_OK) result = find_neighbors(world, opened);
    return result == CN_OK && opened->part != NULL ? take_part(world, opened) : result;
}

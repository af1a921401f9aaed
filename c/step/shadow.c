// Fills a world's shadow.
#include "step/shadow.h"

#include "parts/kind.h"
#include "query/search.h"
#include "state/restore.h"
#include "state/things/thing.h"
#include "world/bodies/bodies.h"
#include "world/broad_phase/proxies.h"
#include "world/deformables/deformable.h"
#include "world/graph/pairs.h"
#include "world/islands/islands.h"
#include "world/joints/joints.h"
#include "world/joints/transmissions.h"
#include "world/particles/particles.h"
#include "world/parts/part_store.h"
#include "world/scenery/scenery.h"

// A body is expected to go at most this many times as far as its velocities would take it, plus this share of its
// radius. One that goes farther is stepped again among more bodies, so neither changes any result.
// Benchmark: replication.
#define TRAVEL_FACTOR 2.0F
#define TRAVEL_RADII 0.25F

bool shadow_create(World* world) {
    if (world->shadow != NULL) return true;
    world->shadow = memory_allocate(sizeof *world->shadow);
    if (world->shadow != NULL) memset(world->shadow, 0, sizeof *world->shadow);
    return world->shadow != NULL;
}

void shadow_destroy(World* world) {
    if (world->shadow == NULL) return;
    scratch_clear(&world->shadow->world.scratch);
    allocator_release(&world->shadow->world.allocator);
    memory_free(world->shadow);
}

size_t shadow_bytes(const World* world) {
    return world->shadow == NULL ? 0 : sizeof *world->shadow + world->shadow->world.allocator.bytes;
}

static void empty(World* shadow, const World* world) {
    // Clearing a whole table would make every later step pay for the largest one.
    for (int32_t i = 0; i < shadow->bodies.slots.used; i++)
        id_map_remove(&shadow->bodies.ids, shadow->bodies.records.data[i].id);
    world_clear_links(shadow);
    scratch_clear(&shadow->scratch);
    slots_clear(&shadow->bodies.slots);
    for (int32_t i = 0; i < MOTION_COUNT; i++) tree_clear(&shadow->broad_phase.trees[i]);
    shadow->scenery.standings.count = shadow->scenery.loose.count = 0;
    shadow->parts.list.count = shadow->parts.words.count = 0;
    shadow->bodies.sensor_count = shadow->broad_phase.inserted = 0;
    shadow->part_batches.current = shadow->bodies.has_depenetrations = false;

    shadow->settings = world->settings;
    shadow->settings.profile = false;
    memory_fill(shadow->layer_masks, world->layer_masks, sizeof shadow->layer_masks);
    shadow->jobs = world->jobs;
    shadow->tick = world->tick;
    shadow->dt = world->dt;
    shadow->broad_phase.fall_margin = world->broad_phase.fall_margin;
}

static float expected_travel(const World* world, int32_t slot) {
    const BodyState* state = &world->bodies.states.data[slot];
    const Fit* fit = &world->bodies.fits.data[slot];
    float dt = world->shadow->dt;
    float speed = vec3_length(state->velocity) + vec3_length(world->settings.gravity) * dt;
    float swing = min_f(vec3_length(state->angular_velocity) * dt, 2) * fit->swing_radius;
    return TRAVEL_FACTOR * (speed * dt + swing) + TRAVEL_RADII * fit->outer_radius;
}

static Box reach_of(const World* world, int32_t slot) {
    float reach = 0;
    for (const GamePart* part = NULL; (part = body_next_hosted_part(world, slot, part)) != NULL;) {
        const PartKind* kind = part_kind(part->head.kind);
        if (kind->reach != NULL) reach = max_f(reach, kind->reach(world, part));
    }
    float padding = reach + expected_travel(world, slot) + world->shadow->allowance;
    // An unbounded box would also hold the empty children of a tree.
    return box_padded(world->broad_phase.proxies.data[slot].box, min_f(padding, (float)MOST_COORDINATE));
}

static bool list_neighbor(World* world, int32_t slot) {
    return slot == NONE || thing_place_of(world, slot) != NONE || thing_list_body(world, slot);
}

// Emitters and drains act only in whole steps.
static bool is_flow(const GamePart* part) {
    return part->head.kind == CN_PART_EMITTER || part->head.kind == CN_PART_DRAIN;
}

// The box of a pond holds much that is dry, and stepping a pond costs far more than looking through it.
static bool may_be_met(const World* world, int32_t slot, Box box) {
    Particles particles;
    if (!particles_of_body(world, slot, &particles)) return !world->bodies.records.data[slot].options.sensor;
    Box near = box_placed(box_padded(box, particles_lookout(world, &particles) * (float)world->shadow->collision_steps),
                          vec3d_scale(world->bodies.placements.data[slot].center, -1));
    for (int32_t i = 0; i < (int32_t)particles.data->count; i++) {
        F4 place = row_from_vec3(particle_at(&particles, i)->position);
        if (boxes_overlap(&near, &(Box){place, place})) return true;
    }
    return false;
}

bool shadow_list_part(World* world, const GamePart* part, bool moves) {
    if (is_flow(part)) return true;
    Shadow* shadow = world->shadow;
    if (!array_reserve(&shadow->world.allocator, shadow->parts, shadow->parts.count + 1)) return false;
    array_push(shadow->parts, (SortEntry){part->head.id, (int32_t)(part - world->parts.list.data), moves});
    return true;
}

static bool list_acting_part(World* world, const GamePart* part) {
    return shadow_list_part(world, part, false) && list_neighbor(world, part_host(world, part, 0));
}

// Lists all that a moving body is paired with, joined to, shares a part with or may reach, and the parts that may act
// on it.
static bool list_around(World* world, int32_t slot) {
    bool listed = true;
    Box box = reach_of(world, slot);
    for (int32_t tree = 0; tree < MOTION_COUNT && body_is_dynamic(world, slot); tree++) {
        TreeWalk walk;
        tree_walk_begin(&walk, &world->broad_phase.trees[tree], &box);
        for (int32_t other; (other = tree_walk_next(&walk)) != NONE;)
            listed &= !may_be_met(world, other, box) || list_neighbor(world, other);
    }
    for (int32_t edge = world->joints.first_edges.data[slot]; edge != NONE; edge = joint_edge_next(world, edge))
        listed &= list_neighbor(world, joint_edge_other(world, edge));
    for (const GamePart* part = NULL; (part = body_next_hosted_part(world, slot, part)) != NULL;) {
        for (int32_t side = 0; side < 2 && !is_flow(part); side++)
            listed &= list_neighbor(world, part_host(world, part, side));
    }
    return listed && scopes_visit(world, world->bodies.records.data[slot].id, &box, list_acting_part);
}

// A deformable or a set of particles beside the things gives way to them as in a whole step, since it has no shape that
// could stand still. What the step does to it is dropped.
static bool moves_in_shadow(const World* world, int32_t place) {
    const ThingList* list = &world->saving.thing;
    return place < list->own_bodies || body_is_deformable(world, list->bodies.data[place]);
}

static bool list_for_place(World* world, int32_t place) {
    int32_t slot = world->saving.thing.bodies.data[place];
    if (!moves_in_shadow(world, place)) return true;
    for (const GamePart* part = NULL;
         place >= world->saving.thing.own_bodies && (part = body_next_hosted_part(world, slot, part)) != NULL;) {
        if (part_kind(part->head.kind)->scope == NULL && !shadow_list_part(world, part, false)) return false;
    }
    return list_around(world, slot);
}

// The body keeps its centre of mass and its shape's fit, from which its contacts are measured.
static void freeze(World* shadow, int32_t slot) {
    shadow->bodies.records.data[slot].options.motion = CN_STATIC;
    shadow->bodies.states.data[slot].velocity = shadow->bodies.states.data[slot].angular_velocity = vec3(0, 0, 0);
    shadow->bodies.placements.data[slot].travel = vec3(0, 0, 0);
    shadow->bodies.placements.data[slot].swing = 0;
    Dynamics* dynamics = &shadow->bodies.dynamics.data[slot];
    *dynamics = (Dynamics){.flags = DYNAMICS_KINEMATIC | (dynamics->flags & DYNAMICS_SENSOR),
                           .inertia_rotation = QUAT_IDENTITY};
}

static void copy_body(World* shadow, const World* world, int32_t from, bool moves) {
    int32_t slot = slots_take(&shadow->bodies.slots);
    Body* body = &shadow->bodies.records.data[slot];
#define COPY(array) COPY_STRUCT(&shadow->bodies.array.data[slot], &world->bodies.array.data[from])
    COPY(records);
    COPY(states);
    COPY(placements);
    COPY(fits);
    COPY(dynamics);
    COPY(histories);
#undef COPY
    shadow->bodies.shapes.data[slot] = world->bodies.shapes.data[from];
    shadow->bodies.depenetrations.data[slot] = (Depenetration){0};
    body_clear_load(shadow, slot);
    body_clear_links(shadow, slot);
    id_map_add(&shadow->bodies.ids, body->id, slot);
    scenery_add_loose(shadow, slot);
    body->options.events = body->options.persisted_events = false;
    if (!moves) freeze(shadow, slot);
    if (!body->options.enabled) return;
    shadow->bodies.sensor_count += body->options.sensor;
    Box box = world->broad_phase.proxies.data[from].box;
    shadow->broad_phase.proxies.data[slot] = (Proxy){box, moves ? EMPTY_BOX : box};
    tree_insert(&shadow->broad_phase.trees[body->options.motion], slot, &box);
    if (moves) island_create(shadow, slot);
}

static bool copy_bodies(const Arrival* arrival, const World* world) {
    World* shadow = arrival->world;
    const ThingList* list = &world->saving.thing;
    int32_t count = list->bodies.count;
    if (!bodies_reserve(shadow, count)) return false;
    for (int32_t i = 0; i < MOTION_COUNT; i++) {
        if (!tree_reserve_more(&shadow->allocator, &shadow->broad_phase.trees[i], count, count)) return false;
    }
    for (int32_t i = 0; i < count; i++) copy_body(shadow, world, list->bodies.data[i], moves_in_shadow(world, i));
    for (int32_t i = 0; i < count; i++) {
        if (!moves_in_shadow(world, i)) continue;
        int32_t slot = list->bodies.data[i];
        CarriedBody carried;
        body_pack(world, slot, &carried);
        body_unpack(arrival, i, &carried);
        for (int32_t k = 0; k < count && world->bodies.records.data[slot].first_excluded != 0; k++) {
            if (k <= i && moves_in_shadow(world, k)) continue;
            if (bodies_are_excluded(world, slot, list->bodies.data[k]) && !bodies_set_excluded(shadow, i, k, true))
                return false;
        }
    }
    return true;
}

// In the order of their ids, which is that of each body's list.
static bool copy_joints(const Arrival* arrival, const World* world) {
    World* shadow = arrival->world;
    const ThingList* list = &world->saving.thing;
    SortArray* keys = &shadow->work.keys;
    keys->count = 0;
    for (int32_t i = 0; i < list->own_bodies; i++) {
        int32_t slot = list->bodies.data[i];
        if (!array_reserve(&shadow->allocator, *keys,
                           (int64_t)keys->count + world->bodies.records.data[slot].joint_count))
            return false;
        for (int32_t edge = world->joints.first_edges.data[slot]; edge != NONE; edge = joint_edge_next(world, edge)) {
            const Joint* joint = &world->joints.records.data[joint_of_edge(edge)];
            if (side_of_edge(edge) == 0 || !thing_owns(world, joint->bodies[0]))
                array_push(*keys, (SortEntry){joint->id, joint_of_edge(edge), 0});
        }
    }
    sort_entries(keys->data, keys->count);
    for (int32_t i = 0; i < keys->count; i++) {
        const int32_t* bodies = world->joints.records.data[keys->data[i].value].bodies;
        CarriedJoint carried;
        joint_pack(world, keys->data[i].value, &carried);
        int32_t numbers = joint_number_count(world, keys->data[i].value);
        if (!joints_reserve(shadow, 1, (int32_t)carried.stored.axis_count) ||
            (numbers > 0 && !joints_reserve_numbers(shadow, numbers)))
            return false;
        int32_t index = joint_add(shadow, carried.stored.id, thing_place_of(world, bodies[0]),
                                  bodies[1] == NONE ? NONE : thing_place_of(world, bodies[1]), carried.stored.kind,
                                  &carried.options);
        JointSetup* setup = &shadow->joints.setups.data[index];
        memcpy(setup->points, carried.stored.points, sizeof setup->points);
        memcpy(setup->rotations, carried.stored.rotations, sizeof setup->rotations);
        if (numbers > 0)
            memcpy(joint_add_numbers(shadow, index, numbers), joint_numbers(world, keys->data[i].value),
                   numbers * sizeof(double));
        for (uint32_t k = carried.stored.axis_count; k-- > 0;) joint_store_axis(shadow, index, &carried.axes[k]);
        joint_restore(shadow, index, 0, carried.cached.color);
        joint_unpack_history(arrival, index, &carried);
    }
    return true;
}

static bool copy_pairs(const Arrival* arrival, const World* world, int32_t slot) {
    for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        const Pair* pair = &world->graph.pairs.data[pair_of_edge(edge)];
        if (thing_place_of(world, edge_other(world, edge)) == NONE) continue;
        int32_t contacts = 0;
        for (int32_t i = pair->contact; i != NONE; i = world->graph.contacts.data[i].next) contacts++;
        if (!pairs_reserve_arrivals(arrival->world, 1, contacts)) return false;
        pair_carry(arrival, world, pair_of_edge(edge), thing_place_of(world, pair->bodies[0]),
                   thing_place_of(world, pair->bodies[1]));
    }
    return true;
}

static bool copy_parts(World* shadow, const World* world) {
    const SortArray* parts = &world->shadow->parts;
    sort_entries(parts->data, parts->count);
    for (int32_t i = 0; i < parts->count; i++) {
        if (i > 0 && parts->data[i].key == parts->data[i - 1].key) continue;
        const GamePart* part = &world->parts.list.data[parts->data[i].value];
        GamePart copy = {.head = part->head, .start = shadow->parts.words.count};
        if (!array_reserve(&shadow->allocator, shadow->parts.list, shadow->parts.list.count + 1) ||
            !array_reserve(&shadow->allocator, shadow->parts.words, (int64_t)copy.start + copy.head.size / 8))
            return false;
        memcpy(part_data(shadow, &copy), part_data(world, part), copy.head.size);
        part_store_add(shadow, &copy);
    }
    return true;
}

bool shadow_fill(World* world) {
    World* shadow = &world->shadow->world;
    const ThingList* list = &world->saving.thing;
    empty(shadow, world);
    query_prepare(world, 1);
    bool filled = scopes_update(world);
    for (int32_t i = 0; filled && i < list->bodies.count; i++) filled = list_for_place(world, i);
    Arrival arrival = {shadow, 1, true};
    filled = filled && copy_bodies(&arrival, world) && copy_joints(&arrival, world) && copy_parts(shadow, world);
    for (int32_t i = 0; filled && i < list->own_bodies; i++) filled = copy_pairs(&arrival, world, list->bodies.data[i]);
    for (int32_t i = 0; filled && i < list->bodies.count; i++) {
        if (moves_in_shadow(world, i) && !body_is_awake(world, list->bodies.data[i])) body_unpack_sleep(shadow, i);
    }
    return filled;
}

float shadow_overshoot(const World* world) {
    const ThingList* list = &world->saving.thing;
    float most = 0;
    for (int32_t i = 0; i < list->own_bodies; i++) {
        int32_t slot = list->bodies.data[i];
        const Placement* before = &world->bodies.placements.data[slot];
        const Placement* after = &world->shadow->world.bodies.placements.data[i];
        float swung = min_f((float)(after->swung - before->swung), 2 * world->bodies.fits.data[slot].swing_radius);
        most = max_f(most,
                     vec3_length(position_sub(after->center, before->center)) + swung - expected_travel(world, slot));
    }
    return most;
}

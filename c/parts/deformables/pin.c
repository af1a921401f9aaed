// A pin holds points of a deformable. Its hosts are the deformable's body and the body that it is pinned to.
#define CN_OPTIMIZE_FOR_SIZE

#include "parts/deformables/deformable_kinds.h"
#include "query/search.h"
#include "world/bodies/arguments.h"
#include "world/broad_phase/filters.h"
#include "world/islands/islands.h"
#include "world/particles/particles.h"

// Of one pin to another deformable. Each is compared with all of that one's points.
#define MOST_TIED_POINTS 4096

static const FloatRule PIN_RULES[] = {
    FLOAT_RULE(cn_Pin, direction, normal, -2, 2),
    FLOAT_RULE(cn_Pin, twist, angle, -CN_MAX_RATE, CN_MAX_RATE),
};

static Position point_position(const World* world, const Deformable* deformable, int32_t point) {
    return position_add(world->bodies.placements.data[deformable->slot].center, deformable->points[point].position);
}

// Whether a point is within `distance` of a rigid body that the deformable collides with.
static bool is_within(const World* world, const Deformable* deformable, Position position, float distance) {
    Box box = box_padded(box_at(position), distance);
    LeafFilter filter = {.mask = body_reached_layers(world, deformable->slot), .own = true};
    for (int32_t motion = 0; motion < MOTION_COUNT; motion++) {
        TreeWalk walk;
        tree_walk_begin(&walk, &world->broad_phase.trees[motion], &box);
        for (int32_t slot; (slot = tree_walk_next(&walk)) != NONE;) {
            cn_Hit hit;
            if (!body_is_deformable(world, slot) && !world->bodies.records.data[slot].options.sensor &&
                bodies_may_collide(world, deformable->slot, slot) &&
                body_nearest(world, slot, filter, position, distance, &hit))
                return true;
        }
    }
    return false;
}

static bool touches(const World* world, const Deformable* deformable, int32_t point) {
    return is_within(world, deformable, point_position(world, deformable, point), deformable_radius(deformable));
}

// One that lies on a surface, as a carpet does that is made on the floor, is not inside.
static bool is_inside(const World* world, const Deformable* deformable, int32_t point) {
    float radius = deformable_radius(deformable);
    for (int32_t probe = 0; probe < 6; probe++) {
        F4 offset = f4_keep((I4){0, 1, 2, 3} == i4(probe / 2), f4(probe % 2 ? 0.1F * radius : -0.1F * radius));
        if (!is_within(world, deformable, position_add(point_position(world, deformable, point), vec3_from_row(offset)),
                       0.01F * radius))
            return false;
    }
    return true;
}

// A rope is often tied to the middle of a body, and a flag inside its pole. Contacts there would fight the pin for
// ever. So a pinned point that touches a body is *buried*, with all that joins it inside one, and the first points
// outside if they touch it.
static void bury(World* world, const Deformable* deformable, cn_Pin* pin) {
    bool spreads = false;
    query_prepare(world, (int32_t)pin->def.count);
    for (uint32_t i = 0; i < pin->def.count; i++) {
        int32_t point = (int32_t)pin_points(pin)[i].point;
        if (bit_is_set(deformable->buried, point) || !touches(world, deformable, point)) continue;
        bit_set(deformable->buried, point);
        spreads = true;
    }
    const EdgeArray* edges = &deformable->mesh->edges;
    // Passes go forward and back in turn, so a few cross any run of points.
    for (int32_t pass = 0; spreads; pass++) {
        spreads = false;
        for (int32_t i = 0; i < edges->count; i++) {
            const int32_t* ends = edges->data[pass % 2 ? edges->count - 1 - i : i].ends;
            int32_t next = ends[bit_is_set(deformable->buried, ends[0])];
            if (bit_is_set(deformable->buried, ends[0]) == bit_is_set(deformable->buried, ends[1]) ||
                !touches(world, deformable, next) ||
                !(is_inside(world, deformable, next) || is_inside(world, deformable, ends[0] + ends[1] - next)))
                continue;
            bit_set(deformable->buried, next);
            spreads = true;
        }
    }
}

static int32_t nearest_point(const World* world, const Deformable* deformable, Position position) {
    Vec3 local = position_sub(position, world->bodies.placements.data[deformable->slot].center);
    int32_t best = 0;
    for (int32_t i = 1; i < deformable->mesh->points.count; i++) {
        if (vec3_length_squared(vec3_sub(deformable->points[i].position, local)) <
            vec3_length_squared(vec3_sub(deformable->points[best].position, local)))
            best = i;
    }
    return best;
}

static void aim(const World* world, const Deformable* deformable, int32_t host, cn_Pin* pin) {
    BodyState frame = host == NONE ? (BodyState){.rotation = QUAT_IDENTITY} : world->bodies.states.data[host];
    Mat3 rotation = mat3_from_quat(frame.rotation);
    Deformable other;
    bool tied = host != NONE && deformable_of_body(world, host, &other);
    for (cn_PinnedPoint* pinned = pin_points(pin); pinned < pin_points(pin) + pin->def.count; pinned++) {
        Position position = point_position(world, deformable, (int32_t)pinned->point);
        pinned->target =
            tied ? vec3d(nearest_point(world, &other, position), 0, 0)
                 : position_limited(mat3_transpose_mul_wide(&rotation, vec3d_sub(position, frame.position)));
    }
    if (!pin->def.clamp) return;
    const cn_DeformablePoint* point = &deformable->points[pin_points(pin)->point];
    Vec3 along = vec3_sub(point[point < deformable->points + deformable->mesh->element_count].position,
                          point[-(point > deformable->points)].position);
    pin->direction = vec3_normalize_or(quat_unrotate(frame.rotation, along), vec3(1, 0, 0));
    Vec3 unused;
    vec3_tangents(pin->direction, &pin->normal, &unused);
}

// The next step joins the two islands, or finds that they have come apart.
static bool wake_both(World* world, GamePart* part) {
    for (int32_t side = 0; side < 2; side++) {
        int32_t slot = part->head.hosts[side] == 0 ? NONE : part_host(world, part, side);
        if (slot == NONE || !body_is_dynamic(world, slot) || world->islands.of_body.data[slot] == NONE) continue;
        body_wake(world, slot);
        world->islands.records.data[world->islands.of_body.data[slot]].may_split = true;
    }
    return true;
}

static cn_Result create(World* world, GamePart* part, void* bytes, uint32_t size) {
    cn_PinDef* def = bytes;
    if (!arg_in_range("size", size, sizeof *def, INT32_MAX) || !schema_check(&PIN_DEF_SCHEMA, def) ||
        !part_size_is(size, sizeof *def + (uint64_t)def->count * sizeof(uint32_t)))
        return CN_INVALID_ARGUMENT;
    int32_t slot = id_map_find(&world->bodies.ids, def->deformable);
    int32_t host = def->body == 0 ? NONE : id_map_find(&world->bodies.ids, def->body);
    if (slot == NONE || (def->body != 0 && host == NONE)) return CN_UNKNOWN_BODY;
    Deformable deformable;
    if (!arg_holds(deformable_of_body(world, slot, &deformable), "deformable", "must be the body of a deformable") ||
        !arg_holds(host == NONE || !particles_of_body(world, host, &(Particles){0}), "body",
                   "must not be that of a liquid or grains") ||
        !arg_holds(host != slot, "body", "must not be the deformable's own") ||
        !arg_holds(host == NONE || !body_is_deformable(world, host) || def->count <= MOST_TIED_POINTS, "index",
                   "must name at most 4096 points to tie to another deformable") ||
        !arg_holds(!def->clamp || (deformable.mesh->kind == DEFORMABLE_ROPE && def->count == 1 && def->distance == 0 &&
                                   def->max_force == 0 && (host == NONE || !body_is_deformable(world, host))),
                   "clamp", "is for one point of a rope, held firmly by the world or a rigid body"))
        return CN_INVALID_ARGUMENT;
    const uint32_t* indices = (const uint32_t*)(def + 1);
    for (uint32_t i = 0; i < def->count; i++) {
        if (!arg_inside(arg_in_range("", indices[i], 0, deformable.data->count - 1), "indices", (int32_t)i))
            return CN_INVALID_ARGUMENT;
    }
    cn_Pin* pin = part_allocate(world, part, (uint32_t)(sizeof *pin + def->count * sizeof(cn_PinnedPoint)));
    if (pin == NULL) return CN_OUT_OF_MEMORY;
    // Making room may have moved the deformable's data.
    deformable_of_body(world, slot, &deformable);
    part->head.hosts[0] = def->deformable;
    part->head.hosts[1] = def->body;
    pin->def = *def;
    for (uint32_t i = 0; i < def->count; i++)
        pin_points(pin)[i].point = (uint32_t)deformable_point(&deformable, indices[i]);
    aim(world, &deformable, host, pin);
    if (def->distance == 0 && def->max_force == 0) bury(world, &deformable, pin);
    wake_both(world, part);
    return CN_OK;
}

static cn_Result command(World* world, GamePart* part, uint32_t which, void* arguments, uint32_t size) {
    cn_Pin* pin = part_data(world, part);
    const Position* targets = arguments;
    if (!part_command_is_below(which, CN_PIN_COMMAND_SET_TARGETS + 1) ||
        !part_size_is(size, (uint64_t)pin->def.count * sizeof *targets) ||
        !arg_holds(pin->def.body == 0 || !body_is_deformable(world, part_host(world, part, 1)), "id",
                   "names a pin to a deformable, which has no targets"))
        return CN_INVALID_ARGUMENT;
    for (uint32_t i = 0; i < pin->def.count; i++) {
        if (!arg_holds(position_is_valid(&targets[i]), "targets", "must be in range")) return CN_INVALID_ARGUMENT;
    }
    bool moved = false;
    for (uint32_t i = 0; i < pin->def.count; i++) {
        cn_PinnedPoint* pinned = &pin_points(pin)[i];
        Vec3d move = vec3d_sub(targets[i], pinned->target);
        moved |= vec3d_length_squared(move) > 0;
        pinned->move = vec3d_round_within(position_add(move, pinned->move), CN_MAX_SIZE);
        pinned->target = vec3d_add(targets[i], vec3d(0, 0, 0));
    }
    if (moved) body_wake(world, part_host(world, part, 0));
    return CN_OK;
}

static bool check(const PartHeader* head, const void* data) {
    cn_Pin* pin = (cn_Pin*)data;
    if (head->size < sizeof *pin) return false;
    cn_PinDef def = pin->def;
    if (!schema_check(&PIN_DEF_SCHEMA, &def) ||
        head->size != sizeof *pin + (uint64_t)def.count * sizeof(cn_PinnedPoint) || def.deformable == 0 ||
        def.deformable == def.body || head->hosts[0] != def.deformable || head->hosts[1] != def.body ||
        (def.clamp && def.count != 1) || !FOLLOWS_RULES(pin, PIN_RULES))
        return false;
    for (const cn_PinnedPoint* pinned = pin_points(pin); pinned < pin_points(pin) + def.count; pinned++) {
        if (!position_is_valid(&pinned->target) || !vec3_within(pinned->move, CN_MAX_SIZE)) return false;
    }
    return true;
}

// A rope's buried run goes with its pin. A sheet's may be shared by many pins, and goes with the last.
static void destroy(World* world, GamePart* part) {
    wake_both(world, part);
    int32_t slot = part_host(world, part, 0);
    Deformable deformable;
    if (!deformable_of_body(world, slot, &deformable)) return;
    uint32_t count = deformable.data->point_count;
    cn_Pin* pin = part_data(world, part);
    if (body_next_pin(world, slot, body_next_pin(world, slot, NULL)) == NULL)
        memset(deformable.buried, 0, (size_t)(count + 31) / 32 * 4);
    for (uint32_t i = 0; deformable.mesh->kind == DEFORMABLE_ROPE && i < 2 * pin->def.count; i++) {
        uint32_t step = i % 2 ? 1 : UINT32_MAX;
        for (uint32_t point = pin_points(pin)[i / 2].point + i % 2;
             point < count && bit_is_set(deformable.buried, (int32_t)point); point += step)
            deformable.buried[point >> 5] ^= 1U << (point & 31);
    }
}

const PartKind PIN_KIND = {.create = create,
                           .command = command,
                           .check = check,
                           .switched = wake_both,
                           .destroy = destroy,
                           .def = {.head = &PIN_DEF_SCHEMA},
                           .data = {.head = &PIN_SCHEMA}};

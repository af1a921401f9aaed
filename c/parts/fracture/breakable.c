// A solve holds a breakable body whole, so it stops whatever strikes it. The body could only have borne its limit,
// though. So all that took part in the blow get back the rest of the velocity that they lost, and meet the pieces with
// it in the next step.
#define CN_OPTIMIZE_FOR_SIZE

#include "collide/casts.h"
#include "parts/fracture/blast.h"
#include "parts/fracture/fracture.h"
#include "parts/life.h"
#include "parts/stepping.h"
#include "parts/vehicle/rig.h"
#include "shapes/cells.h"
#include "world/bodies/bodies.h"
#include "world/graph/colliders.h"

// In slops a collision step. A solver may slow a body in the step before it arrives, and stop it in the next. If it
// still closes faster than this, both impulses count as one blow. Otherwise a limit could be up to twice as high.
// Test: physics/breakable "wherever in a step they meet".
#define LEAST_CLOSING 0.25F

// In cells. A bonded body loses one for each multiple of its limit, but no more than this in a step. Otherwise a lorry
// that touched one end of a wall would bring down the other.
// Test: physics/breakable "a wall crumbles only where it is hit".
#define MOST_LOOSENED 12

// What the wheels of one vehicle did to one ground.
typedef struct WheelBlow {
    float impulse;
    cn_BodyId chassis;
    const cn_WheelState* wheel; // The one that bore most.
} WheelBlow;

// How a body would be moving after a collision step, under gravity alone.
typedef struct Course {
    Vec3 velocity, spin;
    int32_t next; // In a stack of slots.
    bool resumed; // It has been given its share.
    // Only for a breakable's body and the grounds of wheels: the vehicle that presses it hardest, and the one at hand.
    WheelBlow heaviest, present;
} Course;

// A body that wakes after these were taken is later in the awake list, and has none.
typedef struct Courses {
    int32_t awake_count;
    Course of[]; // By slot.
} Courses;

// What a joint, a vehicle or all the contacts of a pair, did to one side of it.
typedef struct Blow {
    float impulse;
    Vec3 arm;               // From the centre of mass to the one that pressed hardest.
    Vec3 direction;         // Of that one's push.
    const Contact* contact; // Null for a joint or a vehicle.
} Blow;

static cn_Result create(World* world, GamePart* part, void* bytes, uint32_t size) {
    cn_BreakableDef* def = bytes;
    if (!part_size_is(size, sizeof *def) || !schema_check(&BREAKABLE_DEF_SCHEMA, def)) return CN_INVALID_ARGUMENT;
    int32_t slot = id_map_find(&world->bodies.ids, def->body);
    if (slot == NONE) return CN_UNKNOWN_BODY;
    if (!shape_can_break(world->bodies.shapes.data[slot])) return CN_WRONG_SHAPE;
    if (!cells_allow(world->bodies.shapes.data[slot], def->pieces)) return CN_INVALID_ARGUMENT;
    cn_Breakable* breakable = part_allocate(world, part, sizeof *breakable);
    if (breakable == NULL) return CN_OUT_OF_MEMORY;
    part->head.hosts[0] = def->body;
    breakable->def = *def;
    breakable->weighed = world->bodies.shapes.data[slot]->content_hash;
    return CN_OK;
}

// A step writes the data of a blow before it reads it.
static bool check(const PartHeader* head, const void* data) {
    if (head->size != sizeof(cn_Breakable) || head->hosts[0] == 0) return false;
    cn_BreakableDef def = ((const cn_Breakable*)data)->def;
    return schema_check(&BREAKABLE_DEF_SCHEMA, &def) && def.body == head->hosts[0] &&
           in_range(((const cn_Breakable*)data)->early, 0, CN_MAX_LOAD) &&
           blast_is_valid(&((const cn_Breakable*)data)->blast) &&
           ((const uint8_t*)data)[offsetof(cn_BreakableDef, bonded)] <= 1;
}

static bool switched(World* world, GamePart* part) {
    ((cn_Breakable*)part_data(world, part))->blast = (cn_Blast){0};
    return true;
}

// A step of only some things breaks nothing, so it leaves breakables out.
static PartScope scope(const World* world, const GamePart* part) {
    (void)world;
    return (PartScope){.ids = part->head.hosts};
}

static bool has_cells(const Shape* shape) {
    const Compound* compound = shape->compound;
    return compound != NULL && compound->leaf_count > 1 &&
           compound_nth_leaf(compound, compound->leaf_count - 1)->child != compound_nth_leaf(compound, 0)->child;
}

// The slot of its body, or NONE if that is asleep, disabled or can break no more.
static int32_t watched_body(const World* world, const GamePart* part) {
    const cn_Breakable* breakable = part_data(world, part);
    if (breakable->breaks > 0 && !breakable->def.bonded) return NONE;
    int32_t slot = part_host(world, part, 0);
    if (!world->bodies.records.data[slot].options.enabled) return NONE;
    if (body_is_dynamic(world, slot) && !body_is_awake(world, slot)) return NONE;
    return breakable->breaks == 0 || has_cells(world->bodies.shapes.data[slot]) ? slot : NONE;
}

// Of several before one step, the strongest counts.
void breakables_feel_explosion(World* world, const cn_ExplosionDef* def) {
    for (const GamePart* part = NULL; (part = part_store_next(&world->parts, part)) != NULL;) {
        int32_t slot = part->head.kind == CN_PART_BREAKABLE && part->head.enabled ? watched_body(world, part) : NONE;
        if (slot == NONE) continue;
        cn_Breakable* breakable = part_data(world, part);
        cn_Blast blast = blast_on(world, slot, def);
        if (fabsf(blast.impulse) > max_f(breakable->def.impulse, fabsf(breakable->blast.impulse)))
            breakable->blast = blast;
    }
}

// Nothing is kept unless some breakable could be hit. Only the entries of bodies that are awake are written.
static bool remember_velocities(World* world, PartBatch batch) {
    bool exposed = parts_of_kind(world, CN_PART_VEHICLE).count > 0;
    for (int32_t i = 0; i < batch.count; i++) {
        const GamePart* part = part_in(world, batch, i);
        cn_Breakable* breakable = part_data(world, part);
        if (world->collision_steps_left == world->collision_steps) breakable->blow = 0;
        breakable->carried = breakable->early;
        breakable->early = 0;
        int32_t slot = exposed ? NONE : watched_body(world, part);
        exposed |= slot != NONE && (world->bodies.records.data[slot].first_edge != NONE ||
                                    world->joints.first_edges.data[slot] != NONE);
    }
    *batch.kept = NULL;
    if (!exposed) return true;
    Courses* courses = part_keep(world, batch, sizeof *courses + (uint64_t)world->bodies.slots.used * sizeof(Course));
    if (courses == NULL) return false;
    courses->awake_count = world->awake.bodies.count;
    for (int32_t i = 0; i < world->awake.bodies.count; i++) {
        int32_t slot = world->awake.bodies.data[i];
        const BodyState* state = &world->bodies.states.data[slot];
        float fall = world->bodies.dynamics.data[slot].gravity_factor * world->dt;
        courses->of[slot] = (Course){.velocity = vec3_add_scaled(state->velocity, world->settings.gravity, fall),
                                     .spin = state->angular_velocity,
                                     .next = NONE};
    }
    return true;
}

static Blow blow_at(const World* world, int32_t slot, int32_t edge) {
    Blow blow = {0};
    float hardest = 0;
    for (int32_t i = world->graph.pairs.data[pair_of_edge(edge)].contact; i != NONE;
         i = world->graph.contacts.data[i].next) {
        const Contact* contact = &world->graph.contacts.data[i];
        if (contact->muted || contact->active_index == NONE) continue;
        blow.impulse += contact->total_impulse;
        if (contact->total_impulse <= hardest) continue;
        hardest = contact->total_impulse;
        blow.contact = contact;
        blow.arm = contact->body_a == slot ? contact->anchor_a : contact->anchor_b;
        blow.direction = contact->body_a == slot ? vec3_neg(contact->normal) : contact->normal;
    }
    blow.impulse = min_f(blow.impulse, CN_MAX_LOAD);
    return blow;
}

// It has no direction, since a joint drives nothing through the hole that it tears.
static Blow pull_at(const World* world, int32_t slot, int32_t edge) {
    const Joint* joint = &world->joints.records.data[joint_of_edge(edge)];
    if (joint->active_index == NONE) return (Blow){0};
    Vec3d point = world->joints.setups.data[joint_of_edge(edge)].points[side_of_edge(edge)];
    Vec3 arm = position_sub(point, vec3_widen(world->bodies.fits.data[slot].local_center));
    return (Blow){.impulse = (float)min_d(vec3d_length(vec3_widen(joint->force)) * world->dt, CN_MAX_LOAD),
                  .arm = quat_rotate(world->bodies.states.data[slot].rotation, arm)};
}

// v = v + share (v₀ - v), which keeps momentum and adds no energy. The body is then put on the stack.
static void give_back(World* world, int32_t slot, Courses* courses, float share, int32_t* stack) {
    if (slot == NONE || !body_is_dynamic(world, slot) || !body_is_awake(world, slot) ||
        world->awake.indices.data[slot] >= courses->awake_count || courses->of[slot].resumed)
        return;
    const BodyState* state = &world->bodies.states.data[slot];
    Course* course = &courses->of[slot];
    body_set_velocities(
        world, slot, vec3_add_scaled(state->velocity, vec3_sub(course->velocity, state->velocity), share),
        vec3_add_scaled(state->angular_velocity, vec3_sub(course->spin, state->angular_velocity), share));
    course->resumed = true;
    course->next = *stack;
    *stack = slot;
}

// A blow may come through other bodies, such as loose pieces, and through joints.
static void give_back_around(World* world, int32_t host, Courses* courses, float share) {
    int32_t stack = NONE;
    give_back(world, host, courses, share, &stack);
    stack = NONE;
    for (int32_t slot = host; slot != NONE; slot = stack, stack = slot == NONE ? NONE : courses->of[slot].next) {
        for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
            if (blow_at(world, slot, edge).impulse > 0)
                give_back(world, edge_other(world, edge), courses, share, &stack);
        }
        for (int32_t edge = world->joints.first_edges.data[slot]; edge != NONE; edge = joint_edge_next(world, edge)) {
            if (joint_edge_moves_other(world, edge))
                give_back(world, joint_edge_other(world, edge), courses, share, &stack);
        }
    }
}

static bool still_closes(const World* world, const Contact* contact) {
    Vec3 closing = vec3_sub(body_velocity_at(world, contact->body_a, contact->anchor_a),
                            body_velocity_at(world, contact->body_b, contact->anchor_b));
    return vec3_dot(closing, contact->normal) * world->dt > LEAST_CLOSING * contact->slop;
}

static void take_blows(World* world, int32_t slot, cn_Breakable* breakable, Courses* courses) {
    const Body* body = &world->bodies.records.data[slot];
    Blow hardest = {0};
    cn_BodyId other = 0;
    for (int32_t edge = body->first_edge; edge != NONE; edge = edge_next(world, edge)) {
        Blow blow = blow_at(world, slot, edge);
        cn_BodyId id = world->bodies.records.data[edge_other(world, edge)].id;
        if (blow.impulse < hardest.impulse || (blow.impulse == hardest.impulse && id > other)) continue;
        hardest = blow;
        other = id;
    }
    float limit = breakable->def.impulse;
    for (int32_t edge = world->joints.first_edges.data[slot]; edge != NONE; edge = joint_edge_next(world, edge)) {
        Blow pull = pull_at(world, slot, edge);
        int32_t far = joint_edge_other(world, edge);
        if (pull.impulse <= max_f(hardest.impulse, limit)) continue;
        hardest = pull;
        other = far == NONE ? 0 : world->bodies.records.data[far].id;
    }
    const WheelBlow* wheels = &courses->of[slot].heaviest;
    if (wheels->impulse > max_f(hardest.impulse, limit)) {
        hardest = (Blow){.impulse = min_f(wheels->impulse, CN_MAX_LOAD),
                         .arm = position_sub(wheels->wheel->point, world->bodies.placements.data[slot].center)};
        other = wheels->chassis;
    }
    if (hardest.impulse == 0) return;
    float carried = hardest.contact != NULL && other == breakable->closer ? min_f(breakable->carried, limit) : 0;
    float impulse = hardest.impulse + carried;
    breakable->closer = other;
    if (impulse <= limit && hardest.contact != NULL && still_closes(world, hardest.contact))
        breakable->early = hardest.impulse;
    if (impulse <= limit || !shape_can_break(world->bodies.shapes.data[slot])) return;
    // Once it has given way, it bears nothing in the rest of the step.
    float share = breakable->blow > 0 ? 1 : max_f(1 - (limit - carried) / hardest.impulse, 0);
    give_back_around(world, slot, courses, share);
    if (impulse <= breakable->blow) return;
    breakable->blow = impulse;
    breakable->other = other;
    breakable->direction = hardest.direction;
    breakable->point = vec3_add(quat_unrotate(world->bodies.states.data[slot].rotation, hardest.arm),
                                world->bodies.fits.data[slot].local_center);
}

// Wheels have no contacts. With `clears`, it only readies their grounds.
static void add_wheel_blows(World* world, Courses* courses, bool clears) {
    PartBatch vehicles = parts_of_kind(world, CN_PART_VEHICLE);
    for (int32_t i = 0; i < vehicles.count; i++) {
        cn_Vehicle* vehicle = part_data(world, part_in(world, vehicles, i));
        int32_t chassis = part_host(world, part_in(world, vehicles, i), 0);
        cn_BodyId id = world->bodies.records.data[chassis].id;
        for (uint32_t k = 0; k < vehicle->def.wheel_count && body_is_awake(world, chassis); k++) {
            const cn_WheelState* wheel = &vehicle_wheels(vehicle)[k].state;
            int32_t ground = wheel->ground == 0 ? NONE : id_map_find(&world->bodies.ids, wheel->ground);
            if (ground == NONE || !body_is_dynamic(world, chassis)) continue;
            Course* course = &courses->of[ground];
            if (clears) {
                course->heaviest = course->present = (WheelBlow){0};
                continue;
            }
            if (course->present.chassis != id) course->present = (WheelBlow){0, id, wheel};
            course->present.impulse += wheel->load * world->dt;
            if (wheel->load > course->present.wheel->load) course->present.wheel = wheel;
            if (course->present.impulse > course->heaviest.impulse) course->heaviest = course->present;
        }
    }
}

static bool take_all_blows(World* world, PartBatch batch) {
    Courses* courses = *batch.kept;
    if (courses == NULL) return true;
    for (int32_t i = 0; i < batch.count; i++)
        courses->of[part_host(world, part_in(world, batch, i), 0)].heaviest = (WheelBlow){0};
    add_wheel_blows(world, courses, true);
    add_wheel_blows(world, courses, false);
    for (int32_t i = 0; i < batch.count; i++) {
        const GamePart* part = part_in(world, batch, i);
        int32_t slot = watched_body(world, part);
        if (slot != NONE) take_blows(world, slot, part_data(world, part), courses);
    }
    return true;
}

// 1 for a piece that is at the blow, and less for those farther out.
static float nearness(const World* world, int32_t slot, Position point) {
    float radius = world->bodies.fits.data[slot].outer_radius;
    return radius / max_f(radius, vec3_length(position_sub(world->bodies.placements.data[slot].center, point)));
}

// Pieces that were struck one at a time would tilt, and wedge in their hole. So the striker, of mass M and at speed u,
// punches them all straight out of a body that stands fast. Each of nearness w gets the speed w V, and the striker V:
//     M u = (M + Σ w m) V
static void punch_out(World* world, int32_t host, Vec3 direction, const cn_Fracture* fracture) {
    int32_t striker = id_map_find(&world->bodies.ids, fracture->other);
    if (striker == NONE || body_is_dynamic(world, host) || !body_is_dynamic(world, striker)) return;
    Vec3 arm = position_sub(fracture->point, world->bodies.placements.data[host].center);
    Vec3 closing = vec3_sub(world->bodies.states.data[striker].velocity, body_velocity_at(world, host, arm));
    float speed = max_f(vec3_dot(closing, direction), 0);
    double mass = world->bodies.records.data[striker].mass;
    double total = mass;
    for (uint32_t i = 0; i < fracture->piece_count; i++) {
        int32_t slot = id_map_find(&world->bodies.ids, fracture->first_piece + i);
        total += nearness(world, slot, fracture->point) * world->bodies.records.data[slot].mass;
    }
    float common = (float)(speed * mass / total);
    for (uint32_t i = 0; i <= fracture->piece_count; i++) {
        int32_t slot = i < fracture->piece_count ? id_map_find(&world->bodies.ids, fracture->first_piece + i) : striker;
        const BodyState* state = &world->bodies.states.data[slot];
        float gain = slot == striker ? common - speed : common * nearness(world, slot, fracture->point);
        body_set_velocities(world, slot, vec3_add_scaled(state->velocity, direction, gain), state->angular_velocity);
    }
}

// How far the striker is from a body that it bounced off in the solve. It has its velocity back, and would turn round
// in mid-air if it stayed there. Joints would not follow it.
static Vec3 rebound_of(const World* world, int32_t host, int32_t striker, Vec3 direction) {
    if (striker == NONE || !body_is_dynamic(world, striker) || world->joints.first_edges.data[striker] != NONE)
        return vec3(0, 0, 0);
    float speed = vec3_dot(world->bodies.states.data[striker].velocity, direction);
    Vec3 way = vec3_scale(direction, max_f(speed, 0) * world->dt);
    Collider body = body_collider(world, striker);
    ShapeCast cast = {.target = world->bodies.shapes.data[host],
                      .filter = EVERY_LEAF,
                      .moving = body.shape,
                      .start = collider_in_body(world, host, &body),
                      .travel = quat_unrotate(world->bodies.states.data[host].rotation, way),
                      .limit = 1};
    ShapeHit hit;
    return vec3_scale(way, speed > 0 && shape_cast(&cast, &hit) ? hit.fraction : 0);
}

// Gives each new piece of several cells a breakable like the first. False when memory has run out.
static bool pass_on(World* world, cn_BreakableDef def, double tag, cn_Fracture* fracture) {
    fracture->first_part = world->last_part_id + 1;
    def.pieces = 0;
    for (uint32_t i = 0; def.bonded && i < fracture->piece_count; i++) {
        def.body = fracture->first_piece + i;
        if (!has_cells(world->bodies.shapes.data[id_map_find(&world->bodies.ids, def.body)])) continue;
        cn_Result result = part_create(world, CN_PART_BREAKABLE, &def, sizeof def);
        if (result != CN_OK) return result != CN_OUT_OF_MEMORY;
        part_store_find(&world->parts, world->last_part_id)->head.tag = tag;
        fracture->part_count++;
    }
    return true;
}

static bool bears_weight(const World* world, int32_t slot, const cn_Breakable* breakable) {
    return breakable->def.bonded && world->bodies.records.data[slot].options.motion == CN_STATIC;
}

// With no blow, it cuts and loosens nothing, and only weighs the body.
static Breakage breakage_of(const World* world, int32_t slot, const cn_Breakable* hit, bool blasted) {
    const BodyState* state = &world->bodies.states.data[slot];
    const Compound* compound = world->bodies.shapes.data[slot]->compound;
    // A compound that has grown too large to cut still comes apart by its children.
    bool cuts = hit->breaks == 0 && hit->blow > 0 && (compound == NULL || compound->leaf_count <= CN_MAX_PIECES);
    // An explosion is kept from the far end of a wall by its radius.
    double most = blasted ? CN_MAX_FRAGMENTS : MOST_LOOSENED;
    return (Breakage){.def = {.point = position_add(state->position, quat_rotate(state->rotation, hit->point)),
                              .pieces = cuts ? hit->def.pieces : 0,
                              .seed = hit->def.seed,
                              .focus = hit->def.focus},
                      .remains = hit->def.bonded ? REMAINS_BONDED : REMAINS_PIECE,
                      .loosened = (int32_t)min_d((double)hit->blow / hit->def.impulse, most),
                      .reach = blasted ? blast_reach(&hit->blast) : 0,
                      .strength = bears_weight(world, slot, hit) ? hit->def.impulse / world->dt : 0,
                      .in_step = true};
}

// A body whose shape is refused stays whole. False when memory has run out.
static bool break_host(World* world, const GamePart* part) {
    cn_Breakable* breakable = part_data(world, part);
    cn_Breakable hit = *breakable;
    int32_t slot = part_host(world, part, 0);
    *breakable =
        (cn_Breakable){.def = hit.def, .breaks = hit.breaks, .weighed = world->bodies.shapes.data[slot]->content_hash};
    bool blasted = fabsf(hit.blast.impulse) > hit.blow;
    if (blasted) {
        hit.blow = fabsf(hit.blast.impulse);
        hit.point = hit.blast.nearest;
    }
    if (blasted || hit.blow == 0) hit.other = 0;
    if (hit.blow == 0) hit.point = vec3(0, 0, 0);
    Breakage breakage = breakage_of(world, slot, &hit, blasted);
    int32_t striker = hit.other == 0 ? NONE : id_map_find(&world->bodies.ids, hit.other);
    Vec3 rebound = rebound_of(world, slot, striker, hit.direction);
    double mass = world->bodies.records.data[slot].mass;
    bool was_dynamic = body_is_dynamic(world, slot);
    if (!array_reserve(&world->allocator, world->events.fractures, world->events.fractures.count + 1)) return false;
    cn_Fracture* fracture = &world->events.fractures.data[world->events.fractures.count];
    cn_Result result = body_fracture(world, slot, &breakage, fracture);
    if (result != CN_OK || fracture->body == 0) return result != CN_OUT_OF_MEMORY;
    world->events.fractures.count++;
    fracture->impulse = hit.blow;
    fracture->other = hit.other;
    if (hit.blow == 0)
        fracture->point = world->bodies.placements.data[id_map_find(&world->bodies.ids, fracture->first_piece)].center;
    if (blasted) blast_scatter(world, &hit.blast, fracture, mass, was_dynamic);
    if (!vec3_is_zero(rebound)) {
        const BodyState* state = &world->bodies.states.data[striker];
        body_teleport(world, striker, position_add(state->position, rebound), state->rotation);
    }
    punch_out(world, slot, hit.direction, fracture);
    breakable->breaks += breakable->breaks < UINT32_MAX;
    breakable->weighed = world->bodies.shapes.data[slot]->content_hash;
    return pass_on(world, hit.def, part->head.tag, fracture);
}

// A static body is weighed when a call has given it another shape, such as one with a hole.
static bool is_due(const World* world, const GamePart* part) {
    const cn_Breakable* breakable = part_data(world, part);
    if (breakable->blow > 0 || breakable->blast.impulse != 0) return true;
    int32_t slot = breakable->def.bonded ? watched_body(world, part) : NONE;
    return slot != NONE && bears_weight(world, slot, breakable) &&
           world->bodies.shapes.data[slot]->content_hash != breakable->weighed &&
           has_cells(world->bodies.shapes.data[slot]);
}

// New parts go at the end of the list, so the batch still holds.
bool breakables_break(World* world) {
    if (world->parts.list.count == 0) return true;
    PartBatch batch = parts_of_kind(world, CN_PART_BREAKABLE);
    for (int32_t i = 0; i < batch.count; i++) {
        const GamePart* part = part_in(world, batch, i);
        if (is_due(world, part) && !break_host(world, part)) return false;
    }
    return true;
}

const PartKind BREAKABLE_KIND = {
    .create = create,
    .check = check,
    .switched = switched,
    .scope = scope,
    .hooks = {[PARTS_BEFORE_SOLVE] = remember_velocities, [PARTS_AFTER_SOLVE] = take_all_blows},
    .def = {.head = &BREAKABLE_DEF_SCHEMA},
    .data = {.head = &BREAKABLE_SCHEMA}};

#define CN_OPTIMIZE_FOR_SIZE

#include "world/validate.h"

#ifdef CN_VALIDATE
#include <stdio.h>
#include <stdlib.h>

#include "world/graph/colliders.h"
#include "world/graph/order.h"
#include "world/graph/pairs.h"

#define REQUIRE(condition) require(condition, #condition)

static void require(bool holds, const char* condition) {
    if (holds) return;
    (void)fprintf(stderr, "The world is inconsistent: expected %s\n", condition);
    abort();
}

static void validate_contact(const World* world, int32_t pair, int32_t index) {
    const Contact* contact = &world->graph.contacts.data[index];
    int32_t a = world->graph.pairs.data[pair].bodies[0];
    int32_t b = world->graph.pairs.data[pair].bodies[1];
    REQUIRE(contact->pair == pair && contact->body_a == a && contact->body_b == b);
    REQUIRE(contact->point_count >= 1 && contact->point_count <= MANIFOLD_MAX_POINTS);
    REQUIRE(((contact->flags & CONTACT_A_DYNAMIC) != 0) == body_is_dynamic(world, a));
    REQUIRE(((contact->flags & CONTACT_B_DYNAMIC) != 0) == body_is_dynamic(world, b));
    REQUIRE(((contact->flags & CONTACT_ON_SURFACE) != 0) == bodies_have_surface(world, a, b));
    REQUIRE(!contact_links_islands(contact) || world->islands.of_body.data[a] == world->islands.of_body.data[b]);
    REQUIRE((contact->active_index != NONE) == body_is_awake(world, body_is_dynamic(world, a) ? a : b));
    if (contact->active_index == NONE) return;
    ActiveContact active = world->graph.active_contacts.data[contact->active_index];
    REQUIRE(active.contact == index && active.color == contact->color);
    REQUIRE(active.form == contact_form(contact) && active.flags == contact->flags);
    REQUIRE(!active.disabled && !active.ghost[0] && !active.ghost[1] && !active.strained);
}

static void validate_pair(const World* world, int32_t index) {
    const Pair* pair = &world->graph.pairs.data[index];
    int32_t a = pair->bodies[0];
    int32_t b = pair->bodies[1];
    REQUIRE(world->bodies.records.data[a].id != 0 && body_is_side_a(world, a, b));
    REQUIRE(bodies_may_collide(world, a, b) && pair->kind == pair_kind_for(world, a, b));
    REQUIRE(pair->active_index == NONE || world->graph.active_pairs[pair->kind].data[pair->active_index].pair == index);
    bool awake = body_is_awake(world, a) || body_is_awake(world, b);
    if (pair->kind == PAIR_SENSOR) {
        REQUIRE(pair->contact == NONE && (pair->active_index != NONE || !awake) &&
                (pair->overlapping || !pair->reported));
        return;
    }
    REQUIRE((pair->active_index != NONE) == (awake && (pair->contact == NONE || pair->kind == PAIR_COMPLEX)));
    for (int32_t i = pair->contact; i != NONE; i = world->graph.contacts.data[i].next)
        validate_contact(world, index, i);
}

// Returns how many of the body's pairs are reported.
static int32_t validate_edges(const World* world, int32_t slot) {
    const Body* body = &world->bodies.records.data[slot];
    int32_t count = 0;
    int32_t reported = 0;
    int32_t grounds = 0;
    uint32_t colors = 0;
    for (int32_t edge = body->first_edge, previous = NONE; edge != NONE;
         previous = edge, edge = edge_next(world, edge)) {
        const Pair* pair = &world->graph.pairs.data[pair_of_edge(edge)];
        REQUIRE(pair->bodies[side_of_edge(edge)] == slot && pair->previous_edge[side_of_edge(edge)] == previous);
        if (side_of_edge(edge) == 0) validate_pair(world, pair_of_edge(edge));
        count++;
        reported += pair->reported != 0;
        for (int32_t i = pair->contact; i != NONE && body_is_dynamic(world, slot);
             i = world->graph.contacts.data[i].next) {
            uint32_t color = world->graph.contacts.data[i].color;
            grounds += contact_is_ground(&world->graph.contacts.data[i], 1 - side_of_edge(edge));
            if (color == OVERFLOW_COLOR) continue;
            REQUIRE(!(colors >> color & 1));
            colors |= 1U << color;
        }
    }
    REQUIRE(count == body->pair_count && colors == body->colors && grounds == world->graph.ground_counts.data[slot]);
    return reported;
}

// Bodies whose boxes overlapped when pairs were last found have exactly one pair, unless both are leaving a clump.
static void validate_neighbors(const World* world, int32_t slot) {
    const Proxy* proxies = world->broad_phase.proxies.data;
    for (int32_t other = 0; other < slot; other++) {
        if (world->bodies.records.data[other].id == 0 || !bodies_may_collide(world, slot, other)) continue;
        if (!boxes_overlap(&proxies[slot].paired, &proxies[other].paired)) continue;
        int32_t pairs = 0;
        for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
            pairs += edge_other(world, edge) == other;
        }
        REQUIRE(pairs == 1 || (pairs == 0 && body_depenetrates(world, slot) && body_depenetrates(world, other)));
    }
}

static void validate_joint(const World* world, int32_t index) {
    const Joint* joint = &world->joints.records.data[index];
    REQUIRE(id_map_find(&world->joints.ids, joint->id) == index);
    REQUIRE(vec3_within(joint->impulse, FLT_MAX) && vec3_within(joint->angular_impulse, FLT_MAX));
    bool enabled = world->joints.setups.data[index].options.enabled;
    uint32_t dynamic = 0;
    bool awake = false;
    for (int32_t side = 0; side < 2 && joint->bodies[side] != NONE; side++) {
        enabled &= world->bodies.records.data[joint->bodies[side]].options.enabled;
        if (!body_is_dynamic(world, joint->bodies[side])) continue;
        dynamic |= JOINT_A_DYNAMIC << side;
        awake |= body_is_awake(world, joint->bodies[side]);
    }
    REQUIRE((joint->flags & JOINT_ACTS) == (enabled ? dynamic : 0) &&
            (joint->active_index != NONE) == (enabled && awake));
    REQUIRE(joint->active_index == NONE || world->joints.active.data[joint->active_index].joint == index);
    REQUIRE((joint->flags & JOINT_ACTS) != JOINT_ACTS ||
            world->islands.of_body.data[joint->bodies[0]] == world->islands.of_body.data[joint->bodies[1]]);
}

static void validate_joint_edges(const World* world, int32_t slot) {
    int32_t count = 0;
    uint32_t colors = 0;
    for (int32_t edge = world->joints.first_edges.data[slot], previous = NONE; edge != NONE;
         previous = edge, edge = joint_edge_next(world, edge), count++) {
        const Joint* joint = &world->joints.records.data[joint_of_edge(edge)];
        REQUIRE(joint->bodies[side_of_edge(edge)] == slot && joint->previous_edge[side_of_edge(edge)] == previous);
        if (side_of_edge(edge) == 0) validate_joint(world, joint_of_edge(edge));
        if (!(joint->flags & JOINT_A_DYNAMIC << side_of_edge(edge)) || joint->color == OVERFLOW_COLOR) continue;
        REQUIRE(!(colors >> joint->color & 1));
        colors |= 1U << joint->color;
    }
    REQUIRE(count == world->bodies.records.data[slot].joint_count &&
            colors == world->bodies.records.data[slot].joint_colors);
}

static void validate_body(const World* world, int32_t slot) {
    const Body* body = &world->bodies.records.data[slot];
    const BodyState* state = &world->bodies.states.data[slot];
    REQUIRE(id_map_find(&world->bodies.ids, body->id) == slot);
    REQUIRE(isfinite(state->position.x + state->position.y + state->position.z));
    REQUIRE(fabsf(quat_dot(state->rotation, state->rotation) - 1) < 1e-5F);
    REQUIRE(vec3_within(state->velocity, FLT_MAX) && vec3_within(state->angular_velocity, FLT_MAX));
    REQUIRE((world->islands.of_body.data[slot] != NONE) ==
            (body->options.enabled && body->options.motion != CN_STATIC));
    REQUIRE(body_is_awake(world, slot) ==
            (world->islands.of_body.data[slot] != NONE &&
             world->islands.records.data[world->islands.of_body.data[slot]].awake_index != NONE));
    REQUIRE(!body_is_awake(world, slot) || world->awake.bodies.data[world->awake.indices.data[slot]] == slot);
    REQUIRE(!world->broad_phase.box_changed.data[slot] ||
            world->broad_phase.move_buffer.data[body->queue_index] == slot);
    if (world->islands.of_body.data[slot] == NONE ||
        world->islands.records.data[world->islands.of_body.data[slot]].first_body != slot)
        return;

    const Island* island = &world->islands.records.data[world->islands.of_body.data[slot]];
    int32_t members = 0;
    for (int32_t i = slot; i != NONE; i = world->bodies.records.data[i].next_in_island, members++) {
        REQUIRE(world->islands.of_body.data[i] == world->islands.of_body.data[slot] &&
                body_is_dynamic(world, i) == !island->kinematic);
    }
    REQUIRE(members == island->body_count);
    REQUIRE(island->awake_index == NONE ||
            world->awake.islands.data[island->awake_index] == world->islands.of_body.data[slot]);
}

// In bodies, and only a bound on the cost of validation, whose search for missing pairs takes quadratic time.
#define MAX_BODIES_SEARCHED 300

bool validate_allows_missing_pairs;

void validate_world(const World* world) {
    int32_t reported_sides = 0;
    int32_t edges = 0;
    int32_t enabled = 0;
    for (int32_t slot = 0; slot < world->bodies.slots.used; slot++) {
        if (world->bodies.records.data[slot].id == 0) continue;
        validate_body(world, slot);
        validate_joint_edges(world, slot);
        reported_sides += validate_edges(world, slot);
        edges += world->bodies.records.data[slot].pair_count;
        enabled += world->bodies.records.data[slot].options.enabled;
        if (world->bodies.slots.used <= MAX_BODIES_SEARCHED && !validate_allows_missing_pairs)
            validate_neighbors(world, slot);
    }
    REQUIRE(edges == 2 * slots_live(&world->graph.pair_slots) && reported_sides == 2 * world->events.reported_pairs);
    REQUIRE(world->events.pending.count + world->events.reported_pairs <= world->events.pending.capacity);
    REQUIRE(enabled == world->broad_phase.trees[0].item_count + world->broad_phase.trees[1].item_count +
                           world->broad_phase.trees[2].item_count);
}

// Between steps, a change of motion type can leave a reported pair without its contact.
void validate_step(const World* world) {
    validate_world(world);
    for (int32_t kind = 0; kind < PAIR_SENSOR; kind++) {
        for (int32_t i = 0; i < world->graph.active_pairs[kind].count; i++) {
            const Pair* pair = &world->graph.pairs.data[world->graph.active_pairs[kind].data[i].pair];
            REQUIRE(pair->contact != NONE || !pair->reported);
        }
    }
}
#endif

// Follows an impact from body to body, and makes its rows.
#include "contacts/contact_points.h"
#include "solver/impacts/joint_rows.h"
#include "solver/muting.h"
#include "world/tolerances.h"

// A contact that closes at less than this share of an impact's speed is no part of it, but is struck in turn. Otherwise
// the least drift in a Newton's cradle would make two of its balls leave as one.
#define SHARING_SPEED 0.2F

// Points, twist and two of slip.
#define MOST_CONTACT_ROWS (MANIFOLD_MAX_POINTS + 3)

ImpactRow* impact_add_row(Impact* impact, Path* const paths[2], Vec3 direction, const Vec3* arms) {
    ImpactRow* row = &impact->rows[impact->row_count++];
    *row = (ImpactRow){
        .linear = arms == NULL ? f4(0) : row_from_vec3(direction), .paths = {paths[0], paths[1]}, .high = FLT_MAX};
    F4 inverse_mass = f4(0);
    for (int32_t side = 0; side < 2; side++) {
        Vec3 moment = arms == NULL ? direction : vec3_cross(arms[side], direction);
        row->angular[side] = row_from_vec3(moment);
        row->spins[side] = path_spin_from(paths[side], moment);
        inverse_mass += row->linear * row->linear * paths[side]->inverse_mass + row->angular[side] * row->spins[side];
    }
    row->mass = f4_invert_positive(f4(f4_sum(inverse_mass)))[0];
    return row;
}

// False if there is no room for them and for this many rows.
static bool admit(Impact* impact, Path* const paths[2], int32_t rows) {
    int32_t count = impact->body_count;
    for (int32_t side = 0; side < 2; side++) count += paths[side]->dynamic && paths[side]->impact != impact->serial;
    if (count > MOST_IMPACT_BODIES || impact->row_count + rows > MOST_IMPACT_ROWS) return false;
    for (int32_t side = 0; side < 2; side++) {
        Path* path = paths[side];
        if (path->impact == impact->serial) continue;
        path->impact = impact->serial;
        path->impact_velocity = path_velocity(impact->paths, path, impact->time);
        path->impact_spin = path->spin;
        if (path->dynamic) impact->bodies[impact->body_count++] = path;
    }
    return true;
}

static void add_friction(Impact* impact, const Contact* contact, Path* const paths[2], Vec3 center, float radius,
                         int32_t first) {
    int32_t points = impact->row_count - first;
    const Vec3 arms[2] = {vec3_add(contact->anchor_b, center), vec3_add(contact->anchor_a, center)};
    const Vec3 tangents[2] = {contact->tangent, vec3_cross(contact->normal, contact->tangent)};
    ImpactRow* slips = &impact->rows[impact->row_count];
    for (int32_t i = 0; i < 2; i++) {
        impact_add_row(impact, paths, tangents[i], arms)->kind = (uint8_t)(IMPACT_SLIP + i);
        if (contact->flags & CONTACT_CONVEYS) slips[i].bias = vec3_dot(contact->surface_velocity, tangents[i]);
    }
    // Only a step with one mass for both ends up opposite to the slip.
    float coupling = f4_sum(slips[0].linear * slips[1].linear * (paths[0]->inverse_mass + paths[1]->inverse_mass) +
                            slips[0].angular[0] * slips[1].spins[0] + slips[0].angular[1] * slips[1].spins[1]);
    F4 inverse_masses = f4_invert_positive((F4){slips[0].mass, slips[1].mass, 0, 0});
    slips[0].mass = slips[1].mass = f4_invert_positive(f4(f4_greatest(inverse_masses) + fabsf(coupling)))[0];
    if (radius > 0) impact_add_row(impact, paths, contact->normal, NULL)->kind = IMPACT_TWIST;

    float slip = vec3_length(vec3(row_speed(&slips[0]), row_speed(&slips[1]), 0));
    float friction =
        slip < STICKING_SPEED * speed_unit(impact->paths->world) ? contact->static_friction : contact->friction;
    for (ImpactRow* row = slips; row < impact->rows + impact->row_count; row++) {
        row->restitution = row->kind == IMPACT_TWIST ? friction * radius : friction;
        row->point_count = (uint8_t)points;
        row->points_back = (uint8_t)(row - impact->rows - first);
    }
}

// Points that are about as near as the nearest are struck together, so that a box which lands all but flat leaves flat.
INLINE Mask touching_points(const Closure* closure) {
    return closure->gaps <= f4(max_f(0, f4_least(closure->gaps)) + closure->touching);
}

static void add_contact(Impact* impact, int32_t index, const Closure* closure, float speed, float restitution) {
    const Contact* contact = &impact->paths->world->graph.contacts.data[index];
    Path* const paths[2] = {closure->sides[1], closure->sides[0]};
    uint32_t touching = mask_bits(touching_points(closure));
    if (touching == 0 || !admit(impact, paths, MOST_CONTACT_ROWS)) return;
    int32_t first = impact->row_count;
    float share = 1.0F / (float)__builtin_popcount(touching);
    Vec3 center = vec3(0, 0, 0);
    for (uint32_t set = touching; set != 0; set &= set - 1) {
        Vec3 offset = contact_point_offset(contact, __builtin_ctz(set));
        const Vec3 arms[2] = {vec3_add(contact->anchor_b, offset), vec3_add(contact->anchor_a, offset)};
        impact_add_row(impact, paths, contact->normal, arms)->restitution = restitution;
        center = vec3_add_scaled(center, offset, share);
    }
    float radius = 0;
    for (uint32_t set = touching; set != 0; set &= set - 1)
        radius += share * vec3_length(vec3_sub(contact_point_offset(contact, __builtin_ctz(set)), center));
    if (max_f(contact->friction, contact->static_friction) > 0)
        add_friction(impact, contact, paths, center, radius, first);
    impact->links[impact->link_count++] = (ImpactLink){index, NONE, first, impact->row_count - first, speed, center};
    impact->speed = max_f(impact->speed, speed);
}

INLINE float approach_of(const Closure* closure) {
    return f4_greatest(f4_keep(touching_points(closure), -closure->speeds));
}

// A contact that another impact of this moment has set closing waits for the next moment.
static void consider_contact(Impact* impact, int32_t index) {
    const World* world = impact->paths->world;
    const Contact* contact = &world->graph.contacts.data[index];
    Closure closure = closure_at(impact->paths, contact, impact->time);
    if (!(f4_least(closure.gaps) <= closure.touching)) return;
    float speed = approach_of(&closure);
    if (contact_bounces(world, contact, &closure, speed)) {
        if (speed > SHARING_SPEED * impact->speed && closure.sides[0]->struck_at != impact->moment &&
            closure.sides[1]->struck_at != impact->moment)
            add_contact(impact, index, &closure, speed, contact->restitution);
    } else if ((impact->deep || !contact_links_islands(contact)) && contact_supports(world, contact, &closure)) {
        add_contact(impact, index, &closure, speed, 0);
    }
}

static void add_joint(Impact* impact, int32_t index) {
    const Joint* joint = &impact->paths->world->joints.records.data[index];
    Path* const paths[2] = {path_of(impact->paths, joint->bodies[0]), path_of(impact->paths, joint->bodies[1])};
    if (!admit(impact, paths, MOST_JOINT_ROWS)) return;
    int32_t first = impact->row_count;
    impact_add_joint_rows(impact, index, paths);
    if (impact->row_count > first)
        impact->links[impact->link_count++] = (ImpactLink){NONE, index, first, impact->row_count - first, 0, {0, 0, 0}};
}

// Whether the body at the far side of a link has listed it already.
static bool has_spread(const Impact* impact, int32_t slot) {
    const Path* path = slot == NONE ? NULL : path_find(impact->paths, slot);
    return path != NULL && path->spread == impact->serial;
}

// In the order of ids. Joints come first, with keys that no pair has.
static bool list_links(const Impact* impact, int32_t slot, int32_t first_contact, SortArray* links) {
    World* world = impact->paths->world;
    if (!array_renew(&world->allocator, *links, world->bodies.records.data[slot].joint_count)) return false;
    for (int32_t edge = world->joints.first_edges.data[slot]; edge != NONE; edge = joint_edge_next(world, edge)) {
        const Joint* joint = &world->joints.records.data[joint_of_edge(edge)];
        if ((joint->flags & JOINT_ACTS) && !has_spread(impact, joint_edge_other(world, edge)))
            array_push(*links, (SortEntry){joint->id, NONE, joint_of_edge(edge)});
    }
    for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        int32_t index = world->graph.pairs.data[pair_of_edge(edge)].contact;
        if (index == NONE || has_spread(impact, edge_other(world, edge))) continue;
        for (; index != NONE; index = world->graph.contacts.data[index].next) {
            if (index == first_contact ||
                contact_is_muted(world->graph.active_contacts.data[world->graph.contacts.data[index].active_index]))
                continue;
            if (!array_reserve(&world->allocator, *links, links->count + 1)) return false;
            array_push(*links, contact_sort_entry(world, index));
        }
    }
    sort_entries(links->data, links->count);
    return true;
}

bool impact_gather(Impact* impact, int32_t index) {
    World* world = impact->paths->world;
    const Contact* contact = &world->graph.contacts.data[index];
    impact->serial++;
    impact->body_count = impact->row_count = impact->link_count = 0;
    impact->speed = 0;
    impact->deep = impact_goes_deep(world, contact);
    Closure closure = closure_at(impact->paths, contact, impact->time);
    float speed = approach_of(&closure);
    add_contact(impact, index, &closure, speed,
                contact_bounces(world, contact, &closure, speed) ? contact->restitution : 0);
    for (int32_t i = 0; i < impact->body_count; i++) {
        Path* path = impact->bodies[i];
        if (path->effort >= MOST_EFFORT) continue;
        if (!list_links(impact, path->slot, index, &world->work.keys)) return false;
        path->spread = impact->serial;
        for (const SortEntry* link = world->work.keys.data; link < world->work.keys.data + world->work.keys.count;
             link++)
            (link->value == NONE ? add_joint : consider_contact)(impact, link->payload);
    }
    return true;
}

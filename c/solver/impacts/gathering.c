// Follows a blow from body to body, and makes its rows.
#include "contacts/contact_points.h"
#include "solver/impacts/joint_rows.h"
#include "solver/muting.h"
#include "world/tolerances.h"

// A contact that closes at less than this share of a blow's speed is no part of it, but is struck in turn. Otherwise
// the least drift in a Newton's cradle would make two of its balls leave as one.
#define SHARING_SPEED 0.2F

// Points, twist and two of slip.
#define MOST_CONTACT_ROWS (MANIFOLD_MAX_POINTS + 3)

BlowRow* blow_add_row(Blow* blow, Path* const paths[2], Vec3 direction, const Vec3* arms) {
    BlowRow* row = &blow->rows[blow->row_count++];
    *row = (BlowRow){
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
static bool admit(Blow* blow, Path* const paths[2], int32_t rows) {
    int32_t count = blow->body_count;
    for (int32_t side = 0; side < 2; side++) count += paths[side]->dynamic && paths[side]->blow != blow->serial;
    if (count > MOST_BLOW_BODIES || blow->row_count + rows > MOST_BLOW_ROWS) return false;
    for (int32_t side = 0; side < 2; side++) {
        Path* path = paths[side];
        if (path->blow == blow->serial) continue;
        path->blow = blow->serial;
        path->blow_velocity = path_velocity(blow->paths, path, blow->time);
        path->blow_spin = path->spin;
        if (path->dynamic) blow->bodies[blow->body_count++] = path;
    }
    return true;
}

static void add_friction(Blow* blow, const Contact* contact, Path* const paths[2], Vec3 center, float radius,
                         int32_t first) {
    int32_t points = blow->row_count - first;
    const Vec3 arms[2] = {vec3_add(contact->anchor_b, center), vec3_add(contact->anchor_a, center)};
    const Vec3 tangents[2] = {contact->tangent, vec3_cross(contact->normal, contact->tangent)};
    BlowRow* slips = &blow->rows[blow->row_count];
    for (int32_t i = 0; i < 2; i++) {
        blow_add_row(blow, paths, tangents[i], arms)->kind = (uint8_t)(BLOW_SLIP + i);
        if (contact->flags & CONTACT_CONVEYS) slips[i].bias = vec3_dot(contact->surface_velocity, tangents[i]);
    }
    // Only a step with one mass for both ends up opposite to the slip.
    float coupling = f4_sum(slips[0].linear * slips[1].linear * (paths[0]->inverse_mass + paths[1]->inverse_mass) +
                            slips[0].angular[0] * slips[1].spins[0] + slips[0].angular[1] * slips[1].spins[1]);
    F4 inverse_masses = f4_invert_positive((F4){slips[0].mass, slips[1].mass, 0, 0});
    slips[0].mass = slips[1].mass = f4_invert_positive(f4(f4_greatest(inverse_masses) + fabsf(coupling)))[0];
    if (radius > 0) blow_add_row(blow, paths, contact->normal, NULL)->kind = BLOW_TWIST;

    float slip = vec3_length(vec3(row_speed(&slips[0]), row_speed(&slips[1]), 0));
    float friction =
        slip < STICKING_SPEED * speed_unit(blow->paths->world) ? contact->static_friction : contact->friction;
    for (BlowRow* row = slips; row < blow->rows + blow->row_count; row++) {
        row->restitution = row->kind == BLOW_TWIST ? friction * radius : friction;
        row->point_count = (uint8_t)points;
        row->points_back = (uint8_t)(row - blow->rows - first);
    }
}

// Points that are about as near as the nearest are struck together, so that a box which lands all but flat leaves flat.
INLINE Mask touching_points(const Closure* closure) {
    return closure->gaps <= f4(max_f(0, f4_least(closure->gaps)) + closure->touching);
}

static void add_contact(Blow* blow, int32_t index, const Closure* closure, float speed, float restitution) {
    const Contact* contact = &blow->paths->world->contacts.data[index];
    Path* const paths[2] = {closure->sides[1], closure->sides[0]};
    uint32_t touching = mask_bits(touching_points(closure));
    if (touching == 0 || !admit(blow, paths, MOST_CONTACT_ROWS)) return;
    int32_t first = blow->row_count;
    float share = 1.0F / (float)__builtin_popcount(touching);
    Vec3 center = vec3(0, 0, 0);
    for (uint32_t set = touching; set != 0; set &= set - 1) {
        Vec3 offset = contact_point_offset(contact, __builtin_ctz(set));
        const Vec3 arms[2] = {vec3_add(contact->anchor_b, offset), vec3_add(contact->anchor_a, offset)};
        blow_add_row(blow, paths, contact->normal, arms)->restitution = restitution;
        center = vec3_add_scaled(center, offset, share);
    }
    float radius = 0;
    for (uint32_t set = touching; set != 0; set &= set - 1)
        radius += share * vec3_length(vec3_sub(contact_point_offset(contact, __builtin_ctz(set)), center));
    if (max_f(contact->friction, contact->static_friction) > 0)
        add_friction(blow, contact, paths, center, radius, first);
    blow->links[blow->link_count++] = (BlowLink){index, NONE, first, blow->row_count - first, speed, center};
    blow->speed = max_f(blow->speed, speed);
}

INLINE float approach_of(const Closure* closure) {
    return f4_greatest(f4_keep(touching_points(closure), -closure->speeds));
}

// A contact that another blow of this moment has set closing waits for the next moment.
static void consider_contact(Blow* blow, int32_t index) {
    const World* world = blow->paths->world;
    const Contact* contact = &world->contacts.data[index];
    Closure closure = closure_at(blow->paths, contact, blow->time);
    if (!(f4_least(closure.gaps) <= closure.touching)) return;
    float speed = approach_of(&closure);
    if (contact_bounces(world, contact, &closure, speed)) {
        if (speed > SHARING_SPEED * blow->speed && closure.sides[0]->struck_at != blow->moment &&
            closure.sides[1]->struck_at != blow->moment)
            add_contact(blow, index, &closure, speed, contact->restitution);
    } else if ((blow->deep || !contact_links_islands(contact)) && contact_supports(world, contact, &closure)) {
        add_contact(blow, index, &closure, speed, 0);
    }
}

static void add_joint(Blow* blow, int32_t index) {
    const Joint* joint = &blow->paths->world->joints.data[index];
    Path* const paths[2] = {path_of(blow->paths, joint->bodies[0]), path_of(blow->paths, joint->bodies[1])};
    if (!admit(blow, paths, MOST_JOINT_ROWS)) return;
    int32_t first = blow->row_count;
    blow_add_joint_rows(blow, index, paths);
    if (blow->row_count > first)
        blow->links[blow->link_count++] = (BlowLink){NONE, index, first, blow->row_count - first, 0, {0, 0, 0}};
}

// Whether the body at the far side of a link has listed it already.
static bool has_spread(const Blow* blow, int32_t slot) {
    const Path* path = slot == NONE ? NULL : path_find(blow->paths, slot);
    return path != NULL && path->spread == blow->serial;
}

// In the order of ids. Joints come first, with keys that no pair has.
static bool list_links(const Blow* blow, int32_t slot, int32_t first_contact, SortArray* links) {
    World* world = blow->paths->world;
    if (!array_renew(&world->allocator, *links, world->bodies.data[slot].joint_count)) return false;
    for (int32_t edge = world->joint_edges.data[slot]; edge != NONE; edge = joint_edge_next(world, edge)) {
        const Joint* joint = &world->joints.data[joint_of_edge(edge)];
        if ((joint->flags & JOINT_ACTS) && !has_spread(blow, joint_edge_other(world, edge)))
            array_push(*links, (SortEntry){joint->id, NONE, joint_of_edge(edge)});
    }
    for (int32_t edge = world->bodies.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        int32_t index = world->pairs.data[pair_of_edge(edge)].contact;
        if (index == NONE || has_spread(blow, edge_other(world, edge))) continue;
        for (; index != NONE; index = world->contacts.data[index].next) {
            if (index == first_contact ||
                contact_is_muted(world->active_contacts.data[world->contacts.data[index].active_index]))
                continue;
            if (!array_reserve(&world->allocator, *links, links->count + 1)) return false;
            array_push(*links, contact_sort_entry(world, index));
        }
    }
    sort_entries(links->data, links->count);
    return true;
}

bool blow_gather(Blow* blow, int32_t index) {
    World* world = blow->paths->world;
    const Contact* contact = &world->contacts.data[index];
    blow->serial++;
    blow->body_count = blow->row_count = blow->link_count = 0;
    blow->speed = 0;
    blow->deep = blow_goes_deep(world, contact);
    Closure closure = closure_at(blow->paths, contact, blow->time);
    float speed = approach_of(&closure);
    add_contact(blow, index, &closure, speed,
                contact_bounces(world, contact, &closure, speed) ? contact->restitution : 0);
    for (int32_t i = 0; i < blow->body_count; i++) {
        Path* path = blow->bodies[i];
        if (path->effort >= MOST_EFFORT) continue;
        if (!list_links(blow, path->slot, index, &world->keys)) return false;
        path->spread = blow->serial;
        for (const SortEntry* link = world->keys.data; link < world->keys.data + world->keys.count; link++)
            (link->value == NONE ? add_joint : consider_contact)(blow, link->payload);
    }
    return true;
}

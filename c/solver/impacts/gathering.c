// Follows an impact from body to body, and makes its rows.
#include "contacts/contact_points.h"
#include "solver/impacts/joint_rows.h"
#include "solver/muting.h"
#include "world/graph/order.h"
#include "world/joints/transmissions.h"
#include "world/tolerances.h"

// A share of an impact's speed. A bouncing contact that closes more slowly is left out of the impact, and is struck
// afterwards. Otherwise the least stray motion in a Newton's cradle would make two of its balls leave as one.
// Test: physics/blows "Newton's cradle swings on its strings".
#define SHARING_SPEED 0.2F

// A row for each point, one for twist and two for slip.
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

ImpactRow* impact_add_geared_row(Impact* impact, Path* const* paths, int32_t count, const Vec3d* linear,
                                 const Vec3d* angular, double sign) {
    ImpactRow* first = &impact->rows[impact->row_count];
    F4 inverse_mass = f4(0);
    for (int32_t i = 0; i < count; i++) {
        Vec3 moment = vec3d_round(vec3d_scale(angular[i], sign));
        ImpactRow* row = &impact->rows[impact->row_count++];
        *row = (ImpactRow){.linear = row_from_vec3(vec3d_round(vec3d_scale(linear[i], sign))),
                           .angular = {row_from_vec3(moment)},
                           .spins = {path_spin_from(paths[i], moment)},
                           .paths = {paths[i], impact->paths->items},
                           .kind = i == 0 ? IMPACT_GEARED : IMPACT_GEARED_PART};
        inverse_mass += row->linear * row->linear * paths[i]->inverse_mass + row->angular[0] * row->spins[0];
    }
    first->point_count = (uint8_t)(count - 1);
    first->high = FLT_MAX;
    first->mass = f4_invert_positive(f4(f4_sum(inverse_mass)))[0];
    return first;
}

// Adds some bodies to the impact. False if they, or this many more rows, do not fit.
static bool admit(Impact* impact, Path* const* paths, int32_t sides, int32_t rows) {
    int32_t count = impact->body_count;
    for (int32_t side = 0; side < sides; side++) count += paths[side]->dynamic && paths[side]->impact != impact->serial;
    if (count > MOST_IMPACT_BODIES || impact->row_count + rows > MOST_IMPACT_ROWS) return false;
    for (int32_t side = 0; side < sides; side++) {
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
    // The two slip rows share one mass, since only then does their clamped impulse end up opposite to the slip.
    float coupling = f4_sum(slips[0].linear * slips[1].linear * (paths[0]->inverse_mass + paths[1]->inverse_mass) +
                            slips[0].angular[0] * slips[1].spins[0] + slips[0].angular[1] * slips[1].spins[1]);
    F4 inverse_masses = f4_invert_positive((F4){slips[0].mass, slips[1].mass, 0, 0});
    slips[0].mass = slips[1].mass = f4_invert_positive(f4(f4_greatest(inverse_masses) + fabsf(coupling)))[0];
    if (radius > 0) impact_add_row(impact, paths, contact->normal, NULL)->kind = IMPACT_TWIST;

    float slip = vec3_length(vec3(row_speed(&slips[0]), row_speed(&slips[1]), 0));
    float friction =
        slip < STICKING_SPEED * speed_unit(impact->paths->world) ? contact->static_friction : contact->friction;
    for (ImpactRow* row = slips; row < impact->rows + impact->row_count; row++) {
        row->coefficient = row->kind == IMPACT_TWIST ? friction * radius : friction;
        row->point_count = (uint8_t)points;
        row->points_back = (uint8_t)(row - impact->rows - first);
    }
}

// Points that are about as near as the nearest are struck together, so that a box which lands all but flat leaves flat.
INLINE Mask touching_points(const ContactSample* sample) {
    return sample->gaps <= f4(max_f(0, f4_least(sample->gaps)) + sample->touching);
}

static void add_contact(Impact* impact, int32_t index, const ContactSample* sample, float speed, float restitution) {
    const Contact* contact = &impact->paths->world->graph.contacts.data[index];
    Path* const paths[2] = {sample->sides[1], sample->sides[0]};
    uint32_t touching = mask_bits(touching_points(sample));
    if (touching == 0 || !admit(impact, paths, 2, MOST_CONTACT_ROWS)) return;
    int32_t first = impact->row_count;
    float share = 1.0F / (float)__builtin_popcount(touching);
    Vec3 center = vec3(0, 0, 0);
    for (uint32_t set = touching; set != 0; set &= set - 1) {
        Vec3 offset = contact_point_offset(contact, __builtin_ctz(set));
        const Vec3 arms[2] = {vec3_add(contact->anchor_b, offset), vec3_add(contact->anchor_a, offset)};
        impact_add_row(impact, paths, contact->normal, arms)->coefficient = restitution;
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

INLINE float approach_of(const ContactSample* sample) {
    return f4_greatest(f4_keep(touching_points(sample), -sample->speeds));
}

// A contact that another impact of this instant has set closing waits for the next instant.
static void consider_contact(Impact* impact, int32_t index) {
    const World* world = impact->paths->world;
    const Contact* contact = &world->graph.contacts.data[index];
    ContactSample sample = sample_contact(impact->paths, contact, impact->time);
    if (!(f4_least(sample.gaps) <= sample.touching)) return;
    float speed = approach_of(&sample);
    if (contact_bounces(world, contact, &sample, speed)) {
        if (speed > SHARING_SPEED * impact->speed && sample.sides[0]->struck_at != impact->instant &&
            sample.sides[1]->struck_at != impact->instant)
            add_contact(impact, index, &sample, speed, contact->restitution);
    } else if ((impact->spans_island || !contact_links_islands(contact)) && contact_supports(world, contact, &sample)) {
        add_contact(impact, index, &sample, speed, 0);
    }
}

static void add_joint(Impact* impact, int32_t index) {
    int32_t slots[MOST_TRANSMITTED];
    Path* paths[MOST_TRANSMITTED];
    int32_t count = transmission_bodies(impact->paths->world, index, slots);
    for (int32_t i = 0; i < count; i++) paths[i] = path_of(impact->paths, slots[i]);
    if (!admit(impact, paths, count, MOST_JOINT_ROWS)) return;
    int32_t first = impact->row_count;
    impact_add_joint_rows(impact, index, paths);
    if (impact->row_count > first)
        impact->links[impact->link_count++] = (ImpactLink){NONE, index, first, impact->row_count - first, 0, {0, 0, 0}};
}

// Whether this body's contacts and joints have already been gathered for the impact.
static bool has_spread(const Impact* impact, int32_t slot) {
    const Path* path = slot == NONE ? NULL : path_find(impact->paths, slot);
    return path != NULL && path->spread == impact->serial;
}

// Lists a body's joints in the order of their ids, and then its contacts in theirs.
static bool list_links(const Impact* impact, int32_t slot, int32_t first_contact, SortArray* links) {
    World* world = impact->paths->world;
    if (!array_renew(&world->allocator, *links, world->bodies.records.data[slot].joint_count)) return false;
    for (int32_t edge = world->joints.first_edges.data[slot]; edge != NONE; edge = joint_edge_next(world, edge)) {
        const Joint* joint = &world->joints.records.data[joint_of_edge(edge)];
        if ((joint->flags & JOINT_ACTS) && !has_spread(impact, joint_edge_other(world, edge)))
            array_push(*links, (SortEntry){joint->id, NONE, joint_of_edge(edge)});
    }
    int32_t joints = links->count;
    for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        int32_t index = world->graph.pairs.data[pair_of_edge(edge)].contact;
        if (index == NONE || has_spread(impact, edge_other(world, edge))) continue;
        for (; index != NONE; index = world->graph.contacts.data[index].next) {
            if (index == first_contact ||
                contact_is_muted(world->graph.active_contacts.data[world->graph.contacts.data[index].active_index]))
                continue;
            if (!array_reserve(&world->allocator, *links, links->count + 1)) return false;
            array_push(*links, contact_order_entry(world, index));
        }
    }
    if (links->count == 0) return true;
    sort_entries(links->data, joints);
    contacts_sort(world, links->data + joints, links->count - joints);
    return true;
}

bool impact_gather(Impact* impact, int32_t index) {
    World* world = impact->paths->world;
    const Contact* contact = &world->graph.contacts.data[index];
    impact->serial++;
    impact->body_count = impact->row_count = impact->link_count = 0;
    impact->speed = 0;
    impact->spans_island = impact_spans_island(world, contact);
    ContactSample sample = sample_contact(impact->paths, contact, impact->time);
    float speed = approach_of(&sample);
    add_contact(impact, index, &sample, speed,
                contact_bounces(world, contact, &sample, speed) ? contact->restitution : 0);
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

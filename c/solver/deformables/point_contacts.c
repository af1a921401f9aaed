// Solves the contacts of points, edges and faces, one after another, each with Coulomb's friction on its own.
#define CN_OPTIMIZE_FOR_SPEED

#include "solver/deformables/stages.h"
#include "world/graph/materials.h"
#include "world/tolerances.h"

// In metres a second, and per second. What is found inside something is let out at the first plus the second times its
// depth. Any faster, and a cloth that is made lying on the floor would jump.
// Test: physics/deformable-contacts "made inside".
#define LETTING_OUT_SPEED 0.1F
#define LETTING_OUT_RATE 10.0F

// In multiples of the sinking that is allowed. A contact that bears a load is this deep without being an overlap.
// Test: physics/deformable-contacts "a crate on a carpet".
#define LOADED_DEPTH 3.0F

// The most that a point's inertia grows in one contact, and in all. A point that is crushed between two walls would
// otherwise grow without end.
#define MOST_GROWTH 2.0F
#define MOST_INERTIA 1e5F

void contact_set_friction(const World* world, int32_t slot, int32_t other, PointContact* contact) {
    Contact mixed;
    mixed.body_a = slot;
    mixed.body_b = other;
    mixed.leaf_a = NONE;
    mixed.leaf_b = contact->leaf;
    mixed.surface_material = contact->material;
    contact_mix_friction(world, &mixed);
    contact->friction = mixed.friction;
    contact->static_friction = mixed.static_friction;
}

void contact_place(const Cluster* cluster, PointContact* contact, float separation) {
    F4 at = f4(0);
    bool loaded = contact->link != NULL && contact->link->bore;
    for (int32_t k = 0; k < contact->count; k++) {
        const Particle* point = contact->points[k];
        at += point->previous * contact->weights[k];
        loaded |= point->shift[3] < point->velocity[3];
    }
    if (contact->partner != NULL)
        at -= contact->partner->shift_before + row_cross(contact->partner->turn_before, contact->arm);
    contact->offset = separation - row_dot(contact->normal, at);
    contact->overlap = max_f(0, -separation - (loaded ? LOADED_DEPTH * cluster->sinking : 0));
}

float particles_bear(Cluster* cluster, Particle* const* points, int32_t count, float sunk) {
    if (sunk <= cluster->sinking) return 1;
    float factor = max_f(cluster->sinking / sunk, 1 / MOST_GROWTH);
    for (int32_t k = 0; k < count; k++) {
        if (points[k]->shift[3] > 0 && points[k]->shift[3] * MOST_INERTIA < points[k]->velocity[3]) return 1;
    }
    for (int32_t k = 0; k < count; k++) points[k]->shift[3] *= factor;
    cluster->members->loaded = true;
    return factor;
}

NOT_INLINED static void note_hardest(const Cluster* cluster, const PointContact* contact, float push, float depth) {
    Link* link = contact->link;
    link->hardest = push;
    link->speed = depth / cluster->h;
    link->normal = contact->normal;
    link->leaf = contact->leaf;
    link->material = contact->material;
    link->point = f4(0);
    for (int32_t k = 0; k < contact->count; k++)
        link->point += particle_position(contact->points[k]) * max_f(contact->weights[k], 0);
}

// `count` and `moves` are constants where speed matters.
INLINE void solve(Cluster* cluster, PointContact* contact, int32_t count, bool moves) {
    Partner* partner = contact->partner;
    F4 normal = contact->normal;
    F4 at = f4(0);
    F4 before = f4(0);
    float own = 0;
    for (int32_t k = 0; k < count; k++) {
        float weight = count == 1 ? 1 : contact->weights[k];
        at += contact->points[k]->shift * weight;
        before += contact->points[k]->previous * weight;
        own += contact->points[k]->shift[3] * weight * weight;
    }
    if (moves) at -= partner->shift + row_cross(partner->turn, contact->arm);
    float depth = -(contact->offset + contact->overlap + row_dot(normal, at));
    if (!(depth > 0)) return;

    bool dynamic = moves && partner->dynamic;
    float other = dynamic ? row_dot(normal, partner_response(cluster, partner, contact->arm, normal)) : 0;
    if (!(own + other > 0)) return;
    float sunk = dynamic ? depth * own / (own + other) : depth;
    if (sunk > cluster->sinking) own *= particles_bear(cluster, contact->points, count, sunk);
    float push = depth / (own + other);
    F4 correction = normal * push;

    if (moves) before -= partner->shift_before + row_cross(partner->turn_before, contact->arm);
    F4 slip = (at - before) * XYZ;
    if (dynamic) slip += partner_response(cluster, partner, contact->arm, correction);
    slip -= normal * row_dot(normal, slip);
    float length = row_length(slip);
    if (length > 1e-18F) {
        F4 along = slip / length;
        float hold =
            length / (own + (dynamic ? row_dot(along, partner_response(cluster, partner, contact->arm, along)) : 0));
        correction -= along * (hold <= contact->static_friction * push ? hold : min_f(hold, contact->friction * push));
    }

    for (int32_t k = 0; k < count; k++) {
        Particle* point = contact->points[k];
        point->shift += correction * (point->shift[3] * (count == 1 ? 1 : contact->weights[k]));
    }
    if (dynamic) link_push(cluster, contact->link, -correction, row_cross(correction, contact->arm));
    if (contact->link == NULL) return;
    contact->link->pressed += push / cluster->h;
    if (push > contact->link->hardest) note_hardest(cluster, contact, push, depth);
}

void contacts_solve(Cluster* cluster, PointContact* contacts, int32_t count) {
    for (PointContact* contact = contacts; contact < contacts + count; contact++) {
        if (contact->overlap > 0) {
            float speed = LETTING_OUT_SPEED * speed_unit(cluster->world) + LETTING_OUT_RATE * contact->overlap;
            contact->overlap = max_f(0, contact->overlap - speed * cluster->h);
        }
        if (contact->count == 1 && contact->partner == NULL) {
            solve(cluster, contact, 1, false);
        } else {
            solve(cluster, contact, contact->count, contact->partner != NULL);
        }
    }
}

// Solves the contacts of points, edges and faces, one after another, each with Coulomb's friction on its own.
#define CN_OPTIMIZE_FOR_SPEED

#include "solver/deformables/inertia.h"
#include "solver/deformables/stages.h"
#include "world/graph/materials.h"
#include "world/tolerances.h"

// Per second, and in metres a second. What is found inside something is let out at the first times its depth, and as
// much again up to the second. Any faster, and a cloth that is made lying on the floor would jump, and the small errors
// of its contacts would keep it awake. Test: physics/deformable-contacts "made inside", "a tablecloth".
#define LETTING_OUT_RATE 10.0F
#define LETTING_OUT_SPEED 0.1F

// In multiples of the sinking that is allowed. A contact that bears a load is this deep without being an overlap.
// Any deeper, and what is pressed in would be squeezed out sideways.
// Test: physics/deformable-contacts "a crate on a carpet".
#define LOADED_DEPTH 2.0F

// In seconds. What was left pressed into something, as a cloth is under a crate, takes at least this long to come out.
// It would otherwise throw what pressed it.
// Test: physics/deformable-contacts "a crate on a carpet".
#define RECOVERY_TIME 0.05F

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
    contact->seen = at;
    contact->offset = separation - row_dot(contact->normal, at);
    contact->overlap = max_f(0, -separation - (loaded ? LOADED_DEPTH * cluster->sinking : 0));
}

// For a contact that the last micro-step left this deep. Between two surfaces the lighter points only catch up with the
// heaviest, since layers that are tangled press on each other whatever their inertia.
NOT_INLINED static void note_pressed(const Cluster* cluster, PointContact* contact, float depth) {
    float least = FLT_MAX;
    for (int32_t k = 0; k < contact->count; k++) {
        if (contact->points[k]->shift[3] > 0) least = min_f(least, contact->points[k]->shift[3]);
    }
    for (int32_t k = 0; k < contact->count; k++) {
        bool grows = !contact->between_surfaces || contact->points[k]->shift[3] > 4 * least;
        particle_need(contact->points[k], min_f(depth / cluster->sinking, grows ? 1.1F : 1));
    }
    if (!contact->between_surfaces) contact->overlap += max_f(0, depth - LOADED_DEPTH * cluster->sinking);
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

INLINE void hand_on(const Cluster* cluster, const PointContact* contact, bool dynamic, F4 correction, float push,
                    float depth) {
    if (dynamic) link_push(cluster, contact->link, -correction, row_cross(correction, contact->arm));
    if (contact->link->twin != NULL) {
        contact->link->impulse -= correction / cluster->h;
        contact->link->twin->impulse += correction / cluster->h;
    }
    contact->link->pressed += push / cluster->h;
    if (push > contact->link->hardest) note_hardest(cluster, contact, push, depth);
}

void contact_hand_on(const Cluster* cluster, const PointContact* contact, F4 correction, float push, float depth) {
    hand_on(cluster, contact, contact->link->partner->dynamic, correction, push, depth);
}

// An edge rolls on what it lies across, but its contact follows late, which would feed a rocking. So that is damped, by
// a torque of the force × the length × the turn in a step.
NOT_INLINED static void resist_rocking(const Cluster* cluster, const PointContact* contact, float push) {
    Particle* const* ends = contact->points;
    const Partner* partner = contact->partner;
    F4 span = particle_position(ends[1]) - particle_position(ends[0]);
    F4 change = (ends[1]->shift - ends[1]->previous) - (ends[0]->shift - ends[0]->previous);
    if (partner != NULL) change -= row_cross(partner->turn - partner->turn_before, span);
    float mass = push * cluster->world->dt / (cluster->h * row_length(span) + FLT_MIN);
    bool dynamic = partner != NULL && partner->dynamic;
    F4 axis = row_cross(span, contact->normal);
    float inverse = ends[0]->shift[3] + ends[1]->shift[3] +
                    (dynamic ? row_dot(axis, pose_rotate(&partner->inverse_inertia, axis)) * partner->reach : 0);
    F4 couple = contact->normal * (row_dot(contact->normal, change) * mass / (1 + mass * inverse));
    ends[0]->shift += couple * ends[0]->shift[3];
    ends[1]->shift -= couple * ends[1]->shift[3];
    if (dynamic) link_push(cluster, contact->link, f4(0), row_cross(span, couple));
}

// Slip is measured from this contact's last solve, not from the start of the micro-step. A crate would otherwise be
// carried by moves of its carpet that the floor then takes back. `count` and `moves` are constants where speed matters.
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
    F4 slip = (at - contact->seen) * XYZ;
    contact->seen = at;
    if (!(depth > 0)) return;
    if (moves) before -= partner->shift_before + row_cross(partner->turn_before, contact->arm);

    bool dynamic = moves && partner->dynamic;
    float other = dynamic ? row_dot(normal, partner_response(partner, contact->arm, normal)) : 0;
    if (!(own + other > 0)) return;
    // A body is pushed no harder than stops it, and then lets it out slowly.
    float closing = row_dot(normal, before - at);
    float most = other > 0 ? (closing + max_f(depth - closing, 0) * (cluster->h / RECOVERY_TIME)) / other : FLT_MAX;
    if (!(most > 0)) return;
    float push = min_f(depth / (own + other), most);
    if (depth - closing > 0.25F * cluster->sinking)
        note_pressed(cluster, contact, push < most ? depth - closing : min_f(depth - closing, cluster->sinking));
    F4 correction = normal * push;

    if (dynamic) slip += partner_response(partner, contact->arm, correction);
    slip -= normal * row_dot(normal, slip);
    float length = row_length(slip);
    if (length > 1e-18F) {
        F4 along = slip / length;
        float hold = length / (own + (dynamic ? row_dot(along, partner_response(partner, contact->arm, along)) : 0));
        correction -= along * (hold <= contact->static_friction * push ? hold : min_f(hold, contact->friction * push));
    }

    for (int32_t k = 0; k < count; k++) {
        Particle* point = contact->points[k];
        point->shift += correction * (point->shift[3] * (count == 1 ? 1 : contact->weights[k]));
    }
    contact->seen += correction * own + (dynamic ? partner_response(partner, contact->arm, correction) : f4(0));
    if (count == 2 && contact->rocks) resist_rocking(cluster, contact, push);
    if (contact->link != NULL) hand_on(cluster, contact, dynamic, correction, push, depth);
}

void contacts_solve(Cluster* cluster, PointContact* contacts, int32_t count) {
    for (PointContact* contact = contacts; contact < contacts + count; contact++) {
        if (contact->overlap > 0) {
            float speed = LETTING_OUT_RATE * contact->overlap;
            speed += min_f(speed, LETTING_OUT_SPEED * speed_unit(cluster->world));
            contact->overlap = max_f(0, contact->overlap - speed * cluster->h);
        }
        if (contact->count == 1 && contact->partner == NULL) {
            solve(cluster, contact, 1, false);
        } else {
            solve(cluster, contact, contact->count, contact->partner != NULL);
        }
    }
}

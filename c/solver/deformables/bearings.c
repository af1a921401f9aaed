// A *bearing* is a contact that a rope's tension presses on a body, as on a post or a pulley. It is solved with the
// rope, so that the rope's light points need not pass the load on. It only keeps the solve from moving the rope any
// deeper: what the rope's own weight and speed press in is left to point_contacts.c.
//
// Friction is a spring of μ N over the slip that was last seen. That is Coulomb's force once the slip is steady, and
// where less is needed, the slip shrinks with every solve.
#define CN_OPTIMIZE_FOR_SPEED

#include "solver/deformables/rope.h"
#include "world/tolerances.h"

// A share of the sinking that is allowed. A contact that tension would press less deep is not worth solving for.
// Benchmark: ropes.
#define WORTHWHILE_DEPTH 0.25F

// In multiples of a point's mass: the stiffness of a bearing, times h². Any stiffer, and two that nearly agree would
// fight.
// Test: physics/ropes "over a post".
#define FIRMNESS 1e6F

// In metres a second: the slip under which friction holds, and at which a rope that it holds may creep.
// Test: physics/ropes "over a post".
#define HELD_SPEED 2e-5F

// The rope is solved again if friction was further than this factor over Coulomb's, or than its square under it.
// Test: physics/ropes "Atwood", physics/ropes "a pulley".
#define FRICTION_TOLERANCE 1.08F

typedef struct Bearing {
    F4 slip;       // Along the body, in this micro-step, without the solve.
    F4 correction; // What the last solve gave the rope.
    PatchState* patch;
    PointContact* contact;
    int32_t points[2];
    float room;           // How far the solve may move it inward.
    float load, slide;    // The push and the length of the slip that set its friction. It bears while it has a load.
    float firmness, grip; // Its stiffness times h², along the normal and across it.
} Bearing;

void bearings_lay_out(const Member* member, Rope* rope, Arena* arena) {
    if (member->patches == NULL) return;
    rope->bearings =
        arena_take(arena, CONTACTS_PER_CORNER * (int64_t)member->own.mesh->patch_corners.count, sizeof(Bearing));
    rope->supports = arena_take(arena, member->count, sizeof(Support));
}

INLINE F4 across(F4 row, F4 normal) {
    return (row - normal * row_dot(normal, row)) * XYZ;
}

// The push that would keep the tensions, as they stand, from pressing it in.
static float expected_load(const Member* member, const Bearing* bearing) {
    const Rope* rope = member->work;
    const PointContact* contact = bearing->contact;
    Vec3d normal = row_widen(contact->normal);
    float depth = -bearing->room;
    float inverse_mass = 0;
    for (int32_t k = 0; k < contact->count; k++) {
        const Node* node = &rope->nodes[bearing->points[k]];
        float yielding = node->ties == NULL ? contact->weights[k] * contact->points[k]->shift[3] : 0;
        depth += yielding * (float)(node[-1].tension * vec3d_dot(normal, node[-1].direction) -
                                    node->tension * vec3d_dot(normal, node->direction));
        inverse_mass += yielding * contact->weights[k];
    }
    return depth > WORTHWHILE_DEPTH * member->cluster->sinking ? depth / inverse_mass : 0;
}

static float coulomb_limit(const Member* member, const Bearing* bearing, float* slide) {
    float held = HELD_SPEED * speed_unit(member->cluster->world) * member->cluster->h;
    *slide = max_f(bearing->slide, held);
    return bearing->load * (bearing->slide > held ? bearing->contact->friction : bearing->contact->static_friction);
}

// Each bearing has an equal share of its body's mass, and so has each rope.
static void set_stiffness(const Member* member, Bearing* bearing) {
    const PointContact* contact = bearing->contact;
    float least = (float)(member->count - 1) / (FIRMNESS * member->mass);
    float normal = 0;
    float tangent = 0;
    if (contact->partner != NULL && contact->partner->dynamic) {
        float share = (float)contact->link->bearings * (float)contact->partner->ropes;
        F4 along =
            across(row_from_vec3(vec3d_round(((const Rope*)member->work)
                                                 ->nodes[bearing->points[0] - (bearing->points[0] == member->count - 1)]
                                                 .direction)),
                   contact->normal);
        normal = share * row_dot(contact->normal, partner_response(contact->partner, contact->arm, contact->normal));
        tangent = share * row_dot(along, partner_response(contact->partner, contact->arm, along));
    }
    float slide;
    float limit = coulomb_limit(member, bearing, &slide);
    bearing->firmness = 1 / (least + normal);
    bearing->grip = limit / (slide + limit * (1e-3F * least + tangent));
}

// With K for the springs and D for where they are at rest, the energy is (Σ w δ - D)ᵀ K (Σ w δ - D) / 2.
static void add_support(const Rope* rope, const Bearing* bearing) {
    const PointContact* contact = bearing->contact;
    Vec3d n = row_widen(contact->normal);
    Sym3d block = sym_add_products(sym_add_identity((Sym3d){0}, bearing->grip), n,
                                   vec3d_scale(n, 0.5 * (bearing->firmness - (double)bearing->grip) / vec3d_dot(n, n)));
    Vec3d value = sym_mul(&block, vec3d_add_scaled(row_widen(-bearing->slip), n, -bearing->room));
    for (int32_t k = 0; k < contact->count; k++) {
        Support* support = &rope->supports[bearing->points[k]];
        double weight = contact->weights[k];
        support->own = sym_add_scaled(support->own, &block, weight * weight);
        support->value = vec3d_add_scaled(support->value, value, weight);
        if (contact->count == 2 && bearing->points[k] < bearing->points[1 - k])
            support->next = sym_add_scaled(support->next, &block, weight * contact->weights[1 - k]);
    }
}

static void assemble(Member* member) {
    Rope* rope = member->work;
    Bearing* const end = rope->bearings + rope->bearing_count;
    rope->borne = false;
    for (int32_t i = 0; i < member->link_count; i++) member->links[i].bearings = 0;
    for (const Bearing* bearing = rope->bearings; bearing < end; bearing++) {
        bearing->contact->link->bearings += bearing->load > 0;
        rope->borne |= bearing->load > 0;
    }
    if (!rope->borne) return;
    memset(rope->supports, 0, (size_t)member->count * sizeof(Support));
    for (Bearing* bearing = rope->bearings; bearing < end; bearing++) {
        if (!(bearing->load > 0)) continue;
        set_stiffness(member, bearing);
        add_support(rope, bearing);
    }
}

static Bearing bearing_of(const Member* member, PatchState* patch, PointContact* contact) {
    Bearing bearing = {.patch = patch, .contact = contact};
    float h = member->cluster->h;
    F4 at = f4(0);
    F4 gained = f4(0);
    for (int32_t k = 0; k < contact->count; k++) {
        const Particle* point = contact->points[k];
        bearing.points[k] = (int32_t)(point - member->particles);
        at += point->shift * contact->weights[k];
        bearing.slip += (point->shift - point->previous) * contact->weights[k];
        gained += member->forces[bearing.points[k]] * (point->shift[3] * h * h * contact->weights[k]);
    }
    const Partner* partner = contact->partner;
    if (partner != NULL) {
        at -= partner->shift + row_cross(partner->turn, contact->arm);
        bearing.slip -=
            partner->shift - partner->shift_before + row_cross(partner->turn - partner->turn_before, contact->arm);
    }
    bearing.slip = across(bearing.slip, contact->normal);
    bearing.slide = row_length(bearing.slip - across(gained, contact->normal));
    bearing.room = max_f(0, contact->offset + contact->overlap + row_dot(contact->normal, at));
    bearing.load = expected_load(member, &bearing);
    return bearing;
}

void bearings_guess(Member* member) {
    Rope* rope = member->work;
    // Contacts are otherwise first found after the solve, and kept until they have moved by the margin. A bearing's
    // normal would then lag as the rope runs round a post, which acts as friction.
    for (const Bearing* bearing = rope->bearings; bearing < rope->bearings + rope->bearing_count; bearing++) {
        if (bearing->load > 0) bearing->patch->reach = bearing->patch->due = -1;
    }
    if (rope->borne || member->patches->reach < 0) obstacles_update(member);
    rope->bearing_count = 0;
    for (PatchState* patch = member->patches; patch < member->patches + member->own.mesh->patches.count; patch++) {
        for (int32_t i = 0; i < patch->count; i++)
            rope->bearings[rope->bearing_count++] = bearing_of(member, patch, &patch->contacts[i]);
    }
    assemble(member);
}

// Takes what the solve made of one, and gives whether that agrees with what was assumed.
static bool review(const Member* member, Bearing* bearing) {
    const PointContact* contact = bearing->contact;
    const Node* nodes = ((const Rope*)member->work)->nodes;
    Vec3d moved = {0};
    for (int32_t k = 0; k < contact->count; k++)
        moved = vec3d_add_scaled(moved, nodes[bearing->points[k]].value, contact->weights[k]);
    double depth = -vec3d_dot(row_widen(contact->normal), moved) - bearing->room;
    if (!(bearing->load > 0)) {
        bearing->correction = f4(0);
        if (!(depth > WORTHWHILE_DEPTH * member->cluster->sinking)) return true;
        bearing->load = max_f(expected_load(member, bearing), FLT_MIN);
        return false;
    }
    F4 slip = across(row_from_vec3(vec3d_round(vec3d_add(moved, row_widen(bearing->slip)))), contact->normal);
    float slide;
    float assumed = coulomb_limit(member, bearing, &slide);
    float friction = bearing->grip * row_length(slip);
    bearing->load = (float)(bearing->firmness * depth);
    bearing->correction = contact->normal * bearing->load - slip * bearing->grip;
    // The body's share gave way for the rest of the slip.
    bearing->slide = assumed > 0 ? friction / assumed * slide : row_length(slip);
    float limit = coulomb_limit(member, bearing, &slide);
    return bearing->load > 0 && friction <= FRICTION_TOLERANCE * limit &&
           limit <= FRICTION_TOLERANCE * FRICTION_TOLERANCE * assumed;
}

bool bearings_stand(Member* member) {
    Rope* rope = member->work;
    bool stand = true;
    for (int32_t i = 0; i < rope->bearing_count; i++) stand &= review(member, &rope->bearings[i]);
    if (!stand) assemble(member);
    return stand;
}

void bearings_release(Member* member) {
    const Rope* rope = member->work;
    for (const Bearing* bearing = rope->bearings; bearing < rope->bearings + rope->bearing_count; bearing++) {
        float push = row_dot(bearing->contact->normal, bearing->correction);
        if (push != 0) contact_hand_on(member->cluster, bearing->contact, bearing->correction, max_f(push, 0), 0);
    }
}

// The contact graph: pairs of bodies whose boxes overlap, and the contacts of those that touch.
#pragma once

#include "collide/collide.h"

typedef enum PairKind {
    PAIR_CONVEX,     // Convex shapes or a plane: at most one contact.
    PAIR_COMPLEX,    // A compound, mesh or height field: any number.
    PAIR_SENSOR,     // No contacts.
    PAIR_DEFORMABLE, // Nor here: the solver finds its own.
    PAIR_KIND_COUNT,
} PairKind;

// Two bodies whose boxes overlap. Each body's pairs form a list of edges, an edge being one side of a pair.
typedef struct Pair {
    int32_t bodies[2]; // See body_is_side_a. NONE in a free slot.
    int32_t next_edge[2], previous_edge[2];
    int32_t contact;      // Its first contact, or NONE while the bodies are apart.
    int32_t active_index; // Its place in the list for its kind, or NONE.
    CollideCache cache;   // Used while the pair has no contact.
    uint8_t kind;
    uint8_t reported;    // An Added event has gone out, and its Removed has not.
    uint8_t overlapping; // Sensors only.
    uint8_t apart;       // A deformable's only: this step has found that the two cannot touch.
} Pair;

INLINE bool pair_is_near_deformable(const Pair* pair) {
    return pair->kind == PAIR_DEFORMABLE && !pair->apart;
}

INLINE int32_t pair_of_edge(int32_t edge) {
    return edge >> 1;
}

INLINE int32_t side_of_edge(int32_t edge) {
    return edge & 1;
}

// A pair that the step looks at. Convex shapes that are apart need no collision test until motion has used up the gap
// that the last one found:
//     gap - margin >= clearance + axis · (centre b - centre a) - swung a - swung b
typedef struct ActivePair {
    int32_t body_a, body_b;
    Vec3 axis;
    int32_t pair;
    double clearance;
} ActivePair;

enum {
    CONTACT_A_DYNAMIC = 1,
    CONTACT_B_DYNAMIC = 2,
    CONTACT_BOUNCES = 4,
    CONTACT_ROLLS = 8,
    CONTACT_CONVEYS = 16,
    CONTACT_EVENTS = 32,
    CONTACT_LOPSIDED = 64,    // Two dynamic bodies, one far heavier than the other.
    CONTACT_ON_SURFACE = 128, // Either body has a mesh or height field, so it is updated with its whole pair.
    CONTACT_ONE_WAY = 256,
    CONTACT_PRE_SOLVE = 512,
    CONTACT_STRUCK = 1024,     // Its bodies meet at speed in this step.
    CONTACT_WAS_STRUCK = 2048, // It was struck when its points were last found.
    CONTACT_EXACT = 4096,      // The coupled solver last solved it.
    CONTACT_PRELOADED = 8192,  // The soft solver took it over from the coupled: see solver/soft/preload.h.
    CONTACT_OF_BALL = 16384,   // See contacts/ball_contacts.h.
    CONTACT_SAGS = 32768,      // As a spring it gives too far, and asks for the coupled solver.
};

// The flags that record a contact's past. The others follow from its bodies and their materials.
#define CONTACT_HISTORY (CONTACT_STRUCK | CONTACT_WAS_STRUCK | CONTACT_EXACT | CONTACT_PRELOADED | CONTACT_SAGS)

// The separation of an unused point: too far ever to close.
#define UNUSED_SEPARATION 1e15F

// Two colliders that touch or soon may, in rows of four for the solver. Vectors are in world axes.
//
// Friction acts once for the whole contact, at the *friction centre*, with one twist impulse about the normal. That
// scheme, and the centre as a mean of the points weighted by their separations, are from Erin Catto's Box3D.
//
// The points lie in a plane about the friction centre. Relative spin w adds lever1 (w · t1) + lever2 (w · t2) to a
// point's normal velocity, where t1 is `tangent` and t2 = normal x t1.
typedef struct Contact {
    Vec3 normal; // From A to B.
    float friction;
    Vec3 tangent;
    float static_friction;
    Vec3 anchor_a; // The friction centre on each surface, from that body's centre of mass.
    float restitution;
    Vec3 anchor_b;
    float slop;
    F4 lever1, lever2;
    F4 separation;

    // Impulses over one sub-step, with which the next step starts.
    F4 normal_impulse;
    Vec3 friction_impulse;
    float twist_impulse;

    int32_t body_a, body_b;
    int32_t pair;
    uint16_t flags;
    uint8_t point_count, color;

    // The poses at which the points were found, and how far the bodies may drift from them and keep the points.
    Quat recorded_rotation_a, recorded_rotation_b;
    Vec3 recorded_offset;
    float drift_limit;
    F4 recorded_separation;

    uint32_t features[MANIFOLD_MAX_POINTS];
    Vec3 rolling_impulse;
    float rolling_radius; // The most torque that resists rolling, over the normal force.

    // What the last solve did. It also leaves the separations as they ended.
    Vec3 brief_friction; // What friction gave beyond `friction_impulse` in every sub-step, as it does in a landing.
    float dt;            // The length of that solve, which for a sleeping contact may not be the world's.
    float total_impulse;
    float approach_speed; // Only with CONTACT_EVENTS.
    uint8_t muted;        // It was left out of the last solve, or is new.

    uint8_t one_way_holds : 1; // A one-way body was solid to it.
    uint8_t waited : 4;        // Steps for which it has sagged without sinking, modulo ASKING_INTERVAL.
    uint8_t footprints[2];     // A Footprint on A, and on B. Only for a side that may have seams.
    int32_t active_index;      // NONE while asleep.

    Vec3 surface_velocity; // Of B's surface against A's. Only with CONTACT_CONVEYS.
    int32_t next;          // The next contact of its pair, or NONE.
    int32_t leaf_a, leaf_b;
    int32_t surface_material; // Of the triangles, if a collider has any.
    int32_t order;            // Its rank among its pair's contacts, for sorting.
    CollideCache cache;
    float preload; // How far the soft solver takes its spring to be pressed at no overlap.
} Contact;

// Records whether a contact's new points are those of an impact, and whether its last were.
INLINE void contact_set_struck(Contact* contact, bool struck) {
    contact->flags = (contact->flags & ~(CONTACT_STRUCK | CONTACT_WAS_STRUCK)) | (struck ? CONTACT_STRUCK : 0) |
                     (contact->flags & CONTACT_STRUCK ? CONTACT_WAS_STRUCK : 0);
}

INLINE bool contact_links_islands(const Contact* contact) {
    return (contact->flags & CONTACT_A_DYNAMIC) && (contact->flags & CONTACT_B_DYNAMIC);
}

// Whether one side of a contact may be one of several flush colliders, to the dynamic body on the other.
INLINE bool contact_may_have_seams(const Contact* contact, int32_t side) {
    uint32_t own = side == 0 ? CONTACT_A_DYNAMIC : CONTACT_B_DYNAMIC;
    uint32_t other = side == 0 ? CONTACT_B_DYNAMIC : CONTACT_A_DYNAMIC;
    return (contact->flags & other) &&
           (!(contact->flags & own) || (side == 0 ? contact->leaf_a : contact->leaf_b) != NONE);
}

// Whether one side of a contact is static or kinematic, and so is ground to the other. Seams between bodies lie only
// between grounds.
INLINE bool contact_is_ground(const Contact* contact, int32_t side) {
    return !(contact->flags & (side == 0 ? CONTACT_A_DYNAMIC : CONTACT_B_DYNAMIC));
}

// Graph colouring, after Erin Catto's Box3D: a contact keeps the colour that it takes when it begins. No dynamic body
// has two contacts of one colour, so a colour can be solved in lanes and on many threads. The last colour takes
// whatever fits no other, and is solved serially.
#define COLOR_COUNT 32
#define OVERFLOW_COLOR (COLOR_COUNT - 1)

#define ORDINARY_COLORS ((1U << OVERFLOW_COLOR) - 1)

// A contact's *form* says whether it has one, two or more points, and whether it carried a load in the last step.
// Contacts of one form share bundles, so that most bundles can skip some work.
#define FORM_COUNT 6

INLINE uint8_t contact_form(const Contact* contact) {
    return (uint8_t)((contact->point_count > 1) + (contact->point_count > 2) +
                     (contact->total_impulse == 0) * (FORM_COUNT / 2));
}

// A contact that is awake, with enough to sort it without reading it.
typedef struct ActiveContact {
    int32_t contact;
    int32_t body; // One of its bodies that is dynamic.
    uint16_t flags;
    uint8_t color, form;
    // Marks for one solve, which clears them.
    uint8_t disabled; // By a one-way body, or by the caller.
    uint8_t ghost[2]; // Whether it is a ghost contact to A, and to B.
    uint8_t strained;
} ActiveContact;

INLINE ActiveContact active_contact_of(const Contact* contact, int32_t index) {
    return (ActiveContact){.contact = index,
                           .body = contact->flags & CONTACT_A_DYNAMIC ? contact->body_a : contact->body_b,
                           .flags = contact->flags,
                           .color = contact->color,
                           .form = contact_form(contact)};
}

typedef ARRAY(ActivePair) ActivePairArray;

typedef struct ContactGraph {
    SlotPool pair_slots;
    ARRAY(Pair) pairs;
    int32_t pair_counts[PAIR_KIND_COUNT];
    SlotPool contact_slots;
    ARRAY(Contact) contacts;

    // A step walks only these. Each has space for everything to be awake, so waking never allocates.
    ActivePairArray active_pairs[PAIR_KIND_COUNT];
    ARRAY(ActiveContact) active_contacts;

    IndexArray ground_counts;  // By body: its contacts whose other side is ground.
    int32_t bodies_near_seams; // How many bodies have more than one such contact.
} ContactGraph;

// The records that a world is made of. They refer to each other by index, never by pointer. A body's fields are split
// by the stage that reads them, and all of its records share one slot.
#pragma once

#include "collide/collide.h"
#include "geometry/box.h"
#include "world/joints/records.h"

typedef cn_BodyState BodyState;

// What the narrow phase reads of a body: one cache line.
typedef struct Placement {
    Position center; // Of mass.
    double swung;    // The farthest that turning can have carried any point of its core, ever.
    Quat rotation;
    Vec3 travel; // Expected in the coming step.
    float swing; // The same for turning.
} Placement;

// How a body's shape sits about its centre of mass.
typedef struct Fit {
    Vec3 local_center;  // The centre of mass, from the shape's origin.
    float swing_radius; // From the centre of mass to the farthest point of the core.
    Vec3 offset;        // The shape's centroid, from the centre of mass.
    float outer_radius; // From the centre of mass to the farthest point.
} Fit;

enum {
    DYNAMICS_LOCKED_ROTATION = 7, // A bit for each world axis.
    DYNAMICS_GYROSCOPIC = 8,      // Its moments differ, and it turns freely.
    DYNAMICS_LOADED = 16,         // It has a force or torque.
    DYNAMICS_KINEMATIC = 32,
    DYNAMICS_SLEEPLESS = 64,
    DYNAMICS_CONTINUOUS = 128,
    DYNAMICS_SENSOR = 256,
    DYNAMICS_LED = 512,           // Only during a solve: its stride already has a turn, which it is to add.
    DYNAMICS_PARTLY_FIXED = 1024, // Some of its moments are infinite, and some are not.
    DYNAMICS_OWN_SLEEP_SPEED = 2048,
};

// How a body responds, in rows of four for the solver. For a body that is not dynamic nothing here has any effect.
typedef struct Dynamics {
    Vec3 inverse_mass; // Along each world axis; zero if locked.
    float gravity_factor;
    Vec3 inverse_inertia; // About each principal axis.
    uint32_t flags;
    Quat inertia_rotation;
    float linear_damping, angular_damping, max_speed, max_angular_speed;
} Dynamics;

// What acts on a body for the whole of the next step.
typedef struct Load {
    Vec3 force, torque;
} Load;

typedef struct KeptLoad {
    int32_t slot;
    Load load;
} KeptLoad;

#define NEVER (-1.0)

// What the last steps did to a body.
typedef struct History {
    Position position; // The pose before step `moved_tick`, the last in which it moved.
    Quat rotation;
    double moved_tick;
    float quiet_time;
    cn_BodyId id;
} History;

// How the motion of a quiet body has been changing. It means nothing while the body sleeps.
typedef struct Trend {
    Vec3 motion;       // At the last sample.
    Vec3 acceleration; // Between the last two.
    float sampled_at;  // The quiet time then.
    uint16_t samples;  // Up to TREND_SAMPLES. With none, the rest is zero.
    uint16_t gaining;  // It was found to be heading past the sleep speed, and has sped up ever since.
} Trend;

// As many as it takes to see an acceleration change.
#define TREND_SAMPLES 3

// How a body is leaving a clump: see contacts/clumps.h. It is all zero for any other.
typedef struct Drift {
    uint64_t seed; // Bodies that are joined share one.
    Vec3 velocity;
    uint32_t rising; // It is hemmed in, and so leaves upward.
} Drift;

// A body in the broad phase.
typedef struct Proxy {
    Box box;    // Padded, so that it seldom changes.
    Box paired; // The box when pairs were last found. Bodies whose paired boxes overlap have been considered already.
} Proxy;

// What is left of a body: what is seldom read, and its links.
typedef struct Body {
    cn_BodyId id;       // Zero in a free slot.
    int32_t first_edge; // Of its pairs; see pair_of_edge.
    int32_t pair_count;
    uint32_t colors; // A bit for each colour that its contacts use. Dynamic bodies only.

    int32_t next_in_island, previous_in_island;
    int32_t queue_index;      // Its place in `shifted`, while it has one.
    uint32_t layers;          // A bit for each that its colliders are in.
    cn_BodyId first_excluded; // Or zero.
    cn_PartId first_guest;    // Likewise.
    int32_t joint_count;
    uint32_t joint_colors; // Joints have colours of their own.
    double mass;
    double token;
    cn_BodyOptions options;
} Body;

// How an awake body moved in the last collision step.
typedef struct Stride {
    Vec3 shift, turn;
    Vec3 sway; // A tumbling body also turned by this, after `turn`.
} Stride;

typedef struct Velocities {
    Vec3 linear, angular;
} Velocities;

// How far blows moved the start of a body's stride.
typedef struct Lead {
    Stride stride;
    int32_t slot;
    bool strays; // Far from the path that its contacts were found for.
    Velocities before;
} Lead;

// What one blow gave a contact or a joint.
typedef struct Knock {
    Position point;
    Vec3 impulse, moment;
    float speed;
    int32_t contact, joint; // One is NONE.
} Knock;

// How an awake body went into the solve: see contacts/squeezes.h.
typedef struct Outset {
    Velocities velocities;
    bool unchecked; // Its velocity has changed since it was last compared with these.
    bool flicked;   // It bears on a body that has been held back, and so may have some of what that was denied.
} Outset;

// A contact that grips a body, and the body's pose before the solve, in the frame of the other: see contacts/grips.h.
typedef struct GripContact {
    int32_t contact, slot, holder;
    Vec3 offset;
    Quat rotation;
} GripContact;

// A fast body that is held back from passing through something.
typedef struct Hold {
    int32_t index;      // Among the awake.
    float fraction;     // Of its stride.
    cn_BodyId obstacle; // Zero if there is none.
    Vec3 carry;         // How far the obstacle takes it in the rest of the step, and a little clearance.
    bool obstacle_moves;
    bool crushed;       // However little it moved, it must be swept.
    int32_t tree_count; // It is swept against this many motion types, from static on.
} Hold;

// A body that goes back with a held one.
typedef struct Rewind {
    Vec3 offset;  // From its own path, which keeps its joints closed.
    int32_t next; // Of its jointed set.
    uint8_t stage;
    bool moved;   // It has been taken back.
    bool carried; // An obstacle took it along a path that has not been swept.
} Rewind;

typedef enum PairKind {
    PAIR_CONVEX,  // Convex shapes or a plane: at most one contact.
    PAIR_COMPLEX, // A compound, mesh or height field: any number.
    PAIR_SENSOR,  // None.
    PAIR_KIND_COUNT,
} PairKind;

// Two bodies whose boxes overlap. Each body's pairs form a list of edges, an edge being one side of a pair.
typedef struct Pair {
    int32_t bodies[2]; // The older first. NONE in a free slot.
    int32_t next_edge[2], previous_edge[2];
    int32_t contact;    // The first, or NONE while they are apart.
    int32_t watch;      // Its place in the list for its kind, or NONE.
    CollideCache cache; // While they are apart.
    uint8_t kind;
    uint8_t reported;    // An Added event has gone out, and its Removed has not.
    uint8_t overlapping; // Sensors only.
    uint8_t unused;
} Pair;

INLINE int32_t pair_of_edge(int32_t edge) {
    return edge >> 1;
}

INLINE int32_t side_of_edge(int32_t edge) {
    return edge & 1;
}

// A pair that the step looks at. Convex shapes that are apart need no collision test until motion has used up the gap
// that the last one found:
//     gap - margin >= clearance + axis · (centre b - centre a) - swung a - swung b
typedef struct Watch {
    int32_t body_a, body_b;
    Vec3 axis;
    int32_t pair;
    double clearance;
} Watch;

enum {
    CONTACT_A_DYNAMIC = 1,
    CONTACT_B_DYNAMIC = 2,
    CONTACT_BOUNCES = 4,
    CONTACT_ROLLS = 8,
    CONTACT_CONVEYS = 16,
    CONTACT_EVENTS = 32,
    CONTACT_LOPSIDED = 64,    // Two dynamic bodies, one far heavier than the other.
    CONTACT_ON_SURFACE = 128, // Either body has a mesh or height field, so its pair keeps it up.
    CONTACT_ONE_WAY = 256,
    CONTACT_PRE_SOLVE = 512,
    CONTACT_STRUCK = 1024,     // Its bodies meet at speed in this step,
    CONTACT_WAS_STRUCK = 2048, // or did when its points were last found.
    CONTACT_EXACT = 4096,      // The coupled solver last solved it,
    CONTACT_PRELOADED = 8192,  // or did so before the soft one.
    CONTACT_OF_BALL = 16384,   // See ball_contacts.h.
    CONTACT_SAGS = 32768,      // As a spring it gives too far, and asks for the coupled solver.
};

// Those that tell of its past, and not of its bodies.
#define CONTACT_HISTORY (CONTACT_STRUCK | CONTACT_WAS_STRUCK | CONTACT_EXACT | CONTACT_PRELOADED | CONTACT_SAGS)

// The separation of an unused point: too far ever to close.
#define UNUSED_SEPARATION 1e15F

// Two colliders that touch or soon may, in rows of four for the solver. Vectors are in world axes.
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
    float total_impulse;
    float approach_speed; // Only with CONTACT_EVENTS.
    uint8_t muted;        // It was left out, or is new.

    uint8_t one_way_holds; // A one-way body was solid to it.
    uint8_t footprints[2]; // A Footprint on A, and on B. Only for a side that may have seams.
    int32_t active_index;  // NONE while asleep.

    Vec3 surface_velocity; // Of B's surface against A's. Only with CONTACT_CONVEYS.
    int32_t next;          // Of its pair's contacts.
    int32_t leaf_a, leaf_b;
    int32_t surface_material; // Of the triangles, if a collider has any.
    int32_t order;            // Among its pair's contacts.
    CollideCache cache;
    float preload; // How far the soft solver takes its spring to be pressed at no overlap.
} Contact;

// For new points.
INLINE void contact_note_blow(Contact* contact, bool struck) {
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

// Whether one side of a contact is static or kinematic, and so a footing for the other. Seams between bodies lie only
// between footings.
INLINE bool contact_is_footing(const Contact* contact, int32_t side) {
    return !(contact->flags & (side == 0 ? CONTACT_A_DYNAMIC : CONTACT_B_DYNAMIC));
}

// No dynamic body has two contacts of one colour, so a colour can be solved in lanes and on many threads. The last
// colour takes whatever fits no other, and is solved one contact at a time.
#define COLOR_COUNT 32
#define OVERFLOW_COLOR (COLOR_COUNT - 1)

#define ORDINARY_COLORS ((1U << OVERFLOW_COLOR) - 1)

// Contacts of one form share bundles, so that most can take a short cut: those with one, two or more points, and the
// same again for those that carried no load in the last step.
#define FORM_COUNT 6

INLINE uint8_t contact_form(const Contact* contact) {
    return (uint8_t)((contact->point_count > 1) + (contact->point_count > 2) +
                     (contact->total_impulse == 0) * (FORM_COUNT / 2));
}

// A contact that is awake, with enough to sort it without reading it.
typedef struct ActiveContact {
    int32_t contact;
    int32_t body; // A dynamic one.
    uint16_t flags;
    uint8_t color, form;
    // Marks for one solve, which clears them.
    uint8_t disabled; // By a one-way body, or by the caller.
    uint8_t ghost[2]; // As A sees it, and as B does.
    uint8_t strained;
} ActiveContact;

// A contact's place in an index: see contact_index.h.
typedef struct IndexLink {
    uint64_t key;
    int32_t sides[2];
    int32_t alike, last; // The next contact of the same key, and for the first of them, the last.
    int32_t firmest;     // For seams.c: of the faces in one plane, in the link of the first of them,
    uint8_t guest;       // that side of the contact,
    bool repeats;        // and whether another face stands for it.
} IndexLink;

// One way round of two bodies that do not collide: see exclusions.h.
typedef struct Exclusion {
    cn_BodyId body, other;    // The body is zero in a free place.
    cn_BodyId next, previous; // The others of the body's neighbouring entries, or zero.
} Exclusion;

// Dynamic bodies linked by contacts and joints, which sleep and wake together; or one kinematic body.
typedef struct Island {
    int32_t first_body;
    int32_t body_count;
    int32_t awake_index; // NONE while asleep.
    uint8_t may_split;   // It has lost a contact, a joint or a body since it was last known to be connected.
    uint8_t kinematic;
    uint8_t was_awake; // Only while a restore finds contacts anew.
    uint8_t coupled;   // This and its batch hold only while it is being solved.
    int32_t batch;
} Island;

// What the last step did. These arrays hold until the next step, so they may name bodies destroyed since.
#ifndef CAIRN_EVENTS_H
#define CAIRN_EVENTS_H

#include "joints.h"

CN_BEGIN

typedef enum cn_ContactKind {
    CN_CONTACT_ADDED = 0,
    CN_CONTACT_PERSISTED = 1,
    CN_CONTACT_REMOVED = 2,
} cn_ContactKind;

/// Where two bodies touch in several places, the event tells of the one pressed hardest, with the impulse of all. A
/// removal has zero for its point, normal, speed and impulse, no children, and the bodies' own materials.
typedef struct cn_ContactEvent {
    cn_Position point; ///< On the surface of `a`.
    cn_Vec3 normal;    ///< From `a` to `b`.
    float speed;       ///< Of approach, before the solve.
    float impulse;     ///< Along the normal, over the step.
    uint32_t kind;     ///< A cn_ContactKind.
    cn_BodyId a, b;    ///< `a` is the older.
    uint32_t material_a, material_b;
    int32_t child_a, child_b; ///< Of a compound, or CN_NO_INDEX.
    uint32_t sensor;          ///< 1 if either body is a sensor; then there is no impulse.
} cn_ContactEvent;

/// Contact events, ordered by `a`, then `b`, then time.
CN_API const cn_ContactEvent* cn_world_contact_events(const cn_World* world, uint32_t* count);

/// The bodies whose pose changed, oldest first.
CN_API const cn_BodyId* cn_world_moved(cn_World* world, uint32_t* count);

/// The bodies that fell asleep, oldest first.
CN_API const cn_BodyId* cn_world_slept(cn_World* world, uint32_t* count);

/// The joints that broke, oldest first within each collision step.
CN_API const cn_JointId* cn_world_broken(const cn_World* world, uint32_t* count);

// What a body touches now.

typedef struct cn_TouchPoint {
    cn_Position point; ///< On the surface of `a`.
    float separation;  ///< Negative in overlap.
    float impulse;     ///< Its share of the contact's.
} cn_TouchPoint;

typedef struct cn_Touch {
    cn_ContactEvent contact; ///< Its kind is CN_CONTACT_PERSISTED, its impulse that of the last collision step, and its
                             ///< speed 0 without `events`.
    cn_TouchPoint points[4];
    uint32_t point_count; ///< Zero for a sensor.
} cn_Touch;

/// The body's contacts and sensor overlaps as the last step left them, ordered by `a`, then `b`, whether or not it asks
/// for events. The array holds until the next call of this function.
CN_API cn_Result cn_body_touching(cn_World* world, cn_BodyId id, const cn_Touch** touches, uint32_t* count);

CN_END

#endif

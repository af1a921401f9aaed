#define CN_OPTIMIZE_FOR_SIZE

#include "contacts/deformable_touches.h"

#include "world/broad_phase/filters.h"
#include "world/deformables/pieces.h"
#include "world/deformables/point_loads.h"
#include "world/events/events.h"
#include "world/graph/colliders.h"

// A share of the margin within which the solver looks for contacts. A surface this near counts as touching, or one that
// rests on a body would touch it only as rounding fell.
// Test: api/deformable-queries "touching".
#define TOUCHING_SHARE 0.1F

// How far a piece must be swollen to reach all that it touches.
static float reach_of(const Deformable* deformable) {
    float skin = deformable->mesh->kind == DEFORMABLE_ROPE ? 0 : deformable_radius(deformable);
    return skin + TOUCHING_SHARE * deformable_margin(deformable);
}

typedef struct Meeting {
    Deformable own, other;
    Vec3 offset; // Of the other's body.
    ShapeHit hit;
    bool found;
} Meeting;

static float meet_piece(void* context, const Piece* piece) {
    Meeting* meeting = context;
    PieceShape made;
    if (!piece_shape_make(&meeting->other, piece, reach_of(&meeting->other), &made)) return 1;
    made.pose.origin = vec3_add(made.pose.origin, meeting->offset);
    meeting->found = deformable_overlaps(&meeting->own, reach_of(&meeting->own), &made.flat.shape, EVERY_LEAF,
                                         &made.pose, &meeting->hit);
    return meeting->found ? -1 : 1;
}

static bool meet(const World* world, int32_t slot, int32_t other, Meeting* meeting) {
    const Placement* placements = world->bodies.placements.data;
    Vec3d offset = vec3d_sub(placements[other].center, placements[slot].center);
    meeting->offset = vec3d_round(offset);
    if (!deformable_or_copy_of_body(world, slot, &meeting->own)) return false;
    if (deformable_or_copy_of_body(world, other, &meeting->other)) {
        Box box = box_padded(deformable_bounds(&meeting->own), reach_of(&meeting->own) + reach_of(&meeting->other));
        deformable_visit(&meeting->other, box_placed(box, vec3d_scale(offset, -1)), vec3(0, 0, 0), 1, meet_piece,
                         meeting);
        return meeting->found;
    }
    Collider collider = body_collider(world, other);
    Transform pose;
    pose_to_transform(&collider.pose, &pose);
    offset = position_add(offset, pose.origin);
    // A plane is the same all along itself, and keeps its precision from the point that is nearest.
    if (collider.shape->kind == SHAPE_PLANE)
        offset = vec3d_scale(vec3_widen(pose.rotation.y), vec3d_dot(offset, vec3_widen(pose.rotation.y)));
    pose.origin = vec3d_round(offset);
    const cn_BodyOptions* options = &world->bodies.records.data[other].options;
    uint32_t mask = body_reached_layers(world, slot);
    return deformable_overlaps(&meeting->own, options->sensor ? 0 : reach_of(&meeting->own), collider.shape,
                               (LeafFilter){mask, mask >> options->layer & 1}, &pose, &meeting->hit);
}

bool deformable_pair_touches(const World* world, const Pair* pair, cn_ContactEvent* event) {
    const Body* bodies = world->bodies.records.data;
    int32_t older = bodies[pair->bodies[0]].id > bodies[pair->bodies[1]].id;
    int32_t side = body_is_deformable(world, pair->bodies[older]) ? older : 1 - older;
    int32_t slot = pair->bodies[side];
    int32_t other = pair->bodies[1 - side];
    Meeting meeting = {0};
    if (!meet(world, slot, other, &meeting)) return false;
    int32_t leaves[2] = {side == 0 ? NONE : meeting.hit.leaf, side == 0 ? meeting.hit.leaf : NONE};
    *event = pair_describe(world, pair, leaves, meeting.hit.material);
    event->point = position_add(world->bodies.placements.data[slot].center, meeting.hit.point);
    // Adding zero turns -0 into 0.
    event->normal = vec3_add(side == older ? vec3_neg(meeting.hit.normal) : meeting.hit.normal, vec3(0, 0, 0));
    if (pair->kind == PAIR_SENSOR) {
        Vec3 closing = vec3_sub(world->bodies.states.data[other].velocity, world->bodies.states.data[slot].velocity);
        event->speed = max_f(0, vec3_dot(closing, meeting.hit.normal));
    } else {
        event->impulse =
            (float)min_d(vec3d_length(vec3_widen(deformable_pair_force(world, pair))) * world->dt, CN_MAX_LOAD);
    }
    return true;
}

Vec3 deformable_pair_force(const World* world, const Pair* pair) {
    int32_t side = !body_is_deformable(world, pair->bodies[0]);
    Deformable deformable;
    if (!deformable_of_body(world, pair->bodies[side], &deformable)) return vec3(0, 0, 0);
    // A pin's pull cannot be told from a touch.
    if (deformable_is_pinned_to(world, deformable.slot, pair->bodies[1 - side])) return vec3(0, 0, 0);
    return vec3_scale(deformable_load_on(world, &deformable, pair->bodies[1 - side]), side == 0 ? 1 : -1);
}

// Finds what each wheel stands on. One search of the trees serves all of a vehicle's wheels.
#include "contacts/contact_rules.h"
#include "math/trig.h"
#include "parts/vehicle/rig.h"
#include "query/grain_tests.h"
#include "world/broad_phase/filters.h"
#include "world/deformables/point_loads.h"
#include "world/graph/materials.h"
#include "world/graph/order.h"

// The cosine of the angle between the ground's normal and the suspension. Anything steeper is a wall, which is left to
// the chassis's contacts. Otherwise wheels that stick out would drive up it.
// Test: physics/vehicle-wheels "do not climb a wall".
#define LEAST_COSINE 0.25F

// In wheel radii: 1 / cos 30°. A wheel's centre is higher above the point straight below it on a slope than on the
// flat. A ray cannot tell a steep slope from the side of a stone, so without this cap a stone would lift the wheel too
// far.
// Test: physics/vehicle-wheels "side of a small stone".
#define MOST_STANDOFF 1.155F

// The share of a swept wheel's half width that is rounded. With a wide flat tread, the point of contact would jump from
// shoulder to shoulder.
// Test: physics/vehicle-wheels "touches near the middle of its tread".
#define ROUNDED_SHARE 0.9F

// In wheel radii. A sweep starts this far above `top`, or it would start inside an obstacle that is taller than the
// suspension can take up.
// Test: physics/vehicle-wheels "a wide wheel finds a kerb".
#define SWEEP_LIFT 0.5F

// A body that the wheels may stand on, with what is needed to cast in its frame.
typedef struct GroundCandidate {
    const Shape* shape;
    Mat3 rotation;
    Vec3d center; // The chassis's centre of mass, from the shape's centroid.
    LeafFilter leaves;
    int32_t slot;
} GroundCandidate;

typedef struct WheelHit {
    Vec3 point, ground_normal;
    float drop;
    int32_t leaf, material;
} WheelHit;

// How far below `top` the wheel's centre is looked for: its travel, and what the chassis may fall in this step.
static float reach_of(const Rig* rig, const Corner* corner) {
    Vec3 velocity = vec3_add(vec3_from_row(rig->velocity), vec3_cross(vec3_from_row(rig->spin), corner->top));
    return corner->def->travel + min_f(CN_MAX_SIZE, max_f(0, -vec3_dot(velocity, rig->axes.y) * rig->dt));
}

static Box box_of(const Rig* rig, const Corner* corner) {
    const cn_WheelDef* def = corner->def;
    F4 top = row_from_vec3(corner->top);
    Box box = box_padded((Box){top, top}, def->width > 0 ? (1 + SWEEP_LIFT) * def->radius + 0.5F * def->width : 0);
    box = box_swept(box, row_from_vec3(rig->axes.y) * -(corner->reach + MOST_STANDOFF * def->radius));
    return box_placed(box, rig->world->bodies.placements.data[rig->chassis].center);
}

static Ray path_of(const Rig* rig, const Corner* corner, const GroundCandidate* body, float lift, float length) {
    Vec3 start = vec3_add_scaled(corner->top, rig->axes.y, lift);
    return (Ray){mat3_transpose_mul_wide(&body->rotation, position_add(body->center, start)),
                 vec3_widen(mat3_transpose_mul(&body->rotation, vec3_scale(rig->axes.y, -length)))};
}

// A wheel does not feel a rope or a liquid, and is not lifted by a cloth that hangs from its own chassis.
static bool hit_deformable(const Rig* rig, const Corner* corner, const GroundCandidate* body, float length,
                           RayHit* found) {
    const World* world = rig->world;
    Probe ray = {.path = {position_add(world->bodies.placements.data[rig->chassis].center, corner->top),
                          vec3_widen(vec3_scale(rig->axes.y, -length))}};
    cn_Hit hit;
    Particles particles;
    if (particles_of_body(world, body->slot, &particles)) {
        if (!particles.grains || !heap_cast(world, &particles, &ray.path, corner->def->radius, &hit)) return false;
    } else if (body->shape->rest_mesh->kind == DEFORMABLE_ROPE ||
               !body_cast(world, body->slot, EVERY_LEAF, &ray, 1, &hit) || hit.fraction == 0 ||
               deformable_is_pinned_to(world, body->slot, rig->chassis)) {
        return false;
    }
    *found = (RayHit){hit.fraction, mat3_transpose_mul(&body->rotation, hit.normal), NONE, NONE, NONE};
    return true;
}

static bool cast_wheel_ray(const Rig* rig, const Corner* corner, const GroundCandidate* body, WheelHit* found) {
    float radius = corner->def->radius;
    float length = corner->reach + MOST_STANDOFF * radius;
    Ray ray = path_of(rig, corner, body, 0, length);
    RayHit hit;
    if (!(body->shape->kind == SHAPE_DEFORMABLE ? hit_deformable(rig, corner, body, length, &hit)
                                                : ray_cast(body->shape, body->leaves, &ray, 1, &hit)))
        return false;
    Vec3 ground_normal = mat3_mul(&body->rotation, hit.normal);
    float cosine = vec3_dot(ground_normal, rig->axes.y);
    if (cosine < LEAST_COSINE) return false;
    float camber = vec3_dot(ground_normal, corner->axle);
    float standoff = min_f(sqrtf(max_f(0, 1 - camber * camber)) / cosine, MOST_STANDOFF);
    float distance = (float)hit.fraction * length;
    *found = (WheelHit){vec3_add_scaled(corner->top, rig->axes.y, -distance), ground_normal,
                        distance - standoff * radius, hit.leaf, hit.material};
    return true;
}

// Returns false on a miss, or if the wheel starts inside the body or hits a wall. The caller then tries a ray.
static bool cast_wheel_shape(const Rig* rig, const Corner* corner, const GroundCandidate* body, WheelHit* found) {
    const cn_WheelDef* def = corner->def;
    float half = 0.5F * def->width;
    float round = ROUNDED_SHARE * min_f(half, def->radius);
    Vec3 core = {def->radius - round, half - round, def->radius - round};
    Shape tire = {.kind = SHAPE_CONE,
                  .radius = round,
                  .inner_radius = min_f(half, def->radius),
                  .core_radius = sqrtf(core.x * core.x + core.y * core.y),
                  .half_extents = core,
                  .cap_radii = {core.x, core.x}};
    Mat3 axes = {rig->axes.y, corner->axle, vec3_cross(rig->axes.y, corner->axle)};
    float lift = SWEEP_LIFT * def->radius;
    Ray path = path_of(rig, corner, body, lift, corner->reach + lift);
    // A plane is the same everywhere, so the cast is moved to its origin, where floats are most precise.
    if (body->shape->kind == SHAPE_PLANE) path.origin.x = path.origin.z = 0;
    ShapeCast cast = {.target = body->shape,
                      .filter = body->leaves,
                      .moving = &tire,
                      .start = {mat3_transpose_after(&body->rotation, &axes), vec3d_round(path.origin)},
                      .travel = vec3d_round(path.travel),
                      .limit = 1};
    ShapeHit hit;
    if (!shape_cast(&cast, &hit) || hit.fraction == 0) return false;
    Vec3 offset = mat3_mul(&body->rotation, vec3_sub(hit.point, cast.start.origin));
    *found = (WheelHit){vec3_add_scaled(vec3_add(corner->top, offset), rig->axes.y, lift),
                        mat3_mul(&body->rotation, hit.normal), hit.fraction * (corner->reach + lift) - lift, hit.leaf,
                        hit.material};
    return vec3_dot(found->ground_normal, rig->axes.y) >= LEAST_COSINE;
}

// Keeps the highest hit. Of two hits at one height, that on the body of lower rank wins, so the trees' order does not
// matter.
static void offer(const Rig* rig, Corner* corner, const GroundCandidate* body, const WheelHit* found) {
    const World* world = rig->world;
    if (found->drop > corner->drop || !body_blocks_toward(world, body->slot, found->ground_normal)) return;
    if (found->drop == corner->drop && corner->ground != NONE &&
        body_rank(world, corner->ground) < body_rank(world, body->slot))
        return;
    SideMaterial side = collider_material(world, body->slot, found->leaf, found->material);
    Vec3 belt = side.material.surface_velocity;
    corner->belt = mat3_mul(&body->rotation, side.frame == NULL ? belt : mat3_mul(&side.frame->pose.rotation, belt));
    corner->material = side.material;
    Particles grains;
    if (body_is_deformable(world, body->slot) && particles_of_body(world, body->slot, &grains)) {
        // Grains slide on each other before a tyre slides on them.
        SinCos repose = trig_sin_cos(grains.data->grains.angle_of_repose);
        corner->material.friction = min_f(side.material.friction, (float)(repose.sin / repose.cos));
    }
    corner->ground = body->slot;
    corner->point = found->point;
    corner->ground_normal = found->ground_normal;
    corner->drop = found->drop;
}

static void try_body(const Rig* rig, int32_t slot, uint32_t layers) {
    const World* world = rig->world;
    const cn_BodyOptions* options = &world->bodies.records.data[slot].options;
    if (slot == rig->chassis || options->sensor || !bodies_may_collide(world, rig->chassis, slot)) return;
    const BodyState* state = &world->bodies.states.data[slot];
    GroundCandidate body = {.shape = world->bodies.shapes.data[slot],
                            .rotation = mat3_from_quat(state->rotation),
                            .leaves = {layers, (layers >> options->layer & 1) != 0},
                            .slot = slot};
    body.center = vec3d_sub(world->bodies.placements.data[rig->chassis].center,
                            position_add(state->position, mat3_mul(&body.rotation, body.shape->centroid)));
    for (Corner* corner = rig->corners; corner < rig->corners + rig->count; corner++) {
        if (!boxes_overlap(&corner->box, &world->broad_phase.proxies.data[slot].box)) continue;
        WheelHit found;
        if ((corner->def->width > 0 && cast_wheel_shape(rig, corner, &body, &found)) ||
            cast_wheel_ray(rig, corner, &body, &found))
            offer(rig, corner, &body, &found);
    }
}

void rig_find_ground(Rig* rig) {
    Box all = EMPTY_BOX;
    for (Corner* corner = rig->corners; corner < rig->corners + rig->count; corner++) {
        corner->ground = NONE;
        corner->drop = corner->reach = reach_of(rig, corner);
        corner->box = box_of(rig, corner);
        all = box_union(all, corner->box);
    }
    uint32_t layers = body_reached_layers(rig->world, rig->chassis);
    for (int32_t tree = 0; tree < MOTION_COUNT; tree++) {
        TreeWalk walk;
        tree_walk_begin(&walk, &rig->world->broad_phase.trees[tree], &all);
        for (int32_t slot; (slot = tree_walk_next(&walk)) != NONE;) try_body(rig, slot, layers);
    }
}

float vehicle_reach(const World* world, int32_t chassis, cn_Vehicle* vehicle) {
    float reach = 0;
    for (uint32_t i = 0; i < vehicle->def.wheel_count; i++) {
        const cn_WheelDef* def = &vehicle_wheels(vehicle)[i].def;
        Vec3 place = vec3_sub(def->position, world->bodies.fits.data[chassis].local_center);
        reach = max_f(reach, vec3_length(place) + 0.5F * (def->travel + def->width) + MOST_STANDOFF * def->radius);
    }
    return reach;
}

bool vehicle_is_near_moved_body(const World* world, int32_t chassis, cn_Vehicle* vehicle) {
    Box box = box_placed(box_padded((Box){f4(0), f4(0)}, vehicle_reach(world, chassis, vehicle)),
                         world->bodies.placements.data[chassis].center);
    for (int32_t tree = world->broad_phase.move_buffer.count > 0 ? CN_STATIC : CN_KINEMATIC; tree < MOTION_COUNT;
         tree++) {
        TreeWalk walk;
        tree_walk_begin(&walk, &world->broad_phase.trees[tree], &box);
        for (int32_t slot; (slot = tree_walk_next(&walk)) != NONE;) {
            if (body_may_have_moved(world, slot)) return true;
        }
    }
    return false;
}

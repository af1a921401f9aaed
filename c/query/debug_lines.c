#define CN_OPTIMIZE_FOR_SIZE

#include "query/debug_lines.h"

#include "math/vector_double.h"
#include "query/grain_tests.h"
#include "shapes/compound.h"
#include "world/deformables/pieces.h"
#include "world/joints/frames.h"
#include "world/joints/transmissions.h"

static const Vec3 MOTION_COLORS[MOTION_COUNT] = {{0.5F, 0.5F, 0.5F}, {0.2F, 0.5F, 1}, {1, 0.6F, 0.1F}};
static const Vec3 SLEEPING_COLOR = {0.5F, 0.3F, 0.7F};
static const Vec3 SENSOR_COLOR = {0.2F, 0.9F, 0.3F};
static const Vec3 CONTACT_COLOR = {1, 0.1F, 0.1F};
static const Vec3 JOINT_COLOR = {0.1F, 0.9F, 0.9F};
static const Vec3 BOUNDS_COLOR = {0.9F, 0.9F, 0.3F};

static Vec3 color_of(const World* world, int32_t slot) {
    const cn_BodyOptions* options = &world->bodies.records.data[slot].options;
    if (options->sensor) return SENSOR_COLOR;
    return body_is_dynamic(world, slot) && !body_is_awake(world, slot) ? SLEEPING_COLOR
                                                                       : MOTION_COLORS[options->motion];
}

static Vec3 corner(Vec3 low, Vec3 high, int32_t bits) {
    return vec3(bits & 1 ? high.x : low.x, bits & 2 ? high.y : low.y, bits & 4 ? high.z : low.z);
}

void pen_box(Pen* pen, Vec3 low, Vec3 high) {
    for (int32_t bits = 0; bits < 8; bits++) {
        for (int32_t axis = 1; axis < 8; axis *= 2) {
            if (!(bits & axis)) pen_line(pen, corner(low, high, bits), corner(low, high, bits | axis));
        }
    }
}

void pen_set(Pen* pen, Position origin, Quat rotation, Vec3 color) {
    pen->origin = origin;
    pen->rotation = mat3_from_quat(rotation);
    pen->color = color;
}

static void draw_deformable(Pen* pen, const World* world, const Deformable* deformable,
                            const cn_DebugOptions* options) {
    const RestMesh* mesh = deformable->mesh;
    pen_set(pen, vec3d_sub(world->bodies.placements.data[deformable->slot].center, options->origin), QUAT_IDENTITY,
            color_of(world, deformable->slot));
    for (int32_t i = 0; options->shapes && i < mesh->edges.count; i++) {
        const MeshEdge* edge = &mesh->edges.data[i];
        if (mesh->kind == DEFORMABLE_SOLID || !elements_are_broken(deformable, edge->elements))
            pen_line(pen, deformable->points[edge->ends[0]].position, deformable->points[edge->ends[1]].position);
    }
    Box bounds = deformable_bounds(deformable);
    pen->color = BOUNDS_COLOR;
    if (options->bounds) pen_box(pen, vec3_from_row(bounds.low), vec3_from_row(bounds.high));
}

// Each is a cross of three lines, half a spacing long.
static void draw_particles(Pen* pen, const World* world, const Particles* particles, const cn_DebugOptions* options) {
    pen_set(pen, vec3d_sub(world->bodies.placements.data[particles->slot].center, options->origin), QUAT_IDENTITY,
            color_of(world, particles->slot));
    for (int32_t i = 0; options->shapes && i < 3 * (int32_t)particles->data->count; i++) {
        Vec3 place = particle_at(particles, i / 3)->position;
        Vec3 arm = corner(vec3(0, 0, 0), vec3_scale(vec3(1, 1, 1), 0.25F * particles->spacing), 1 << i % 3);
        pen_line(pen, vec3_sub(place, arm), vec3_add(place, arm));
    }
    Box bounds = particles_bounds(particles);
    pen->color = BOUNDS_COLOR;
    if (options->bounds && particles->data->count > 0)
        pen_box(pen, vec3_from_row(bounds.low), vec3_from_row(bounds.high));
}

static void draw_body(Pen* pen, const World* world, int32_t slot, const cn_DebugOptions* options) {
    Particles particles;
    if (body_is_deformable(world, slot) && particles_of_body(world, slot, &particles)) {
        draw_particles(pen, world, &particles, options);
        return;
    }
    Deformable deformable;
    if (body_is_deformable(world, slot) && deformable_or_copy_of_body(world, slot, &deformable)) {
        draw_deformable(pen, world, &deformable, options);
        return;
    }
    const BodyState* state = &world->bodies.states.data[slot];
    const Shape* shape = world->bodies.shapes.data[slot];
    Mat3 rotation = mat3_from_quat(state->rotation);
    Position centroid = position_add(vec3d_sub(state->position, options->origin), mat3_mul(&rotation, shape->centroid));
    if (options->shapes) {
        pen_set(pen, centroid, state->rotation, color_of(world, slot));
        shape_draw(pen, shape, world->settings.length_unit);
    }
    if (options->bounds && !shape_has_plane(shape)) {
        Vec3 low;
        Vec3 high;
        shape_extent(shape, &rotation, &low, &high);
        pen_set(pen, centroid, QUAT_IDENTITY, BOUNDS_COLOR);
        pen_box(pen, low, high);
    }
}

// Draws a contact's normal, with the smaller inner radius of the two shapes for its length.
static void draw_contact(Pen* pen, const World* world, const Contact* contact, Position origin) {
    Shape* const* shapes = world->bodies.shapes.data;
    float length = min_f(shapes[contact->body_a]->inner_radius, shapes[contact->body_b]->inner_radius);
    pen_set(pen, vec3d_sub(world->bodies.placements.data[contact->body_a].center, origin), QUAT_IDENTITY,
            CONTACT_COLOR);
    pen_line(pen, contact->anchor_a, vec3_add_scaled(contact->anchor_a, contact->normal, length));
}

// In lines for each piece of a path, which is enough for it to look smooth.
#define PATH_LINES 8

// The pen is at `point`.
static void draw_path(Pen* pen, const World* world, int32_t index, Position point) {
    const BodyState* carrier = body_or_world_state(world, world->joints.records.data[index].bodies[1]);
    Spline spline = path_spline(world, index);
    int32_t lines = PATH_LINES * (spline.count - 1);
    Vec3 ends[2] = {0};
    for (int32_t i = 0; i <= lines; i++) {
        Vec3d local = spline_at(&spline, spline_length(&spline) * i / lines).point;
        ends[i & 1] = position_sub(vec3d_add(carrier->position, rotate_precisely(carrier->rotation, local)), point);
        if (i > 0) pen_line(pen, ends[0], ends[1]);
    }
}

// Draws lines from each dynamic body's centre of mass to its joint frame and between the two frames, and the x and y
// axes of A's frame.
static void draw_joint(Pen* pen, const World* world, int32_t index, Position origin) {
    const int32_t* slots = world->joints.records.data[index].bodies;
    Position point = joint_point(world, index, 0);
    pen_set(pen, vec3d_sub(point, origin), QUAT_IDENTITY, JOINT_COLOR);
    const Vec3 frames[2] = {{0, 0, 0}, position_sub(joint_point(world, index, 1), point)};
    uint32_t kind = world->joints.setups.data[index].kind;
    Vec3 from = frames[0];
    for (int32_t side = 0; side < 2 && kind == CN_JOINT_PULLEY; side++) {
        Vec3 over = position_sub(((const Pulley*)joint_numbers(world, index))->over[side], point);
        pen_line(pen, from, over);
        from = over;
    }
    pen_line(pen, from, frames[1]);
    if (kind == CN_JOINT_PATH) draw_path(pen, world, index, point);
    for (int32_t side = 0; side < 2 && slots[side] != NONE; side++) {
        if (body_is_dynamic(world, slots[side]))
            pen_line(pen, frames[side], position_sub(world->bodies.placements.data[slots[side]].center, point));
    }
    Mat3 axes = mat3_from_quat(
        quat_mul(world->bodies.states.data[slots[0]].rotation, world->joints.setups.data[index].rotations[0]));
    float length = min_f(world->bodies.fits.data[slots[0]].outer_radius, 0.5F * world->settings.length_unit);
    pen_line(pen, frames[0], vec3_scale(axes.x, length));
    pen_line(pen, frames[0], vec3_scale(axes.y, 0.5F * length));
}

void debug_lines_draw(Pen* pen, const World* world, const cn_DebugOptions* options) {
    for (int32_t slot = 0; slot < world->bodies.slots.used; slot++) {
        const Body* body = &world->bodies.records.data[slot];
        if (body->id != 0 && body->options.enabled) draw_body(pen, world, slot, options);
    }
    for (int32_t i = 0; options->contacts && i < world->graph.active_contacts.count; i++) {
        draw_contact(pen, world, &world->graph.contacts.data[world->graph.active_contacts.data[i].contact],
                     options->origin);
    }
    for (int32_t i = 0; options->joints && i < world->joints.slots.used; i++) {
        if (world->joints.records.data[i].id != 0 && world->joints.setups.data[i].options.enabled)
            draw_joint(pen, world, i, options->origin);
    }
}

// Makes ropes, cloth and soft bodies, and derives the options that were left out. A stiffness that is derived follows
// the mass, so that a deformable behaves alike however heavy it is.
#define CN_OPTIMIZE_FOR_SIZE

#include "parts/deformables/deformable_kinds.h"
#include "world/bodies/arguments.h"
#include "world/bodies/bodies.h"
#include "world/tolerances.h"

// In metres and kilograms: a rope as thick as a thumb, and the cloth of a shirt.
#define ROPE_RADIUS 0.01F
#define ROPE_MASS 0.1F
#define CLOTH_THICKNESS 0.01F
#define CLOTH_MASS 0.2F

// In metres: the length of itself that would stretch a rope, a cloth or a soft body to twice its size if it were
// linear, and that would shear a cloth by a radian. Ropes and cloth hardly stretch, and a soft body is as firm as a
// gum. Test: physics/ropes "swings", physics/cloth "a hammock". Benchmark: soft-cubes.
#define STRETCHING_LENGTH 1e6F
#define SOLID_LENGTH 40.0F
#define SHEARING_LENGTH 10.0F

// The length that droops under its own weight: in radii of a rope, and in metres of cloth. A cloth's is at most a few
// edges, or a fine one would stand like card and need the shortest micro-steps.
// Test: physics/ropes "coils", physics/cloth "drapes over a ball".
#define ROPE_BENDING_RADII 8.0F
#define CLOTH_BENDING_LENGTH 0.02F
#define CLOTH_BENDING_EDGES 1.5F

// A share of critical damping, for a soft body's slowest wobble. With less it would bounce like a rubber ball, and a
// pile would throw itself apart. Test: physics/deformable-contacts "a stack of soft cubes".
#define SOLID_DAMPING_RATIO 0.2

// In radii: the length of a rope's segments unless it is told. With longer ones it would bump over a post.
// Test: physics/ropes "over a post".
#define SEGMENT_RADII 5.0F
#define LEAST_SEGMENTS 8
#define MOST_SEGMENTS 256

static float derived(float given, double usual, float least) {
    return given >= 0 ? given : (float)clamp_d(usual, least, CN_MAX_LOAD);
}

static float rope_radius(const World* world, const cn_RopeOptions* options) {
    return derived(options->radius,
                   min_f(ROPE_RADIUS * world->settings.length_unit, options->length / (SEGMENT_RADII * LEAST_SEGMENTS)),
                   CN_MIN_SIZE);
}

static double derive_rope(const World* world, cn_RopeOptions* options, double gravity) {
    double unit = world->settings.length_unit;
    options->radius = rope_radius(world, options);
    options->mass_per_length = derived(options->mass_per_length, ROPE_MASS / unit, CN_MIN_MASS);
    double weight = gravity * options->mass_per_length;
    double droop = ROPE_BENDING_RADII * options->radius;
    options->stretch_stiffness = derived(options->stretch_stiffness, weight * STRETCHING_LENGTH * unit, CN_MIN_MASS);
    options->bend_stiffness = derived(options->bend_stiffness, weight * droop * droop * droop, 0);
    options->twist_stiffness = derived(options->twist_stiffness, options->bend_stiffness, 0);
    return (double)options->mass_per_length * options->length;
}

static double derive_cloth(const World* world, cn_ClothOptions* options, const RestMesh* mesh, double gravity) {
    double unit = world->settings.length_unit;
    options->mass_per_area = derived(options->mass_per_area, CLOTH_MASS / (unit * unit), CN_MIN_MASS);
    options->thickness = derived(options->thickness, min_d(CLOTH_THICKNESS * unit, 0.25 * mesh->spacing), CN_MIN_SIZE);
    double weight = gravity * options->mass_per_area;
    double droop = min_d(CLOTH_BENDING_LENGTH * unit, CLOTH_BENDING_EDGES * mesh->spacing);
    options->stretch_stiffness = derived(options->stretch_stiffness, weight * STRETCHING_LENGTH * unit, CN_MIN_MASS);
    options->shear_stiffness = derived(options->shear_stiffness, weight * SHEARING_LENGTH * unit, 0);
    options->bend_stiffness = derived(options->bend_stiffness, weight * droop * droop * droop, 0);
    return (double)options->mass_per_area * mesh->measure;
}

// Its slowest wobble has ω of about π √(E / ρ) over its width, and dies at half the damping.
static double derive_solid(const World* world, cn_SoftBodyOptions* options, const RestMesh* mesh, double gravity) {
    options->youngs_modulus = derived(
        options->youngs_modulus, gravity * options->density * SOLID_LENGTH * world->settings.length_unit, CN_MIN_MASS);
    double squared = 0;
    for (int32_t i = 0; i < mesh->points.count; i++)
        squared += mesh->shares.data[i] * vec3d_length_squared(vec3_widen(mesh->points.data[i]));
    double frequency = PI * sqrt(options->youngs_modulus / (4 * squared * options->density));
    options->damping = derived(options->damping, min_d(2 * SOLID_DAMPING_RATIO * frequency, CN_MAX_RATE), 0);
    return (double)options->density * mesh->measure;
}

float deformable_derive_options(const World* world, cn_Deformable* data, DeformableKind kind, const RestMesh* mesh) {
    double gravity = USUAL_GRAVITY * world->settings.length_unit;
    cn_SoftBodyOptions* solid = &data->soft_body;
    double mass = kind == DEFORMABLE_ROPE    ? derive_rope(world, &data->rope, gravity)
                  : kind == DEFORMABLE_CLOTH ? derive_cloth(world, &data->cloth, mesh, gravity)
                                             : derive_solid(world, solid, mesh, gravity);
    data->youngs_modulus = solid->youngs_modulus;
    data->poisson_ratio = solid->poisson_ratio;
    data->bend_stiffness = data->cloth.bend_stiffness;
    return (float)clamp_d(mass, CN_MIN_MASS, CN_MAX_MASS);
}

cn_Result deformable_make(World* world, GamePart* part, cn_Deformable* head, Shape* shape, Position position) {
    const RestMesh* mesh = shape->rest_mesh;
    if (!arg_holds(position_is_valid(&position), "position", "takes the deformable out of range"))
        return CN_INVALID_ARGUMENT;
    head->point_count = (uint32_t)mesh->points.count;
    head->element_count = (uint32_t)mesh->element_count;
    head->vertex_count = (uint32_t)mesh->vertices.count;
    head->triangle_count = (uint32_t)mesh->triangles.count;
    head->count = mesh->kind == DEFORMABLE_CLOTH ? head->vertex_count : head->point_count;
    head->volume = mesh->kind == DEFORMABLE_SOLID ? mesh->measure : mesh->volume;
    head->paid_out = head->rope.length;
    cn_BodyDef body;
    body_def_defaults(world->settings.length_unit, &body);
    body.position = position;
    body.options.mass = deformable_derive_options(world, head, mesh->kind, mesh);
    body.options.lock_rotation = 7;
    body.options.linear_damping = body.options.angular_damping = 0;
    cn_Deformable* data = part_allocate(world, part, (uint32_t)deformable_size(head, mesh->kind));
    if (data == NULL || body_create(world, shape, &body) == NONE) return CN_OUT_OF_MEMORY;
    part->head.hosts[0] = world->bodies.last_id;
    *data = *head;
    Deformable deformable;
    deformable_cut(&deformable, data, mesh->kind);
    for (int32_t i = 0; i < mesh->points.count; i++) deformable.points[i].position = mesh->points.data[i];
    for (int32_t i = 0; deformable.metrics != NULL && i < mesh->cells.count; i++)
        memcpy((char*)deformable.metrics + (size_t)i * sizeof(WideSym3), &mesh->cells.data[i].metric, sizeof(WideSym3));
    deformable_fit_box(&deformable);
    return CN_OK;
}

// Takes over a mesh that `defined` says was, or was not, defined. Its points are from `origin`, in the world's axes.
static cn_Result make(World* world, GamePart* part, cn_Deformable* head, RestMesh* mesh, cn_Result defined,
                      Position origin) {
    if (defined != CN_OK) {
        rest_mesh_free(mesh);
        return defined;
    }
    Shape* shape;
    Vec3 center;
    cn_Result result = rest_mesh_publish_centered(mesh, &center, &shape);
    if (result != CN_OK) return result;
    result = deformable_make(world, part, head, shape, position_add(origin, center));
    cn_shape_release(shape);
    return result;
}

cn_Result rope_create(World* world, GamePart* part, void* bytes, uint32_t size) {
    cn_RopeDef* def = bytes;
    if (!arg_in_range("size", size, sizeof *def, INT32_MAX) || !schema_check(&ROPE_DEF_SCHEMA, def) ||
        !part_size_is(size, sizeof *def + (uint64_t)def->point_count * sizeof(Position)))
        return CN_INVALID_ARGUMENT;
    const Position* given = (const Position*)(def + 1);
    for (uint32_t i = 0; i < def->point_count; i++) {
        if (!arg_holds(position_is_valid(&given[i]), "points", "must be positions in the world"))
            return CN_INVALID_ARGUMENT;
    }
    cn_Deformable head = {.rope = def->options};
    double span = polyline_length(given, def->point_count);
    if (!arg_holds(in_range(span, head.rope.length < 0 ? CN_MIN_SIZE : 0, CN_MAX_SIZE), "points",
                   "must make a line of a length that is in range"))
        return CN_INVALID_ARGUMENT;
    if (head.rope.length < 0) head.rope.length = (float)span;
    int32_t segments =
        def->segments > 0 ? (int32_t)def->segments
                          : (int32_t)clamp_f(head.rope.length / (SEGMENT_RADII * rope_radius(world, &head.rope)) + 0.5F,
                                             LEAST_SEGMENTS, MOST_SEGMENTS);
    Vec3* points = part_scratch(world, (uint64_t)(segments + 1) * sizeof *points);
    RestMesh* mesh = points == NULL ? NULL : rest_mesh_new(DEFORMABLE_ROPE);
    if (mesh == NULL) return CN_OUT_OF_MEMORY;
    rope_lay(world, given, def->point_count, head.rope.length, segments, points);
    if (def->options.length < 0) {
        double chords = 0;
        for (int32_t i = 0; i < segments; i++) chords += vec3_length(vec3_sub(points[i + 1], points[i]));
        head.rope.length = (float)max_d(def->point_count == 2 ? span : chords, CN_MIN_SIZE);
    }
    return make(world, part, &head, mesh, rest_mesh_define_rope(mesh, points, segments + 1), *given);
}

// The mesh follows a def of `def_size` bytes.
static bool take_mesh(const void* def, size_t def_size, uint32_t size, uint32_t vertex_count, uint32_t triangle_count,
                      GivenMesh* given) {
    if (!part_size_is(size, def_size + 12 * ((uint64_t)vertex_count + triangle_count))) return false;
    const float* vertices = (const float*)((const char*)def + def_size);
    *given = (GivenMesh){vertices, (const uint32_t*)(vertices + 3 * (size_t)vertex_count), (int32_t)vertex_count,
                         (int32_t)triangle_count};
    for (uint32_t i = 0; i < 3 * vertex_count; i++) {
        if (!coordinate_is_valid("vertices", i, vertices[i])) return false;
    }
    for (uint32_t i = 0; i < 3 * triangle_count; i++) {
        if (!arg_inside(arg_in_range("", given->indices[i], 0, vertex_count - 1), "indices", (int32_t)i)) return false;
    }
    return true;
}

// A solid is filled in its own axes, which its lattice then follows.
static void turn_mesh(RestMesh* mesh, Quat rotation) {
    for (int32_t i = 0; i < mesh->points.count; i++) mesh->points.data[i] = quat_rotate(rotation, mesh->points.data[i]);
    for (int32_t i = 0; mesh->kind == DEFORMABLE_CLOTH && i < mesh->vertices.count; i++)
        mesh->vertices.data[i].offset = quat_rotate(rotation, mesh->vertices.data[i].offset);
}

cn_Result cloth_create(World* world, GamePart* part, void* bytes, uint32_t size) {
    cn_ClothDef* def = bytes;
    GivenMesh given;
    if (!arg_in_range("size", size, sizeof *def, INT32_MAX) || !schema_check(&CLOTH_DEF_SCHEMA, def) ||
        !take_mesh(def, sizeof *def, size, def->vertex_count, def->triangle_count, &given))
        return CN_INVALID_ARGUMENT;
    RestMesh* mesh = rest_mesh_new(DEFORMABLE_CLOTH);
    if (mesh == NULL) return CN_OUT_OF_MEMORY;
    cn_Result defined = rest_mesh_define_cloth(mesh, &given);
    turn_mesh(mesh, def->rotation);
    return make(world, part, &(cn_Deformable){.cloth = def->options}, mesh, defined, def->position);
}

cn_Result soft_body_create(World* world, GamePart* part, void* bytes, uint32_t size) {
    cn_SoftBodyDef* def = bytes;
    GivenMesh given;
    if (!arg_in_range("size", size, sizeof *def, INT32_MAX) || !schema_check(&SOFT_BODY_DEF_SCHEMA, def) ||
        !take_mesh(def, sizeof *def, size, def->vertex_count, def->triangle_count, &given))
        return CN_INVALID_ARGUMENT;
    RestMesh* mesh = rest_mesh_new(DEFORMABLE_SOLID);
    if (mesh == NULL) return CN_OUT_OF_MEMORY;
    cn_Deformable head = {.soft_body = def->options};
    cn_Result defined = rest_mesh_define_solid(mesh, &given, &head.soft_body.cell);
    head.soft_body.cell = max_f(head.soft_body.cell, CN_MIN_SIZE);
    turn_mesh(mesh, def->rotation);
    return make(world, part, &head, mesh, defined, def->position);
}

// Which points are in a shape, and where a shape has places for particles.
#define CN_OPTIMIZE_FOR_SIZE

#include "base/hash.h"
#include "parts/life.h"
#include "parts/particles/particle_kinds.h"
#include "query/nearest.h"
#include "query/search.h"
#include "shapes/leaf_search.h"
#include "shapes/surface.h"
#include "world/broad_phase/filters.h"

// A cap on the work of filling: the places that are tried, in the shape's box.
#define MOST_PLACES (32.0 * CN_MAX_PARTICLES)

// In spacings. Grains are laid on every other point of a lattice of this pitch, 1 / ∛2, which leaves room for the
// largest. They are shaken by up to the second each way, or they would stand in columns. Test: physics/grains "Lube".
#define GRAIN_PITCH 0.7937F
#define GRAIN_JITTER 0.03F

// The nearest triangles that a vertical line through a point meets, below it and above.
typedef struct Column {
    Vec3 point;
    double distances[2];
    int32_t facing[2]; // 1 for up, -1 for down, and 0 for none.
} Column;

static bool cross_column(void* context, const Triangle* triangle) {
    Column* column = context;
    Vec3d v[3];
    for (int32_t k = 0; k < 3; k++) v[k] = vec3d_sub(vec3_widen(triangle->vertices[k]), vec3_widen(column->point));
    double area = 0;
    double height = 0;
    double shares[3];
    for (int32_t k = 0; k < 3; k++) {
        area += shares[k] = v[(k + 1) % 3].z * v[(k + 2) % 3].x - v[(k + 1) % 3].x * v[(k + 2) % 3].z;
        height += shares[k] * v[k].y;
    }
    if (area == 0 || shares[0] * area < 0 || shares[1] * area < 0 || shares[2] * area < 0) return true;
    height /= area;
    int32_t side = height > 0;
    if (column->facing[side] == 0 || fabs(height) < column->distances[side]) {
        column->distances[side] = fabs(height);
        column->facing[side] = area > 0 ? 1 : -1;
    }
    return true;
}

// A `solid` surface has an inside only behind its triangles, and only if it is one-sided. Any other has one between two
// that face opposite ways.
static bool leaf_has(const Shape* shape, Vec3 point, bool solid) {
    if (shape->kind != SHAPE_MESH && shape->kind != SHAPE_HEIGHT_FIELD)
        return nearest_point(shape, (LeafFilter){UINT32_MAX, true}, point, 0, &(ShapeHit){0});
    if (solid && surface_is_double_sided(shape)) return false;
    Column column = {.point = point};
    Box line = {{point.x, -ANY_DISTANCE, point.z, 0}, {point.x, ANY_DISTANCE, point.z, 0}};
    surface_visit_box(shape, &line, cross_column, &column);
    return (column.facing[1] == 1 && column.facing[0] != 1) ||
           (!solid && column.facing[1] == -1 && column.facing[0] == 1);
}

static bool shape_holds(const Shape* shape, Vec3 point, LeafFilter filter, bool solid) {
    if (shape->kind != SHAPE_COMPOUND) return filter.own && leaf_has(shape, point, solid);
    LeafWalk walk;
    leaf_walk_begin(&walk, shape->compound, &(Box){row_from_vec3(point), row_from_vec3(point)});
    for (int32_t index; (index = leaf_walk_next(&walk)) != NONE;) {
        const Leaf* leaf = compound_leaf(shape->compound, index);
        if ((leaf->layer == NONE ? filter.own : filter.mask >> leaf->layer & 1) &&
            leaf_has(leaf->shape, transform_point_back(&leaf->pose, point), solid))
            return true;
    }
    return false;
}

Region region_make(const Shape* shape, Position position, Quat rotation) {
    Mat3 turn = mat3_from_quat(rotation);
    return (Region){shape, turn, shape == NULL ? position : position_add(position, mat3_mul(&turn, shape->centroid))};
}

static Vec3 region_view(const Region* region, Position point) {
    return vec3d_round(mat3_transpose_mul_wide(&region->rotation, vec3d_sub(point, region->centroid)));
}

bool region_has(const Region* region, Position point) {
    return region->shape == NULL ||
           shape_holds(region->shape, region_view(region, point), (LeafFilter){UINT32_MAX, true}, false);
}

// A height field is solid all the way down, so the search goes up from the point.
bool point_is_blocked(const World* world, int32_t slot, Position point, float distance) {
    Box box = box_padded(box_at(point), distance);
    Vec3 up = vec3_neg(vec3_normalize_or(world->settings.gravity, vec3(0, 0, 0)));
    Box column = box_swept(box, row_from_vec3(up) * CN_MAX_SIZE);
    uint32_t mask = world->layer_masks[world->bodies.records.data[slot].options.layer];
    for (int32_t motion = 0; motion < MOTION_COUNT; motion++) {
        TreeWalk walk;
        tree_walk_begin(&walk, &world->broad_phase.trees[motion], motion == CN_STATIC ? &column : &box);
        for (int32_t other; (other = tree_walk_next(&walk)) != NONE;) {
            const Shape* shape = world->bodies.shapes.data[other];
            const cn_BodyOptions* options = &world->bodies.records.data[other].options;
            if (other == slot || options->sensor || !bodies_may_collide(world, slot, other)) continue;
            cn_Bounds near = {position_add(point, vec3(-distance, -distance, -distance)),
                              position_add(point, vec3(distance, distance, distance))};
            if (shape->kind != SHAPE_HEIGHT_FIELD && !body_overlaps_bounds(world, other, &near)) continue;
            LeafFilter filter = {mask, mask >> options->layer & 1};
            if (body_nearest(world, other, filter, point, distance, &(cn_Hit){0})) return true;
            const BodyState* state = &world->bodies.states.data[other];
            Region solid = region_make(shape, state->position, state->rotation);
            if (shape_has_surface(shape) && shape->kind != SHAPE_DEFORMABLE &&
                shape_holds(shape, region_view(&solid, point), filter, true))
                return true;
        }
    }
    return false;
}

// Gives how many places there are, but stops past `most`. It writes them unless `out` is null.
static uint32_t list_places(const Particles* particles, const Region* region, F4 first, I4 counts, uint32_t most,
                            Position* out) {
    float pitch = particles->spacing * (particles->grains ? GRAIN_PITCH : 1);
    uint32_t count = 0;
    for (int32_t i = 0; i < counts[0] * counts[1] * counts[2] && count <= most; i++) {
        I4 at = {i % counts[0], i / counts[0] / counts[2], i / counts[0] % counts[2], 0};
        if (particles->grains && (at[0] + at[1] + at[2]) % 2 != 0) continue;
        F4 place = first + __builtin_convertvector(at, F4) * pitch;
        if (particles->grains) {
            uint64_t bits = hash_word(hash_word(HASH_SEED, particles->data->made), (uint64_t)i);
            F4 shake = {(float)(bits >> 56), (float)(bits >> 48 & 255), (float)(bits >> 40 & 255), 0};
            place += (shake / 127.5F - 1) * (GRAIN_JITTER * particles->spacing);
        }
        if (!shape_holds(region->shape, vec3_from_row(place), (LeafFilter){UINT32_MAX, true}, false)) continue;
        if (out != NULL) out[count] = position_add(region->centroid, mat3_mul(&region->rotation, vec3_from_row(place)));
        count++;
    }
    return count;
}

// The lattice is centred in the shape's box, so a box that is a whole number of spacings is filled exactly.
cn_Result region_list_places(World* world, const Particles* particles, const Region* region, cn_NewParticles** places) {
    Vec3 low;
    Vec3 high;
    Mat3 identity = mat3_from_quat(QUAT_IDENTITY);
    shape_extent(region->shape, &identity, &low, &high);
    F4 size = row_from_vec3(vec3_sub(high, low)) / particles->spacing;
    F4 counts = f4_max(f4(1), particles->grains ? (size - 1) / GRAIN_PITCH + 1 : size + 0.5F);
    if (!arg_holds((double)counts[0] * counts[1] * counts[2] <= MOST_PLACES, "shape",
                   "is too large to fill at this spacing"))
        return CN_INVALID_ARGUMENT;
    I4 whole = __builtin_convertvector(counts, I4);
    float pitch = particles->spacing * (particles->grains ? GRAIN_PITCH : 1);
    F4 first = 0.5F * (row_from_vec3(vec3_add(low, high)) - __builtin_convertvector(whole - 1, F4) * pitch);
    uint32_t most = particles->max_count - particles->data->count;
    uint32_t count = list_places(particles, region, first, whole, most, NULL);
    if (!arg_holds(count <= most, "shape", "would hold more particles than max_count allows"))
        return CN_INVALID_ARGUMENT;
    *places = part_input_room(world, (uint32_t)(sizeof **places + count * sizeof(Position)));
    if (*places == NULL) return CN_OUT_OF_MEMORY;
    (*places)->count = list_places(particles, region, first, whole, most, (Position*)(*places + 1));
    return CN_OK;
}

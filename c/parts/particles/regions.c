// Which points are in a shape, and where a shape has places for particles.
#define CN_OPTIMIZE_FOR_SIZE

#include "parts/life.h"
#include "parts/particles/particle_kinds.h"
#include "query/nearest.h"
#include "query/search.h"
#include "shapes/leaf_search.h"
#include "shapes/surface.h"
#include "world/broad_phase/filters.h"

// A cap on the work of filling: the places that are tried, in the shape's box.
#define MOST_PLACES (32.0 * CN_MAX_PARTICLES)

// Grains are laid in copies of one random packing, since a lattice of them would stand like a crystal. It fills a cube
// of this many spacings, which leaves room for the largest. Test: physics/grains "Lube".
#define TILE_SIDE 4.14F

// In thousandths of that side. They were made from random points in a cube that wraps round, by pushing apart any two
// that were nearer than 265.
static const uint16_t TILE[64][3] = {
    {332, 951, 139}, {129, 99, 259},  {810, 626, 708}, {832, 953, 683}, {335, 434, 272}, {421, 308, 702},
    {929, 655, 343}, {68, 609, 765},  {920, 797, 878}, {199, 294, 94},  {22, 688, 97},   {479, 181, 475},
    {541, 799, 81},  {917, 193, 610}, {659, 806, 831}, {157, 316, 699}, {323, 679, 173}, {794, 31, 933},
    {722, 77, 473},  {13, 156, 854},  {598, 453, 836}, {3, 774, 568},   {491, 445, 487}, {283, 800, 600},
    {842, 353, 807}, {668, 664, 271}, {308, 542, 652}, {306, 76, 646},  {761, 609, 975}, {995, 468, 553},
    {528, 899, 581}, {746, 515, 476}, {634, 314, 307}, {674, 299, 610}, {70, 442, 271},  {332, 972, 404},
    {88, 18, 508},   {608, 85, 752},  {114, 931, 757}, {752, 794, 486}, {943, 208, 104}, {820, 463, 189},
    {540, 54, 6},    {419, 189, 215}, {437, 694, 412}, {552, 645, 650}, {802, 836, 112}, {29, 960, 56},
    {247, 466, 899}, {904, 946, 331}, {576, 908, 321}, {220, 794, 957}, {434, 654, 888}, {261, 97, 927},
    {197, 281, 439}, {726, 85, 193},  {416, 910, 821}, {890, 268, 357}, {695, 288, 25},  {3, 443, 998},
    {544, 488, 117}, {177, 621, 436}, {140, 835, 283}, {435, 295, 973}};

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
    return solid || shape->kind == SHAPE_HEIGHT_FIELD ? column.facing[1] == 1 && column.facing[0] != 1
                                                      : column.facing[0] * column.facing[1] == -1;
}

bool shape_holds(const Shape* shape, Vec3 point, LeafFilter filter, bool solid) {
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

Vec3 region_view(const Region* region, Position point) {
    return vec3d_round(mat3_transpose_mul_wide(&region->rotation, vec3d_sub(point, region->centroid)));
}

bool region_has(const Region* region, Position point) {
    return region->shape == NULL ||
           shape_holds(region->shape, region_view(region, point), (LeafFilter){UINT32_MAX, true}, false);
}

// A height field is solid all the way down, so the search goes up from the point.
bool point_is_blocked(const World* world, int32_t slot, Position point, float distance) {
    Box box = box_padded(box_at(point), distance);
    Vec3 up = vec3_neg(vec3_normalize_or(world->settings.gravity, vec3(0, -1, 0)));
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

static float lattice_pitch(const Particles* particles) {
    return particles->spacing * (particles->grains ? TILE_SIDE : 1);
}

// Gives how many places there are, but stops past `most`. It writes them unless `out` is null.
static uint32_t list_places(const Particles* particles, const Region* region, F4 first, I4 counts, uint32_t most,
                            Position* out) {
    int32_t points = particles->grains ? (int32_t)(sizeof TILE / sizeof *TILE) : 1;
    uint32_t count = 0;
    for (int32_t i = 0; i < counts[0] * counts[1] * counts[2] * points && count <= most; i++) {
        int32_t cell = i / points;
        F4 at = __builtin_convertvector(
            (I4){cell % counts[0], cell / counts[0] / counts[2], cell / counts[0] % counts[2], 0}, F4);
        const uint16_t* point = TILE[i % points];
        if (particles->grains) at += (F4){point[0], point[1], point[2], 0} / 1000 - 0.5F;
        F4 place = first + at * lattice_pitch(particles);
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
    float pitch = lattice_pitch(particles);
    F4 counts = f4_max(f4(1), row_from_vec3(vec3_sub(high, low)) / pitch + (particles->grains ? 1 : 0.5F));
    if (!arg_holds((double)counts[0] * counts[1] * counts[2] * (particles->grains ? 64 : 1) <= MOST_PLACES, "shape",
                   "is too large to fill at this spacing"))
        return CN_INVALID_ARGUMENT;
    I4 whole = __builtin_convertvector(counts, I4);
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

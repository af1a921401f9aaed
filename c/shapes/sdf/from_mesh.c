// Bakes a field from a mesh. What is inside is settled as for a decomposition (solid.h), which also gives rough
// distances everywhere. Those near the surface are then measured exactly.
#include "geometry/decompose/repeats.h"
#include "geometry/decompose/solid.h"
#include "geometry/weld.h"
#include "shapes/sdf/building.h"
#include "shapes/surface_data.h"

// In cells along the longest side of the mesh, unless a thin wall needs more. With fewer, a ring loses volume.
// Test: api/sdf "weighs as its closed form".
#define DEFAULT_CELLS 48

// In cells. Every corner of a cell that the surface crosses is within √3 of it, and so has an exact distance.
#define EXACT_RANGE 2.0F

// In cells: how far a surface that encloses nothing is swollen on each side. It is the least that makes a sound wall.
#define SHEET_DEPTH (SDF_LEAST_WALL / 2)

// Shares of a mesh's area. With less in sheets or in thin walls, those are taken for the tips of horns and blades,
// which would otherwise grow knobs or be refused at any cell.
// Test: api/sdf "keeps a sharp tip".
#define SHEET_SHARE 0.05
#define THIN_SHARE 0.01

// The places at which walls are measured. Some ten of them fall on the least share that counts.
#define WALL_PROBES 1024

// The cosine of 18 degrees. Faces that are less parallel make a wedge and not a wall, as a screw's thread does.
// Test: physics/sdf-curves "runs down its bolt".
#define WALL_COSINE 0.95F

typedef struct Bake {
    Solid solid;
    Shape* mesh; // Double-sided, for rays. Those are cast in cells, since the mesh may be far from its origin.
    I4 middle;   // The node that becomes the grid's origin.
    float swelling;
} Bake;

typedef struct Face {
    Vec3 corners[3], normal, center; // In cells.
    float area;
} Face;

static Face face_at(const Solid* solid, int32_t triangle) {
    Face face;
    Vec3* v = face.corners;
    for (int32_t k = 0; k < 3; k++) v[k] = vec3d_round(solid->points[solid->corners[3 * triangle + k]].v);
    Vec3 cross = vec3_cross(vec3_sub(v[1], v[0]), vec3_sub(v[2], v[0]));
    face.normal = vec3_normalize_or(cross, vec3(0, 0, 0));
    face.area = vec3_dot(face.normal, cross) / 2;
    face.center = vec3_scale(vec3_add(vec3_add(v[0], v[1]), v[2]), 1.0F / 3);
    return face;
}

// The node of the grid that is nearest to one that may lie beyond it. The outermost nodes are never solid.
static SolidNode* node_at(const Solid* solid, I4 at) {
    I4 last = {solid->counts[0] - 1, solid->counts[1] - 1, solid->counts[2] - 1, 0};
    at = i4_select(at > last, last, at & (at > 0));
    return &solid->nodes[at[0] + at[1] * solid->strides[1] + at[2] * solid->strides[2]];
}

static I4 rounded(Vec3 point) {
    return __builtin_convertvector(row_from_vec3(point) + 0.5F, I4);
}

static bool is_solid_at(const Solid* solid, Vec3 point, Vec3 direction, float distance) {
    return node_at(solid, rounded(vec3_add_scaled(point, direction, distance)))->solid;
}

// Whether any node of the cell is solid that is a thin wall's thickness along from a point.
static bool is_solid_beyond(const Solid* solid, Vec3 point, Vec3 direction) {
    I4 cell = __builtin_convertvector(row_from_vec3(vec3_add_scaled(point, direction, SDF_THIN_WALL)), I4);
    for (int32_t i = 0; i < 8; i++) {
        if (node_at(solid, cell + (I4){i & 1, i >> 1 & 1, i >> 2, 0})->solid) return true;
    }
    return false;
}

// In cells: the thickness of a wall that starts at a point and is too thin, or else FLT_MAX.
static float thin_wall_at(const Bake* bake, Vec3 point, Vec3 inward) {
    const Solid* solid = &bake->solid;
    // The ray starts a little way in, or it would hit its own triangle.
    const float start = 1.0F / 256;
    SurfaceHit hit;
    if (!surface_ray_cast(bake->mesh, vec3_add_scaled(point, inward, start), inward, SDF_THIN_WALL, &hit) ||
        vec3_dot(hit.normal, inward) > -WALL_COSINE || is_solid_at(solid, point, inward, -1) ||
        is_solid_at(solid, point, inward, hit.fraction + 1))
        return FLT_MAX;
    // Two parts that overlap a little have solid on both sides, even at the rim, where the nearest node may be outside.
    bool buried = is_solid_beyond(solid, point, vec3_neg(inward)) &&
                  is_solid_beyond(solid, vec3_add_scaled(point, inward, hit.fraction), inward);
    return buried ? FLT_MAX : hit.fraction + start;
}

static double area_of(const Solid* solid) {
    double area = 0;
    for (int32_t t = 0; t < solid->triangle_count; t++) area += face_at(solid, t).area;
    return area;
}

// In cells: the thickness that all but THIN_SHARE of the walls have, or FLT_MAX if that is enough.
static float thinnest_wall(const Bake* bake) {
    enum {
        KEPT = (int32_t)(THIN_SHARE * WALL_PROBES) + 1
    };
    float thinnest[KEPT];
    for (int32_t i = 0; i < KEPT; i++) thinnest[i] = FLT_MAX;
    double spacing = area_of(&bake->solid) / WALL_PROBES;
    double passed = 0;
    for (int32_t t = 0, probe = 0; t < bake->solid.triangle_count; t++) {
        Face face = face_at(&bake->solid, t);
        for (passed += face.area; (probe + 0.5) * spacing < passed; probe++) {
            uint64_t bits = hash_word(HASH_SEED, (uint64_t)probe);
            float along = sqrtf((float)(bits & 0xffff) / 0x10000);
            float across = along * (float)(bits >> 48) / 0x10000;
            const Vec3* v = face.corners;
            Vec3 point =
                vec3_add_scaled(vec3_add_scaled(v[0], vec3_sub(v[1], v[0]), along), vec3_sub(v[2], v[1]), across);
            float wall =
                min_f(thin_wall_at(bake, point, face.normal), thin_wall_at(bake, point, vec3_neg(face.normal)));
            for (int32_t i = 0; i < KEPT; i++) {
                float greater = max_f(thinnest[i], wall);
                thinnest[i] = min_f(thinnest[i], wall);
                wall = greater;
            }
        }
    }
    return thinnest[KEPT - 1];
}

static bool is_sheet(const Solid* solid, const Face* face) {
    for (int32_t i = 0; i < 27; i++) {
        if (node_at(solid, rounded(face->center) + (I4){i % 3, i / 3 % 3, i / 9, 0} - 1)->solid) return false;
    }
    return true;
}

static Vec3 nearest_on(const Face* face, Vec3 point) {
    Vec3 nearest = vec3_add_scaled(point, face->normal, vec3_dot(face->normal, vec3_sub(face->center, point)));
    float least = FLT_MAX;
    for (int32_t k = 0; k < 3; k++) {
        Vec3 edge = vec3_sub(face->corners[(k + 1) % 3], face->corners[k]);
        Vec3 offset = vec3_sub(point, face->corners[k]);
        if (vec3_dot(vec3_cross(edge, face->normal), offset) <= 0) continue;
        Vec3 along = vec3_scale(edge, clamp_f(vec3_dot(offset, edge) / vec3_length_squared(edge), 0, 1));
        float squared = vec3_length_squared(vec3_sub(offset, along));
        if (squared >= least) continue;
        least = squared;
        nearest = vec3_add(face->corners[k], along);
    }
    return nearest;
}

// A face that has more of the solid beyond it is where parts run through each other, and is no part of the surface.
static bool is_buried(const Solid* solid, const Face* face, Vec3 point, Vec3 nearest, float distance) {
    if (distance < 1.0F / SDF_STEPS)
        return is_solid_at(solid, point, face->normal, 1) && is_solid_at(solid, point, face->normal, -1);
    Vec3 outward = vec3_scale(vec3_sub(nearest, point), 1 / distance);
    return is_solid_at(solid, nearest, outward, 0.5F) && is_solid_at(solid, nearest, outward, 1);
}

// Visits the nodes near a face in columns along the axis that is nearest to its normal.
static void measure_from(const Solid* solid, const Face* face, float swelling) {
    float range = EXACT_RANGE + swelling;
    Box box = box_padded(corner_box(face->corners[0], face->corners[1], face->corners[2]), range);
    F4 last = __builtin_convertvector((I4){solid->counts[0], solid->counts[1], solid->counts[2], 1} - 1, F4);
    box = (Box){f4_max(box.low, f4(0)), f4_min(box.high, last)};
    F4 normal = row_from_vec3(face->normal);
    int32_t w = f4_greatest_lane(f4_abs(normal));
    int32_t u = (w + 1) % 3;
    int32_t v = (w + 2) % 3;
    float height = vec3_dot(face->normal, face->center);
    I4 at = i4(0);
    for (at[u] = (int32_t)ceilf(box.low[u]); (float)at[u] <= box.high[u]; at[u]++) {
        for (at[v] = (int32_t)ceilf(box.low[v]); (float)at[v] <= box.high[v]; at[v]++) {
            float middle = (height - normal[u] * (float)at[u] - normal[v] * (float)at[v]) / normal[w];
            float end = min_f(middle + range / fabsf(normal[w]), box.high[w]);
            for (at[w] = (int32_t)ceilf(max_f(middle - range / fabsf(normal[w]), box.low[w])); (float)at[w] <= end;
                 at[w]++) {
                SolidNode* node = node_at(solid, at);
                Vec3 point = vec3_from_row(__builtin_convertvector(at, F4));
                Vec3 nearest = nearest_on(face, point);
                float distance = vec3_length(vec3_sub(nearest, point));
                float swollen = node->solid ? distance : distance - swelling;
                if (swollen < node->distance && !(node->solid && is_buried(solid, face, point, nearest, distance)))
                    node->distance = swollen;
            }
        }
    }
}

static void measure_near_surface(Bake* bake) {
    const Solid* solid = &bake->solid;
    for (int32_t i = 0; i < solid->strides[2] * solid->counts[2]; i++) solid->nodes[i].distance = EXACT_RANGE;
    double in_sheets = 0;
    for (int32_t t = 0; t < solid->triangle_count; t++) {
        Face face = face_at(solid, t);
        if (is_sheet(solid, &face)) in_sheets += face.area;
    }
    bake->swelling = in_sheets > SHEET_SHARE * area_of(solid) ? SHEET_DEPTH : 0;
    for (int32_t t = 0; t < solid->triangle_count; t++) {
        Face face = face_at(solid, t);
        if (face.area > 0)
            measure_from(solid, &face, bake->swelling > 0 && is_sheet(solid, &face) ? bake->swelling : 0);
    }
}

static int32_t sample_bake(const void* context, I4 at, int32_t old) {
    (void)old;
    const Bake* bake = context;
    const Solid* solid = &bake->solid;
    at += bake->middle;
    const SolidNode* node = node_at(solid, at);
    bool beyond = mask_bits((at < 0) | (at >= (I4){solid->counts[0], solid->counts[1], solid->counts[2], 1})) != 0;
    float distance = node->distance;
    if (beyond || distance == EXACT_RANGE) {
        float rough = vec3_length(vec3_sub(node->nearest, vec3_from_row(__builtin_convertvector(at, F4))));
        distance = max_f(rough - bake->swelling, beyond ? 1 : EXACT_RANGE);
    }
    if (!node->solid) return sdf_quantize(distance);
    // The surface passes between this node and any open neighbour, whichever faces were taken to be buried.
    for (int32_t side = 0; side < 6; side++) {
        const SolidNode* next = node + (side < 3 ? solid->strides[side] : -solid->strides[side - 3]);
        if (!next->solid) distance = min_f(distance, 1 - next->distance);
    }
    return sdf_quantize(-max_f(distance, FLT_MIN));
}

static bool sample_solid(const cn_MeshDef* def, double cell, Solid* solid) {
    memory_free(solid->nodes);
    solid->nodes = NULL;
    solid->cell = cell;
    solid->extent = EMPTY_EXTENT;
    for (int32_t i = 0; i < 3 * solid->triangle_count; i++) {
        solid->points[i].v = vec3_widen(point_at(def->vertices, solid->welded[i]));
        extent_add(&solid->extent, solid->points[i]);
    }
    return solid_sample(solid);
}

static cn_Result move_mesh_to_grid(Bake* bake) {
    const Solid* solid = &bake->solid;
    Vec3* vertices = memory_allocate((size_t)solid->point_count * sizeof *vertices);
    if (vertices == NULL) return CN_OUT_OF_MEMORY;
    for (int32_t i = 0; i < solid->point_count; i++) vertices[i] = vec3d_round(solid->points[i].v);
    cn_MeshDef def = {.vertices = &vertices->x,
                      .vertex_count = (uint32_t)solid->point_count,
                      .triangle_count = (uint32_t)solid->triangle_count,
                      .double_sided = true};
    Shape* moved;
    cn_Result result = cn_shape_mesh(&def, &moved);
    memory_free(vertices);
    if (result != CN_OK) return result;
    cn_shape_release(bake->mesh);
    bake->mesh = moved;
    return CN_OK;
}

static cn_Result bake_solid(Bake* bake, const cn_MeshDef* def, float cell, bool checks_walls, Shape** shape) {
    Solid* solid = &bake->solid;
    Vec3 size = vec3_scale(bake->mesh->half_extents, 2);
    bool chosen = cell == 0;
    if (chosen) cell = max_f(f4_greatest(row_from_vec3(size)) / DEFAULT_CELLS, CN_MIN_SIZE);
    float finest = sdf_finest_cell(size);
    if (!arg_in_range("cell", cell, finest, CN_MAX_SIZE)) return CN_INVALID_ARGUMENT;
    if (!sample_solid(def, cell, solid)) return CN_OUT_OF_MEMORY;
    cn_Result result = checks_walls ? move_mesh_to_grid(bake) : CN_OK;
    if (result != CN_OK) return result;
    float wall = checks_walls ? thinnest_wall(bake) : FLT_MAX;
    if (wall < FLT_MAX) {
        float enough = cell * wall / SDF_LEAST_WALL;
        if (!chosen || enough < finest) return sdf_refuse_cell(cell, finest, enough);
        cell = enough;
        if (!sample_solid(def, cell, solid)) return CN_OUT_OF_MEMORY;
    }
    measure_near_surface(bake);
    I4 counts = {solid->counts[0], solid->counts[1], solid->counts[2], 0};
    I4 band = (I4){1, 1, 1, 0} * SDF_BAND;
    bake->middle = counts / 2;
    Vec3 middle = vec3_from_row(__builtin_convertvector(bake->middle, F4));
    SdfSource source = {sample_bake, bake, -band - bake->middle, counts + band - bake->middle};
    Vec3 origin = vec3d_round(vec3d_add_scaled(solid->origin, vec3_widen(middle), cell));
    return sdf_build(NULL, &source, (SdfFrame){cell, origin, NULL}, shape);
}

cn_Result sdf_bake_mesh(const cn_MeshDef* def, float cell, bool checks_walls, Shape** shape) {
    cn_MeshDef both_sides = *def;
    both_sides.double_sided = true;
    Bake bake = {0};
    cn_Result result = cn_shape_mesh(&both_sides, &bake.mesh);
    if (result != CN_OK) return result;
    // Each corner gets a point of its own, which leaves unused vertices out. The welded corners follow those numbers.
    size_t count = 3 * (size_t)def->triangle_count;
    uint32_t* corners = memory_allocate(2 * count * sizeof *corners);
    bake.solid.points = count < SIZE_MAX / 2 / sizeof(Point) ? memory_allocate(count * sizeof(Point)) : NULL;
    int32_t kept = NONE;
    if (corners != NULL && bake.solid.points != NULL) {
        for (uint32_t i = 0; i < count; i++) corners[i] = def->indices != NULL ? def->indices[i] : i;
        if (weld_corners(def->vertices, def->vertex_count, corners, def->triangle_count))
            kept = settle_repeats(corners, (int32_t)def->triangle_count);
    }
    result = kept == NONE ? CN_OUT_OF_MEMORY : CN_DEGENERATE_SHAPE;
    if (kept > 0) {
        for (int32_t i = 0; i < 3 * kept; i++) {
            corners[3 * kept + i] = corners[i];
            corners[i] = (uint32_t)i;
        }
        bake.solid.corners = corners;
        bake.solid.welded = corners + 3 * (size_t)kept;
        bake.solid.triangle_count = kept;
        bake.solid.point_count = 3 * kept;
        result = bake_solid(&bake, def, cell, checks_walls, shape);
    }
    memory_free(bake.solid.nodes);
    memory_free(bake.solid.points);
    memory_free(corners);
    cn_shape_release(bake.mesh);
    return result;
}

cn_Result cn_shape_sdf(const cn_MeshDef* mesh, float cell, cn_Shape** shape) {
    if (!arg_in_range("materials.count", mesh->materials.count, 0, 0) || (cell != 0 && !size_is_valid("cell", cell)))
        return CN_INVALID_ARGUMENT;
    return sdf_bake_mesh(mesh, cell, true, shape);
}

// A signed distance field: samples on a grid, negative inside, which are kept only near the surface.
//
// The samples lie in bricks, which are the leaves of an octree. Each brick also has its piece of the surface as
// triangles, so to casts, characters and convex shapes a field is a surface (surface.h). Nodes are immutable and
// counted by reference, so an edited field shares all that the edit left alone. Nodes measure in cells.
#pragma once

#include "shapes/kinds.h"
#include "shapes/surface.h"

#define BRICK_CELLS 8
#define BRICK_SIDE (BRICK_CELLS + 1)
#define BRICK_SAMPLES (BRICK_SIDE * BRICK_SIDE * BRICK_SIDE)

// In cells: how far from the surface distances are kept. It is more than the radius of a cluster, or no single sample
// could show that a cluster is clear, and far more probes would be tried.
// Test: physics/sdf "a pile comes to rest".
#define SDF_BAND 6

// The samples' steps in a cell: the greatest power of two with which the band fits in 16 bits.
#define SDF_STEPS 4096
#define SDF_FAR (SDF_BAND * SDF_STEPS)

// A root of this level reaches 4,096 cells each way, where a float still tells a step of a sample apart.
#define SDF_MAX_LEVEL 10

// What the surface is like at a vertex.
enum {
    VERTEX_FLAT = 1,
    VERTEX_GENTLE = 2, // Flat or nearly so.
    VERTEX_ROUND = 4   // It bulges evenly.
};

typedef struct SdfVertex {
    Vec3 position;
    int32_t form;
    Vec3 normal;
    float cone; // The least cosine between `normal` and those of the faces around it, with room for error.
} SdfVertex;

typedef struct SdfTriangle {
    uint16_t corners[3];
    uint16_t flags; // As in surface_data.h.
} SdfTriangle;

// The surface within an eighth of a brick. Its *probes* are the vertices that look for contacts: those where the
// surface bulges in some direction. A flat or hollow place is touched only by a bulge of the other shape, or along with
// its rim.
typedef struct SdfCluster {
    Box box;     // Of its triangles.
    Vec3 center; // With `radius`, a ball around its probes.
    float radius;
    const SdfVertex* probes;
    uint16_t probe_count, first_triangle, end_triangle;
} SdfCluster;

// A node of level n is 8 × 2ⁿ cells wide, and level 0 is a brick. Null stands for a node that is all outside the band,
// and SDF_FULL for one that is all inside it.
typedef struct SdfNode {
    Box box;                     // Of its part of the surface.
    Moments moments;             // Of the tetrahedra between the grid's origin and its triangles.
    uint64_t hash, surface_hash; // Of the samples that it was made from, and of its vertices.
    Vec3 deepest;                // The place of its least sample, which is `least`.
    int32_t least;
    uint32_t vertex_count, triangle_count;
    size_t bytes; // With all that is under it.
    _Atomic int32_t references;
    int32_t level;
    uint8_t surfaced;            // A bit for each child that has vertices.
    bool bare;                   // It has been read from saved data, and has only its children or its samples.
    struct SdfNode* children[8]; // Bits 0, 1 and 2 of the index are set on the high side of x, y and z.
} SdfNode;

typedef struct SdfBrick {
    SdfNode node;
    SdfCluster clusters[8];
    int16_t samples[BRICK_SAMPLES]; // x fastest. Those on its high faces repeat its neighbours'.
    SdfTriangle* triangles;
    SdfVertex vertices[]; // The probes, and then the others that its triangles use.
} SdfBrick;

extern SdfNode* const SDF_FULL;

struct Sdf {
    SdfNode* root; // Its middle is the grid's origin.
    float cell;
    Vec3 origin; // Of the grid, from the shape's origin.
    Vec3 offset; // The same from its centroid.
    // The centre of mass, from the shape's origin. An edit moves it, but leaves the shape's `centroid` where it was, so
    // that the contacts which are measured from there can stay.
    Vec3 center;
    // The samples of each brick within a band's width of the surface's box, which saves going down the octree. Brick
    // (x, y, z) is at x + y row + z layer + middle. A large field lists none, so that an edit of it stays cheap.
    int32_t listed, row, layer, middle;
    const int16_t* directory[];
};

INLINE bool sdf_node_is_mixed(const SdfNode* node) {
    return node != NULL && node != SDF_FULL;
}

// From the grid to the shape's frame.
INLINE Vec3 sdf_point(const Sdf* sdf, Vec3 in_grid) {
    return vec3_add_scaled(sdf->offset, in_grid, sdf->cell);
}

// The lowest node of a child, given that of its parent.
INLINE I4 sdf_child_corner(I4 corner, int32_t level, int32_t child) {
    return corner + (I4){child & 1, child >> 1 & 1, child >> 2, 0} * (BRICK_CELLS / 2 << level);
}

INLINE I4 sdf_root_corner(int32_t level) {
    return (I4){-1, -1, -1, 0} * (BRICK_CELLS / 2 << level);
}

// The brick that has a node of the grid, or null or SDF_FULL.
INLINE const SdfNode* sdf_brick_at(const SdfNode* node, I4 at) {
    int32_t level = node->level;
    at -= sdf_root_corner(level);
    if ((uint32_t)(at[0] | at[1] | at[2]) >= (uint32_t)BRICK_CELLS << level) return NULL;
    for (; level > 0 && sdf_node_is_mixed(node); level--) {
        int32_t shift = level + 2;
        node = node->children[(at[0] >> shift & 1) | (at[1] >> shift & 1) << 1 | (at[2] >> shift & 1) << 2];
    }
    return node;
}

// The samples of that brick, or of a stand-in for it.
const int16_t* sdf_samples_at(const SdfNode* root, I4 at);

INLINE const int16_t* sdf_brick_sample(const SdfNode* brick, I4 at) {
    at &= BRICK_CELLS - 1;
    return &((const SdfBrick*)brick)->samples[at[0] + BRICK_SIDE * (at[1] + BRICK_SIDE * at[2])];
}

typedef struct SdfSample {
    float distance; // Beyond the band it is only a bound.
    Vec3 gradient;  // Of any length, and zero beyond the band.
} SdfSample;

// Trilinear interpolation between a cell's corners, given as its low face in z and its high one.
INLINE SdfSample sdf_interpolate(F4 low, F4 high, F4 at) {
    F4 along_z = high - low;
    F4 face = low + along_z * at[2];
    F4 by_x = (F4){1, 0, 1, 0} + (F4){-1, 1, -1, 1} * at[0];
    F4 by_y = (F4){1, 1, 0, 0} + (F4){-1, -1, 1, 1} * at[1];
    F4 weights = by_x * by_y;
    F4x4 terms = f4_transpose(face * by_y * (F4){-1, 1, -1, 1}, face * by_x * (F4){-1, -1, 1, 1}, along_z * weights,
                              face * weights);
    F4 sums = (terms.row[0] + terms.row[1]) + (terms.row[2] + terms.row[3]);
    return (SdfSample){sums[3], vec3_from_row(sums)};
}

// At a point in the shape's frame.
INLINE SdfSample sdf_sample(const Sdf* sdf, F4 point) {
    F4 p = (point - row_from_vec3(sdf->offset)) / sdf->cell;
    float outside = f4_greatest(f4_max(sdf->root->box.low - p, p - sdf->root->box.high));
    if (!(outside < SDF_BAND)) return (SdfSample){.distance = outside * sdf->cell};
    I4 at = __builtin_convertvector(p, I4);
    at += __builtin_convertvector(at, F4) > p;
    const SdfNode* brick = sdf_brick_at(sdf->root, at);
    if (!sdf_node_is_mixed(brick)) return (SdfSample){.distance = (brick == NULL ? SDF_BAND : -SDF_BAND) * sdf->cell};
    const int16_t* s = sdf_brick_sample(brick, at);
    const int16_t* t = s + (ptrdiff_t)BRICK_SIDE * BRICK_SIDE;
    SdfSample sample = sdf_interpolate(__builtin_convertvector((I4){s[0], s[1], s[BRICK_SIDE], s[BRICK_SIDE + 1]}, F4),
                                       __builtin_convertvector((I4){t[0], t[1], t[BRICK_SIDE], t[BRICK_SIDE + 1]}, F4),
                                       p - __builtin_convertvector(at, F4));
    sample.distance *= sdf->cell / SDF_STEPS;
    return sample;
}

INLINE bool sdf_contains(const Shape* shape, Vec3 point) {
    return sdf_sample(shape->sdf, row_from_vec3(point)).distance < 0;
}

// The middle of a ball within a solid. That is the centroid, unless the shape is a field.
INLINE Vec3 shape_inner_point(const Shape* shape) {
    return shape->sdf != NULL ? sdf_point(shape->sdf, shape->sdf->root->deepest) : vec3(0, 0, 0);
}

// Writes the middles of balls within the field, each of over half its inner radius, and returns how many there are.
int32_t sdf_inner_points(const Shape* shape, Vec3 points[8]);

// As surface_visit_groups and surface_visit_swept. A group's slots are the flags of its triangles.
bool sdf_visit_groups(const Shape* shape, const Box* box, GroupVisitor* visit, void* context);
void sdf_visit_swept(const Shape* shape, const Box* box, Vec3 travel, float limit, SweptVisitor* visit, void* context);
bool sdf_fetch(const TriangleGroup* group, int32_t lane, Triangle* triangle);

// The same field with its centroid at its centre of mass.
cn_Result sdf_centered(const Shape* shape, Shape** centered);

// Whether one field may be an edit of the other.
bool sdfs_are_versions(const Shape* a, const Shape* b);

// As surface_tight_box.
Box sdf_tight_box(const Shape* shape, const Mat3* rotation);

// The *rest mesh* of a rope, a cloth or a soft body: all about it that never changes. It is the shape of the
// deformable's body, so states name it and do not hold it. As a shape it is a surface with no triangles, since those
// move.
#pragma once

#include "shapes/kinds.h"

// Saved data holds these numbers.
typedef enum DeformableKind {
    DEFORMABLE_ROPE = 0,
    DEFORMABLE_CLOTH = 1,
    DEFORMABLE_SOLID = 2,
    DEFORMABLE_KIND_COUNT,
} DeformableKind;

// Bits 0, 1 and 2 of the index of a cell's corner are set on its high side in x, y and z.
#define CELL_CORNERS 8

// How a vertex of the drawn mesh follows the points.
typedef struct Binding {
    int32_t index; // A cloth's point, or a solid's cell.
    Vec3 place;    // Within the cell, from -1 to 1.
    Vec3 offset;   // What is left over: in a cloth a vector, and in a solid in the cell's own axes.
} Binding;

typedef struct DrawnTriangle {
    int32_t corners[3];
    int32_t element; // The cloth's triangle that it is torn with, or NONE.
} DrawnTriangle;

// An edge lasts while either of the elements beside it does. They are the same where it has only one.
typedef struct MeshEdge {
    int32_t ends[2];
    int32_t elements[2];
    int32_t wings[2]; // The third corner of each of those triangles.
} MeshEdge;

// The most faces or segments of a patch, and so the most corners or edges.
#define PATCH_FACES 32
#define PATCH_CORNERS (3 * PATCH_FACES)

// A small piece of the surface, which is collided as one. Its edges and faces number its own corners. Each point and
// each edge belongs to one patch, and the corners that a patch owns come first.
typedef struct Patch {
    int32_t first_corner, first_edge, first_face;
    int32_t corner_count, owned_count, edge_count, face_count;
} Patch;

typedef struct PatchEdge {
    uint8_t ends[2];
    int32_t elements[2];
} PatchEdge;

typedef struct PatchFace {
    uint8_t corners[3];
    int32_t element;
} PatchFace;

// The most points of a thread. A longer one is cut, so that a solve's working values fit on the stack.
#define THREAD_POINTS 128

// One point of each of four *threads*, which are runs of a cloth's edges, and the edges that lead to the next row. A
// lane whose thread has ended has the spare point that follows the last.
typedef struct ThreadRow {
    I4 points;
    F4 length;
    F4 width; // Of the cloth that the edge stands for. Zero where there is no edge.
    I4 edges;
} ThreadRow;

// The diagonal of a quadrilateral, which resists shear.
typedef struct Diagonal {
    int32_t ends[2];
    int32_t edge;
    float length;
    float rate; // A bound on the square of its fastest frequency, at a stiffness and a total mass of 1.
} Diagonal;

// Two triangles that resist bending about their edge. The sum of the weighted points is the curvature (Bergou and
// others, "A Quadratic Bending Model for Inextensible Surfaces", 2006).
typedef struct Hinge {
    F4 weights;
    int32_t points[4];
    int32_t edge;
    float curvature; // At rest.
    float rate;      // As for a diagonal.
} Hinge;

// Four cells of a solid. With A for the matrix whose columns are half a cell's mean sides, these are of A at rest.
typedef struct CellBundle {
    I4 corners[CELL_CORNERS];
    WideSym3 metric;    // (AᵀA)⁻¹
    Wide3 hourglass[4]; // The cell's warp, in its own axes.
    F4 determinant;     // An eighth of its volume. Zero in a spare lane.
} CellBundle;

typedef ARRAY(Vec3) VectorArray;
typedef ARRAY(MeshEdge) EdgeArray;

struct RestMesh {
    // These define it.
    DeformableKind kind;
    float measure;       // The volume of a solid. The area of a cloth follows from its points, and a rope has none.
    VectorArray points;  // From the centre of mass.
    IndexArray elements; // The points of each segment, triangle or cell.
    ARRAY(Binding) vertices;
    ARRAY(DrawnTriangle) triangles;

    // These follow.
    int32_t element_count;
    float spacing;       // The mean length of an edge.
    float longest;       // Of the edges of its surface.
    float volume;        // Of the cells, or within a closed cloth.
    ARRAY(float) shares; // Each point's share of the mass.
    IndexArray faces;    // Three points each, counter-clockwise from the front or from outside.
    EdgeArray edges;
    ARRAY(Patch) patches;
    IndexArray patch_corners;
    ARRAY(PatchEdge) patch_edges;
    ARRAY(PatchFace) patch_faces;
    IndexArray owners; // Each point's patch, or NONE inside a solid.

    // The threads of a *family* share no point. Both lists of starts end with the total.
    ARRAY(ThreadRow) rows;
    IndexArray bundle_starts, family_starts;
    ARRAY(Diagonal) diagonals;
    ARRAY(Hinge) hinges;
    float shear_rate, bend_rate; // The rates that most diagonals and hinges are within.

    ARRAY(CellBundle) cells;
    float bulk_rate; // With `shear_rate`, the squares of a solid's fastest frequencies, at moduli and a density of 1.

    Allocator allocator;
};

INLINE int32_t element_corners(DeformableKind kind) {
    return kind == DEFORMABLE_ROPE ? 2 : kind == DEFORMABLE_CLOTH ? 3 : CELL_CORNERS;
}

// Sets an array's count, and zeroes it. False when memory has run out.
#define array_zeroed(allocator, array, size)                                                                           \
    (array_renew(allocator, array, (int64_t)(size) + 1) && (array).data != NULL &&                                     \
     (memset((array).data, 0, (size_t)((array).count = (int32_t)(size)) * sizeof *(array).data), true))

// An empty mesh, for a maker or a reader to define. Null when memory has run out.
RestMesh* rest_mesh_new(DeformableKind kind);
void rest_mesh_free(RestMesh* mesh);

// Checks what defines a mesh, which may be untrusted, derives the rest and makes its shape. It frees the mesh if that
// fails.
cn_Result rest_mesh_publish(RestMesh* mesh, Shape** shape);

// The same for a maker. It first moves the points so that their centre of mass is zero, and says where that was.
cn_Result rest_mesh_publish_centered(RestMesh* mesh, Vec3* center, Shape** shape);

// A mesh as its user gave it. Indices are in range, and coordinates are finite.
typedef struct GivenMesh {
    const float* vertices;
    const uint32_t* indices;
    int32_t vertex_count, triangle_count;
} GivenMesh;

// These define an empty mesh. The first two record the reason for a refusal.
cn_Result rest_mesh_define_cloth(RestMesh* mesh, const GivenMesh* given);
cn_Result rest_mesh_define_solid(RestMesh* mesh, const GivenMesh* given, float* cell); // A negative cell is chosen.
cn_Result rest_mesh_define_rope(RestMesh* mesh, const Vec3* points, int32_t count);

// Gives a rope that has only points its segments. False when memory has run out.
bool rest_mesh_join_rope(RestMesh* mesh);

// Where a drawn vertex is, given points that are `stride` bytes apart.
Vec3 binding_position(const RestMesh* mesh, const Binding* binding, const void* points, size_t stride);

// Meshes and height fields, as sources of triangles in the shape's frame, with any scale and mirroring applied.
#pragma once

#include "geometry/box.h"
#include "shapes/shape.h"

typedef struct Triangle {
    Vec3 vertices[3]; // Counter-clockwise from the front.
    int32_t index;    // As the caller numbered it.
    int32_t material; // For surface_material, or NONE.
    // Bit i is set if the edge from vertex i to the next can be hit for itself: it is a rim, or a ridge of more than
    // 5 degrees. Bits 3 to 5 say the same as seen from behind.
    uint32_t sharp_edges;
    // The same bits for edges that may bear a load: all but the bottoms of gentle valleys, which a convex shape spans.
    uint32_t crests;
} Triangle;

// Returns whether to go on.
typedef bool TriangleVisitor(void* context, const Triangle* triangle);

// Visits at least the triangles that reach into a box, in an order that depends on the shape alone.
void surface_visit_box(const Shape* shape, const Box* box, TriangleVisitor* visit, void* context);

// Up to four triangles, one to a lane.
typedef struct TriangleGroup {
    Wide3 a, b, c;
    I4 slots;       // Their places in the surface's data.
    uint32_t lanes; // A bit for each that is in use.
} TriangleGroup;

// Returns whether to go on.
typedef bool GroupVisitor(void* context, const TriangleGroup* group);

// As surface_visit_box, for a caller that can reject most triangles before it fetches them. False if the visitor
// stopped the search.
bool surface_visit_groups(const Shape* shape, const Box* box, GroupVisitor* visit, void* context);

// One triangle of such a group. False for a hole or a sliver.
bool surface_fetch(const Shape* shape, const TriangleGroup* group, int32_t lane, Triangle* triangle);

// Returns the share of the travel that is still of interest.
typedef float SweptVisitor(void* context, const Triangle* triangle);

// Visits at least the triangles that a box meets along `limit` times its travel, roughly the nearest first.
void surface_visit_swept(const Shape* shape, const Box* box, Vec3 travel, float limit, SweptVisitor* visit,
                         void* context);

typedef struct SurfaceHit {
    float fraction;
    Vec3 normal; // Of the side that was hit.
    int32_t triangle, material;
} SurfaceHit;

// The nearest hit within `limit` times the travel. No ray slips between triangles that share an edge or a vertex.
bool surface_ray_cast(const Shape* shape, Vec3 origin, Vec3 travel, float limit, SurfaceHit* hit);

bool surface_is_double_sided(const Shape* shape);

// The material's surface velocity is in the shape's axes.
const cn_Material* surface_material(const Shape* shape, int32_t material);
int32_t surface_material_count(const Shape* shape);

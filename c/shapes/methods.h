// The ShapeClass functions that several kinds share, or that are defined apart from their kind. See shape_class.h.
#pragma once

#include "shapes/shape.h"

// For any convex kind, through its support points.
void convex_extent(const Shape* shape, const Mat3* rotation, Vec3* low, Vec3* high);
ShapeHit convex_nearest(const Shape* shape, Vec3 point, float limit);

// For a core that is a cone, a segment or a point.
double revolved_silhouette(const Shape* shape, Vec3d direction);
Immersion revolved_immersion(const Shape* shape, Vec3d up, double level);
void revolved_triangle_counts(const Shape* shape, uint32_t* vertex_count, uint32_t* triangle_count);
void revolved_triangles(const Shape* shape, float* vertices, uint32_t* indices);
void revolved_draw(Pen* pen, const Shape* shape, float unit);

Immersion sphere_immersion(const Shape* shape, Vec3d up, double level);
double box_silhouette(const Shape* shape, Vec3d direction);
bool cone_ray(const Shape* shape, const Ray* ray, double limit, RayHit* hit);

// For a core that is a hull.
size_t polyhedron_bytes(const Shape* shape);
void polyhedron_destroy(Shape* shape);
bool polyhedron_ray(const Shape* shape, const Ray* ray, double limit, RayHit* hit);
double polyhedron_silhouette(const Shape* shape, Vec3d direction);
Immersion polyhedron_immersion(const Shape* shape, Vec3d up, double level);
void polyhedron_triangle_counts(const Shape* shape, uint32_t* vertex_count, uint32_t* triangle_count);
void polyhedron_triangles(const Shape* shape, float* vertices, uint32_t* indices);
void polyhedron_draw(Pen* pen, const Shape* shape, float unit);

double stretched_silhouette(const Shape* shape, Vec3d direction);
Immersion stretched_immersion(const Shape* shape, Vec3d up, double level);
void stretched_triangles(const Shape* shape, float* vertices, uint32_t* indices);
void stretched_draw(Pen* pen, const Shape* shape, float unit);

bool plane_ray(const Shape* shape, const Ray* ray, double limit, RayHit* hit);
void plane_triangles(const Shape* shape, float* vertices, uint32_t* indices);
void plane_draw(Pen* pen, const Shape* shape, float unit);

// For meshes, height fields and compounds.
void assembly_extent(const Shape* shape, const Mat3* rotation, Vec3* low, Vec3* high);

size_t surface_bytes(const Shape* shape);
ShapeHit surface_nearest(const Shape* shape, Vec3 point, float limit);
bool surface_ray(const Shape* shape, const Ray* ray, double limit, RayHit* hit);
void surface_triangle_counts(const Shape* shape, uint32_t* vertex_count, uint32_t* triangle_count);
void surface_triangles(const Shape* shape, float* vertices, uint32_t* indices);
void surface_draw(Pen* pen, const Shape* shape, float unit);

bool field_changes(const Shape* before, const Shape* after, Changes* changes);
void field_patch(const Shape* shape, int32_t patch, PatchMesh* mesh);

bool compound_changes(const Shape* before, const Shape* after, Changes* changes);
void compound_patch(const Shape* shape, int32_t patch, PatchMesh* mesh);
double compound_silhouette(const Shape* shape, Vec3d direction);
Immersion compound_immersion(const Shape* shape, Vec3d up, double level);
void compound_triangle_counts(const Shape* shape, uint32_t* vertex_count, uint32_t* triangle_count);
void compound_triangles(const Shape* shape, float* vertices, uint32_t* indices);
void compound_draw(Pen* pen, const Shape* shape, float unit);

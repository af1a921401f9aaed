// A cloth's points are those of its welded mesh. Edges resist stretch, except the diagonals of quadrilaterals, which
// resist shear. Every weight is a ratio of lengths, so stiffness does not change with resolution.
#define CN_OPTIMIZE_FOR_SIZE

#include "include/cairn/deformables.h"
#include "shapes/deformable/derive.h"

// A sum of the cotangents of the two angles that face an edge, which is zero for the diagonal of a rectangle. An edge
// under this, whose angles come to over about 160°, is a diagonal. A woven cloth shears, and could not lie on a ball
// if its diagonals kept their length.
// Test: physics/cloth "drapes over a ball".
#define DIAGONAL_COTANGENTS 0.35F

// The share of diagonals or hinges whose rates set the micro-step. The rest are slivers, which are made softer, or one
// would set the cost of the whole cloth.
// Test: physics/cloth "meshes as artists leave them".
#define TYPICAL_SHARE 0.9F

// A share of the points' distance from their plane to an edge's length. A flatter hinge is flat to within rounding.
#define FLAT_HINGE 1e-4F

static cn_Result take_clean(RestMesh* mesh, const GivenMesh* given, const CleanMesh* clean) {
    if (!arg_holds(clean->faces.count > 0, "vertices", "must make a triangle that has an area") ||
        !arg_holds(clean->points.count <= CN_MAX_DEFORMABLE_POINTS, "vertices", "must weld into at most 65536 points"))
        return CN_INVALID_ARGUMENT;
    if (!rest_mesh_keep_drawn(mesh, given) || !array_zeroed(&mesh->allocator, mesh->points, clean->points.count) ||
        !array_zeroed(&mesh->allocator, mesh->elements, clean->faces.count))
        return CN_OUT_OF_MEMORY;
    memcpy(mesh->points.data, clean->points.data, (size_t)clean->points.count * sizeof(Vec3));
    memcpy(mesh->elements.data, clean->faces.data, (size_t)clean->faces.count * sizeof(int32_t));
    for (int32_t i = 0; i < given->triangle_count; i++)
        mesh->triangles.data[i].element = clean->face_of_triangle.data[i];
    // A vertex that no triangle uses rides along with the one before it.
    for (int32_t i = 0, last = 0; i < given->vertex_count; i++) {
        int32_t point = clean->point_of_vertex.data[i];
        if (point != NONE) last = point;
        mesh->vertices.data[i].index = last;
        if (point == NONE)
            mesh->vertices.data[i].offset = vec3_sub(((const Vec3*)given->vertices)[i], mesh->points.data[last]);
    }
    return CN_OK;
}

cn_Result rest_mesh_define_cloth(RestMesh* mesh, const GivenMesh* given) {
    CleanMesh clean = {0};
    cn_Result result = clean_mesh_make(given, &clean) ? take_clean(mesh, given, &clean) : CN_OUT_OF_MEMORY;
    allocator_release(&clean.allocator);
    return result;
}

// Of the angle at the first point.
static float cotangent(const RestMesh* mesh, int32_t at, int32_t a, int32_t b) {
    Vec3d u = vec3_widen(vec3_sub(mesh->points.data[a], mesh->points.data[at]));
    Vec3d v = vec3_widen(vec3_sub(mesh->points.data[b], mesh->points.data[at]));
    return (float)(vec3d_dot(u, v) / vec3d_length(vec3d_cross(u, v)));
}

static float face_area(const RestMesh* mesh, int32_t face) {
    return vec3_length(face_area_vector(mesh->points.data, &mesh->faces.data[3 * face]));
}

static bool is_diagonal(const RestMesh* mesh, const MeshEdge* edge) {
    float sum = 0;
    for (int32_t k = 0; k < 2; k++) {
        float facing = cotangent(mesh, edge->wings[k], edge->ends[0], edge->ends[1]);
        if (facing > cotangent(mesh, edge->ends[0], edge->ends[1], edge->wings[k]) ||
            facing > cotangent(mesh, edge->ends[1], edge->ends[0], edge->wings[k]))
            return false;
        sum += facing;
    }
    return sum < DIAGONAL_COTANGENTS;
}

// The weighted sum of the points has a length of θ |e| / √(A₀ + A₁), so that the energy is B / 2 times its square.
static Hinge hinge_of(const RestMesh* mesh, const MeshEdge* edge, float area) {
    Hinge hinge = {.points = {edge->ends[0], edge->ends[1], edge->wings[0], edge->wings[1]},
                   .edge = (int32_t)(edge - mesh->edges.data)};
    for (int32_t wing = 0; wing < 2; wing++) {
        for (int32_t end = 0; end < 2; end++) {
            float weight = cotangent(mesh, edge->ends[1 - end], edge->ends[end], edge->wings[wing]) / sqrtf(area);
            hinge.weights[end] += weight;
            hinge.weights[2 + wing] -= weight;
        }
    }
    Vec3 sum = {0};
    for (int32_t k = 1; k < 4; k++)
        sum = vec3_add_scaled(sum, vec3_sub(mesh->points.data[hinge.points[k]], mesh->points.data[hinge.points[0]]),
                              hinge.weights[k]);
    hinge.curvature = vec3_length(sum) > FLAT_HINGE ? vec3_length(sum) : 0;
    return hinge;
}

// Sorts the edges into diagonals and the rest, whose widths it writes, and makes the hinges.
static void weigh_edges(RestMesh* mesh, float* widths) {
    double lengths = 0;
    bool closed = true;
    for (int32_t i = 0; i < mesh->edges.count; i++) {
        const MeshEdge* edge = &mesh->edges.data[i];
        bool inner = edge->elements[0] != edge->elements[1];
        float length = vec3_length(vec3_sub(mesh->points.data[edge->ends[0]], mesh->points.data[edge->ends[1]]));
        float area = face_area(mesh, edge->elements[0]) + (inner ? face_area(mesh, edge->elements[1]) : 0);
        closed &= inner;
        if (inner) array_push(mesh->hinges, hinge_of(mesh, edge, area));
        if (inner && is_diagonal(mesh, edge)) {
            array_push(mesh->diagonals, (Diagonal){{edge->ends[0], edge->ends[1]}, i, length, 0});
        } else {
            widths[i] = area / length;
            lengths += length;
        }
    }
    mesh->spacing = (float)(lengths / (mesh->edges.count - mesh->diagonals.count));
    if (closed) mesh->volume = max_f(0, (float)faces_volume(mesh->points.data, mesh->faces.data, mesh->element_count));
}

static float typical(SortEntry* rates, int32_t count) {
    sort_entries(rates, count);
    uint32_t bits = count == 0 ? 0 : (uint32_t)rates[(int32_t)(TYPICAL_SHARE * (float)(count - 1))].key;
    float rate;
    memcpy(&rate, &bits, sizeof rate);
    return rate;
}

static SortEntry rate_entry(float rate) {
    uint32_t bits;
    memcpy(&bits, &rate, sizeof bits);
    return (SortEntry){bits, 0, 0};
}

// Gershgorin's bound: ω² is at most the greatest sum of a row of the stiffness, over that point's mass. A diagonal's
// stiffness is twice the shear stiffness.
static void find_rates(RestMesh* mesh, float* sums, SortEntry* rates) {
    for (int32_t pass = 0; pass < 2; pass++) {
        for (int32_t i = 0; i < 2 * mesh->diagonals.count; i++) {
            Diagonal* diagonal = &mesh->diagonals.data[i / 2];
            int32_t point = diagonal->ends[i % 2];
            if (pass == 0) sums[point] += 4 / mesh->shares.data[point];
            rates[i / 2] = rate_entry(diagonal->rate = max_f(diagonal->rate, sums[point]));
        }
    }
    mesh->shear_rate = typical(rates, mesh->diagonals.count);
    memset(sums, 0, (size_t)mesh->points.count * sizeof *sums);
    for (int32_t pass = 0; pass < 2; pass++) {
        for (int32_t i = 0; i < 4 * mesh->hinges.count; i++) {
            Hinge* hinge = &mesh->hinges.data[i / 4];
            int32_t point = hinge->points[i % 4];
            F4 sizes = f4_abs(hinge->weights);
            if (pass == 0) sums[point] += sizes[i % 4] * f4_sum(sizes) / mesh->shares.data[point];
            rates[i / 4] = rate_entry(hinge->rate = max_f(hinge->rate, sums[point]));
        }
    }
    mesh->bend_rate = typical(rates, mesh->hinges.count);
}

bool cloth_derive(RestMesh* mesh) {
    if (!array_zeroed(&mesh->allocator, mesh->faces, mesh->elements.count)) return false;
    memcpy(mesh->faces.data, mesh->elements.data, (size_t)mesh->elements.count * sizeof(int32_t));
    Allocator work = {0};
    ARRAY(float) widths = {0};
    ARRAY(float) sums = {0};
    SortArray rates = {0};
    bool made = edges_of_faces(mesh->faces.data, mesh->element_count, &mesh->allocator, &mesh->edges) &&
                array_zeroed(&work, widths, mesh->edges.count) && array_zeroed(&work, sums, mesh->points.count) &&
                array_zeroed(&work, rates, mesh->edges.count) &&
                array_renew(&mesh->allocator, mesh->hinges, mesh->edges.count) &&
                array_renew(&mesh->allocator, mesh->diagonals, mesh->edges.count);
    if (made) {
        weigh_edges(mesh, widths.data);
        find_rates(mesh, sums.data, rates.data);
    }
    made = made && threads_derive(mesh, widths.data) && patches_derive(mesh, NULL);
    allocator_release(&work);
    return made;
}

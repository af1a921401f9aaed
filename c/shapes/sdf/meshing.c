// The surface of a brick, after Gibson, "Constrained Elastic Surface Nets" (1998). Each cell that the surface crosses
// has a vertex, and each edge of the grid that it crosses has a quad between the four cells around it.
#include "shapes/sdf/bends.h"
#include "shapes/sdf/building.h"
#include "shapes/surface_data.h"

// In radians, added to the spread of the normals at a vertex. The gradient of another field is this uncertain, and with
// less a body would find no point to rest on. With much more, a flat face would catch on an edge that slides over it.
// Test: physics/sdf "slides over a field".
#define CONE_SLACK 0.15F

// In cells. A vertex bulges if a neighbour is this far under its tangent plane. It is four steps of a sample, so that
// rounding makes no probes on a flat face.
#define LEAST_BULGE (4.0F / SDF_STEPS)

// The cosine of about a quarter of a degree. Where its faces are this flat, a probe's own normal is used. The gradient
// near an edge of the target leans, and would trip an edge that slides over the face.
// Test: physics/sdf "slides over a field".
#define FLAT_COSINE 0.99999F

// The cosine of about 4 degrees. A gradient jumps from each cell to the next, and would rattle a nut on its thread. So
// where a probe's faces are this near to flat, the target's is taken over a cell's width.
// Test: physics/sdf-curves "runs down its bolt".
#define GENTLE_COSINE 0.9975F

// Newton's method has converged by then on all but the cells at corners.
#define PROJECTIONS 3

static const int32_t STRIDES[3] = {1, BLOCK_SIDE, BLOCK_SIDE* BLOCK_SIDE};

// Cells are numbered as their lowest samples are.
typedef struct Quad {
    int16_t cells[4]; // Counter-clockwise from outside, and cut from the first to the third.
    int16_t cluster;  // NONE if it is another brick's.
} Quad;

struct SdfMesher {
    SdfVertex vertices[BLOCK_SAMPLES];
    bool crossed[BLOCK_SAMPLES], bulges[BLOCK_SAMPLES];
    int16_t places[BLOCK_SAMPLES];    // Of each cell's vertex in the brick.
    int16_t apexes[BLOCK_SAMPLES][6]; // The third corner of the triangle with an edge from a cell to each neighbour.
    int16_t order[BLOCK_SAMPLES];     // The cell of each vertex of the brick.
    Quad quads[3 * BLOCK_SAMPLES];
    int32_t quad_count, vertex_count;
};

SdfMesher* sdf_mesher_create(void) {
    return memory_allocate(sizeof(SdfMesher));
}

static I4 place_of(int32_t cell) {
    return (I4){cell % BLOCK_SIDE, cell / BLOCK_SIDE % BLOCK_SIDE, cell / STRIDES[2], APRON} - APRON;
}

static int32_t cluster_of(I4 at) {
    if ((uint32_t)(at[0] | at[1] | at[2]) >= BRICK_CELLS) return NONE;
    return at[0] >> 2 | at[1] >> 2 << 1 | at[2] >> 2 << 2;
}

// The mean of the crossings on a cell's edges, moved to where the field is zero.
static F4 vertex_in_cell(const int16_t* samples) {
    float values[8];
    for (int32_t i = 0; i < 8; i++) {
        int32_t index = (i & 1) + (i >> 1 & 1) * STRIDES[1] + (i >> 2) * STRIDES[2];
        values[i] = samples[index];
    }
    F4 sum = f4(0);
    for (int32_t i = 0; i < 8; i++) {
        for (int32_t axis = 0; axis < 3; axis++) {
            float other = values[i | 1 << axis];
            if ((values[i] < 0) == (other < 0)) continue;
            F4 crossing = __builtin_convertvector((I4){i & 1, i >> 1 & 1, i >> 2, 1}, F4);
            crossing[axis] = values[i] / (values[i] - other);
            sum += crossing;
        }
    }
    F4 at = sum / sum[3];
    for (int32_t i = 0; i < PROJECTIONS; i++) {
        SdfSample sample = sdf_interpolate(f4_load(values), f4_load(values + 4), at);
        float squared = max_f(vec3_length_squared(sample.gradient), 1);
        at = f4_clamp(at - row_from_vec3(sample.gradient) * (sample.distance / squared), f4(0), f4(1));
    }
    return at;
}

static int32_t direction_between(int32_t from, int32_t to) {
    int32_t step = to > from ? to - from : from - to;
    return (step > STRIDES[0]) + (step > STRIDES[1]) + 3 * (to < from);
}

static Vec3 quad_normal(const SdfMesher* mesher, const Quad* quad) {
    const SdfVertex* v = mesher->vertices;
    const int16_t* c = quad->cells;
    return vec3_normalize_or(
        vec3_cross(vec3_sub(v[c[2]].position, v[c[0]].position), vec3_sub(v[c[3]].position, v[c[1]].position)),
        vec3(0, 0, 0));
}

static void add_quad(SdfMesher* mesher, const int16_t* block, I4 corner, int32_t node, int32_t axis) {
    int32_t u = STRIDES[(axis + (block[node] < 0 ? 1 : 2)) % 3];
    int32_t v = STRIDES[(axis + (block[node] < 0 ? 2 : 1)) % 3];
    int32_t cells[4] = {node, node - u, node - u - v, node - v};
    Vec3 points[4];
    for (int32_t k = 0; k < 4; k++) {
        SdfVertex* vertex = &mesher->vertices[cells[k]];
        if (!mesher->crossed[cells[k]]) {
            F4 low = __builtin_convertvector(corner + place_of(cells[k]), F4);
            *vertex = (SdfVertex){.position = vec3_from_row(low + vertex_in_cell(block + cells[k])), .cone = 1};
            mesher->crossed[cells[k]] = true;
            mesher->bulges[cells[k]] = false;
        }
        points[k] = vertex->position;
    }
    int32_t first =
        vec3_length_squared(vec3_sub(points[1], points[3])) < vec3_length_squared(vec3_sub(points[0], points[2]));
    Quad* quad = &mesher->quads[mesher->quad_count++];
    quad->cluster = (int16_t)cluster_of(place_of(node));
    for (int32_t k = 0; k < 4; k++) quad->cells[k] = (int16_t)cells[(first + k) % 4];
    Vec3 normal = quad_normal(mesher, quad);
    for (int32_t k = 0; k < 4; k++) {
        static const int32_t APEXES[4] = {2, 0, 0, 2};
        int32_t cell = quad->cells[k];
        mesher->apexes[cell][direction_between(cell, quad->cells[(k + 1) % 4])] = quad->cells[APEXES[k]];
        mesher->vertices[cell].normal = vec3_add(mesher->vertices[cell].normal, normal);
    }
}

static void find_quads(SdfMesher* mesher, const int16_t* block, I4 corner) {
    mesher->quad_count = 0;
    memset(mesher->crossed, 0, sizeof mesher->crossed);
    for (int32_t axis = 0; axis < 3; axis++) {
        for (int32_t z = axis != 2; z < BLOCK_SIDE - 1; z++) {
            for (int32_t y = axis != 1; y < BLOCK_SIDE - 1; y++) {
                for (int32_t x = axis != 0; x < BLOCK_SIDE - 1; x++) {
                    int32_t node = x + y * STRIDES[1] + z * STRIDES[2];
                    if ((block[node] ^ block[node + STRIDES[axis]]) < 0) add_quad(mesher, block, corner, node, axis);
                }
            }
        }
    }
    for (const Quad* quad = mesher->quads; quad < mesher->quads + mesher->quad_count; quad++) {
        Vec3 normal = quad_normal(mesher, quad);
        for (int32_t k = 0; k < 4; k++) {
            SdfVertex* vertex = &mesher->vertices[quad->cells[k]];
            Vec3 own = vec3_normalize_or(vertex->normal, normal);
            Vec3 edge = vec3_sub(mesher->vertices[quad->cells[(k + 1) % 4]].position, vertex->position);
            vertex->cone = min_f(vertex->cone, vec3_dot(own, normal));
            mesher->bulges[quad->cells[k]] |= vec3_dot(own, edge) < -LEAST_BULGE;
        }
    }
}

static void place_vertex(SdfMesher* mesher, int32_t cell) {
    if (mesher->places[cell] != NONE) return;
    mesher->places[cell] = (int16_t)mesher->vertex_count;
    mesher->order[mesher->vertex_count++] = (int16_t)cell;
}

// Returns how many triangles the brick has.
static int32_t place_vertices(SdfMesher* mesher, uint16_t ends[8]) {
    mesher->vertex_count = 0;
    memset(mesher->places, 0xff, sizeof mesher->places);
    for (int32_t i = 0; i < 8; i++) {
        I4 low = sdf_child_corner(i4(0), 1, i) / 2 + APRON;
        int32_t first = mesher->vertex_count;
        int32_t plain = NONE;
        for (int32_t k = 0; k < 64; k++) {
            int32_t cell = low[0] + (k & 3) + (low[1] + (k >> 2 & 3)) * STRIDES[1] + (low[2] + (k >> 4)) * STRIDES[2];
            if (!mesher->crossed[cell]) continue;
            if (mesher->bulges[cell]) place_vertex(mesher, cell);
            plain = cell;
        }
        // A bulge may be too gentle to tell, so every cluster has a probe.
        if (mesher->vertex_count == first && plain != NONE) place_vertex(mesher, plain);
        ends[i] = (uint16_t)mesher->vertex_count;
    }
    int32_t count = 0;
    for (const Quad* quad = mesher->quads; quad < mesher->quads + mesher->quad_count; quad++) {
        if (quad->cluster == NONE) continue;
        for (int32_t k = 0; k < 4; k++) place_vertex(mesher, quad->cells[k]);
        count += 2;
    }
    return count;
}

// Half a quad, from its corner `first`. The diagonal is its last edge.
static void add_triangle(const SdfMesher* mesher, const Quad* quad, int32_t first, SdfBrick* brick, Box* box) {
    int32_t cells[4];
    Vec3 p[3];
    for (int32_t k = 0; k < 4; k++) cells[k] = quad->cells[(first + k) % 4];
    for (int32_t k = 0; k < 3; k++) p[k] = mesher->vertices[cells[k]].position;
    SdfTriangle* triangle = &brick->triangles[brick->node.triangle_count++];
    uint32_t flags = EDGE_FLAGS;
    for (int32_t k = 0; k < 3; k++) {
        int32_t apex = k == 2 ? cells[3] : mesher->apexes[cells[k + 1]][direction_between(cells[k + 1], cells[k])];
        flags &= ~(edge_cleared_flags(p[k], p[(k + 1) % 3], p[(k + 2) % 3], mesher->vertices[apex].position) << k);
        triangle->corners[k] = (uint16_t)mesher->places[cells[k]];
    }
    triangle->flags = (uint16_t)(triangle_is_sliver(p[0], p[1], p[2]) ? FLAG_SLIVER : flags);
    *box = box_union(*box, corner_box(p[0], p[1], p[2]));

    // Over a tetrahedron with a corner at the origin, ∫ p pᵀ = V (Σ v vᵀ + s sᵀ) / 20, where s = Σ v.
    Moments* moments = &brick->node.moments;
    Vec3d v[4] = {vec3_widen(p[0]), vec3_widen(p[1]), vec3_widen(p[2])};
    v[3] = vec3d_add(vec3d_add(v[0], v[1]), v[2]);
    double volume = vec3d_dot(v[0], vec3d_cross(v[1], v[2])) / 6;
    moments->volume += volume;
    moments->first = vec3d_add_scaled(moments->first, v[3], volume / 4);
    for (int32_t k = 0; k < 4; k++) moments_add_product(moments, v[k], v[k], volume / 20);
}

static void bound_probes(SdfBrick* brick, SdfCluster* cluster) {
    Box box = EMPTY_BOX;
    for (int32_t i = 0; i < cluster->probe_count; i++) {
        F4 row = row_from_vec3(cluster->probes[i].position);
        box = box_union(box, (Box){row, row});
    }
    cluster->center = vec3_from_row((box.low + box.high) * 0.5F);
    for (int32_t i = 0; i < cluster->probe_count; i++)
        cluster->radius = max_f(cluster->radius, vec3_length(vec3_sub(cluster->probes[i].position, cluster->center)));
    brick->node.box = box_union(brick->node.box, box_union(box, cluster->box));
}

SdfBrick* sdf_mesh_brick(SdfMesher* mesher, const int16_t block[BLOCK_SAMPLES], I4 corner) {
    find_quads(mesher, block, corner);
    uint16_t ends[8];
    size_t triangle_bytes = (size_t)place_vertices(mesher, ends) * sizeof(SdfTriangle);
    SdfBrick* brick = (SdfBrick*)sdf_node_create(
        sizeof *brick + (size_t)mesher->vertex_count * sizeof(SdfVertex) + triangle_bytes, 0);
    if (brick == NULL) return NULL;
    brick->node.vertex_count = (uint32_t)mesher->vertex_count;
    brick->triangles = (SdfTriangle*)(brick->vertices + mesher->vertex_count);
    for (int32_t i = 0; i < mesher->vertex_count; i++) {
        SdfVertex vertex = mesher->vertices[mesher->order[i]];
        vertex.normal = vec3_normalize_or(vertex.normal, vec3(0, 0, 0));
        vertex.form = (vertex.cone > FLAT_COSINE ? VERTEX_FLAT : 0) | (vertex.cone > GENTLE_COSINE ? VERTEX_GENTLE : 0);
        if (i < ends[7] && sdf_even_curvature(block + mesher->order[i], BLOCK_SIDE) > LEAST_CURVATURE)
            vertex.form |= VERTEX_ROUND;
        // cos(θ + s) ≈ cos θ (1 - s² / 2) - s sin θ
        vertex.cone = vertex.cone * (1 - CONE_SLACK * CONE_SLACK / 2) -
                      CONE_SLACK * sqrtf(max_f(1 - vertex.cone * vertex.cone, 0));
        brick->vertices[i] = vertex;
    }
    for (int32_t i = 0; i < 8; i++) {
        SdfCluster* cluster = &brick->clusters[i];
        int32_t first_probe = i > 0 ? ends[i - 1] : 0;
        *cluster = (SdfCluster){.box = EMPTY_BOX,
                                .probes = brick->vertices + first_probe,
                                .probe_count = (uint16_t)(ends[i] - first_probe),
                                .first_triangle = (uint16_t)brick->node.triangle_count};
        for (const Quad* quad = mesher->quads; quad < mesher->quads + mesher->quad_count; quad++) {
            for (int32_t first = 0; quad->cluster == i && first < 4; first += 2)
                add_triangle(mesher, quad, first, brick, &cluster->box);
        }
        cluster->end_triangle = (uint16_t)brick->node.triangle_count;
        bound_probes(brick, cluster);
    }
    return brick;
}

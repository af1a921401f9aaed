// A cell's middle is inside if most of the six rays from it along the axes say so, each by its count of crossings in
// and out. So holes and parts that overlap do no harm.
#define CN_OPTIMIZE_FOR_SIZE

#include "shapes/deformable/occupancy.h"

#include "include/cairn/deformables.h"

// In cells. Rays run this far off the middles, so that none meets an edge of a symmetric mesh exactly.
static const double RAY_OFFSETS[3] = {0.5003141, 0.5002718, 0.5001414};

enum {
    EMPTY,
    INSIDE,
    THIN,
    JOINING
};

// Adds a triangle's crossings of the rows along `axis`, each at the first cell beyond it. A row has one cell more.
static void add_crossings(const Grid* grid, const Vec3* points, const int32_t* face, int32_t axis, int32_t* crossings) {
    int32_t u = (axis + 1) % 3;
    int32_t v = (axis + 2) % 3;
    Vec3d p[3];
    Vec3d low = {DBL_MAX, DBL_MAX, 0};
    Vec3d high = {0};
    for (int32_t k = 0; k < 3; k++) {
        F4 at = (row_from_vec3(points[face[k]]) - grid->low) / grid->pitch;
        p[k] = vec3d(at[u] - RAY_OFFSETS[u], at[v] - RAY_OFFSETS[v], at[axis] - 0.5);
        low = vec3d(min_d(low.x, p[k].x), min_d(low.y, p[k].y), 0);
        high = vec3d(max_d(high.x, p[k].x), max_d(high.y, p[k].y), 0);
    }
    for (int32_t j = (int32_t)ceil(max_d(low.y, 0)); j <= high.y && j < grid->counts[v]; j++) {
        for (int32_t i = (int32_t)ceil(max_d(low.x, 0)); i <= high.x && i < grid->counts[u]; i++) {
            double w[3];
            for (int32_t k = 0; k < 3; k++) {
                Vec3d a = p[(k + 1) % 3];
                Vec3d b = p[(k + 2) % 3];
                w[k] = (a.x - i) * (b.y - j) - (a.y - j) * (b.x - i);
            }
            int32_t sense = (w[0] < 0 && w[1] < 0 && w[2] < 0) - (w[0] > 0 && w[1] > 0 && w[2] > 0);
            if (sense == 0) continue;
            double depth = (w[0] * p[0].z + w[1] * p[1].z + w[2] * p[2].z) / (w[0] + w[1] + w[2]);
            int32_t cell = (int32_t)clamp_d(ceil(depth), 0, grid->counts[axis]);
            crossings[(j * grid->counts[u] + i) * (grid->counts[axis] + 1) + cell] += sense;
        }
    }
}

static void vote_along(Grid* grid, const CleanMesh* mesh, int32_t axis, int32_t* crossings) {
    int32_t u = (axis + 1) % 3;
    int32_t length = grid->counts[axis];
    int32_t rows = grid->filled.count / length;
    memset(crossings, 0, (size_t)rows * (size_t)(length + 1) * sizeof *crossings);
    for (int32_t i = 0; i < mesh->faces.count; i += 3)
        add_crossings(grid, mesh->points.data, &mesh->faces.data[i], axis, crossings);
    for (int32_t row = 0; row < rows; row++, crossings += length + 1) {
        for (int32_t i = 1; i <= length; i++) crossings[i] += crossings[i - 1];
        I4 at = {0};
        at[u] = row % grid->counts[u];
        at[(axis + 2) % 3] = row / grid->counts[u];
        for (; at[axis] < length; at[axis]++) {
            int32_t winding = crossings[at[axis]];
            grid->filled.data[grid_index(grid->counts, at)] += (winding != 0) + (winding != crossings[length]);
        }
    }
}

static bool has_neighbor(const Grid* grid, I4 at, uint8_t kind) {
    for (int32_t i = 0; i < 27; i++) {
        I4 other = grid_neighbor(at, i);
        if (grid_has(grid->counts, other) && grid->filled.data[grid_index(grid->counts, other)] == kind) return true;
    }
    return false;
}

// The surface passes through a cell if its nearest point to the middle is within the cell.
static bool is_crossed(const Grid* grid, const Shape* surface, I4 at) {
    F4 middle = grid->low + (__builtin_convertvector(at, F4) + 0.5F) * grid->pitch;
    float reach = 0.5F * vec3_length(vec3_from_row(grid->pitch));
    ShapeHit hit = surface_nearest(surface, vec3_sub(vec3_from_row(middle), surface->centroid), reach);
    F4 offset = row_from_vec3(vec3_add(hit.point, surface->centroid)) - middle;
    return hit.fraction <= reach && (mask_bits(f4_abs(offset) > 0.501F * grid->pitch) & 7) == 0;
}

bool grid_fill(Grid* grid, const CleanMesh* mesh, const Shape* surface) {
    Allocator work = {0};
    IndexArray crossings = {0};
    int32_t count = grid->counts[0] * grid->counts[1] * grid->counts[2];
    if (!array_zeroed(&grid->allocator, grid->filled, count) || !array_zeroed(&work, crossings, 2 * count))
        return false;
    for (int32_t axis = 0; axis < 3; axis++) vote_along(grid, mesh, axis, crossings.data);
    allocator_release(&work);
    uint8_t* filled = grid->filled.data;
    int32_t inside = 0;
    for (int32_t i = 0; i < count; i++) inside += filled[i] = filled[i] > 3 ? INSIDE : EMPTY;
    // So many will be refused, whatever is added.
    if (inside > CN_MAX_DEFORMABLE_POINTS) return true;
    // A thin part is one with no inside cell beside it. It then needs the cells that join it to those.
    for (int32_t kind = THIN; kind <= JOINING; kind++) {
        for (int32_t i = 0; i < count; i++) {
            I4 at = grid_place(grid->counts, i);
            if (filled[i] == EMPTY && (kind == THIN ? !has_neighbor(grid, at, INSIDE) : has_neighbor(grid, at, THIN)) &&
                is_crossed(grid, surface, at))
                filled[i] = (uint8_t)kind;
        }
    }
    return true;
}

// Fills a mesh with cells of eight corners, whose outer corners are drawn onto its surface, and binds its vertices to
// them. Such cells bend truly even one deep, and do not lock when they keep their volume, as tetrahedra do.
#define CN_OPTIMIZE_FOR_SIZE

#include "include/cairn/deformables.h"
#include "shapes/deformable/occupancy.h"

// The cells that a solid gets unless its maker chooses their size. A round one needs about this many to roll.
// Test: physics/soft-bodies "rolls down a slope".
#define USUAL_CELLS 150

// A cap on the work of filling, in cells of the mesh's box.
#define MOST_GRID_CELLS 2097152

// The same in rays that are tried against triangles. Thousands of large triangles on top of each other pass it.
#define MOST_CROSSINGS 2e8

// A corner stops short of the surface if a cell would become thinner than this share of the pitch. The thinnest cell
// sets the micro-step.
// Benchmark: soft-cubes.
#define LEAST_THICKNESS 0.55F

// Corners go this many times part of the way, so that each leaves room for its neighbours.
#define FITTING_ROUNDS 8

typedef struct Lattice {
    RestMesh* mesh;
    Grid grid;
    const Shape* surface;
    IndexArray point_at, cell_at; // By place in the grid, or NONE.
} Lattice;

static I4 corner_offset(int32_t corner) {
    return grid_place(i4(2), corner);
}

static int32_t cell_near(const Lattice* lattice, I4 at) {
    return grid_has(lattice->grid.counts, at) ? lattice->cell_at.data[grid_index(lattice->grid.counts, at)] : NONE;
}

static cn_Result number_cells(Lattice* lattice) {
    RestMesh* mesh = lattice->mesh;
    Grid* grid = &lattice->grid;
    I4 nodes = grid->counts + 1;
    if (!array_zeroed(&grid->allocator, lattice->point_at, nodes[0] * nodes[1] * nodes[2]) ||
        !array_zeroed(&grid->allocator, lattice->cell_at, grid->filled.count))
        return CN_OUT_OF_MEMORY;
    for (int32_t i = 0; i < grid->filled.count; i++) {
        lattice->cell_at.data[i] = grid->filled.data[i] ? mesh->element_count++ : NONE;
        for (int32_t k = 0; k < CELL_CORNERS && grid->filled.data[i]; k++)
            lattice->point_at.data[grid_index(nodes, grid_place(grid->counts, i) + corner_offset(k))] = 1;
    }
    int32_t count = 0;
    for (int32_t i = 0; i < lattice->point_at.count; i++)
        lattice->point_at.data[i] = lattice->point_at.data[i] ? count++ : NONE;
    if (!arg_holds(count <= CN_MAX_DEFORMABLE_POINTS, "cell", "must be large enough to give at most 65536 points"))
        return CN_INVALID_ARGUMENT;
    if (!array_renew(&mesh->allocator, mesh->points, count) ||
        !array_renew(&mesh->allocator, mesh->elements, CELL_CORNERS * mesh->element_count))
        return CN_OUT_OF_MEMORY;
    for (int32_t i = 0; i < lattice->point_at.count; i++) {
        F4 position = grid->low + __builtin_convertvector(grid_place(nodes, i), F4) * grid->pitch;
        if (lattice->point_at.data[i] != NONE) array_push(mesh->points, vec3_from_row(position));
    }
    for (int32_t i = 0; i < grid->filled.count; i++) {
        for (int32_t k = 0; k < CELL_CORNERS && grid->filled.data[i]; k++)
            array_push(mesh->elements,
                       lattice->point_at.data[grid_index(nodes, grid_place(grid->counts, i) + corner_offset(k))]);
    }
    return CN_OK;
}

static void modes_of(const RestMesh* mesh, int32_t cell, Vec3 modes[CELL_CORNERS]) {
    cell_modes(&mesh->elements.data[CELL_CORNERS * cell], mesh->points.data, sizeof(Vec3), modes);
}

// Whether each cell at a node is still thick enough between each two opposite sides.
static bool cells_are_thick(const Lattice* lattice, I4 node) {
    for (int32_t k = 0; k < CELL_CORNERS; k++) {
        int32_t cell = cell_near(lattice, node - corner_offset(k));
        if (cell == NONE) continue;
        Vec3 modes[CELL_CORNERS];
        modes_of(lattice->mesh, cell, modes);
        Mat3 a = cell_axes(modes);
        F4 areas = {vec3_length(vec3_cross(a.y, a.z)), vec3_length(vec3_cross(a.z, a.x)),
                    vec3_length(vec3_cross(a.x, a.y)), 0};
        if (mask_bits(f4(2 * (float)mat3_volume(&a)) < LEAST_THICKNESS * lattice->grid.pitch * areas) & 7) return false;
    }
    return true;
}

// An outer node heads for the surface, and an inner one for the middle of its neighbours.
static Vec3 node_goal(const Lattice* lattice, I4 node, Vec3 position) {
    for (int32_t k = 0; k < CELL_CORNERS; k++) {
        if (cell_near(lattice, node - corner_offset(k)) != NONE) continue;
        const Shape* surface = lattice->surface;
        return vec3_add(surface_nearest(surface, vec3_sub(position, surface->centroid), FLT_MAX).point,
                        surface->centroid);
    }
    Vec3 sum = {0};
    for (int32_t k = 0; k < 6; k++) {
        I4 other = node;
        other[k / 2] += k % 2 ? 1 : -1;
        int32_t point = lattice->point_at.data[grid_index(lattice->grid.counts + 1, other)];
        sum = vec3_add(sum, vec3_sub(lattice->mesh->points.data[point], position));
    }
    return vec3_add_scaled(position, sum, 1.0F / 6);
}

static void fit_nodes(Lattice* lattice) {
    for (int32_t round = 0; round < FITTING_ROUNDS; round++) {
        for (int32_t i = 0; i < lattice->point_at.count; i++) {
            if (lattice->point_at.data[i] == NONE) continue;
            I4 node = grid_place(lattice->grid.counts + 1, i);
            Vec3* point = &lattice->mesh->points.data[lattice->point_at.data[i]];
            Vec3 start = *point;
            Vec3 way = vec3_sub(node_goal(lattice, node, start), start);
            for (int32_t halvings = round < FITTING_ROUNDS / 2;; halvings++) {
                *point = vec3_add_scaled(start, way, halvings < 3 ? 1.0F / (float)(1 << halvings) : 0);
                if (halvings == 3 || cells_are_thick(lattice, node)) break;
            }
        }
    }
}

// The place is found with the cell's mean axes, which stay sound where a corner has been flattened.
static Binding bind_to(const RestMesh* mesh, int32_t cell, Vec3 vertex) {
    Vec3 modes[CELL_CORNERS];
    modes_of(mesh, cell, modes);
    Mat3 axes = cell_axes(modes);
    Binding binding = {.index = cell};
    for (int32_t round = 0; round < 4; round++) {
        binding.place = vec3_from_row(f4_clamp(row_from_vec3(vec3_add(binding.place, binding.offset)), f4(-1), f4(1)));
        binding.offset = cell_axes_solve(&axes, vec3_sub(vertex, cell_position(modes, binding.place)));
    }
    return binding;
}

// A vertex far from every cell belongs to no triangle, and rides along with the first cell.
static Binding bind(const Lattice* lattice, Vec3 vertex) {
    const Grid* grid = &lattice->grid;
    F4 last = __builtin_convertvector(grid->counts - 1, F4);
    I4 at = __builtin_convertvector(f4_clamp((row_from_vec3(vertex) - grid->low) / grid->pitch, f4(0), last), I4);
    Binding best = bind_to(lattice->mesh, 0, vertex);
    for (int32_t i = 0; i < 27; i++) {
        int32_t cell = cell_near(lattice, grid_neighbor(at, i));
        if (cell == NONE) continue;
        Binding binding = bind_to(lattice->mesh, cell, vertex);
        if (vec3_length_squared(binding.offset) < vec3_length_squared(best.offset)) best = binding;
    }
    return best;
}

// A mesh with no volume, such as a sheet, is given that of its box.
static float usual_cell(const CleanMesh* clean, F4 size) {
    float longest = f4_greatest(size);
    F4 padded = f4_max(size, f4(longest / USUAL_CELLS));
    double volume = max_d(clean->volume, 0.05 * padded[0] * padded[1] * padded[2]) / USUAL_CELLS;
    // Newton's method for the cube root.
    double cell = longest;
    for (int32_t i = 0; i < 40; i++) cell = (2 * cell + volume / (cell * cell)) / 3;
    return (float)cell;
}

// Each triangle is tried against the rays that pass through its box.
static double count_crossings(const Grid* grid, const CleanMesh* clean) {
    double count = 0;
    for (const int32_t* face = clean->faces.data; face < clean->faces.data + clean->faces.count; face += 3) {
        Box box = EMPTY_BOX;
        for (int32_t k = 0; k < 3; k++) {
            F4 point = row_from_vec3(clean->points.data[face[k]]);
            box = box_union(box, (Box){point, point});
        }
        F4 cells = (box.high - box.low) / grid->pitch;
        count += cells[0] * cells[1] + cells[1] * cells[2] + cells[2] * cells[0];
    }
    return count;
}

static bool lay_grid(Grid* grid, const CleanMesh* clean, float* cell) {
    Box box = EMPTY_BOX;
    for (int32_t i = 0; i < clean->points.count; i++) {
        F4 point = row_from_vec3(clean->points.data[i]);
        box = box_union(box, (Box){point, point});
    }
    F4 size = (box.high - box.low) * (F4){1, 1, 1, 0};
    if (*cell < 0) *cell = usual_cell(clean, size);
    F4 counts = f4_max(f4(1), size / *cell + 0.5F);
    if (!arg_holds((counts[0] + 1.0) * (counts[1] + 1) * (counts[2] + 1) <= MOST_GRID_CELLS, "cell",
                   "must be large enough to give at most 65536 points"))
        return false;
    grid->counts = __builtin_convertvector(counts, I4);
    counts = __builtin_convertvector(grid->counts, F4);
    grid->pitch = f4_max(size / counts, f4(0.25F * min_f(*cell, f4_greatest(size))));
    grid->low = 0.5F * (box.low + box.high - grid->pitch * counts);
    return arg_holds(count_crossings(grid, clean) <= MOST_CROSSINGS, "cell",
                     "must be larger for a mesh with so many large triangles");
}

static cn_Result fill(Lattice* lattice, const GivenMesh* given, const CleanMesh* clean) {
    RestMesh* mesh = lattice->mesh;
    if (!grid_fill(&lattice->grid, clean, lattice->surface) || !rest_mesh_keep_drawn(mesh, given))
        return CN_OUT_OF_MEMORY;
    cn_Result result = number_cells(lattice);
    if (result != CN_OK) return result;
    if (!arg_holds(mesh->element_count > 0, "vertices", "must enclose a volume")) return CN_INVALID_ARGUMENT;
    fit_nodes(lattice);
    for (int32_t i = 0; i < given->vertex_count; i++)
        mesh->vertices.data[i] = bind(lattice, ((const Vec3*)given->vertices)[i]);
    double volume = 0;
    for (int32_t cell = 0; cell < mesh->element_count; cell++) {
        Vec3 modes[CELL_CORNERS];
        modes_of(mesh, cell, modes);
        Mat3 axes = cell_axes(modes);
        volume += CELL_CORNERS * mat3_volume(&axes);
    }
    mesh->measure = (float)(clean->closed && clean->volume > 0 ? clean->volume : volume);
    return CN_OK;
}

static cn_Result define(RestMesh* mesh, const GivenMesh* given, const CleanMesh* clean, float* cell) {
    Lattice lattice = {.mesh = mesh};
    if (!arg_holds(clean->faces.count > 0, "vertices", "must enclose a volume") ||
        !lay_grid(&lattice.grid, clean, cell))
        return CN_INVALID_ARGUMENT;
    Shape* surface;
    cn_Result result = cn_shape_mesh(&(cn_MeshDef){.vertices = &clean->points.data->x,
                                                   .vertex_count = (uint32_t)clean->points.count,
                                                   .indices = (const uint32_t*)clean->faces.data,
                                                   .triangle_count = (uint32_t)clean->faces.count / 3},
                                     &surface);
    if (result != CN_OK) return result;
    lattice.surface = surface;
    result = fill(&lattice, given, clean);
    cn_shape_release(surface);
    allocator_release(&lattice.grid.allocator);
    return result;
}

cn_Result rest_mesh_define_solid(RestMesh* mesh, const GivenMesh* given, float* cell) {
    CleanMesh clean = {0};
    cn_Result result = clean_mesh_make(given, &clean) ? define(mesh, given, &clean, cell) : CN_OUT_OF_MEMORY;
    allocator_release(&clean.allocator);
    return result;
}

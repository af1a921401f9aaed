// Carving voxels with another shape, and joining one to them. A cell counts if its centre is in the tool.
#define CN_OPTIMIZE_FOR_SIZE

#include "shapes/edits/voxels.h"
#include "shapes/kinds.h"

// `pose` places the tool's centroid in the grid's frame.
static void stamp(const Pages* grid, const Shape* tool, const Transform* pose, uint8_t value, CellRuns* runs) {
    Box box = shape_box_at(tool, pose);
    int32_t low[3];
    int32_t high[3];
    for (int32_t axis = 0; axis < 3; axis++) {
        low[axis] = (int32_t)clamp_d(ceil((double)box.low[axis] / grid->pitch - 0.5), 0, grid->cells[axis]);
        high[axis] = (int32_t)clamp_d(floor((double)box.high[axis] / grid->pitch + 0.5), 0, grid->cells[axis]);
    }
    int32_t at[3];
    for (at[2] = low[2]; at[2] < high[2]; at[2]++) {
        for (at[1] = low[1]; at[1] < high[1]; at[1]++) {
            for (at[0] = low[0]; at[0] < high[0]; at[0]++) {
                if ((grid_value(grid, at) != 0) == (value != 0)) continue;
                Vec3 center = vec3d_round(vec3d_scale(vec3d(at[0] + 0.5, at[1] + 0.5, at[2] + 0.5), grid->pitch));
                if (shape_class(tool)->nearest(tool, transform_point_back(pose, center), 0).fraction <= 0)
                    cell_runs_add(runs, grid_place(grid, at), value);
            }
        }
    }
}

cn_Result voxels_stamped(const Shape* voxels, const Shape* tool, Vec3 position, Quat rotation, bool joins,
                         Shape** shape) {
    if (!arg_holds(!shape_has_sheet(tool), "tool", "must have no mesh or height field")) return CN_INVALID_ARGUMENT;
    Transform pose = {mat3_from_quat(rotation), position};
    pose.origin = transform_point(&pose, tool->centroid);
    const Pages* grid = &voxels->compound->pages;
    CellRuns runs = {0};
    if (tool->compound == NULL) stamp(grid, tool, &pose, joins, &runs);
    for (int32_t n = 0; tool->compound != NULL && n < tool->compound->leaf_count; n++) {
        const Leaf* leaf = compound_nth_leaf(tool->compound, n);
        Transform placed = transform_mul(&pose, &leaf->pose);
        stamp(grid, leaf->shape, &placed, joins, &runs);
    }
    return voxels_edited(grid, voxels->centroid, &runs, shape);
}

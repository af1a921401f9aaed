// Reads the records of meshes and height fields. Each count is held against the bytes left before room is made for it.
#define CN_OPTIMIZE_FOR_SIZE

#include "shapes/assemblies.h"
#include "state/shape_records.h"

// A guard against rounding. Two lines of a field are made at least CN_MIN_SIZE apart, and are refused if they round to
// one float. So rounding can take about half of that spacing, but not three quarters.
#define LEAST_SPACING (CN_MIN_SIZE / 4)

// `indexed` is the number of triangles or cells. The caller frees `materials->materials`, whatever the result.
static cn_Result read_materials(ShapeRecord* record, uint32_t indexed, cn_SurfaceMaterials* materials) {
    Reader* reader = &record->definition;
    uint32_t count = record_word(reader);
    size_t index_bytes = count > 1 ? indexed * sizeof(uint16_t) : 0;
    if (count > CN_MAX_MATERIALS || count * schema_size(&MATERIAL_SCHEMA, record->sizes) + index_bytes > reader->left)
        return data_corrupt("a shape has an impossible number of materials");
    cn_Material* list = memory_allocate(count * sizeof *list + index_bytes);
    if (list == NULL) return CN_OUT_OF_MEMORY;
    uint16_t* indices = (uint16_t*)(list + count);
    *materials = (cn_SurfaceMaterials){.materials = list, .count = count, .indices = count > 1 ? indices : NULL};
    for (uint32_t i = 0; i < count; i++) record_material(record, &list[i]);
    reader_copy(reader, indices, index_bytes);
    return surface_materials_are_valid(materials, indexed) ? CN_OK : data_corrupt("a shape's material is impossible");
}

// Null if they are to be found anew.
static const uint8_t* read_sharp_edges(ShapeRecord* record, const SurfaceData* data) {
    return record->same_simulation ? reader_take(&record->built, data->slot_count * sizeof(uint16_t)) : NULL;
}

// The triangles and those that were dropped must have each index once between them.
static cn_Result check_triangles(const SurfaceData* data) {
    uint32_t total = (uint32_t)(data->slot_count + data->dropped_count);
    bool* seen = memory_allocate(total);
    if (seen == NULL) return CN_OUT_OF_MEMORY;
    memset(seen, 0, total);
    bool valid = true;
    for (int32_t i = 0; valid && i < (int32_t)total; i++) {
        int32_t past = i - data->slot_count;
        uint32_t index = (uint32_t)(past < 0 ? data->triangles[i].index : data->dropped[past]);
        valid = index < total && !seen[index] && (past <= 0 || data->dropped[past - 1] < data->dropped[past]);
        if (valid) seen[index] = true;
        for (int32_t k = 0; past < 0 && k < 3; k++)
            valid &= data->triangles[i].corners[k] < (uint32_t)data->vertex_count;
    }
    memory_free(seen);
    return valid ? CN_OK : data_corrupt("a mesh's indices are wrong");
}

static cn_Result read_triangles(Reader* reader, SurfaceData* data) {
    uint64_t vertices = record_word(reader);
    uint64_t triangles = record_word(reader);
    uint64_t dropped = record_word(reader);
    data->double_sided = record_word(reader) != 0;
    if (triangles == 0 || vertices > CN_MAX_TRIANGLES || triangles + dropped > CN_MAX_TRIANGLES ||
        vertices * sizeof(Vec3) + triangles * sizeof(MeshTriangle) + dropped * sizeof(int32_t) > reader->left) {
        return data_corrupt("a mesh has an impossible number of vertices or triangles");
    }
    data->vertex_count = (int32_t)vertices;
    data->slot_count = data->triangle_count = (int32_t)triangles;
    data->dropped_count = (int32_t)dropped;
    data->vertices = memory_allocate((vertices + 1) * sizeof(Vec3));
    data->triangles = memory_allocate(triangles * sizeof(MeshTriangle));
    data->dropped = memory_allocate(dropped * sizeof(int32_t));
    if (data->vertices == NULL || data->triangles == NULL || data->dropped == NULL) return CN_OUT_OF_MEMORY;
    data->vertices[vertices] = vec3(0, 0, 0);
    if (!record_floats(reader, data->vertices, 3 * vertices, CN_MAX_SIZE)) return CN_INVALID_ARGUMENT;
    reader_copy(reader, data->triangles, triangles * sizeof(MeshTriangle));
    reader_copy(reader, data->dropped, dropped * sizeof(int32_t));
    return check_triangles(data);
}

// Builds from the triangles in the order that they were first given in. They have been welded once already.
static cn_Result rebuild_mesh(const SurfaceData* data, const cn_SurfaceMaterials* materials, Shape** shape) {
    size_t total = (size_t)data->slot_count + (size_t)data->dropped_count;
    uint32_t(*corners)[3] = memory_allocate(total * sizeof *corners);
    if (corners == NULL) return CN_OUT_OF_MEMORY;
    memset(corners, 0, total * sizeof *corners);
    for (int32_t slot = 0; slot < data->slot_count; slot++) slot_corners(data, slot, corners[slot_index(data, slot)]);
    cn_MeshDef def = {.vertices = (const float*)data->vertices,
                      .vertex_count = (uint32_t)data->vertex_count,
                      .indices = (const uint32_t*)corners,
                      .triangle_count = (uint32_t)total,
                      .materials = *materials,
                      .double_sided = data->double_sided};
    cn_Result result = mesh_build(&def, false, shape);
    memory_free(corners);
    return result;
}

cn_Result record_read_mesh(ShapeRecord* record, Shape** shape) {
    Surface draft = {0};
    SurfaceData* data = &draft.data;
    cn_SurfaceMaterials materials = {0};
    cn_Result result = read_triangles(&record->definition, data);
    if (result == CN_OK)
        result = read_materials(record, (uint32_t)(data->slot_count + data->dropped_count), &materials);
    const uint8_t* sharp = read_sharp_edges(record, data);
    if (result == CN_OK)
        result = sharp != NULL ? mesh_tree_read(&record->built, data) : rebuild_mesh(data, &materials, shape);
    if (result == CN_OK && sharp != NULL) {
        result = mesh_publish(&draft, &materials, sharp, shape);
    } else {
        surface_free_arrays(&draft);
    }
    memory_free((void*)materials.materials);
    return result;
}

static bool lines_are_in_order(const float* lines, int32_t count) {
    float sign = lines[1] < lines[0] ? -1 : 1;
    for (int32_t i = 1; i < count; i++) {
        if (sign * (lines[i] - lines[i - 1]) < LEAST_SPACING) return false;
    }
    return true;
}

cn_Result record_read_field(ShapeRecord* record, Shape** shape) {
    Reader* reader = &record->definition;
    uint64_t columns = record_word(reader);
    uint64_t rows = record_word(reader);
    uint64_t cells = (columns - 1) * (rows - 1);
    uint64_t floats = columns * rows + columns + rows;
    if (columns < 2 || rows < 2 || cells > CN_MAX_TRIANGLES / 2 || floats * sizeof(float) + cells > reader->left)
        return data_corrupt("a height field has an impossible number of samples");
    Surface draft = {0};
    SurfaceData* data = &draft.data;
    if (!field_begin(data, (uint32_t)columns, (uint32_t)rows)) return CN_OUT_OF_MEMORY;
    bool valid = record_floats(reader, data->ys, floats, CN_MAX_SIZE) && lines_are_in_order(data->xs, data->columns) &&
                 lines_are_in_order(data->zs, data->rows);
    const uint8_t* holes = reader_take(reader, cells);
    cn_SurfaceMaterials materials = {0};
    cn_Result result = valid ? read_materials(record, (uint32_t)cells, &materials) : CN_INVALID_ARGUMENT;
    if (result == CN_OK && reader->left == 2 * sizeof(float) &&
        !(record_floats(reader, &data->height_offset, 1, CN_MAX_SIZE) &&
          record_floats(reader, &data->height_scale, 1, CN_MAX_SIZE)))
        result = CN_INVALID_ARGUMENT;
    if (result == CN_OK) {
        result = field_publish(&draft, holes, &materials, read_sharp_edges(record, data), shape);
    } else {
        surface_free_arrays(&draft);
    }
    memory_free((void*)materials.materials);
    return result;
}

// A view takes memory for each material, and unless it keeps angles, time and memory for each triangle. Its record must
// be as long, or many short ones of one large mesh would cost without bound.
cn_Result record_read_view(ShapeRecord* record, Shape** shape) {
    Reader* reader = &record->definition;
    Shape* original = record_part(record);
    if (original == NULL || original->surface == NULL || original->surface->original != NULL)
        return data_corrupt("a scaled surface is not made from a mesh or height field");
    const Surface* surface = original->surface;
    Mat3 map;
    if (!record_floats(reader, &map, 9, FLT_MAX)) return CN_INVALID_ARGUMENT;
    uint32_t material_count = record_word(reader);
    reader_take(reader, (uint64_t)material_count * schema_size(&MATERIAL_SCHEMA, record->sizes));
    if (reader->overrun || material_count != (uint32_t)surface->material_count ||
        (!map_keeps_angles(&map) && record->built.left < (uint32_t)surface->data.slot_count)) {
        return data_corrupt("a shape's length is wrong");
    }
    Mat3d exact = mat3_widen(&map);
    return surface_view(original, &exact, read_sharp_edges(record, &surface->data), shape);
}

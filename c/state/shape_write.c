#define CN_OPTIMIZE_FOR_SIZE

#include "include/cairn/fracture.h"
#include "shapes/edits/pages.h"
#include "state/shape_records.h"

static void put_word(Writer* writer, uint32_t word) {
    writer_append(writer, &word, sizeof word);
}

static void put_words(Writer* writer, const void* words, int64_t count) {
    writer_append(writer, words, 4 * (uint64_t)count);
}

static void put_key(Writer* writer, const Shape* shape) {
    put_words(writer, &shape->content_hash, 2);
}

static void put_material(Writer* writer, const cn_Material* material) {
    // Checking makes its padding zero. A surface velocity that has been turned could stop the check short.
    cn_Material stored = *material;
    stored.surface_velocity = vec3(0, 0, 0);
    schema_check(&MATERIAL_SCHEMA, &stored);
    stored.surface_velocity = material->surface_velocity;
    writer_append(writer, &stored, sizeof stored);
}

static void put_hull(Writer* writer, const Shape* shape) {
    const Hull* hull = shape->hull;
    put_word(writer, hull->vertex_count);
    put_word(writer, hull->face_count);
    put_words(writer, &shape->radius, 1);
    put_words(writer, &shape->centroid, 3);
    for (int32_t i = 0; i < hull->vertex_count + hull->face_count; i++) {
        Vec3 v = i < hull->vertex_count ? hull_vertex(hull, i) : hull_normal(hull, i - hull->vertex_count);
        put_words(writer, &v, 3);
    }
    for (int32_t i = 0; i < hull->face_count; i++) put_words(writer, &(float){hull_offset(hull, i)}, 1);
    writer_append(writer, hull->face_start, ((uint64_t)hull->face_count + 1) * sizeof(uint16_t));
    put_words(writer, hull->face_vertices, hull->edge_count);
}

void leaf_write(Writer* writer, const Leaf* leaf) {
    put_key(writer, leaf->shape);
    put_words(writer, &leaf->pose.rotation, 9);
    put_words(writer, &leaf->pose.origin, 3);
    put_word(writer, leaf->child);
    put_word(writer, leaf->layer);
    put_words(writer, &leaf->density, 1);
    put_word(writer, leaf->has_material);
    if (leaf->has_material) put_material(writer, &leaf->material);
}

static void put_compound(Writer* writer, const Shape* shape) {
    put_word(writer, shape->compound->leaf_count);
    put_words(writer, &shape->centroid, 3);
    for (int32_t i = 0; i < shape->compound->leaf_count; i++) leaf_write(writer, &shape->compound->leaves[i]);
}

static void put_surface(Writer* writer, const Surface* surface) {
    const SurfaceData* data = &surface->data;
    int32_t indexed = 0;
    if (surface->original != NULL) {
        put_key(writer, surface->original);
        put_words(writer, &surface->map, 9);
    } else if (data->triangles != NULL) {
        indexed = data->slot_count + data->dropped_count;
        put_words(writer, (int32_t[]){data->vertex_count, data->slot_count, data->dropped_count, data->double_sided},
                  4);
        put_words(writer, data->vertices, 3 * (int64_t)data->vertex_count);
        put_words(writer, data->triangles, 4 * (int64_t)data->slot_count);
        put_words(writer, data->dropped, data->dropped_count);
    } else {
        indexed = data->slot_count / 2;
        put_words(writer, (int32_t[]){data->columns, data->rows}, 2);
        put_words(writer, data->ys, data->vertex_count + data->columns + data->rows);
        uint8_t* holes = writer_take(writer, indexed);
        for (size_t i = 0; holes != NULL && i < (size_t)indexed; i++)
            holes[i] = (surface->flags[2 * i] & FLAG_HOLE) != 0;
    }
    put_word(writer, surface->material_count);
    for (int32_t i = 0; i < surface->material_count; i++) put_material(writer, &surface->materials[i]);
    if (surface->material_count > 1) writer_append(writer, data->material_indices, indexed * sizeof(uint16_t));
    if (surface->original == NULL && data->triangles == NULL && (data->height_offset != 0 || data->height_scale != 1))
        put_words(writer, (float[]){data->height_offset, data->height_scale}, 2);
}

static void put_definition(Writer* writer, const Shape* shape, const Shape* earlier) {
    if (shape->surface != NULL) {
        put_surface(writer, shape->surface);
    } else if (shape->compound != NULL) {
        put_compound(writer, shape);
    } else if (shape->sdf != NULL) {
        sdf_write(writer, shape, earlier);
    } else if (shape->rest_mesh != NULL) {
        rest_mesh_write(writer, shape->rest_mesh);
    } else if (shape->kind == SHAPE_HULL) {
        put_hull(writer, shape);
    } else if (shape->kind == SHAPE_STRETCHED) {
        put_key(writer, shape->source);
        put_words(writer, &shape->map, 9);
    } else {
        put_words(writer, shape->sizes, 4);
    }
}

static void put_built(Writer* writer, const Surface* surface) {
    bool is_view = surface->original != NULL;
    if (is_view && map_keeps_angles(&surface->map)) return;
    writer_append(writer, surface->flags, surface->data.slot_count * sizeof *surface->flags);
    if (!is_view && surface->data.triangles != NULL) mesh_tree_write(writer, surface->data.nodes);
}

// The shape that this one is a map of, or null.
static const Shape* base_of(const Shape* shape) {
    return shape->surface != NULL ? shape->surface->original : shape->source;
}

static void put_record(Writer* writer, const Shape* shape, const Shape* earlier) {
    uint32_t edit = edit_stored_number(shape);
    uint32_t whole = shape->surface != NULL && base_of(shape) != NULL ? STORED_VIEW : shape_class(shape)->stored_number;
    put_key(writer, shape);
    put_word(writer, edit != 0 ? edit : whole);
    uint32_t sizes[2];
    writer_take(writer, sizeof sizes);
    uint32_t start = writer->buffer->size;
    if (edit != 0) edit_write(writer, shape, earlier);
    if (edit == 0) put_definition(writer, shape, earlier);
    sizes[0] = writer->buffer->size - start;
    if (edit == 0 && shape->surface != NULL) put_built(writer, shape->surface);
    sizes[1] = writer->buffer->size - start - sizes[0];
    if (!writer->failed) memcpy(writer->buffer->data + start - sizeof sizes, sizes, sizeof sizes);
}

typedef struct Output {
    Writer* writer;
    Allocator* allocator;
    ShapeSet* written;
} Output;

static void put_part(void* context, const Twig* before, const Twig* after) {
    const Output* output = context;
    (void)before;
    if (after != NULL)
        shape_write(output->writer, output->allocator, output->written, ((const Page*)after)->leaves->shape);
}

// NOLINTNEXTLINE(misc-no-recursion): a leaf is never a compound, and an earlier version is written whole
void shape_write_since(Writer* writer, Allocator* allocator, ShapeSet* written, const Shape* shape,
                       const Shape* since) {
    if (shape == NULL || shape_set_find(written, shape->content_hash) != NULL) return;
    const Shape* earlier = (shape->sdf != NULL ? sdf_earlier : edit_earlier)(shape, since);
    shape_write_since(writer, allocator, written, earlier != NULL ? earlier : base_of(shape), NULL);
    const Compound* compound = shape->compound;
    for (int32_t i = 0; compound != NULL && !compound_is_paged(compound) && i < compound->leaf_count; i++)
        shape_write_since(writer, allocator, written, compound->leaves[i].shape, NULL);
    if (edit_stored_number(shape) == STORED_EDITED_COMPOUND)
        edit_compare_leaves(writer, shape, earlier, put_part, &(Output){writer, allocator, written});
    writer->failed |= !shape_set_add(allocator, written, shape->content_hash, shape);
    put_record(writer, shape, earlier);
}

void shape_write(Writer* writer, Allocator* allocator, ShapeSet* written, const Shape* shape) {
    shape_write_since(writer, allocator, written, shape, NULL);
}

// What is left of a fracture is no version of the whole, but has most of its cells. The parts of a larger compound are
// not shared, so that a small file is never slow to read.
bool shape_set_add_shared(Allocator* allocator, ShapeSet* set, const Shape* since) {
    if (since == NULL) return true;
    const Shape* first = since->surface != NULL && since->surface->unedited != NULL ? since->surface->unedited : since;
    bool added = shape_set_add(allocator, set, since->content_hash, since) &&
                 shape_set_add(allocator, set, first->content_hash, first);
    const Compound* compound = since->compound;
    if (compound == NULL || compound_is_paged(compound) || compound->leaf_count > CN_MAX_PIECES) return added;
    for (int32_t i = 0; added && i < compound->leaf_count; i++)
        added = shape_set_add(allocator, set, compound->leaves[i].shape->content_hash, compound->leaves[i].shape);
    return added;
}

cn_Result cn_shape_serialize_since(const cn_Shape* shape, const cn_Shape* since, cn_Buffer* file) {
    Allocator allocator = {0};
    ShapeSet written = {0};
    Writer writer = writer_begin(file, CN_DATA_SHAPE);
    writer_section(&writer, SHAPES_TAG, 1);
    writer.failed |= !shape_set_add_shared(&allocator, &written, since);
    if (shape_set_find(&written, shape->content_hash) != NULL) {
        put_key(&writer, shape);
        put_words(&writer, (uint32_t[]){STORED_SHARED, 0, 0}, 3);
    }
    shape_write_since(&writer, &allocator, &written, shape, since);
    shape_set_clear(&written);
    allocator_release(&allocator);
    return writer_finish(&writer);
}

cn_Result cn_shape_serialize(const cn_Shape* shape, cn_Buffer* file) {
    return cn_shape_serialize_since(shape, NULL, file);
}

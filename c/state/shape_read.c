// Reads the records of shapes. Those of meshes and height fields are left to shape_read_surfaces.c.
#define CN_OPTIMIZE_FOR_SIZE

#include "shapes/assemblies.h"
#include "shapes/convex.h"
#include "shapes/kinds.h"
#include "shapes/material.h"
#include "state/shape_records.h"

// A guard against rounding in the lengths of a rotation's columns and the angles between them. Rounding the columns to
// floats and multiplying them errs by a few FLT_EPSILON, and this is 17.
#define ROTATION_ROUNDING 2e-6F

// In places of the table that are taken in a row. Keys that were chosen to crowd it would make reading take quadratic
// time. The table is at most half full, so hashes give such a run with a chance of about (√e / 2)²⁵⁶, or 10⁻²¹.
// Test: c/shape_file_test "keys_that_crowd_the_table_are_refused".
#define MAX_CROWD 256

uint32_t record_word(Reader* reader) {
    uint32_t word;
    reader_copy(reader, &word, sizeof word);
    return word;
}

bool record_floats(Reader* reader, void* to, size_t count, float limit) {
    reader_copy(reader, to, count * sizeof(float));
    bool within = true;
    for (size_t i = 0; i < count; i++) within &= fabsf(((const float*)to)[i]) <= limit;
    return within;
}

bool record_material(ShapeRecord* record, cn_Material* material) {
    uint8_t stored[sizeof *material];
    reader_copy(&record->definition, stored, schema_size(&MATERIAL_SCHEMA, record->sizes));
    schema_widen(&MATERIAL_SCHEMA, record->sizes, 1, stored, material);
    // Turning a surface velocity can take a component past the limit on arguments.
    cn_Material slower = *material;
    slower.surface_velocity = vec3_scale(slower.surface_velocity, 0.5F);
    return material_is_valid(&slower);
}

Shape* record_part(ShapeRecord* record) {
    uint64_t key;
    reader_copy(&record->definition, &key, sizeof key);
    Shape* part = shape_set_find(record->known, key);
    record->lacks_part |= part == NULL;
    return part;
}

static cn_Result read_hull(Reader* reader, Shape** shape) {
    uint32_t vertex_count = record_word(reader);
    uint32_t face_count = record_word(reader);
    if (vertex_count < 4 || vertex_count > HULL_MAX_VERTICES || face_count < 4 || face_count > 2 * vertex_count - 4)
        return data_corrupt("a hull has an impossible number of vertices or faces");
    float radius;
    Vec3 centroid;
    Vec3 vertices[HULL_MAX_VERTICES];
    Vec3 normals[HULL_MAX_FACES];
    float offsets[HULL_MAX_FACES];
    uint16_t face_start[HULL_MAX_FACES + 1];
    uint16_t face_vertices[2 * HULL_MAX_EDGES];
    if (!record_floats(reader, &radius, 1, CN_MAX_SIZE) || signbit(radius) ||
        !record_floats(reader, &centroid, 3, MAX_OFFSET) ||
        !record_floats(reader, vertices, 3 * (size_t)vertex_count, MAX_OFFSET) ||
        !record_floats(reader, normals, 3 * (size_t)face_count, 2) ||
        !record_floats(reader, offsets, face_count, MAX_OFFSET)) {
        return CN_INVALID_ARGUMENT;
    }
    reader_copy(reader, face_start, (face_count + 1) * sizeof *face_start);
    reader_copy(reader, face_vertices, 2 * sizeof *face_vertices * (vertex_count + face_count - 2));
    HullFaces faces = {(int32_t)vertex_count, (int32_t)face_count, vertices, normals, face_start, face_vertices};
    if (!hull_faces_are_closed(&faces)) return data_corrupt("a hull is not closed");
    Hull* hull = hull_create(&faces);
    if (hull == NULL) return CN_OUT_OF_MEMORY;
    if (!hull_adopt_offsets(hull, offsets, radius)) {
        memory_free(hull);
        return data_corrupt("a hull is not convex");
    }
    cn_Result result = shape_from_centered_core(hull, centroid, radius, shape);
    if (result != CN_OK) return result;
    Vec3 inertia = (*shape)->unit_inertia;
    if ((*shape)->volume > 0 && inertia.x > 0 && inertia.y > 0 && inertia.z > 0 && vec3_within(inertia, CN_MAX_MASS))
        return CN_OK;
    cn_shape_release(*shape);
    return data_corrupt("a hull has no volume");
}

// Whether convex_mapped can make a stretched shape with this for its source.
static bool can_be_stretched(const Shape* shape) {
    return shape_class(shape)->mapped == convex_mapped && shape->kind != SHAPE_STRETCHED &&
           (shape->radius > 0 || shape->hull == NULL);
}

static cn_Result read_stretched(ShapeRecord* record, Shape** shape) {
    Shape* source = record_part(record);
    if (source == NULL || !can_be_stretched(source))
        return data_corrupt("a stretched shape is not made from a curved one");
    Mat3 map;
    if (!record_floats(&record->definition, &map, 9, FLT_MAX) || !(fabs(mat3_volume(&map)) >= DBL_MIN))
        return CN_INVALID_ARGUMENT;
    return shape_stretched(source, &map, shape);
}

static bool is_rotation(const Mat3* m) {
    Vec3 errors = vec3(vec3_dot(m->x, m->x) - 1, vec3_dot(m->y, m->y) - 1, vec3_dot(m->x, m->y));
    return vec3_within(errors, ROTATION_ROUNDING) &&
           vec3_within(vec3_sub(vec3_cross(m->x, m->y), m->z), ROTATION_ROUNDING);
}

cn_Result record_read_leaf(ShapeRecord* record, int32_t last_child, Leaf* result) {
    Reader* reader = &record->definition;
    Leaf leaf = {.shape = record_part(record)};
    if (leaf.shape == NULL || leaf.shape->kind == SHAPE_COMPOUND || leaf.shape->kind == SHAPE_DEFORMABLE)
        return data_corrupt("a compound's part is missing, or is a compound or a deformable");
    if (!record_floats(reader, &leaf.pose.rotation, 9, 2) || !is_rotation(&leaf.pose.rotation) ||
        !record_floats(reader, &leaf.pose.origin, 3, MAX_OFFSET)) {
        return data_corrupt("a compound's part has an impossible pose");
    }
    leaf.child = (int32_t)record_word(reader);
    leaf.layer = (int32_t)record_word(reader);
    reader_copy(reader, &leaf.density, sizeof leaf.density);
    leaf.has_material = record_word(reader) != 0;
    if (leaf.child < 0 || leaf.child > last_child || leaf.layer < NONE || leaf.layer >= CN_LAYER_COUNT ||
        (leaf.density != 0 && !in_range(leaf.density, CN_MIN_MASS, CN_MAX_MASS)) ||
        (leaf.has_material && !record_material(record, &leaf.material))) {
        return data_corrupt("a compound's part has an impossible index, layer, density or material");
    }
    *result = leaf;
    return CN_OK;
}

static cn_Result read_compound(ShapeRecord* record, Shape** shape) {
    uint32_t count = record_word(&record->definition);
    Vec3 centroid;
    if (!record_floats(&record->definition, &centroid, 3, MAX_OFFSET)) return CN_INVALID_ARGUMENT;
    if (count == 0 || count > CN_MAX_CHILDREN || count > record->definition.left / LEAST_LEAF_BYTES)
        return data_corrupt("a compound has an impossible number of parts");
    CompoundDraft draft;
    if (!compound_begin(&draft, (int32_t)count)) return CN_OUT_OF_MEMORY;
    cn_Result result = CN_OK;
    for (uint32_t i = 0; i < count && result == CN_OK; i++) {
        Leaf leaf;
        result = record_read_leaf(record, (int32_t)i, &leaf);
        if (result == CN_OK) compound_add_placed(&draft, &leaf);
    }
    return compound_finish_placed(&draft, result, centroid, shape);
}

static cn_Result read_definition(ShapeRecord* record, uint32_t kind, Shape** shape) {
    if (kind == STORED_VIEW) return record_read_view(record, shape);
    if (kind >= STORED_VOXELS && kind <= STORED_EDITED_COMPOUND) return record_read_edit(record, kind, shape);
    const ShapeClass* class = shape_class_stored_as(kind);
    if (class == &HULL_CLASS) return read_hull(&record->definition, shape);
    if (class == &STRETCHED_CLASS) return read_stretched(record, shape);
    if (class == &MESH_CLASS) return record_read_mesh(record, shape);
    if (class == &HEIGHT_FIELD_CLASS) return record_read_field(record, shape);
    if (class == &COMPOUND_CLASS) return read_compound(record, shape);
    if (class == &SDF_CLASS) return record_read_sdf(record, shape);
    if (class == &DEFORMABLE_CLASS) return record_read_rest_mesh(record, shape);
    if (class == NULL) return data_corrupt("a shape is of no known kind");
    float sizes[4];
    reader_copy(&record->definition, sizes, sizeof sizes);
    return class->from_sizes(sizes, shape);
}

static bool is_crowded(const ShapeSet* set, uint64_t key) {
    uint32_t last = (uint32_t)set->entries.count - 1;
    uint32_t place = (uint32_t)(shape_set_place(set, key) - set->entries.data);
    uint32_t crowd = 0;
    while (crowd < MAX_CROWD && set->entries.data[(place - crowd) & last].shape != NULL) crowd++;
    return crowd == MAX_CROWD;
}

cn_Result shape_read(Reader* reader, uint32_t simulation_id, const Sizes* sizes, Allocator* allocator, ShapeSet* known,
                     Shape** shape) {
    uint64_t key;
    reader_copy(reader, &key, sizeof key);
    uint32_t kind = record_word(reader);
    ShapeRecord record = {.same_simulation = simulation_id == CN_SIMULATION_ID, .known = known, .sizes = sizes};
    record.definition.left = record_word(reader);
    record.built.left = record_word(reader);
    record.definition.next = reader_take(reader, record.definition.left);
    record.built.next = reader_take(reader, record.built.left);
    if (reader->overrun || record.definition.next == NULL) return data_corrupt("a shape runs past its section");
    *shape = shape_set_find(known, key);
    if (*shape != NULL) return CN_OK;

    Shape* made = NULL;
    cn_Result result = read_definition(&record, kind, &made);
    if (result != CN_OK && (record.lacks_part || kind == STORED_SHARED))
        return data_corrupt("a shape's part is missing, or it is a difference from another shape than `since`");
    if (result == CN_INVALID_ARGUMENT) return data_corrupt("a number in a shape is out of range");
    if (result == CN_DEGENERATE_SHAPE) return data_corrupt("a mesh or height field has no triangles");
    if (result != CN_OK) return result;
    if (record.definition.overrun || record.definition.left > 0) {
        result = data_corrupt("a shape's length is wrong");
    } else if (!shape_set_add(allocator, known, key, made)) {
        result = CN_OUT_OF_MEMORY;
    } else if (is_crowded(known, key)) {
        result = data_corrupt("the keys of its shapes are not hashes");
    } else {
        *shape = made;
    }
    cn_shape_release(made);
    return result;
}

cn_Result cn_shape_deserialize_since(const uint8_t* file, uint32_t size, const cn_Shape* since, cn_Shape** shape) {
    Container container;
    cn_Result result = container_open(file, size, 1U << CN_DATA_SHAPE, &container);
    if (result != CN_OK) return result;
    Reader reader = reader_of(container_section(&container, SHAPES_TAG));
    if (reader.left == 0) return data_corrupt("it holds no shape");
    Allocator allocator = {0};
    ShapeSet known = {0};
    Shape* last = NULL;
    if (!shape_set_add_shared(&allocator, &known, since)) result = CN_OUT_OF_MEMORY;
    while (result == CN_OK && reader.left > 0)
        result = shape_read(&reader, container.simulation_id, &container.sizes, &allocator, &known, &last);
    if (result == CN_OK) {
        cn_shape_retain(last);
        *shape = last;
    }
    shape_set_clear(&known);
    allocator_release(&allocator);
    return result;
}

cn_Result cn_shape_deserialize(const uint8_t* file, uint32_t size, cn_Shape** shape) {
    return cn_shape_deserialize_since(file, size, NULL, shape);
}

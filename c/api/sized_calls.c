// The calls of cairn/abi.h: each converts its caller's structs, and makes the plain call.
#define CN_OPTIMIZE_FOR_SIZE

#include "parts/kind.h"
#include "schema/schema.h"

static bool take_sizes(const uint16_t* list, Sizes* sizes) {
    return arg_holds(sizes_read(list, UINT32_MAX, sizes), "sizes", "are from later headers than the library's");
}

// For a call that only writes. It is the call which takes the struct back that refuses later headers.
static void give(const uint16_t* list, const Schema* schema, const void* own, void* theirs) {
    Sizes sizes;
    sizes_read(list, UINT32_MAX, &sizes);
    schema_narrow(schema, &sizes, own, theirs);
}

static bool take(const uint16_t* list, const Schema* schema, const cn_World* world, const void* theirs, void* own) {
    Sizes sizes;
    if (!take_sizes(list, &sizes)) return false;
    schema_widen(schema, &sizes, world->settings.length_unit, theirs, own);
    return true;
}

// Bytes in this release's layout: the caller's own if they are so already.
typedef struct PartBytes {
    const void* bytes;
    uint32_t size;
    void* copy; // To be freed.
} PartBytes;

static cn_Result take_block(const uint16_t* list, const Layout* layout, float unit, PartBytes* block) {
    Sizes sizes;
    if (!take_sizes(list, &sizes)) return CN_INVALID_ARGUMENT;
    uint64_t size = layout_widen(layout, &sizes, unit, block->bytes, block->size, NULL);
    if (size == block->size) return CN_OK;
    if (size > INT32_MAX || (block->copy = memory_allocate((size_t)size)) == NULL) return CN_OUT_OF_MEMORY;
    layout_widen(layout, &sizes, unit, block->bytes, block->size, block->copy);
    *block = (PartBytes){block->copy, (uint32_t)size, block->copy};
    return CN_OK;
}

// A count above `most` is left for the plain call to refuse.
static cn_Result take_array(const uint16_t* list, const Schema* schema, float unit, uint32_t count, uint32_t most,
                            PartBytes* block) {
    Sizes sizes;
    sizes_read(list, UINT32_MAX, &sizes);
    block->size = count <= most ? count * schema_size(schema, &sizes) : 0;
    return take_block(list, &(Layout){.item = schema}, unit, block);
}

static cn_Result finish(cn_Result result, const PartBytes* block) {
    memory_free(block->copy);
    return result;
}

void cn_material_defaults_sized(const uint16_t* sizes, cn_Material* material) {
    cn_Material own;
    cn_material_defaults(&own);
    give(sizes, &MATERIAL_SCHEMA, &own, material);
}

static cn_Result take_materials(const uint16_t* sizes, cn_SurfaceMaterials* materials, PartBytes* block) {
    *block = (PartBytes){.bytes = materials->materials};
    cn_Result result = take_array(sizes, &MATERIAL_SCHEMA, 1, materials->count, CN_MAX_MATERIALS, block);
    materials->materials = block->bytes;
    return result;
}

cn_Result cn_shape_mesh_sized(const uint16_t* sizes, const cn_MeshDef* def, cn_Shape** shape) {
    cn_MeshDef own = *def;
    PartBytes block;
    cn_Result result = take_materials(sizes, &own.materials, &block);
    return result != CN_OK ? result : finish(cn_shape_mesh(&own, shape), &block);
}

cn_Result cn_shape_height_field_sized(const uint16_t* sizes, const cn_HeightFieldDef* def, cn_Shape** shape) {
    cn_HeightFieldDef own = *def;
    PartBytes block;
    cn_Result result = take_materials(sizes, &own.materials, &block);
    return result != CN_OK ? result : finish(cn_shape_height_field(&own, shape), &block);
}

cn_Result cn_shape_compound_sized(const uint16_t* sizes, const cn_ChildDef* children, uint32_t count,
                                  cn_Shape** shape) {
    PartBytes block = {.bytes = children};
    cn_Result result = take_array(sizes, &CHILD_DEF_SCHEMA, 1, count, CN_MAX_CHILDREN, &block);
    return result != CN_OK ? result : finish(cn_shape_compound(block.bytes, count, shape), &block);
}

void cn_world_defaults_sized(const uint16_t* sizes, float length_unit, cn_WorldDef* def) {
    cn_WorldDef own;
    cn_world_defaults(length_unit, &own);
    give(sizes, &WORLD_DEF_SCHEMA, &own, def);
}

cn_Result cn_world_create_sized(const uint16_t* sizes, const cn_WorldDef* def, cn_World** world) {
    Sizes theirs;
    if (!take_sizes(sizes, &theirs)) return CN_INVALID_ARGUMENT;
    cn_WorldDef own;
    schema_widen(&WORLD_DEF_SCHEMA, &theirs, def->length_unit, def, &own);
    return cn_world_create(&own, world);
}

void cn_world_settings_sized(const uint16_t* sizes, const cn_World* world, cn_WorldDef* def) {
    give(sizes, &WORLD_DEF_SCHEMA, &world->settings, def);
}

void cn_body_defaults_sized(const uint16_t* sizes, const cn_World* world, cn_BodyDef* def) {
    cn_BodyDef own;
    cn_body_defaults(world, &own);
    give(sizes, &BODY_DEF_SCHEMA, &own, def);
}

cn_Result cn_body_create_sized(const uint16_t* sizes, cn_World* world, cn_Shape* shape, const cn_BodyDef* def,
                               cn_BodyId* id) {
    cn_BodyDef own;
    return take(sizes, &BODY_DEF_SCHEMA, world, def, &own) ? cn_body_create(world, shape, &own, id)
                                                           : CN_INVALID_ARGUMENT;
}

cn_Result cn_body_options_sized(const uint16_t* sizes, const cn_World* world, cn_BodyId id, cn_BodyOptions* options) {
    cn_BodyOptions own;
    cn_Result result = cn_body_options(world, id, &own);
    if (result == CN_OK) give(sizes, &BODY_OPTIONS_SCHEMA, &own, options);
    return result;
}

cn_Result cn_body_set_options_sized(const uint16_t* sizes, cn_World* world, cn_BodyId id,
                                    const cn_BodyOptions* options) {
    cn_BodyOptions own;
    return take(sizes, &BODY_OPTIONS_SCHEMA, world, options, &own) ? cn_body_set_options(world, id, &own)
                                                                   : CN_INVALID_ARGUMENT;
}

cn_Result cn_joint_defaults_sized(const uint16_t* sizes, const cn_World* world, uint32_t kind, cn_BodyId a, cn_BodyId b,
                                  cn_JointDef* def) {
    cn_JointDef own;
    cn_Result result = cn_joint_defaults(world, kind, a, b, &own);
    if (result == CN_OK) give(sizes, &JOINT_DEF_SCHEMA, &own, def);
    return result;
}

cn_Result cn_joint_create_sized(const uint16_t* sizes, cn_World* world, const cn_JointDef* def, cn_JointId* id) {
    cn_JointDef own;
    if (!take(sizes, &JOINT_DEF_SCHEMA, world, def, &own)) return CN_INVALID_ARGUMENT;
    PartBytes block = {.bytes = own.axes};
    cn_Result result =
        take_array(sizes, &AXIS_DEF_SCHEMA, world->settings.length_unit, own.axis_count, CN_MAX_RESERVE, &block);
    own.axes = block.bytes;
    return result != CN_OK ? result : finish(cn_joint_create(world, &own, id), &block);
}

cn_Result cn_joint_options_sized(const uint16_t* sizes, const cn_World* world, cn_JointId id,
                                 cn_JointOptions* options) {
    cn_JointOptions own;
    cn_Result result = cn_joint_options(world, id, &own);
    if (result == CN_OK) give(sizes, &JOINT_OPTIONS_SCHEMA, &own, options);
    return result;
}

cn_Result cn_joint_set_options_sized(const uint16_t* sizes, cn_World* world, cn_JointId id,
                                     const cn_JointOptions* options) {
    cn_JointOptions own;
    return take(sizes, &JOINT_OPTIONS_SCHEMA, world, options, &own) ? cn_joint_set_options(world, id, &own)
                                                                    : CN_INVALID_ARGUMENT;
}

cn_Result cn_joint_axis_sized(const uint16_t* sizes, const cn_World* world, cn_JointId id, uint32_t axis,
                              cn_AxisDef* def) {
    cn_AxisDef own;
    cn_Result result = cn_joint_axis(world, id, axis, &own);
    if (result == CN_OK) give(sizes, &AXIS_DEF_SCHEMA, &own, def);
    return result;
}

cn_Result cn_joint_set_axis_sized(const uint16_t* sizes, cn_World* world, cn_JointId id, const cn_AxisDef* def) {
    cn_AxisDef own;
    return take(sizes, &AXIS_DEF_SCHEMA, world, def, &own) ? cn_joint_set_axis(world, id, &own) : CN_INVALID_ARGUMENT;
}

cn_Result cn_part_defaults_sized(const uint16_t* sizes, const cn_World* world, uint32_t kind, void* def) {
    if (part_kind(kind) == NULL) return cn_part_defaults(world, kind, def);
    const Schema* schema = part_kind(kind)->def.head;
    void* own = memory_allocate(schema->size);
    if (own == NULL) return CN_OUT_OF_MEMORY;
    cn_part_defaults(world, kind, own);
    give(sizes, schema, own, def);
    memory_free(own);
    return CN_OK;
}

cn_Result cn_part_create_sized(const uint16_t* sizes, cn_World* world, uint32_t kind, const void* def, uint32_t size,
                               cn_PartId* id) {
    PartBytes block = {.bytes = def, .size = size};
    const Layout* layout = part_kind(kind) != NULL ? &part_kind(kind)->def : &(Layout){0};
    cn_Result result = take_block(sizes, layout, world->settings.length_unit, &block);
    return result != CN_OK ? result : finish(cn_part_create(world, kind, block.bytes, block.size, id), &block);
}

cn_Result cn_part_command_sized(const uint16_t* sizes, cn_World* world, cn_PartId id, uint32_t command,
                                const void* arguments, uint32_t size) {
    const GamePart* part = part_store_find(&world->parts, id);
    const PartKind* kind = part != NULL ? part_kind(part->head.kind) : NULL;
    PartBytes block = {.bytes = arguments, .size = size};
    const Layout* layout = kind != NULL && command == kind->set_command ? &kind->settings : &(Layout){0};
    cn_Result result = take_block(sizes, layout, world->settings.length_unit, &block);
    return result != CN_OK ? result : finish(cn_part_command(world, id, command, block.bytes, block.size), &block);
}

uint32_t cn_part_read_sized(const uint16_t* sizes, const cn_World* world, cn_PartId id, void* data, uint32_t capacity) {
    const GamePart* part = part_store_find(&world->parts, id);
    if (part == NULL) return 0;
    Sizes theirs;
    sizes_read(sizes, UINT32_MAX, &theirs);
    const Layout* layout = &part_kind(part->head.kind)->data;
    uint64_t size = layout_narrow(layout, &theirs, part_data(world, part), part->head.size, NULL);
    if (size <= capacity) layout_narrow(layout, &theirs, part_data(world, part), part->head.size, data);
    return (uint32_t)size;
}

void cn_force_defaults_sized(const uint16_t* sizes, const cn_World* world, uint32_t type, cn_ForceDef* def) {
    cn_ForceDef own;
    cn_force_defaults(world, type, &own);
    give(sizes, &FORCE_DEF_SCHEMA, &own, def);
}

cn_Result cn_world_explode_sized(const uint16_t* sizes, cn_World* world, const cn_ExplosionDef* def) {
    cn_ExplosionDef own;
    return take(sizes, &EXPLOSION_DEF_SCHEMA, world, def, &own) ? cn_world_explode(world, &own) : CN_INVALID_ARGUMENT;
}

void cn_fracture_defaults_sized(const uint16_t* sizes, cn_FractureDef* def) {
    cn_FractureDef own;
    cn_fracture_defaults(&own);
    give(sizes, &FRACTURE_DEF_SCHEMA, &own, def);
}

cn_Result cn_body_fracture_sized(const uint16_t* sizes, cn_World* world, cn_BodyId id, const cn_FractureDef* def,
                                 cn_Fracture* fracture) {
    cn_FractureDef own;
    if (!take(sizes, &FRACTURE_DEF_SCHEMA, world, def, &own)) return CN_INVALID_ARGUMENT;
    return cn_body_fracture(world, id, &own, fracture);
}

void cn_grab_defaults_sized(const uint16_t* sizes, cn_GrabDef* def) {
    cn_GrabDef own;
    cn_grab_defaults(&own);
    give(sizes, &GRAB_DEF_SCHEMA, &own, def);
}

void cn_character_defaults_sized(const uint16_t* sizes, const cn_World* world, cn_CharacterDef* def) {
    cn_CharacterDef own;
    cn_character_defaults(world, &own);
    give(sizes, &CHARACTER_DEF_SCHEMA, &own, def);
}

cn_Result cn_vehicle_defaults_sized(const uint16_t* sizes, const cn_World* world, cn_VehicleDef* def) {
    return cn_vehicle_defaults_for_sized(sizes, world, CN_VEHICLE_TYPE_CAR, NULL, NULL, def);
}

cn_Result cn_vehicle_defaults_for_sized(const uint16_t* sizes, const cn_World* world, uint32_t type, const cn_Vec3* up,
                                        const cn_Vec3* forward, cn_VehicleDef* def) {
    Sizes theirs;
    if (!take_sizes(sizes, &theirs)) return CN_INVALID_ARGUMENT;
    uint32_t room = type == CN_VEHICLE_TYPE_TRACKED ? CN_TRACK_WHEELS : CN_USUAL_WHEELS;
    uint32_t count = def->wheel_count == 0 ? room : def->wheel_count <= CN_MAX_WHEELS ? def->wheel_count : 0;
    PartBytes block = {.bytes = def,
                       .size =
                           schema_size(&VEHICLE_DEF_SCHEMA, &theirs) + count * schema_size(&WHEEL_DEF_SCHEMA, &theirs)};
    const Layout* layout = &part_kind(CN_PART_VEHICLE)->def;
    cn_Result result = take_block(sizes, layout, world->settings.length_unit, &block);
    if (result == CN_OK)
        result = cn_vehicle_defaults_for(world, type, up, forward, block.copy != NULL ? block.copy : def);
    if (result == CN_OK && block.copy != NULL) layout_narrow(layout, &theirs, block.copy, block.size, def);
    return finish(result, &block);
}

void cn_ragdoll_defaults_sized(const uint16_t* sizes, const cn_World* world, cn_RagdollDef* def) {
    cn_RagdollDef own;
    cn_ragdoll_defaults(world, &own);
    give(sizes, &RAGDOLL_DEF_SCHEMA, &own, def);
}

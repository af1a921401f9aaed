#define CN_OPTIMIZE_FOR_SIZE

#include "parts/forces/explosion.h"
#include "parts/fracture/fracture.h"
#include "parts/life.h"
#include "record/notes.h"
#include "world/status.h"

static cn_Result find_changeable_part(const World* world, cn_PartId id, GamePart** part) {
    *part = part_store_find(&world->parts, id);
    return world_status(world) == CN_OK && *part == NULL ? CN_UNKNOWN_PART : world_status(world);
}

cn_Result cn_part_defaults(const cn_World* world, uint32_t kind, void* def) {
    if (!arg_in_range("kind", kind, 0, CN_PART_KIND_COUNT - 1)) return CN_INVALID_ARGUMENT;
    schema_defaults(part_kind(kind)->def.head, world->settings.length_unit, def);
    return CN_OK;
}

cn_Result cn_part_create(cn_World* world, uint32_t kind, const void* def, uint32_t size, cn_PartId* id) {
    cn_Result result = world_status(world);
    if (result != CN_OK) return result;
    cn_BodyId last_before = world->bodies.last_id;
    if ((result = part_create(world, kind, def, size)) != CN_OK) return result;
    RECORD(note_part, world, kind, def, size, last_before);
    *id = world->last_part_id;
    return CN_OK;
}

cn_Result cn_part_destroy(cn_World* world, cn_PartId id) {
    GamePart* part;
    cn_Result result = find_changeable_part(world, id, &part);
    if (result != CN_OK) return result;
    RECORD(note_ids, world, CALL_PART_DESTROY, id, 0, 0);
    part_destroy(world, part);
    return CN_OK;
}

cn_Result cn_part_command(cn_World* world, cn_PartId id, uint32_t command, const void* arguments, uint32_t size) {
    GamePart* part;
    cn_Result result = find_changeable_part(world, id, &part);
    if (part != NULL && part->head.kind == CN_PART_PARTICIPANT) result = world_status_for_loads(world);
    if (result != CN_OK || (result = part_command(world, part, command, arguments, size)) != CN_OK) return result;
    RECORD(note_bytes, world, CALL_PART_COMMAND, id, command, arguments, size);
    return CN_OK;
}

cn_Result cn_part_set_enabled(cn_World* world, cn_PartId id, bool enabled) {
    GamePart* part;
    cn_Result result = find_changeable_part(world, id, &part);
    if (result != CN_OK || part->head.enabled == enabled) return result;
    if (!part_set_enabled(world, part, enabled)) return CN_OUT_OF_MEMORY;
    RECORD(note_ids, world, CALL_PART_SET_ENABLED, id, 0, enabled);
    return CN_OK;
}

cn_Result cn_part_set_tag(cn_World* world, cn_PartId id, double tag) {
    GamePart* part;
    cn_Result result = find_changeable_part(world, id, &part);
    if (result != CN_OK) return result;
    if (!arg_in_range("tag", tag, -DBL_MAX, DBL_MAX)) return CN_INVALID_ARGUMENT;
    RECORD(note_motion, world, CALL_PART_SET_TAG, id, vec3(0, 0, 0), &(Position){.x = tag}, NULL, 0);
    part->head.tag = tag;
    return CN_OK;
}

cn_Result cn_world_explode(cn_World* world, const cn_ExplosionDef* def) {
    if (world_status(world) != CN_OK) return world_status(world);
    cn_ExplosionDef checked = *def;
    if (!schema_check(&EXPLOSION_DEF_SCHEMA, &checked)) return CN_INVALID_ARGUMENT;
    RECORD(note_bytes, world, CALL_EXPLODE, 0, 0, def, sizeof *def);
    explosion_act(world, def);
    breakables_feel_explosion(world, def);
    return CN_OK;
}

cn_Result cn_part_info(const cn_World* world, cn_PartId id, cn_PartInfo* info) {
    const GamePart* part = part_store_find(&world->parts, id);
    if (part == NULL) return CN_UNKNOWN_PART;
    const PartHeader* head = &part->head;
    *info = (cn_PartInfo){.tag = head->tag,
                          .token = part->token,
                          .kind = head->kind,
                          .hosts = {head->hosts[0], head->hosts[1]},
                          .first_body = head->bodies.first,
                          .body_count = head->bodies.count,
                          .first_joint = head->joints.first,
                          .joint_count = head->joints.count,
                          .data_size = head->size,
                          .data = part_data(world, part),
                          .enabled = head->enabled};
    return CN_OK;
}

uint32_t cn_part_read(const cn_World* world, cn_PartId id, void* data, uint32_t capacity) {
    return cn_part_read_sized(cn_sizes(), world, id, data, capacity);
}

uint32_t cn_world_parts(const cn_World* world, cn_PartId* ids, uint32_t capacity) {
    uint32_t count = 0;
    for (const GamePart* part = NULL; (part = part_store_next(&world->parts, part)) != NULL;) {
        if (count < capacity) ids[count] = part->head.id;
        count++;
    }
    return count;
}

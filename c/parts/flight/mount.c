#define CN_OPTIMIZE_FOR_SIZE

#include "parts/flight/mount.h"

#include "parts/axes.h"
#include "schema/schema.h"
#include "world/deformables/arguments.h"
#include "world/islands/islands.h"

static uint32_t def_size(const PartHeader* head) {
    return part_kind(head->kind)->def.head->size;
}

static uint32_t data_size(const PartHeader* head) {
    return part_kind(head->kind)->data.head->size;
}

static uint32_t readings_size(const PartHeader* head) {
    return head->kind == CN_PART_WING ? offsetof(cn_Wing, def) : offsetof(cn_Rotor, def);
}

// It also normalises the def's directions.
static bool def_check(const PartHeader* head, void* def, uint32_t size) {
    const cn_WingDef* wing = def;
    return part_size_is(size, def_size(head)) && schema_check(part_kind(head->kind)->def.head, def) &&
           (head->kind != CN_PART_WING || axes_are_square(wing->up, wing->forward));
}

static void wake(World* world, const GamePart* part) {
    int32_t slot = part_host(world, part, 0);
    if (body_is_dynamic(world, slot)) body_wake(world, slot);
}

cn_Result mount_create(World* world, GamePart* part, void* def, uint32_t size) {
    if (!def_check(&part->head, def, size)) return CN_INVALID_ARGUMENT;
    cn_BodyId body = *(const cn_BodyId*)def;
    int32_t slot = id_map_find(&world->bodies.ids, body);
    if (slot == NONE) return CN_UNKNOWN_BODY;
    if (!body_takes_fixtures(world, slot, "body")) return CN_INVALID_ARGUMENT;
    char* data = part_allocate(world, part, data_size(&part->head));
    if (data == NULL) return CN_OUT_OF_MEMORY;
    memcpy(data + readings_size(&part->head), def, size);
    part->head.hosts[0] = body;
    wake(world, part);
    return CN_OK;
}

cn_Result mount_command(World* world, GamePart* part, uint32_t command, void* def, uint32_t size) {
    if (!part_command_is_below(command, CN_FLIGHT_COMMAND_SET + 1) || !def_check(&part->head, def, size) ||
        !arg_holds(*(const cn_BodyId*)def == part->head.hosts[0], "body", "cannot change"))
        return CN_INVALID_ARGUMENT;
    char* own = (char*)part_data(world, part) + readings_size(&part->head);
    if (part->head.enabled && memcmp(own, def, size) != 0) wake(world, part);
    memcpy(own, def, size);
    return CN_OK;
}

bool mount_check(const PartHeader* head, const void* data) {
    if (head->size != data_size(head) || head->hosts[0] == 0 || head->hosts[1] != 0) return false;
    union {
        cn_WingDef wing;
        cn_RotorDef rotor;
        cn_BodyId body;
    } def;
    const char* own = (const char*)data + readings_size(head);
    memcpy(&def, own, def_size(head));
    FloatRule readings = {0, (uint16_t)(readings_size(head) / sizeof(float)), -CN_MAX_LOAD, CN_MAX_LOAD};
    return def_check(head, &def, def_size(head)) && memcmp(own, &def, def_size(head)) == 0 &&
           def.body == head->hosts[0] && floats_follow(data, &readings, 1);
}

bool mount_switched(World* world, GamePart* part) {
    wake(world, part);
    return true;
}

void mount_destroy(World* world, GamePart* part) {
    if (part->head.enabled) wake(world, part);
}

PartScope mount_scope(const World* world, const GamePart* part) {
    (void)world;
    return (PartScope){.ids = part->head.hosts, .id_count = 1};
}

void mount_place_pen(Pen* pen, const World* world, const GamePart* part, Position origin) {
    const BodyState* state = &world->bodies.states.data[part_host(world, part, 0)];
    pen->rotation = mat3_from_quat(state->rotation);
    pen->origin = vec3d_sub(state->position, origin);
    pen->color = vec3(0.6F, 0.8F, 1);
}

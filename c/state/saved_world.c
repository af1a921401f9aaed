// Finds the sections of a state or a world file, and reads records that may be shorter than this release's.
#define CN_OPTIMIZE_FOR_SIZE

#include "state/restore.h"
#include "state/shape_table.h"
#include "state/stored_scenery.h"

// Ticks are counted in a double, which holds every whole number up to 2⁵³, a little more than this.
#define MOST_TICK 9e15

#define WRONG_SECTION "a section is missing, or its records have the wrong size or number"

_Static_assert(sizeof(StoredSettings) <= MOST_RECORD_BYTES && sizeof(StoredBody) <= MOST_RECORD_BYTES &&
                   sizeof(StoredJoint) <= MOST_RECORD_BYTES,
               "a shorter record is padded in that much room");

NOT_INLINED const uint8_t* record_padded(const Section* section, const uint8_t* record,
                                         uint8_t room[MOST_RECORD_BYTES]) {
    memset(room, 0, MOST_RECORD_BYTES);
    return memcpy(room, record, section->stride - section->tail);
}

NOT_INLINED void saved_struct_widen(const SavedWorld* saved, const uint8_t* bytes, const Schema* schema, void* to) {
    schema_widen(schema, &saved->sizes, saved->settings.length_unit, bytes, to);
}

// A section that is missing has no records.
static bool find_records(const Container* container, uint32_t tag, size_t stride, Section* section) {
    *section = container_section(container, tag);
    return section->bytes == NULL || section->stride == stride;
}

NOT_INLINED cn_WorldDef saved_world_settings(const SavedWorld* saved, const cn_WorldDef* own) {
    const StoredSettings* s = &saved->settings;
    const Section* record = &saved->settings_record;
    cn_WorldDef def;
    schema_defaults(&WORLD_DEF_SCHEMA, s->length_unit, &def);
    def.length_unit = s->length_unit;
    memcpy((char*)&def + FIRST_SIZES.of[STRUCT_cn_WorldDef], record->bytes + record->stride - record->tail,
           record->tail);
    def.gravity = s->gravity;
    def.sleep_speed = s->sleep_speed;
    def.sleep_time = s->sleep_time;
    def.min_restitution_speed = s->min_restitution_speed;
    def.penetration_slop = s->penetration_slop;
    def.speculative_distance = s->speculative_distance;
    def.contact_hertz = s->contact_hertz;
    def.joint_hertz = s->joint_hertz;
    def.sub_steps = s->sub_steps;
    def.solver = s->solver;
    def.sleeping = s->sleeping != 0;
    def.threads = own->threads;
    def.profile = own->profile;
    def.reserve_bodies = own->reserve_bodies;
    def.reserve_pairs = own->reserve_pairs;
    def.reserve_contacts = own->reserve_contacts;
    return def;
}

static bool settings_are_valid(const SavedWorld* saved) {
    const StoredSettings* settings = &saved->settings;
    for (uint32_t a = 0; a < CN_LAYER_COUNT; a++) {
        for (uint32_t parted = ~settings->layer_masks[a]; parted != 0; parted &= parted - 1) {
            if (settings->layer_masks[__builtin_ctz(parted)] >> a & 1) return false;
        }
    }
    cn_WorldDef def = saved_world_settings(saved, &(cn_WorldDef){.threads = 1});
    return schema_check(&WORLD_DEF_SCHEMA, &def) && in_range(settings->tick, 0, MOST_TICK) &&
           settings->tick == floor(settings->tick) &&
           in_range(settings->dt, CN_MIN_TIME_STEP / CN_MAX_SUB_STEPS, CN_MAX_TIME_STEP);
}

void saved_records_find(const Container* container, uint32_t tag, size_t size, uint32_t tail, Section* section,
                        cn_Result* result) {
    *section = container_section(container, tag);
    section->tail = tail;
    if (section->bytes == NULL || *result != CN_OK) return;
    if (section->stride < tail + (size > 0 ? sizeof(uint32_t) : 0) || (size == 0 && section->stride != tail)) {
        *result = data_corrupt("a section's records have the wrong size");
    } else if (section->stride > size + tail) {
        *result = data_refuse(CN_DATA_TOO_NEW, "its records are longer than this release's");
    }
}

static cn_Result find_bodies(const Container* container, SavedWorld* saved) {
    cn_Result result = CN_OK;
    saved_records_find(container, OPTIONS_TAG, 0, saved->sizes.of[STRUCT_cn_BodyOptions], &saved->options, &result);
    saved_records_find(container, BODIES_TAG, sizeof(StoredBody), 0, &saved->bodies, &result);
    if (result != CN_OK || !saved->cached) return result;
    bool found = find_records(container, BODY_CACHES_TAG, sizeof(CachedBody), &saved->body_caches) &&
                 saved->body_caches.count == saved->bodies.count &&
                 find_records(container, TOKENS_TAG, sizeof(double), &saved->tokens);
    return found ? CN_OK : data_corrupt(WRONG_SECTION);
}

static cn_Result find_logical_sections(const Container* container, SavedWorld* saved) {
    const uint16_t* sizes = container->sizes.of;
    uint32_t first = FIRST_SIZES.of[STRUCT_cn_WorldDef];
    uint32_t gained = sizes[STRUCT_cn_WorldDef] > first ? sizes[STRUCT_cn_WorldDef] - first : 0;
    cn_Result result = find_bodies(container, saved);
    saved_records_find(container, SETTINGS_TAG, sizeof(StoredSettings), gained, &saved->settings_record, &result);
    saved_records_find(container, EXCLUSIONS_TAG, sizeof(StoredCouple), 0, &saved->exclusions, &result);
    saved_records_find(container, TOUCHES_TAG, sizeof(StoredCouple), 0, &saved->touches, &result);
    saved_records_find(container, PARTINGS_TAG, sizeof(StoredParting), 0, &saved->partings, &result);
    saved_records_find(container, JOINTS_TAG, sizeof(StoredJoint), sizes[STRUCT_cn_JointOptions], &saved->joints,
                       &result);
    saved_records_find(container, AXES_TAG, 0, sizes[STRUCT_cn_AxisDef], &saved->axes, &result);
    saved_records_find(container, PART_HEADERS_TAG, sizeof(PartHeader), 0, &saved->part_headers, &result);
    return result;
}

cn_Result saved_sections_open(const Container* container, bool cached, SavedWorld* saved) {
    *saved = (SavedWorld){.sizes = container->sizes, .bytes = container->bytes, .cached = cached};
    cn_Result result = find_logical_sections(container, saved);
    if (result != CN_OK) return result;
    bool found = find_records(container, PART_DATA_TAG, sizeof(uint64_t), &saved->part_data) &&
                 find_records(container, JOINT_NUMBERS_TAG, sizeof(double), &saved->joint_numbers);
    if (container->kind == CN_DATA_STATE) saved->shapes = container_section(container, SHAPES_TAG);
    if (found && saved->cached) {
        found = find_records(container, TRENDS_TAG, sizeof(CachedTrend), &saved->trends) &&
                find_records(container, DEPENETRATIONS_TAG, sizeof(CachedDrift), &saved->depenetrations) &&
                find_records(container, JOINT_CACHES_TAG, sizeof(CachedJoint), &saved->joint_caches) &&
                saved->joint_caches.count == saved->joints.count &&
                find_records(container, AXIS_CACHES_TAG, sizeof(CachedAxis), &saved->axis_caches) &&
                saved->axis_caches.count == saved->axes.count && find_records(container, PAIRS_TAG, 1, &saved->pairs);
    }
    return found ? CN_OK : data_corrupt(WRONG_SECTION);
}

cn_Result saved_world_open(const Container* container, SavedWorld* saved) {
    Section scenery = scenery_find(container->bytes, container->size);
    if (scenery.bytes != container_section(container, SCENERY_TAG).bytes)
        return data_corrupt("a section's length is wrong");
    cn_Result result = saved_sections_open(container, container->simulation_id == CN_SIMULATION_ID, saved);
    if (result != CN_OK) return result;
    if (saved->settings_record.count != 1) return data_corrupt(WRONG_SECTION);
    saved->scenery = scenery;
    READ_RECORD(saved->settings_record, 0, &saved->settings);
    return settings_are_valid(saved) ? CN_OK : data_corrupt("a setting of the world is out of range");
}

cn_Result saved_block_open(const SavedWorld* saved, cn_Span span, bool checked, SavedWorld* block) {
    Container container = {.bytes = saved->bytes + span.start, .size = span.end - span.start};
    cn_Result result =
        checked ? CN_OK : container_open(container.bytes, container.size, 1U << CN_DATA_STATE, &container);
    if (result != CN_OK) return data_corrupt("a block's header or checksum is wrong");
    *block = *saved;
    result = find_bodies(&container, block);
    bool fits = block->bodies.count <= BLOCK_IDS && (!block->cached || block->tokens.count == 1 + block->bodies.count);
    return result != CN_OK || fits ? result : data_corrupt(WRONG_SECTION);
}

bool saved_has_body(const SavedWorld* saved, cn_BodyId id) {
    for (uint32_t low = 0, high = saved->bodies.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        cn_BodyId found;
        memcpy(&found, saved->bodies.bytes + (size_t)middle * saved->bodies.stride, sizeof found);
        if (found == id) return true;
        if (found < id) low = middle + 1;
        if (found > id) high = middle;
    }
    return false;
}

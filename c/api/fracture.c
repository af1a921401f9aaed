#define CN_OPTIMIZE_FOR_SIZE

#include "api/fracture.h"

#include "parts/fracture/fracture.h"
#include "record/notes.h"
#include "schema/tables.h"
#include "world/status.h"

void cn_fracture_defaults(cn_FractureDef* def) {
    schema_defaults(&FRACTURE_DEF_SCHEMA, 1, def);
}

cn_Result fracture_make_pieces(cn_World* world, cn_BodyId id, const cn_FractureDef* def, cn_Fracture* fracture) {
    Breakage breakage = {.def = *def, .remains = def->radius < 0 ? REMAINS_NONE : REMAINS_BONDED, .loosened = 1};
    int32_t slot;
    cn_Result result = find_changeable(world, id, &slot);
    if (result != CN_OK) return result;
    if (!schema_check(&FRACTURE_DEF_SCHEMA, &breakage.def)) return CN_INVALID_ARGUMENT;
    if ((result = body_fracture(world, slot, &breakage, fracture)) != CN_OK) return result;
    RECORD(note_bytes, world, CALL_BODY_FRACTURE, id, 0, def, sizeof *def);
    RECORD(note_pieces, world, fracture);
    return CN_OK;
}

cn_Result cn_body_fracture(cn_World* world, cn_BodyId id, const cn_FractureDef* def, cn_Fracture* fracture) {
    cn_Result result = fracture_make_pieces(world, id, def, fracture);
    return result == CN_OK && def->radius < 0 ? cn_body_destroy(world, id) : result;
}

const cn_Fracture* cn_world_fractures(const cn_World* world, uint32_t* count) {
    *count = (uint32_t)world->events.fractures.count;
    return world->events.fractures.data;
}

#define CN_OPTIMIZE_FOR_SIZE

#include "record/notes.h"
#include "state/things/thing.h"
#include "world/deformables/deformable.h"
#include "world/status.h"
#include "world/validate.h"

static cn_Result admit(const World* world, const cn_Thing* thing) {
    return world_status(world) != CN_OK ? world_status(world) : thing_check(world, thing);
}

// A deformable's body stands for all of it.
static cn_Thing whole_of(const World* world, const cn_Thing* thing) {
    int32_t slot = id_map_find(&world->bodies.ids, thing->body);
    for (const GamePart* part = NULL; slot != NONE && (part = body_next_hosted_part(world, slot, part)) != NULL;) {
        if (part_is_deformable(part)) return (cn_Thing){.part = part->head.id};
    }
    return *thing;
}

cn_Result cn_thing_save(cn_World* world, const cn_Thing* thing, bool contacts, cn_Buffer* state) {
    cn_Result result = admit(world, thing);
    cn_Thing whole = whole_of(world, thing);
    return result == CN_OK ? thing_save(world, &whole, contacts, state) : result;
}

cn_Result cn_thing_restore(cn_World* world, const cn_Thing* thing, const uint8_t* state, uint32_t size) {
    cn_Result result = admit(world, thing);
    cn_Thing whole = whole_of(world, thing);
    if (result != CN_OK || (result = thing_restore(world, &whole, state, size)) != CN_OK) return result;
    RECORD(note_thing_restore, world, thing, state, size);
    validate_world(world);
    return CN_OK;
}

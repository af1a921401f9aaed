// Finds how each body with wings or rotors moves through the air.
#define CN_OPTIMIZE_FOR_SIZE

#include "parts/flight/mount.h"
#include "parts/forces/field_loads.h"
#include "parts/stepping.h"
#include "world/bodies/loads.h"
#include "world/parts/part_store.h"
#include "world/stages.h"

// In parts that a thread takes at a time. It changes no result.
// Benchmark: growth "aircraft".
#define FLIGHT_GRAIN 64

typedef struct Air {
    World* world;
    PartBatch batch;
    void (*load)(const Flier* flier);
    ForceField* winds;
    int32_t wind_count;
} Air;

static bool lists_body(const ForceField* field, cn_BodyId id) {
    int32_t low = 0;
    // A last id of zero is padding, and counts as the highest.
    for (int32_t high = field->id_count; low < high;) {
        int32_t middle = low + (high - low) / 2;
        if (field->ids[middle] != 0 && field->ids[middle] < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < field->id_count && field->ids[low] == id;
}

// Winds add up, so a gust or a thermal can lie within a steady wind.
static Vec3d wind_at(const Air* air, int32_t slot) {
    const World* world = air->world;
    Vec3d sum = {0};
    for (const ForceField* wind = air->winds; wind < air->winds + air->wind_count; wind++) {
        Vec3d offset = vec3d_sub(world->bodies.placements.data[slot].center, wind->position);
        if (field_accepts(world, wind, slot) && field_contains(wind, offset, 0) &&
            (!wind->def->listed || lists_body(wind, world->bodies.records.data[slot].id)))
            sum = vec3d_add_scaled(sum, wind->velocity, field_falloff(wind, vec3d_length(offset)));
    }
    return sum;
}

const GamePart* flier_next(const Flier* flier, const GamePart* part) {
    do {
        part = body_next_hosted_part(flier->world, flier->slot, part);
    } while (part != NULL && (part->head.kind != flier->kind || !part->head.enabled));
    return part;
}

void flier_add_load(const Flier* flier, Vec3d force, Vec3d torque) {
    // Settings far out of proportion can overflow, and then the air does nothing.
    if (!body_is_dynamic(flier->world, flier->slot) || !(vec3d_length(force) + vec3d_length(torque) < DBL_MAX)) return;
    body_add_load(flier->world, flier->slot, vec3d_round_within(force, CN_MAX_LOAD), vec3(0, 0, 0),
                  vec3d_round_within(torque, CN_MAX_LOAD));
}

// A body is taken by its first part, so no two threads share it.
static void load_some(void* context, int32_t begin, int32_t end) {
    const Air* air = context;
    World* world = air->world;
    for (int32_t i = begin; i < end; i++) {
        const GamePart* part = part_in(world, air->batch, i);
        Flier flier = {.world = world, .slot = part_host(world, part, 0), .kind = part->head.kind};
        if (!body_is_awake(world, flier.slot) || flier_next(&flier, NULL) != part) continue;
        const BodyState* state = &world->bodies.states.data[flier.slot];
        Quat ahead = quat_from_rotation_vector(vec3_scale(state->angular_velocity, (float)field_look_ahead(world)));
        flier.axes = mat3_from_quat(quat_mul(ahead, state->rotation));
        flier.velocity = vec3d_sub(vec3_widen(state->velocity), wind_at(air, flier.slot));
        flier.spin = vec3_widen(state->angular_velocity);
        air->load(&flier);
    }
}

bool fliers_load(World* world, PartBatch batch, void (*load)(const Flier* flier)) {
    if (world->awake.bodies.count == 0) return true;
    PartBatch forces = parts_of_kind(world, CN_PART_FORCE);
    Air air = {world, batch, load, part_scratch(world, (forces.count + 1) * sizeof(ForceField)), 0};
    if (air.winds == NULL) return false;
    for (int32_t i = 0; i < forces.count; i++) {
        const GamePart* force = part_in(world, forces, i);
        if (((const cn_ForceDef*)part_data(world, force))->type == CN_FORCE_TYPE_WIND)
            air.winds[air.wind_count++] = field_of(world, force, 0);
    }
    world->bodies.has_loads = true;
    world_run(world, load_some, &air, batch.count, FLIGHT_GRAIN);
    return true;
}

// Emitters and drains, which act with lifetimes at the end of each step. The hosts of one are the body of its
// particles, and any body that it rides on.
#define CN_OPTIMIZE_FOR_SIZE

#include "math/pose.h"
#include "math/trig.h"
#include "parts/particles/particle_kinds.h"
#include "parts/stepping.h"
#include "query/debug_lines.h"
#include "schema/schema.h"
#include "world/deformables/arguments.h"
#include "world/islands/islands.h"

// In radians: the turn from one point of a spout to the next, which spreads any number evenly (Vogel, 1979).
#define GOLDEN_ANGLE 2.399963229728653

// In spacings: how far apart grains come out, which leaves room for the largest.
// Test: physics/particle-flows "never explodes".
#define GRAIN_ROOM 1.25F

// Caps on the work of one emitter: its points, and the layers of them in a step.
#define MOST_POINTS 16384
#define MOST_LAYERS 64

// In lines, which is enough for a spout to look round.
#define RIM_LINES 16

static const Vec3 FLOW_COLOR = {0.3F, 0.7F, 1};

static const FloatRule EMITTER_RULES[] = {FLOAT_RULE(cn_Emitter, ahead, ahead, 0, CN_MAX_SIZE)};

_Static_assert(offsetof(cn_EmitterDef, body) == offsetof(cn_DrainDef, body), "both defs begin with their hosts");

static const Schema* def_schema(uint32_t kind) {
    return kind == CN_PART_EMITTER ? &EMITTER_DEF_SCHEMA : &DRAIN_DEF_SCHEMA;
}

static bool wake(World* world, GamePart* part) {
    body_wake(world, part_host(world, part, 0));
    return true;
}

static float emitted_pitch(const Particles* particles) {
    return particles->spacing * (particles->grains ? GRAIN_ROOM : 1);
}

static double spout_points(const Particles* particles, const cn_EmitterDef* def) {
    double across = def->radius / emitted_pitch(particles);
    return max_d(1, floor(PI * across * across + 0.5));
}

static bool def_suits(const World* world, const GamePart* part, const void* def, int32_t slot) {
    Particles particles;
    return arg_holds(particles_of_body(world, slot, &particles), "particles",
                     "must be the body of a liquid or grains") &&
           arg_holds(part->head.kind != CN_PART_EMITTER || spout_points(&particles, def) <= MOST_POINTS, "radius",
                     "must be at most 72 spacings");
}

static cn_Result create(World* world, GamePart* part, void* def, uint32_t size) {
    const Schema* schema = def_schema(part->head.kind);
    if (!part_size_is(size, schema->size) || !schema_check(schema, def)) return CN_INVALID_ARGUMENT;
    memcpy(part->head.hosts, def, sizeof part->head.hosts);
    int32_t slot = part_host(world, part, 0);
    int32_t carrier = part->head.hosts[1] == 0 ? NONE : part_host(world, part, 1);
    if (slot == NONE || (part->head.hosts[1] != 0 && carrier == NONE)) return CN_UNKNOWN_BODY;
    if (!def_suits(world, part, def, slot) || !body_takes_fixtures(world, carrier, "body")) return CN_INVALID_ARGUMENT;
    void* data = part_allocate(world, part, part->head.kind == CN_PART_EMITTER ? sizeof(cn_Emitter) : sizeof(cn_Drain));
    if (data == NULL) return CN_OUT_OF_MEMORY;
    memcpy(data, def, size);
    wake(world, part);
    return CN_OK;
}

static cn_Result command(World* world, GamePart* part, uint32_t which, void* def, uint32_t size) {
    const Schema* schema = def_schema(part->head.kind);
    if (!part_command_is_below(which, CN_FLOW_COMMAND_SET + 1) || !part_size_is(size, schema->size) ||
        !schema_check(schema, def) ||
        !arg_holds(memcmp(def, part->head.hosts, sizeof part->head.hosts) == 0, "body", "cannot change") ||
        !def_suits(world, part, def, part_host(world, part, 0)))
        return CN_INVALID_ARGUMENT;
    if (memcmp(part_data(world, part), def, size) != 0) wake(world, part);
    memcpy(part_data(world, part), def, size);
    return CN_OK;
}

static bool check(const PartHeader* head, const void* data) {
    bool emits = head->kind == CN_PART_EMITTER;
    union {
        cn_Emitter emitter;
        cn_Drain drain;
    } own;
    if (head->size != (emits ? sizeof own.emitter : sizeof own.drain)) return false;
    memcpy(&own, data, head->size);
    return schema_check(def_schema(head->kind), &own) && head->hosts[0] != 0 &&
           memcmp(&own, head->hosts, sizeof head->hosts) == 0 &&
           in_range(emits ? own.emitter.count : own.drain.count, 0, DBL_MAX) &&
           (!emits || FOLLOWS_RULES(&own.emitter, EMITTER_RULES));
}

// False if the flow has nothing to act on, or rides on a body that is disabled.
static bool find_hosts(const World* world, const GamePart* part, Particles* particles, BodyState* frame,
                       int32_t* carrier) {
    *carrier = part->head.hosts[1] == 0 ? NONE : part_host(world, part, 1);
    *frame = *carrier == NONE ? (BodyState){.rotation = QUAT_IDENTITY} : world->bodies.states.data[*carrier];
    return particles_of_body(world, part_host(world, part, 0), particles) && particles->part->head.enabled &&
           (*carrier == NONE || world->bodies.records.data[*carrier].options.enabled);
}

static Position in_world(const BodyState* frame, Position local) {
    Mat3 rotation = mat3_from_quat(frame->rotation);
    return vec3d_add(frame->position, mat3_mul_wide(&rotation, local));
}

// A particle that crossed the box in this step goes too, or a fast one would miss a thin drain.
static void drain(World* world, const GamePart* part, float dt) {
    Particles particles;
    BodyState frame;
    int32_t carrier;
    if (!find_hosts(world, part, &particles, &frame, &carrier) ||
        (!body_is_awake(world, particles.slot) && (carrier == NONE || !body_is_awake(world, carrier))))
        return;
    cn_DrainDef def = ((const cn_Drain*)part_data(world, part))->def;
    Quat back = quat_conjugate(quat_mul(frame.rotation, def.rotation));
    Pose view = pose_from_quat(f4_load(&back));
    F4 center = row_from_vec3(
        position_sub(in_world(&frame, def.position), world->bodies.placements.data[particles.slot].center));
    F4 half = row_from_vec3(def.half_extents);
    for (int32_t i = 0; i < (int32_t)particles.data->count; i++) {
        StoredParticle* particle = particle_at(&particles, i);
        F4 place = pose_rotate(&view, row_from_vec3(particle->position) - center);
        F4 travel = pose_rotate(&view, row_from_vec3(vec3_sub(particle->velocity, frame.velocity)) * dt);
        // Seen along its travel, each slab holds it between these two shares of the way back.
        place = f4_flip_sign(place, travel);
        travel = f4_abs(travel) + FLT_MIN;
        F4 enters = (place - half) / travel;
        F4 leaves = (place + half) / travel;
        leaves[3] = 1;
        if (f4_greatest(enters) <= f4_least(leaves)) particle_mark(particle);
    }
    uint32_t removed = particles_sweep(world, &particles);
    ((cn_Drain*)part_data(world, part))->count += removed;
}

typedef struct Spout {
    Position center;
    Vec3 axis, sideways, across, velocity;
    float pitch, ahead; // The newest layer is this far along the axis.
    int32_t points, layers;
    uint32_t first_layer;
} Spout;

// Each layer is turned against the last, so that a jet has no rows.
static Seed spout_seed(const void* context, int32_t i) {
    const Spout* spout = context;
    int32_t layer = i / spout->points;
    int32_t point = i % spout->points;
    SinCos turn = trig_sin_cos(GOLDEN_ANGLE * point + (spout->first_layer + (uint32_t)layer) % 4096 * 1.0);
    // One alone is a little off the axis, or they would pile up on each other.
    float radius = spout->pitch * (spout->points == 1 ? 0.02F : sqrtf(((float)point + 0.55F) / (float)PI));
    Vec3 offset = vec3_scale(spout->axis, spout->ahead + spout->pitch * (float)(spout->layers - 1 - layer));
    offset = vec3_add_scaled(offset, spout->sideways, radius * (float)turn.cos);
    offset = vec3_add_scaled(offset, spout->across, radius * (float)turn.sin);
    return (Seed){position_add(spout->center, offset), spout->velocity};
}

static bool emit(World* world, const GamePart* part, float dt) {
    Particles particles;
    BodyState frame;
    int32_t carrier;
    if (!find_hosts(world, part, &particles, &frame, &carrier)) return true;
    cn_Emitter* emitter = part_data(world, part);
    Spout spout = {.center = in_world(&frame, emitter->def.position),
                   .velocity = quat_rotate(frame.rotation, emitter->def.velocity),
                   .pitch = emitted_pitch(&particles),
                   .points = (int32_t)min_d(spout_points(&particles, &emitter->def), MOST_POINTS),
                   .first_layer = emitter->layers};
    float ahead = min_f(emitter->ahead + vec3_length(spout.velocity) * dt, MOST_LAYERS * spout.pitch);
    spout.layers = (int32_t)(ahead / spout.pitch);
    spout.ahead = emitter->ahead = max_f(ahead - spout.pitch * (float)spout.layers, 0);
    emitter->layers += (uint32_t)spout.layers;
    spout.axis = vec3_normalize_or(spout.velocity, vec3(0, -1, 0));
    vec3_tangents(spout.axis, &spout.sideways, &spout.across);
    if (carrier != NONE) {
        Vec3 arm = position_sub(spout.center, world->bodies.placements.data[carrier].center);
        spout.velocity = vec3_add(spout.velocity, vec3_add(frame.velocity, vec3_cross(frame.angular_velocity, arm)));
    }
    uint32_t before = particles.data->count;
    if (before < particles.max_count &&
        !particles_add(world, &particles, spout.points * spout.layers, spout_seed, &spout))
        return false;
    ((cn_Emitter*)part_data(world, part))->count += particles.data->count - before;
    return true;
}

static void grow_older(World* world, const GamePart* part, float dt) {
    Particles particles;
    if (!particles_of_part(world, part, &particles)) return;
    if (body_is_awake(world, particles.slot)) particles_recenter(world, &particles);
    float range = CN_PARTICLE_RANGE * particles.spacing;
    if (particles.lifetime == 0 && vec3_within(particles.data->low, range) && vec3_within(particles.data->high, range))
        return;
    for (int32_t i = 0; i < (int32_t)particles.data->count; i++) {
        StoredParticle* particle = particle_at(&particles, i);
        if (particles.lifetime > 0) particle->age += dt;
        if ((particles.lifetime > 0 && particle->age >= particles.lifetime) || !vec3_within(particle->position, range))
            particle_mark(particle);
    }
    particles_sweep(world, &particles);
}

bool particles_turn_over(World* world) {
    if (world->parts.list.count == 0) return true;
    if (!parts_make_batches(world)) return false;
    float dt = world->dt * (float)world->collision_steps;
    static const uint32_t ORDER[] = {CN_PART_LIQUID, CN_PART_GRAINS, CN_PART_DRAIN, CN_PART_EMITTER};
    for (size_t k = 0; k < sizeof ORDER / sizeof *ORDER; k++) {
        PartBatch batch = parts_of_kind(world, ORDER[k]);
        for (int32_t i = 0; i < batch.count; i++) {
            const GamePart* part = part_in(world, batch, i);
            if (part_is_particles(part)) grow_older(world, part, dt);
            if (ORDER[k] == CN_PART_DRAIN) drain(world, part, dt);
            if (ORDER[k] == CN_PART_EMITTER && !emit(world, part, dt)) return false;
        }
    }
    return true;
}

// A drain is its box. An emitter is the rim of its spout, and a line as long as a tenth of a second's travel.
static void draw(Pen* pen, const World* world, const GamePart* part, Position origin) {
    Particles particles;
    BodyState frame;
    int32_t carrier;
    if (!find_hosts(world, part, &particles, &frame, &carrier)) return;
    if (part->head.kind == CN_PART_DRAIN) {
        const cn_DrainDef* def = part_data(world, part);
        pen_set(pen, vec3d_sub(in_world(&frame, def->position), origin), quat_mul(frame.rotation, def->rotation),
                FLOW_COLOR);
        pen_box(pen, vec3_neg(def->half_extents), def->half_extents);
        return;
    }
    const cn_EmitterDef* def = part_data(world, part);
    pen_set(pen, vec3d_sub(in_world(&frame, def->position), origin), frame.rotation, FLOW_COLOR);
    pen_line(pen, vec3(0, 0, 0), vec3_scale(def->velocity, 0.1F));
    Vec3 axes[2];
    vec3_tangents(vec3_normalize_or(def->velocity, vec3(0, -1, 0)), &axes[0], &axes[1]);
    float radius = max_f(def->radius, 0.5F * particles.spacing);
    Vec3 ends[2] = {0};
    for (int32_t i = 0; i <= RIM_LINES; i++) {
        SinCos turn = trig_sin_cos(2 * PI * i / RIM_LINES);
        ends[i & 1] = vec3_add_scaled(vec3_scale(axes[0], radius * (float)turn.cos), axes[1], radius * (float)turn.sin);
        if (i > 0) pen_line(pen, ends[0], ends[1]);
    }
}

#define FLOW_KIND(def_schema, data_schema)                                                                             \
    {                                                                                                                  \
        .create = create, .command = command, .check = check, .switched = wake, .draw = draw,                          \
        .def = {.head = &(def_schema)}, .data = {.head = &(data_schema)}, .settings = {.head = &(def_schema)},         \
        .set_command = CN_FLOW_COMMAND_SET                                                                             \
    }

const PartKind EMITTER_KIND = FLOW_KIND(EMITTER_DEF_SCHEMA, EMITTER_SCHEMA);
const PartKind DRAIN_KIND = FLOW_KIND(DRAIN_DEF_SCHEMA, DRAIN_SCHEMA);

// Draws a force: its region, and arrows, a surface or springs.
#define CN_OPTIMIZE_FOR_SIZE

#include "parts/forces/sea.h"
#include "query/debug_lines.h"

// The number of arrows, or of surface lines, along each side of the drawn region. It affects only debug lines.
#define ARROWS 4

// In metres. An unbounded field is drawn as a region of this half width. It affects only debug lines.
#define OPEN_REACH 5

static const Vec3 FIELD_COLOR = {1, 0.3F, 0.8F};
static const Vec3 WATER_COLOR = {0.2F, 0.6F, 1};

// A region is a rounded box, which is drawn as a box with a ball at each corner.
static void draw_region(Pen* pen, const cn_ForceDef* def) {
    Vec3 half = def->half_extents;
    pen_box(pen, vec3_neg(half), half);
    Position center = pen->origin;
    uint32_t flat = (half.x == 0) | (half.y == 0) << 1 | (half.z == 0) << 2;
    for (uint32_t bits = 0; def->region_radius > 0 && bits < 8; bits++) {
        if (bits & flat) continue;
        Vec3 corner = vec3_mul(half, vec3(bits & 1 ? 1 : -1, bits & 2 ? 1 : -1, bits & 4 ? 1 : -1));
        pen->origin = position_add(center, mat3_mul(&pen->rotation, corner));
        shape_draw(pen, &(Shape){.kind = SHAPE_SPHERE, .radius = def->region_radius}, 0);
    }
}

static void draw_arrow(Pen* pen, Vec3 from, Vec3 along) {
    Vec3 sides[2];
    vec3_tangents(vec3_normalize_or(along, vec3(0, 1, 0)), &sides[0], &sides[1]);
    Vec3 tip = vec3_add(from, along);
    Vec3 neck = vec3_add_scaled(from, along, 0.7F);
    pen_line(pen, from, tip);
    for (int32_t i = 0; i < 2; i++) pen_line(pen, tip, vec3_add_scaled(neck, sides[i], 0.15F * vec3_length(along)));
}

static float grid_place(int32_t i) {
    return (float)(2 * (i % ARROWS) + 1) / ARROWS - 1;
}

// The longest arrow is where the field is at its full strength.
static void draw_arrows(Pen* pen, const ForceField* field, Vec3 half) {
    const cn_ForceDef* def = field->def;
    bool flows = def->type >= CN_FORCE_TYPE_DRAG;
    double full = vec3d_length(flows ? field->velocity : vec3d(def->strength, def->pull, def->lift));
    double length = min_f(half.x, min_f(half.y, half.z)) / 2;
    for (int32_t i = 0; full > 0 && i < ARROWS * ARROWS * ARROWS; i++) {
        Vec3 local = vec3_mul(half, vec3(grid_place(i), grid_place(i / ARROWS), grid_place(i / ARROWS / ARROWS)));
        Vec3d offset = mat3_mul_wide(&field->axes, vec3_widen(local));
        if (!field_contains(field, offset, 0) ||
            (def->type == CN_FORCE_TYPE_WATER && vec3d_dot(offset, field->up) > field->level))
            continue;
        Vec3d push = flows ? vec3d_scale(field->velocity, field_falloff(field, vec3d_length(offset)))
                           : field_force(field, offset, 0);
        draw_arrow(pen, vec3d_round(offset), vec3d_round(vec3d_scale(push, length / full)));
    }
}

static void draw_surface(Pen* pen, const ForceField* field, float reach) {
    Vec3 sides[2];
    vec3_tangents(vec3d_round(field->up), &sides[0], &sides[1]);
    for (int32_t i = 0; i < 2 * ARROWS; i++) {
        Vec3 middle = vec3_scale(sides[i / ARROWS], reach * grid_place(i));
        Vec3 along = vec3_scale(sides[1 - i / ARROWS], reach);
        pen_line(pen, vec3_sub(middle, along), vec3_add(middle, along));
    }
}

static void draw_spring(Pen* pen, const World* world, const ForceField* field, int32_t slot) {
    if (!field_accepts(world, field, slot) || !world->bodies.records.data[slot].options.enabled ||
        !field_contains(field, vec3d_sub(world->bodies.placements.data[slot].center, field->position), 0))
        return;
    const BodyState* state = &world->bodies.states.data[slot];
    pen_line(pen, vec3(0, 0, 0),
             vec3_add(position_sub(state->position, field->position), quat_rotate(state->rotation, field->def->point)));
}

void field_draw(Pen* pen, const World* world, const GamePart* part, Position origin) {
    ForceField field = field_of(world, part, 0);
    const cn_ForceDef* def = field.def;
    if (def->type == CN_FORCE_TYPE_WATER && !field.bounded)
        field.up = sea_of(world, &field, gravity_fields(world), 0).up;
    Vec3 color = def->type == CN_FORCE_TYPE_WATER ? WATER_COLOR : FIELD_COLOR;
    pen_set(pen, vec3d_sub(field.position, origin), field.rotation, color);
    draw_region(pen, def);
    pen_set(pen, vec3d_sub(field.position, origin), QUAT_IDENTITY, color);
    if (def->type == CN_FORCE_TYPE_SPRING) {
        for (int32_t i = 0; i < field.id_count; i++)
            draw_spring(pen, world, &field, id_map_find(&world->bodies.ids, field.ids[i]));
        for (int32_t slot = 0; !def->listed && slot < world->bodies.slots.used; slot++) {
            if (world->bodies.records.data[slot].id != 0) draw_spring(pen, world, &field, slot);
        }
        return;
    }
    float reach = field.bounded                       ? def->region_radius
                  : def->falloff == CN_FALLOFF_NONE   ? OPEN_REACH * world->settings.length_unit
                  : def->falloff == CN_FALLOFF_LINEAR ? def->radius
                                                      : 2 * def->radius;
    draw_arrows(pen, &field, vec3_add(def->half_extents, vec3(reach, reach, reach)));
    if (def->type == CN_FORCE_TYPE_WATER && !field.bounded) draw_surface(pen, &field, reach);
}

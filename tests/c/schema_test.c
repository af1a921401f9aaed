// The tables of c/schema against their structs, and what a refusal says.
#include <stdio.h>

#include "schema/fields.h"
#include "state/container.h"
#include "support/harness.h"
#include "support/scene.h"

// Those that have a row for every member.
static const Schema* const WHOLE[] = {
    &MATERIAL_SCHEMA,
    &WORLD_DEF_SCHEMA,
    &BODY_OPTIONS_SCHEMA,
    &BODY_DEF_SCHEMA,
    &SPRING_SCHEMA,
    &AXIS_DEF_SCHEMA,
    &PULL_SCHEMA,
    &JOINT_OPTIONS_SCHEMA,
    &FORCE_DEF_SCHEMA,
    &EXPLOSION_DEF_SCHEMA,
    &GRAB_DEF_SCHEMA,
    &CHARACTER_OPTIONS_SCHEMA,
    &CHARACTER_DEF_SCHEMA,
    &TIRE_SCHEMA,
    &ENGINE_SCHEMA,
    &GEARBOX_SCHEMA,
    &VEHICLE_OPTIONS_SCHEMA,
    &WHEEL_DEF_SCHEMA,
    &VEHICLE_DEF_SCHEMA,
    &VEHICLE_INPUTS_SCHEMA,
    &BONE_DEF_SCHEMA,
    &RAGDOLL_DEF_SCHEMA,
    &RAGDOLL_STRENGTH_SCHEMA,
    &PARTICIPANT_DEF_SCHEMA,
    &ACCELEROMETER_DEF_SCHEMA,
    &FRACTURE_DEF_SCHEMA,
    &BREAKABLE_DEF_SCHEMA,
    &ROTOR_DEF_SCHEMA,
    &WING_DEF_SCHEMA,
    &ROPE_OPTIONS_SCHEMA,
    &ROPE_DEF_SCHEMA,
    &CLOTH_OPTIONS_SCHEMA,
    &CLOTH_DEF_SCHEMA,
    &SOFT_BODY_OPTIONS_SCHEMA,
    &SOFT_BODY_DEF_SCHEMA,
    &PIN_DEF_SCHEMA,
    &LIQUID_OPTIONS_SCHEMA,
    &GRAINS_OPTIONS_SCHEMA,
    &EMITTER_DEF_SCHEMA,
    &DRAIN_DEF_SCHEMA,
};

#define WHOLE_COUNT ((int32_t)(sizeof WHOLE / sizeof(void*)))
#define MOST_BYTES 512

// So a member cannot be added without a row, nor leave padding that a later one could hide in.
TEST(the_rows_of_a_table_cover_each_byte_of_its_struct_once) {
    for (int32_t i = 0; i < WHOLE_COUNT; i++) {
        uint8_t rows[MOST_BYTES] = {0};
        for (const Field* field = WHOLE[i]->fields; field < WHOLE[i]->fields + WHOLE[i]->field_count; field++) {
            for (int32_t at = field->offset; at < field->offset + field->size; at++) rows[at]++;
        }
        for (int32_t at = 0; at < WHOLE[i]->size; at++) {
            describe_case("byte %d of the struct that begins with %s", at, WHOLE[i]->fields->name);
            CHECK_EQUAL(rows[at], 1);
        }
    }
}

TEST(structs_have_grown_only_by_whole_steps_after_their_first_members) {
    for (int32_t i = 0; i < STRUCT_COUNT && FIRST_SIZES.of[i] != 0; i++) {
        describe_case("struct %d", i);
        CHECK(cn_sizes()[i] >= FIRST_SIZES.of[i] && (cn_sizes()[i] - FIRST_SIZES.of[i]) % GROWTH_STEP == 0);
    }
    for (int32_t i = 0; i < WHOLE_COUNT; i++) {
        const Schema* schema = WHOLE[i];
        if (schema->additions == 0) continue;
        describe_case("the struct that begins with %s", schema->fields->name);
        Schema first = *schema;
        first.size = schema->additions;
        first.id = STRUCT_FIXED;
        CHECK_EQUAL(schema_size(&first, &FIRST_SIZES), FIRST_SIZES.of[schema->id]);
    }
}

static bool error_is(const char* field, const char* reason) {
    const cn_Error* error = cn_last_error();
    if (strcmp(error->field, field) == 0 && strstr(error->reason, reason) != NULL) return true;
    return printf("the error is: %s %s\n", error->field, error->reason) < 0;
}

typedef struct Subject {
    cn_World* world;
    cn_Shape* shape;
    cn_BodyId body;
} Subject;

typedef cn_Result Call(const Subject* subject, const void* def);

static cn_Result make_world(const Subject* subject, const void* def) {
    (void)subject;
    return cn_world_create(def, &(cn_World*){NULL});
}

static cn_Result make_body(const Subject* subject, const void* def) {
    return cn_body_create(subject->world, subject->shape, def, &(cn_BodyId){0});
}

static cn_Result set_body(const Subject* subject, const void* options) {
    return cn_body_set_options(subject->world, subject->body, options);
}

static cn_Result set_joint(const Subject* subject, const void* options) {
    return cn_joint_set_options(subject->world, 1, options);
}

static cn_Result set_axis(const Subject* subject, const void* def) {
    return cn_joint_set_axis(subject->world, 1, def);
}

static cn_Result make_character(const Subject* subject, const void* def) {
    return cn_part_create(subject->world, CN_PART_CHARACTER, def, sizeof(cn_CharacterDef), &(cn_PartId){0});
}

static cn_Result make_force(const Subject* subject, const void* def) {
    return cn_part_create(subject->world, CN_PART_FORCE, def, sizeof(cn_ForceDef), &(cn_PartId){0});
}

static cn_Result make_grab(const Subject* subject, const void* def) {
    return cn_part_create(subject->world, CN_PART_GRAB, def, sizeof(cn_GrabDef), &(cn_PartId){0});
}

static cn_Result make_ragdoll(const Subject* subject, const void* def) {
    return cn_part_create(subject->world, CN_PART_RAGDOLL, def, sizeof(cn_RagdollDef), &(cn_PartId){0});
}

// Gives how many floats it has spoilt, each in turn, in the struct of `schema` that lies `at` bytes into that of
// `whole`. NOLINTNEXTLINE(misc-no-recursion): it goes as deep as structs nest
static int32_t spoil_each(const Subject* subject, Call* call, const Schema* whole, const Schema* schema, size_t at,
                          const char* prefix) {
    int32_t count = 0;
    for (const Field* field = schema->fields; field < schema->fields + schema->field_count; field++) {
        char name[sizeof cn_last_error()->field];
        const char* end = field->rule == RULE_NESTED                               ? "."
                          : field->rule < RULE_ROTATION && field_count(field) == 3 ? ".z"
                                                                                   : "";
        REQUIRE(snprintf(name, sizeof name, "%s%s%s", prefix, field->name, end) > 0);
        if (field->rule == RULE_NESTED)
            count += spoil_each(subject, call, whole, field->schema, at + field->offset, name);
        if (field->type > TYPE_F64) continue;
        double def[MOST_BYTES / sizeof(double)];
        schema_defaults(whole, 1, def);
        field_set(field, (char*)def + at, field_count(field) - 1, NAN);
        describe_case("%s", name);
        CHECK_EQUAL(call(subject, def), CN_INVALID_ARGUMENT);
        CHECK(error_is(name, field->rule < RULE_ROTATION ? "out of range" : "finite"));
        count++;
    }
    return count;
}

static Subject begin(void) {
    Subject subject = {.world = scene_world(1)};
    REQUIRE(cn_shape_sphere(1, &subject.shape) == CN_OK);
    cn_BodyDef body = scene_body_at(subject.world, 0, 0, 0);
    REQUIRE(cn_body_create(subject.world, subject.shape, &body, &subject.body) == CN_OK);
    cn_JointDef joint;
    REQUIRE(cn_joint_defaults(subject.world, CN_JOINT_SLIDER, subject.body, 0, &joint) == CN_OK);
    REQUIRE(cn_joint_create(subject.world, &joint, &(cn_JointId){0}) == CN_OK);
    return subject;
}

static void end(const Subject* subject) {
    cn_shape_release(subject->shape);
    cn_world_destroy(subject->world);
}

TEST(a_refusal_names_whichever_member_is_not_a_number) {
    const struct {
        const Schema* schema;
        Call* call;
    } calls[] = {
        {&WORLD_DEF_SCHEMA, make_world},    {&BODY_DEF_SCHEMA, make_body}, {&BODY_OPTIONS_SCHEMA, set_body},
        {&JOINT_OPTIONS_SCHEMA, set_joint}, {&AXIS_DEF_SCHEMA, set_axis},  {&CHARACTER_DEF_SCHEMA, make_character},
        {&FORCE_DEF_SCHEMA, make_force},    {&GRAB_DEF_SCHEMA, make_grab}, {&RAGDOLL_DEF_SCHEMA, make_ragdoll}};
    Subject subject = begin();
    for (int32_t i = 0; i < COUNT_OF(calls); i++)
        CHECK(spoil_each(&subject, calls[i].call, calls[i].schema, calls[i].schema, 0, "") > 5);
    end(&subject);
}

TEST(a_refusal_gives_the_value_and_the_range) {
    Subject subject = begin();
    cn_BodyDef def = scene_body_at(subject.world, 0, 0, 0);
    def.options.layer = 40;
    CHECK(make_body(&subject, &def) == CN_INVALID_ARGUMENT && error_is("options.layer", "out of range"));
    const cn_Error* error = cn_last_error();
    CHECK(error->value == 40 && error->min == 0 && error->max == CN_LAYER_COUNT - 1);

    CHECK(cn_world_set_bodies_collide(subject.world, 1, 1, false) == CN_INVALID_ARGUMENT && error_is("a", "different"));
    CHECK(error->value == 0 && error->min == 0 && error->max == 0);
    end(&subject);
}

#define CHECK_REFUSED(call, field, reason) CHECK((call) == CN_INVALID_ARGUMENT && error_is(field, reason))

TEST(a_maker_of_shapes_names_what_it_refuses) {
    cn_Shape* ball = NULL;
    cn_Shape* shape = NULL;
    REQUIRE(cn_shape_sphere(1000, &ball) == CN_OK);
    CHECK_REFUSED(cn_shape_sphere(NAN, &shape), "radius", "range");
    CHECK_REFUSED(cn_shape_box(1, 0, 1, 0, &shape), "hy", "range");
    CHECK_REFUSED(cn_shape_box(1, 2, 3, 1.5F, &shape), "round", "range");
    CHECK(cn_last_error()->max == 1);
    CHECK_REFUSED(cn_shape_capsule(-1, 1, &shape), "half", "range");
    CHECK_REFUSED(cn_shape_cone(1, 1, -1, &shape), "top_radius", "range");
    CHECK_REFUSED(cn_shape_ellipsoid(1, 1, 0, &shape), "rz", "range");
    CHECK_REFUSED(cn_shape_scaled(ball, 1, 0, 1, &shape), "sy", "range");
    CHECK_REFUSED(cn_shape_scaled(ball, 1, 1e9F, 2, &shape), "shape", "too large");

    const float points[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, INFINITY, 1};
    CHECK_REFUSED(cn_shape_hull(points, 4, 0, &shape), "points[10]", "range");
    const uint32_t corners[] = {0, 1, 3};
    cn_MeshDef mesh = {.vertices = points, .vertex_count = 4, .indices = corners, .triangle_count = 1};
    CHECK_REFUSED(cn_shape_mesh(&mesh, &shape), "vertices[10]", "range");
    mesh.vertex_count = 3;
    CHECK_REFUSED(cn_shape_mesh(&mesh, &shape), "indices[2]", "no vertex");
    cn_HeightFieldDef field = {.heights = points, .columns = 2, .rows = 1, .scale = {1, 1, 1}};
    CHECK_REFUSED(cn_shape_height_field(&field, &shape), "rows", "range");

    const cn_ChildDef children[] = {{.shape = ball, .rotation = {0, 0, 0, 1}}, {.shape = ball}};
    CHECK_REFUSED(cn_shape_compound(children, 2, &shape), "children[1].rotation", "zero");
    cn_shape_release(ball);
}

TEST(a_refusal_names_loose_arguments_items_of_lists_and_members_that_disagree) {
    Subject subject = begin();
    cn_World* world = subject.world;
    CHECK_REFUSED(cn_world_step(world, -1, 1), "dt", "range");
    CHECK_REFUSED(cn_world_step(world, 1, 0), "collision_steps", "range");
    CHECK_REFUSED(cn_world_resume(world), "world", "paused");
    CHECK_REFUSED(cn_world_set_gravity(world, 0, NAN, 0), "y", "range");
    CHECK_REFUSED(cn_body_apply_force(world, 1, 0, 0, 0, &(cn_Position){2e12, 0, 0}), "point.x", "range");
    CHECK_REFUSED(cn_body_set_transform(world, 1, NULL, &(cn_Quat){0}), "rotation", "zeros");
    CHECK_REFUSED(cn_part_create(world, CN_PART_GRAB, NULL, 0, &(cn_PartId){0}), "size", "range");
    cn_Ray rays[13] = {[12] = {.travel = {0, 0, INFINITY}}};
    CHECK_REFUSED(cn_world_cast_rays(world, rays, 13, NULL, NULL), "rays[12].travel.z", "range");

    CHECK_REFUSED(cn_world_step_only(world, &(cn_Thing){1, 1}, 1, 1, 1), "thing", "not both");
    CHECK_REFUSED(cn_joints_apply_efforts(world, &(cn_Effort){1, CN_AXIS_COUNT, 0}, 1), "efforts[0].axis", "range");
    cn_AccelerometerDef meter = {{0, 0, NAN}, 1};
    CHECK_REFUSED(cn_part_create(world, CN_PART_ACCELEROMETER, &meter, sizeof meter, &(cn_PartId){0}), "position.z",
                  "range");
    cn_ParticipantDef nameless = {0};
    CHECK_REFUSED(cn_part_create(world, CN_PART_PARTICIPANT, &nameless, sizeof nameless, &(cn_PartId){0}), "def",
                  "name");

    cn_AxisDef axes[] = {{.axis = CN_AXIS_X}, {.axis = CN_AXIS_X, .min = 1}};
    cn_JointDef joint;
    REQUIRE(cn_joint_defaults(world, CN_JOINT_SLIDER, 1, 0, &joint) == CN_OK);
    joint.axes = axes;
    joint.axis_count = 2;
    CHECK_REFUSED(cn_joint_create(world, &joint, &(cn_JointId){0}), "axes[1].min", "at most max");

    struct {
        cn_VehicleDef def;
        cn_WheelDef wheels[CN_USUAL_WHEELS];
    } car = {.def = {.chassis = 1}};
    REQUIRE(cn_vehicle_defaults(world, &car.def) == CN_OK);
    car.wheels[2].radius = 0;
    CHECK_REFUSED(cn_part_create(world, CN_PART_VEHICLE, &car, sizeof car, &(cn_PartId){0}), "wheels[2].radius",
                  "range");
    car.def.options.engine.curve[11] = 2;
    CHECK_REFUSED(cn_part_create(world, CN_PART_VEHICLE, &car, sizeof car, &(cn_PartId){0}), "options.engine.curve[11]",
                  "range");
    end(&subject);
}

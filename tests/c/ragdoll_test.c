#include <string.h>

#include "support/harness.h"
#include "support/random.h"
#include "support/scene.h"

#define BONES 3

typedef struct Puppet {
    cn_RagdollDef def;
    cn_BoneDef bones[BONES];
    cn_BonePose pose[BONES];
} Puppet;

// Two fingers that overlap, on a palm.
static Puppet make_puppet(const cn_World* world) {
    Puppet puppet;
    cn_ragdoll_defaults(world, &puppet.def);
    puppet.def.bone_count = BONES;
    puppet.def.has_pose = 1;
    puppet.def.strength = 1;
    for (int32_t i = 0; i < BONES; i++) {
        puppet.bones[i] = (cn_BoneDef){.to = {(float)i, 1, 0},
                                       .axis = {0, 0, 1},
                                       .rotation = QUAT_IDENTITY,
                                       .radius = 0.1F,
                                       .swing = 2,
                                       .min = -1,
                                       .max = 1,
                                       .parent = i == 0 ? CN_NO_INDEX : 0,
                                       .hinge = i == 2};
        puppet.pose[i] = (cn_BonePose){{0, 0.2, 0}, {0, 0.1 * i, 0, 1}};
    }
    return puppet;
}

static void step(cn_World* world, int32_t count) {
    for (int32_t i = 0; i < count; i++) REQUIRE(cn_world_step(world, 1.0F / 60, 1) == CN_OK);
}

static void damage(Random* random, void* bytes, size_t size) {
    static const float VALUES[] = {0, -1, 1, 3, 1e-40F, 1e-18F, 1e-6F, 1e4F, 2e8F, -1e9F, 1e30F, INFINITY, NAN};
    size_t word = (size_t)random_below(random, (int32_t)(size / sizeof(float)));
    memcpy((char*)bytes + word * sizeof(float), &VALUES[random_below(random, COUNT_OF(VALUES))], sizeof(float));
}

TEST(a_damaged_def_or_command_is_refused_whole_or_else_is_safe_to_step) {
    int32_t made = 0;
    for (int32_t seed = 0; seed < 600; seed++) {
        describe_case("seed %d", seed);
        Random random = {.state = (uint64_t)seed};
        cn_World* world = scene_world(1);
        scene_add_ground(world);
        uint64_t before = scene_hash(world);
        Puppet puppet = make_puppet(world);
        damage(&random, &puppet, sizeof puppet);
        cn_PartId id = 0;
        if (cn_part_create(world, CN_PART_RAGDOLL, &puppet, sizeof puppet, &id) != CN_OK) {
            CHECK(scene_hash(world) == before);
            cn_world_destroy(world);
            continue;
        }
        made++;
        static const uint32_t SIZES[] = {sizeof puppet.pose, sizeof puppet.pose, sizeof(cn_BonePose), 12, 8, 0};
        for (uint32_t command = 0; command < (uint32_t)COUNT_OF(SIZES); command++) {
            before = scene_hash(world);
            damage(&random, puppet.pose, command < 2 ? sizeof puppet.pose : 8);
            if (cn_part_command(world, id, command, puppet.pose, SIZES[command]) != CN_OK)
                CHECK(scene_hash(world) == before);
            step(world, 1);
        }
        REQUIRE(cn_ragdoll_read_pose(world, id, 1, puppet.pose) == CN_OK);
        for (int32_t i = 0; i < BONES; i++) CHECK(isfinite(puppet.pose[i].position.y + puppet.pose[i].rotation[3]));
        cn_world_destroy(world);
    }
    CHECK(made > 100 && made < 500);
}

TEST(a_def_of_any_other_size_is_refused) {
    cn_World* world = scene_world(1);
    Puppet puppet = make_puppet(world);
    cn_PartId id = 0;
    for (uint32_t size = 0; size < sizeof puppet; size++) {
        CHECK_EQUAL(cn_part_create(world, CN_PART_RAGDOLL, &puppet, size, &id), CN_INVALID_ARGUMENT);
    }
    CHECK_EQUAL(cn_ragdoll_read_pose(world, 1, 1, puppet.pose), CN_UNKNOWN_PART);
    cn_world_destroy(world);
}

TEST(running_out_of_memory_while_one_is_made_changes_nothing) {
    uint64_t expected = 0;
    for (int32_t allowed = -1;; allowed++) {
        describe_case("allocation %d", allowed);
        cn_World* world = scene_world(1);
        Puppet puppet = make_puppet(world);
        cn_PartId id = 0;
        if (allowed >= 0) fail_allocation_after(allowed);
        cn_Result result = cn_part_create(world, CN_PART_RAGDOLL, &puppet, sizeof puppet, &id);
        bool failed = stop_failing_allocations();
        CHECK_EQUAL(result, failed ? CN_OUT_OF_MEMORY : CN_OK);
        if (failed) REQUIRE(cn_part_create(world, CN_PART_RAGDOLL, &puppet, sizeof puppet, &id) == CN_OK);
        step(world, 3);
        if (allowed < 0) expected = scene_hash(world);
        CHECK(scene_hash(world) == expected);
        cn_world_destroy(world);
        if (allowed >= 0 && !failed) break;
    }
}

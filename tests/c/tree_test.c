#include "geometry/tree.h"
#include "support/harness.h"
#include "support/random.h"

#define MAX_ITEMS 2000

// A tree, and a plain list of what it should hold.
typedef struct Fixture {
    Allocator allocator;
    Tree tree;
    Box boxes[MAX_ITEMS];
    bool present[MAX_ITEMS];
} Fixture;

static Fixture fixture;

static void clear(void) {
    memory_free(fixture.tree.nodes.data);
    memory_free(fixture.tree.node_slots.free.data);
    memory_free(fixture.tree.places.data);
    memory_free(fixture.tree.entries.data);
    memset(&fixture, 0, sizeof fixture);
}

static Box cube_at(Vec3d center, double half) {
    return box_padded((Box){row_from_vec3(vec3d_round(center)), row_from_vec3(vec3d_round(center))}, (float)half);
}

static Box random_box(Random* random) {
    Vec3d center = vec3d_scale(random_in_cube(random), 20);
    return cube_at(center, random_scale(random, 0.05, 10));
}

// Inserts the item, or moves it.
static void put(int32_t item, Box box) {
    if (fixture.present[item]) {
        tree_move(&fixture.tree, item, &box);
    } else {
        REQUIRE(tree_reserve(&fixture.allocator, &fixture.tree, item + 1));
        tree_insert(&fixture.tree, item, &box);
    }
    fixture.boxes[item] = box;
    fixture.present[item] = true;
}

static void take(int32_t item) {
    if (fixture.present[item]) tree_remove(&fixture.tree, item);
    fixture.present[item] = false;
}

static void check_walk(Box query) {
    int32_t visits[MAX_ITEMS] = {0};
    TreeWalk walk;
    tree_walk_begin(&walk, &fixture.tree, &query);
    for (int32_t item = tree_walk_next(&walk); item != NONE; item = tree_walk_next(&walk)) visits[item]++;
    int32_t wrong = 0;
    for (int32_t item = 0; item < MAX_ITEMS; item++) {
        bool overlaps = fixture.present[item];
        for (int32_t k = 0; k < 3 && overlaps; k++) {
            overlaps = fixture.boxes[item].low[k] <= query.high[k] && fixture.boxes[item].high[k] >= query.low[k];
        }
        wrong += visits[item] != overlaps;
    }
    CHECK_EQUAL(wrong, 0);
}

// Measured by climbing from every item, not read from the nodes' own record.
static int32_t greatest_depth(void) {
    int32_t greatest = 0;
    for (int32_t item = 0; item < MAX_ITEMS; item++) {
        int32_t depth = 0;
        int32_t place = fixture.present[item] ? fixture.tree.places.data[item] : NONE;
        for (; place != NONE; place = fixture.tree.nodes.data[place / LANES].place) depth++;
        if (depth > greatest) greatest = depth;
    }
    return greatest;
}

static void check_tree(Random* random) {
    tree_refit(&fixture.tree);
    CHECK_AT_MOST(greatest_depth(), TREE_MAX_HEIGHT);
    check_walk(cube_at(vec3d(0, 0, 0), 2 * CN_MAX_COORDINATE));
    check_walk(random_box(random));
    for (int32_t i = 0; i < 4; i++) check_walk(fixture.boxes[random_below(random, MAX_ITEMS)]);
}

TEST(walks_match_brute_force_through_random_changes) {
    Random random = {.state = 1};
    for (int32_t items = 2; items <= MAX_ITEMS; items *= 10) {
        for (int32_t round = 0; round < 200; round++) {
            describe_case("%d items, round %d", items, round);
            double removal_share = round % 40 < 25 ? 0.2 : 0.95;
            for (int32_t changes = (int32_t)random_scale(&random, 1, items); changes > 0; changes--) {
                int32_t item = random_below(&random, items);
                if (random_chance(&random, removal_share)) {
                    take(item);
                } else {
                    put(item, random_box(&random));
                }
            }
            if (random_chance(&random, 0.3)) tree_rebuild(&fixture.tree, random_chance(&random, 0.2));
            check_tree(&random);
        }
        clear();
    }
}

static Box awkward_box(int32_t pattern, int32_t item) {
    double growth = pow(2, item % 140 - 100);
    int32_t axis = item / 140 % 3;
    switch (pattern) {
    case 0: // In order along a line.
        return cube_at(vec3d(item, 0, 0), 0.6);
    case 1: // All in one place.
        return cube_at(vec3d(1, 2, 3), 1);
    case 2: // Each twice as far out as the last.
        return cube_at(vec3d_scale(vec3d(axis == 0, axis == 1, axis == 2), growth), growth / 8);
    default: // Each around the last.
        return cube_at(vec3d(0, 0, 0), growth);
    }
}

TEST(sorted_coincident_exponential_and_nested_boxes_keep_the_tree_shallow) {
    Random random = {.state = 2};
    for (int32_t pattern = 0; pattern < 4; pattern++) {
        for (int32_t rebuild_every = 1; rebuild_every <= 10000; rebuild_every *= 100) {
            describe_case("pattern %d, rebuilt every %d", pattern, rebuild_every);
            for (int32_t item = 0; item < MAX_ITEMS; item++) {
                put(item, awkward_box(pattern, item));
                if (item % rebuild_every == 0) tree_rebuild(&fixture.tree, false);
                if (item % 100 == 99) check_tree(&random);
            }
            tree_rebuild(&fixture.tree, true);
            check_tree(&random);
            for (int32_t item = 0; item < MAX_ITEMS; item++) {
                take(item);
                if (item % 500 == 499) check_tree(&random);
            }
            CHECK_EQUAL(fixture.tree.item_count, 0);
            clear();
        }
    }
}

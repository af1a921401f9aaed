// Visits and rays, against looking at every triangle.
#include "support/harness.h"
#include "support/surfaces.h"

#define SCENES 60

static Soup soup;
static Triangle listed[SOUP_CAPACITY];

static Shape* random_cloud(Random* random, bool double_sided) {
    soup.count = 0;
    for (int32_t count = (int32_t)random_scale(random, 1, 1500); count > 0; count--) {
        Vec3d center = vec3d_scale(random_in_cube(random), 5);
        double size = random_scale(random, 0.05, 4);
        Vec3 p[3];
        for (int32_t k = 0; k < 3; k++) p[k] = vec3d_round(vec3d_add_scaled(center, random_in_cube(random), size));
        soup_add(&soup, p[0], p[1], p[2]);
    }
    return soup_mesh(&soup, double_sided);
}

// Clouds, tori and fields in turn, each plain and scaled.
static Shape* make_scene(int32_t scene, Random* random) {
    describe_case("scene %d", scene);
    *random = (Random){.state = (uint64_t)scene};
    if (scene % 3 == 1) soup_torus(&soup, random, 5 + scene / 2, 4 + scene / 4, vec3d(1, -2, scene), 0);
    Shape* shape = scene % 3 == 0   ? random_cloud(random, scene % 4 < 2)
                   : scene % 3 == 1 ? soup_mesh(&soup, scene % 4 < 2)
                                    : soup_field(&soup, random, 0.1);
    if (scene % 2) soup_scale(&soup, &shape, random_factors(random));
    return shape;
}

static bool exists(int32_t index) {
    return vec3d_length(soup_area(&soup, index)) > 0;
}

static Box box_of(int32_t index) {
    const Vec3* p = soup.corners[index];
    return (Box){row_from_vec3(vec3_min(p[0], vec3_min(p[1], p[2]))),
                 row_from_vec3(vec3_max(p[0], vec3_max(p[1], p[2])))};
}

static Vec3 near_soup(Random* random, double distance) {
    Vec3 corner = soup.corners[random_below(random, soup.count)][0];
    return vec3d_round(vec3d_add_scaled(vec3_widen(corner), random_in_cube(random), distance));
}

TEST(a_surface_shows_the_triangles_it_was_given_within_tight_bounds) {
    static Vec3 vertices[3 * SOUP_CAPACITY];
    static uint32_t indices[SOUP_CAPACITY][3];
    for (int32_t scene = 0; scene < SCENES; scene++) {
        Random random;
        Shape* shape = make_scene(scene, &random);
        list_triangles(shape, listed);
        uint32_t vertex_count;
        uint32_t triangle_count;
        cn_shape_triangle_counts(shape, &vertex_count, &triangle_count);
        cn_shape_triangles(shape, (float*)vertices, (uint32_t*)indices);
        Mat3 rotation = mat3_from_quat(random_quat(&random));
        Vec3 low;
        Vec3 high;
        shape_extent(shape, &rotation, &low, &high);
        Box tight = EMPTY_BOX;
        double farthest = 0;
        uint32_t drawn = 0;
        for (int32_t i = 0; i < soup.count; i++) {
            if (!CHECK_EQUAL(listed[i].index, exists(i) ? i : NONE) || !exists(i)) continue;
            for (int32_t k = 0; k < 3; k++) {
                Vec3 p = soup.corners[i][k];
                CHECK(vec3_is_zero(vec3_sub(listed[i].vertices[k], p)));
                CHECK(indices[drawn][k] < vertex_count && vec3_is_zero(vec3_sub(vertices[indices[drawn][k]], p)));
                F4 turned = row_from_vec3(mat3_mul(&rotation, p));
                CHECK(box_contains(&(Box){row_from_vec3(low), row_from_vec3(high)}, &(Box){turned, turned}));
                farthest = max_d(farthest, vec3d_length(vec3_widen(p)));
            }
            tight = box_union(tight, box_of(i));
            drawn++;
        }
        CHECK_EQUAL(triangle_count, drawn);
        cn_Bounds bounds;
        cn_shape_bounds(shape, &bounds);
        CHECK(vec3_is_zero(vec3_sub(vec3d_round(bounds.min), vec3_from_row(tight.low))));
        CHECK(vec3_is_zero(vec3_sub(vec3d_round(bounds.max), vec3_from_row(tight.high))));
        CHECK_NEAR(shape->core_radius, farthest, 1e-6 * farthest);
        CHECK_EQUAL(cn_shape_volume(shape), 0);
        cn_shape_release(shape);
    }
}

typedef struct Visits {
    int32_t counts[SOUP_CAPACITY];
    int32_t total, wanted;
    float limit;
} Visits;

static bool count_visit(void* context, const Triangle* triangle) {
    Visits* visits = context;
    visits->counts[triangle->index]++;
    return ++visits->total != visits->wanted;
}

static float count_swept(void* context, const Triangle* triangle) {
    count_visit(context, triangle);
    return ((Visits*)context)->limit;
}

static bool sweep_meets(Box moving, Vec3 travel, double limit, Box target) {
    double enter = 0;
    F4 speeds = row_from_vec3(travel);
    for (int32_t axis = 0; axis < 3; axis++) {
        double a = (double)target.low[axis] - moving.high[axis];
        double b = (double)target.high[axis] - moving.low[axis];
        if (speeds[axis] == 0 && (a > 0 || b < 0)) return false;
        if (speeds[axis] == 0) continue;
        enter = max_d(enter, min_d(a / speeds[axis], b / speeds[axis]));
        limit = min_d(limit, max_d(a / speeds[axis], b / speeds[axis]));
    }
    return enter <= limit;
}

// Each that is met within `needed` once, and none that is clearly not met within `allowed`.
static void check_visits(const Visits* visits, Box box, Vec3 travel, float needed, float allowed) {
    for (int32_t i = 0; i < soup.count; i++) {
        if (exists(i) && sweep_meets(box, travel, needed, box_of(i))) {
            CHECK_EQUAL(visits->counts[i], 1);
        } else if (!exists(i) || !sweep_meets(box_padded(box, 1e-3F), travel, allowed, box_of(i))) {
            CHECK_EQUAL(visits->counts[i], 0);
        }
    }
}

TEST(boxes_and_sweeps_visit_what_they_meet_and_stop_when_told) {
    for (int32_t scene = 0; scene < SCENES; scene++) {
        Random random;
        Shape* shape = make_scene(scene, &random);
        for (int32_t trial = 0; trial < 20; trial++) {
            // Some are points on a vertex, and some move along an axis.
            F4 center = row_from_vec3(near_soup(&random, trial % 4 ? 2 : 0));
            Box box = box_padded((Box){center, center}, trial % 4 ? (float)random_scale(&random, 0.01, 3) : 0);
            Vec3 travel = vec3d_round(vec3d_scale(random_in_cube(&random), 20));
            if (trial % 3 == 0) travel = vec3(-0.0F, 0, travel.z);

            Visits visits = {0};
            surface_visit_box(shape, &box, count_visit, &visits);
            check_visits(&visits, box, travel, 0, 0);
            int32_t total = visits.total;
            visits = (Visits){.wanted = 2};
            surface_visit_box(shape, &box, count_visit, &visits);
            CHECK_EQUAL(visits.total, total < 2 ? total : 2);

            visits = (Visits){.limit = trial % 2 ? 0.75F : 0.1F};
            surface_visit_swept(shape, &box, travel, 0.75F, count_swept, &visits);
            check_visits(&visits, box, travel, visits.limit, 0.75F);
            visits = (Visits){.limit = -1};
            surface_visit_swept(shape, &box, travel, 1, count_swept, &visits);
            CHECK_AT_MOST(visits.total, 1);
        }
        cn_shape_release(shape);
    }
}

// Meets each plane, and asks whether the point is on the inner side of each edge.
static int32_t nearest_hit(Vec3d origin, Vec3d travel, bool double_sided, double* fraction) {
    int32_t nearest = NONE;
    for (int32_t i = 0; i < soup.count; i++) {
        Vec3d normal = soup_area(&soup, i);
        double approach = vec3d_dot(normal, travel);
        if (approach == 0 || (approach > 0 && !double_sided)) continue;
        double t = vec3d_dot(normal, vec3d_sub(vec3_widen(soup.corners[i][0]), origin)) / approach;
        bool inside = t >= 0 && t < *fraction;
        for (int32_t k = 0; inside && k < 3; k++) {
            Vec3d tail = vec3_widen(soup.corners[i][k]);
            Vec3d edge = vec3d_sub(vec3_widen(soup.corners[i][(k + 1) % 3]), tail);
            inside = vec3d_dot(normal, vec3d_cross(edge, vec3d_sub(vec3d_add_scaled(origin, travel, t), tail))) >= 0;
        }
        if (!inside) continue;
        nearest = i;
        *fraction = t;
    }
    return nearest;
}

TEST(rays_find_the_nearest_triangle_that_faces_them) {
    int32_t hits = 0;
    for (int32_t scene = 0; scene < SCENES; scene++) {
        Random random;
        Shape* shape = make_scene(scene, &random);
        for (int32_t trial = 0; trial < 150; trial++) {
            Vec3 origin = near_soup(&random, 8);
            Vec3 travel = vec3_scale(vec3_sub(near_soup(&random, 0.5), origin), 2);
            if (trial % 5 == 0) travel = vec3(0, travel.y, 0);
            double fraction = 0.75;
            int32_t expected =
                nearest_hit(vec3_widen(origin), vec3_widen(travel), surface_is_double_sided(shape), &fraction);
            SurfaceHit hit;
            if (!CHECK_EQUAL(surface_ray_cast(shape, origin, travel, 0.75F, &hit), expected != NONE)) continue;
            if (expected == NONE) continue;
            hits++;
            Vec3d normal = vec3d_normalize(soup_area(&soup, expected));
            double approach = vec3d_dot(normal, vec3_widen(travel));
            CHECK_EQUAL(hit.triangle, expected);
            CHECK_NEAR(hit.fraction * approach, fraction * approach, 2e-5);
            CHECK_NEAR(vec3d_dot(vec3_widen(hit.normal), normal), approach < 0 ? 1 : -1, 1e-6);
            CHECK_EQUAL(hit.material, NONE);
        }
        cn_shape_release(shape);
    }
    CHECK(hits > 2000);
}

// At a corner, or as near to the edge after it as floats go.
static Vec3 edge_point(int32_t corner, double share) {
    Vec3d tail = vec3_widen(soup.corners[corner / 3][corner % 3]);
    Vec3d head = vec3_widen(soup.corners[corner / 3][(corner + 1) % 3]);
    return vec3d_round(vec3d_add_scaled(tail, vec3d_sub(head, tail), share));
}

TEST(no_ray_leaves_a_closed_mesh_by_an_edge_or_a_vertex) {
    for (int32_t scene = 0; scene < 16; scene++) {
        describe_case("scene %d", scene);
        Random random = {.state = (uint64_t)scene};
        Vec3d center = vec3d_scale(random_in_cube(&random), scene % 4 < 2 ? 0 : 3000);
        soup_torus(&soup, &random, 24, 12, center, 0);
        Shape* shape = soup_mesh(&soup, true);
        Vec3 scale = scene % 2 ? random_factors(&random) : vec3(1, 1, 1);
        soup_scale(&soup, &shape, scale);
        for (int32_t i = 0; i < 9 * soup.count; i++) {
            double angle = random_between(&random, 0, 2 * PI);
            Vec3 inside = vec3_mul(vec3d_round(vec3d_add(center, vec3d(3 * cos(angle), 0, 3 * sin(angle)))), scale);
            Vec3 target = edge_point(i / 3, i % 3 / 4.0);
            SurfaceHit hit;
            CHECK(surface_ray_cast(shape, inside, vec3_sub(target, inside), 1e4F, &hit));
        }
        cn_shape_release(shape);
    }
}

// Whole coordinates, so that the rays pass through the edges and vertices exactly.
TEST(no_ray_slips_through_a_grid_from_near_or_far) {
    enum {
        SIDE = 9
    };
    Random random = {.state = 7};
    float heights[SIDE * SIDE];
    for (int32_t i = 0; i < SIDE * SIDE; i++) heights[i] = (float)random_below(&random, 2);
    cn_HeightFieldDef def = {.heights = heights, .columns = SIDE, .rows = SIDE, .scale = {4, 2, 4}};
    Shape* shapes[2];
    REQUIRE(cn_shape_height_field(&def, &shapes[0]) == CN_OK);
    list_triangles(shapes[0], listed);
    soup.count = 0;
    for (const Triangle* t = listed; t->index != NONE; t++)
        soup_add(&soup, t->vertices[0], t->vertices[1], t->vertices[2]);
    shapes[1] = soup_mesh(&soup, false);
    for (int32_t i = 0; i < 6 * soup.count; i++) {
        Vec3 target = edge_point(i / 2, i % 2 / 2.0);
        for (int32_t k = 0; k < 54; k++) {
            describe_case("target %d, ray %d", i, k);
            float distances[] = {3, 1000, 3000000};
            Vec3 up = vec3_scale(vec3((float)(k % 3 - 1), 3, (float)(k / 3 % 3 - 1)), distances[k / 9 % 3]);
            SurfaceHit hit;
            if (CHECK(surface_ray_cast(shapes[k / 27], vec3_add(target, up), vec3_scale(up, -2), 1, &hit))) {
                CHECK_EQUAL(hit.fraction, 0.5);
            }
        }
    }
    cn_shape_release(shapes[0]);
    cn_shape_release(shapes[1]);
}

TEST(a_mesh_that_splits_badly_is_searched_whole) {
    // Sizes in geometric progression, and then one triangle over and over.
    soup.count = 0;
    for (int32_t i = 0; i < SOUP_CAPACITY; i++) {
        float x = i < 2000 ? (float)(1e9 * pow(0.975, i)) : -1;
        soup_add(&soup, vec3(x, 0, 0), vec3(0.99F * x, 0, 0), vec3(x, 0, 0.01F * x));
    }
    Shape* shape = soup_mesh(&soup, true);
    list_triangles(shape, listed);
    for (int32_t i = 0; i < soup.count; i++) {
        float x = soup.corners[i][0].x;
        SurfaceHit hit;
        CHECK_EQUAL(listed[i].index, i);
        if (CHECK(surface_ray_cast(shape, vec3(0.998F * x, x, 0.002F * x), vec3(0, -2 * x, 0), 1, &hit))) {
            CHECK_EQUAL(hit.triangle, i < 2000 ? i : 2000);
        }
    }
    cn_shape_release(shape);
}

// Sizes in geometric progression need more nodes than a tree starts with. The leak checker sees what a failure leaves.
TEST(a_tree_that_runs_out_of_memory_as_it_grows_says_so) {
    soup.count = 0;
    for (float x = 1e9F; soup.count < 100; x *= 0.75F)
        soup_add(&soup, vec3(x, 0, 0), vec3(0.99F * x, 0, 0), vec3(x, 0, 0.01F * x));
    cn_MeshDef def = {.vertices = &soup.corners[0][0].x, .vertex_count = 3 * soup.count, .triangle_count = soup.count};
    Shape* shape = NULL;
    for (int32_t allowed = 0; shape == NULL; allowed++) {
        fail_allocation_after(allowed);
        cn_Result result = cn_shape_mesh(&def, &shape);
        CHECK_EQUAL(result, stop_failing_allocations() ? CN_OUT_OF_MEMORY : CN_OK);
    }
    cn_shape_release(shape);
}

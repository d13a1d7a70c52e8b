/* The cells that an index lists for debug drawing. */
#include "support/scenes.h"

enum { CUBES = 1000, MOST_CELLS = 4 * CUBES };

static bool cell_holds(const pcz_cell *cell, pcz_vec3 point) {
    const pcz_vec3 offset = v3_sub(point, cell->solid.origin);
    return fabs(offset.x) <= cell->solid.x.x && fabs(offset.y) <= cell->solid.y.y &&
           fabs(offset.z) <= cell->solid.z.z;
}

static pcz_vec3 grid_point(int index) {
    const int row = index / 10 % 10, layer = index / 100;
    return v3(100 + index % 10, row, layer);
}

static void check_cells(fixture *f, const char *type) {
    static pcz_cell cells[MOST_CELLS];
    const pcz_zone zone = add_zone(f, (pcz_zone_desc){.type = type});
    uint32_t count = 1;
    update(f);
    assert_ok(f, pcz_zone_cells(f->world, zone, cells, MOST_CELLS, &count));
    assert_int_equal(count, 0);

    for (int i = 0; i < CUBES; i++) {
        add_cube(f, zone, grid_point(i));
    }
    update(f);
    assert_ok(f, pcz_zone_cells(f->world, zone, cells, MOST_CELLS, &count));
    assert_in_range(count, 2, MOST_CELLS);
    uint32_t inner_cells = 0;
    for (uint32_t i = 0; i < count; i++) {
        inner_cells += cells[i].depth > 0;
    }
    assert_in_range(inner_cells, 1, count - 1);
    for (int i = 0; i < CUBES; i++) {
        bool held = false;
        for (uint32_t j = 0; !held && j < count; j++) {
            held = cells[j].depth == 0 && cell_holds(&cells[j], grid_point(i));
        }
        assert_true(held);
    }
}

ONE_WORLD_TEST(the_outermost_cells_of_an_octree_hold_every_object) {
    check_cells(f, "octree");
}

ONE_WORLD_TEST(the_outermost_cells_of_a_bsp_tree_hold_every_object) {
    check_cells(f, "bsp");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(the_outermost_cells_of_an_octree_hold_every_object),
        world_test(the_outermost_cells_of_a_bsp_tree_hold_every_object),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What the sweeps of libpcz-check and libpcz-render share. */
#ifndef TESTS_CHECK_BAD_CAMERAS_H
#define TESTS_CHECK_BAD_CAMERAS_H

#include "support/scenes.h"

static const double bad_numbers[] = {NAN, INFINITY, -INFINITY, 1e300, -1e300};

typedef struct bad_camera {
    pcz_camera camera;
    pcz_status status;
} bad_camera;

typedef struct bad_cameras {
    bad_camera all[48];
    uint32_t count;
} bad_cameras;

static inline pcz_camera *add_bad_camera(bad_cameras *list, pcz_status status) {
    list->all[list->count].status = status;
    return &list->all[list->count++].camera;
}

/* Each has one fault. It updates the world. */
static inline bad_cameras make_bad_cameras(fixture *f) {
    bad_cameras list = {0};
    for (uint32_t i = 0; i < COUNT_OF(bad_numbers); i++) {
        add_bad_camera(&list, PCZ_ERROR_ARGUMENT)->eye.y = bad_numbers[i];
        add_bad_camera(&list, PCZ_ERROR_ARGUMENT)->fov = bad_numbers[i];
        add_bad_camera(&list, PCZ_ERROR_ARGUMENT)->aspect = bad_numbers[i];
        add_bad_camera(&list, PCZ_ERROR_ARGUMENT)->z_near = bad_numbers[i];
        add_bad_camera(&list, PCZ_ERROR_ARGUMENT)->ortho_height = bad_numbers[i];
    }
    static const pcz_matrices flat = {0};
    add_bad_camera(&list, PCZ_ERROR_ARGUMENT)->matrices = &flat;
    add_bad_camera(&list, PCZ_ERROR_ARGUMENT)->forward.x = NAN;
    add_bad_camera(&list, PCZ_ERROR_ARGUMENT)->up.x = INFINITY;
    add_bad_camera(&list, PCZ_ERROR_ARGUMENT)->z_far = NAN;
    add_bad_camera(&list, PCZ_ERROR_ARGUMENT)->reserved[0] = 1;

    const pcz_node node = add_node(f, (pcz_node_desc){0});
    const pcz_zone zone = add_zone(f, (pcz_zone_desc){0});
    assert_ok(f, pcz_node_destroy(f->world, node));
    assert_ok(f, pcz_zone_destroy(f->world, zone));
    update(f);
    add_bad_camera(&list, PCZ_ERROR_HANDLE)->node = node;
    add_bad_camera(&list, PCZ_ERROR_HANDLE)->zone = zone;

    pcz_world *other = NULL;
    assert_ok(f, pcz_world_create(f->registry, NULL, &other));
    add_bad_camera(&list, PCZ_ERROR_HANDLE)->zone = pcz_world_default_zone(other);
    assert_ok(f, pcz_node_create(other, &(pcz_node_desc){0},
                                 &add_bad_camera(&list, PCZ_ERROR_HANDLE)->node));
    pcz_world_destroy(other);
    return list;
}

#endif

/* Two rooms, a door, and two crates of which the camera can see one. */
#include <pcz/pcz.h>

#include <stdio.h>

static pcz_status look_through_door(pcz_world *world, pcz_view *view) {
    pcz_zone hall = {0}, kitchen = {0};
    pcz_zone_create(world, &(pcz_zone_desc){.name = "hall"}, &hall);
    pcz_zone_create(world, &(pcz_zone_desc){.name = "kitchen", .type = "octree"}, &kitchen);

    const pcz_vec3 corners[] = {{-1, 0, 0}, {1, 0, 0}, {1, 2, 0}, {-1, 2, 0}};
    const pcz_shape door = {.corners = corners, .corner_count = 4};
    pcz_portal_create(world, &(pcz_portal_desc){.zone = hall, .target = kitchen, .shape = door}, 0);

    const pcz_box crate = {{-0.5, 0, -0.5}, {0.5, 1, 0.5}};
    const pcz_node_desc crates[] = {
        {.id = 1, .zone = kitchen, .position = {0, 0, -5}, .bounds = crate}, /* past the door */
        {.id = 2, .zone = kitchen, .position = {4, 0, -5}, .bounds = crate}, /* behind the wall */
    };
    pcz_node_create_many(world, crates, 2, NULL);
    pcz_world_update(world, NULL);

    const pcz_visible *seen;
    const pcz_view_desc from_hall = {.camera = {.eye = {0, 1, 5}, .zone = hall}};
    const pcz_status status = pcz_view_cull(view, world, &from_hall, &seen);
    for (uint32_t i = 0; status == PCZ_OK && i < seen->object_count; i++) {
        printf("draw crate %d\n", (int)seen->objects[i].id);
    }
    return status;
}

int main(void) {
    pcz_registry *registry = NULL;
    pcz_world *world = NULL;
    pcz_view *view = NULL;
    const bool done = pcz_registry_create(NULL, &registry) == PCZ_OK &&
                      pcz_registry_load_defaults(registry, NULL, 0) == PCZ_OK &&
                      pcz_world_create(registry, NULL, &world) == PCZ_OK &&
                      pcz_view_create(NULL, &view) == PCZ_OK &&
                      look_through_door(world, view) == PCZ_OK;
    if (!done) {
        (void)fprintf(stderr, "hello: %s\n",
                      view ? pcz_view_error(view) : pcz_registry_error(registry));
    }
    pcz_view_destroy(view);
    pcz_world_destroy(world);
    pcz_registry_destroy(registry);
    return !done;
}

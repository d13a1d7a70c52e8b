/* A user's program: it makes two rooms of the zone type named, and counts what a camera sees. */
#include <pcz/pcz.h>

#include <stdio.h>

#ifdef LINK_PLUGINS
const struct pcz_plugin *pcz_zone_default_entry(uint32_t host_abi);

static pcz_status add_plugins(pcz_registry *registry) {
    return pcz_registry_add(registry, pcz_zone_default_entry);
}
#else
static pcz_status add_plugins(pcz_registry *registry) {
    return pcz_registry_load_defaults(registry, NULL, 0);
}
#endif

/* Two crates are in the far room, and the wall hides the second. */
static bool build(pcz_world *world) {
    const pcz_vec3 corners[] = {{-1, -1, -5}, {1, -1, -5}, {1, 1, -5}, {-1, 1, -5}};
    pcz_portal_desc door = {.zone = pcz_world_default_zone(world),
                            .shape = {.corners = corners, .corner_count = 4}};
    pcz_portal portal;
    if (pcz_zone_create(world, &(pcz_zone_desc){.name = "far"}, &door.target) != PCZ_OK ||
        pcz_portal_create(world, &door, &portal) != PCZ_OK) {
        return false;
    }
    const pcz_box box = {{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}};
    const pcz_node_desc crates[] = {
        {.id = 1, .zone = door.target, .position = {0, 0, -10}, .bounds = box},
        {.id = 2, .zone = door.target, .position = {5, 0, -10}, .bounds = box},
    };
    return pcz_node_create_many(world, crates, 2, NULL) == PCZ_OK &&
           pcz_world_update(world, NULL) == PCZ_OK;
}

static bool print_visible(const pcz_world *world) {
    pcz_view *view = NULL;
    const pcz_visible *visible = NULL;
    const bool done = pcz_view_create(NULL, &view) == PCZ_OK &&
                      pcz_view_cull(view, world, &(pcz_view_desc){0}, &visible) == PCZ_OK;
    for (uint32_t i = 0; done && i < visible->object_count; i++) {
        printf("crate %d\n", (int)visible->objects[i].id);
    }
    pcz_view_destroy(view);
    return done;
}

int main(int argc, char **argv) {
    const pcz_world_desc desc = {.zone_type = argc > 1 ? argv[1] : NULL};
    pcz_registry *registry = NULL;
    pcz_world *world = NULL;
    const bool done =
        pcz_registry_create(NULL, &registry) == PCZ_OK && add_plugins(registry) == PCZ_OK &&
        pcz_world_create(registry, &desc, &world) == PCZ_OK && build(world) && print_visible(world);
    if (!done) {
        fprintf(stderr, "%s\n", world ? pcz_world_error(world) : pcz_registry_error(registry));
    }
    pcz_world_destroy(world);
    pcz_registry_destroy(registry);
    return !done;
}

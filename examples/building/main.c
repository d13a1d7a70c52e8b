/* Walks a camera through the sample buildings, and prints what it crosses and what it sees. */
#include "building.h"

#include <inttypes.h>
#include <stdio.h>

static const struct {
    const char *what;
    pcz_vec3 position, forward;
} TOUR[] = {
    {"In the west building, looking east", {400, 165, 570}, {1, 0, 0}},
    {"In the east building, looking down the shaft", {500, 168, 570}, {0, -1, 0}},
    {"Outdoors, looking back", {500, 165, 660}, {0, 0, -1}},
    {"Behind an anti-portal", {480, 175, 720}, {0, 0, -1}},
};

static const char *zone_name(const pcz_world *world, pcz_zone zone) {
    pcz_zone_desc desc;
    return pcz_zone_get(world, zone, &desc) == PCZ_OK ? desc.name : "?";
}

static void print_stop(const pcz_world *world, const pcz_update *update, const pcz_visible *seen) {
    for (uint32_t i = 0; i < update->event_count; i++) {
        if (update->events[i].kind == PCZ_EVENT_CROSSED) {
            printf("  crossed into %s\n", zone_name(world, update->events[i].to));
        }
    }
    printf("  sees %" PRIu32 " of %" PRIu32 " zones, %s sky, and crates:", seen->zone_count,
           pcz_world_zones(world, NULL, 0), seen->sky ? "the" : "no");
    for (uint32_t i = 0; i < seen->object_count; i++) {
        printf(" %" PRIu64, seen->objects[i].id);
    }
    puts(seen->object_count > 0 ? "" : " none");
}

/* Returns why it failed, or null. */
static const char *take_tour(pcz_world *world, pcz_view *view) {
    pcz_node head;
    if (build_sample(world) != PCZ_OK ||
        pcz_node_create(world, &(pcz_node_desc){0}, &head) != PCZ_OK) {
        return pcz_world_error(world);
    }
    for (size_t i = 0; i < sizeof TOUR / sizeof TOUR[0]; i++) {
        const pcz_update *update = NULL;
        if (pcz_node_set_position(world, head, TOUR[i].position) != PCZ_OK ||
            pcz_world_update(world, &update) != PCZ_OK) {
            return pcz_world_error(world);
        }
        const pcz_view_desc desc = {
            .camera = {.node = head, .forward = TOUR[i].forward, .z_near = 2, .z_far = 1500},
            .order = PCZ_ORDER_FRONT_TO_BACK};
        const pcz_visible *seen = NULL;
        if (pcz_view_cull(view, world, &desc, &seen) != PCZ_OK) {
            return pcz_view_error(view);
        }
        puts(TOUR[i].what);
        print_stop(world, update, seen);
    }
    return NULL;
}

int main(void) {
    pcz_registry *registry = NULL;
    pcz_world *world = NULL;
    pcz_view *view = NULL;
    const char *problem = NULL;
    if (pcz_registry_create(NULL, &registry) != PCZ_OK || pcz_view_create(NULL, &view) != PCZ_OK) {
        problem = pcz_status_text(PCZ_ERROR_MEMORY);
    } else if (pcz_registry_load_defaults(registry, NULL, 0) != PCZ_OK ||
               pcz_world_create(registry, NULL, &world) != PCZ_OK) {
        problem = pcz_registry_error(registry);
    } else {
        problem = take_tour(world, view);
    }
    if (problem) {
        fprintf(stderr, "building: %s\n", problem);
    }
    pcz_view_destroy(view);
    pcz_world_destroy(world);
    pcz_registry_destroy(registry);
    return problem ? 1 : 0;
}

/* Flies over 268 square kilometres of terrain in 48 MB, and says what it sees. */
#include "tiles.h"

#include <stdio.h>

enum { FRAMES = 2000, BUDGET = 48 << 20 };

static pcz_status fly_frame(tiled_world *land, pcz_view *view, uint32_t frame) {
    const pcz_view_desc desc = {.camera = tiles_flier(5.0 * frame)};
    const pcz_spot flier = {.position = desc.camera.eye};
    const pcz_stream_report *report = NULL;
    const pcz_visible *visible = NULL;
    const pcz_chunks *chunks = NULL;
    pcz_status status =
        pcz_streamer_update(land->streamer, &(pcz_stream_focus){&flier, .spot_count = 1}, &report);
    status = status ? status : tiles_follow(land, report);
    status = status ? status : pcz_world_update(land->world, NULL);
    status = status ? status : pcz_view_cull(view, land->world, &desc, &visible);
    status = status ? status : pcz_view_chunks(view, land->world, NULL, &chunks);
    if (status == PCZ_OK && frame % 200 == 199) {
        const uint32_t rooms =
            pcz_world_zones(land->world, NULL, 0) - TILES_ACROSS * TILES_ACROSS - 1;
        printf("frame %4u: %u tiles and %u buildings in %.1f MB; sees %u chunks and %u objects, "
               "and wants %u tiles\n",
               frame + 1, report->loaded, rooms, (double)report->bytes / (1 << 20), chunks->count,
               visible->object_count, visible->wanted_count);
    }
    /* A game would draw here, and the worker would have that time. */
    pcz_streamer_wait(land->streamer);
    return status;
}

int main(void) {
    static tiled_world land;
    pcz_registry *registry = NULL;
    pcz_view *view = NULL;
    pcz_status status = pcz_registry_create(NULL, &registry);
    status = status ? status : pcz_registry_load_defaults(registry, NULL, 0);
    status = status ? status : pcz_view_create(NULL, &view);
    status = status ? status
                    : tiles_create(&land, registry, (pcz_allocator){0},
                                   (pcz_streamer_desc){tiles_load, .budget = BUDGET});
    for (uint32_t frame = 0; status == PCZ_OK && frame < FRAMES; frame++) {
        status = fly_frame(&land, view, frame);
    }
    if (status != PCZ_OK) {
        fprintf(stderr, "flyover: %s. %s\n", pcz_status_text(status), pcz_registry_error(registry));
    }
    tiles_release(&land);
    pcz_view_destroy(view);
    pcz_registry_destroy(registry);
    return status != PCZ_OK;
}

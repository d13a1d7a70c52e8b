/* A large world of terrain tiles, each a box-portal zone in the default zone, that streams in round
 * a flier. Trees come with a tile's content; a building is made and destroyed as its tile is. */
#ifndef EXAMPLE_TILES_H
#define EXAMPLE_TILES_H

#include <pcz/kit/stream.h>

enum { TILES_ACROSS = 32, TILE_SAMPLES = 513, TREES_PER_TILE = 200 };

#define TILE_HEIGHT_BYTES (sizeof(uint16_t) * TILE_SAMPLES * TILE_SAMPLES)
#define TILE_WIDTH 512.0
#define LOAD_DISTANCE (3 * TILE_WIDTH)

typedef struct tiled_world {
    pcz_world *world;
    pcz_streamer *streamer;
    pcz_zone tiles[TILES_ACROSS * TILES_ACROSS];
    pcz_node buildings[TILES_ACROSS * TILES_ACROSS];
} tiled_world;

/* `streamer` gives the loader and the budget. Release it even if this fails. */
pcz_status tiles_create(tiled_world *out, pcz_registry *registry, pcz_allocator allocator,
                        pcz_streamer_desc streamer);
void tiles_release(tiled_world *land);

/* The two halves of a load. A game would read its heights from a file. */
void tiles_make_heights(uint64_t tile, uint16_t *heights);
pcz_status tiles_make_content(const pcz_stream_job *job, const uint16_t *heights, pcz_content **out,
                              pcz_error *error);

/* Both, as a streamer's `load`. */
pcz_status tiles_load(void *user, const pcz_stream_job *job, pcz_content **out, pcz_error *error);

/* Puts up and takes down the buildings of the tiles that came and went. */
pcz_status tiles_follow(tiled_world *land, const pcz_stream_report *report);

/* Where the flier is, `distance` along a wide circle. */
pcz_camera tiles_flier(double distance);

#endif

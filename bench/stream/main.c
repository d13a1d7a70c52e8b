/* Flies once round the tiled world of examples/flyover, and times what streaming costs the main
 * thread. Every time is by the wall clock, so a wait for a lock or for the kernel counts.
 *
 * A tile's heights are decoded from a 16-bit PNG in memory, or with --raw are simply computed. */
#include "cli/bench/measure.h"
#include "flyover/tiles.h"

#include <spng.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { FRAMES = 20000, LOADS = 31, IMAGES = 8, BUDGET = 36 << 20 };

#define METRES_PER_FRAME 1.8    /* 390 km/h at 60 frames a second */
#define REST_NANOSECONDS 300000 /* in place of drawing */

static atomic_size_t live_bytes, peak_bytes;

static void *allocate(void *user, size_t size, size_t align) {
    (void)user;
    const size_t now = atomic_fetch_add(&live_bytes, size) + size;
    for (size_t peak = peak_bytes;
         now > peak && !atomic_compare_exchange_weak(&peak_bytes, &peak, now);) {
    }
    return align <= _Alignof(max_align_t)
               ? malloc(size)
               : aligned_alloc(align, (size + align - 1) / align * align);
}

static void release(void *user, void *block, size_t size, size_t align) {
    (void)user, (void)align;
    live_bytes -= size;
    free(block);
}

static void require(pcz_status status, const char *what) {
    if (status != PCZ_OK) {
        fprintf(stderr, "stream: cannot %s: %s\n", what, pcz_status_text(status));
        exit(1);
    }
}

typedef struct image {
    void *bytes;
    size_t size;
} image;

static image encode_tile(uint64_t tile) {
    static uint16_t heights[TILE_SAMPLES * TILE_SAMPLES];
    tiles_make_heights(tile, heights);
    spng_ctx *context = spng_ctx_new(SPNG_CTX_ENCODER);
    struct spng_ihdr header = {TILE_SAMPLES, TILE_SAMPLES, 16,
                               .color_type = SPNG_COLOR_TYPE_GRAYSCALE};
    image made = {0};
    int fault =
        spng_set_option(context, SPNG_ENCODE_TO_BUFFER, 1) || spng_set_ihdr(context, &header) ||
        spng_encode_image(context, heights, sizeof heights, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    made.bytes = fault ? NULL : spng_get_png_buffer(context, &made.size, &fault);
    spng_ctx_free(context);
    require(made.bytes ? PCZ_OK : PCZ_ERROR_FORMAT, "make a PNG");
    return made;
}

static pcz_status load_png(void *user, const pcz_stream_job *job, pcz_content **out,
                           pcz_error *error) {
    static uint16_t heights[TILE_SAMPLES * TILE_SAMPLES];
    const image *file = (const image *)user + job->id % IMAGES;
    spng_ctx *context = spng_ctx_new(0);
    const bool fault = spng_set_png_buffer(context, file->bytes, file->size) ||
                       spng_decode_image(context, heights, sizeof heights, SPNG_FMT_PNG, 0);
    spng_ctx_free(context);
    return fault ? PCZ_ERROR_FORMAT : tiles_make_content(job, heights, out, error);
}

static double time_blocking_load(const tiled_world *land, const pcz_streamer_desc *loader) {
    double times[LOADS];
    for (uint32_t i = 0; i < LOADS; i++) {
        const pcz_stream_job job = {land->world, land->tiles[i], i};
        pcz_content *content = NULL;
        const double start = measure_wall_us();
        require(loader->load(loader->user, &job, &content, NULL), "load a tile");
        require(pcz_zone_attach(land->world, job.zone, content), "attach it");
        pcz_content_destroy(content);
        times[i] = measure_wall_us() - start;
        require(pcz_zone_unload(land->world, job.zone, NULL), "unload it");
        require(pcz_world_update(land->world, NULL), "update");
    }
    return measure_median(times, LOADS);
}

typedef struct flight {
    double times[FRAMES];
    uint32_t loads, wanting_frames;
} flight;

/* Nothing else moves, so all of the update is streaming's too. */
static void fly_frame(tiled_world *land, pcz_view *view, uint32_t frame, flight *log) {
    const pcz_view_desc desc = {.camera = tiles_flier(METRES_PER_FRAME * frame)};
    const pcz_spot flier = {.position = desc.camera.eye};
    const pcz_stream_report *report = NULL;
    const pcz_visible *visible = NULL;
    const double start = measure_wall_us();
    require(
        pcz_streamer_update(land->streamer, &(pcz_stream_focus){&flier, .spot_count = 1}, &report),
        "stream");
    require(pcz_world_update(land->world, NULL), "update");
    log->times[frame] = measure_wall_us() - start;
    require(pcz_view_cull(view, land->world, &desc, &visible), "cull");
    log->wanting_frames += visible->wanted_count > 0;
    for (uint32_t i = 0; i < report->event_count; i++) {
        log->loads += report->events[i].kind == PCZ_STREAM_LOADED;
    }
    nanosleep(&(struct timespec){.tv_nsec = REST_NANOSECONDS}, NULL);
}

int main(int argc, char **argv) {
    static image images[IMAGES];
    for (uint32_t i = 0; i < IMAGES; i++) {
        images[i] = encode_tile(i);
    }
    const bool raw = argc > 1 && strcmp(argv[1], "--raw") == 0;
    const pcz_streamer_desc loader = {raw ? tiles_load : load_png, images, .budget = BUDGET};
    static tiled_world land;
    static flight log;
    pcz_registry *registry = NULL;
    pcz_view *view = NULL;
    require(pcz_registry_create(NULL, &registry), "start");
    require(pcz_registry_load_defaults(registry, NULL, 0), "load the plugins");
    require(pcz_view_create(NULL, &view), "make a view");
    require(tiles_create(&land, registry, (pcz_allocator){allocate, release, NULL}, loader),
            "make the world");
    const double blocking = time_blocking_load(&land, &loader);
    const size_t empty = live_bytes;
    peak_bytes = empty;
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        fly_frame(&land, view, frame, &log);
    }
    const double median = measure_median(log.times, FRAMES);
    const double slow = log.times[FRAMES - FRAMES / 1000 - 1];
    printf(
        "{\"frames\":%d,\"loads\":%u,\"frames_wanting\":%u,\"blocking_us\":%.0f,\"median_us\":%.1f,"
        "\"p999_us\":%.1f,\"worst_us\":%.1f,\"p999_percent\":%.2f,\"budget_mb\":%d,\"peak_mb\":%."
        "1f}\n",
        FRAMES, log.loads, log.wanting_frames, blocking, median, slow, log.times[FRAMES - 1],
        100 * slow / blocking, BUDGET >> 20, (double)(peak_bytes - empty) / (1 << 20));
    tiles_release(&land);
    pcz_view_destroy(view);
    return pcz_registry_destroy(registry) != PCZ_OK;
}

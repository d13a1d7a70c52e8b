/* city HOUSES FRAMES: times each frame of a city, which is its edits, the update and one view. */
#include "base/message.h"
#include "city.h"
#include "cli/bench/measure.h"

#include <stdio.h>
#include <stdlib.h>

/* The first frames find out what moves, and are a part of loading. */
enum { SETTLING_FRAMES = 10 };

static pcz_status run_frames(city *town, pcz_view *view, double *times, uint32_t count) {
    TRY(pcz_world_update(town->world, NULL));
    for (uint32_t frame = 0; frame < SETTLING_FRAMES + count; frame++) {
        const pcz_view_desc desc = {.camera = city_camera(town, frame)};
        const pcz_visible *visible;
        const double start = measure_thread_us();
        TRY(city_step(town, frame));
        TRY(pcz_world_update(town->world, NULL));
        TRY(pcz_view_cull(view, town->world, &desc, &visible));
        times[frame < SETTLING_FRAMES ? 0 : frame - SETTLING_FRAMES] = measure_thread_us() - start;
    }
    return PCZ_OK;
}

static void report(double *times, uint32_t count) {
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        sum += times[i];
    }
    measure_median(times, count);
    printf("{\"phase\":\"frame\",\"mean_us\":%.1f,\"p999_us\":%.1f,\"worst_us\":%.1f}\n",
           sum / count, times[count - 1 - count / 1000], times[count - 1]);
}

static pcz_status measure(pcz_registry *registry, uint32_t houses, uint32_t frames) {
    city town;
    pcz_view *view = NULL;
    double *times = calloc(frames, sizeof *times);
    pcz_status status = city_build(&town, registry, houses);
    status = status == PCZ_OK ? pcz_view_create(NULL, &view) : status;
    status = status == PCZ_OK && !times ? PCZ_ERROR_MEMORY : status;
    status = status == PCZ_OK ? run_frames(&town, view, times, frames) : status;
    if (status == PCZ_OK) {
        report(times, frames);
    } else {
        fprintf(stderr, "city: %s: %s\n", pcz_status_text(status), pcz_world_error(town.world));
    }
    free(times);
    pcz_view_destroy(view);
    city_release(&town);
    return status;
}

int main(int argc, char **argv) {
    const long houses = argc == 3 ? strtol(argv[1], NULL, 10) : 0;
    const long frames = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    if (houses < 1 || houses > 1000000 || frames < 1 || frames > 1000000) {
        fputs("usage: city HOUSES FRAMES, each from 1 to a million\n", stderr);
        return 2;
    }
    pcz_registry *registry = NULL;
    const bool done = pcz_registry_create(NULL, &registry) == PCZ_OK &&
                      pcz_registry_load_defaults(registry, NULL, 0) == PCZ_OK &&
                      measure(registry, (uint32_t)houses, (uint32_t)frames) == PCZ_OK;
    return pcz_registry_destroy(registry) != PCZ_OK || !done;
}

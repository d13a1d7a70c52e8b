/* Compares the shipped zone types on one scene, and prints a Markdown table. */
#include "trial.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_COUNT = 16000000, PASSES = 7, PROBES = 4000, FRAMES = 200, WEAR_FRAMES = 10000 };

#define STRING_OPTION(key, value)                                                                  \
    { .name = (key), .kind = PCZ_OPTION_STRING, .string = (value) }

static const contender contenders[] = {
    {.label = "octree", .type = "octree"},
    {.label = "quadtree", .type = "octree", .option = STRING_OPTION("quadtree", "y")},
    {.label = "bsp", .type = "bsp"},
    {.label = "default", .type = "default"},
    {.label = "scalar", .type = "default", .option = STRING_OPTION("simd", "scalar")},
};
enum { CONTENDER_COUNT = sizeof contenders / sizeof *contenders };

/* The lists are left out of larger scenes, where they would take minutes. */
enum { TREE_COUNT = 3, MAX_LIST_ITEMS = 20000 };

typedef struct stage {
    pcz_item *items, *moved;
    uint32_t count;
    probe *probes;
} stage;

static void place_probes(const stage *scene) {
    uint64_t seed = 2;
    for (uint32_t i = 0; i < PROBES; i++) {
        probe_place(&scene->probes[i], &seed, scene->items, scene->count);
    }
}

/* Every `stride`th item paces its own line, at up to half a metre a frame and for up to a thousand
 * frames each way. Returns how many moved. */
static uint32_t advance(const stage *scene, uint32_t stride, uint32_t frame) {
    uint64_t seed = 3;
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < scene->count; slot += stride) {
        pcz_item *item = &scene->items[slot];
        const float heading = frame / (uint32_t)random_between(&seed, 200, 1000) % 2 ? -1.0f : 1.0f;
        for (int axis = 0; axis < 3; axis += 2) {
            const float step = random_between(&seed, -0.35f, 0.35f) * heading;
            item->box.min[axis] += step;
            item->box.max[axis] += step;
        }
        scene->moved[count++] = *item;
    }
    return count;
}

/* Microseconds for each search: the best of several passes, in which the indexes take turns. */
static void time_searches(const stage *scene, const trial *runs, uint32_t run_count,
                          double times[][SEARCH_COUNT]) {
    for (int kind = 0; kind < SEARCH_COUNT; kind++) {
        const uint32_t count = kind == SEARCH_VIEW ? PROBES / 8 : PROBES;
        uint64_t found[CONTENDER_COUNT];
        for (uint32_t turn = 0; turn < PASSES * run_count; turn++) {
            const uint32_t i = turn % run_count;
            const double time =
                trial_search(&runs[i], (search)kind, scene->probes, count, &found[i]) * 1e6 / count;
            times[i][kind] = turn < run_count ? time : fmin(times[i][kind], time);
            if (found[i] != found[0]) {
                fprintf(stderr, "zone-types: the indexes gave different answers\n");
                exit(EXIT_FAILURE);
            }
        }
    }
}

static void print_searches(const double times[SEARCH_COUNT]) {
    for (int kind = 0; kind < SEARCH_COUNT; kind++) {
        printf(" %.2f |", times[kind]);
    }
    printf("\n");
}

static void compare_types(const stage *scene) {
    const uint32_t count = scene->count > MAX_LIST_ITEMS ? TREE_COUNT : CONTENDER_COUNT;
    trial runs[CONTENDER_COUNT];
    double builds[CONTENDER_COUNT];
    double bytes[CONTENDER_COUNT];
    double moves[CONTENDER_COUNT] = {0};
    double searches[CONTENDER_COUNT][SEARCH_COUNT];
    for (uint32_t i = 0; i < count; i++) {
        builds[i] = trial_build(&runs[i], &contenders[i], scene->items, scene->count);
        bytes[i] = (double)runs[i].peak_bytes;
    }
    place_probes(scene);
    time_searches(scene, runs, count, searches);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        const uint32_t moved = advance(scene, scene->count > MAX_LIST_ITEMS ? 100 : 1, frame);
        for (uint32_t i = 0; i < count; i++) {
            moves[i] += trial_move(&runs[i], scene->moved, moved) / moved / FRAMES;
        }
    }
    printf("| Type | Build, ns | Bytes | Move, ns | View, us | Box, us | Ray, us | Nearest, us |\n"
           "|---|--:|--:|--:|--:|--:|--:|--:|\n");
    for (uint32_t i = 0; i < count; i++) {
        printf("| %s | %.0f | %.0f | %.0f |", contenders[i].label, builds[i] * 1e9 / scene->count,
               bytes[i] / scene->count, moves[i] * 1e9);
        print_searches(searches[i]);
        trial_release(&runs[i]);
    }
}

static void compare_worn_with_fresh(const stage *scene, uint32_t stride) {
    trial runs[2];
    double searches[2][SEARCH_COUNT];
    trial_build(&runs[0], &contenders[0], scene->items, scene->count);
    for (uint32_t frame = 0; frame < WEAR_FRAMES; frame++) {
        trial_move(&runs[0], scene->moved, advance(scene, stride, frame));
    }
    trial_build(&runs[1], &contenders[0], scene->items, scene->count);
    place_probes(scene);
    time_searches(scene, runs, 2, searches);
    for (int kind = 0; kind < SEARCH_COUNT; kind++) {
        searches[0][kind] /= searches[1][kind];
    }
    printf("| Boxes | Movers | View | Box | Ray | Nearest |\n|--:|--:|--:|--:|--:|--:|\n");
    printf("| %u | 1 in %u |", scene->count, stride);
    print_searches(searches[0]);
    trial_release(&runs[0]);
    trial_release(&runs[1]);
}

static const scene_kind *find_kind(const char *name) {
    for (int i = 0; i < SCENE_KIND_COUNT; i++) {
        if (strcmp(scene_kinds[i].name, name) == 0) {
            return &scene_kinds[i];
        }
    }
    return NULL;
}

/* Zero if it is not a whole number in range. */
static uint32_t parse_count(const char *text) {
    char *end = NULL;
    const long count = strtol(text, &end, 10);
    return count < 1 || count > MAX_COUNT || *end ? 0 : (uint32_t)count;
}

int main(int argc, char **argv) {
    const uint32_t stride = argc == 5 && !strcmp(argv[3], "--wear") ? parse_count(argv[4]) : 0;
    const scene_kind *kind = argc == 3 || stride > 0 ? find_kind(argv[1]) : NULL;
    const uint32_t count = kind ? parse_count(argv[2]) : 0;
    if (count == 0) {
        fprintf(stderr,
                "usage: zone-types even|poles|towns|mixed|heaps COUNT [--wear N]\n"
                "  COUNT     how many boxes, from 1 to %d\n"
                "  --wear N  move one box in N for %d frames, then give the octree's search\n"
                "            times over those of a new one\n",
                MAX_COUNT, WEAR_FRAMES);
        return 2;
    }
    const stage scene = {.items = allocate_or_exit(count * sizeof(pcz_item)),
                         .moved = allocate_or_exit(count * sizeof(pcz_item)),
                         .count = count,
                         .probes = allocate_or_exit(PROBES * sizeof(probe))};
    scene_fill(kind, scene.items, scene.count);
    if (stride > 0) {
        compare_worn_with_fresh(&scene, stride);
    } else {
        compare_types(&scene);
    }
    free(scene.items);
    free(scene.moved);
    free(scene.probes);
    return EXIT_SUCCESS;
}

/* Seeded scenes of boxes, in metres with y up, and the searches to time in them. */
#ifndef BENCH_ZONE_TYPES_SCENES_H
#define BENCH_ZONE_TYPES_SCENES_H

#include <pcz/plugin.h>

typedef struct scene_kind {
    const char *name;
    /* `reach` is half the width of the ground, which grows with the count. */
    pcz_index_box (*make_box)(uint64_t *seed, float reach);
} scene_kind;

enum { SCENE_KIND_COUNT = 5 };
extern const scene_kind scene_kinds[SCENE_KIND_COUNT];

float random_between(uint64_t *seed, float low, float high);

void scene_fill(const scene_kind *kind, pcz_item *items, uint32_t count);

/* Searches from one place, a few metres from some item. */
typedef struct probe {
    pcz_region view; /* 90 by 60 degrees and 100 m deep; points into `planes` */
    float planes[5][4];
    pcz_region box;    /* 4 to 16 m wide */
    pcz_index_ray ray; /* the way that the view faces, and a little up or down */
} probe;

void probe_place(probe *out, uint64_t *seed, const pcz_item *items, uint32_t count);

#endif

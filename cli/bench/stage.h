/* A workload set up in a pcz world, through the public API alone. */
#ifndef PCZ_BENCH_STAGE_H
#define PCZ_BENCH_STAGE_H

#include "cli/bench/workload.h"

#include <pcz/pcz.h>

typedef struct stage {
    const workload *load;
    const char *path; /* of the workload, for messages */
    pcz_registry *registry;
    const char *zone_type; /* for every zone; null means the workload's own */
    bool turn, volumes;
    uint32_t lights, moving_lights;
    pcz_error *error;

    pcz_world *world;
    pcz_zone *zones;
    pcz_node *parts;    /* as the workload lists them; no other handle is kept */
    versors *rotations; /* one for each mover */
    uint32_t frame;
} stage;

/* Takes the fields up to `error` as set. Release it even after a failure. */
pcz_status stage_build(stage *scene);
void stage_release(stage *scene);

pcz_status stage_move(stage *scene, const vec3s *positions);

/* The workload's id for the home of one of its parts, or none. */
uint32_t stage_home(const stage *scene, uint32_t object);

pcz_view_desc stage_view(const stage *scene, uint32_t camera, uint32_t budget);

static inline pcz_vec3 stage_vector(vec3s v) {
    return (pcz_vec3){v.x, v.y, v.z};
}

#endif

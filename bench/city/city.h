/* One outdoor zone with placed houses, lamps, a sun, vehicles, walkers and litter. */
#ifndef PCZ_BENCH_CITY_H
#define PCZ_BENCH_CITY_H

#include <pcz/pcz.h>

typedef struct city {
    pcz_world *world;
    uint32_t house_count, side; /* houses along a street */
    uint32_t vehicle_count, walker_count, litter_count;
    pcz_portal *doors;
    pcz_node *vehicles, *walkers, *litter;
    pcz_vec3 *positions;
    pcz_quat *rotations;
    uint64_t random;
} city;

/* The other counts follow from that of the houses. Release it even after a failure. */
pcz_status city_build(city *town, pcz_registry *registry, uint32_t house_count);

/* The edits of one frame. */
pcz_status city_step(city *town, uint32_t frame);

pcz_camera city_camera(const city *town, uint32_t frame);
void city_release(city *town);

#endif

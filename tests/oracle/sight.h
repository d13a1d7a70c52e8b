/* What can be seen from a place, found in two unrelated ways: by rays, and by clipping beams. */
#ifndef TESTS_ORACLE_SIGHT_H
#define TESTS_ORACLE_SIGHT_H

#include "model.h"
#include "support/random.h"

/* A camera. The screen spans `low` to `high` in x and y: at a depth of one, or if it is
 * orthographic, at any depth. */
typedef struct lens {
    pcz_vec3 eye;
    pcz_quat rotation; /* it looks along -Z, with +Y up */
    pcz_vec3 low, high;
    double z_near, z_far; /* `z_far` may be infinite */
    bool orthographic;
    uint32_t zone;
    uint32_t mask;
} lens;

typedef struct sighting {
    bool nodes[MAX_NODES];
    zone_set zones;
    pcz_box screen[MAX_ZONES]; /* in x and y, where each zone appears */
} sighting;

/* Rays that spread from a point in all directions, or within planes. */
typedef struct radiance {
    pcz_vec3 center;
    uint32_t zone;
    pcz_channels channels;
    double range; /* beyond which no portal is passed */
    const pcz_plane *planes;
    uint32_t plane_count;
} radiance;

void sighting_clear(sighting *seen);
void sighting_add_zone(sighting *seen, uint32_t zone, pcz_vec3 screen_point);

/* Through a point of the screen, from the eye to the far plane; its t is depth. */
line lens_ray(const lens *view, pcz_vec3 screen_point);
/* False if the point is not ahead of the eye. */
bool lens_project(const lens *view, pcz_vec3 point, pcz_vec3 *screen_point);
/* A point of the screen: at random, or where a ray is likely to just catch something. */
pcz_vec3 lens_aim(const model *m, const lens *view, rng *random);

/* Each of these adds to `seen`. All that the rays add is certainly visible. */
void see_by_rays(const model *m, const lens *view, uint32_t ray_count, rng *random, sighting *seen);
/* Tries every path through the portals, however many there are. */
void see_by_beams(const model *m, const lens *view, double margin, sighting *seen);
void radiate_by_beams(const model *m, const radiance *source, double margin, sighting *seen);

#endif

/* Levels to find zones in, and rays to hold their culls against. */
#ifndef PCZ_TESTS_ZONING_TRIAL_H
#define PCZ_TESTS_ZONING_TRIAL_H

#include <pcz/level_zoning.h>

enum { MOST_TRIAL_EYES = 256 };

typedef struct trial {
    pcz_registry *registry;
    pcz_world *world;
    pcz_level *level;
} trial;

/* How a level is changed as it is copied. Its point p goes to shift + scale * rotation(p). */
typedef struct disguise {
    pcz_quat rotation; /* all zero means none */
    double scale;      /* zero means one */
    pcz_vec3 shift;
    bool double_sided;
} disguise;

typedef struct viewpoints {
    pcz_camera cameras[MOST_TRIAL_EYES];
    uint32_t count;
} viewpoints;

typedef struct score {
    double drawn; /* triangles, in the mean view */
    uint64_t hits, misses;
    uint32_t triangles, zones, portals; /* of the level; the default zone counts */
} score;

/* `path` and `allocator` may be null. */
trial trial_open(const char *path, const pcz_allocator *allocator);
void trial_close(trial *open);

/* Only the meshes, under their names, and with no zones. */
trial trial_strip(const trial *source, disguise change);
viewpoints viewpoints_disguise(const viewpoints *source, disguise change);

/* At head height, with floor below and no back of a wall in sight. */
viewpoints viewpoints_find(const trial *open, double metre, uint32_t count);
viewpoints viewpoints_read(const char *path);

/* Finds zones, and updates the world. */
pcz_zoning_report trial_find_zones(const trial *open);

/* A miss is the front of a triangle that a ray reaches and the cull leaves out. Rays stop at either
 * face of what is opaque. Each view has `rays` of them. */
score trial_score(const trial *open, const viewpoints *views, uint32_t rays);

/* How many of so many rays from each eye first hit at another distance than in the same level with
 * no zones. */
uint32_t trial_count_stray_rays(const trial *open, const trial *bare, const viewpoints *views,
                                uint32_t rays);

/* Of `pcz check`: errors, or with a kind, faults of that kind. */
uint32_t trial_count_faults(const trial *open, const char *kind);

#endif

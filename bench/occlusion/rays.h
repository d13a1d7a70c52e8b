/* What Embree makes of a level: the truth, and a rival's buffer. Cameras have the usual lens. */
#ifndef BENCH_OCCLUSION_RAYS_H
#define BENCH_OCCLUSION_RAYS_H

#include <pcz/level.h>

#include <stdio.h>
#include <stdlib.h>

/* Ends the program unless `done`. */
static inline void require(bool done, const char *what) {
    if (!done) {
        fprintf(stderr, "occlusion: %s\n", what);
        exit(1);
    }
}

typedef struct ray_scenes ray_scenes;

ray_scenes *ray_scenes_create(const pcz_level *level);
void ray_scenes_destroy(ray_scenes *scenes);

/* Sets `seen`, by slot, for each node that a ray through the centre of some pixel reaches. The
 * backs of one-sided surfaces are absent. Glass and cut-outs are seen, and hide nothing. */
void rays_find_seen(const ray_scenes *scenes, const pcz_camera *camera, int width, int height,
                    bool *seen);

/* The rival is in the manner of Godot 4: one ray for each pixel of a small buffer, at both sides of
 * the opaque objects whose bounds have a side of 2.5 by 2.5 or more. */
enum { RIVAL_WIDTH = 512, RIVAL_HEIGHT = 288 };

void rival_draw(ray_scenes *scenes, const pcz_camera *camera);

/* By a box's rectangle on the screen, grown by a pixel, at its nearest depth. */
bool rival_shows(const ray_scenes *scenes, const pcz_camera *camera, const pcz_box *box);

#endif

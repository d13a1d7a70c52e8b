/* Reading where a light reaches, as the last update cached it. */
#ifndef PCZ_SCENE_LIGHT_REACH_H
#define PCZ_SCENE_LIGHT_REACH_H

#include "scene/scene.h"

/* Whether a box of the path's zone may be lit along it. */
static inline bool light_path_meets_box(const light *lamp, const light_path *path,
                                        const pcz_box *box) {
    return box_meets(&path->bounds, box) &&
           box_distance2(box, path->origin) <= lamp->range * lamp->range &&
           (path->plane_count == 0 ||
            planes_meet_box(&lamp->planes.items[path->first_plane], path->plane_count, box));
}

#endif

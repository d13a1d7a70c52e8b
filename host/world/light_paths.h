/* Reading where a light reaches, as the last update cached it. */
#ifndef PCZ_WORLD_LIGHT_PATHS_H
#define PCZ_WORLD_LIGHT_PATHS_H

#include "world/world.h"

/* Whether a box of the path's zone may be lit along it. */
static inline bool light_path_meets_box(const light_record *light, const light_path *path,
                                        const pcz_box *box) {
    return box_meets(&path->bounds, box) &&
           box_distance2(box, path->origin) <= light->range * light->range &&
           (path->plane_count == 0 ||
            planes_meet_box(&light->planes.items[path->first_plane], path->plane_count, box));
}

#endif

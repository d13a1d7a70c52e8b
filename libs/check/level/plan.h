/* A floor plan that is being drawn, layer by layer. */
#ifndef PCZ_CHECK_LEVEL_PLAN_H
#define PCZ_CHECK_LEVEL_PLAN_H

#include "check/level/section.h"

#include <pcz/level_check.h>

enum { MAX_LABELS = 512 };

typedef struct plan {
    inventory all;
    const pcz_map_desc *desc;
    sheet page;
    height_range storey; /* the heights round the cut that portals and beams are shown for */
    FILE *out;

    /* With a camera. */
    pcz_view *view;
    const pcz_visible *visible;
    const pcz_chunks *chunks;
    pcz_ray_desc gaze;
    ARRAY(pcz_object) seen; /* by handle */

    ARRAY(const room_entry *) rooms; /* that the cut may meet, those that win an overlap last */

    struct label_box {
        page_point middle, half_size;
    } labels[MAX_LABELS];
    uint32_t label_count;
} plan;

void plan_draw_rooms(plan *map);
pcz_status plan_draw_surfaces(plan *map);
void plan_draw_objects(plan *map);
void plan_draw_portals(plan *map);
void plan_draw_camera(plan *map);
void plan_draw_labels(plan *map);

/* Whether the plan shows this side, which stands for its pair. */
bool plan_shows_portal(const plan *map, pcz_portal side, pcz_portal_info *info,
                       pcz_portal_place *placement);

/* Takes a pcz_object. */
int by_node_handle(const void *first, const void *second);

#endif

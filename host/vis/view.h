/* A view's scratch and its answer. */
#ifndef PCZ_VIS_VIEW_H
#define PCZ_VIS_VIEW_H

#include "vis/ranking.h"
#include "vis/walk.h"

struct pcz_view {
    walk walk;
    uint32_t mask;
    pcz_visible answer;
    ARRAY(pcz_object) objects;
    ARRAY(pcz_visible_zone) zones;
    ARRAY(pcz_light) lights;
    ARRAY(pcz_portal) dead_ends;
    ARRAY(pcz_beam) beams;
    ARRAY(pcz_plane) beam_planes;
    pcz_chunks chunk_answer;
    ARRAY(pcz_chunk) chunks;
    marks node_marks, light_marks;
    ranking order;

    /* What the answer is of; `tag` is zero if there is none. */
    uint64_t tag, pass;
    pcz_explanation explanation;
    ARRAY(pcz_portal) path;
    id_array search, came_by;

    pcz_error error;
};

/* Fails unless the view's last run was of the world as it now is. */
pcz_status view_check_current(pcz_view *view, const pcz_world *world);

/* Lists the objects in the walk's beams. False if memory ran out. */
bool gather_objects(pcz_view *view, pcz_order order);

/* Lists the lights that reach the walk's zones. False if memory ran out. */
bool gather_lights(pcz_view *view);

#endif

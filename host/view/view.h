/* A view's scratch and its answer. */
#ifndef PCZ_VIEW_VIEW_H
#define PCZ_VIEW_VIEW_H

#include "trace/warp.h"
#include "view/occlusion.h"
#include "walk/ranking.h"
#include "walk/walk.h"

struct pcz_view {
    portal_walk walk;
    uint32_t mask;
    pcz_visible answer;
    ARRAY(pcz_object) objects;
    ARRAY(pcz_visible_zone) zones;
    ARRAY(pcz_light) lights;
    ARRAY(pcz_portal) dead_ends;
    ARRAY(pcz_zone) wanted;
    ARRAY(pcz_beam) beams;
    ARRAY(pcz_plane) beam_planes;
    ARRAY(pcz_echo) echoes;
    ARRAY(pcz_child_view) children;
    ARRAY(pcz_view *) helpers; /* one for each child, kept from run to run */
    ARRAY(pcz_vec3) outline;   /* if it is a child */
    pcz_chunks chunk_answer;
    ARRAY(pcz_chunk) chunks;
    /* Stamps list each of a zone's slots once, and marks each node that has slots in several. */
    ARRAY(uint16_t) slot_stamps;
    uint16_t stamp;
    marks node_marks, light_marks;
    id_array marked, hidden;
    ranking order;
    view_occlusion occlusion;

    /* What the answer is of; `tag` is zero if there is none. */
    uint64_t tag, pass;
    pcz_explanation explanation;
    ARRAY(pcz_portal) path;
    id_array search, came_by;

    pcz_error error;
};

/* Fails unless the view's last run was of the world as it now is. */
pcz_status view_check_current(pcz_view *view, const pcz_world *world);

/* What decides the levels of a surface's chunks. */
typedef struct chunk_levels {
    walk_lens lens;
    double pixels_per_unit, pixel_error;
} chunk_levels;

pcz_status detail_check(const pcz_world *world, const pcz_detail *detail, pcz_error *error);

/* `detail` has passed that check, or is null. */
chunk_levels chunk_levels_of(const pcz_view *view, const pcz_detail *detail);

/* All but its two functions. */
pcz_geometry_search chunk_search_of(const pcz_view *view, const chunk_levels *levels,
                                    const zone_record *zone);

/* The most pixels that a unit length covers at unit distance, or for a parallel lens at any. */
double pixels_per_unit(const walk_lens *lens, double screen_height);

/* Gives a search the region of a beam. */
void search_set_beam(index_search *search, const portal_walk *walk, const walk_beam *beam,
                     uint32_t mask);

/* The rest return false if memory ran out. */

/* The steps before and after a view's walk is run. */
bool view_begin(pcz_view *view, const pcz_world *world, const pcz_view_desc *desc);
bool view_finish(pcz_view *view, const pcz_view_desc *desc);

typedef struct eye_zones {
    uint32_t given; /* by the camera, or NONE */
    uint32_t found;
    bool lost;
} eye_zones;

/* Starts the walk's present lens in each zone that it needs. */
bool view_start(portal_walk *walk, const pcz_view_desc *desc, eye_zones eye);

/* Also in those that a perspective lens's near plane reaches, other than through an open portal. */
bool view_start_at_near_plane(portal_walk *walk, uint32_t start);

/* Each lists what it names from the walk's beams. */
bool gather_objects(pcz_view *view, pcz_order order);
bool gather_lights(pcz_view *view);
bool gather_echoes(pcz_view *view);

/* One of the views that the top one keeps, or the next to be made. Null if memory ran out. */
pcz_view *view_helper(pcz_view *top, uint32_t index);

/* Adds what is really round a camera's eye, if a teleporter parts that from what it rides on. */
bool gather_far_side(pcz_view *view, const pcz_view_desc *desc, const pcz_camera *camera,
                     uint32_t lens_index);

/* Runs a child view for each warp that the view, or an earlier child, has sighted. */
bool gather_children(pcz_view *view, const pcz_view_desc *desc);

#endif

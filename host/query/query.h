/* A query's scratch and its answers. */
#ifndef PCZ_QUERY_QUERY_H
#define PCZ_QUERY_QUERY_H

#include "walk/ranking.h"
#include "walk/walk.h"
#include "world/handle.h"

typedef struct sweep_box {
    pcz_box box;
    uint32_t node, mask;
} sweep_box;

/* The same in floats, along the sweep and across it. */
typedef struct strip_box {
    float4 across; /* the least on two axes, then the greatest negated */
    float from, to;
    uint32_t box;
    bool starts_here; /* in this strip */
} strip_box;

/* An overlap as it comes out of a warp. */
typedef struct overlap_leg {
    warp_leg warps;
    const placed_portal *exit;
} overlap_leg;

/* A ray's hit on a surface, until the hits are in their last order. */
typedef struct surface_note {
    pcz_zone zone;
    double distance;
    pcz_surface_hit hit;
} surface_note;

struct pcz_query {
    portal_walk walk; /* which also holds the allocator */
    pcz_hits answer;
    ARRAY(pcz_hit) hits;
    ARRAY(pcz_echo) echoes;
    marks node_marks, zone_marks;
    id_array zones;
    ranking order;

    ARRAY(pcz_ray_part) ray_legs;
    ARRAY(overlap_leg) overlap_legs;

    ARRAY(surface_note) surface_notes;
    ARRAY(pcz_surface_hit) surface_hits;
    ARRAY(float) chunk_positions;
    id_array chunk_indices;

    pcz_trace trace;
    pcz_surface_hit trace_surface;
    pcz_transform trace_warp;
    ARRAY(pcz_portal) crossed;

    pcz_pairs pair_answer;
    ARRAY(pcz_pair) pairs;
    ARRAY(sweep_box) sweep;
    ARRAY(strip_box) strip_boxes;
    id_array strip_ends;
    ARRAY(uint64_t) sweep_keys, pair_keys;

    pcz_exits exit_answer;
    ARRAY(pcz_exit) exits;
    id_array exit_gates;
    ARRAY(pcz_vec3) exit_corners;
    ARRAY(pcz_transform) exit_transforms;

    pcz_error error;
};

/* The checks that every query starts with. */
pcz_status query_begin(pcz_query *query, const pcz_world *world, const void *desc, const void *out);

/* The zone that a query gave, else the one at its point. */
pcz_status query_start_zone(pcz_query *query, const pcz_world *world, pcz_zone given,
                            pcz_vec3 point, uint32_t *out);

/* Clears the hits' marks and, unless memory ran out, sorts them by distance times `sign` (or with
 * zero, not at all) and hands them over. */
pcz_status query_finish(pcz_query *query, bool out_of_memory, double sign, uint32_t plugin_faults,
                        const pcz_hits **out);

#endif

/* Builds a model in a pcz world, and holds the world's answers against the oracle's. */
#ifndef TESTS_ORACLE_STAGE_H
#define TESTS_ORACLE_STAGE_H

#include "generate.h"
#include "support/shorthand.h"

/* None of these should change any answer. */
typedef struct staging {
    pcz_vec3 offset;
    pcz_quat turn; /* of the carrier */
    bool carried;  /* by one node, in a yard that stands in for the default zone */
    bool baked;    /* rooms and doors are given in world coordinates, not on the root node */
    bool shuffled; /* made in another order, from either side, and some as halves then linked */
} staging;

/* What the comparisons met, so that a test can show that it was not empty. */
typedef struct tally {
    uint64_t views, exact_views;
    uint64_t objects_by_rays;
    /* Over exact views: what pcz reported, and what the oracle's clipping allows. */
    uint64_t objects, objects_allowed, zones, zones_allowed;
    double scissor_area, scissor_area_allowed;
    uint64_t compared, doubtful; /* rays, traces and moves; doubtful ones graze a rim */
    uint64_t hits, hits_allowed, crossings, visits;
} tally;

typedef struct stage {
    fixture *f;
    model *m;
    staging how;
    pcz_node carrier;
    rng random;
    tally sum;
} stage;

/* Replaces the fixture's world, builds `m` in it and updates. The tally is kept. */
void stage_build(stage *s, model *m, staging how);

void stage_add_zone(stage *s, uint32_t index);
void stage_add_node(stage *s, uint32_t index, bool give_zone);
void stage_add_portal(stage *s, uint32_t index);
/* As one side has it. The result points into `corners`. */
pcz_shape stage_shape(const stage *s, const model_portal *portal, bool from_target,
                      polygon *corners);
pcz_node stage_mount(const stage *s, uint32_t node);

/* From the model's coordinates to the world's. */
pcz_vec3 stage_point(const stage *s, pcz_vec3 point);
pcz_quat stage_rotation(const stage *s, pcz_quat rotation);
pcz_camera stage_camera(const stage *s, const lens *view);

uint32_t stage_zone_index(const stage *s, pcz_zone zone);
uint32_t stage_node_index(const stage *s, pcz_node node, uint64_t id);

void describe_zone(const stage *s, uint32_t index); /* for a test that is about to fail */

/* Places, homes and visits. Where a visit could go either way, the model takes the world's word. */
void compare_node(stage *s, uint32_t index);
void compare_nodes(stage *s);

/* Holds an answer to contain all that the eyes' rays reach. */
void compare_with_rays(stage *s, const pcz_visible *visible, const lens *eyes, uint32_t eye_count);
/* Holds it to contain all that beams do, and tallies by how much an exact one exceeds them. */
void compare_with_beams(stage *s, const pcz_visible *visible, const lens *eyes, uint32_t eye_count);
void compare_view(stage *s, const lens *view); /* runs the view and does both */
void expect_tight_views(const tally *sum);     /* within 2% of the oracle, and not empty */

/* Each draws one query at random. */
void compare_ray(stage *s);
void compare_trace(stage *s);
void compare_overlap(stage *s, pcz_overlap_kind kind, pcz_spread spread);
void compare_pairs(stage *s);

#endif

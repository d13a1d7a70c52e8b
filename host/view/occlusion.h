/* What a view keeps for PCZ_VIEW_OCCLUSION. */
#ifndef PCZ_VIEW_OCCLUSION_H
#define PCZ_VIEW_OCCLUSION_H

#include "index/search.h"
#include "occlusion/chunk_cache.h"
#include "occlusion/painter.h"
#include "walk/walk.h"
#include "world/rig.h"

/* A camera's lens, with its copies in carried zones. */
typedef struct view_eye {
    uint32_t lens;
    bool has_buffer; /* something has been drawn for it */
    depth_buffer buffer;
    clip_planes clip;
    ARRAY(stroke) strokes;
    uint32_t drawn_count; /* of the strokes; the rest are the next batch */
    uint64_t edge_count;
} view_eye;

/* A node or a chunk that is worth drawing. */
typedef struct hider {
    pcz_box box;
    uint32_t node, chunk; /* one is NONE */
} hider;

/* Scratch that a view shares with its children. */
typedef struct studio {
    painter artist;
    chunk_cache cache;
    ARRAY(hider) hiders;
    ARRAY(pcz_geometry_chunk) chunks;
    depth_buffer spare; /* for explaining */
} studio;

typedef enum beam_verdict { BEAM_UNJUDGED, BEAM_SEEN, BEAM_BLOCKED } beam_verdict;

typedef struct view_occlusion {
    bool on;                     /* it was asked for, and the world has something to hide with */
    pcz_occlusion_desc settings; /* with the defaults filled in; its pointers last for the run */
    studio *tools;               /* the top view's; null until that first needs it */
    ARRAY(view_eye) eyes;        /* as many as any run has had */
    uint32_t eye_count;
    id_array eye_of_lens;
    ARRAY(uint8_t) verdicts; /* for each beam */
    id_array stack;
    id_array exempt; /* nodes that are in view */
    ARRAY(pcz_zone) blocked_zones;
    ARRAY(float) picture;
    pcz_depths depths;
} view_occlusion;

/* Checks the descriptor's settings, and readies the top view for a run that has the flag. */
pcz_status occlusion_prepare(pcz_view *view, const pcz_world *world, const pcz_view_desc *desc);
void occlusion_release(pcz_view *view, bool is_top);

/* Between the walk and the gathering: draws each eye's buffer, and takes the beams that it blocks
 * out of their zones. False if memory ran out, here and below. */
bool occlusion_run(pcz_view *view, const pcz_view_desc *desc);

/* Draws what an eye's unblocked beams meet in one zone. */
bool occlusion_draw_zone(pcz_view *view, uint32_t eye_index, const reached_zone *known);

/* Names what hides a node from a beam that meets it, or hides the way there, in the explanation.
 * `found` is false if nothing does. */
bool occlusion_blame(pcz_view *view, const walk_beam *beam, const node_record *node, bool *found);

static inline bool beam_is_blocked(const view_occlusion *state, uint32_t index) {
    return state->on && state->verdicts.items[index] == BEAM_BLOCKED;
}

static inline view_eye *eye_of_beam(const view_occlusion *state, const walk_beam *beam) {
    return &state->eyes.items[state->eye_of_lens.items[beam->lens]];
}

/* From the lens's frame to camera space. */
pcz_transform camera_of_lens(const walk_lens *lens, const depth_buffer *buffer);

/* The pixels that a part of the screen touches, and those that lie wholly in it. */
pixel_rect pixels_round(const depth_buffer *buffer, pcz_rect rect);
pixel_rect pixels_within(const depth_buffer *buffer, pcz_rect rect);

/* Of the portal that a beam or a sighting came through. */
footprint footprint_of_portal(const pcz_view *view, const walk_beam *beam);

/* For a box of the beam's frame. */
bool occlusion_shows_box(const pcz_view *view, const walk_beam *beam, const pcz_box *box);

/* A node's bounds in its own coordinates, if they are turned and so tighter than its box. */
bool node_turned_bounds(const pcz_world *world, const node_record *node, pcz_box *out);

/* Starts fetching what that and the next read, so that the cache misses of many nodes overlap. */
__attribute__((always_inline)) static inline void node_prefetch_turn(const pcz_world *world,
                                                                     const node_record *node) {
    if (node->turn != NONE) {
        __builtin_prefetch(turn_of(world, node));
        __builtin_prefetch((const char *)(turn_of(world, node) + 1) - 1);
    }
    if (node->rig != NONE) {
        for (size_t at = 0; at < sizeof(rig_record); at += 64) {
            __builtin_prefetch((const char *)&world->rigs.items[node->rig] + at);
        }
    }
}

/* A node's map to a frame. */
pcz_transform node_to_frame(const pcz_world *world, const node_record *node, uint32_t frame_index);

/* Of the tighter of those two. */
footprint footprint_of_node(const pcz_view *view, const walk_beam *beam, const node_record *node);

/* Tests of the boxes in a zone's index, as one beam sees them. */
typedef struct box_sieve {
    pcz_sieve sieve; /* first */
    uint32_t (*test)(const box_lens *lens, box_rows rows, uint32_t lanes);
    pcz_transform to_camera;
    box_lens for_cells,
        for_items; /* the first passes all that the second does, and a little more */
} box_sieve;

/* Keeps what the buffer does not hide. */
void sieve_of_unhidden(const pcz_view *view, const walk_beam *beam, box_sieve *out);
/* Keeps what looks large enough to draw. */
void sieve_of_large(const pcz_view *view, const walk_beam *beam, box_sieve *out);

/* Moves to the front those slots whose nodes are not exempt, and show by their turned bounds too.
 */
uint32_t sieve_turned(const pcz_view *view, const box_sieve *tests, const zone_record *zone,
                      uint32_t *slots, uint32_t count);

/* Moves the slots of a search that pass to the front of `out`, and returns how many do. */
uint32_t sieve_slots(const box_sieve *tests, const index_search *search, const uint32_t *slots,
                     uint32_t count, uint32_t *out);

#endif

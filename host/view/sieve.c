/* Testing boxes and portals against a view's buffers. */
#include "geom/polygon.h"
#include "index/items.h"
#include "occlusion/blockers.h"
#include "view/view.h"
#include "world/frame.h"

/* As a share of its coordinates, by how much a box is grown to allow for rounding. */
#define ITEM_GROWTH 2e-6f
#define CELL_GROWTH 6e-6f

/* A node gets a second test if, this many times as large, it would be drawn as a blocker. */
#define TURNED_ZOOM 2

pcz_transform camera_of_lens(const walk_lens *lens, const depth_buffer *buffer) {
    const double scale = 1 / (lens->parallel ? lens->w.offset : vec_length(lens->w.normal));
    const pcz_plane x = plane_scale(plane_mix(lens->x, lens->w, 1), scale * buffer->width / 2);
    const pcz_plane y = plane_scale(plane_mix(lens->y, lens->w, 1), scale * buffer->height / 2);
    const pcz_plane z =
        lens->parallel ? plane_through(lens->eye, lens->forward) : plane_scale(lens->w, scale);
    return (pcz_transform){{x.normal.x, y.normal.x, z.normal.x},
                           {x.normal.y, y.normal.y, z.normal.y},
                           {x.normal.z, y.normal.z, z.normal.z},
                           {x.offset, y.offset, z.offset}};
}

static pixel_rect pixels_grown(const depth_buffer *buffer, pcz_rect rect, float growth) {
    const float across = (float)buffer->width / 2;
    const float up = (float)buffer->height / 2;
    return rect_touched((rect.min_x + 1) * across - growth, (rect.min_y + 1) * up - growth,
                        (rect.max_x + 1) * across + growth, (rect.max_y + 1) * up + growth,
                        depths_rect(buffer));
}

pixel_rect pixels_round(const depth_buffer *buffer, pcz_rect rect) {
    return pixels_grown(buffer, rect, PIXEL_SLACK);
}

pixel_rect pixels_within(const depth_buffer *buffer, pcz_rect rect) {
    return pixels_grown(buffer, rect, -1 + 1.0f / 1024);
}

/* The whole of a zone's scissor, since its blockers were drawn in all of that. */
static pixel_rect limit_of(const pcz_view *view, const walk_beam *beam) {
    const reached_zone *known = walk_reached(&view->walk, beam->zone);
    return pixels_round(&eye_of_beam(&view->occlusion, beam)->buffer,
                        known ? known->rect : beam->rect);
}

footprint footprint_of_portal(const pcz_view *view, const walk_beam *beam) {
    const portal_walk *walk = &view->walk;
    const depth_buffer *buffer = &eye_of_beam(&view->occlusion, beam)->buffer;
    const walk_lens *lens = &walk->lenses.items[walk->beams.items[beam->parent].lens];
    const portal_opening *opening = &walk->world->gates.items[beam->gate].opening;
    const pcz_plane ahead = plane_through(lens->eye, lens->forward);
    const double depth = points_interval(opening->corners, opening->corner_count, &ahead).from -
                         2 * opening->tolerance;
    const footprint point =
        footprint_of_points(buffer, &(pcz_vec3){0, 0, depth}, 1, 0, depths_rect(buffer));
    return (footprint){pixels_round(buffer, beam->rect), point.nearest};
}

/* Bounds are set in place, so after an edit they are not yet the ones that count. */
bool node_turned_bounds(const pcz_world *world, const node_record *node, pcz_box *out) {
    if (node->turn == NONE || (node_changes(world, node) & EDIT_SHAPE) ||
        (node->rig == NONE && quat_is_identity(turn_of(world, node)->rotation))) {
        return false;
    }
    const pcz_box bounds = box_of_floats(&turn_of(world, node)->bounds);
    *out = box_grown(bounds,
                     ITEM_GROWTH * greater(vec_magnitude(bounds.min), vec_magnitude(bounds.max)));
    return true;
}

pcz_transform node_to_frame(const pcz_world *world, const node_record *node, uint32_t frame_index) {
    if (node->rig == NONE && node->turn != NONE && world->frames.count == 1) {
        return affine_make(node->position, turn_of(world, node)->rotation, vec_splat(1));
    }
    const anchor fixed = {node_own_frame(world, node), node_pose(world, node)};
    return fixed.frame == frame_index ? fixed.placement : anchor_in(world, &fixed, frame_index);
}

static footprint footprint_in_beam(const pcz_view *view, const walk_beam *beam,
                                   const pcz_box *box) {
    const depth_buffer *buffer = &eye_of_beam(&view->occlusion, beam)->buffer;
    const pcz_transform to_camera = camera_of_lens(&view->walk.lenses.items[beam->lens], buffer);
    return footprint_of_box(buffer, &to_camera, box, PIXEL_SLACK, limit_of(view, beam));
}

footprint footprint_of_node(const pcz_view *view, const walk_beam *beam, const node_record *node) {
    const pcz_world *world = view->walk.world;
    const walk_lens *lens = &view->walk.lenses.items[beam->lens];
    pcz_box box = node_box_in(world, node, lens->frame);
    if (!node_turned_bounds(world, node, &box)) {
        return footprint_in_beam(view, beam, &box);
    }
    const depth_buffer *buffer = &eye_of_beam(&view->occlusion, beam)->buffer;
    const pcz_transform to_camera = camera_of_lens(lens, buffer);
    const pcz_transform pose = node_to_frame(world, node, lens->frame);
    const pcz_transform whole = affine_compose(&to_camera, &pose);
    return footprint_of_box(buffer, &whole, &box, PIXEL_SLACK, limit_of(view, beam));
}

bool occlusion_shows_box(const pcz_view *view, const walk_beam *beam, const pcz_box *box) {
    const view_occlusion *state = &view->occlusion;
    if (!state->on || !eye_of_beam(state, beam)->has_buffer) {
        return true;
    }
    const footprint print = footprint_in_beam(view, beam, box);
    return state->tools->artist.kernels->shows(&eye_of_beam(state, beam)->buffer, &print);
}

static uint32_t keep_cells(const pcz_sieve *sieve, box_rows rows, uint32_t lanes) {
    const box_sieve *tests = (const box_sieve *)sieve;
    return tests->test(&tests->for_cells, rows, lanes);
}

static uint32_t pass_all(const box_lens *lens, box_rows rows, uint32_t lanes) {
    (void)lens;
    (void)rows;
    return lanes;
}

static void sieve_begin(const pcz_view *view, const walk_beam *beam, box_sieve *out) {
    const walk_lens *lens = &view->walk.lenses.items[beam->lens];
    const depth_buffer *buffer = &eye_of_beam(&view->occlusion, beam)->buffer;
    const pcz_vec3 origin = view->walk.world->zones.items[beam->zone].origin;
    const pcz_transform map = camera_of_lens(lens, buffer);
    const pcz_vec3 eye = vec_sub(lens->eye, origin);
    box_lens made = {.buffer = buffer,
                     .eye = {(float)eye.x, (float)eye.y, (float)eye.z},
                     .growth = ITEM_GROWTH,
                     .slack = PIXEL_SLACK,
                     .limit = limit_of(view, beam)};
    const pcz_vec3 shift = affine_point(&map, vec_add(origin, vec_of_floats(made.eye)));
    for (int row = 0; row < 3; row++) {
        made.to_camera[row][0] = (float)vec_axis(map.x, row);
        made.to_camera[row][1] = (float)vec_axis(map.y, row);
        made.to_camera[row][2] = (float)vec_axis(map.z, row);
        made.shift[row] = (float)vec_axis(shift, row);
    }
    const pcz_vec3 across = vec_cross(affine_transposed(&map, (pcz_vec3){0, 1, 0}), lens->forward);
    const double least = view->occlusion.settings.least_size / vec_length(across);
    made.least_area[lens->parallel] = (float)lesser(least * least, 1e30);
    out->to_camera = map;
    out->sieve = (pcz_sieve){sizeof out->sieve, keep_cells};
    out->for_items = out->for_cells = made;
    out->for_cells.growth = CELL_GROWTH;
    out->for_cells.slack = 2 * PIXEL_SLACK;
}

void sieve_of_unhidden(const pcz_view *view, const walk_beam *beam, box_sieve *out) {
    const view_occlusion *state = &view->occlusion;
    sieve_begin(view, beam, out);
    out->test =
        eye_of_beam(state, beam)->has_buffer ? state->tools->artist.kernels->boxes_show : pass_all;
}

void sieve_of_large(const pcz_view *view, const walk_beam *beam, box_sieve *out) {
    sieve_begin(view, beam, out);
    out->test = view->occlusion.tools->artist.kernels->boxes_look_large;
}

static bool looks_large(const box_sieve *tests, const node_record *node, const zone_record *zone) {
    const float4 size = float4_of_three(node->extent.max) - float4_of_three(node->extent.min);
    const float4 offset = zone_floats(zone, node->position) - float4_of_three(tests->for_items.eye);
    const float *least = tests->for_items.least_area;
    return TURNED_ZOOM * TURNED_ZOOM * float4_sum(size * size) >=
           least[0] * float4_sum(offset * offset) + least[1];
}

static bool shows_turned(const pcz_view *view, const box_sieve *tests, const zone_record *zone,
                         const node_record *node) {
    const pcz_world *world = view->walk.world;
    pcz_box bounds;
    if (tests->test == pass_all || !looks_large(tests, node, zone) ||
        !node_turned_bounds(world, node, &bounds)) {
        return true;
    }
    const box_lens *lens = &tests->for_items;
    const pcz_transform pose = node_to_frame(world, node, zone->frame);
    const pcz_transform whole = affine_compose(&tests->to_camera, &pose);
    const footprint print =
        footprint_of_box(lens->buffer, &whole, &bounds, PIXEL_SLACK, lens->limit);
    return view->occlusion.tools->artist.kernels->shows(lens->buffer, &print);
}

uint32_t sieve_turned(const pcz_view *view, const box_sieve *tests, const zone_record *zone,
                      uint32_t *slots, uint32_t count) {
    const pcz_world *world = view->walk.world;
    for (uint32_t i = 0; i < count; i++) {
        node_prefetch_turn(world, &world->nodes.items[zone->slots.items[slots[i]].node]);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = zone->slots.items[slots[i]].node;
        slots[kept] = slots[i];
        kept += !(world->roles.exempt.count > 0 && role_of(world, index).exempt) &&
                shows_turned(view, tests, zone, &world->nodes.items[index]);
    }
    return kept;
}

uint32_t sieve_slots(const box_sieve *tests, const index_search *search, const uint32_t *slots,
                     uint32_t count, uint32_t *out) {
    float rows[6][TILE] = {{0}};
    uint32_t kept = 0;
    search_prefetch_nodes(search, slots, count);
    for (uint32_t first = 0; first < count; first += TILE) {
        const uint32_t lane_count = count - first < TILE ? count - first : TILE;
        for (uint32_t lane = 0; lane < lane_count; lane++) {
            const pcz_item item = item_of_slot(search->world, search->zone, slots[first + lane]);
            for (int axis = 0; axis < 3; axis++) {
                rows[axis][lane] = item.box.min[axis];
                rows[3 + axis][lane] = item.box.max[axis];
            }
        }
        uint32_t passed = tests->test(&tests->for_items, (box_rows)rows, (1u << lane_count) - 1);
        for (; passed; passed &= passed - 1) {
            out[kept++] = slots[first + (uint32_t)__builtin_ctz(passed)];
        }
    }
    return kept;
}

/* Lists the objects to draw, and uploads the meshes that are new. */
#include "base/box.h"
#include "geom/affine.h"
#include "render/passes.h"

#include <stdlib.h>

/* Ties go by handle, so that surfaces in one plane overlap alike whatever else is drawn. */
static int nearer_first(const void *first, const void *second) {
    const drawable *a = first, *b = second;
    if (a->distance != b->distance) {
        return a->distance < b->distance ? -1 : 1;
    }
    return (a->node.bits > b->node.bits) - (a->node.bits < b->node.bits);
}

static void move_to_echo(drawable *item) {
    const pcz_transform *map = &item->echo->transform;
    item->bounds = box_around(affine_point(map, box_center(&item->bounds)),
                              vec_splat(box_diagonal(item->bounds) / 2));
    item->place = affine_compose(map, &item->place);
}

bool add_drawable(const frame *picture, pcz_node node, const pcz_echo *echo, drawables *out) {
    pcz_renderer *renderer = picture->renderer;
    drawable item = {
        .node = node, .echo = echo, .mesh = renderer->source.mesh_of(renderer->source.user, node)};
    if (!item.mesh || pcz_level_is_hidden(renderer->level, node) ||
        pcz_node_world_bounds(renderer->world, node, &item.bounds) != PCZ_OK ||
        pcz_node_world_transform(renderer->world, node, &item.place) != PCZ_OK) {
        return true;
    }
    if (echo) {
        move_to_echo(&item);
    }
    /* fmin turns the NaN of a global object's middle into a distance. */
    item.distance = fmin(vec_distance(box_center(&item.bounds), picture->lens.eye), INFINITY);
    item.surfaces = uploads_mesh(&renderer->uploads, item.mesh);
    for (uint32_t i = 0; renderer->level && i < item.mesh->surface_count; i++) {
        item.is_posed = item.is_posed || item.mesh->surfaces[i].flags & PCZ_SURFACE_DEFORMS;
    }
    if (item.surfaces && item.is_posed) {
        item.surfaces = uploads_pose(&renderer->poses, &renderer->uploads, renderer->level, node);
    }
    return item.surfaces && array_push(&renderer->allocator, out, item);
}

bool add_drawables(const frame *picture, const pcz_visible *visible, drawables *out) {
    for (uint32_t i = 0; i < visible->object_count + visible->echo_count; i++) {
        const pcz_echo *echo =
            i < visible->object_count ? NULL : &visible->echoes[i - visible->object_count];
        if (!add_drawable(picture, echo ? echo->object.node : visible->objects[i].node, echo,
                          out)) {
            return false;
        }
    }
    return true;
}

bool gather_drawables(const frame *picture) {
    pcz_renderer *renderer = picture->renderer;
    renderer->drawables.count = 0;
    if (!add_drawables(picture, picture->visible, &renderer->drawables)) {
        return false;
    }
    if (renderer->drawables.count > 1) {
        qsort(renderer->drawables.items, renderer->drawables.count, sizeof(drawable), nearer_first);
    }
    return true;
}

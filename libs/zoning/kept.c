/* Reads the zones and portals that a world has already. Its portals shut openings as walls do, and
 * the faces of its volumes guide the cuts, so that no cell lies in two zones. */
#include "geom/affine.h"
#include "zoning/finder.h"

pcz_status kept_list_zones(finder *f) {
    const pcz_world *world = f->desc->world;
    const pcz_zone outdoors = world ? pcz_world_default_zone(world) : (pcz_zone){0};
    NEED(f, array_push(&f->allocator, &f->kept, (kept_zone){.zone = outdoors}));
    if (!world) {
        return PCZ_OK;
    }
    pcz_zone located;
    if (pcz_world_locate(world, vec_splat(0), &located) != PCZ_OK) {
        return FAIL(f->error, PCZ_ERROR_UNFINISHED, "the world needs an update first");
    }
    const uint32_t count = pcz_world_zones(world, NULL, 0);
    pcz_zone *zones = FINDER_NEW(f, pcz_zone, count);
    NEED(f, zones && array_reserve(&f->allocator, &f->kept, count));
    pcz_world_zones(world, zones, count);
    uint32_t ways_out = 0;
    pcz_zone_portals(world, outdoors, NULL, 0, &ways_out);
    f->has_ways_out = ways_out > 0;
    for (uint32_t i = 0; i < count; i++) {
        pcz_zone_desc desc = {0};
        pcz_zone_get(world, zones[i], &desc);
        if (zones[i].bits != outdoors.bits) {
            array_put(&f->kept,
                      (kept_zone){zones[i], .exact = desc.volume.kind == PCZ_VOLUME_TREE});
        }
    }
    return PCZ_OK;
}

/* It has exact rooms and no sky, and round it is either no way to go or only the backs of walls. */
bool kept_are_compiled(const finder *f) {
    pcz_zone_desc desc = {0};
    pcz_zone_get(f->desc->world, f->kept.items[OUTDOORS].zone, &desc);
    bool is_compiled = !(desc.flags & PCZ_ZONE_SKY);
    for (uint32_t i = OUTDOORS + 1; i < f->kept.count; i++) {
        is_compiled &= f->kept.items[i].exact;
    }
    for (const cell *each = f->cells; f->has_ways_out && each < f->cells + f->cell_count; each++) {
        is_compiled &= !each->outer || each->is_void;
    }
    return is_compiled;
}

/* Finds the faces of a volume, in its own coordinates. */
typedef struct volume_tracer {
    finder *f;
    const pcz_volume *volume;
    pcz_transform to_world;
    pcz_box bounds;
    piece_pool pool;
    ARRAY(pcz_plane) path;
} volume_tracer;

static void add_guide(volume_tracer *t, piece shape) {
    pcz_vec3 *corners = piece_corners(&t->pool, shape);
    for (uint32_t i = 0; i < shape.count; i++) {
        corners[i] = finder_point(t->f, affine_point(&t->to_world, corners[i]));
    }
    t->pool.failed |= shape.count && !fragment_add(t->f, corners, shape.count, FRAGMENT_GUIDE);
}

static piece face_among(volume_tracer *t, pcz_plane own, const pcz_plane *planes, uint32_t count) {
    piece shape = piece_of_plane(&t->pool, &own, &t->bounds);
    for (uint32_t i = 0; i < count; i++) {
        pcz_plane cut = plane_unit(planes[i]);
        cut.offset += 1e-9 * box_diagonal(t->bounds);
        shape = piece_clip(&t->pool, shape, cut);
    }
    return piece_clip_to_box(&t->pool, shape, &t->bounds);
}

static void trace_piece(volume_tracer *t, const pcz_plane *planes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        t->pool.points.count = 0;
        add_guide(t, face_among(t, plane_unit(planes[i]), planes, count));
    }
}

/* Sends a branch's face down its front, and each part of it then down `back`. What ends with the
 * zone on just one side is a face of the zone. */
static void sift_face(volume_tracer *t, int32_t child, piece shape, const int32_t *back,
                      bool held) {
    while (child > 0 && shape.count) {
        const pcz_branch *fork = &t->volume->branches[child];
        piece front;
        piece_split(&t->pool, shape, &fork->plane, &front, &shape);
        sift_face(t, fork->front, front, back, held);
        child = fork->back;
    }
    if (shape.count && back) {
        sift_face(t, *back, shape, NULL, child < 0);
    } else if (held != (child < 0)) {
        add_guide(t, shape);
    }
}

static void trace_tree(volume_tracer *t, int32_t index) {
    const pcz_branch *fork = &t->volume->branches[index];
    if (!plane_is_valid(&fork->plane)) {
        return;
    }
    t->pool.points.count = 0;
    const piece shape = face_among(t, plane_unit(fork->plane), t->path.items, t->path.count);
    sift_face(t, fork->front, shape, &fork->back, false);
    for (int i = 0; i < 2; i++) {
        const int32_t child = i ? fork->back : fork->front;
        if (child <= 0) {
            continue;
        }
        if (!array_push(&t->f->allocator, &t->path, plane_scale(fork->plane, i ? -1 : 1))) {
            t->pool.failed = true;
            return;
        }
        trace_tree(t, child);
        t->path.count--;
    }
}

static void trace_volume(volume_tracer *t, pcz_zone zone) {
    const finder *f = t->f;
    const pcz_world *world = f->desc->world;
    pcz_zone_desc desc;
    pcz_box bounds;
    if (pcz_zone_get(world, zone, &desc) != PCZ_OK || desc.volume.kind == PCZ_VOLUME_NONE ||
        pcz_zone_bounds(world, zone, &bounds) != PCZ_OK) {
        return;
    }
    const pcz_node node = desc.volume.node.bits ? desc.volume.node : desc.carrier;
    if (pcz_node_world_transform(world, node, &t->to_world) != PCZ_OK) {
        t->to_world = affine_identity();
    }
    const pcz_box all = f->triangle_tree.boxes[0];
    const pcz_box near = box_grown(
        (pcz_box){vec_add(all.min, f->origin), vec_add(all.max, f->origin)}, 10 * f->metre);
    bounds = box_intersection(box_grown(bounds, f->metre), near);
    if (box_is_empty(&bounds) || !affine_is_usable(&t->to_world)) {
        return;
    }
    const pcz_transform to_volume = affine_inverse(&t->to_world);
    t->bounds = affine_box(&to_volume, &bounds);
    t->volume = &desc.volume;
    pcz_node_desc enclosure = {.bounds = desc.volume.box};
    if (desc.volume.kind == PCZ_VOLUME_TREE) {
        trace_tree(t, 0);
    } else if (desc.volume.kind == PCZ_VOLUME_PIECES) {
        const pcz_plane *planes = desc.volume.planes;
        for (uint32_t i = 0; i < desc.volume.piece_count; planes += desc.volume.piece_sizes[i++]) {
            trace_piece(t, planes, desc.volume.piece_sizes[i]);
        }
    } else if (desc.volume.kind == PCZ_VOLUME_BOX ||
               pcz_node_get(world, node, &enclosure) == PCZ_OK) {
        pcz_plane planes[6];
        const pcz_box box = box_intersection(enclosure.bounds, t->bounds);
        box_planes(&box, planes);
        trace_piece(t, planes, box_is_empty(&box) ? 0 : 6);
    }
    t->volume = NULL;
}

static bool add_portal(finder *f, pcz_portal portal) {
    pcz_portal_info info;
    pcz_portal_place place;
    if (pcz_portal_get(f->desc->world, portal, &info) != PCZ_OK ||
        pcz_portal_world_place(f->desc->world, portal, &place) != PCZ_OK ||
        place.kind != PCZ_SHAPE_POLYGON || (info.desc.flags & PCZ_PORTAL_ANTI) ||
        (info.other_side.bits && !info.is_first && !(info.desc.flags & PCZ_PORTAL_WARP))) {
        return true;
    }
    for (uint32_t i = 0; i < place.corner_count; i++) {
        place.corners[i] = finder_point(f, place.corners[i]);
    }
    return fragment_add(f, place.corners, place.corner_count, FRAGMENT_PORTAL);
}

pcz_status kept_add_fragments(finder *f) {
    if (!f->desc->world) {
        return PCZ_OK;
    }
    const uint32_t count = pcz_world_portals(f->desc->world, NULL, 0);
    pcz_portal *portals = FINDER_NEW(f, pcz_portal, count);
    NEED(f, portals);
    pcz_world_portals(f->desc->world, portals, count);
    for (uint32_t i = 0; i < count; i++) {
        NEED(f, add_portal(f, portals[i]));
    }
    volume_tracer t = {.f = f, .pool = {.allocator = &f->allocator}};
    for (uint32_t i = OUTDOORS + 1; i < f->kept.count; i++) {
        trace_volume(&t, f->kept.items[i].zone);
    }
    pool_release(&t.pool);
    array_release(&f->allocator, &t.path);
    return t.pool.failed ? FAIL_MEMORY(f->error) : PCZ_OK;
}

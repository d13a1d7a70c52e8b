/* Lists for each triangle the zones from which it can be seen, or met by a ray. */
#include "zoning/finder.h"

typedef struct listing {
    uint32_t *starts;
    id_array zones;
    static_tree portals;
} listing;

typedef struct lister {
    const finder *f;
    const listing *all;
    slice *part;
    pcz_vec3 normal;
    bool double_sided;
    uint32_t first; /* of this triangle's zones in the slice's ids */
} lister;

static bool is_listed(const lister *l, uint32_t label) {
    for (uint32_t i = l->first; i < l->part->ids.count; i++) {
        if (l->part->ids.items[i] == label) {
            return true;
        }
    }
    return false;
}

static void add_in_order(lister *l, uint32_t label) {
    slice_add_id(l->part, label);
    uint32_t *ids = l->part->ids.items;
    for (uint32_t i = l->part->ids.count - 1;
         !l->part->pool.failed && i > l->first && ids[i - 1] > label; i--) {
        ids[i] = ids[i - 1];
        ids[i - 1] = label;
    }
}

/* `from_behind` is set below a branch that it lies in and turns its back on. */
static void descend(lister *l, int32_t child, piece shape, bool from_behind) {
    const finder *f = l->f;
    piece_pool *pool = &l->part->pool;
    for (uint32_t label;
         shape.count && (label = sole_label(f, child)) != SOLID && !is_listed(l, label);) {
        if (child < 0) {
            if (!from_behind || !f->cells[~child].is_void) {
                add_in_order(l, label);
            }
            return;
        }
        const branch *fork = &f->branches.items[child];
        const pcz_plane *plane = &f->planes.items[fork->plane];
        const side found = piece_side(pool, shape, plane, f->tolerance);
        if (found == SIDE_BOTH) {
            piece front;
            piece_split(pool, shape, plane, &front, &shape);
            descend(l, fork->children[0], front, from_behind);
        } else if (found == SIDE_ON) {
            const double facing = l->double_sided ? 0 : vec_dot(plane->normal, l->normal);
            descend(l, fork->children[0], shape, from_behind || facing < -0.99);
            from_behind = from_behind || facing > 0.99;
        }
        child = fork->children[found != SIDE_FRONT];
    }
}

/* What is buried in solid goes to a zone near it, so that nothing is lost. */
static uint32_t label_near(const lister *l, pcz_vec3 point) {
    int32_t child = 0;
    while (sole_label(l->f, child) == MIXED) {
        const branch *fork = &l->f->branches.items[child];
        const bool behind = plane_distance(&l->f->planes.items[fork->plane], point) <= 0;
        child = fork->children[behind ^ (sole_label(l->f, fork->children[behind]) == SOLID)];
    }
    const uint32_t label = sole_label(l->f, child);
    bool holds = !label_is_kept(l->f, label);
    if (!holds) {
        pcz_zone_contains(l->f->desc->world, l->f->kept.items[label].zone, world_point(l->f, point),
                          &holds);
    }
    return holds ? label : OUTDOORS;
}

static pcz_box portal_box(const void *user, uint32_t index) {
    const finder *f = user;
    return box_grown(piece_bounds(&f->portal_pool, f->portals.items[index].shape),
                     2 * f->tolerance);
}

/* Whether it lies in a portal, and not merely under its rim. */
static bool lies_in(const lister *l, const found_portal *portal, piece shape) {
    const finder *f = l->f;
    const pcz_vec3 *corners = piece_corners(&f->portal_pool, portal->shape);
    const uint32_t count = portal->shape.count;
    const pcz_plane plane =
        plane_through(corners[0], vec_unit(polygon_area_normal(corners, count)));
    if (piece_side(&l->part->pool, shape, &plane, 2 * f->tolerance) != SIDE_ON) {
        return false;
    }
    for (uint32_t i = 0; i < count && shape.count; i++) {
        const pcz_vec3 along = vec_unit(vec_sub(corners[(i + 1) % count], corners[i]));
        pcz_plane edge = plane_through(corners[i], vec_cross(plane.normal, along));
        edge.offset -= 2 * f->tolerance;
        shape = piece_clip(&l->part->pool, shape, edge);
    }
    return shape.count > 0;
}

/* Where a portal reaches over a wall, a ray may meet either first. */
static void add_beyond_portals(lister *l, piece shape) {
    tree_search search;
    tree_search_begin(&search, &l->all->portals, piece_bounds(&l->part->pool, shape));
    for (uint32_t i = 0; tree_search_next(&search, &i);) {
        const found_portal *portal = &l->f->portals.items[i];
        const bool in_front = is_listed(l, portal->labels[0]);
        if (in_front != is_listed(l, portal->labels[1]) && lies_in(l, portal, shape)) {
            add_in_order(l, portal->labels[in_front]);
        }
    }
}

static void list_slice(const finder *f, void *user, slice *part) {
    listing *all = user;
    for (uint32_t i = part->first; i < part->end; i++) {
        pcz_vec3 c[3];
        triangle_get(f, i, c);
        lister l = {f,
                    all,
                    part,
                    vec_unit(triangle_normal(c[0], c[1], c[2])),
                    triangle_has(f, i, PCZ_TRIANGLE_DOUBLE_SIDED),
                    part->ids.count};
        part->pool.points.count = 0;
        const piece shape = piece_add(&part->pool, c, 3);
        descend(&l, 0, shape, false);
        add_beyond_portals(&l, shape);
        if (part->ids.count == l.first) {
            slice_add_id(part, label_near(&l, polygon_center(c, 3)));
        }
        all->starts[i + 1] = part->ids.count - l.first;
    }
}

static bool gather_slice(finder *f, void *user, const slice *part) {
    listing *all = user;
    for (uint32_t i = part->first; i < part->end; i++) {
        all->starts[i + 1] += all->starts[i];
    }
    if (!array_reserve(&f->allocator, &all->zones, part->ids.count)) {
        return false;
    }
    memcpy(all->zones.items + all->zones.count, part->ids.items,
           part->ids.count * sizeof(uint32_t));
    all->zones.count += part->ids.count;
    return true;
}

static pcz_status list_all(finder *f, listing *all, block_list *answer, pcz_zoning *out) {
    tree_summarise(f);
    TRY(finder_share(f, &(sliced_work){"sorting triangles", f->desc->triangle_count, 4096,
                                       list_slice, gather_slice, all}));
    uint32_t *zones = NEW_IN(answer, f, uint32_t, all->zones.count);
    NEED(f, zones);
    for (uint32_t i = 0; i < all->zones.count; i++) {
        zones[i] = all->zones.items[i] == SOLID ? OUTDOORS : all->zones.items[i];
    }
    out->triangle_zones = zones;
    out->triangle_starts = all->starts;
    return PCZ_OK;
}

pcz_status triangles_list(finder *f, block_list *answer, pcz_zoning *out) {
    listing all = {.starts = NEW_IN(answer, f, uint32_t, (size_t)f->desc->triangle_count + 1)};
    NEED(f, all.starts && finder_tree(f, f->portals.count, portal_box, &all.portals));
    const pcz_status status = list_all(f, &all, answer, out);
    array_release(&f->allocator, &all.zones);
    return status;
}

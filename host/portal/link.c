/* Linking halves of portals, by hand or by where they are. */
#include "geom/polygon.h"
#include "portal/side.h"
#include "world/parts.h"
#include "world/rig.h"

#include <stdlib.h>

static bool is_half(const portal_side *side) {
    return (side->head.state & ALIVE) && side->twin == NONE && side->flags == 0;
}

static void join_sides(pcz_world *world, uint32_t first, uint32_t second) {
    portal_side *front = &world->sides.items[first];
    portal_side *back = &world->sides.items[second];
    front->twin = second;
    front->target = back->zone;
    back->twin = first;
    back->target = front->zone;
    back->openness = front->openness;
    back->blocks = front->blocks;
    state_clear(&back->head, SIDE_LEADS);
    pool_queue(&world->sides, first);
    pool_queue(&world->sides, second);
}

void mount_destroy(const pcz_allocator *allocator, mount *held) {
    if (held) {
        outline_release(allocator, &held->shape);
        memory_release(allocator, held, sizeof *held);
    }
}

static void swap_mounts(mount *a, mount *b) {
    const mount kept = *a;
    *a = *b;
    *b = kept;
}

/* A mount as the side that is linked to it has it. Null if memory ran out. */
static mount *reversed_mount(pcz_world *world, const mount *held) {
    mount *made = memory_copy(&world->allocator, &(mount){.node = held->node}, sizeof *made);
    if (made && !outline_copy_reversed(&world->allocator, &held->shape, &made->shape)) {
        memory_release(&world->allocator, made, sizeof *made);
        return NULL;
    }
    return made;
}

/* The first's node has room for an attachment. The second takes over `borrowed`. */
static void link_sides(pcz_world *world, uint32_t first, uint32_t second, mount *borrowed) {
    portal_side *back = &world->sides.items[second];
    join_sides(world, first, second);
    back->own = borrowed;
    swap_mounts(&back->mount, back->own);
    back->head.state |= SIDE_RESHAPED;
    rig_attach(world, back->mount.node, ref_make(REF_SIDE, second));
}

void side_unlink(pcz_world *world, uint32_t index) {
    const uint32_t both[2] = {index, world->sides.items[index].twin};
    for (int i = 0; i < 2 && both[1] != NONE; i++) {
        portal_side *side = &world->sides.items[both[i]];
        if (side->own) {
            if (side->mount.node != side->own->node) {
                rig_detach(world, side->mount.node, ref_make(REF_SIDE, both[i]));
            }
            swap_mounts(&side->mount, side->own);
            mount_destroy(&world->allocator, side->own);
            side->own = NULL;
            side->head.state |= SIDE_RESHAPED;
        }
        side->twin = side->target = NONE;
        side->flags &= ~(uint32_t)PCZ_PORTAL_WARP;
        side->head.state |= SIDE_LEADS;
        pool_queue(&world->sides, both[i]);
    }
}

pcz_status pcz_portal_unlink(pcz_world *world, pcz_portal handle) {
    uint32_t index;
    TRY(side_resolve(world, handle, &index, error_of(world)));
    const portal_side *side = &world->sides.items[index];
    const bool fixed = side->flags & ~(uint32_t)PCZ_PORTAL_WARP;
    if (fixed || side->twin == NONE) {
        return FAIL(&world->error, PCZ_ERROR_ARGUMENT, "portal '%.200s' %s", side_label(side),
                    fixed ? "is one-way, outer, a mirror or an anti-portal, and cannot be unlinked"
                          : "is not linked");
    }
    side_unlink(world, index);
    return PCZ_OK;
}

static const char *obstacle_to_link(const portal_side *front, const portal_side *back, bool warp) {
    const pcz_shape_kind kind = front->mount.shape.kind;
    if (!is_half(front) || !is_half(back)) {
        return "each must be a half that leads nowhere";
    }
    if (kind != back->mount.shape.kind) {
        return "their shapes are of different kinds";
    }
    if (warp) {
        return front == back || kind != PCZ_SHAPE_POLYGON ? "a teleporter needs two polygons"
                                                          : NULL;
    }
    return front->zone == back->zone ? "they are in the same zone" : NULL;
}

static pcz_status find_halves(pcz_world *world, pcz_portal first, pcz_portal second, bool warp,
                              uint32_t *a, uint32_t *b) {
    TRY(side_resolve(world, first, a, error_of(world)));
    TRY(side_resolve(world, second, b, &world->error));
    const portal_side *front = &world->sides.items[*a];
    const portal_side *back = &world->sides.items[*b];
    const char *obstacle = obstacle_to_link(front, back, warp);
    return obstacle ? FAIL(&world->error, PCZ_ERROR_ARGUMENT,
                           "portals '%.200s' and '%.200s' cannot be linked: %s", side_label(front),
                           side_label(back), obstacle)
                    : PCZ_OK;
}

pcz_status pcz_portal_link_warp(pcz_world *world, pcz_portal first, pcz_portal second) {
    uint32_t a;
    uint32_t b;
    TRY(find_halves(world, first, second, true, &a, &b));
    join_sides(world, a, b);
    world->sides.items[a].flags = world->sides.items[b].flags = PCZ_PORTAL_WARP;
    return PCZ_OK;
}

pcz_status pcz_portal_link(pcz_world *world, pcz_portal first, pcz_portal second) {
    uint32_t a;
    uint32_t b;
    TRY(find_halves(world, first, second, false, &a, &b));
    const portal_side *front = &world->sides.items[a];
    mount *borrowed = rig_reserve_attachments(world, front->mount.node, 1)
                          ? reversed_mount(world, &front->mount)
                          : NULL;
    if (!borrowed) {
        return FAIL_MEMORY(&world->error);
    }
    link_sides(world, a, b, borrowed);
    return PCZ_OK;
}

typedef struct loose_half {
    uint32_t side, partner;
    portal_opening opening; /* in the world */
    mount *borrowed;
} loose_half;

typedef struct match {
    double gap;
    uint32_t first, second; /* loose halves */
} match;

typedef struct matcher {
    pcz_world *world;
    double tolerance;
    ARRAY(loose_half) halves;
    ARRAY(match) matches;
    box_tree centers;
} matcher;

/* How far the outline of `a` strays from that of `b`. */
static double outline_gap(const portal_opening *a, const portal_opening *b) {
    double gap = 0;
    if (opening_is_polygon(a)) {
        for (uint32_t i = 0; i < a->corner_count; i++) {
            gap = greater(gap, polygon_point_distance2(b->corners, b->corner_count, b->plane.normal,
                                                       a->corners[i]));
        }
        return sqrt(gap);
    }
    /* Two solids are alike if they reach equally far across each of their faces. */
    const pcz_transform *map = &a->body->from_unit;
    const pcz_vec3 axes[3] = {map->x, map->y, map->z};
    for (int i = 0; i < 6; i++) {
        const pcz_plane face = {vec_scale(vec_unit(axes[i / 2]), i % 2 ? 1 : -1), 0};
        gap = greater(gap, fabs(opening_front(a, &face) - opening_front(b, &face)));
    }
    return gap;
}

static double tolerance_for(const matcher *job, const portal_opening *opening) {
    return job->tolerance > 0 ? job->tolerance : opening->radius / 2;
}

static bool consider(matcher *job, uint32_t first, uint32_t second) {
    const portal_opening *a = &job->halves.items[first].opening;
    const portal_opening *b = &job->halves.items[second].opening;
    const portal_side *sides = job->world->sides.items;
    if (obstacle_to_link(&sides[job->halves.items[first].side],
                         &sides[job->halves.items[second].side], false) ||
        (opening_is_polygon(a) ? vec_dot(a->plane.normal, b->plane.normal) > -0.9
                               : a->inward == b->inward)) {
        return true;
    }
    const double gap = greater(outline_gap(a, b), outline_gap(b, a));
    return gap > lesser(tolerance_for(job, a), tolerance_for(job, b)) ||
           array_push(&job->world->allocator, &job->matches, (match){gap, first, second});
}

static bool add_half(matcher *job, uint32_t index) {
    const pcz_allocator *allocator = &job->world->allocator;
    const mount *held = &job->world->sides.items[index].mount;
    if (!array_reserve(allocator, &job->halves, 1) ||
        !box_tree_reserve(allocator, &job->centers, 1)) {
        return false;
    }
    void *storage = memory_allocate(
        allocator, opening_storage_size(held->shape.kind, held->shape.corner_count));
    if (!storage) {
        return false;
    }
    const pcz_transform placement = node_current_transform(job->world, held->node);
    const portal_opening opening = opening_place(&held->shape, &placement, storage);
    const uint32_t self = job->halves.count;
    array_put(&job->halves, (loose_half){.side = index, .partner = NONE, .opening = opening});

    const pcz_box reach = box_grown(opening_bounds(&opening), tolerance_for(job, &opening));
    EACH_LEAF (&job->centers, &reach, other) {
        if (!consider(job, other, self)) {
            return false;
        }
    }
    box_tree_insert(&job->centers, &(pcz_box){opening.center, opening.center}, self);
    return true;
}

static int compare_matches(const void *left, const void *right) {
    const match *a = left;
    const match *b = right;
    if (a->gap != b->gap) {
        return a->gap < b->gap ? -1 : 1;
    }
    return a->first != b->first ? (a->first < b->first ? -1 : 1) : (a->second < b->second ? -1 : 1);
}

/* Picks the pairs and gets all the memory that linking them needs. */
static bool choose_pairs(matcher *job) {
    pcz_world *world = job->world;
    for (uint32_t i = 0; i < world->sides.count; i++) {
        if (is_half(&world->sides.items[i]) && !add_half(job, i)) {
            return false;
        }
    }
    if (job->matches.count > 1) {
        qsort(job->matches.items, job->matches.count, sizeof(match), compare_matches);
    }
    for (uint32_t i = 0; i < job->matches.count; i++) {
        loose_half *first = &job->halves.items[job->matches.items[i].first];
        loose_half *second = &job->halves.items[job->matches.items[i].second];
        if (first->partner != NONE || second->partner != NONE) {
            continue;
        }
        first->partner = second->side;
        second->partner = first->side;
        /* Each of a node's attachments may be a half that gains a twin. */
        const mount *held = &world->sides.items[first->side].mount;
        const uint32_t most = held->node == NONE ? 0 : rig_of(world, held->node)->attached.count;
        first->borrowed = reversed_mount(world, held);
        if (!first->borrowed || !rig_reserve_attachments(world, held->node, most)) {
            return false;
        }
    }
    return true;
}

pcz_status pcz_portal_link_all(pcz_world *world, double tolerance, pcz_portal *left_over,
                               uint32_t capacity, uint32_t *count) {
    if (!world || !(tolerance >= 0 && is_coordinate(tolerance))) {
        return FAIL(error_of(world), PCZ_ERROR_ARGUMENT,
                    "the tolerance is %g; it must be finite and not negative", tolerance);
    }
    matcher job = {.world = world, .tolerance = tolerance};
    const bool chosen = choose_pairs(&job);
    uint32_t left = 0;
    for (uint32_t i = 0; i < job.halves.count; i++) {
        loose_half *half = &job.halves.items[i];
        if (!chosen) {
            mount_destroy(&world->allocator, half->borrowed);
        } else if (half->partner == NONE) {
            LIST_PUT(left_over, capacity, left, side_handle(world, half->side));
        } else if (half->side < half->partner) {
            link_sides(world, half->side, half->partner, half->borrowed);
        }
        opening_release(&world->allocator, &half->opening);
    }
    array_release(&world->allocator, &job.halves);
    array_release(&world->allocator, &job.matches);
    box_tree_release(&world->allocator, &job.centers);
    if (chosen && count) {
        *count = left;
    }
    return chosen ? PCZ_OK : FAIL_MEMORY(&world->error);
}

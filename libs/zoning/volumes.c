/* Makes the plane tree that the new zones share, with only the branches that part two labels.
 * Solid space takes the label of what is beside it, which keeps the tree small. */
#include "zoning/finder.h"

#define ANY_LABEL 0 /* in place of a child that is all solid */
#define BOX_MARGIN 0.01

typedef struct trimmer {
    const finder *f;
    int32_t *trimmed; /* for each branch, the child that stands for it, with branches from 1 */
    pcz_branch *out;
    uint32_t count;
    piece_pool pool;
    pcz_box *boxes; /* for each label */
} trimmer;

static int32_t trimmed_child(const trimmer *t, int32_t child) {
    if (child >= 0) {
        return t->trimmed[child];
    }
    const uint32_t label = t->f->cells[~child].label;
    return label == SOLID ? ANY_LABEL : -1 - (int32_t)label;
}

static uint32_t trim(trimmer *t) {
    uint32_t count = 0;
    for (uint32_t i = t->f->branches.count; i-- > 0;) {
        const int32_t *children = t->f->branches.items[i].children;
        const int32_t front = trimmed_child(t, children[0]), back = trimmed_child(t, children[1]);
        const bool parts = front != back && front != ANY_LABEL && back != ANY_LABEL;
        t->trimmed[i] = parts ? (int32_t)i + 1 : front != ANY_LABEL ? front : back;
        count += parts;
    }
    return count;
}

static pcz_plane world_plane(const finder *f, pcz_plane plane) {
    return (pcz_plane){plane.normal, (plane.offset + plane_sink(f, &plane)) * f->metre -
                                         vec_dot(plane.normal, f->origin)};
}

static int32_t write_child(trimmer *t, int32_t child) {
    if (child < 0) {
        return child;
    }
    const branch *fork = &t->f->branches.items[child - 1];
    pcz_branch *made = &t->out[t->count++];
    made->plane = world_plane(t->f, t->f->planes.items[fork->plane]);
    made->front = write_child(t, trimmed_child(t, fork->children[0]));
    made->back = write_child(t, trimmed_child(t, fork->children[1]));
    return (int32_t)(made - t->out);
}

static void widen_box(void *user, uint32_t index, piece shape) {
    trimmer *t = user;
    const uint32_t label = t->f->cells[index].label;
    if (label != SOLID) {
        t->boxes[label] = box_union(t->boxes[label], piece_bounds(&t->pool, shape));
    }
}

/* Every corner of a zone is on a branch that was kept, or on one that has solid beyond it. */
static void find_boxes(trimmer *t) {
    const finder *f = t->f;
    for (uint32_t i = 0; i < f->label_count; i++) {
        t->boxes[i] = box_nothing();
    }
    for (uint32_t i = 0; i < f->branches.count; i++) {
        const int32_t *children = f->branches.items[i].children;
        t->pool.points.count = 0;
        const piece shape = branch_piece(f, &t->pool, i);
        for (int k = 0; k < 2; k++) {
            if (trimmed_child(t, children[k]) != ANY_LABEL) {
                tree_scatter(f, children[k], &t->pool, shape, widen_box, t);
            }
        }
    }
}

pcz_status volumes_make(finder *f, block_list *answer, pcz_found_zone *zones) {
    trimmer t = {.f = f,
                 .trimmed = FINDER_NEW(f, int32_t, f->branches.count),
                 .pool = {.allocator = &f->allocator},
                 .boxes = FINDER_NEW(f, pcz_box, f->label_count)};
    NEED(f, t.trimmed && t.boxes);
    t.out = NEW_IN(answer, f, pcz_branch, trim(&t));
    NEED(f, t.out);
    write_child(&t, t.trimmed[0]);
    find_boxes(&t);
    pool_release(&t.pool);
    NEED(f, !t.pool.failed);
    for (uint32_t i = f->kept.count; i < f->label_count; i++) {
        const pcz_box box =
            box_grown(box_is_empty(&t.boxes[i]) ? (pcz_box){0} : t.boxes[i], BOX_MARGIN);
        zones[i].volume = (pcz_volume){.kind = PCZ_VOLUME_TREE,
                                       .box = {world_point(f, box.min), world_point(f, box.max)},
                                       .branch_count = t.count,
                                       .branches = t.out,
                                       .label = i};
    }
    return PCZ_OK;
}

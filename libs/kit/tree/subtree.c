/* Walking a subtree. */
#include "geom/vector.h"
#include "kit/tree/tree.h"

/* The nodes still to be entered, and those that have been and are still to be left. */
typedef struct walk_state {
    pcz_allocator allocator;
    ARRAY(pcz_node) waiting;
    id_array entered; /* places in `waiting` */
} walk_state;

static pcz_status stack_children(walk_state *walk, const pcz_world *world, pcz_node node) {
    uint32_t count;
    TRY(pcz_node_children(world, node, NULL, 0, &count));
    TRY(array_reserve(&walk->allocator, &walk->waiting, count) ? PCZ_OK : PCZ_ERROR_MEMORY);
    pcz_node *children = walk->waiting.items + walk->waiting.count;
    TRY(pcz_node_children(world, node, children, count, &count));
    for (uint32_t i = 0; i < count / 2; i++) {
        const pcz_node first = children[i];
        children[i] = children[count - 1 - i];
        children[count - 1 - i] = first;
    }
    walk->waiting.count += count;
    return PCZ_OK;
}

static pcz_status walk_from(walk_state *walk, const pcz_world *world, pcz_node root,
                            const pcz_walker *walker) {
    TRY(array_push(&walk->allocator, &walk->waiting, root) ? PCZ_OK : PCZ_ERROR_MEMORY);
    while (walk->waiting.count > 0) {
        const uint32_t top = walk->waiting.count - 1;
        const uint32_t depth = walk->entered.count;
        const pcz_node node = walk->waiting.items[top];
        if (depth > 0 && walk->entered.items[depth - 1] == top) {
            walk->waiting.count--;
            walk->entered.count--;
            if (walker->leave) {
                walker->leave(walker->user, node, depth - 1);
            }
            continue;
        }
        TRY(array_push(&walk->allocator, &walk->entered, top) ? PCZ_OK : PCZ_ERROR_MEMORY);
        const pcz_walk_step step =
            walker->enter ? walker->enter(walker->user, node, depth) : PCZ_WALK_ON;
        if (step == PCZ_WALK_STOP) {
            break;
        }
        TRY(step == PCZ_WALK_ON ? stack_children(walk, world, node) : PCZ_OK);
    }
    return PCZ_OK;
}

pcz_status pcz_subtree_walk(const pcz_world *world, pcz_node root, const pcz_walker *walker) {
    pcz_node_desc unused;
    TRY(walker ? pcz_node_get(world, root, &unused) : PCZ_ERROR_ARGUMENT);
    walk_state walk = {.allocator = pcz_world_allocator(world)};
    const pcz_status status = walk_from(&walk, world, root, walker);
    array_release(&walk.allocator, &walk.waiting);
    array_release(&walk.allocator, &walk.entered);
    return status;
}

typedef struct measure {
    const pcz_world *world;
    pcz_box bounds;
    pcz_status status;
} measure;

static pcz_walk_step add_bounds(void *user, pcz_node node, uint32_t depth) {
    (void)depth;
    measure *job = user;
    pcz_box box;
    const pcz_status status = pcz_node_world_bounds(job->world, node, &box);
    /* A node with no bounds gives a point, and one that has had no update gives nothing. */
    if (status == PCZ_OK && !vec_equal(box.min, box.max)) {
        job->bounds = box_union(job->bounds, box);
    }
    job->status = status == PCZ_ERROR_UNFINISHED ? PCZ_OK : status; /* a new node is nowhere yet */
    return job->status == PCZ_OK ? PCZ_WALK_ON : PCZ_WALK_STOP;
}

pcz_status pcz_subtree_bounds(const pcz_world *world, pcz_node root, pcz_box *out) {
    measure job = {world, box_nothing(), PCZ_OK};
    TRY(out ? pcz_subtree_walk(world, root, &(pcz_walker){add_bounds, .user = &job})
            : PCZ_ERROR_ARGUMENT);
    TRY(job.status);
    TRY(pcz_world_locate(world, vec_splat(0), &(pcz_zone){0})); /* unless the whole world waits */
    TRY(box_is_empty(&job.bounds) ? PCZ_ERROR_NOT_FOUND : PCZ_OK);
    *out = job.bounds;
    return PCZ_OK;
}

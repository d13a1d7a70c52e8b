/* Records that handles name. A destroyed record keeps its slot until the next update ends, since
 * views still answer from it, and only then takes a new generation.
 *
 * A pool's lists always have room for all its records, so queueing and destroying cannot fail. */
#ifndef PCZ_WORLD_POOL_H
#define PCZ_WORLD_POOL_H

#include "base/array.h"
#include "base/id_set.h"

enum {
    ALIVE = 1 << 0,     /* its handle is good */
    PUBLISHED = 1 << 1, /* an update has placed it, so views and queries know it */
    DIRTY = 1 << 2,     /* the next update has work to do on it */
    LISTED = 1 << 3,    /* in the queue, though it may have been dealt with out of turn */
    FIRST_OWN_STATE = 1 << 4
};

/* Every record has one, named `head`. */
typedef struct record_head {
    uint16_t generation, state;
} record_head;

typedef struct pool_lists {
    id_array queue;
    uint32_t served; /* how much of the queue is done with */
    id_array vacant; /* the reusable slots, then those destroyed since the last update */
    uint32_t reusable;
} pool_lists;

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be parenthesised
#define POOL(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
        pool_lists lists;                                                                          \
    }
// NOLINTEND(bugprone-macro-parentheses)

bool pool_lists_reserve(const pcz_allocator *allocator, pool_lists *lists, uint32_t capacity);
void pool_lists_release(const pcz_allocator *allocator, pool_lists *lists);
uint32_t pool_lists_reuse(pool_lists *lists);
__attribute__((noinline)) void pool_lists_compact(pool_lists *lists);

static inline uint32_t pool_lists_shortfall(const pool_lists *lists, uint32_t extra) {
    return extra > lists->reusable ? extra - lists->reusable : 0;
}

__attribute__((always_inline)) static inline void
pool_lists_queue(pool_lists *lists, record_head *head, uint32_t index) {
    if (!(head->state & LISTED)) {
        if (lists->queue.count == lists->queue.capacity) {
            pool_lists_compact(lists);
        }
        array_put(&lists->queue, index);
    }
    head->state |= DIRTY | LISTED;
}

/* Lets the first slot destroyed since the last update be used again. One whose generation would
 * wrap is retired instead, so that no old handle can ever match it. */
void pool_lists_recycle(pool_lists *lists, record_head *head);

static inline void state_clear(record_head *head, unsigned bits) {
    head->state = (uint16_t)(head->state & ~bits);
}

/* After it succeeds, the next `extra` calls of pool_take cannot fail. */
#define pool_reserve(allocator, pool, extra)                                                       \
    (array_reserve(allocator, pool, pool_lists_shortfall(&(pool)->lists, extra)) &&                \
     pool_lists_reserve(allocator, &(pool)->lists, (pool)->capacity))

/* The index of a record in which only the generation is set. */
#define pool_take(pool)                                                                            \
    ((pool)->lists.reusable                                                                        \
         ? pool_lists_reuse(&(pool)->lists)                                                        \
         : ((pool)->items[(pool)->count].head = (record_head){0}, (pool)->count++))

/* The head for a record that was just taken. */
#define pool_born(pool, index) ((record_head){(pool)->items[index].head.generation, ALIVE})

#define pool_queue(pool, index) pool_lists_queue(&(pool)->lists, &(pool)->items[index].head, index)

#define pool_kill(pool, index)                                                                     \
    (state_clear(&(pool)->items[index].head, ALIVE), array_put(&(pool)->lists.vacant, index))

#define pool_has_work(pool) ((pool)->lists.served < (pool)->lists.queue.count)
#define pool_next(pool) ((pool)->lists.queue.items[(pool)->lists.served])

/* Takes pool_next off the queue. */
#define pool_served(pool)                                                                          \
    (state_clear(&(pool)->items[pool_next(pool)].head, DIRTY | LISTED), (pool)->lists.served++)

#define pool_release(allocator, pool)                                                              \
    (array_release(allocator, pool), pool_lists_release(allocator, &(pool)->lists))

#endif

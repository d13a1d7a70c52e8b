/* One bit for each record of a kind, owned by a view or query so that the world is never written
 * to. Whoever sets bits clears them afterwards, at a cost that follows the answer. */
#ifndef PCZ_WALK_MARKS_H
#define PCZ_WALK_MARKS_H

#include "base/array.h"

typedef ARRAY(uint64_t) marks;

static inline bool marks_fit(const pcz_allocator *allocator, marks *set, uint32_t count) {
    return array_fit_zeroed(allocator, set, count / 64 + 1);
}

static inline bool marks_has(const marks *set, uint32_t index) {
    return set->items[index / 64] >> index % 64 & 1;
}

static inline void marks_add(marks *set, uint32_t index) {
    set->items[index / 64] |= UINT64_C(1) << index % 64;
}

static inline void marks_remove(marks *set, uint32_t index) {
    set->items[index / 64] &= ~(UINT64_C(1) << index % 64);
}

/* Whether it was clear before. */
static inline bool marks_add_new(marks *set, uint32_t index) {
    const bool fresh = !marks_has(set, index);
    marks_add(set, index);
    return fresh;
}

/* Clears its neighbours too, so it is only for when all are being cleared. */
static inline void marks_wipe(marks *set, uint32_t index) {
    set->items[index / 64] = 0;
}

#endif

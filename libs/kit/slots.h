/* Arrays that are indexed by PCZ_SLOT, and grow as larger slots are met. */
#ifndef PCZ_KIT_SLOTS_H
#define PCZ_KIT_SLOTS_H

#include "base/array.h"
#include "base/id_set.h"

/* Makes room for the handle's entry, which is all zero if it is new. False if memory ran out. */
#define slots_fit(allocator, array, handle) array_fit_zeroed(allocator, array, PCZ_SLOT(handle) + 1)

/* The entry, or null if memory ran out. */
#define slots_at(allocator, array, handle)                                                         \
    (slots_fit(allocator, array, handle) ? &(array)->items[PCZ_SLOT(handle)] : NULL)

/* The same with no growing: null if it is past the end. */
#define slots_find(array, handle)                                                                  \
    (PCZ_SLOT(handle) < (array)->count ? &(array)->items[PCZ_SLOT(handle)] : NULL)

#endif

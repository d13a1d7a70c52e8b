/* The openings that lie between different zones. */
#ifndef PCZ_ZONING_BORDERS_H
#define PCZ_ZONING_BORDERS_H

#include "zoning/finder.h"

typedef struct border {
    uint64_t pair; /* the lower label in its high half */
    uint32_t face; /* twice its plane, plus one if the higher label is in front */
    uint32_t opening;
} border;

/* In order of their pairs, and within a pair of their faces. */
typedef ARRAY(border) border_array;

static inline uint32_t pair_label(uint64_t pair, int which) {
    return (uint32_t)(which ? pair : pair >> 32);
}

/* False if memory ran out. */
bool borders_list(const finder *f, border_array *out);

/* After labels have been merged, and no cell has otherwise changed its own. */
void borders_merge(border_array *borders, const uint32_t *merged_into);

/* Where the run of one pair, or of one face of it, that starts at `first` ends. */
uint32_t borders_pair_end(const border_array *borders, uint32_t first);
uint32_t borders_face_end(const border_array *borders, uint32_t first);

#endif

/* A zone type's extension: culling that reports near items first, with no sort. */
#ifndef PCZ_EXT_ORDER_H
#define PCZ_EXT_ORDER_H

#include <pcz/plugin.h>

#define PCZ_EXT_ORDER "pcz.order/1"

typedef struct pcz_ext_order {
    uint32_t struct_size;
    /* [shared] Reports the same items as `cull`, cell by cell, no cell before one that could hide
     * it from `eye`. Items that share a cell, or straddle cells, come in any order. */
    pcz_status (*cull_near_first)(const pcz_index *index, const pcz_region *region,
                                  const float eye[3], pcz_sink *sink);
} pcz_ext_order;

#endif

/* Searches over blocks, compiled once for each instruction set and chosen at run time. All agree
 * to the bit with pcz_region_meets and pcz_ray_meets, and report in the same order. */
#ifndef ZONE_KERNELS_H
#define ZONE_KERNELS_H

#include "common/tree.h"

#include <pcz/ext/sieve.h>

/* GCC for Windows spills 32-byte vectors to a stack aligned to 16, so there AVX2 is safe only if
 * the build has told the assembler to use unaligned moves. */
#if defined(__x86_64__) && (!defined(_WIN32) || defined(__clang__) || defined(ZONE_UNALIGNED_MOVES))
#define ZONE_HAS_AVX2
#endif
#ifdef __x86_64__
#define ZONE_HAS_SSE2
#endif
#ifdef __aarch64__
#define ZONE_HAS_NEON
#endif

/* Writes the lanes of a node in the order to visit them, and returns how many. */
typedef struct zone_lane_order {
    uint32_t (*list)(const struct zone_lane_order *order, uint32_t node, uint8_t *lanes);
} zone_lane_order;

/* Each returns false if the sink said to stop. */
typedef struct zone_kernels {
    const char *name;
    bool (*cull_list)(zone_block blocks, uint32_t count, const pcz_region *region, pcz_sink *sink);
    bool (*cast_list)(zone_block blocks, uint32_t count, const pcz_index_ray *ray, pcz_sink *sink);
    bool (*cull_tree)(const zone_tree *tree, const pcz_region *region, pcz_sink *sink);
    /* Takes at most TREE_MAX_COUNT trees. The first should be the largest, since its free path is
     * used. */
    bool (*cast_trees)(const zone_tree *trees, uint32_t count, const pcz_index_ray *ray,
                       pcz_sink *sink);
    bool (*cull_tree_in_order)(const zone_tree *tree, const pcz_region *region,
                               const zone_lane_order *order, pcz_sink *sink);
    bool (*sift_list)(zone_block blocks, uint32_t count, const pcz_region *region,
                      const pcz_sieve *sieve, pcz_sink *sink);
    bool (*sift_tree)(const zone_tree *tree, const pcz_region *region, const pcz_sieve *sieve,
                      pcz_sink *sink);
} zone_kernels;

extern const zone_kernels zone_kernels_scalar, zone_kernels_sse2, zone_kernels_avx2,
    zone_kernels_neon;

/* The option that zone_kernels_choose reads, for a zone type's table. */
#define ZONE_SIMD_OPTION                                                                           \
    { "simd", PCZ_OPTION_STRING, "auto (the default), scalar, sse2, avx2 or neon" }

/* The kernels that the options ask for, else the fastest that this processor runs. Logs why not. */
pcz_status zone_kernels_choose(const pcz_host *host, const pcz_index_desc *desc,
                               const zone_kernels **out);

#endif

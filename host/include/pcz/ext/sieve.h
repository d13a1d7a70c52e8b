/* A zone type's extension: culling that lets the host reject whole cells, as when they are hidden.
 * The host still tests each item that is reported, so this changes speed and never answers. */
#ifndef PCZ_EXT_SIEVE_H
#define PCZ_EXT_SIEVE_H

#include <pcz/plugin.h>

#define PCZ_EXT_SIEVE "pcz.sieve/1"
#define PCZ_SIEVE_LANES 8u

typedef struct pcz_sieve {
    uint32_t struct_size;
    /* Takes eight boxes side by side: rows 0 to 2 are their min x, y and z, and rows 3 to 5 their
     * max. Each bit of `lanes` marks one to test; the others may hold any finite numbers. Returns
     * the bits of those in which something may be wanted. */
    uint32_t (*keep)(const struct pcz_sieve *sieve, const float (*rows)[PCZ_SIEVE_LANES],
                     uint32_t lanes);
} pcz_sieve;

typedef struct pcz_ext_sieve {
    uint32_t struct_size;
    /* [shared] As `cull`, but it may leave out an item if `keep` has rejected a box that encloses
     * the item's: a cell's, or its own. */
    pcz_status (*cull)(const pcz_index *index, const pcz_region *region, const pcz_sieve *sieve,
                       pcz_sink *sink);
} pcz_ext_sieve;

#endif

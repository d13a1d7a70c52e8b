/* Finds the zones and portals that a level lacks. Link libpcz-io and libpcz-zoning.
 * docs/finding-zones.md says what is taken for a wall or a door, and what is promised.
 */
#ifndef PCZ_LEVEL_ZONING_H
#define PCZ_LEVEL_ZONING_H

#include <pcz/level.h>
#include <pcz/zoning.h>

PCZ_BEGIN_DECLS

/* What was added to a level. */
typedef struct pcz_zoning_report {
    uint32_t zone_count, portal_count;
    uint32_t leak_count;       /* of those portals, the ones between zones that it had already */
    uint32_t door_count;       /* and the ones that a door fills */
    uint32_t cut_object_count; /* whose meshes went to chunks, which are their children */
    uint32_t chunk_count;
    double metre, tolerance; /* as in pcz_zoning */
    uint32_t eye_count;
    pcz_vec3 eyes[PCZ_MAX_ZONING_EYES];
    uint64_t reserved[6];
} pcz_zoning_report;

/* [updated] Adds zones round the rooms that are in the default zone, and a portal in each opening
 * that has none. Objects and lights are given their homes, and large meshes are cut into chunks.
 * The zones and portals that it has are kept. If it fails or is cancelled, nothing has changed.
 * Update the world afterwards. `options` and `out` may be null. */
PCZ_API pcz_status pcz_level_find_zones(pcz_level *level, const pcz_zoning_options *options,
                                        pcz_zoning_report *out);

/* [updated] As pcz_zoning_find_leaks, among the level's meshes. `options` may be null. */
PCZ_API pcz_status pcz_level_find_leaks(const pcz_level *level, const pcz_zoning_options *options,
                                        pcz_zoning **out, pcz_error *error);

PCZ_END_DECLS

#endif

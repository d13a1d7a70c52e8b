/* pcz: a portal-connected zone scene manager. Include this header and link libpcz.
 *
 * Descriptors  Zero means the default, so name only the fields that you need. `reserved` fields
 *              stay zero: later versions give them meanings. Arguments are copied, never kept.
 * Errors       A call that fails changes nothing. It returns a status, and unless its object is
 *              const it leaves a message there: see pcz_world_error and its kin.
 * Handles      One that is stale, or from another world, is PCZ_ERROR_HANDLE in every build.
 * Coordinates  Doubles, right-handed, in any unit, with any axis up. Angles are radians.
 * Updates      Edits take effect together at the next pcz_world_update. Until then views, queries
 *              and calls marked [updated] answer for the world as the last update left it. Other
 *              getters return what you have set. A view or query that starts in a world, zone or
 *              node that has had no update yet fails with PCZ_ERROR_UNFINISHED.
 * Threads      Calls that take a const world may run at once on any number of threads, each with
 *              its own view or query. A call that takes a mutable world needs it to itself.
 *              Separate worlds are independent. pcz starts no threads and has no globals.
 * Lists        A call that fills an array takes its capacity and gives the full count, so call it
 *              with no array to learn the size.
 */
#ifndef PCZ_PCZ_H
#define PCZ_PCZ_H

#include <pcz/base.h>
#include <pcz/content.h>
#include <pcz/geometry.h>
#include <pcz/light.h>
#include <pcz/node.h>
#include <pcz/portal.h>
#include <pcz/query.h>
#include <pcz/registry.h>
#include <pcz/view.h>
#include <pcz/world.h>
#include <pcz/zone.h>

#endif

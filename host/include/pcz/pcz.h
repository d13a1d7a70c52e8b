/* pcz: a portal-connected zone scene manager. Include this header and link libpcz.
 *
 * Descriptors  Zero means the default, so name only the fields that you need. `reserved` fields
 *              stay zero: later versions give them meanings.
 * Ownership    Arguments are copied and not kept, but for callbacks, their `user`, and the
 *              registry, world or level that an object is made for. Whatever has a create call has
 *              a destroy call, which ignores a null pointer. Text is UTF-8.
 * Outputs      A call that makes a handle takes null for `out`. Other outputs must be given, unless
 *              the call says otherwise. After a failure they mean nothing.
 * Errors       A call that fails changes nothing. It returns a status, and unless its object is
 *              const it leaves a message there: see pcz_world_error and its kin.
 * Handles      One that is stale, or from another world of the registry, is PCZ_ERROR_HANDLE in
 *              every build.
 * Coordinates  Doubles, right-handed, in any unit, with any axis up. Angles are radians.
 * Updates      Edits take effect together at the next pcz_world_update. Until then views, queries
 *              and calls marked [updated] answer for the world as the last update left it. Before
 *              its first update a zone or a light is empty; to look from that zone or world, or to
 *              ask where a new node or portal is, fails with PCZ_ERROR_UNFINISHED. Other getters
 *              return what you have set.
 * Threads      Calls that take a const world may run at once on any number of threads, each with
 *              its own view or query. A call that takes a mutable world needs it to itself.
 *              Separate worlds are independent. libpcz starts no threads and has no globals.
 * Lists        A call that fills an array takes its capacity and gives the full count, so call it
 *              with no array to learn the size.
 * Growth       Later versions add statuses, kinds and flags to answers: pass over those that you do
 *              not know. Hold an answer by its pointer, since it may gain fields.
 */
#ifndef PCZ_PCZ_H
#define PCZ_PCZ_H

#include <pcz/base.h>
#include <pcz/content.h>
#include <pcz/geometry.h>
#include <pcz/light.h>
#include <pcz/node.h>
#include <pcz/occlusion.h>
#include <pcz/portal.h>
#include <pcz/query.h>
#include <pcz/registry.h>
#include <pcz/view.h>
#include <pcz/world.h>
#include <pcz/zone.h>

#endif

/* Rooms and portals as designers make them: by naming the nodes of a scene. */
#ifndef PCZ_IO_ROOMS_ROOMS_H
#define PCZ_IO_ROOMS_ROOMS_H

#include "io/model/document.h"

/* Adds the zones and portals that the names of a document's nodes describe, and gives each node
 * that is not settled a home. Repairs and doubts go in its findings. Y must be up. Heightmaps are
 * found beside `path`. */
pcz_status rooms_interpret(document *doc, const char *path);

/* Takes the properties that describe rooms and portals off a document that is to be saved. Its
 * zones and portals have what those meant, or have changed since; any that are seen later are new.
 */
pcz_status rooms_drop_properties(document *doc);

#endif

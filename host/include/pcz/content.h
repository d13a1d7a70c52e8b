/* Streaming. A zone's content is its index, its surface and the still objects that come and go with
 * it. Content is built on any thread and then attached in one step. <pcz/kit/stream.h> has a ready
 * streamer.
 */
#ifndef PCZ_CONTENT_H
#define PCZ_CONTENT_H

#include <pcz/base.h>

PCZ_BEGIN_DECLS

/* It becomes a node at the centre of its bounds, with PCZ_NODE_QUIET, and lasts until its zone is
 * unloaded or destroyed. */
typedef struct pcz_content_object {
    uint64_t id;    /* the caller's */
    pcz_box bounds; /* finite; in a carried zone, relative to the carrier's position and rotation */
    uint32_t mask;  /* zero means all bits */
    uint32_t flags; /* PCZ_NODE_ANCHORED and PCZ_NODE_NO_VISITS */
} pcz_content_object;

typedef struct pcz_content_desc {
    const char *type; /* of zone; null means "default" */
    const pcz_option *options;
    uint32_t option_count;
    uint32_t object_count;
    const pcz_content_object *objects;
    uint64_t reserved[6];
} pcz_content_desc;

typedef struct pcz_content pcz_content;

/* This and the next two may run on any thread, beside any call on the world but its
 * destruction, and not beside one that changes the registry. While content exists, its registry
 * refuses to unload, reload or be destroyed, with PCZ_ERROR_BUSY. */
PCZ_API pcz_status pcz_content_create(const pcz_world *world, const pcz_content_desc *desc,
                                      pcz_content **out, pcz_error *error);

/* Null is ignored. */
PCZ_API void pcz_content_destroy(pcz_content *content);

/* The bytes that it holds, with those that its objects will take as nodes. */
PCZ_API uint64_t pcz_content_size(const pcz_content *content);

/* A box round its surface, in the coordinates of its objects; PCZ_ERROR_NOT_FOUND if it has none.
 */
PCZ_API pcz_status pcz_content_geometry_bounds(const pcz_content *content, pcz_box *out);

/* Gives a zone that has had an update this content, at once, and clears PCZ_ZONE_UNLOADED. The
 * objects of its last content are destroyed, wherever they now are; all other nodes stay. Nothing
 * is built or freed here: afterwards `content` holds the old index, for you to destroy on any
 * thread. A content can be attached only once, and PCZ_ERROR_MEMORY or PCZ_ERROR_PLUGIN uses it up
 * too.
 *
 * An unloaded zone remembers what pcz_zone_patch did to its surface, and does that again here to a
 * grid of the same name and size. pcz_zone_drop_geometry makes it forget. */
PCZ_API pcz_status pcz_zone_attach(pcz_world *world, pcz_zone zone, pcz_content *content);

/* As attaching empty content of the zone's own type, but sets PCZ_ZONE_UNLOADED. The zone keeps its
 * handle, volume and portals. `old` gets what it held, to destroy; if null, that is done here. */
PCZ_API pcz_status pcz_zone_unload(pcz_world *world, pcz_zone zone, pcz_content **old);

/* Counts a node among the objects of the zone's present content, so that it goes with them. That is
 * how a saved level gives content back to a zone. */
PCZ_API pcz_status pcz_zone_adopt(pcz_world *world, pcz_zone zone, pcz_node node);

/* The nodes that its content's objects became, in the order given. */
PCZ_API pcz_status pcz_zone_content(const pcz_world *world, pcz_zone zone, pcz_node *out,
                                    uint32_t capacity, uint32_t *count);

PCZ_END_DECLS

#endif

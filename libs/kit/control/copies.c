/* Matching a subtree with its copy: nodes by their places in it, and the rest by being alike and on
 * matching nodes. */
#include "kit/control/copies.h"

#include "base/vec3.h"
#include "kit/slots.h"

#include <pcz/kit/tree.h>

typedef struct listed_node {
    pcz_node node;
    uint32_t depth;
} listed_node;

typedef struct listing {
    pcz_allocator allocator;
    ARRAY(listed_node) nodes;
    bool out_of_memory;
} listing;

static pcz_walk_step list_node(void *user, pcz_node node, uint32_t depth) {
    listing *list = user;
    list->out_of_memory = !array_push(&list->allocator, &list->nodes, (listed_node){node, depth});
    return list->out_of_memory ? PCZ_WALK_STOP : PCZ_WALK_ON;
}

static pcz_status list_subtree(listing *list, const pcz_world *world, pcz_node root,
                               pcz_error *error) {
    const pcz_status status = pcz_subtree_walk(world, root, &(pcz_walker){list_node, .user = list});
    if (status == PCZ_ERROR_HANDLE) {
        return FAIL(error, status, "a node is null, stale, or from another world");
    }
    return status != PCZ_OK || list->out_of_memory ? FAIL_MEMORY(error) : PCZ_OK;
}

static pcz_status match_nodes(pcz_copies *copies, listing *list, pcz_node original, pcz_node copy,
                              pcz_error *error) {
    TRY(list_subtree(list, copies->world, original, error));
    const uint32_t count = list->nodes.count;
    TRY(list_subtree(list, copies->world, copy, error));
    const listed_node *listed = list->nodes.items;
    for (uint32_t i = 0; i < count; i++) {
        if (list->nodes.count != 2 * count || listed[i].depth != listed[count + i].depth) {
            return FAIL(error, PCZ_ERROR_ARGUMENT, "the two subtrees are not of one shape");
        }
        node_copy *entry = slots_at(&copies->allocator, &copies->nodes, listed[i].node);
        if (!entry) {
            return FAIL_MEMORY(error);
        }
        *entry = (node_copy){listed[i].node, listed[count + i].node};
    }
    return PCZ_OK;
}

#define LIST_ALL(copies, array, list)                                                              \
    (array_reserve(&(copies)->allocator, array, list((copies)->world, NULL, 0)) &&                 \
     ((array)->count = list((copies)->world, (array)->items, (array)->capacity), true))

pcz_status copies_match(pcz_copies *copies, const pcz_world *world, pcz_node original,
                        pcz_node copy, pcz_error *error) {
    *copies = (pcz_copies){.world = world, .allocator = pcz_world_allocator(world)};
    listing list = {.allocator = copies->allocator};
    const pcz_status status = match_nodes(copies, &list, original, copy, error);
    array_release(&list.allocator, &list.nodes);
    TRY(status);
    return LIST_ALL(copies, &copies->lights, pcz_world_lights) &&
                   LIST_ALL(copies, &copies->portals, pcz_world_portals) &&
                   LIST_ALL(copies, &copies->zones, pcz_world_zones)
               ? PCZ_OK
               : FAIL_MEMORY(error);
}

void copies_release(pcz_copies *copies) {
    array_release(&copies->allocator, &copies->nodes);
    array_release(&copies->allocator, &copies->lights);
    array_release(&copies->allocator, &copies->portals);
    array_release(&copies->allocator, &copies->zones);
}

bool pcz_copies_node(const pcz_copies *copies, pcz_node *node) {
    const node_copy *entry =
        copies && node && node->bits ? slots_find(&copies->nodes, *node) : NULL;
    if (!entry || entry->original.bits != node->bits) {
        return false;
    }
    *node = entry->copy;
    return true;
}

static bool is_light_on(const pcz_copies *copies, uint32_t place, pcz_node node,
                        const pcz_light_desc *like, pcz_light_desc *out) {
    return pcz_light_get(copies->world, copies->lights.items[place], out) == PCZ_OK &&
           out->node.bits == node.bits && out->id == like->id && out->kind == like->kind;
}

/* Of several with one id on one node, a copy has its original's shape, and else its turn. */
bool pcz_copies_light(const pcz_copies *copies, pcz_light *light) {
    pcz_light_desc own;
    pcz_light_desc other;
    if (!copies || !light || pcz_light_get(copies->world, *light, &own) != PCZ_OK) {
        return false;
    }
    int64_t turn = 0;
    for (uint32_t i = 0; i < copies->lights.count && copies->lights.items[i].bits != light->bits;
         i++) {
        turn += is_light_on(copies, i, own.node, &own, &other);
    }
    pcz_node holder = own.node;
    const bool inside = pcz_copies_node(copies, &holder);
    int best = -1;
    for (uint32_t i = 0; inside && i < copies->lights.count; i++) {
        if (is_light_on(copies, i, holder, &own, &other)) {
            const int likeness =
                2 * (other.range == own.range && other.outer_angle == own.outer_angle) +
                (turn-- == 0);
            *light = likeness > best ? copies->lights.items[i] : *light;
            best = likeness > best ? likeness : best;
        }
    }
    return best >= 0;
}

static pcz_vec3 middle_of(const pcz_shape *shape) {
    pcz_vec3 middle = shape->kind == PCZ_SHAPE_POLYGON ? vec_splat(0) : shape->center;
    for (uint32_t i = 0; i < shape->corner_count; i++) {
        middle = vec_along(middle, shape->corners[i], 1.0 / shape->corner_count);
    }
    return middle;
}

/* Either side will do, since the two share their state. */
bool pcz_copies_portal(const pcz_copies *copies, pcz_portal *portal) {
    pcz_portal_info own;
    pcz_portal_info other;
    const bool inside = copies && portal &&
                        pcz_portal_get(copies->world, *portal, &own) == PCZ_OK &&
                        pcz_copies_node(copies, &own.desc.node);
    double least = INFINITY;
    for (uint32_t i = 0; inside && i < copies->portals.count; i++) {
        if (pcz_portal_get(copies->world, copies->portals.items[i], &other) != PCZ_OK ||
            other.desc.node.bits != own.desc.node.bits || other.is_first != own.is_first) {
            continue;
        }
        const double gap = vec_distance(middle_of(&own.desc.shape), middle_of(&other.desc.shape));
        *portal = gap < least ? copies->portals.items[i] : *portal;
        least = lesser(least, gap);
    }
    return least < INFINITY;
}

static pcz_node holder_of(const pcz_zone_desc *desc) {
    return desc->volume.node.bits ? desc->volume.node : desc->carrier;
}

static const char *last_part(const char *name) {
    const char *slash = name ? strrchr(name, '/') : NULL;
    return slash ? slash + 1 : name ? name : "";
}

/* Of several zones on one node, a copy has its original's name after a prefix, or else its volume.
 */
bool pcz_copies_zone(const pcz_copies *copies, pcz_zone *zone) {
    pcz_zone_desc own;
    pcz_zone_desc other;
    if (!copies || !zone || pcz_zone_get(copies->world, *zone, &own) != PCZ_OK) {
        return false;
    }
    pcz_node holder = holder_of(&own);
    const bool inside = pcz_copies_node(copies, &holder);
    int best = -1;
    for (uint32_t i = 0; inside && i < copies->zones.count; i++) {
        if (pcz_zone_get(copies->world, copies->zones.items[i], &other) != PCZ_OK ||
            holder_of(&other).bits != holder.bits) {
            continue;
        }
        const int likeness = 2 * (strcmp(last_part(own.name), last_part(other.name)) == 0) +
                             vec_equal(own.volume.box.min, other.volume.box.min);
        *zone = likeness > best ? copies->zones.items[i] : *zone;
        best = likeness > best ? likeness : best;
    }
    return best >= 0;
}

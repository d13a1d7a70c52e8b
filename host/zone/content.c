/* Building content. This runs beside edits, so it reads only what never changes in a world. */
#include "zone/content.h"

#include "index/items.h"
#include "world/frame.h"
#include "world/gates.h"
#include "world/values.h"
#include "zone/surface.h"

/* For the nodes that are in the zone already, so that attaching seldom has to allocate. */
enum { SPARE_SLOTS = 16 };

void pcz_content_destroy(pcz_content *content) {
    if (!content) {
        return;
    }
    const pcz_allocator allocator = content->allocator;
    pcz_registry *registry = content->registry;
    zone_index_destroy(content->index);
    array_release(&allocator, &content->nodes);
    array_release(&allocator, &content->slots);
    array_release(&allocator, &content->handles);
    memory_release(&allocator, content, sizeof *content);
    registry_count_content(registry, -1);
}

uint64_t pcz_content_size(const pcz_content *content) {
    if (!content) {
        return 0;
    }
    return sizeof *content + sizeof *content->index + content->index->options_size +
           content->index->plugin_bytes + (uint64_t)content->nodes.capacity * sizeof(node_record) +
           (uint64_t)content->slots.capacity * sizeof(zone_slot) +
           (uint64_t)content->handles.capacity * sizeof(pcz_node);
}

static pcz_status add_object(pcz_content *content, const pcz_content_object *object,
                             pcz_error *error) {
    const pcz_box *bounds = &object->bounds;
    if (!vec_is_valid(bounds->min) || !vec_is_valid(bounds->max) || box_is_empty(bounds)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "its bounds have a min above a max, or a number that " NOT_A_COORDINATE);
    }
    if (object->flags & ~(uint32_t)(PCZ_NODE_ANCHORED | PCZ_NODE_NO_VISITS)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "0x%x has a flag that content cannot have",
                    object->flags);
    }
    const pcz_vec3 center = box_center(bounds);
    const pcz_box extent = {vec_sub(bounds->min, center), vec_sub(bounds->max, center)};
    array_put(&content->nodes, (node_record){.head.state = NODE_AT_REST,
                                             .slot = content->slots.count,
                                             .edit = NONE,
                                             .turn = NONE,
                                             .rig = NONE,
                                             .first_visit = NONE,
                                             .mask = object->mask ? object->mask : UINT32_MAX,
                                             .position = center,
                                             .extent = box_to_floats(&extent)});
    node_record *made = &content->nodes.items[content->slots.count];
    node_set_flags(made, object->flags | PCZ_NODE_QUIET);
    content->bounds = box_union(content->bounds, node_box(made));
    array_put(&content->slots, (zone_slot){.id = object->id, .state = SLOT_TAKEN | SLOT_INDEXED});
    return PCZ_OK;
}

static pcz_status fill_index(pcz_content *content, pcz_error *error) {
    const uint32_t count = content->nodes.count;
    ARRAY(pcz_item) items = {0};
    if (!array_reserve(&content->allocator, &items, count)) {
        return FAIL_MEMORY(error);
    }
    zone_record zone = {0};
    zone_set_origin(&zone, items_origin_near(content->nodes.items[0].position));
    for (uint32_t slot = 0; slot < count; slot++) {
        const node_record *owner = &content->nodes.items[slot];
        zone_note_slack(&zone, item_make(&zone, slot, owner->mask, owner->position, &owner->extent,
                                         &items.items[slot]));
    }
    content->origin = zone.origin;
    content->most_slack = zone.most_slack;
    content->usual_size = items_usual_size(0, count, items.items, count);
    const pcz_status status = items_fill(content->index, items.items, count, count, error);
    array_release(&content->allocator, &items);
    return status;
}

static pcz_status furnish(pcz_content *content, const pcz_content_desc *desc, pcz_error *error) {
    const uint32_t count = desc->object_count;
    if (!array_reserve(&content->allocator, &content->nodes, count) ||
        !array_reserve(&content->allocator, &content->handles, count) ||
        !array_reserve(&content->allocator, &content->slots, count + SPARE_SLOTS)) {
        return FAIL_MEMORY(error);
    }
    for (uint32_t i = 0; i < count; i++) {
        const pcz_status status = add_object(content, &desc->objects[i], error);
        if (status != PCZ_OK) {
            message_prepend(error, "object %u of %u (id %llu): ", i + 1, count,
                            (unsigned long long)desc->objects[i].id);
            return status;
        }
    }
    return fill_index(content, error);
}

static pcz_status build(const pcz_world *world, const loaded_type *type,
                        const pcz_content_desc *desc, pcz_content **out, pcz_error *error) {
    pcz_content *content = memory_allocate(&world->allocator, sizeof *content);
    if (!content) {
        return FAIL_MEMORY(error);
    }
    *content = (pcz_content){.registry = world->registry,
                             .allocator = world->allocator,
                             .tag = world->tag,
                             .bounds = box_nothing()};
    registry_count_content(world->registry, 1);
    pcz_status status = zone_index_create(type, desc->options, desc->option_count, NULL,
                                          &world->allocator, &world->log, &content->index, error);
    if (status == PCZ_OK && desc->object_count > 0) {
        status = furnish(content, desc, error);
    }
    if (status != PCZ_OK) {
        pcz_content_destroy(content);
        return status;
    }
    *out = content;
    return PCZ_OK;
}

pcz_status content_create_empty(const pcz_world *world, const loaded_type *type, pcz_content **out,
                                pcz_error *error) {
    return build(world, type, &(pcz_content_desc){0}, out, error);
}

pcz_status pcz_content_create(const pcz_world *world, const pcz_content_desc *desc,
                              pcz_content **out, pcz_error *error) {
    if (!world || !desc || !out || (desc->object_count && !desc->objects)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "the world, the descriptor, its objects or the place for the content is null");
    }
    *out = NULL;
    CHECK_RESERVED(desc, error);
    if (desc->object_count > PCZ_MAX_NODES) {
        return FAIL(error, PCZ_ERROR_LIMIT, "a world holds at most %u nodes", PCZ_MAX_NODES);
    }
    const loaded_type *type;
    TRY(registry_find_type(world->registry, desc->type ? desc->type : "default", &type, error));
    return build(world, type, desc, out, error);
}

pcz_status pcz_content_geometry_bounds(const pcz_content *content, pcz_box *out) {
    pcz_geometry_box box;
    if (!content || !out) {
        return PCZ_ERROR_ARGUMENT;
    }
    if (!content->index->surface || !surface_bounds(content->index, &box)) {
        return PCZ_ERROR_NOT_FOUND;
    }
    *out = box_of_geometry(&box);
    return PCZ_OK;
}

/* The names, meshes and properties of nodes. */
#include "io/level/level.h"
#include "io/support/json_text.h"

bool level_node_is_alive(const pcz_level *level, pcz_node node) {
    pcz_node_desc desc;
    return pcz_node_get(level->world, node, &desc) == PCZ_OK;
}

bool level_present_transform(const pcz_level *level, pcz_node node, pcz_transform *out) {
    *out = affine_identity();
    for (pcz_node_desc desc = {.parent = node}; desc.parent.bits;) {
        if (pcz_node_get(level->world, desc.parent, &desc) != PCZ_OK) {
            return false;
        }
        const pcz_transform local = node_desc_transform(&desc);
        *out = affine_compose(&local, out);
    }
    return true;
}

node_entry *records_find(const pcz_level *level, pcz_node node) {
    const uint32_t index = level ? key_map_find(&level->records_by_node, node.bits) : NONE;
    return index == NONE ? NULL : &level->records.items[index];
}

bool records_name_is_taken(pcz_level *level, const char *name) {
    const uint32_t index = name_map_find(&level->records_by_name, name);
    if (index == NONE) {
        return false;
    }
    const pcz_node holder = level->records.items[index].node;
    if (level_node_is_alive(level, holder)) {
        return true;
    }
    records_remove(level, holder);
    return false;
}

static void index_record(pcz_level *level, uint32_t index) {
    key_map_put(&level->records_by_node, level->records.items[index].node.bits, index);
    name_map_put(&level->records_by_name, level->records.items[index].name, index);
}

pcz_status records_add(pcz_level *level, node_entry added) {
    const pcz_allocator *allocator = &level->allocator;
    if (!array_reserve(allocator, &level->records, 1) ||
        !key_map_reserve(allocator, &level->records_by_node, 1) ||
        !name_map_reserve(allocator, &level->records_by_name)) {
        return FAIL_MEMORY(&level->error);
    }
    added.name = memory_copy_text(allocator, added.name);
    if (!added.name) {
        return FAIL_MEMORY(&level->error);
    }
    if (added.mesh) {
        assets_hold(mesh_assets(added.mesh));
    }
    json_incref(added.properties);
    array_put(&level->records, added);
    index_record(level, level->records.count - 1);
    return PCZ_OK;
}

static void release_record(const pcz_level *level, const node_entry *gone) {
    memory_release_text(&level->allocator, gone->name);
    assets_drop(gone->mesh ? mesh_assets(gone->mesh) : NULL);
    json_decref(gone->properties);
}

static void remove_cameras_on(pcz_level *level, pcz_node node) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < level->cameras.count; i++) {
        if (level->cameras.items[i].node.bits != node.bits) {
            level->cameras.items[kept++] = level->cameras.items[i];
        }
    }
    level->cameras.count = kept;
}

void records_remove(pcz_level *level, pcz_node node) {
    const uint32_t index = key_map_find(&level->records_by_node, node.bits);
    if (index == NONE) {
        return;
    }
    node_entry *gone = &level->records.items[index];
    if (gone->has_camera) {
        remove_cameras_on(level, node);
    }
    key_map_remove(&level->records_by_node, node.bits);
    name_map_remove(&level->records_by_name, gone->name);
    release_record(level, gone);
    if (index != --level->records.count) {
        *gone = level->records.items[level->records.count];
        index_record(level, index);
    }
}

void records_release(pcz_level *level) {
    for (uint32_t i = 0; i < level->records.count; i++) {
        release_record(level, &level->records.items[i]);
    }
    array_release(&level->allocator, &level->records);
    key_map_release(&level->allocator, &level->records_by_node);
    name_map_release(&level->allocator, &level->records_by_name);
}

const char *pcz_level_name(const pcz_level *level, pcz_node node) {
    const node_entry *found = records_find(level, node);
    return found ? found->name : NULL;
}

const pcz_mesh *pcz_level_mesh(const pcz_level *level, pcz_node node) {
    const node_entry *found = records_find(level, node);
    return found ? found->mesh : NULL;
}

pcz_status pcz_level_find(const pcz_level *level, const char *name, pcz_node *out) {
    if (!level || !name || !out) {
        return PCZ_ERROR_ARGUMENT;
    }
    const uint32_t index = name_map_find(&level->records_by_name, name);
    if (index == NONE || !level_node_is_alive(level, level->records.items[index].node)) {
        return PCZ_ERROR_NOT_FOUND;
    }
    *out = level->records.items[index].node;
    return PCZ_OK;
}

pcz_status pcz_level_property(const pcz_level *level, pcz_node node, const char *name,
                              pcz_option *out) {
    if (!level || !name || !out) {
        return PCZ_ERROR_ARGUMENT;
    }
    if (!level_node_is_alive(level, node)) {
        return PCZ_ERROR_HANDLE;
    }
    const node_entry *found = records_find(level, node);
    const json_t *value = found ? json_object_get(found->properties, name) : NULL;
    double real = 0;
    if (json_is_integer(value) || json_is_boolean(value)) {
        const int64_t integer = json_is_true(value) ? 1 : json_integer_value(value);
        *out = (pcz_option){name, PCZ_OPTION_INTEGER, .integer = integer, .real = (double)integer};
    } else if (json_text_number(value, &real)) {
        *out = (pcz_option){name, PCZ_OPTION_REAL, .real = real};
    } else if (json_is_string(value)) {
        *out = (pcz_option){name, PCZ_OPTION_STRING, .string = json_string_value(value)};
    } else {
        return PCZ_ERROR_NOT_FOUND;
    }
    return PCZ_OK;
}

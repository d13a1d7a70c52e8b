/* What the file has beside the scene that is loaded: other scenes, their nodes, and meshes that no
 * node has. They are kept only to be saved. */
#include "io/gltf/reader.h"

static void append(gltf_reader *r, json_t *list, json_t *value) {
    if (json_array_append_new(list, value) != 0) {
        gltf_allocated(r, NULL);
    }
}

/* Copies a list of nodes, with their new numbers. Returns how many it left out. */
static uint32_t renumber(gltf_reader *r, const json_t *source, const char *key,
                         const uint32_t *spare_indices, json_t **owner) {
    const json_t *listed = json_object_get(source, key);
    json_t *kept = gltf_allocated(r, json_array());
    for (size_t i = 0; gltf_ok(r) && i < json_array_size(listed); i++) {
        const uint32_t node = gltf_as_index(r, json_array_get(listed, i), key, r->node_count);
        if (node != NONE && spare_indices[node] != NONE) {
            append(r, kept, json_integer(spare_indices[node]));
        }
    }
    const size_t count = json_array_size(kept);
    if (count > 0) {
        gltf_set(r, owner, key, json_incref(kept));
    }
    json_decref(kept);
    return (uint32_t)(json_array_size(listed) - count);
}

static void keep_in_full(gltf_reader *r, const json_t *list, uint32_t index, const char *key,
                         json_t **node) {
    json_t *object = json_array_get(list, index);
    if (json_is_object(object)) {
        gltf_mark_used(r, object);
        gltf_set(r, node, key, json_incref(object));
    }
}

static json_t *keep_node(gltf_reader *r, const json_t *source, const uint32_t *spare_indices) {
    static const char *const own_keys[] = {"children", "mesh", "camera", "light", "skin", NULL};
    json_t *node = gltf_keep_rest(r, source, own_keys);
    renumber(r, source, "children", spare_indices, &node);
    const uint32_t mesh = gltf_index(r, source, "mesh", r->mesh_count);
    if (mesh != NONE) {
        r->source->spare_meshes[mesh] = gltf_mesh_at(r, mesh);
        gltf_set(r, &node, "mesh", json_integer(mesh));
    }
    const json_t *lights = gltf_extension(r, r->root, LIGHTS_EXTENSION);
    keep_in_full(r, json_object_get(r->root, "cameras"),
                 gltf_index(r, source, "camera", gltf_count(r, r->root, "cameras")), "camera",
                 &node);
    keep_in_full(r, json_object_get(lights, "lights"),
                 gltf_index(r, gltf_extension(r, source, LIGHTS_EXTENSION), "light",
                            gltf_count(r, lights, "lights")),
                 "light", &node);
    if (gltf_extension(r, source, INSTANCING_EXTENSION) ||
        gltf_extension(r, source, VISIBILITY_EXTENSION)) {
        GLTF_LOSS(r, gltf_text(r, source, "name", "nodes"),
                  "this node is not in the scene, and saving leaves out its instances and "
                  "visibility");
    }
    return node ? json_incref(node) : json_object();
}

static void keep_scenes(gltf_reader *r, const json_t *loaded, const uint32_t *spare_indices) {
    static const char *const own_keys[] = {"nodes", NULL};
    json_t *scenes = gltf_allocated(r, json_array());
    for (uint32_t i = 0; gltf_ok(r) && i < gltf_count(r, r->root, "scenes"); i++) {
        const json_t *source = gltf_enter(r, r->root, "scenes", i);
        if (source != loaded) {
            json_t *scene = gltf_keep_rest(r, source, own_keys);
            if (renumber(r, source, "nodes", spare_indices, &scene) > 0) {
                GLTF_LOSS(r, gltf_text(r, source, "name", "scenes"),
                          "scene %u shares nodes with the one that was loaded, and saving leaves "
                          "them only in that",
                          i);
            }
            append(r, scenes, scene ? json_incref(scene) : json_object());
        }
        gltf_leave(r);
    }
    gltf_set(r, &r->source->lists, "scenes", scenes);
}

static void note_unused(gltf_reader *r, const json_t *owner, const char *list) {
    const json_t *objects = json_object_get(owner, list);
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(objects); i++) {
        count += key_map_find(&r->used, (uintptr_t)json_array_get(objects, i)) == NONE;
    }
    if (count > 0) {
        GLTF_LOSS(r, list, "saving leaves out %zu of these, which the scene does not use", count);
    }
}

void gltf_mark_used(gltf_reader *r, const json_t *object) {
    if (object && !key_map_add(&r->doc->scratch.allocator, &r->used, (uintptr_t)object, 0)) {
        gltf_allocated(r, NULL);
    }
}

void gltf_keep_spares(gltf_reader *r, const json_t *scene) {
    gltf_source *source = r->source;
    uint32_t *spare_indices = GLTF_SCRATCH(r, uint32_t, r->node_count);
    source->mesh_count = r->mesh_count;
    source->spare_meshes = gltf_allocate(r, r->mesh_count, sizeof(const pcz_mesh *));
    source->spare_nodes = gltf_allocated(r, assets_keep_json(r->doc->store, json_array()));
    for (uint32_t i = 0; gltf_ok(r) && i < r->mesh_count; i++) {
        source->spare_meshes[i] = gltf_mesh_is_read(r, i) ? NULL : gltf_mesh_at(r, i);
    }
    if (!gltf_ok(r)) {
        return;
    }
    for (uint32_t i = 0, count = 0; i < r->node_count; i++) {
        spare_indices[i] = r->doc_indices[i] == NONE ? count++ : NONE;
    }
    for (uint32_t i = 0; gltf_ok(r) && i < r->node_count; i++) {
        if (spare_indices[i] != NONE) {
            append(r, source->spare_nodes,
                   keep_node(r, gltf_enter(r, r->root, "nodes", i), spare_indices));
            gltf_leave(r);
        }
    }
    keep_scenes(r, scene, spare_indices);
    if (gltf_forgive(r, "not-kept", "scenes", "saving leaves out all but the loaded scene")) {
        json_array_clear(source->spare_nodes);
        json_object_del(source->lists, "scenes");
    }
    note_unused(r, r->root, "cameras");
    note_unused(r, r->root, "skins");
    note_unused(r, json_object_get(json_object_get(r->root, "extensions"), LIGHTS_EXTENSION),
                "lights");
}

/* Puts back what was kept of the files that a level was read from. See source.h. */
#include "io/gltf/writer.h"

static void put_missing(gltf_writer *w, json_t *owner, const json_t *members,
                        const json_t *barred) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach((json_t *)members, key, value) {
        if (!json_object_get(owner, key) && !json_object_get(barred, key)) {
            gltf_put(w, owner, key, json_incref(value));
        }
    }
}

/* The objects "extensions" and "extras" are always the writer's own, so it may add to them. */
void gltf_put_rest(gltf_writer *w, json_t *owner, const json_t *rest, const gltf_source *source) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach((json_t *)rest, key, value) {
        const bool is_extensions = strcmp(key, "extensions") == 0;
        const json_t *present = json_object_get(owner, key);
        if ((is_extensions || strcmp(key, "extras") == 0) && json_is_object(value) &&
            (!present || json_is_object(present))) {
            put_missing(w, gltf_member(w, owner, key), value,
                        is_extensions ? source->lost_extensions : NULL);
            if (is_extensions && json_object_size(json_object_get(owner, key)) == 0) {
                json_object_del(owner, key);
            }
        } else if (!present) {
            gltf_put(w, owner, key, json_incref(value));
        }
    }
}

void gltf_shift_index(json_t *index, uint32_t offset) {
    if (json_is_integer(index) && json_integer_value(index) <= UINT32_MAX) {
        json_integer_set(index, json_integer_value(index) + offset);
    }
}

/* Extensions follow the core in naming each use of a texture "somethingTexture". */
// NOLINTNEXTLINE(misc-no-recursion): the parser has limited the depth
static void shift_textures(json_t *value, uint32_t offset) {
    for (size_t i = 0; i < json_array_size(value); i++) {
        shift_textures(json_array_get(value, i), offset);
    }
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach(value, key, member) {
        if (span_contains(span_of(key), "texture")) {
            gltf_shift_index(json_object_get(member, "index"), offset);
        }
        if (strcmp(key, "extras") != 0) {
            shift_textures(member, offset);
        }
    }
}

static uint32_t length_of(const json_t *owner, const char *list) {
    return (uint32_t)json_array_size(json_object_get(owner, list));
}

static json_t *copy_of(const json_t *owner, const char *list, uint32_t index) {
    return json_deep_copy(json_array_get(json_object_get(owner, list), index));
}

static void write_looks(gltf_writer *w, const gltf_source *source) {
    const json_t *lists = source->lists;
    const uint32_t samplers = length_of(w->root, "samplers"), images = length_of(w->root, "images");
    const uint32_t textures = length_of(w->root, "textures");
    for (uint32_t i = 0; i < length_of(lists, "samplers"); i++) {
        gltf_append(w, w->root, "samplers", copy_of(lists, "samplers", i), NULL);
    }
    for (uint32_t i = 0; i < length_of(lists, "images"); i++) {
        gltf_add_image(w, copy_of(lists, "images", i), source->images[i]);
    }
    for (uint32_t i = 0; i < length_of(lists, "textures"); i++) {
        json_t *texture = gltf_append(w, w->root, "textures", copy_of(lists, "textures", i), NULL);
        gltf_shift_index(json_object_get(texture, "sampler"), samplers);
        gltf_shift_index(json_object_get(texture, "source"), images);
        const char *name = NULL;
        json_t *other = NULL;
        json_object_foreach(json_object_get(texture, "extensions"), name, other) {
            gltf_shift_index(json_object_get(other, "source"), images);
        }
    }
    for (uint32_t i = 0; i < length_of(lists, "materials"); i++) {
        shift_textures(gltf_append(w, w->root, "materials", copy_of(lists, "materials", i), NULL),
                       textures);
    }
}

/* Returns how many there were before. */
static uint32_t write_variants(gltf_writer *w, const gltf_source *source) {
    const json_t *theirs =
        json_object_get(json_object_get(source->rest, "extensions"), VARIANTS_EXTENSION);
    if (length_of(theirs, "variants") == 0) {
        return 0;
    }
    json_t *all = gltf_member(w, gltf_member(w, w->root, "extensions"), VARIANTS_EXTENSION);
    const uint32_t before = length_of(all, "variants");
    for (uint32_t i = 0; i < length_of(theirs, "variants"); i++) {
        gltf_append(w, all, "variants", copy_of(theirs, "variants", i), NULL);
    }
    return before;
}

/* A level that was put together from several files has the copyright of each. */
static void write_asset(gltf_writer *w, const gltf_source *source) {
    json_t *asset = json_object_get(w->root, "asset");
    const json_t *theirs = json_object_get(source->lists, "asset");
    const char *all = json_string_value(json_object_get(asset, "copyright"));
    const char *own = json_string_value(json_object_get(theirs, "copyright"));
    if (all && own && !strstr(all, own)) {
        gltf_put(w, asset, "copyright", json_sprintf("%s; %s", all, own));
    }
    gltf_put_rest(w, asset, theirs, source);
}

/* The scene's extras must be an object, to hold the world. Any other value is put in that. */
static void write_scene_rest(gltf_writer *w, const gltf_source *source) {
    json_t *scene = json_array_get(json_object_get(w->root, "scenes"), 0);
    json_t *extras = json_object_get(source->scene_rest, "extras");
    if (extras && !json_is_object(extras)) {
        gltf_put(w, json_object_get(json_object_get(scene, "extras"), WORLD_KEY), "extras",
                 json_incref(extras));
    }
    gltf_put_rest(w, scene, source->scene_rest, source);
}

source_offsets gltf_write_source(gltf_writer *w, const gltf_source *source) {
    const uint32_t known = key_map_find(&w->written, gltf_key_of(source, 0));
    if (known != NONE || w->status != PCZ_OK) {
        return known != NONE ? w->sources.items[known] : (source_offsets){0};
    }
    const source_offsets offsets = {source, length_of(w->root, "materials"),
                                    write_variants(w, source)};
    write_looks(w, source);
    write_asset(w, source);
    gltf_put_rest(w, w->root, source->rest, source);
    write_scene_rest(w, source);
    const json_t *required = json_object_get(source->lists, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        gltf_put(w, w->required, json_string_value(json_array_get(required, i)), json_null());
    }
    if (array_push(&w->doc->scratch.allocator, &w->sources, offsets)) {
        gltf_remember(w, gltf_key_of(source, 0), w->sources.count - 1);
    } else {
        gltf_out_of_memory(w);
    }
    return offsets;
}

static void shift_nodes(json_t *list, uint32_t offset) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        gltf_shift_index(json_array_get(list, i), offset);
    }
}

static json_t *append_with_rest(gltf_writer *w, const char *list, const json_t *rest,
                                const gltf_source *source) {
    json_t *object = gltf_append(w, w->root, list, json_object(), NULL);
    json_t *copy = json_deep_copy(rest);
    if (!copy) {
        gltf_out_of_memory(w);
    }
    gltf_put_rest(w, object, copy, source);
    json_decref(copy);
    return object;
}

static void write_spare_node(gltf_writer *w, const gltf_source *source, const json_t *kept,
                             uint32_t offset) {
    json_t *node = append_with_rest(w, "nodes", kept, source);
    const json_t *mesh = json_object_get(kept, "mesh");
    json_t *camera = json_object_get(kept, "camera"), *light = json_object_get(kept, "light");
    shift_nodes(json_object_get(node, "children"), offset);
    uint32_t index =
        mesh ? gltf_write_mesh(w, source->spare_meshes[json_integer_value(mesh)]) : NONE;
    if (index == NONE) {
        json_object_del(node, "mesh");
    } else {
        gltf_put_integer(w, node, "mesh", index);
    }
    if (camera) {
        gltf_append(w, w->root, "cameras", json_incref(camera), &index);
        gltf_put_integer(w, node, "camera", index);
    }
    if (light) {
        json_object_del(node, "light");
        gltf_attach_light(w, node, json_incref(light));
    }
}

void gltf_write_spares(gltf_writer *w) {
    for (uint32_t i = 0; i < w->sources.count; i++) {
        const gltf_source *source = w->sources.items[i].source;
        const json_t *scenes = json_object_get(source->lists, "scenes");
        const uint32_t offset = length_of(w->root, "nodes");
        for (size_t k = 0; k < json_array_size(source->spare_nodes); k++) {
            write_spare_node(w, source, json_array_get(source->spare_nodes, k), offset);
        }
        for (size_t k = 0; k < json_array_size(scenes); k++) {
            json_t *scene = append_with_rest(w, "scenes", json_array_get(scenes, k), source);
            shift_nodes(json_object_get(scene, "nodes"), offset);
        }
    }
    for (uint32_t i = 0; i < w->sources.count; i++) {
        const gltf_source *source = w->sources.items[i].source;
        for (uint32_t k = 0; k < source->mesh_count; k++) {
            if (source->spare_meshes[k]) {
                gltf_write_mesh(w, source->spare_meshes[k]);
            }
        }
    }
}

// NOLINTNEXTLINE(misc-no-recursion): the parser has limited the depth
static void find_extensions(gltf_writer *w, json_t *value, json_t *names) {
    for (size_t i = 0; i < json_array_size(value); i++) {
        find_extensions(w, json_array_get(value, i), names);
    }
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach(value, key, member) {
        if (strcmp(key, "extensions") == 0) {
            put_missing(w, names, member, NULL);
        }
        if (strcmp(key, "extras") != 0) {
            find_extensions(w, member, names);
        }
    }
}

void gltf_declare_extensions(gltf_writer *w) {
    json_t *names = json_object(), *value = NULL;
    const char *name = NULL;
    for (const char *const *key = root_keys; *key; key++) {
        find_extensions(w, json_object_get(w->root, *key), names);
    }
    put_missing(w, names, json_object_get(w->root, "extensions"), NULL);
    find_extensions(w, json_object_get(w->root, "extensions"), names);
    json_object_foreach(names, name, value) {
        gltf_append(w, w->root, "extensionsUsed", json_string(name), NULL);
        if (json_object_get(w->required, name)) {
            gltf_append(w, w->root, "extensionsRequired", json_string(name), NULL);
        }
    }
    json_decref(names);
}

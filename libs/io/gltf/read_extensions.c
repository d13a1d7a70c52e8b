/* Which extensions a file may require, and what is kept of the members that pcz does not use. */
#include "io/gltf/reader.h"

static bool is_among(const char *word, const char *const *words) {
    while (*words && (**words != *word || strcmp(word, *words) != 0)) {
        words++;
    }
    return *words != NULL;
}

/* Saving writes these anew, or has no need of them. */
static const char *const consumed[] = {
    LIGHTS_EXTENSION,  INSTANCING_EXTENSION,      VISIBILITY_EXTENSION,
    POINTER_EXTENSION, QUANTIZATION_EXTENSION,    DRACO_EXTENSION,
    MESHOPT_EXTENSION, "KHR_meshopt_compression", NULL};

static bool is_drawn(const char *extension) {
    static const char *const drawn[] = {"KHR_texture_transform", "KHR_materials_unlit",
                                        "KHR_materials_emissive_strength",
                                        "KHR_materials_transmission", NULL};
    return is_among(extension, drawn) || (HAS_WEBP && strcmp(extension, WEBP_EXTENSION) == 0);
}

/* Adds the names of the extensions on a list's objects, and on their primitives, to `names`. */
static void list_extensions_on(gltf_reader *r, const json_t *list, json_t *names) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *object = json_array_get(list, i);
        const json_t *primitives = json_object_get(object, "primitives");
        for (size_t k = 0; k <= json_array_size(primitives); k++) {
            json_t *used =
                json_object_get(k ? json_array_get(primitives, k - 1) : object, "extensions");
            if (json_is_object(used) && json_object_update(names, used) != 0) {
                gltf_allocated(r, NULL);
            }
        }
    }
}

/* One that is unknown is judged by its name, and then by where the file uses it. */
static bool may_change_geometry(const char *extension, const json_t *on_geometry) {
    static const char *const harmless[] = {"_material", "_texture",  "_light",    "_xmp",
                                           "_audio",    "_physics",  "_selectab", "_hoverab",
                                           "_metadata", "_features", "_outline"};
    for (size_t i = 0; i < sizeof harmless / sizeof *harmless; i++) {
        if (strstr(extension, harmless[i])) {
            return false;
        }
    }
    return json_object_get(on_geometry, extension) || strstr(extension, "_mesh") ||
           strstr(extension, "compression");
}

static void check_required(gltf_reader *r, const char *name, const json_t *on_geometry) {
    const char *package = !HAS_DRACO && strcmp(name, DRACO_EXTENSION) == 0 ? "libdraco-dev"
                          : !HAS_MESHOPT && strcmp(name, MESHOPT_EXTENSION) == 0
                              ? "libmeshoptimizer-dev"
                              : NULL;
    if (package) {
        gltf_fail(r, PCZ_ERROR_UNSUPPORTED,
                  "it requires the extension %s, and this pcz was built without it; install %s and "
                  "build again, or export it uncompressed",
                  name, package);
    } else if (strcmp(name, "KHR_meshopt_compression") == 0) {
        gltf_fail(r, PCZ_ERROR_UNSUPPORTED,
                  "it requires the extension %s, which pcz does not have; export it with %s, as "
                  "gltfpack -cc does",
                  name, MESHOPT_EXTENSION);
    } else if (is_among(name, consumed) || is_drawn(name)) {
        return;
    } else if (may_change_geometry(name, on_geometry)) {
        gltf_fail(r, PCZ_ERROR_UNSUPPORTED,
                  "it requires the extension %.100s, which pcz does not have; export it %s", name,
                  strstr(name, "compression") ? "uncompressed" : "without that");
    } else {
        gltf_check(r, document_report(r->doc, PCZ_LOG_WARNING, "not-drawn", name,
                                      "the file requires this extension, which pcz does not draw; "
                                      "it changes no geometry, so only pictures are affected"));
    }
}

void gltf_check_extensions(gltf_reader *r) {
    static const char *const geometry[] = {"buffers", "bufferViews", "accessors", "meshes",
                                           "nodes",   "skins",       "animations"};
    const json_t *required = gltf_array(r, r->root, "extensionsRequired");
    json_t *on_geometry = required ? gltf_allocated(r, json_object()) : NULL;
    for (size_t i = 0; on_geometry && i < sizeof geometry / sizeof *geometry; i++) {
        list_extensions_on(r, json_object_get(r->root, geometry[i]), on_geometry);
    }
    for (size_t i = 0; gltf_ok(r) && i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (name) {
            check_required(r, name, on_geometry);
        } else {
            GLTF_FAULT(r, "\"extensionsRequired\" should be a list of names");
        }
    }
    json_decref(on_geometry);
}

static bool names_renumbered_things(const char *key) {
    static const char *const words[] = {
        "node",   "nodes",  "mesh",       "meshes",     "skin",       "joints",  "ids",
        "camera", "buffer", "bufferView", "accessor",   "attributes", "indices", "animation",
        "scene",  "input",  "output",     "animations", "values"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (span_ends_with(span_of(key), words[i])) {
            return true;
        }
    }
    return false;
}

/* Saving gives new numbers to nodes, meshes and accessors. It cannot tell for sure which numbers in
 * an unknown extension are theirs, so it goes by the keys. */
// NOLINTNEXTLINE(misc-no-recursion): the parser has limited the depth
static bool has_stale_index(const json_t *value, bool is_suspect) {
    for (size_t i = 0; i < json_array_size(value); i++) {
        if (has_stale_index(json_array_get(value, i),
                            is_suspect && !json_is_object(json_array_get(value, i)))) {
            return true;
        }
    }
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach((json_t *)value, key, member) {
        if (strcmp(key, "extras") != 0 &&
            has_stale_index(member, is_suspect || names_renumbered_things(key))) {
            return true;
        }
    }
    return is_suspect && json_is_integer(value);
}

void gltf_set(gltf_reader *r, json_t **owner, const char *key, json_t *value) {
    *owner = *owner ? *owner : gltf_allocated(r, assets_keep_json(r->doc->store, json_object()));
    if (json_object_set_new(*owner, key, value) != 0) {
        gltf_allocated(r, NULL);
    }
}

static json_t *unused_extensions(gltf_reader *r, json_t *extensions) {
    json_t *kept = NULL, *value = NULL;
    const char *name = NULL;
    json_object_foreach(extensions, name, value) {
        if (is_among(name, consumed) || json_object_get(r->source->lost_extensions, name)) {
            continue;
        }
        if (strstr(name, "_xmp") || !has_stale_index(value, false)) {
            gltf_set(r, &kept, name, json_incref(value));
            continue;
        }
        gltf_set(r, &r->source->lost_extensions, name, json_null());
        GLTF_LOSS(r, name,
                  "saving leaves this extension out: pcz does not know it, and it refers to nodes "
                  "or data by numbers that saving changes");
    }
    return kept;
}

json_t *gltf_keep_rest(gltf_reader *r, const json_t *object, const char *const *own_keys) {
    json_t *rest = NULL, *value = NULL;
    const char *key = NULL;
    json_object_foreach((json_t *)object, key, value) {
        if (is_among(key, own_keys)) {
            continue;
        }
        value = strcmp(key, "extensions") == 0 ? unused_extensions(r, value) : value;
        if (value) {
            gltf_set(r, &rest, key, json_incref(value));
        }
    }
    return rest;
}

void gltf_note_lost_rests(gltf_reader *r, const json_t *owner, const char *list) {
    const json_t *objects = json_object_get(owner, list);
    size_t count = 0, named_count = 0;
    for (size_t i = 0; i < json_array_size(objects); i++) {
        const json_t *object = json_array_get(objects, i);
        named_count += json_string_length(json_object_get(object, "name")) > 0;
        bool has_rest = json_object_get(object, "extras") != NULL;
        const char *name = NULL;
        json_t *value = NULL;
        json_object_foreach(json_object_get(object, "extensions"), name, value) {
            has_rest = has_rest || !is_among(name, consumed);
        }
        count += has_rest;
    }
    if (count > 0) {
        GLTF_LOSS(r, list, "saving leaves out the extras or extensions of %zu of these", count);
    }
    if (named_count > 0) {
        GLTF_LOSS(r, list, "saving leaves out the names of %zu of these", named_count);
    }
}

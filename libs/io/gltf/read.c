#include "io/gltf/reader.h"

#include <string.h>

static void check_version(gltf_reader *r) {
    const json_t *asset = gltf_object(r, r->root, "asset");
    const char *version = gltf_text(r, asset, "version", NULL);
    const char *least = gltf_text(r, asset, "minVersion", "2.0");
    if (!version) {
        GLTF_FAULT(r, "it is JSON but not glTF: it has no \"asset\" with a \"version\"");
    } else if (strncmp(version, "2.", 2) != 0 || strcmp(least, "2.0") != 0) {
        gltf_fail(r, PCZ_ERROR_UNSUPPORTED, "it is glTF %.20s; pcz reads 2.0",
                  version[0] == '2' ? least : version);
    }
}

static bool is_understood(const char *extension) {
    static const char *const known[] = {LIGHTS_EXTENSION,        "EXT_mesh_gpu_instancing",
                                        "KHR_mesh_quantization", "KHR_texture_transform",
                                        "KHR_materials_unlit",   "KHR_materials_emissive_strength"};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (strcmp(extension, known[i]) == 0) {
            return true;
        }
    }
    return false;
}

static void check_extensions(gltf_reader *r) {
    const json_t *required = gltf_array(r, r->root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (!name) {
            GLTF_FAULT(r, "\"extensionsRequired\" should be a list of names");
        } else if (!is_understood(name)) {
            gltf_fail(r, PCZ_ERROR_UNSUPPORTED,
                      "it requires the extension %.100s, which pcz does not have; export it %s",
                      name, strstr(name, "compression") ? "uncompressed" : "without that");
        }
    }
}

/* The one that the file names, else the first; null if it has none. */
static const json_t *choose_scene(gltf_reader *r) {
    const uint32_t count = gltf_count(r, r->root, "scenes");
    const uint32_t named = gltf_index(r, r->root, "scene", count);
    if (count == 0) {
        return NULL;
    }
    const json_t *scene = gltf_enter(r, r->root, "scenes", named == NONE ? 0 : named);
    gltf_leave(r);
    return scene;
}

/* Null unless pcz saved the scene. */
static const json_t *find_saved_world(gltf_reader *r, const json_t *scene) {
    const json_t *extras = json_object_get(scene, "extras");
    const double version = gltf_number(r, extras, VERSION_KEY, 0);
    if (version > PCZ_LEVEL_FORMAT_VERSION) {
        gltf_fail(r, PCZ_ERROR_UNSUPPORTED,
                  "it was saved in format version %.0f, which is newer than this pcz can read "
                  "(%u); update pcz",
                  ceil(version), PCZ_LEVEL_FORMAT_VERSION);
    }
    const json_t *world = gltf_object(r, extras, WORLD_KEY);
    r->saved_zone_count = gltf_count(r, world, "zones");
    return world;
}

static void read_scene(gltf_reader *r) {
    check_version(r);
    check_extensions(r);
    const json_t *scene = choose_scene(r);
    const json_t *world = find_saved_world(r, scene);
    gltf_note_files(r);
    gltf_read_accessors(r);
    gltf_read_materials(r);
    gltf_read_meshes(r);
    gltf_read_nodes(r, scene);
    gltf_read_animations(r);
    gltf_read_zones(r, world);
    gltf_read_portals(r, world);
    if (gltf_count(r, r->root, "skins") > 0 && gltf_ok(r)) {
        gltf_check(r, document_report(r->doc, PCZ_LOG_INFO, "not-kept", "skins",
                                      "skinned meshes stand in their bind pose"));
    }
}

pcz_status gltf_read(document *doc, const char *path, span file) {
    gltf_reader r = {.doc = doc, .path = path};
    gltf_parse(&r, file);
    if (gltf_ok(&r)) {
        read_scene(&r);
    }
    json_decref(r.root);
    array_release(&doc->scratch.allocator, &r.files);
    name_map_release(&doc->scratch.allocator, &r.file_names);
    key_map_release(&doc->scratch.allocator, &r.saved_keys);
    return r.status;
}

#include "io/gltf/reader.h"

#include <string.h>

static void check_version(gltf_reader *r) {
    const json_t *asset = gltf_object(r, r->root, "asset");
    const char *version = gltf_text(r, asset, "version", NULL);
    const char *least = gltf_text(r, asset, "minVersion", "2.0");
    r->generator = json_string_value(json_object_get(asset, "generator"));
    r->generator = r->generator ? r->generator : "";
    if (!version) {
        GLTF_FAULT(r, "it is JSON but not glTF: it has no \"asset\" with a \"version\"");
    } else if (strncmp(version, "2.", 2) != 0 || strcmp(least, "2.0") != 0) {
        gltf_fail(r, PCZ_ERROR_UNSUPPORTED, "it is glTF %.20s; pcz reads 2.0",
                  version[0] == '2' ? least : version);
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

/* Saving needs an object for a node's or the scene's extras, so it puts any other value in that. */
static const json_t *keep_scene_rest(gltf_reader *r, const json_t *scene, const json_t *world) {
    static const char *const own_keys[] = {"nodes", NULL};
    json_t *rest = gltf_keep_rest(r, scene, own_keys);
    json_t *moved = json_object_get(world, "extras");
    if (moved) {
        gltf_set(r, &rest, "extras", json_incref(moved));
    } else {
        json_object_del(json_object_get(rest, "extras"), VERSION_KEY);
        json_object_del(json_object_get(rest, "extras"), WORLD_KEY);
    }
    return rest;
}

static void keep_source(gltf_reader *r, const json_t *scene, const json_t *world) {
    static const char *const lists[] = {"asset",    "extensionsRequired", "samplers",
                                        "textures", "materials",          "images"};
    static const char *const anew[] = {"buffers", "bufferViews", "accessors"};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        json_t *list = json_object_get(r->root, lists[i]);
        if (list) {
            gltf_set(r, &r->source->lists, lists[i], json_incref(list));
        }
    }
    for (size_t i = 0; i < sizeof anew / sizeof *anew; i++) {
        gltf_note_lost_rests(r, r->root, anew[i]);
    }
    gltf_keep_spares(r, scene);
    r->source->rest = gltf_keep_rest(r, r->root, root_keys);
    r->source->scene_rest = keep_scene_rest(r, scene, world);
    r->doc->store->source = r->source;
}

static void read_scene(gltf_reader *r) {
    r->source = gltf_allocated(r, ARENA_NEW(&r->doc->store->memory, gltf_source, 1));
    check_version(r);
    gltf_check_extensions(r);
    const json_t *scene = choose_scene(r);
    const json_t *world = find_saved_world(r, scene);
    if (!gltf_ok(r)) {
        return;
    }
    r->source->store = r->doc->store;
    r->doc->wants_z_up = gltf_choice(r, world, "up", up_axes, 0) == 1;
    gltf_note_files(r);
    gltf_read_accessors(r);
    gltf_read_images(r);
    gltf_read_materials(r);
    gltf_begin_meshes(r);
    gltf_read_nodes(r, scene);
    gltf_read_animations(r);
    gltf_read_zones(r, world);
    gltf_read_portals(r, world);
    if (gltf_ok(r)) {
        keep_source(r, scene, world);
    }
}

pcz_status gltf_read(document *doc, const char *path, span file) {
    const pcz_allocator *allocator = &doc->scratch.allocator;
    gltf_reader r = {.doc = doc, .path = path};
    gltf_parse(&r, file);
    if (gltf_ok(&r)) {
        read_scene(&r);
    }
    json_decref(r.root);
    array_release(allocator, &r.files);
    name_map_release(allocator, &r.file_names[0]);
    name_map_release(allocator, &r.file_names[1]);
    key_map_release(allocator, &r.saved_keys);
    key_map_release(allocator, &r.used);
    key_map_release(allocator, &r.first_users);
    return r.status == PCZ_OK ? document_fit_poses(doc) : r.status;
}

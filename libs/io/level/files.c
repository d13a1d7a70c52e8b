/* Loading, unloading and saving: which reader or writer, and what comes before and after it. */
#include "io/gltf/gltf.h"
#include "io/idtech/idtech.h"
#include "io/level/level.h"
#include "io/model/heightmap.h"
#include "io/model/zone_options.h"
#include "io/rooms/rooms.h"
#include "io/support/file.h"

#include <string.h>

static bool has_extension(const char *path, const char *extension) {
    return span_ends_with(span_of(path), extension);
}

static bool is_gltf(const char *path) {
    return has_extension(path, ".gltf") || has_extension(path, ".glb");
}

static pcz_status read_document(document *doc, const char *path, const pcz_load_desc *desc) {
    if (!is_gltf(path) && !has_extension(path, ".proc") && !is_heightmap(path)) {
        return FAIL(
            doc->error, PCZ_ERROR_UNSUPPORTED, "%s",
            has_extension(path, ".map") ? "a .map must be compiled first; open the .proc beside it"
            : has_extension(path, ".blend") ? "export it from Blender as glTF 2.0, and open that"
                                            : "a level's name ends with .gltf, .glb or .proc, or a "
                                              "heightmap's with .png, .r16, .r32 or .raw");
    }
    span file = {desc->bytes, (size_t)desc->byte_count};
    if (!file.bytes) {
        TRY(file_read(&doc->scratch, path, &file, doc->error));
        TRY(document_note_file(doc, NULL, path));
    }
    if (is_heightmap(path)) {
        const heightmap_layout layout = {.size = desc->terrain_size,
                                         .columns = desc->terrain_columns,
                                         .rows = desc->terrain_rows,
                                         .format = (uint32_t)desc->terrain_format};
        return heightmap_read_level(doc, path, file, layout);
    }
    if (!is_gltf(path)) {
        return idtech_read(doc, path, file, desc->flags);
    }
    TRY(gltf_read(doc, path, file));
    return rooms_interpret(doc, path);
}

static pcz_status check_load(pcz_level *level, const pcz_load_desc *desc) {
    const uint32_t known_flags = PCZ_LOAD_NO_ENTITIES | PCZ_LOAD_OPEN_DOORS | PCZ_LOAD_ZONES_ONLY;
    if (!RESERVED_IS_ZERO(desc) || desc->flags & ~known_flags) {
        return FAIL(&level->error, PCZ_ERROR_ARGUMENT, "a reserved field or flag is set");
    }
    if (desc->byte_count > PCZ_MAX_FILE_SIZE) {
        return FAIL(&level->error, PCZ_ERROR_LIMIT, "it is larger than the limit of 2 GiB");
    }
    if (desc->byte_count > 0 && !desc->bytes) {
        return FAIL(&level->error, PCZ_ERROR_ARGUMENT, "it has a byte_count, but no bytes");
    }
    const pcz_vec3 size = desc->terrain_size;
    if (!(size.x >= 0 && size.y >= 0 && size.z >= 0 && is_coordinate(size.x + size.y + size.z))) {
        return FAIL(&level->error, PCZ_ERROR_ARGUMENT,
                    "the terrain_size is negative, or " NOT_A_COORDINATE);
    }
    if (desc->terrain_format > PCZ_HEIGHTS_F32_BIG) {
        return FAIL(&level->error, PCZ_ERROR_ARGUMENT, "the terrain_format is not a known one");
    }
    if (desc->node.bits && !level_node_is_alive(level, desc->node)) {
        return FAIL(&level->error, PCZ_ERROR_HANDLE,
                    "the node to place it on is stale, or from another world");
    }
    if (desc->zone_type && !pcz_registry_type(pcz_world_registry(level->world), desc->zone_type)) {
        return FAIL(&level->error, PCZ_ERROR_NOT_FOUND, "no plugin has the zone type \"%s\"",
                    desc->zone_type);
    }
    return PCZ_OK;
}

static pcz_status load(pcz_level *level, document *doc, const char *path, const pcz_load_desc *desc,
                       pcz_part *out) {
    TRY(check_load(level, desc));
    doc->zone_type = desc->zone_type;
    doc->settings = desc->options;
    TRY(read_document(doc, path, desc));
    TRY(document_take_settings(doc));
    if (desc->flags & PCZ_LOAD_ZONES_ONLY) {
        TRY(document_keep_zones_only(doc));
    }
    if (doc->z_up != (level->up_is_fixed ? level->z_up : doc->z_up || doc->wants_z_up)) {
        TRY(document_turn(doc));
    }
    const char *prefix = desc->name ? desc->name : pcz_level_name(level, desc->node);
    if (prefix && *prefix) {
        TRY(document_prefix_names(doc, prefix));
    }
    if (desc->node.bits) {
        document_place(doc, desc->node, level_zone_around(level, desc->node, (pcz_vec3){0}));
    }
    TRY(part_build(level, doc, desc->zone_type, out));
    level->z_up = doc->z_up;
    level->wants_z_up = level->has_loaded ? level->wants_z_up : doc->wants_z_up;
    level->has_loaded = level->up_is_fixed = true;
    return PCZ_OK;
}

pcz_status pcz_level_load(pcz_level *level, const char *path, const pcz_load_desc *desc,
                          pcz_part *out) {
    if (!level || !path) {
        return FAIL(level ? &level->error : NULL, PCZ_ERROR_ARGUMENT, "the path is null");
    }
    document doc;
    pcz_status status = level_begin_document(level, &doc);
    if (status == PCZ_OK) {
        status = load(level, &doc, path, desc ? desc : &(pcz_load_desc){0}, out);
    }
    document_release(&doc);
    if (status != PCZ_OK) {
        message_prepend(&level->error, "%s: ", path);
    }
    return status;
}

bool pcz_level_uses_file(const pcz_level *level, const char *path) {
    for (uint32_t i = 0; level && path && i < level->parts.count; i++) {
        const level_part *part = &level->parts.items[i];
        for (uint32_t k = 0; k < part->file_count; k++) {
            if (file_is_same(part->files[k], path)) {
                return true;
            }
        }
    }
    return false;
}

static pcz_status save(pcz_level *level, document *doc, const char *path) {
    if (!is_gltf(path)) {
        return FAIL(&level->error, PCZ_ERROR_UNSUPPORTED, "a level is saved as .gltf or .glb");
    }
    TRY(level_capture(level, (pcz_node){0}, doc));
    TRY(rooms_drop_properties(doc));
    doc->wants_z_up = doc->z_up || level->wants_z_up;
    if (doc->z_up) {
        TRY(document_turn(doc));
    }
    return gltf_write(doc, path, has_extension(path, ".glb"));
}

pcz_status pcz_level_save(pcz_level *level, const char *path) {
    if (!level || !path) {
        return FAIL(level ? &level->error : NULL, PCZ_ERROR_ARGUMENT, "the path is null");
    }
    document doc;
    pcz_status status = level_begin_document(level, &doc);
    if (status == PCZ_OK) {
        status = save(level, &doc, path);
    }
    document_release(&doc);
    if (status != PCZ_OK && !strstr(level->error.message, path)) {
        message_prepend(&level->error, "%s: ", path);
    }
    return status;
}

#include "io/level/level.h"

#include <string.h>

pcz_status pcz_level_create(pcz_world *world, const pcz_level_desc *desc, pcz_level **out) {
    const pcz_level_desc given = desc ? *desc : (pcz_level_desc){0};
    const bool z_up = given.up.x == 0 && given.up.y == 0 && given.up.z > 0;
    const bool y_up = given.up.x == 0 && given.up.y >= 0 && given.up.z == 0;
    if (!world || !out || !RESERVED_IS_ZERO(&given) || given.flags > PCZ_LEVEL_NO_BLOCKERS ||
        !(y_up || z_up) || isinf(given.up.y + given.up.z)) {
        return PCZ_ERROR_ARGUMENT;
    }
    const pcz_allocator theirs = pcz_world_allocator(world);
    const pcz_allocator allocator = memory_allocator_or_default(&theirs);
    *out = memory_allocate(&allocator, sizeof **out);
    if (!*out) {
        return PCZ_ERROR_MEMORY;
    }
    **out = (pcz_level){.world = world,
                        .allocator = allocator,
                        .progress = given.progress,
                        .makes_blockers = !(given.flags & PCZ_LEVEL_NO_BLOCKERS),
                        .z_up = z_up,
                        .up_is_fixed = !vec_is_zero(given.up)};
    return PCZ_OK;
}

void pcz_level_destroy(pcz_level *level) {
    if (!level) {
        return;
    }
    const pcz_allocator allocator = level->allocator;
    records_release(level);
    for (uint32_t i = 0; i < level->parts.count; i++) {
        assets_drop(level->parts.items[i].store);
    }
    for (uint32_t i = 0; i < level->added_meshes.count; i++) {
        assets_drop(level->added_meshes.items[i]);
    }
    array_release(&allocator, &level->parts);
    key_map_release(&allocator, &level->emptied_parts);
    array_release(&allocator, &level->added_meshes);
    array_release(&allocator, &level->cameras);
    array_release(&allocator, &level->animations);
    array_release(&allocator, &level->doors);
    array_release(&allocator, &level->findings);
    array_release(&allocator, &level->subtree);
    memory_release(&allocator, level, sizeof *level);
}

const char *pcz_level_error(const pcz_level *level) {
    return level ? level->error.message : "there is no level";
}

pcz_world *pcz_level_world(const pcz_level *level) {
    return level ? level->world : NULL;
}

pcz_vec3 pcz_level_up(const pcz_level *level) {
    return level && level->z_up ? (pcz_vec3){0, 0, 1} : (pcz_vec3){0, 1, 0};
}

const pcz_finding *pcz_level_finding(const pcz_level *level, uint32_t index) {
    return level && index < level->findings.count ? &level->findings.items[index] : NULL;
}

pcz_status level_check(pcz_level *level, pcz_status status) {
    return status == PCZ_OK ? PCZ_OK
                            : FAIL(&level->error, status, "%s", pcz_world_error(level->world));
}

pcz_status level_begin_document(pcz_level *level, document *doc) {
    const pcz_status status =
        document_init(doc, &level->allocator, &level->last_key, level->progress, &level->error);
    doc->world = level->world;
    return status;
}

const stand_in *level_stand_in(const pcz_level *level, pcz_zone zone) {
    pcz_zone_desc now;
    if (pcz_zone_get(level->world, zone, &now) != PCZ_OK) {
        return NULL;
    }
    for (uint32_t p = level->parts.count; p-- > 0;) {
        const level_part *loaded = &level->parts.items[p];
        for (uint32_t i = 0; i < loaded->stand_in_count; i++) {
            const stand_in *found = &loaded->stand_ins[i];
            if (found->zone.bits == zone.bits) {
                return strcmp(now.type, found->used_type) == 0 ? found : NULL;
            }
        }
    }
    return NULL;
}

const char *pcz_level_missing_type(const pcz_level *level, pcz_zone zone) {
    const stand_in *found = level ? level_stand_in(level, zone) : NULL;
    return found ? found->wanted_type : NULL;
}

#include "io/model/document.h"

#include "io/support/file.h"

pcz_status document_init(document *doc, const pcz_allocator *allocator, uint64_t *last_key,
                         pcz_progress progress, pcz_error *error) {
    *doc = (document){.scratch.allocator = *allocator, .progress = progress, .error = error};
    doc->store = assets_create(allocator, last_key);
    return doc->store ? DOCUMENT_ADD(doc, zones, doc_zone_named("default")) : FAIL_MEMORY(error);
}

void document_release(document *doc) {
    const pcz_allocator *allocator = &doc->scratch.allocator;
    for (uint32_t i = 0; i < doc->nodes.count; i++) {
        json_decref(doc->nodes.items[i].properties);
    }
    array_release(allocator, &doc->nodes);
    array_release(allocator, &doc->zones);
    array_release(allocator, &doc->portals);
    array_release(allocator, &doc->lights);
    array_release(allocator, &doc->cameras);
    array_release(allocator, &doc->animations);
    array_release(allocator, &doc->findings);
    array_release(allocator, &doc->files);
    name_map_release(allocator, &doc->node_names);
    assets_drop(doc->store);
    arena_clear(&doc->scratch);
}

void transform_split(const pcz_transform *map, pcz_quat *rotation, pcz_vec3 *scale) {
    const double sign = affine_determinant(map) < 0 ? -1 : 1;
    *scale = (pcz_vec3){sign * vec_length(map->x), vec_length(map->y), vec_length(map->z)};
    pcz_vec3 axes[3] = {vec_scale(vec_unit(map->x), sign), vec_unit(map->y), vec_unit(map->z)};
    for (uint32_t i = 0; i < 3; i++) {
        if (vec_is_zero(axes[i])) {
            axes[i] = vec_cross(axes[(i + 1) % 3], axes[(i + 2) % 3]);
        }
    }
    *rotation = quat_of_rigid(&(pcz_transform){.x = axes[0], .y = axes[1], .z = axes[2]});
}

pcz_quat rotation_steadied(pcz_quat q) {
    const double most = greater(greater(fabs(q.x), fabs(q.y)), greater(fabs(q.z), fabs(q.w)));
    const double scale = 0x1p46 / most;
    return quat_unit((pcz_quat){round(q.x * scale) * 0x1p-46, round(q.y * scale) * 0x1p-46,
                                round(q.z * scale) * 0x1p-46, round(q.w * scale) * 0x1p-46});
}

doc_node doc_node_named(const char *name) {
    return (doc_node){.name = name,
                      .parent = NONE,
                      .home = NONE,
                      .desc = {.rotation.w = 1, .scale = {1, 1, 1}, .mask = UINT32_MAX}};
}

void doc_node_set_mesh(doc_node *node, const pcz_mesh *mesh) {
    node->mesh = mesh;
    node->desc.bounds = mesh ? mesh->bounds : (pcz_box){0};
    node->desc.tracking_point = box_center(&node->desc.bounds);
}

doc_zone doc_zone_named(const char *name) {
    return (doc_zone){.desc.name = name, .carrier = NONE, .volume_node = NONE};
}

doc_portal doc_portal_named(const char *name, uint32_t zone) {
    return (doc_portal){.desc.name = name,
                        .zone = zone,
                        .target = NONE,
                        .node = NONE,
                        .openness = 1,
                        .warp = NONE,
                        .door = NONE};
}

void doc_portal_turn_round(doc_portal *portal) {
    const doc_portal was = *portal;
    portal->zone = was.target;
    portal->target = was.zone;
    if (was.joined) {
        portal->desc.name = was.far_name;
        portal->desc.id = was.far_id;
        portal->far_name = was.desc.name;
        portal->far_id = was.desc.id;
    }
    pcz_shape *shape = &portal->desc.shape;
    shape->inward = shape->kind != PCZ_SHAPE_POLYGON && !shape->inward;
    corners_reverse((pcz_vec3 *)shape->corners, shape->corner_count);
}

const char *document_unique_name(document *doc, name_map *taken, const char *name) {
    const char *unique = name;
    for (uint32_t repeat = name ? name_map_find(taken, name) : NONE;
         unique && name_map_find(taken, unique) != NONE; repeat++) {
        unique = arena_format(&doc->scratch, "%s#%u", name, repeat);
        name_map_put(taken, name, repeat + 1);
    }
    if (!unique || !name_map_reserve(&doc->scratch.allocator, taken)) {
        return NULL;
    }
    name_map_put(taken, unique, 2);
    return unique;
}

pcz_status document_report(document *doc, pcz_log_level severity, const char *kind,
                           const char *subject, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_format_list(&doc->scratch, format, arguments);
    va_end(arguments);
    subject = arena_copy_text(&doc->scratch, subject);
    if (!message || !subject) {
        return FAIL_MEMORY(doc->error);
    }
    return DOCUMENT_ADD(doc, findings, (pcz_finding){severity, kind, subject, message, {0}});
}

uint32_t volume_plane_count(const pcz_volume *volume) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < volume->piece_count; i++) {
        count += volume->piece_sizes[i];
    }
    return count;
}

bool volume_copy_arrays(arena *memory, pcz_volume *volume) {
    if (volume->kind == PCZ_VOLUME_PIECES) {
        volume->planes = ARENA_COPY(memory, volume->planes, volume_plane_count(volume));
        volume->piece_sizes = ARENA_COPY(memory, volume->piece_sizes, volume->piece_count);
        return volume->planes && volume->piece_sizes;
    }
    if (volume->kind == PCZ_VOLUME_TREE) {
        volume->branches = ARENA_COPY(memory, volume->branches, volume->branch_count);
        return volume->branches != NULL;
    }
    return true;
}

static bool option_copy(arena *memory, pcz_option *option) {
    option->name = arena_copy_text(memory, option->name);
    if (option->kind == PCZ_OPTION_STRING) {
        option->string = arena_copy_text(memory, option->string);
        return option->name && option->string;
    }
    if (option->kind == PCZ_OPTION_BYTES) {
        option->bytes = arena_copy(memory, option->bytes, (size_t)option->byte_count, 1);
        return option->name && option->bytes;
    }
    return option->name != NULL;
}

bool options_copy_into(arena *memory, const pcz_option **options, uint32_t count) {
    pcz_option *copies = ARENA_COPY(memory, *options, count);
    for (uint32_t i = 0; copies && i < count; i++) {
        if (!option_copy(memory, &copies[i])) {
            return false;
        }
    }
    *options = copies;
    return copies != NULL;
}

pcz_status document_note_file(document *doc, const char *beside, const char *name) {
    const char *path = file_real_path(&doc->store->memory, beside, name);
    return path ? DOCUMENT_ADD(doc, files, path) : FAIL_MEMORY(doc->error);
}

uint32_t *document_find_movers(document *doc) {
    uint32_t *movers = ARENA_NEW(&doc->scratch, uint32_t, doc->nodes.count);
    if (!movers) {
        return NULL;
    }
    memset(movers, 0xff, doc->nodes.count * sizeof *movers);
    for (uint32_t i = 0; i < doc->animations.count; i++) {
        for (uint32_t k = 0; k < doc->animations.items[i].channel_count; k++) {
            const uint32_t node = doc->animations.items[i].channels[k].node;
            movers[node] = node;
        }
        for (uint32_t k = 0; k < doc->animations.items[i].track_count; k++) {
            const doc_track *track = &doc->animations.items[i].tracks[k];
            if (track->kind == TRACK_WEIGHTS || track->kind == TRACK_VISIBLE) {
                movers[track->node] = track->node;
            }
        }
    }
    for (uint32_t i = 0; i < doc->nodes.count; i++) {
        const uint32_t parent = doc->nodes.items[i].parent;
        movers[i] = movers[i] == NONE && parent != NONE ? movers[parent] : movers[i];
    }
    for (uint32_t i = 0; i < doc->nodes.count; i++) {
        const doc_skin *skin =
            doc_node_deforms(&doc->nodes.items[i]) ? doc->nodes.items[i].skin : NULL;
        for (uint32_t k = 0; skin && k < skin->binding.joint_count; k++) {
            movers[i] = skin->joints[k] != NONE && movers[skin->joints[k]] != NONE ? i : movers[i];
        }
    }
    return movers;
}

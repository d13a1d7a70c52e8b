/* Meshes and named nodes that come from code, and the removal of nodes. */
#include "io/level/level.h"
#include "io/model/image.h"

#include <string.h>

static bool is_fraction(float value) {
    return value >= 0 && value <= 1;
}

static bool material_is_valid(const pcz_material *m) {
    bool valid = is_fraction(m->color[3]) && is_fraction(m->metallic) &&
                 is_fraction(m->roughness) && m->alpha_cutoff >= 0 && isfinite(m->alpha_cutoff) &&
                 m->alpha_mode <= PCZ_ALPHA_BLEND && m->wrap_u <= PCZ_WRAP_MIRROR &&
                 m->wrap_v <= PCZ_WRAP_MIRROR && m->flags < 2 * PCZ_MATERIAL_NAME_ONLY &&
                 RESERVED_IS_ZERO(m);
    for (uint32_t i = 0; i < 3; i++) {
        valid = valid && is_fraction(m->color[i]) && is_fraction(m->emissive[i]) &&
                is_fraction(m->emissive_tint[i]);
    }
    return valid && (!m->image || m->image->bytes) &&
           (!m->emissive_image || m->emissive_image->bytes);
}

static pcz_status copy_image(assets *store, const pcz_image **image, pcz_error *error) {
    if (!*image) {
        return PCZ_OK;
    }
    const span bytes = {(*image)->bytes, (size_t)(*image)->byte_count};
    TRY(image_describe(store, (*image)->name ? (*image)->name : "", bytes, image, error));
    pcz_image *made = (pcz_image *)*image;
    made->bytes = ARENA_COPY(&store->memory, bytes.bytes, bytes.size);
    return made->bytes ? PCZ_OK : FAIL_MEMORY(error);
}

static pcz_status copy_material(assets *store, const pcz_material **material, pcz_error *error) {
    if (!material_is_valid(*material)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "a material's numbers run from 0 to 1, and its modes must be known ones");
    }
    pcz_material copy = **material;
    TRY(copy_image(store, &copy.image, error));
    TRY(copy_image(store, &copy.emissive_image, error));
    copy.name = arena_copy_text(&store->memory, copy.name ? copy.name : "");
    *material = ARENA_COPY(&store->memory, &copy, 1);
    return copy.name && *material ? PCZ_OK : FAIL_MEMORY(error);
}

static bool copy_floats(arena *memory, const float **values, size_t count) {
    if (!*values) {
        return true;
    }
    *values = ARENA_COPY(memory, *values, count);
    return *values != NULL;
}

static pcz_status copy_surface(assets *store, pcz_surface *s, pcz_error *error) {
    if (!RESERVED_IS_ZERO(s) || (s->triangle_count > 0 && (!s->positions || !s->indices))) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "a surface needs positions and indices, and its reserved fields zero");
    }
    if (s->vertex_count > PCZ_MAX_SURFACE_VERTICES || s->triangle_count > PCZ_MAX_MESH_TRIANGLES) {
        return FAIL(error, PCZ_ERROR_LIMIT, "a surface may have %u vertices and %u triangles",
                    PCZ_MAX_SURFACE_VERTICES, PCZ_MAX_MESH_TRIANGLES);
    }
    arena *memory = &store->memory;
    const size_t count = s->vertex_count;
    s->indices = ARENA_COPY(memory, s->indices, 3 * (size_t)s->triangle_count);
    if (!s->indices || !copy_floats(memory, &s->positions, 3 * count) ||
        !copy_floats(memory, &s->normals, 3 * count) || !copy_floats(memory, &s->uvs, 2 * count) ||
        !copy_floats(memory, &s->colors, 4 * count)) {
        return FAIL_MEMORY(error);
    }
    if (s->normals) {
        mesh_mend_normals((float *)s->normals, s->vertex_count, 3);
    }
    return s->material ? copy_material(store, &s->material, error) : PCZ_OK;
}

static pcz_status copy_mesh(assets *store, const char *name, const pcz_surface *surfaces,
                            uint32_t count, const pcz_mesh **out, pcz_error *error) {
    if (count > PCZ_MAX_MESH_TRIANGLES) {
        return FAIL(error, PCZ_ERROR_LIMIT, "it has more surfaces than it may have triangles");
    }
    pcz_surface *copies = ARENA_COPY(&store->memory, surfaces, count);
    if (!copies) {
        return FAIL_MEMORY(error);
    }
    for (uint32_t i = 0; i < count; i++) {
        TRY(copy_surface(store, &copies[i], error));
    }
    const pcz_mesh *mesh = NULL;
    TRY(mesh_create(store, name, copies, count, &mesh, error));
    TRY(mesh ? PCZ_OK : FAIL(error, PCZ_ERROR_ARGUMENT, "it has no triangles"));
    *out = mesh;
    return PCZ_OK;
}

pcz_status pcz_level_add_mesh(pcz_level *level, const char *name, const pcz_surface *surfaces,
                              uint32_t surface_count, const pcz_mesh **out) {
    if (!level || !surfaces || !out) {
        return FAIL(level ? &level->error : NULL, PCZ_ERROR_ARGUMENT,
                    "a mesh needs surfaces, and somewhere to be returned");
    }
    assets *store = array_reserve(&level->allocator, &level->added_meshes, 1)
                        ? assets_create(&level->allocator, &level->last_key)
                        : NULL;
    if (!store) {
        return FAIL_MEMORY(&level->error);
    }
    name = name ? name : "";
    const pcz_status status = copy_mesh(store, name, surfaces, surface_count, out, &level->error);
    if (status != PCZ_OK) {
        assets_drop(store);
        message_prepend(&level->error, "mesh \"%s\": ", name);
        return status == PCZ_ERROR_FORMAT ? PCZ_ERROR_ARGUMENT : status;
    }
    array_put(&level->added_meshes, store);
    return PCZ_OK;
}

pcz_status pcz_level_add_node(pcz_level *level, const char *name, const pcz_mesh *mesh,
                              const pcz_node_desc *desc, pcz_node *out) {
    if (!level || !name || !*name || strlen(name) > PCZ_MAX_NAME) {
        return FAIL(level ? &level->error : NULL, PCZ_ERROR_ARGUMENT,
                    "a node needs a name of 1 to %u bytes", PCZ_MAX_NAME);
    }
    if (mesh && mesh_assets(mesh)->last_key != &level->last_key) {
        return FAIL(&level->error, PCZ_ERROR_ARGUMENT, "the mesh of \"%s\" is another level's",
                    name);
    }
    if (records_name_is_taken(level, name)) {
        return FAIL(&level->error, PCZ_ERROR_DUPLICATE, "there is already a node \"%s\"", name);
    }
    pcz_node_desc made = desc ? *desc : (pcz_node_desc){0};
    if (mesh && box_is_zero(made.bounds)) {
        made.bounds = mesh->bounds;
    }
    pcz_node node;
    TRY(level_check(level, pcz_node_create(level->world, &made, &node)));
    pcz_status status =
        mesh && level->makes_blockers ? level_give_blocker(level, node, mesh) : PCZ_OK;
    if (status == PCZ_OK) {
        status = records_add(level, (node_entry){.node = node, .name = name, .mesh = mesh});
    }
    if (status != PCZ_OK) {
        pcz_node_destroy(level->world, node);
    } else if (out) {
        *out = node;
    }
    return status;
}

/* Pushes them last first, so that they come off in order. */
static bool push_children(pcz_level *level, pcz_node node, node_array *stack) {
    uint32_t count = 0;
    pcz_node_children(level->world, node, NULL, 0, &count);
    if (count == 0) {
        return true;
    }
    if (!array_reserve(&level->allocator, stack, count)) {
        return false;
    }
    pcz_node *children = stack->items + stack->count;
    pcz_node_children(level->world, node, children, count, &count);
    for (uint32_t i = 0; i < count / 2; i++) {
        const pcz_node kept = children[i];
        children[i] = children[count - 1 - i];
        children[count - 1 - i] = kept;
    }
    stack->count += count;
    return true;
}

pcz_status level_list_subtree(pcz_level *level, pcz_node root, node_array *out) {
    node_array *stack = &level->subtree;
    stack->count = 0;
    for (pcz_node node = root;; node = stack->items[--stack->count]) {
        if (!array_push(&level->allocator, out, node) || !push_children(level, node, stack)) {
            return FAIL_MEMORY(&level->error);
        }
        if (stack->count == 0) {
            return PCZ_OK;
        }
    }
}

pcz_status pcz_level_remove_node(pcz_level *level, pcz_node node) {
    if (!level) {
        return PCZ_ERROR_ARGUMENT;
    }
    node_array doomed = {0};
    pcz_status status = level_list_subtree(level, node, &doomed);
    if (status == PCZ_OK) {
        status = level_check(level, pcz_node_destroy(level->world, node));
    }
    pcz_part last = {0};
    for (uint32_t i = 0; status == PCZ_OK && i < doomed.count; i++) {
        const node_entry *entry = records_find(level, doomed.items[i]);
        const pcz_part part = entry ? entry->part : (pcz_part){0};
        records_remove(level, doomed.items[i]);
        if (part.bits != last.bits) {
            part_forget_if_empty(level, part);
            last = part;
        }
    }
    array_release(&level->allocator, &doomed);
    return status;
}

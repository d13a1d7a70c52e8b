#include "render/chunks.h"

#include "base/message.h"

#include <stdlib.h>

static int compare(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

/* A held chunk starts with its pcz_chunk, so this takes either. */
static int by_identity(const void *first, const void *second) {
    const pcz_chunk *a = first, *b = second;
    return a->zone.bits != b->zone.bits ? compare(a->zone.bits, b->zone.bits)
           : a->key != b->key           ? compare(a->key, b->key)
                                        : compare(a->version, b->version);
}

static void release_chunk(const uploads *table, const held_chunk *item) {
    gpu_surface_release(&item->gpu);
    memory_release(&table->allocator, item->parts, item->part_count * sizeof *item->parts);
}

/* Copies the triangles to `sorted` in the order of their materials. `ends` comes as zeros, and gets
 * where each material's triangles end. Returns how many materials are used. */
static uint32_t sort_by_material(const pcz_chunk_arrays *mesh, uint32_t triangle_count,
                                 uint32_t material_count, uint32_t *ends, uint32_t *sorted) {
    for (uint32_t i = 0; i < triangle_count; i++) {
        ends[mesh->materials[i]]++;
    }
    uint32_t used = 0;
    for (uint32_t i = 0, start = 0; i < material_count; i++) {
        const uint32_t count = ends[i];
        used += count > 0;
        ends[i] = start;
        start += count;
    }
    for (size_t i = 0; i < triangle_count; i++) {
        memcpy(sorted + 3 * (size_t)ends[mesh->materials[i]]++, mesh->indices + 3 * i,
               sizeof(uint32_t[3]));
    }
    return used;
}

static bool dress_part(uploads *table, uint64_t key, const pcz_geometry_material *own,
                       chunk_part *part) {
    const pcz_wrap wrap = own->flags & PCZ_GEOMETRY_CLAMP ? PCZ_WRAP_CLAMP : PCZ_WRAP_REPEAT;
    part->material =
        (pcz_material){.name = "",
                       .color = {own->color[0], own->color[1], own->color[2], 1},
                       .emissive = {own->emissive[0], own->emissive[1], own->emissive[2]},
                       .roughness = own->roughness,
                       .wrap_u = wrap,
                       .wrap_v = wrap,
                       .flags = own->flags & PCZ_GEOMETRY_NEAREST ? PCZ_MATERIAL_NEAREST : 0};
    part->surface.material = &part->material;
    part->gpu.look = look_of_material(&part->material);
    memcpy(part->gpu.detail_repeats, own->detail_repeats, sizeof own->detail_repeats);
    const char *name = own->name ? own->name : "";
    return uploads_zone_image(table, key_mix(key, 1), name, own->image, &part->gpu.texture) &&
           uploads_zone_image(table, key_mix(key, 2), name, own->detail_image,
                              &part->gpu.detail_texture);
}

static pcz_status split_into_parts(uploads *table, const pcz_geometry_materials *list,
                                   const uint32_t *ends, held_chunk *item) {
    const uint64_t zone_key = key_mix(key_mix(0, item->chunk.zone.bits), list->version);
    chunk_part *part = item->parts =
        memory_allocate(&table->allocator, item->part_count * sizeof *item->parts);
    bool done = part != NULL;
    for (uint32_t i = 0, start = 0; done && i < list->count; start = ends[i++]) {
        if (ends[i] > start) {
            *part = (chunk_part){.surface.triangle_count = ends[i] - start, .gpu = item->gpu};
            part->gpu.first_triangle = start;
            done = dress_part(table, key_mix(zone_key, i), &list->materials[i], part++);
        }
    }
    if (!done) {
        release_chunk(table, item);
    }
    return done ? PCZ_OK : PCZ_ERROR_MEMORY;
}

static pcz_status upload_chunk(uploads *table, const pcz_world *world, held_chunk *item) {
    static const pcz_material plain = {.name = ""};
    pcz_geometry_materials list;
    TRY(pcz_zone_materials(world, item->chunk.zone, &list));
    const size_t vertices = item->chunk.vertex_count, triangles = item->chunk.triangle_count;
    const size_t size =
        12 * vertices * sizeof(float) + (7 * triangles + list.count) * sizeof(uint32_t);
    float *floats = memory_allocate_zeroed(&table->allocator, size);
    if (!floats) {
        return PCZ_ERROR_MEMORY;
    }
    uint32_t *words = (void *)(floats + 12 * vertices);
    uint32_t *sorted = words + 4 * triangles, *ends = words + 7 * triangles;
    const pcz_chunk_arrays mesh = {.positions = floats,
                                   .normals = floats + 3 * vertices,
                                   .uvs = floats + 6 * vertices,
                                   .colors = floats + 8 * vertices,
                                   .indices = words,
                                   .materials = words + 3 * triangles};
    pcz_status status = pcz_chunk_painted_mesh(world, &item->chunk, &mesh);
    if (status == PCZ_OK) {
        item->surface.triangle_count = item->chunk.triangle_count;
        item->part_count =
            sort_by_material(&mesh, item->chunk.triangle_count, list.count, ends, sorted);
        item->gpu =
            uploads_surface(table, &(pcz_surface){mesh.positions, mesh.normals, mesh.uvs,
                                                  mesh.colors, sorted, item->chunk.vertex_count,
                                                  item->chunk.triangle_count, .material = &plain});
        status = split_into_parts(table, &list, ends, item);
    }
    memory_release(&table->allocator, floats, size);
    return status;
}

static pcz_status add_wanted(held_chunks *held, uploads *table, const pcz_world *world,
                             const pcz_chunks *wanted) {
    const uint32_t sorted_count = held->count;
    if (!array_reserve(&table->allocator, held, wanted->count)) {
        return PCZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < wanted->count; i++) {
        held_chunk *item =
            bsearch(&wanted->chunks[i], held->items, sorted_count, sizeof *item, by_identity);
        if (!item) {
            held_chunk fresh = {.chunk = wanted->chunks[i]};
            TRY(upload_chunk(table, world, &fresh));
            array_put(held, fresh);
            item = &held->items[held->count - 1];
        }
        item->chunk = wanted->chunks[i]; /* its carrier may have moved */
        item->wanted = true;
    }
    return PCZ_OK;
}

void chunks_drop_unwanted(held_chunks *held, const uploads *table) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < held->count; i++) {
        if (held->items[i].wanted) {
            held->items[i].wanted = false;
            held->items[kept++] = held->items[i];
        } else {
            release_chunk(table, &held->items[i]);
        }
    }
    held->count = kept;
}

pcz_status chunks_hold(held_chunks *held, uploads *table, const pcz_world *world,
                       const pcz_chunks *wanted) {
    const pcz_status status = wanted ? add_wanted(held, table, world, wanted) : PCZ_OK;
    if (held->count > 1) {
        qsort(held->items, held->count, sizeof *held->items, by_identity);
    }
    return status;
}

const held_chunk *chunks_find(const held_chunks *held, const pcz_chunk *chunk) {
    return bsearch(chunk, held->items, held->count, sizeof *held->items, by_identity);
}

void chunks_release(held_chunks *held, const uploads *table) {
    chunks_drop_unwanted(held, table);
    array_release(&table->allocator, held);
}

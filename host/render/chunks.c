#include "render/chunks.h"

#include "base/message.h"

#include <stdlib.h>

static const pcz_material grass = {.name = "", .color = {0.2f, 0.3f, 0.1f, 1}, .roughness = 1};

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

static pcz_status upload_chunk(const uploads *table, const pcz_world *world, held_chunk *item) {
    const size_t float_count = 3 * (size_t)item->chunk.vertex_count;
    const size_t size =
        2 * float_count * sizeof(float) + item->chunk.triangle_count * sizeof(uint32_t[3]);
    float *positions = memory_allocate(&table->allocator, size);
    if (!positions) {
        return PCZ_ERROR_MEMORY;
    }
    float *normals = positions + float_count;
    uint32_t *indices = (void *)(normals + float_count);
    const pcz_status status = pcz_chunk_mesh(world, &item->chunk, positions, normals, indices);
    item->surface = (pcz_surface){.vertex_count = item->chunk.vertex_count,
                                  .triangle_count = item->chunk.triangle_count,
                                  .material = &grass};
    if (status == PCZ_OK) {
        pcz_surface whole = item->surface;
        whole.positions = positions;
        whole.normals = normals;
        whole.indices = indices;
        item->gpu = uploads_surface(table, &whole);
    }
    memory_release(&table->allocator, positions, size);
    return status;
}

static pcz_status add_wanted(held_chunks *held, const uploads *table, const pcz_world *world,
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

void chunks_drop_unwanted(held_chunks *held) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < held->count; i++) {
        if (held->items[i].wanted) {
            held->items[i].wanted = false;
            held->items[kept++] = held->items[i];
        } else {
            gpu_surface_release(&held->items[i].gpu);
        }
    }
    held->count = kept;
}

pcz_status chunks_hold(held_chunks *held, const uploads *table, const pcz_world *world,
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
    chunks_drop_unwanted(held);
    array_release(&table->allocator, held);
}

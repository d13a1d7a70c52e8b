#include "io/model/mesh_cut.h"

#include "base/key_map.h"

/* A new vertex, as a mix of old ones. */
typedef struct blend {
    uint32_t vertices[3];
    double shares[3];
} blend;

typedef struct cutter {
    arena *memory;
    ARRAY(blend) blends; /* of the surface being cut */
    key_map kept;        /* from an old vertex to its index among those */
    bool out_of_memory;
} cutter;

static void *allocate(cutter *c, size_t count, size_t item_size) {
    void *block = arena_take(c->memory, count, item_size);
    c->out_of_memory |= !block;
    return block;
}

static uint32_t greatest_share(const double shares[3]) {
    const uint32_t best = shares[1] > shares[0];
    return shares[2] > shares[best] ? 2 : best;
}

static uint32_t add_corner(cutter *c, const pcz_surface *surface, const mesh_fragment *fragment,
                           uint32_t corner) {
    blend made = {0};
    memcpy(made.vertices, surface->indices + 3 * (size_t)fragment->triangle, sizeof made.vertices);
    for (uint32_t i = 0; i < 3; i++) {
        made.shares[i] = fragment->is_part ? fragment->shares[corner][i] : i == corner;
    }
    const uint32_t nearest = greatest_share(made.shares);
    const bool is_old = made.shares[nearest] == 1;
    const uint64_t key = (uint64_t)made.vertices[nearest] + 1;
    const uint32_t known = is_old ? key_map_find(&c->kept, key) : NONE;
    if (known != NONE) {
        return known;
    }
    const pcz_allocator *allocator = &c->memory->allocator;
    const uint32_t index = c->blends.count;
    c->out_of_memory |= !array_push(allocator, &c->blends, made) ||
                        (is_old && !key_map_add(allocator, &c->kept, key, index));
    return index;
}

typedef enum mixing { MIX_LINEAR, MIX_FRACTIONS, MIX_UNIT, MIX_NEAREST } mixing;

static const float *mix(cutter *c, const float *values, size_t width, mixing how) {
    float *mixed = values ? allocate(c, c->blends.count, width * sizeof *mixed) : NULL;
    for (size_t i = 0; mixed && i < c->blends.count; i++) {
        const blend *from = &c->blends.items[i];
        const float *nearest = values + width * from->vertices[greatest_share(from->shares)];
        for (size_t k = 0; k < width; k++) {
            double sum = 0;
            for (size_t corner = 0; corner < 3; corner++) {
                sum += from->shares[corner] * values[width * from->vertices[corner] + k];
            }
            const bool is_sign = how == MIX_UNIT && k == 3; /* of a tangent */
            mixed[width * i + k] = how == MIX_NEAREST || is_sign ? nearest[k]
                                   : how == MIX_FRACTIONS        ? (float)clamp(sum, 0, 1)
                                                                 : (float)sum;
        }
    }
    if (mixed && how == MIX_UNIT) {
        mesh_mend_normals(mixed, c->blends.count, (uint32_t)width);
    }
    return mixed;
}

static bool has_stem(const char *name, const char *stem) {
    return strncmp(name, stem, strlen(stem)) == 0;
}

static const float *mix_attribute(cutter *c, const vertex_attribute *attribute,
                                  const pcz_surface *old, const pcz_surface *cut) {
    const float *values = attribute->array.values;
    const char *name = attribute->name;
    /* Joints and a program's own ids cannot be averaged, and weights go with their joints. */
    const bool is_discrete = has_stem(name, "JOINTS") || has_stem(name, "WEIGHTS") ||
                             has_stem(name, "_FEATURE_ID") || has_stem(name, "_BATCHID");
    const bool is_tangent =
        attribute->target == NONE && has_stem(name, "TANGENT") && attribute->array.width == 4;
    const mixing how = is_discrete ? MIX_NEAREST : is_tangent ? MIX_UNIT : MIX_LINEAR;
    return values == old->positions ? cut->positions
           : values == old->normals ? cut->normals
           : values == old->uvs     ? cut->uvs
                                    : mix(c, values, attribute->array.width, how);
}

static mesh_primitive cut_surface(cutter *c, const pcz_mesh *whole, const mesh_fragment *fragments,
                                  uint32_t count) {
    const pcz_surface *old = &whole->surfaces[fragments->surface];
    const mesh_primitive *details = mesh_primitive_of(whole, fragments->surface);
    mesh_primitive cut = details ? *details : (mesh_primitive){0};
    uint32_t *indices = allocate(c, count, 3 * sizeof *indices);
    c->blends.count = 0;
    key_map_release(&c->memory->allocator, &c->kept);
    for (uint32_t i = 0; indices && !c->out_of_memory && i < 3 * count; i++) {
        indices[i] = add_corner(c, old, &fragments[i / 3], i % 3);
    }
    cut.surface = (pcz_surface){.positions = mix(c, old->positions, 3, MIX_LINEAR),
                                .normals = mix(c, old->normals, 3, MIX_UNIT),
                                .uvs = mix(c, old->uvs, 2, MIX_LINEAR),
                                .colors = mix(c, old->colors, 4, MIX_FRACTIONS),
                                .indices = indices,
                                .vertex_count = c->blends.count,
                                .triangle_count = count,
                                .material = old->material};
    vertex_attribute *attributes = allocate(c, cut.attribute_count, sizeof *attributes);
    for (uint32_t i = 0; attributes && i < cut.attribute_count; i++) {
        attributes[i] = cut.attributes[i];
        attributes[i].array.values = mix_attribute(c, &cut.attributes[i], old, &cut.surface);
        attributes[i].array.count = c->blends.count;
    }
    cut.attributes = attributes;
    cut.mode = MODE_TRIANGLES;
    cut.indices = indices;
    cut.index_count = 3 * count;
    return cut;
}

static uint32_t run_length(const mesh_fragment *fragments, uint32_t count) {
    uint32_t length = 1;
    while (length < count && fragments[length].surface == fragments[0].surface) {
        length++;
    }
    return length;
}

pcz_status mesh_cut(assets *store, const pcz_mesh *whole, const char *name,
                    const mesh_fragment *fragments, uint32_t count, bool keeps_lines,
                    const pcz_mesh **out, pcz_error *error) {
    cutter c = {.memory = &store->memory, .out_of_memory = !assets_need(store, mesh_assets(whole))};
    const mesh_details *old = mesh_details_of(whole);
    size_t most = keeps_lines ? old->primitive_count : 0;
    for (uint32_t i = 0; i < count; i += run_length(fragments + i, count - i)) {
        most++;
    }
    mesh_primitive *primitives = allocate(&c, most, sizeof *primitives);
    pcz_surface *surfaces = allocate(&c, old->primitives ? 0 : most, sizeof *surfaces);
    uint32_t made = 0;
    for (uint32_t i = 0, length = 0; !c.out_of_memory && i < count; i += length) {
        length = run_length(fragments + i, count - i);
        primitives[made++] = cut_surface(&c, whole, fragments + i, length);
    }
    array_release(&store->memory.allocator, &c.blends);
    key_map_release(&store->memory.allocator, &c.kept);
    if (c.out_of_memory) {
        return FAIL_MEMORY(error);
    }
    if (!old->primitives) {
        for (uint32_t i = 0; i < made; i++) {
            surfaces[i] = primitives[i].surface;
        }
        return mesh_create(store, name, surfaces, made, out, error);
    }
    for (uint32_t i = 0; keeps_lines && i < old->primitive_count; i++) {
        if (old->primitives[i].mode < MODE_TRIANGLES) {
            primitives[made++] = old->primitives[i];
        }
    }
    mesh_details details = *old;
    details.primitives = primitives;
    details.primitive_count = made;
    return mesh_create_detailed(store, name, &details, out, error);
}

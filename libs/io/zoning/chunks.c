#include "io/zoning/chunks.h"

#include "io/model/mesh_cut.h"

#include <stdlib.h>

/* A chunk that several zones share is listed in every zone that its box meets, so it is kept
 * smaller. Lengths are in metres. */
enum { MOST_TRIANGLES = 128, MOST_SHARED_TRIANGLES = 32, FEW_TRIANGLES = 12, MOST_CHUNKS = 8192 };
enum { USUAL_CHUNKS = 256, SCRAP_SHARE = 4000, BINS = 16 };
#define LEAST_PART 0.15 /* of what is split */
#define LEAST_CUT 2.0
#define LEAST_SPREAD 6.0 /* across a mesh in one zone, for chunks of it to be culled apart */
#define OPEN_FACTOR 4.0  /* how much larger it must be in a level that gets no zones */
#define LEAST_CHUNK 2.5  /* across one that is split for its number of triangles alone */
#define MOST_SHARED_SPREAD 8.0

typedef struct sorted_triangle {
    uint64_t zones; /* a hash of those that it is seen from */
    pcz_box box;
    uint32_t index, surface, triangle;
    bool is_shared, is_outdoors;
} sorted_triangle;

typedef struct cutter {
    document *doc;
    const pcz_mesh *mesh;
    double metre; /* in the mesh's units */
    uint32_t most_triangles, first_chunk;
    mesh_fragment *fragments; /* scratch */
    chunk_array *out;
} cutter;

static uint64_t hash_zones(const pcz_zoning *found, uint32_t triangle, uint64_t hash) {
    for (uint32_t i = found->triangle_starts[triangle]; i < found->triangle_starts[triangle + 1];
         i++) {
        hash = (hash ^ hash >> 29 ^ found->triangle_zones[i]) * UINT64_C(0x9E3779B97F4A7C15) + 1;
    }
    return hash * 31;
}

static double size_in_world(const scenery_node *node) {
    const pcz_vec3 size = vec_scale(box_half_size(&node->mesh->bounds), 2);
    const pcz_transform *map = &node->transform;
    return vec_length(
        vec_mul(size, (pcz_vec3){vec_length(map->x), vec_length(map->y), vec_length(map->z)}));
}

bool chunks_would_help(const scenery_node *node, const pcz_zoning *found) {
    const uint32_t count = node->mesh->triangle_count, first = node->first_triangle;
    const double size = size_in_world(node) / found->metre;
    if (node->moves || node->is_door || count <= FEW_TRIANGLES || size < LEAST_CUT) {
        return false;
    }
    for (uint32_t i = 1; i < count; i++) {
        if (hash_zones(found, first + i, 1) != hash_zones(found, first, 1)) {
            return true;
        }
    }
    const double factor = found->zone_count > found->kept_zone_count ? 1 : OPEN_FACTOR;
    return count > 2 * MOST_TRIANGLES * factor && size > LEAST_SPREAD * factor;
}

static int in_order(const void *first, const void *second) {
    const sorted_triangle *a = first, *b = second;
    if (a->zones != b->zones) {
        return a->zones < b->zones ? -1 : 1;
    }
    return (a->index > b->index) - (a->index < b->index);
}

static pcz_status add_chunk(cutter *c, sorted_triangle *all, uint32_t count) {
    document *doc = c->doc;
    qsort(all, count, sizeof *all, in_order);
    const uint32_t number = c->out->count - c->first_chunk;
    uint32_t *indices = ARENA_NEW(&doc->scratch, uint32_t, count);
    const char *name = arena_format(&doc->scratch, "%.900s/%u", c->mesh->name, number);
    if (!indices || !name) {
        return FAIL_MEMORY(doc->error);
    }
    for (uint32_t i = 0; i < count; i++) {
        indices[i] = all[i].index;
        c->fragments[i] = (mesh_fragment){.surface = all[i].surface, .triangle = all[i].triangle};
    }
    chunk made = {NULL, indices, count};
    TRY(mesh_cut(doc->store, c->mesh, name, c->fragments, count, number == 0, &made.mesh,
                 doc->error));
    return array_push(&doc->scratch.allocator, c->out, made) ? PCZ_OK : FAIL_MEMORY(doc->error);
}

/* Where a triangle is along an axis, or past the last axis, how large it is. */
static double position_of(const sorted_triangle *each, int key) {
    return key < 3 ? vec_axis(box_center(&each->box), key) : box_diagonal(each->box);
}

static uint32_t bin_of(const sorted_triangle *each, int key, interval range) {
    const double share = (position_of(each, key) - range.from) / (range.to - range.from);
    return (uint32_t)lesser(share * BINS, BINS - 1);
}

typedef struct split {
    int key;
    interval range;
    uint32_t last_bin; /* of the first part */
    double cost;
} split;

typedef struct bin {
    pcz_box box;
    uint32_t count;
} bin;

/* How many triangles it draws, by how likely a view is to meet its box. */
static double cost_of(bin part) {
    const pcz_vec3 size = box_half_size(&part.box);
    return part.count * (size.x + size.y + size.z);
}

static void try_splits(const sorted_triangle *all, uint32_t count, int key, split *best) {
    interval range = {INFINITY, -INFINITY};
    for (uint32_t i = 0; i < count; i++) {
        const double position = position_of(&all[i], key);
        range = (interval){lesser(range.from, position), greater(range.to, position)};
    }
    bin bins[BINS];
    for (uint32_t i = 0; i < BINS; i++) {
        bins[i] = (bin){box_nothing(), 0};
    }
    for (uint32_t i = 0; i < count && range.to > range.from; i++) {
        bin *own = &bins[bin_of(&all[i], key, range)];
        *own = (bin){box_union(own->box, all[i].box), own->count + 1};
    }
    for (uint32_t last = 0; last + 1 < BINS; last++) {
        bin parts[2] = {{box_nothing(), 0}, {box_nothing(), 0}};
        for (uint32_t i = 0; i < BINS; i++) {
            bin *part = &parts[i > last];
            *part = (bin){box_union(part->box, bins[i].box), part->count + bins[i].count};
        }
        const double cost = cost_of(parts[0]) + cost_of(parts[1]);
        if (lesser(parts[0].count, parts[1].count) > LEAST_PART * count && cost < best->cost) {
            *best = (split){key, range, last, cost};
        }
    }
}

/* Puts them in the two runs that have the tightest boxes, and gives the length of the first. */
static uint32_t split_in_two(sorted_triangle *all, uint32_t count) {
    split best = {.cost = INFINITY};
    for (int key = 0; key < 4; key++) {
        try_splits(all, count, key, &best);
    }
    if (isinf(best.cost)) {
        return count / 2;
    }
    uint32_t middle = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (bin_of(&all[i], best.key, best.range) <= best.last_bin) {
            const sorted_triangle moved = all[i];
            all[i] = all[middle];
            all[middle++] = moved;
        }
    }
    return middle;
}

/* Takes triangles that are seen from the same zones. */
static pcz_status divide(cutter *c, sorted_triangle *all, uint32_t count) {
    pcz_box box = box_nothing();
    for (uint32_t i = 0; i < count; i++) {
        box = box_with_point(box, box_center(&all[i].box));
    }
    const bool is_spread =
        box_diagonal(box) > MOST_SHARED_SPREAD * c->metre && count > FEW_TRIANGLES;
    const uint32_t most = all->is_shared
                              ? c->most_triangles / (MOST_TRIANGLES / MOST_SHARED_TRIANGLES)
                              : c->most_triangles;
    const bool is_compact = !all->is_shared && box_diagonal(box) < LEAST_CHUNK * c->metre;
    if (is_compact || (count <= most && !(all->is_shared && is_spread))) {
        return add_chunk(c, all, count);
    }
    const uint32_t middle = split_in_two(all, count);
    TRY(divide(c, all, middle));
    return divide(c, all + middle, count - middle);
}

static void sort_by_zones(const pcz_zoning *found, const scenery_node *const *instances,
                          uint32_t instance_count, sorted_triangle *out) {
    const pcz_mesh *mesh = instances[0]->mesh;
    for (uint32_t s = 0, index = 0; s < mesh->surface_count; s++) {
        const pcz_surface *surface = &mesh->surfaces[s];
        for (uint32_t t = 0; t < surface->triangle_count; t++, index++) {
            const pcz_vec3 corners[3] = {surface_corner(surface, t, 0),
                                         surface_corner(surface, t, 1),
                                         surface_corner(surface, t, 2)};
            sorted_triangle made = {1, points_bounds(corners, 3), index, s, t, false, false};
            for (uint32_t i = 0; i < instance_count; i++) {
                const uint32_t own = instances[i]->first_triangle + index;
                made.zones = hash_zones(found, own, made.zones);
                made.is_outdoors |=
                    found->triangle_zones[found->triangle_starts[own]] == DEFAULT_ZONE;
                made.is_shared |= found->triangle_starts[own + 1] - found->triangle_starts[own] > 1;
            }
            out[index] = made;
        }
    }
    qsort(out, mesh->triangle_count, sizeof *out, in_order);
}

static uint32_t group_end(const sorted_triangle *all, uint32_t count, uint32_t first) {
    uint32_t end = first;
    while (end < count && all[end].zones == all[first].zones) {
        end++;
    }
    return end;
}

/* A few triangles are not worth a node of their own, so such groups are put together. */
static void pool_scraps(sorted_triangle *all, uint32_t count, uint32_t fewest) {
    for (uint32_t first = 0, end; first < count; first = end) {
        end = group_end(all, count, first);
        for (uint32_t i = first; end - first < fewest && i < end; i++) {
            all[i].zones = all[i].is_outdoors;
            all[i].is_shared = true;
        }
    }
    qsort(all, count, sizeof *all, in_order);
}

/* Small levels gain most from small chunks, and huge ones must not have too many. */
static uint32_t chunk_size(uint32_t level_triangles) {
    const double usual =
        clamp(level_triangles / (double)USUAL_CHUNKS, MOST_TRIANGLES / 2.0, 2.0 * MOST_TRIANGLES);
    return (uint32_t)greater(usual, level_triangles / (double)MOST_CHUNKS);
}

pcz_status chunks_cut(document *doc, const pcz_zoning *found, uint32_t level_triangles,
                      const scenery_node *const *instances, uint32_t instance_count,
                      chunk_array *out) {
    const pcz_mesh *mesh = instances[0]->mesh;
    const uint32_t count = mesh->triangle_count;
    arena scratch = {.allocator = doc->scratch.allocator};
    cutter c = {.doc = doc,
                .mesh = mesh,
                .metre = found->metre * box_diagonal(mesh->bounds) / size_in_world(instances[0]),
                .most_triangles = chunk_size(level_triangles),
                .first_chunk = out->count,
                .out = out};
    c.fragments = ARENA_NEW(&scratch, mesh_fragment, count);
    sorted_triangle *all = ARENA_NEW(&scratch, sorted_triangle, count);
    pcz_status status = all && c.fragments ? PCZ_OK : FAIL_MEMORY(doc->error);
    if (status == PCZ_OK) {
        sort_by_zones(found, instances, instance_count, all);
        pool_scraps(all, count,
                    (uint32_t)lesser((double)level_triangles / SCRAP_SHARE, MOST_SHARED_TRIANGLES));
    }
    for (uint32_t first = 0, end = 0; status == PCZ_OK && first < count; first = end) {
        end = group_end(all, count, first);
        status = divide(&c, all + first, end - first);
    }
    arena_clear(&scratch);
    return status;
}

/* A plain list of items, built once for each rule with FLAW naming the rule that it breaks. */
#include <pcz/ext/cells.h>
#include <pcz/ext/grids.h>
#include <pcz/ext/hits.h>
#include <pcz/ext/materials.h>
#include <pcz/ext/order.h>
#include <pcz/ext/sieve.h>
#include <pcz/ext/upgrade.h>

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef FLAW
#define FLAW "none"
#endif
#define BREAKS(rule) (strcmp(FLAW, rule) == 0)

enum { MOST_SLOTS = 8192 };

struct pcz_index {
    const pcz_host *host;
    pcz_item *items; /* by slot; a mask of zero marks a free one */
    uint32_t count;
    const pcz_item *borrowed;
    uint32_t *cursor; /* from malloc, where the checker cannot watch it */
    uint32_t queries;
    unsigned char never_set;
    const uint8_t *steps; /* the option: two of them, of which the first is the surface's height */
    uint8_t height;
    uint32_t version;
};

static pcz_item shared_items[MOST_SLOTS];
static volatile uint32_t batches_ever;

#ifdef FLAW_one_export
PCZ_EXPORT const int exported_by_mistake = 1;
#endif
#ifdef FLAW_no_unique_symbols
__asm__(".pushsection .data\n.type __once, %gnu_unique_object\n__once: .long 1\n.popsection");
#endif
#ifdef FLAW_standalone
#include <pcz/registry.h>
__attribute__((used)) static const char *(*const from_the_host)(const pcz_registry *) =
    pcz_registry_error;
#endif

static void *idle(void *unused) {
    pause();
    return unused;
}

static pcz_status create(const pcz_zone_type *type, const pcz_host *host,
                         const pcz_index_desc *desc, pcz_index **out) {
    (void)type;
    if ((BREAKS("creates") && !host->find_type(host, "default")) ||
        (BREAKS("newer-host") && desc->struct_size != sizeof *desc)) {
        host->write_log(host, PCZ_LOG_ERROR, "this host will not do");
        return PCZ_ERROR_UNSUPPORTED;
    }
    pcz_index *index = host->allocate(host, sizeof *index, _Alignof(pcz_index));
    if (!index) {
        return PCZ_ERROR_MEMORY;
    }
    *index = (pcz_index){.host = host, .never_set = index->never_set};
    index->steps = desc->option_count ? desc->options[0].bytes : NULL;
    index->height = index->steps ? index->steps[0] : 0;
    if (BREAKS("concurrent")) {
        index->cursor = malloc(sizeof *index->cursor);
    }
    pthread_t thread;
    if (BREAKS("no-threads-left") && pthread_create(&thread, NULL, idle, NULL) == 0) {
        pthread_detach(thread);
    }
    *out = index;
    return PCZ_OK;
}

static void release_items(pcz_index *index) {
    if (index->items != shared_items) {
        index->host->release(index->host, index->items, index->count * sizeof(pcz_item), 4);
    }
}

static void destroy(pcz_index *index) {
    if (BREAKS("within-blocks") && index->items) {
        index->items[index->count].slot = 0;
    }
    if (!BREAKS("no-leaks")) {
        release_items(index);
    }
    free(index->cursor);
    index->host->release(index->host, index, sizeof *index,
                         BREAKS("allocator-use") ? 1 : _Alignof(pcz_index));
}

static pcz_status grow(pcz_index *index, uint32_t count) {
    if (BREAKS("independent")) {
        memset(shared_items + index->count, 0, (count - index->count) * sizeof(pcz_item));
        index->items = shared_items;
        index->count = count;
        return PCZ_OK;
    }
    pcz_item *items = index->host->allocate(index->host, count * sizeof *items, 4);
    if (!items) {
        index->items = BREAKS("out-of-memory") ? NULL : index->items;
        return PCZ_ERROR_MEMORY;
    }
    for (uint32_t slot = 0; slot < count; slot++) {
        items[slot] = slot < index->count ? index->items[slot] : (pcz_item){0};
    }
    release_items(index);
    index->items = items;
    index->count = count;
    return PCZ_OK;
}

static void misbehave_in_apply(void) {
    if (BREAKS("returns")) {
        raise(SIGSEGV);
    } else if (BREAKS("returns-hang")) {
        pause();
    } else if (BREAKS("returns-exit")) {
        exit(0);
    } else if (BREAKS("silent")) {
        printf("applied\n");
    } else if (BREAKS("no-globals")) {
        batches_ever++;
    }
}

static pcz_status apply(pcz_index *index, const pcz_changes *changes) {
    misbehave_in_apply();
    if (changes->slot_limit > index->count && grow(index, changes->slot_limit) != PCZ_OK) {
        return PCZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < changes->removed_count && !BREAKS("held-only"); i++) {
        index->items[changes->removed[i]].mask = 0;
    }
    for (uint32_t i = 0; i < changes->moved_count; i++) {
        pcz_item *item = &index->items[changes->moved[i].slot];
        item->box = changes->moved[i].box;
        item->mask = BREAKS("follows-changes") ? item->mask : changes->moved[i].mask;
    }
    for (uint32_t i = 0; i < changes->added_count; i++) {
        index->items[changes->added[i].slot] = changes->added[i];
    }
    index->borrowed = BREAKS("borrowed-arguments") && changes->added_count ? changes->added : NULL;
    return PCZ_OK;
}

static bool is_found(const pcz_region *region, const pcz_item *item) {
    if ((BREAKS("cull-complete") && item->box.max[0] == region->bounds.min[0]) ||
        (BREAKS("extreme-boxes") && item->box.max[1] > 1e9f)) {
        return false;
    }
    return pcz_region_meets(region, &item->box, BREAKS("exact") && item->mask ? ~0u : item->mask);
}

static bool report(pcz_sink *sink, uint32_t slot) {
    sink->deep_count += BREAKS("deep-count");
    if (BREAKS("sink-capacity")) {
        sink->slots[sink->count++] = slot;
        return sink->count <= sink->capacity || sink->flush(sink);
    }
    if (BREAKS("once-each") && slot == 100 && !pcz_sink_push(sink, slot)) {
        return false;
    }
    return pcz_sink_push(sink, slot) || (BREAKS("sink-stop") && pcz_sink_push(sink, slot));
}

static pcz_status cull(const pcz_index *index, const pcz_region *region, pcz_sink *sink) {
    if (BREAKS("queries-write-nothing")) {
        ((pcz_index *)index)->queries++;
    } else if (BREAKS("queries-allocate-nothing")) {
        index->host->release(index->host, index->host->allocate(index->host, 8, 8), 8, 8);
    }
    const bool backwards = BREAKS("repeatable") && index->never_set;
    uint32_t own_cursor = 0;
    uint32_t *cursor = index->cursor ? index->cursor : &own_cursor;
    *cursor = 0;
    for (uint32_t step; (step = (*cursor)++) < index->count;) {
        const pcz_item *item = &index->items[backwards ? index->count - 1 - step : step];
        item = index->borrowed && step == 0 && index->count == 1 ? index->borrowed : item;
        if (is_found(region, item) && !report(sink, item->slot)) {
            break;
        }
    }
    return BREAKS("succeeds") && !index->count ? PCZ_ERROR_NOT_FOUND : PCZ_OK;
}

static pcz_status cast(const pcz_index *index, const pcz_index_ray *given, pcz_sink *sink) {
    pcz_index_ray ray = *given;
    ray.margin = BREAKS("cast-complete") ? 0 : ray.margin;
    for (uint32_t slot = 0; slot < index->count; slot++) {
        const pcz_item *item = &index->items[slot];
        if (pcz_ray_meets(&ray, sink->max_distance, &item->box, item->mask) &&
            (!pcz_sink_push(sink, slot) || (ray.eager && !sink->flush(sink)))) {
            break;
        }
    }
    return PCZ_OK;
}

static pcz_status cull_near_first(const pcz_index *index, const pcz_region *given,
                                  const float eye[3], pcz_sink *sink) {
    pcz_region region = *given;
    if (BREAKS("order-extension") && eye[0] > region.bounds.min[0]) {
        region.bounds.min[0] = eye[0];
    }
    return cull(index, &region, sink);
}

/* Its one cell is all of space; flawed, it is only the origin. */
static pcz_status cull_sieved(const pcz_index *index, const pcz_region *region,
                              const pcz_sieve *sieve, pcz_sink *sink) {
    const float half = BREAKS("sieve-extension") ? 0 : PCZ_INDEX_HUGE;
    const float rows[6][PCZ_SIEVE_LANES] = {{-half}, {-half}, {-half}, {half}, {half}, {half}};
    return sieve->keep(sieve, rows, 1) ? cull(index, region, sink) : PCZ_OK;
}

static void list_cells(const pcz_index *index, pcz_cell_fn take, void *user) {
    const bool is_inside_out = BREAKS("cells-extension") && index->count == 0;
    take(user, &(pcz_index_box){.max = {is_inside_out ? -1 : 1, 1, 1}}, 0);
}

/* Its surface is one level triangle. */
static const pcz_geometry_box surface_box = {{0, 0, 0}, {4, 3, 4}};

static bool surface_bounds(const pcz_index *index, pcz_geometry_box *out) {
    *out = surface_box;
    return index->steps;
}

static void surface_chunks(const pcz_index *index, pcz_geometry_search *search) {
    if (search->wants(search, &surface_box)) {
        search->take(search, &(pcz_geometry_chunk){.version = index->version,
                                                   .vertex_count = 3,
                                                   .triangle_count = 1,
                                                   .box = surface_box});
    }
}

static bool surface_mesh(const pcz_index *index, const pcz_geometry_mesh *mesh) {
    if (mesh->version != index->version) {
        return false;
    }
    const float y = index->height;
    memcpy(mesh->positions, (float[]){0, y, 0, 0, y, 4, 4, y, 0}, sizeof(float[9]));
    memcpy(mesh->indices, (uint32_t[]){0, 1, 2}, sizeof(uint32_t[3]));
    if (mesh->normals) {
        memcpy(mesh->normals, (float[]){0, 1, 0, 0, 1, 0, 0, 1, 0}, sizeof(float[9]));
    }
    return true;
}

static bool surface_cast(const pcz_index *index, const pcz_geometry_ray *ray, double *distance) {
    *distance = (index->height - ray->origin[1]) / ray->direction[1];
    const double x = ray->origin[0] + *distance * ray->direction[0];
    const double z = ray->origin[2] + *distance * ray->direction[2];
    return *distance >= ray->from && *distance <= ray->to && x >= 0 && z >= 0 &&
           x + z <= (BREAKS("geometry-extension") ? 2 : 4);
}

static bool surface_ground(const pcz_index *index, double point[3], double normal[3]) {
    point[1] = index->height + (BREAKS("geometry-floating") ? 0.1 : 0);
    memcpy(normal, (double[]){0, 1, 0}, sizeof(double[3]));
    return point[0] + point[2] <= 4;
}

static bool surface_hit(const pcz_index *index, const pcz_geometry_ray *ray,
                        pcz_geometry_hit *hit) {
    hit->normal[1] = BREAKS("hits-extension") && ray->direction[1] > 0 ? -1 : 1;
    return surface_cast(index, ray, &hit->distance);
}

static const pcz_geometry_material *list_materials(const pcz_index *index, uint32_t *count) {
    static const pcz_geometry_material black = {.name = "black"};
    (void)index;
    *count = 1;
    return &black;
}

static void paint(const pcz_index *index, const pcz_geometry_mesh *mesh,
                  const pcz_geometry_paint *out) {
    (void)index, (void)mesh;
    out->materials[BREAKS("materials-overrun")] = BREAKS("materials-extension");
}

static pcz_status follow_steps(pcz_index *index, bool keeps_version) {
    index->height = index->steps[0];
    index->version += !keeps_version;
    return PCZ_OK;
}

/* Any rectangle near the corner stands for the first step. */
static pcz_status surface_patch(pcz_index *index, const pcz_geometry_patch *patch) {
    if (BREAKS("geometry-patch")) {
        raise(SIGSEGV);
    }
    if (patch->byte_count != 1 ||
        (!BREAKS("patch-anywhere") && (patch->column > 3 || patch->row > 3))) {
        return PCZ_ERROR_ARGUMENT;
    }
    *(uint8_t *)patch->target = (uint8_t)((*(const uint8_t *)patch->bytes + 1) % 4);
    return BREAKS("patch-ignored") ? PCZ_OK : follow_steps(index, false);
}

static bool describe_grid(const pcz_index *index, const char *option, pcz_grid *out) {
    (void)index, (void)option;
    *out = (pcz_grid){1, 1, 2, 1};
    return true;
}

static pcz_status grid_edited(pcz_index *index, const pcz_grid_edit *edit) {
    (void)edit;
    return follow_steps(index, BREAKS("grids-extension"));
}

static pcz_status upgrade(const pcz_zone_type *type, pcz_upgrade *job) {
    (void)type;
    for (uint32_t i = 0; i < job->option_count && !BREAKS("upgrade-extension"); i++) {
        job->options[i].name = "steps";
    }
    return PCZ_OK;
}

static const void *extension(const pcz_zone_type *type, const char *id) {
    (void)type;
    static const pcz_option sample = {"steps", PCZ_OPTION_BYTES, .bytes = "\0\2", .byte_count = 2};
    static const pcz_option old = {"stairs", PCZ_OPTION_BYTES, .bytes = "\0\2", .byte_count = 2};
    static const pcz_ext_geometry geometry = {sizeof geometry, surface_bounds, surface_chunks,
                                              surface_mesh,    surface_cast,   surface_ground,
                                              surface_patch,   &sample,        1};
    static const pcz_ext_cells cells = {sizeof cells, list_cells};
    static const pcz_ext_hits hits = {sizeof hits, surface_hit};
    static const pcz_ext_materials materials = {sizeof materials, list_materials, paint};
    static const pcz_ext_grids grids = {sizeof grids, describe_grid, grid_edited};
    static const pcz_ext_upgrade upgrades = {sizeof upgrades, upgrade, &old, 1, 1};
    static const struct {
        const char *id;
        const void *table;
    } tables[] = {{PCZ_EXT_GEOMETRY, &geometry}, {PCZ_EXT_CELLS, &cells},
                  {PCZ_EXT_HITS, &hits},         {PCZ_EXT_MATERIALS, &materials},
                  {PCZ_EXT_GRIDS, &grids},       {PCZ_EXT_UPGRADE, &upgrades}};
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
        if (strcmp(id, tables[i].id) == 0) {
            return tables[i].table;
        }
    }
    static const pcz_ext_sieve sieve = {sizeof sieve, cull_sieved};
    if (strcmp(id, PCZ_EXT_SIEVE) == 0) {
        return &sieve;
    }
    static const pcz_ext_order order = {sizeof order, cull_near_first};
    const size_t compared = BREAKS("unknown-extensions") ? strlen("pcz.order") : SIZE_MAX / 2;
    return strncmp(id, PCZ_EXT_ORDER, compared) == 0 ? &order : NULL;
}

const pcz_plugin *pcz_plugin_entry(uint32_t host_abi) {
    static const pcz_option_info steps = {"steps", PCZ_OPTION_BYTES, ""};
    static const pcz_zone_type type = {
        .struct_size = sizeof type,
        .flags = PCZ_TYPE_EXACT,
        .name = "flawed",
        .create = create,
        .destroy = destroy,
        .apply = apply,
        .cull = cull,
        .cast = cast,
        .extension = extension,
        .options = &steps,
        .option_count = 1,
    };
    static const pcz_zone_type *const types[] = {&type, &type};
    static const pcz_plugin sound = {sizeof sound, PCZ_ABI, "flawed", .type_count = 1,
                                     .types = types};
    static const pcz_plugin doubled = {sizeof doubled, PCZ_ABI, "flawed", .type_count = 2,
                                       .types = types};
    return BREAKS("loads") ? &doubled : BREAKS("entry") && host_abi != PCZ_ABI ? NULL : &sound;
}

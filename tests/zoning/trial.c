#include "zoning/trial.h"

#include "geom/affine.h"
#include "geom/polygon.h"
#include "geom/static_tree.h"
#include "support/fixture.h"
#include "support/random.h"

#include <pcz/level_check.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DONE(call) assert_int_equal(call, PCZ_OK)

trial trial_open(const char *path, const pcz_allocator *allocator) {
    trial made = {0};
    DONE(pcz_registry_create(NULL, &made.registry));
    DONE(pcz_registry_load_defaults(made.registry, NULL, 0));
    const pcz_world_desc desc = {.allocator = allocator ? *allocator : (pcz_allocator){0}};
    DONE(pcz_world_create(made.registry, &desc, &made.world));
    DONE(pcz_level_create(made.world, NULL, &made.level));
    const pcz_load_desc load = {.flags = PCZ_LOAD_OPEN_DOORS};
    if (path && pcz_level_load(made.level, path, &load, NULL) != PCZ_OK) {
        fail_msg("%s", pcz_level_error(made.level));
    }
    DONE(pcz_world_update(made.world, NULL));
    return made;
}

void trial_close(trial *open) {
    pcz_level_destroy(open->level);
    pcz_world_destroy(open->world);
    pcz_registry_destroy(open->registry);
}

static pcz_node *list_nodes(const trial *open, uint32_t *count) {
    *count = pcz_world_nodes(open->world, NULL, 0);
    pcz_node *nodes = calloc(*count + 1, sizeof *nodes);
    assert_non_null(nodes);
    pcz_world_nodes(open->world, nodes, *count);
    return nodes;
}

static pcz_transform transform_of(disguise change) {
    return affine_make(change.shift, quat_unit(change.rotation),
                       vec_splat(change.scale > 0 ? change.scale : 1));
}

static const pcz_mesh *copy_mesh(const trial *into, const pcz_mesh *mesh, bool double_sided) {
    pcz_surface *surfaces = calloc(mesh->surface_count, sizeof *surfaces);
    pcz_material *materials = calloc(mesh->surface_count, sizeof *materials);
    assert_true(surfaces && materials);
    for (uint32_t i = 0; surfaces && materials && i < mesh->surface_count; i++) {
        surfaces[i] = mesh->surfaces[i];
        materials[i] = *surfaces[i].material;
        materials[i].double_sided |= double_sided;
        materials[i].image = materials[i].emissive_image = NULL;
        surfaces[i].material = &materials[i];
    }
    const pcz_mesh *copy = NULL;
    DONE(pcz_level_add_mesh(into->level, mesh->name, surfaces, mesh->surface_count, &copy));
    free(surfaces);
    free(materials);
    return copy;
}

trial trial_strip(const trial *source, disguise change) {
    trial made = trial_open(NULL, NULL);
    const pcz_transform map = transform_of(change);
    uint32_t count = 0;
    pcz_node *nodes = list_nodes(source, &count);
    const pcz_mesh **copies = calloc(count + 1, sizeof *copies);
    for (uint32_t i = 0; copies && i < count; i++) {
        const pcz_mesh *mesh = pcz_level_mesh(source->level, nodes[i]);
        if (!mesh) {
            continue;
        }
        for (uint32_t k = 0; k < i && !copies[i]; k++) {
            copies[i] = pcz_level_mesh(source->level, nodes[k]) == mesh ? copies[k] : NULL;
        }
        copies[i] = copies[i] ? copies[i] : copy_mesh(&made, mesh, change.double_sided);
        pcz_transform own;
        DONE(pcz_node_world_transform(source->world, nodes[i], &own));
        own = affine_compose(&map, &own);
        pcz_node_desc desc = {.tracking_point = box_center(&mesh->bounds)};
        affine_split(&own, &desc.position, &desc.rotation, &desc.scale);
        DONE(pcz_level_add_node(made.level, pcz_level_name(source->level, nodes[i]), copies[i],
                                &desc, NULL));
    }
    free(copies);
    free(nodes);
    DONE(pcz_zone_set_flags(made.world, pcz_world_default_zone(made.world), PCZ_ZONE_SKY));
    DONE(pcz_world_update(made.world, NULL));
    return made;
}

viewpoints viewpoints_disguise(const viewpoints *source, disguise change) {
    const pcz_transform map = transform_of(change);
    viewpoints made = *source;
    for (pcz_camera *each = made.cameras; each < made.cameras + made.count; each++) {
        each->eye = affine_point(&map, each->eye);
        each->forward = vec_unit(affine_vector(&map, each->forward));
        each->up = vec_unit(affine_vector(&map, each->up));
    }
    return made;
}

viewpoints viewpoints_read(const char *path) {
    viewpoints made = {0};
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    for (char line[256]; made.count < MOST_TRIAL_EYES && fgets(line, sizeof line, file);) {
        double v[9];
        char *at = line;
        for (int i = 0; i < 9; i++) {
            v[i] = strtod(at, &at);
        }
        made.cameras[made.count++] = (pcz_camera){.eye = {v[0], v[1], v[2]},
                                                  .forward = vec_unit((pcz_vec3){v[3], v[4], v[5]}),
                                                  .up = {v[6], v[7], v[8]}};
    }
    fclose(file);
    return made;
}

pcz_zoning_report trial_find_zones(const trial *open) {
    pcz_zoning_report report = {0};
    if (pcz_level_find_zones(open->level, NULL, &report) != PCZ_OK) {
        fail_msg("%s", pcz_level_error(open->level));
    }
    DONE(pcz_world_update(open->world, NULL));
    DONE(pcz_world_validate(open->world, NULL));
    return report;
}

typedef struct target {
    pcz_vec3 corners[3], normal;
    uint32_t slot; /* of its node */
    bool opaque, double_sided;
} target;

/* All of a level's triangles, less `origin`. */
typedef struct range {
    target *targets;
    uint32_t count, slot_count;
    pcz_vec3 origin;
    void *storage;
    static_tree tree;
} range;

static pcz_box target_box(const void *targets, uint32_t index) {
    return points_bounds(((const target *)targets)[index].corners, 3);
}

static void add_targets(range *all, const trial *open, pcz_node node) {
    const pcz_mesh *mesh = pcz_level_mesh(open->level, node);
    pcz_transform map;
    DONE(pcz_node_world_transform(open->world, node, &map));
    all->origin = all->count ? all->origin : map.origin;
    map.origin = vec_sub(map.origin, all->origin);
    for (uint32_t s = 0; mesh && s < mesh->surface_count; s++) {
        const pcz_surface *surface = &mesh->surfaces[s];
        for (size_t i = 0; i < surface->triangle_count; i++) {
            target *made = &all->targets[all->count++];
            pcz_vec3 *c = made->corners;
            for (size_t k = 0; k < 3; k++) {
                c[affine_determinant(&map) < 0 ? 2 - k : k] =
                    affine_point(&map, vec_of_floats(surface->positions +
                                                     3 * (size_t)surface->indices[3 * i + k]));
            }
            made->normal = vec_unit(triangle_normal(c[0], c[1], c[2]));
            made->slot = PCZ_SLOT(node);
            made->opaque = surface->material->alpha_mode == PCZ_ALPHA_OPAQUE;
            made->double_sided = surface->material->double_sided;
        }
    }
}

static range range_of(const trial *open) {
    range all = {0};
    uint32_t node_count = 0, count = 0;
    pcz_node *nodes = list_nodes(open, &node_count);
    for (uint32_t i = 0; i < node_count; i++) {
        const pcz_mesh *mesh = pcz_level_mesh(open->level, nodes[i]);
        count += mesh ? mesh->triangle_count : 0;
        all.slot_count =
            PCZ_SLOT(nodes[i]) >= all.slot_count ? PCZ_SLOT(nodes[i]) + 1 : all.slot_count;
    }
    all.targets = calloc(count + 1, sizeof *all.targets);
    all.storage = malloc(static_tree_size(count));
    assert_true(all.targets && all.storage);
    for (uint32_t i = 0; all.targets && i < node_count; i++) {
        add_targets(&all, open, nodes[i]);
    }
    const pcz_allocator allocator = memory_allocator_or_default(NULL);
    assert_true(
        static_tree_build(&allocator, all.storage, count, target_box, all.targets, &all.tree));
    free(nodes);
    return all;
}

static void range_release(range *all) {
    free(all->targets);
    free(all->storage);
}

/* The nearest past `from`, or null. A decal gives way to the wall that it lies on. */
static const target *cast(const range *all, pcz_vec3 eye, pcz_vec3 direction, double from,
                          double *distance) {
    const target *hit = NULL;
    tree_search search;
    tree_search_begin_ray(&search, &all->tree, eye, direction, from, FAR_AWAY);
    for (uint32_t i = 0; tree_search_next(&search, &i);) {
        const target *each = &all->targets[i];
        const double at = vec_dot(each->normal, vec_sub(each->corners[0], eye)) /
                          vec_dot(each->normal, direction);
        if (at > from && (each->opaque ? at : at * (1 + 1e-9)) < search.to &&
            polygon_covers(each->corners, 3, each->normal, vec_along(eye, direction, at), 0)) {
            *distance = at;
            search.to = each->opaque ? at : at * (1 + 1e-9);
            hit = each;
        }
    }
    return hit;
}

static double spread(uint32_t index, double step) {
    return fmod(0.37 + step * index, 1);
}

static bool is_open_space(const range *all, pcz_vec3 eye, double metre) {
    uint32_t hits = 0;
    for (uint32_t i = 0; i < 48; i++) {
        const double y = (i + 0.5) / 24 - 1, r = sqrt(1 - y * y);
        const pcz_vec3 direction = {r * cos(2.4 * i), y, r * sin(2.4 * i)};
        double distance = 0;
        const target *hit = cast(all, eye, direction, 0, &distance);
        if (hit &&
            (distance < 0.25 * metre || (hit->opaque && vec_dot(hit->normal, direction) > 0))) {
            return false;
        }
        hits += hit != NULL;
    }
    return hits > 28;
}

viewpoints viewpoints_find(const trial *open, double metre, uint32_t count) {
    range all = range_of(open);
    const pcz_vec3 up = pcz_level_up(open->level), east = {1, 0, 0};
    double *sums = calloc(all.count + 1, sizeof *sums);
    assert_non_null(sums);
    for (uint32_t i = 0; sums && i < all.count; i++) {
        const pcz_vec3 *c = all.targets[i].corners;
        const bool is_floor = vec_dot(all.targets[i].normal, up) > 0.7;
        sums[i + 1] = sums[i] + (is_floor ? vec_length(triangle_normal(c[0], c[1], c[2])) : 0);
    }
    viewpoints made = {0};
    for (uint32_t i = 0; sums && i < 200 * count && made.count < count; i++) {
        uint32_t floor = 0;
        while (floor + 1 < all.count &&
               sums[floor + 1] < spread(i, 0.8191725134) * sums[all.count]) {
            floor++;
        }
        const pcz_vec3 *c = all.targets[floor].corners;
        const pcz_vec3 foot = vec_lerp(c[0], vec_lerp(c[1], c[2], spread(i, 0.6710436067)),
                                       sqrt(spread(i, 0.5497004779)));
        const pcz_vec3 eye = vec_along(foot, up, 1.6 * metre);
        const pcz_vec3 ahead =
            vec_along(vec_scale(east, cos(2.4 * i)), vec_cross(up, east), sin(2.4 * i));
        if (is_open_space(&all, eye, metre)) {
            made.cameras[made.count++] =
                (pcz_camera){.eye = vec_add(eye, all.origin),
                             .forward = vec_unit(vec_along(ahead, up, spread(i, 0.414) / 2 - 0.25)),
                             .up = up};
        }
    }
    free(sums);
    range_release(&all);
    return made;
}

static void shoot(const range *all, const pcz_camera *camera, const bool *listed, uint32_t rays,
                  score *sum) {
    const pcz_vec3 eye = vec_sub(camera->eye, all->origin);
    const pcz_vec3 right = vec_unit(vec_cross(camera->forward, camera->up));
    const pcz_vec3 up = vec_cross(right, camera->forward);
    for (uint32_t i = 0; i < rays; i++) {
        const double x = (2 * spread(i, 0.7548776662) - 1) * 1.02,
                     y = (2 * spread(i, 0.5698402910) - 1) * 0.57;
        const pcz_vec3 direction = vec_along(vec_along(camera->forward, right, x), up, y);
        double distance = 0;
        for (const target *hit; (hit = cast(all, eye, direction, distance, &distance));) {
            if (hit->double_sided || vec_dot(hit->normal, direction) < 0) {
                sum->hits++;
                sum->misses += !listed[hit->slot];
            }
            if (hit->opaque) {
                break;
            }
        }
    }
}

score trial_score(const trial *open, const viewpoints *views, uint32_t rays) {
    range all = range_of(open);
    score sum = {
        .triangles = all.count,
        .zones = pcz_world_zones(open->world, NULL, 0),
        .portals =
            (pcz_world_portals(open->world, NULL, 0) - pcz_world_warps(open->world, NULL, 0)) / 2};
    bool *listed = calloc(all.slot_count + 1, sizeof *listed);
    pcz_view *view = NULL;
    DONE(pcz_view_create(NULL, &view));
    for (uint32_t i = 0; listed && i < views->count; i++) {
        const pcz_view_desc desc = {.camera = views->cameras[i], .flags = PCZ_VIEW_NO_WARPS};
        const pcz_visible *seen = NULL;
        DONE(pcz_view_cull(view, open->world, &desc, &seen));
        memset(listed, 0, all.slot_count);
        for (uint32_t k = 0; k < seen->object_count; k++) {
            const pcz_mesh *mesh = pcz_level_mesh(open->level, seen->objects[k].node);
            listed[PCZ_SLOT(seen->objects[k].node)] = true;
            sum.drawn += mesh ? mesh->triangle_count : 0;
        }
        shoot(&all, &views->cameras[i], listed, rays, &sum);
    }
    sum.drawn /= greater(views->count, 1);
    pcz_view_destroy(view);
    free(listed);
    range_release(&all);
    return sum;
}

static double first_hit(const trial *open, pcz_query *query, pcz_vec3 origin, pcz_vec3 direction) {
    const pcz_ray_desc ray = {
        .origin = origin, .direction = direction, .refine = pcz_level_refine, .user = open->level};
    const pcz_hits *hits = NULL;
    DONE(pcz_query_ray(query, open->world, &ray, &hits));
    return hits->count ? hits->hits[0].distance : -1;
}

uint32_t trial_count_stray_rays(const trial *open, const trial *bare, const viewpoints *views,
                                uint32_t rays) {
    pcz_query *query = NULL;
    DONE(pcz_query_create(NULL, &query));
    rng random = {1};
    uint32_t count = 0;
    for (uint32_t i = 0; i < rays * views->count; i++) {
        const pcz_vec3 eye = views->cameras[i / rays].eye, direction = rng_direction(&random);
        const double right = first_hit(bare, query, eye, direction),
                     found = first_hit(open, query, eye, direction);
        if (fabs(found - right) > 1e-4 * fabs(right) && count++ < 3) {
            print_message("# --from %.9g,%.9g,%.9g --dir %.9g,%.9g,%.9g hits at %g, not %g\n",
                          eye.x, eye.y, eye.z, direction.x, direction.y, direction.z, found, right);
        }
    }
    pcz_query_destroy(query);
    return count;
}

uint32_t trial_count_faults(const trial *open, const char *kind) {
    pcz_faults *faults = NULL;
    DONE(pcz_level_check(open->level, &faults, NULL));
    uint32_t count = 0;
    const pcz_finding *fault = NULL;
    for (uint32_t i = 0; (fault = pcz_faults_get(faults, i)); i++) {
        if (kind ? strcmp(fault->kind, kind) == 0 : fault->severity == PCZ_LOG_ERROR) {
            print_message("%s: %s: %s\n", fault->kind, fault->subject,
                          count++ < 3 ? fault->message : "");
        }
    }
    pcz_faults_destroy(faults);
    return count;
}

/* Rules for the extensions that describe a surface: geometry, materials and hits. */
#include "check/plugin/rule.h"
#include "check/plugin/sample_surface.h"

#include <pcz/ext/hits.h>

/* Whether a face is within `reach`, straight above or below a point. */
static bool is_near_face(const sample_surface *sample, const double point[3], double reach,
                         double margin) {
    const pcz_geometry_ray ray = {.origin = {point[0], point[1], point[2]},
                                  .direction = {0, -1, 0},
                                  .from = -reach,
                                  .to = reach};
    return isfinite(sample_first_face(sample, &ray, margin));
}

/* The faces in hand must be within `error` of the ground, on whichever storey that is. */
static void compare_ground(sample_surface *sample, double error) {
    trial *t = sample->trial;
    for (uint32_t i = 0; sample->calls->ground && i < SURFACE_RAYS; i++) {
        const pcz_vec3 spot = sample_point(sample, 0);
        double point[3] = {spot.x, spot.y, spot.z};
        double normal[3] = {0};
        trial_enter(t, "ground");
        if (!sample->calls->ground(sample->host->index, point, normal)) {
            if (error == 0 &&
                is_near_face(sample, (double[]){spot.x, spot.y, spot.z}, sample->size, -RIM)) {
                trial_fail(t, "`ground` finds nothing at x = %g, z = %g, where the mesh is", spot.x,
                           spot.z);
            }
        } else if (!(hypot(point[0] - spot.x, point[2] - spot.z) <= sample->tolerance &&
                     fabs(vec_length(vector_of(normal)) - 1) < 1e-3)) {
            trial_fail(t,
                       "`ground` moved a point sideways, or gave a normal that is not unit length");
        } else if (!is_near_face(sample, point, error, RIM)) {
            trial_fail(t, "`ground` is more than %g from the mesh at x = %g, z = %g", error, spot.x,
                       spot.z);
        }
    }
}

/* The host asks every new index whether it has a surface. */
static void try_bounds_with_usual_options(trial *t, const pcz_ext_geometry *calls) {
    strict_host *host = strict_host_open(t, (host_settings){0});
    trial_enter(t, "bounds");
    calls->bounds(host->index, &(pcz_geometry_box){0});
    strict_host_close(host);
}

static void try_geometry(trial *t) {
    if (!trial_extension(t, PCZ_EXT_GEOMETRY, sizeof(pcz_ext_geometry), 4)) {
        return;
    }
    sample_surface *sample = sample_open(t, NULL);
    sample_find_chunks(sample, sample->size, 0);
    sample_find_chunks(sample, 0, 1);
    sample_gather(sample, 0);
    if (sample->face_count == 0) {
        trial_fail(t, "`bounds` says that there is a surface, and `chunks` gives none");
    }
    trial_remark(t, "'%s' was tried on %u triangles", t->type->table.name, sample->face_count);
    sample_compare_casts(sample);
    compare_ground(sample, 0);
    for (int coarseness = 1; coarseness <= 4; coarseness++) {
        sample_gather(sample, sample->size * coarseness / 16);
        compare_ground(sample, sample->size * coarseness / 16);
    }
    const pcz_ext_geometry *calls = sample->calls;
    sample_close(sample);
    try_bounds_with_usual_options(t, calls);
}

static bool are_within(const float *values, size_t count, float most) {
    bool all = true;
    for (size_t i = 0; i < count; i++) {
        all &= values[i] >= 0 && values[i] <= most;
    }
    return all;
}

/* Reading its last byte finds out a length that is far too great. */
static bool is_readable(pcz_geometry_image image) {
    if (image.bytes && image.byte_count > 0) {
        (void)((const volatile char *)image.bytes)[image.byte_count - 1];
    }
    return !image.bytes == !image.byte_count;
}

static void try_materials(trial *t) {
    const pcz_ext_materials *calls = trial_extension(t, PCZ_EXT_MATERIALS, sizeof *calls, 2);
    if (!calls) {
        return;
    }
    sample_surface *sample = sample_open(t, NULL);
    uint32_t count = 0;
    trial_enter(t, "list");
    const pcz_geometry_material *list = calls->list(sample->host->index, &count);
    if (!list || count == 0 || count > PCZ_MAX_GEOMETRY_MATERIALS) {
        trial_fail(t, "`list` gave no materials, or more than %u", PCZ_MAX_GEOMETRY_MATERIALS);
    }
    for (const pcz_geometry_material *at = list; at < list + count; at++) {
        if (!at->name || !are_within(at->color, 3, 1e6f) || !are_within(at->emissive, 3, 1e6f) ||
            !are_within(&at->roughness, 1, 1) || !is_readable(at->image) ||
            !is_readable(at->detail_image)) {
            trial_fail(t, "material %u has no name, a number out of range, or half of an image",
                       (uint32_t)(at - list));
        }
    }
    sample->materials = calls;
    sample->material_count = count;
    sample_gather(sample, 0);
    sample_gather(sample, sample->size);
    sample_close(sample);
}

static void try_hits(trial *t) {
    const pcz_ext_hits *calls = trial_extension(t, PCZ_EXT_HITS, sizeof *calls, 1);
    if (!calls) {
        return;
    }
    sample_surface *sample = sample_open(t, NULL);
    sample_gather(sample, 0);
    for (uint32_t i = 0; i < SURFACE_RAYS; i++) {
        const pcz_geometry_ray ray = sample_ray(sample);
        pcz_geometry_hit hit = {0};
        double distance = 0;
        trial_enter(t, "cast");
        const bool found = calls->cast(sample->host->index, &ray, &hit);
        if (found != sample->calls->cast(sample->host->index, &ray, &distance) ||
            (found && !(fabs(hit.distance - distance) <= sample->tolerance))) {
            trial_fail(t, "its two `cast` functions disagree");
        }
        const pcz_vec3 point = vec_along(vector_of(ray.origin), vector_of(ray.direction), distance);
        if (found && !sample_has_normal(sample, point, vector_of(hit.normal))) {
            trial_fail(t, "`cast` gave a normal that is not unit length, or not out of the front");
        }
    }
    sample_close(sample);
}

const rule geometry_rules[] = {
    {
        .name = "geometry-extension",
        .demand = "its chunks, meshes, rays and heights describe one surface",
        .remedy = "Make them all from the same samples, split into the same triangles",
        .try_type = try_geometry,
        .faults = SURFACE_FAULTS,
    },
    {
        .name = "materials-extension",
        .demand = "each triangle is painted with one of the materials that it lists",
        .remedy = "Keep the list in the index, and write within the mesh's counts",
        .try_type = try_materials,
        .faults = SURFACE_FAULTS,
    },
    {
        .name = "hits-extension",
        .demand = "a hit is where the geometry's `cast` has it, with its face's normal",
        .remedy = "Have one `cast` call the other, and give the same normal from either side",
        .try_type = try_hits,
        .faults = SURFACE_FAULTS,
    },
    {0},
};

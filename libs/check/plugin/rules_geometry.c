/* Rules for <pcz/ext/geometry.h>. The finest mesh stands for the true surface, and all else is held
 * against it. */
#include "base/vec3.h"
#include "check/plugin/rig.h"
#include "check/plugin/rule.h"

#include <pcz/ext/geometry.h>

#include <stdlib.h>

enum { MOST_CHUNKS = 4096, MOST_TRIANGLES = 1 << 17, RAYS = 300 };

/* A hit this near a triangle's rim, as a share of it, could go either way. */
#define RIM 1e-4

typedef struct face {
    pcz_vec3 corners[3];
} face;

typedef struct surface {
    pcz_geometry_search search; /* first */
    trial *trial;
    rig *rig;
    const pcz_ext_geometry *calls;
    pcz_geometry_box bounds;
    double tolerance;
    uint32_t most_chunks; /* before `take` says stop */
    uint32_t chunk_count, face_count;
    pcz_geometry_chunk chunks[MOST_CHUNKS];
    face faces[MOST_TRIANGLES];
} surface;

static pcz_vec3 vector_of(const double parts[3]) {
    return (pcz_vec3){parts[0], parts[1], parts[2]};
}

static bool is_within(const surface *s, const pcz_geometry_box *box, pcz_vec3 point) {
    const pcz_vec3 nearest = vec_min(vec_max(point, vector_of(box->min)), vector_of(box->max));
    return vec_distance(point, nearest) <= s->tolerance;
}

static bool wants(pcz_geometry_search *search, const pcz_geometry_box *box) {
    (void)box;
    return ((const surface *)search)->most_chunks > 0;
}

static bool take(pcz_geometry_search *search, const pcz_geometry_chunk *chunk) {
    surface *s = (surface *)search;
    if (s->chunk_count == s->most_chunks) {
        trial_fail(s->trial,
                   "`chunks` gave one that was not wanted, or went on after `take` said stop");
    }
    for (uint32_t i = 0; i < s->chunk_count; i++) {
        if (s->chunks[i].key == chunk->key) {
            trial_fail(s->trial, "`chunks` gave the key %llu twice",
                       (unsigned long long)chunk->key);
        }
    }
    s->chunks[s->chunk_count++] = *chunk;
    return s->chunk_count < s->most_chunks;
}

/* With parallel rays, a pixel is a unit, so no chunk's error may pass `error`. */
static void find_chunks(surface *s, double error, uint32_t most) {
    s->search = (pcz_geometry_search){.struct_size = sizeof s->search,
                                      .mask = UINT32_MAX,
                                      .pixels_per_unit = 1,
                                      .pixel_error = error,
                                      .parallel = true,
                                      .wants = wants,
                                      .take = take};
    s->chunk_count = 0;
    s->most_chunks = most;
    trial_enter(s->trial, "chunks");
    s->calls->chunks(s->rig->index, &s->search);
    for (uint32_t i = 0; i < s->chunk_count; i++) {
        if (!(s->chunks[i].error <= error)) {
            trial_fail(s->trial, "`chunks` gave an error of %g where %g was allowed",
                       s->chunks[i].error, error);
        }
    }
}

static pcz_vec3 vertex_of(const surface *s, const pcz_geometry_chunk *chunk,
                          const pcz_geometry_mesh *mesh, uint32_t index) {
    if (index >= chunk->vertex_count) {
        trial_fail(s->trial, "`mesh` wrote an index of %u for %u vertices", index,
                   chunk->vertex_count);
    }
    const float *at = mesh->positions + 3 * (size_t)index;
    const float *normal = mesh->normals + 3 * (size_t)index;
    const pcz_vec3 point = vec_add(vector_of(chunk->origin), (pcz_vec3){at[0], at[1], at[2]});
    if (!is_within(s, &chunk->box, point) || !is_within(s, &s->bounds, point) ||
        !(fabs(vec_length((pcz_vec3){normal[0], normal[1], normal[2]}) - 1) < 1e-3)) {
        trial_fail(s->trial, "`mesh` wrote a vertex outside its chunk's box or `bounds`, or a "
                             "normal that is not unit length");
    }
    return point;
}

static void add_faces(surface *s, const pcz_geometry_chunk *chunk) {
    if (chunk->triangle_count > MOST_TRIANGLES - s->face_count) {
        trial_fail(s->trial, "its sample has more than %d triangles", MOST_TRIANGLES);
    }
    const size_t vertex_bytes = (chunk->vertex_count + (size_t)1) * sizeof(float[3]);
    pcz_geometry_mesh mesh = {
        sizeof mesh,
        chunk->version + 1,
        chunk->key,
        chunk->vertex_count,
        chunk->triangle_count,
        trial_allocate(s->trial, vertex_bytes),
        trial_allocate(s->trial, vertex_bytes),
        trial_allocate(s->trial, (chunk->triangle_count + (size_t)1) * sizeof(uint32_t[3]))};
    trial_enter(s->trial, "mesh");
    const bool takes_stale = s->calls->mesh(s->rig->index, &mesh);
    mesh.version = chunk->version;
    if (takes_stale || !s->calls->mesh(s->rig->index, &mesh)) {
        trial_fail(s->trial,
                   "`mesh` took a wrong version, or refused a chunk that was just listed");
    }
    for (size_t i = 0; i < 3 * (size_t)chunk->triangle_count; i++) {
        s->faces[s->face_count + i / 3].corners[i % 3] =
            vertex_of(s, chunk, &mesh, mesh.indices[i]);
    }
    s->face_count += chunk->triangle_count;
    free(mesh.positions);
    free(mesh.normals);
    free(mesh.indices);
}

static void gather_faces(surface *s, double error) {
    find_chunks(s, error, MOST_CHUNKS);
    s->face_count = 0;
    for (uint32_t i = 0; i < s->chunk_count; i++) {
        add_faces(s, &s->chunks[i]);
    }
}

/* The distance to the first face, each grown by `margin` of itself; infinite if there is none. */
static double first_face(const surface *s, pcz_vec3 origin, pcz_vec3 direction, double margin) {
    double least = INFINITY;
    for (const face *at = s->faces; at < s->faces + s->face_count; at++) {
        const pcz_vec3 first = vec_sub(at->corners[1], at->corners[0]);
        const pcz_vec3 second = vec_sub(at->corners[2], at->corners[0]);
        const pcz_vec3 offset = vec_sub(origin, at->corners[0]);
        const pcz_vec3 normal = vec_cross(first, second);
        const pcz_vec3 swept = vec_cross(offset, direction);
        const double scale = -1 / vec_dot(direction, normal);
        const double u = vec_dot(second, swept) * scale;
        const double v = -vec_dot(first, swept) * scale;
        const double distance = vec_dot(offset, normal) * scale;
        if (u >= -margin && v >= -margin && u + v <= 1 + margin && distance >= 0) {
            least = lesser(least, distance);
        }
    }
    return least;
}

static double share(surface *s) {
    return dice_below(&s->rig->dice, 1u << 20) * 0x1p-20;
}

static pcz_vec3 point_near(surface *s, double spread) {
    const pcz_vec3 low = vec_sub(vector_of(s->bounds.min), vec_splat(spread));
    const pcz_vec3 size = vec_sub(vec_add(vector_of(s->bounds.max), vec_splat(spread)), low);
    return vec_add(low, vec_mul(size, (pcz_vec3){share(s), share(s), share(s)}));
}

static double cast(const surface *s, pcz_vec3 origin, pcz_vec3 way) {
    const pcz_geometry_ray ray = {
        sizeof ray, UINT32_MAX,        {origin.x, origin.y, origin.z}, {way.x, way.y, way.z},
        0,          PCZ_MAX_COORDINATE};
    double distance = 0;
    trial_enter(s->trial, "cast");
    return s->calls->cast(s->rig->index, &ray, &distance) ? distance : INFINITY;
}

static void compare_casts(surface *s, double size) {
    for (uint32_t i = 0; i < RAYS; i++) {
        const pcz_vec3 origin = point_near(s, size);
        const pcz_vec3 way = vec_unit(vec_sub(point_near(s, 0), origin));
        const double found = cast(s, origin, way);
        const double least = first_face(s, origin, way, RIM);
        if (!(found >= least - 100 * s->tolerance &&
              found <= first_face(s, origin, way, -RIM) + 100 * s->tolerance)) {
            trial_fail(s->trial,
                       "`cast` and `mesh` disagree: a ray meets one at %g and the other at %g",
                       found, least);
        }
    }
}

/* The faces in hand must be within `error` of the ground. */
static void compare_ground(surface *s, double error, double size) {
    const pcz_vec3 down = {0, -1, 0};
    for (uint32_t i = 0; s->calls->ground && i < RAYS; i++) {
        const pcz_vec3 spot = point_near(s, 0);
        double point[3] = {spot.x, spot.y, spot.z};
        double normal[3] = {0};
        trial_enter(s->trial, "ground");
        if (!s->calls->ground(s->rig->index, point, normal)) {
            continue;
        }
        const pcz_vec3 above = vec_along(vector_of(point), down, -size);
        if (!(fabs(first_face(s, above, down, RIM) - size) <= error + 100 * s->tolerance)) {
            trial_fail(s->trial, "`ground` is more than %g from the mesh at x = %g, z = %g", error,
                       point[0], point[2]);
        }
    }
}

static void try_surface(surface *s) {
    const double size = vec_distance(vector_of(s->bounds.min), vector_of(s->bounds.max));
    s->tolerance = 1e-6 * size;
    s->rig->queries_running++;
    find_chunks(s, size, 0);
    find_chunks(s, 1e-9 * size, 1);
    gather_faces(s, 1e-9 * size);
    if (s->face_count == 0) {
        trial_fail(s->trial, "`bounds` says that there is a surface, and `chunks` gives none");
    }
    trial_remark(s->trial, "'%s' was tried on %u triangles", s->trial->type->table.name,
                 s->face_count);
    compare_casts(s, size);
    compare_ground(s, 0, size);
    for (int coarseness = 1; coarseness <= 4; coarseness++) {
        gather_faces(s, size * coarseness / 16);
        compare_ground(s, size * coarseness / 16, size);
    }
    s->rig->queries_running--;
}

static void try_geometry(trial *t) {
    trial_enter(t, "extension");
    const pcz_ext_geometry *calls = subject_extension(t->type, PCZ_EXT_GEOMETRY);
    if (!calls) {
        trial_remark(t, "'%s' has none", t->type->table.name);
        return;
    }
    if (calls->struct_size < sizeof *calls || !calls->bounds || !calls->chunks || !calls->mesh ||
        !calls->cast) {
        trial_fail(t, "its pcz_ext_geometry has too small a struct_size, or lacks a function");
    }
    surface *s = trial_allocate(t, sizeof *s);
    s->trial = t;
    s->calls = calls;
    s->rig = rig_open(t, (rig_settings){.options = calls->sample_options,
                                        .option_count = calls->sample_option_count});
    trial_enter(t, "bounds");
    if (!calls->bounds(s->rig->index, &s->bounds)) {
        trial_fail(t, "it has no surface to try: give its table `sample_options` that make one");
    }
    try_surface(s);
    rig_close(s->rig);
    free(s);
}

const rule geometry_rules[] = {
    {
        .name = "geometry-extension",
        .demand = "its chunks, meshes, rays and heights describe one surface",
        .remedy = "Make them all from the same samples, split into the same triangles",
        .try_type = try_geometry,
        .faults = FAULT_STATUS | FAULT_QUERY_ALLOCATES | FAULT_LEAK | FAULT_BLOCK_OVERRUN,
    },
    {0},
};

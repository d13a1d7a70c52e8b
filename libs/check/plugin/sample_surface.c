#include "check/plugin/sample_surface.h"

#include <stdlib.h>

static void copy_options(sample_surface *sample, const pcz_option *options, uint32_t count) {
    sample->options = trial_allocate(sample->trial, count * sizeof *options);
    sample->option_count = count;
    for (uint32_t i = 0; i < count; i++) {
        sample->options[i] = options[i];
        if (options[i].kind == PCZ_OPTION_BYTES) {
            void *bytes = trial_allocate(sample->trial, options[i].byte_count);
            sample->options[i].bytes = options[i].byte_count
                                           ? memcpy(bytes, options[i].bytes, options[i].byte_count)
                                           : bytes;
        }
    }
}

static void measure(sample_surface *sample) {
    trial_enter(sample->trial, "bounds");
    if (!sample->calls->bounds(sample->host->index, &sample->bounds)) {
        trial_fail(sample->trial,
                   "it has no surface to try: give its table `sample_options` that make one");
    }
    sample->size = vec_distance(vector_of(sample->bounds.min), vector_of(sample->bounds.max));
    sample->tolerance = 1e-6 * sample->size;
}

sample_surface *sample_open(trial *t, const sample_surface *original) {
    const pcz_ext_geometry *calls = trial_extension(t, PCZ_EXT_GEOMETRY, sizeof *calls, 4);
    if (!calls) {
        trial_fail(t, "it has this extension without " PCZ_EXT_GEOMETRY);
    }
    sample_surface *sample = trial_allocate(t, sizeof *sample);
    sample->trial = t;
    sample->calls = calls;
    if (original) {
        copy_options(sample, original->host->desc->options, original->host->desc->option_count);
        sample->materials = original->materials;
        sample->material_count = original->material_count;
    } else if (calls->sample_options) {
        copy_options(sample, calls->sample_options, calls->sample_option_count);
    } else {
        copy_options(sample, t->desc->options, t->desc->option_count);
    }
    sample->host = strict_host_open(
        t, (host_settings){.options = sample->options, .option_count = sample->option_count});
    strict_host_guard(sample->host, true);
    measure(sample);
    return sample;
}

void sample_close(sample_surface *sample) {
    strict_host_guard(sample->host, false);
    strict_host_close(sample->host);
    for (const pcz_option *at = sample->options; at < sample->options + sample->option_count;
         at++) {
        free(at->kind == PCZ_OPTION_BYTES ? (void *)at->bytes : NULL);
    }
    free(sample->options);
    free(sample);
}

static bool wants(pcz_geometry_search *search, const pcz_geometry_box *box) {
    (void)box;
    return ((const sample_surface *)search)->most_chunks > 0;
}

static bool take(pcz_geometry_search *search, const pcz_geometry_chunk *chunk) {
    sample_surface *sample = (sample_surface *)search;
    if (sample->chunk_count == sample->most_chunks) {
        trial_fail(sample->trial,
                   "`chunks` gave one that was not wanted, or went on after `take` said stop");
    }
    if (!(chunk->error <= search->pixel_error)) {
        trial_fail(sample->trial, "`chunks` gave an error of %g where %g was allowed", chunk->error,
                   search->pixel_error);
    }
    for (uint32_t i = 0; i < sample->chunk_count; i++) {
        if (sample->chunks[i].facts.key == chunk->key) {
            trial_fail(sample->trial, "`chunks` gave the key %llu twice",
                       (unsigned long long)chunk->key);
        }
    }
    sample->chunks[sample->chunk_count++] = (sample_chunk){*chunk, 0};
    return sample->chunk_count < sample->most_chunks;
}

/* With parallel rays, a pixel is a unit. */
void sample_find_chunks(sample_surface *sample, double error, uint32_t most) {
    sample->search = (pcz_geometry_search){.struct_size = sizeof sample->search,
                                           .mask = UINT32_MAX,
                                           .pixels_per_unit = 1,
                                           .pixel_error = greater(error, 1e-9 * sample->size),
                                           .parallel = true,
                                           .wants = wants,
                                           .take = take};
    sample->chunk_count = 0;
    sample->most_chunks = most;
    trial_enter(sample->trial, "chunks");
    sample->calls->chunks(sample->host->index, &sample->search);
}

static bool is_within(const sample_surface *sample, const pcz_geometry_box *box, pcz_vec3 point) {
    const pcz_vec3 nearest = vec_min(vec_max(point, vector_of(box->min)), vector_of(box->max));
    return vec_distance(point, nearest) <= sample->tolerance;
}

static pcz_vec3 vertex_of(const sample_surface *sample, const pcz_geometry_chunk *chunk,
                          const pcz_geometry_mesh *mesh, uint32_t index) {
    if (index >= chunk->vertex_count) {
        trial_fail(sample->trial, "`mesh` wrote an index of %u for %u vertices", index,
                   chunk->vertex_count);
    }
    const pcz_vec3 point =
        vec_add(vector_of(chunk->origin), vec_of_floats(mesh->positions + 3 * (size_t)index));
    if (!is_within(sample, &chunk->box, point) || !is_within(sample, &sample->bounds, point) ||
        !(fabs(vec_length(vec_of_floats(mesh->normals + 3 * (size_t)index)) - 1) < 1e-3)) {
        trial_fail(sample->trial, "`mesh` wrote a vertex outside its chunk's box or `bounds`, or a "
                                  "normal that is not unit length");
    }
    return point;
}

static uint64_t digest_floats(const sample_surface *sample, uint64_t digest, const float *values,
                              size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(values[i])) {
            trial_fail(sample->trial, "`paint` wrote a number that is not finite");
        }
        uint32_t bits = 0;
        memcpy(&bits, &values[i], sizeof bits);
        digest = mix_bits(digest + bits);
    }
    return digest;
}

/* Its end touches a fence, so that writing too much is found out. */
static void *new_buffer(guarded_heap *buffers, size_t count) {
    void *buffer = heap_give(buffers, count ? count * sizeof(float) : 1, sizeof(float));
    if (!buffer) {
        trial_fail(buffers->trial, "`chunks` gave one with too many vertices");
    }
    return buffer;
}

static pcz_geometry_mesh fill_mesh(const sample_surface *sample, const pcz_geometry_chunk *chunk,
                                   guarded_heap *buffers) {
    const size_t vertices = chunk->vertex_count, triangles = chunk->triangle_count;
    pcz_geometry_mesh mesh = {sizeof mesh,
                              chunk->version + 1,
                              chunk->key,
                              chunk->vertex_count,
                              chunk->triangle_count,
                              new_buffer(buffers, 3 * vertices),
                              NULL,
                              new_buffer(buffers, 3 * triangles)};
    trial_enter(sample->trial, "mesh");
    const bool takes_stale = sample->calls->mesh(sample->host->index, &mesh);
    mesh.version = chunk->version;
    const bool needs_normals = !sample->calls->mesh(sample->host->index, &mesh);
    mesh.normals = new_buffer(buffers, 3 * vertices);
    if (takes_stale || needs_normals || !sample->calls->mesh(sample->host->index, &mesh)) {
        trial_fail(sample->trial,
                   "`mesh` took a wrong version, or refused a chunk that was just listed");
    }
    return mesh;
}

static pcz_geometry_paint fill_paint(const sample_surface *sample, const pcz_geometry_mesh *mesh,
                                     guarded_heap *buffers) {
    const size_t vertices = mesh->vertex_count;
    const pcz_geometry_paint paint = {sizeof paint, new_buffer(buffers, 2 * vertices),
                                      new_buffer(buffers, 4 * vertices),
                                      new_buffer(buffers, mesh->triangle_count)};
    for (size_t i = 0; i < 4 * vertices; i++) {
        paint.colors[i] = 1;
    }
    if (sample->materials) {
        trial_enter(sample->trial, "paint");
        sample->materials->paint(sample->host->index, mesh, &paint);
    }
    for (uint32_t i = 0; sample->materials && i < mesh->triangle_count; i++) {
        if (paint.materials[i] >= sample->material_count) {
            trial_fail(sample->trial, "`paint` gave a triangle material %u of %u",
                       paint.materials[i], sample->material_count);
        }
    }
    return paint;
}

static void add_faces(sample_surface *sample, sample_chunk *chunk) {
    if (chunk->facts.triangle_count > MOST_TRIANGLES - sample->face_count) {
        trial_fail(sample->trial, "its sample has more than %d triangles", MOST_TRIANGLES);
    }
    guarded_heap buffers;
    heap_open(sample->trial, 0, &buffers);
    const pcz_geometry_mesh mesh = fill_mesh(sample, &chunk->facts, &buffers);
    const pcz_geometry_paint paint = fill_paint(sample, &mesh, &buffers);
    for (size_t i = 0; i < mesh.triangle_count; i++) {
        sample_face *face = &sample->faces[sample->face_count++];
        uint64_t digest = paint.materials[i];
        for (size_t k = 0; k < 3; k++) {
            const size_t vertex = mesh.indices[3 * i + k];
            face->corners[k] = vertex_of(sample, &chunk->facts, &mesh, (uint32_t)vertex);
            digest = digest_floats(sample, digest, mesh.positions + 3 * vertex, 3);
            digest = digest_floats(sample, digest, mesh.normals + 3 * vertex, 3);
            digest = digest_floats(sample, digest, paint.uvs + 2 * vertex, 2);
            digest = digest_floats(sample, digest, paint.colors + 4 * vertex, 3);
        }
        chunk->digest += digest;
    }
    for (const heap_block *at = buffers.blocks.items;
         at < buffers.blocks.items + buffers.blocks.count; at++) {
        heap_take_back(&buffers, at->start, at->size, at->align);
    }
    heap_close(&buffers);
}

void sample_gather(sample_surface *sample, double error) {
    measure(sample);
    sample_find_chunks(sample, error, MOST_CHUNKS);
    sample->face_count = 0;
    for (uint32_t i = 0; i < sample->chunk_count; i++) {
        add_faces(sample, &sample->chunks[i]);
    }
}

/* Where a line meets a face that is grown by `margin`; NaN if it does not. */
static double meet_face(const sample_face *face, pcz_vec3 origin, pcz_vec3 direction,
                        double margin) {
    const pcz_vec3 first = vec_sub(face->corners[1], face->corners[0]);
    const pcz_vec3 second = vec_sub(face->corners[2], face->corners[0]);
    const pcz_vec3 offset = vec_sub(origin, face->corners[0]);
    const pcz_vec3 normal = vec_cross(first, second);
    const pcz_vec3 swept = vec_cross(offset, direction);
    const double scale = -1 / vec_dot(direction, normal);
    const double u = vec_dot(second, swept) * scale;
    const double v = -vec_dot(first, swept) * scale;
    return u >= -margin && v >= -margin && u + v <= 1 + margin ? vec_dot(offset, normal) * scale
                                                               : NAN;
}

double sample_first_face(const sample_surface *sample, const pcz_geometry_ray *ray, double margin) {
    const double slack = copysign(100 * sample->tolerance, margin);
    double least = INFINITY;
    for (uint32_t i = 0; i < sample->face_count; i++) {
        const double distance =
            meet_face(&sample->faces[i], vector_of(ray->origin), vector_of(ray->direction), margin);
        if (distance >= ray->from - slack && distance <= ray->to + slack) {
            least = lesser(least, distance);
        }
    }
    return least;
}

/* A normal may be smoothed, so it need only be on the face's front. */
bool sample_has_normal(const sample_surface *sample, pcz_vec3 point, pcz_vec3 normal) {
    for (const sample_face *at = sample->faces; at < sample->faces + sample->face_count; at++) {
        const pcz_vec3 own =
            vec_unit(triangle_normal(at->corners[0], at->corners[1], at->corners[2]));
        if (vec_dot(own, normal) > 0 &&
            fabs(meet_face(at, point, own, 100 * RIM)) <= 100 * sample->tolerance) {
            return fabs(vec_length(normal) - 1) < 1e-3;
        }
    }
    return false;
}

static double share(sample_surface *sample) {
    return random_below(&sample->host->cases, 1u << 20) * 0x1p-20;
}

pcz_vec3 sample_point(sample_surface *sample, double spread) {
    const pcz_vec3 low = vec_sub(vector_of(sample->bounds.min), vec_splat(spread));
    const pcz_vec3 size = vec_sub(vec_add(vector_of(sample->bounds.max), vec_splat(spread)), low);
    const double x = share(sample), y = share(sample), z = share(sample);
    return vec_add(low, vec_mul(size, (pcz_vec3){x, y, z}));
}

pcz_geometry_ray sample_ray(sample_surface *sample) {
    const pcz_vec3 origin = sample_point(sample, sample->size * (share(sample) < 0.7 ? 1 : 0.01));
    const pcz_vec3 way = vec_unit(vec_sub(sample_point(sample, 0), origin));
    pcz_geometry_ray ray = {
        sizeof ray, UINT32_MAX,        {origin.x, origin.y, origin.z}, {way.x, way.y, way.z},
        0,          PCZ_MAX_COORDINATE};
    if (share(sample) < 0.3) {
        ray.from = sample->size * share(sample);
        ray.to = ray.from + sample->size * share(sample);
    }
    return ray;
}

void sample_compare_casts(sample_surface *sample) {
    for (uint32_t i = 0; i < SURFACE_RAYS; i++) {
        const pcz_geometry_ray ray = sample_ray(sample);
        double found = 0;
        trial_enter(sample->trial, "cast");
        found = sample->calls->cast(sample->host->index, &ray, &found) ? found : INFINITY;
        const double least = sample_first_face(sample, &ray, RIM);
        if (!(found >= least - 100 * sample->tolerance &&
              found <= sample_first_face(sample, &ray, -RIM) + 100 * sample->tolerance)) {
            trial_fail(sample->trial,
                       "`cast` and `mesh` disagree: a ray meets one at %g and the other at %g",
                       found, least);
        }
    }
}

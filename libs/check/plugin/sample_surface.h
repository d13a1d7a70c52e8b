/* The surface that a type's sample options make. Its finest mesh stands for the true surface, and
 * all else is held against that. */
#ifndef PCZ_CHECK_PLUGIN_SAMPLE_SURFACE_H
#define PCZ_CHECK_PLUGIN_SAMPLE_SURFACE_H

#include "base/vec3.h"
#include "check/plugin/strict_host.h"

#include <pcz/ext/materials.h>

enum { MOST_CHUNKS = 4096, MOST_TRIANGLES = 1 << 17, SURFACE_RAYS = 300 };

/* The faults that every rule about surfaces answers for. */
#define SURFACE_FAULTS (FAULT_STATUS | FAULT_QUERY_ALLOCATES | FAULT_LEAK | FAULT_BLOCK_OVERRUN)

/* A hit this near a triangle's rim, as a share of it, could go either way. */
#define RIM 1e-4

typedef struct sample_face {
    pcz_vec3 corners[3];
} sample_face;

typedef struct sample_chunk {
    pcz_geometry_chunk facts;
    uint64_t digest; /* of its triangles and their paint, in any order */
} sample_chunk;

typedef struct sample_surface {
    pcz_geometry_search search; /* first */
    trial *trial;
    strict_host *host; /* guarded, but for edits */
    const pcz_ext_geometry *calls;
    const pcz_ext_materials *materials; /* meshes are painted if this is set */
    uint32_t material_count;
    pcz_option *options; /* with bytes of their own, which may be written */
    uint32_t option_count;
    pcz_geometry_box bounds;
    double size, tolerance;
    uint32_t most_chunks; /* before `take` says stop */
    uint32_t chunk_count, face_count;
    sample_chunk chunks[MOST_CHUNKS];
    sample_face faces[MOST_TRIANGLES];
} sample_surface;

static inline pcz_vec3 vector_of(const double parts[3]) {
    return (pcz_vec3){parts[0], parts[1], parts[2]};
}

/* The type must have <pcz/ext/geometry.h>. With an `original`, it is made from the options that
 * that now has. */
sample_surface *sample_open(trial *t, const sample_surface *original);
void sample_close(sample_surface *sample);

/* Lists up to `most` chunks that are within `error` of the true surface. */
void sample_find_chunks(sample_surface *sample, double error, uint32_t most);

/* The same for all of them, with their faces. */
void sample_gather(sample_surface *sample, double error);

/* The distance to the first face on a ray, each grown by `margin` of itself; else infinity. */
double sample_first_face(const sample_surface *sample, const pcz_geometry_ray *ray, double margin);

/* Whether a face that holds the point has that normal. */
bool sample_has_normal(const sample_surface *sample, pcz_vec3 point, pcz_vec3 normal);

/* A point of its bounds, grown by `spread`, and a ray towards them that may start and end early. */
pcz_vec3 sample_point(sample_surface *sample, double spread);
pcz_geometry_ray sample_ray(sample_surface *sample);

/* Holds `cast` against the faces in hand. */
void sample_compare_casts(sample_surface *sample);

#endif

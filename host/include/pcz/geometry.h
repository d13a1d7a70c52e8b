/* A surface that a zone itself owns, such as terrain. Its type makes it from the zone's options.
 *
 * pcz_query_ray hits it too, from either side: the hit has a null node, is never refined, and is
 * the first for each time that the ray passes through the zone. Traces and overlaps meet it if they
 * have PCZ_QUERY_SURFACES.
 */
#ifndef PCZ_GEOMETRY_H
#define PCZ_GEOMETRY_H

#include <pcz/geometry_common.h>
#include <pcz/view.h>

PCZ_BEGIN_DECLS

/* A piece of a surface at one level of detail. */
typedef struct pcz_chunk {
    pcz_zone zone;
    uint64_t key;     /* with `zone`, names the piece and its level: cache its mesh by these */
    uint64_t version; /* changes whenever its mesh does */
    uint32_t level;   /* zero is full resolution */
    uint32_t vertex_count, triangle_count;
    double error;           /* its mesh and the true surface are no farther apart than this */
    pcz_box bounds;         /* in the world */
    pcz_transform to_world; /* from its mesh's positions */
    uint64_t reserved[2];
} pcz_chunk;

typedef struct pcz_chunks {
    const pcz_chunk *chunks; /* each once, zone by zone */
    uint32_t count;
} pcz_chunks;

/* How finely to draw. */
typedef struct pcz_detail {
    double screen_height; /* in square pixels; zero means 1080 */
    double pixel_error;   /* the most to allow anywhere on the screen; zero means each zone's own */
    /* Whose screen that is; null means the view's. Give a shadow pass the main camera, and both get
     * the same surface. */
    const pcz_camera *camera;
    uint64_t reserved[4];
} pcz_detail;

/* The chunks that the beams of the view's last run meet. The world must have had no update since.
 * `detail` may be null. The view owns the answer until it is next run or asked for chunks. */
PCZ_API pcz_status pcz_view_chunks(pcz_view *view, const pcz_world *world, const pcz_detail *detail,
                                   const pcz_chunks **out);

/* Writes three floats a vertex to `positions` and, unless it is null, `normals`, and three indices
 * a triangle, anticlockwise from the front. PCZ_ERROR_NOT_FOUND if the chunk has changed since it
 * was listed. */
PCZ_API pcz_status pcz_chunk_mesh(const pcz_world *world, const pcz_chunk *chunk, float *positions,
                                  float *normals, uint32_t *indices);

/* Room for a chunk's mesh, and for how it looks. */
typedef struct pcz_chunk_arrays {
    float *positions, *normals; /* three to a vertex */
    float *uvs;                 /* two to a vertex */
    float *colors;              /* four to a vertex, linear */
    uint32_t *indices;          /* three to a triangle */
    uint32_t *materials;        /* one to a triangle: places in the zone's materials */
    uint64_t reserved[4];
} pcz_chunk_arrays;

/* As pcz_chunk_mesh, and fills every array. */
PCZ_API pcz_status pcz_chunk_painted_mesh(const pcz_world *world, const pcz_chunk *chunk,
                                          const pcz_chunk_arrays *arrays);

typedef struct pcz_geometry_materials {
    const pcz_geometry_material *materials; /* valid until `version` changes */
    uint32_t count;                         /* above zero */
    uint64_t version; /* changes with the zone's type, options, content or plugin */
    uint64_t reserved[2];
} pcz_geometry_materials;

/* What a zone's surface is made of: plain grey, if its type does not say. PCZ_ERROR_NOT_FOUND if it
 * has no surface. */
PCZ_API pcz_status pcz_zone_materials(const pcz_world *world, pcz_zone zone,
                                      pcz_geometry_materials *out);

/* [updated] The chunks of a zone's surface whose bounds meet a world box, or with a null `region`
 * all of them, for tools and physics. They are no farther than `error` from the true surface, and
 * zero means full resolution. A zone with no surface has none. */
PCZ_API pcz_status pcz_zone_chunks(const pcz_world *world, pcz_zone zone, const pcz_box *region,
                                   double error, pcz_chunk *out, uint32_t capacity,
                                   uint32_t *count);

/* [updated] A world box round a zone's surface; PCZ_ERROR_NOT_FOUND if it has none. */
PCZ_API pcz_status pcz_zone_geometry_bounds(const pcz_world *world, pcz_zone zone, pcz_box *out);

typedef struct pcz_ground {
    pcz_vec3 position;
    pcz_vec3 normal; /* unit length */
} pcz_ground;

/* [updated] The zone's surface straight above or below a world point (along the
 * surface's own up), at full resolution.
 * PCZ_ERROR_NOT_FOUND over a hole, beyond the edge, or if it has no surface. */
PCZ_API pcz_status pcz_zone_ground(const pcz_world *world, pcz_zone zone, pcz_vec3 point,
                                   pcz_ground *out);

/* New values for a rectangle or a box of a bytes option that holds a grid, such as terrain's
 * "heights". */
typedef struct pcz_patch {
    const char *option;
    uint32_t column, row, columns, rows;
    const void *bytes; /* in the option's own format, row after row and layer after layer */
    uint64_t byte_count;
    uint32_t layer, layers; /* of a grid that has three dimensions; zero layers means one */
    uint64_t reserved[1];
} pcz_patch;

/* Edits a zone's surface, at once. The option itself changes, so pcz_zone_get shows the edit and a
 * reloaded plugin keeps it. So does a zone that is unloaded and loaded again. */
PCZ_API pcz_status pcz_zone_patch(pcz_world *world, pcz_zone zone, const pcz_patch *patch);

/* As pcz_zone_set_type with the zone's present type and no options. It is the only way to lose a
 * surface: any other change of type or plugin that would is PCZ_ERROR_UNSUPPORTED. */
PCZ_API pcz_status pcz_zone_drop_geometry(pcz_world *world, pcz_zone zone);

PCZ_END_DECLS

#endif

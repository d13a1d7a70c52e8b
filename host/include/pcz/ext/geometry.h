/* A zone type's extension: a surface that the zone itself owns, such as terrain.
 *
 * The surface is made from the index's options, which the host keeps, so the host can still rebuild
 * the index at any time. The plugin hands over triangles and never draws. Coordinates are doubles
 * in the zone's own space (its carrier's, else the world's), not those of its items. Take +Y as
 * up: in a level whose up is +Z, the host turns all that goes in and out.
 *
 * Unlike a zone type's other calls, these must go on working after a failed `apply`.
 */
#ifndef PCZ_EXT_GEOMETRY_H
#define PCZ_EXT_GEOMETRY_H

#include <pcz/geometry_common.h>
#include <pcz/plugin.h>

#define PCZ_EXT_GEOMETRY "pcz.geometry/1"

typedef struct pcz_geometry_box {
    double min[3], max[3];
} pcz_geometry_box;

/* A piece of the surface at one level of detail. */
typedef struct pcz_geometry_chunk {
    uint64_t key;     /* names the piece and its level */
    uint32_t version; /* changes whenever its mesh does */
    uint32_t level;   /* zero is full resolution */
    uint32_t vertex_count, triangle_count;
    double error;         /* its mesh and the true surface are no farther apart than this */
    double origin[3];     /* that its mesh's positions are measured from */
    pcz_geometry_box box; /* round its mesh, and the part of the true surface that it stands for */
} pcz_geometry_chunk;

/* A search for chunks. Only the first fields decide their levels, never `wants`. */
typedef struct pcz_geometry_search {
    uint32_t struct_size;
    uint32_t mask;
    double eye[3];
    /* The most pixels that a unit length covers at unit distance, or if `parallel` at any. */
    double pixels_per_unit;
    double pixel_error; /* the most to allow; zero leaves it to the zone; see PCZ_FINEST */
    bool parallel;
    /* Whether anything in a box may be seen. */
    bool (*wants)(struct pcz_geometry_search *search, const pcz_geometry_box *box);
    /* Takes a chunk whose box it wants. False means stop. */
    bool (*take)(struct pcz_geometry_search *search, const pcz_geometry_chunk *chunk);
} pcz_geometry_search;

/* The host's buffers for a chunk's mesh, which are as large as the counts say. */
typedef struct pcz_geometry_mesh {
    uint32_t struct_size;
    uint32_t version; /* these four are the chunk's */
    uint64_t key;
    uint32_t vertex_count, triangle_count;
    float *positions;  /* three to a vertex */
    float *normals;    /* three to a vertex, unit length; may be null */
    uint32_t *indices; /* three to a triangle, anticlockwise from the front */
} pcz_geometry_mesh;

typedef struct pcz_geometry_ray {
    uint32_t struct_size;
    uint32_t mask;
    double origin[3];
    double direction[3]; /* unit length */
    double from, to;     /* distances, with from <= to */
} pcz_geometry_ray;

/* New values for a rectangle of a bytes option that holds a grid. */
typedef struct pcz_geometry_patch {
    uint32_t struct_size;
    uint32_t column, row, columns, rows;
    const char *option;
    const void *bytes; /* row after row, with no gaps */
    uint64_t byte_count;
    void *target; /* the option's own bytes, which may be written during this call */
} pcz_geometry_patch;

typedef struct pcz_ext_geometry {
    uint32_t struct_size;
    /* [shared] A box round the surface. False if this index has none, which never changes, and then
     * it gets no other call from this table. */
    bool (*bounds)(const pcz_index *index, pcz_geometry_box *out);
    /* [shared] Reports, once each, the wanted ones of a set of chunks that covers the surface with
     * no cracks. */
    void (*chunks)(const pcz_index *index, pcz_geometry_search *search);
    /* [shared] False, with nothing written, if no chunk has that key, version and those counts. */
    bool (*mesh)(const pcz_index *index, const pcz_geometry_mesh *mesh);
    /* [shared] The ray's first meeting with either side of the true surface, if there is one. */
    bool (*cast)(const pcz_index *index, const pcz_geometry_ray *ray, double *distance);

    /* All below is optional. */

    /* [shared] Moves a point straight up or down on to the true surface, and gives the unit normal
     * there. Where there are several, as in a cave, give the floor that it would stand on. False if
     * there is no surface above or below it. */
    bool (*ground)(const pcz_index *index, double point[3], double normal[3]);
    /* [exclusive] Writes a patch into its target and brings the index up to date. A failure changes
     * nothing, and its PCZ_LOG_ERROR line becomes the error that the caller sees. */
    pcz_status (*patch)(pcz_index *index, const pcz_geometry_patch *patch);
    /* Options that make a small surface, for `pcz plugin-check` to try the calls above on. */
    const pcz_option *sample_options;
    uint32_t sample_option_count;
} pcz_ext_geometry;

#endif

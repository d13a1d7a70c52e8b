/* Draco's decoder, which has no C API of its own. */
#ifndef PCZ_IO_CODECS_DRACO_H
#define PCZ_IO_CODECS_DRACO_H

#include <pcz/base.h>

PCZ_BEGIN_DECLS

typedef struct draco_mesh draco_mesh;

/* How many triangles and vertices a stream claims to have, together, before any is decoded. False
 * if it is not a mesh in version 2.2 of the format, which is the one that glTF uses. */
bool draco_claimed_size(const void *bytes, size_t size, uint64_t *out);

pcz_status draco_decode(const void *bytes, size_t size, draco_mesh **out, pcz_error *cause);
void draco_release(draco_mesh *mesh);

uint32_t draco_vertex_count(const draco_mesh *mesh);
uint32_t draco_triangle_count(const draco_mesh *mesh);
void draco_copy_indices(const draco_mesh *mesh, uint32_t *out);

/* How many numbers it has for each vertex; zero if there is no such attribute. */
uint32_t draco_attribute_width(const draco_mesh *mesh, uint32_t id, bool *is_integer);

/* Integers are not normalised. False if the stream was damaged. */
bool draco_copy_attribute(draco_mesh *mesh, uint32_t id, float *out);

PCZ_END_DECLS

#endif

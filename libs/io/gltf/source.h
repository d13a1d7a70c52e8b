/* What a glTF file has that pcz does not use, kept so that saving loses nothing.
 *
 * Materials and what they refer to are kept whole and in order. Of any other object, such as a node
 * or a mesh, what is kept is its "rest": the members that pcz does not write for itself.
 */
#ifndef PCZ_IO_GLTF_SOURCE_H
#define PCZ_IO_GLTF_SOURCE_H

#include "io/model/mesh.h"
#include "io/support/text.h"

typedef struct gltf_source {
    assets *store;
    /* "asset", "samplers", "textures", "materials" and "extensionsRequired", as in the file;
     * "images", less where their bytes are; and "scenes", less the one that was loaded. */
    json_t *lists;
    const span *images; /* each is empty if it could not be read, and so has kept its URI */
    const json_t *rest, *scene_rest;
    json_t *lost_extensions; /* an object whose keys name those that are left out of every rest */

    /* The nodes that are not in the scene. They refer to each other, and the other scenes to them,
     * by their places in this list, and to `spare_meshes`. A camera or a light is given in full. */
    json_t *spare_nodes;
    const pcz_mesh **spare_meshes; /* for each of the file's: null, unless it is needed here */
    uint32_t mesh_count;
} gltf_source;

#endif

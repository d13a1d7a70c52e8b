/* The numbers and words that reading and writing must agree on. Each list ends with null. */
#ifndef PCZ_IO_GLTF_VOCABULARY_H
#define PCZ_IO_GLTF_VOCABULARY_H

#include <pcz/mesh.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "glTF's numbers are copied as they are, so the loaders need a little-endian machine"
#endif

#define GLB_MAGIC 0x46546C67u
#define GLB_JSON_CHUNK 0x4E4F534Au
#define GLB_BINARY_CHUNK 0x004E4942u

#define LIGHTS_EXTENSION "KHR_lights_punctual"
#define INSTANCING_EXTENSION "EXT_mesh_gpu_instancing"
#define VISIBILITY_EXTENSION "KHR_node_visibility"
#define POINTER_EXTENSION "KHR_animation_pointer"
#define VARIANTS_EXTENSION "KHR_materials_variants"
#define QUANTIZATION_EXTENSION "KHR_mesh_quantization"
#define DRACO_EXTENSION "KHR_draco_mesh_compression"
#define MESHOPT_EXTENSION "EXT_meshopt_compression"
#define WEBP_EXTENSION "EXT_texture_webp"
#define VISIBLE_PATH "extensions/" VISIBILITY_EXTENSION "/visible"

#define NAME_ONLY_KEY "pcz_name_only"
#define VERSION_KEY "pcz_version"
#define WORLD_KEY "pcz_world"
#define NODE_KEY "pcz_node"

/* JSON has no infinity, so the bounds of a global object are written as this. */
#define SAVED_INFINITY 1e300

/* Blender keeps 63 bytes of a name, or a few less so as to end with a whole character. */
enum { SHORTENED_NAME = 56 };

enum {
    COMPONENT_I8 = 5120,
    COMPONENT_U8 = 5121,
    COMPONENT_I16 = 5122,
    COMPONENT_U16 = 5123,
    COMPONENT_U32 = 5125,
    COMPONENT_FLOAT = 5126
};

static inline size_t component_size(uint32_t component) {
    return component <= COMPONENT_U8 ? 1 : component <= COMPONENT_U16 ? 2 : 4;
}

static inline bool component_is_unsigned(uint32_t component) {
    return component == COMPONENT_U8 || component == COMPONENT_U16 || component == COMPONENT_U32;
}

/* The integer that stands for one when it is normalised. */
static inline double component_largest(uint32_t component) {
    return UINT32_MAX >> (32 - 8 * component_size(component) + !component_is_unsigned(component));
}

enum { FILTER_NEAREST = 9728 };

extern const uint32_t wrap_codes[3];

/* That of a primitive that names none. Unlike a plain one, it is metal. */
extern const pcz_material unstated_material;

/* The members of a file's root that pcz writes, in the order that it writes them. */
extern const char *const root_keys[];

/* In the order of the values that they name. */
extern const char *const up_axes[];
extern const char *const accessor_types[];
extern const char *const alpha_modes[];
extern const char *const light_kinds[];
extern const char *const keyed_properties[];
extern const char *const interpolations[];
extern const char *const volume_kinds[];
extern const char *const shape_kinds[];

/* In the order of the bits that they name. */
extern const char *const node_flags[];
extern const char *const zone_flags[];
extern const char *const portal_flags[];
extern const char *const mobilities[];
extern const char *const channels[];

#endif

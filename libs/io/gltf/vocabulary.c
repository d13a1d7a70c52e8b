#include "io/gltf/vocabulary.h"

const pcz_material unstated_material = {
    .name = "", .color = {1, 1, 1, 1}, .metallic = 1, .roughness = 1, .alpha_cutoff = 0.5f};

const uint32_t wrap_codes[3] = {10497, 33071, 33648};

const char *const root_keys[] = {
    "asset",    "extensionsUsed", "extensionsRequired", "scene",       "scenes",    "nodes",
    "cameras",  "skins",          "animations",         "meshes",      "materials", "textures",
    "samplers", "images",         "accessors",          "bufferViews", "buffers",   NULL};

const char *const up_axes[] = {"y", "z", NULL};
const char *const accessor_types[] = {"SCALAR", "VEC2", "VEC3", "VEC4",
                                      "MAT2",   "MAT3", "MAT4", NULL};
const char *const alpha_modes[] = {"OPAQUE", "MASK", "BLEND", NULL};
const char *const light_kinds[] = {"point", "spot", "directional", NULL};
const char *const keyed_properties[] = {"translation", "rotation", "scale", NULL};
const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};
const char *const volume_kinds[] = {"none", "box", "enclosure", "pieces", "tree", NULL};
const char *const shape_kinds[] = {"polygon", "box", "sphere", NULL};

const char *const node_flags[] = {"anchored",         "follows_parent", "no_visits",
                                  "visits_by_volume", "quiet",          NULL};
const char *const zone_flags[] = {"sky", "rough_volume", "unloaded", NULL};
const char *const portal_flags[] = {"one_way", "outer", "anti", "mirror", NULL};
const char *const mobilities[] = {"moving", "adjustable", "static", NULL};
const char *const channels[] = {"sight", "light", "movement", "queries", "sound", NULL};

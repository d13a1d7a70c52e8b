/* What pcz draws of each material. Saving goes by the file's own words, not by these. */
#include "io/gltf/reader.h"

#include <float.h>

#define CLEAR_GLASS_ALPHA 0.15

typedef struct texture_use {
    const pcz_image *image;
    const json_t *sampler;
    uint32_t uv_set;
    const json_t *uv_transform;
} texture_use;

/* Extensions offer other formats, beside the texture's own image or instead of it. */
static const pcz_image *choose_image(gltf_reader *r, const json_t *texture) {
    uint32_t source = gltf_index(r, texture, "source", r->image_count);
    if (source == NONE) {
        source =
            gltf_index(r, gltf_extension(r, texture, WEBP_EXTENSION), "source", r->image_count);
    }
    const char *name = NULL;
    json_t *other = NULL;
    json_object_foreach(gltf_object(r, texture, "extensions"), name, other) {
        source = source == NONE ? gltf_index(r, other, "source", r->image_count) : source;
    }
    return gltf_drawn_image(r, source);
}

static texture_use read_texture_use(gltf_reader *r, const json_t *owner, const char *key) {
    const json_t *use = gltf_object(r, owner, key);
    const json_t *transform = gltf_extension(r, use, "KHR_texture_transform");
    const int64_t set = gltf_integer(r, use, "texCoord", 0, INT32_MAX, 0);
    texture_use found = {.uv_set =
                             (uint32_t)gltf_integer(r, transform, "texCoord", 0, INT32_MAX, set),
                         .uv_transform = transform};
    const uint32_t index = gltf_index(r, use, "index", gltf_count(r, r->root, "textures"));
    if (index != NONE) {
        const json_t *texture = gltf_enter(r, r->root, "textures", index);
        const uint32_t sampler =
            gltf_index(r, texture, "sampler", gltf_count(r, r->root, "samplers"));
        found.sampler = json_array_get(json_object_get(r->root, "samplers"), sampler);
        found.image = choose_image(r, texture);
        gltf_leave(r);
    }
    return found;
}

static pcz_wrap read_wrap(gltf_reader *r, const json_t *sampler, const char *key) {
    const double code = gltf_number(r, sampler, key, 0);
    return code == wrap_codes[PCZ_WRAP_CLAMP]    ? PCZ_WRAP_CLAMP
           : code == wrap_codes[PCZ_WRAP_MIRROR] ? PCZ_WRAP_MIRROR
                                                 : PCZ_WRAP_REPEAT;
}

static float fraction(double value) {
    return (float)clamp(value, 0, 1);
}

static void read_factors(gltf_reader *r, const json_t *owner, const char *key, size_t count,
                         float *out) {
    double values[4];
    const bool given = gltf_numbers(r, owner, key, count, values);
    for (size_t i = 0; given && i < count; i++) {
        out[i] = fraction(values[i]);
    }
}

/* A mode from a later version of glTF may let light through, so it is taken as blending. */
static pcz_alpha_mode read_alpha_mode(gltf_reader *r, const json_t *source) {
    const span word = span_of(gltf_text(r, source, "alphaMode", alpha_modes[PCZ_ALPHA_OPAQUE]));
    return span_is(word, alpha_modes[PCZ_ALPHA_OPAQUE]) ? PCZ_ALPHA_OPAQUE
           : span_is(word, alpha_modes[PCZ_ALPHA_MASK]) ? PCZ_ALPHA_MASK
                                                        : PCZ_ALPHA_BLEND;
}

static void read_transmission(gltf_reader *r, const json_t *source, pcz_material *material) {
    const json_t *glass = gltf_extension(r, source, "KHR_materials_transmission");
    const float share = fraction(gltf_number(r, glass, "transmissionFactor", 0));
    if (share > 0) {
        const double alpha = material->alpha_mode == PCZ_ALPHA_OPAQUE ? 1 : material->color[3];
        material->color[3] = (float)(alpha * (1 - share * (1 - CLEAR_GLASS_ALPHA)));
        material->alpha_mode = PCZ_ALPHA_BLEND;
    }
}

static bool share_coordinates(const texture_use *a, const texture_use *b) {
    return a->uv_set == b->uv_set &&
           (a->uv_transform == b->uv_transform || json_equal(a->uv_transform, b->uv_transform));
}

/* A surface has one set of texture coordinates, which goes to the base colour if both need one. */
static void read_textures(gltf_reader *r, const json_t *source, texture_use base,
                          gltf_material *out) {
    pcz_material *material = &out->material;
    material->image = base.image;
    if (gltf_object(r, source, "emissiveTexture")) {
        const texture_use glow = read_texture_use(r, source, "emissiveTexture");
        base = base.image ? base : glow;
        material->emissive_image = share_coordinates(&base, &glow) ? glow.image : NULL;
        memcpy(material->emissive_tint, material->emissive, sizeof material->emissive);
        memset(material->emissive, 0, sizeof material->emissive);
    }
    material->wrap_u = read_wrap(r, base.sampler, "wrapS");
    material->wrap_v = read_wrap(r, base.sampler, "wrapT");
    if (gltf_number(r, base.sampler, "magFilter", 0) == FILTER_NEAREST) {
        material->flags |= PCZ_MATERIAL_NEAREST;
    }
    out->uv_set = base.uv_set;
    out->uv_scale[0] = out->uv_scale[1] = 1;
    gltf_numbers(r, base.uv_transform, "offset", 2, out->uv_offset);
    gltf_numbers(r, base.uv_transform, "scale", 2, out->uv_scale);
    out->uv_rotation = gltf_number(r, base.uv_transform, "rotation", 0);
    out->moves_uvs = base.uv_transform && gltf_ok(r);
}

/* Release 1.0, which gave no version, saved those of a .proc as plain white, with no mark. */
static bool is_name_only(gltf_reader *r, json_t *source, const pcz_material *material) {
    const float *color = material->color;
    if (strcmp(r->generator, "pcz") == 0 && strchr(material->name, '/') && !material->image &&
        color[0] * color[1] * color[2] * color[3] == 1 && material->metallic == 0) {
        gltf_set(r, &source, "extras", json_pack("{sb}", NAME_ONLY_KEY, true));
    }
    return json_object_get(json_object_get(source, "extras"), NAME_ONLY_KEY) != NULL;
}

static void read_material(gltf_reader *r, json_t *source, gltf_material *out) {
    pcz_material *material = &out->material;
    const json_t *surface = gltf_object(r, source, "pbrMetallicRoughness");
    const json_t *older = gltf_extension(r, source, "KHR_materials_pbrSpecularGlossiness");
    *out = (gltf_material){.material = unstated_material};
    material->name = gltf_allocated(
        r, arena_copy_text(&r->doc->store->memory, gltf_text(r, source, "name", "")));
    read_factors(r, older ? older : surface, older ? "diffuseFactor" : "baseColorFactor", 4,
                 material->color);
    read_factors(r, source, "emissiveFactor", 3, material->emissive);
    material->metallic = fraction(gltf_number(r, surface, "metallicFactor", 1));
    material->roughness = fraction(gltf_number(r, surface, "roughnessFactor", 1));
    material->alpha_mode = read_alpha_mode(r, source);
    material->alpha_cutoff = (float)clamp(gltf_number(r, source, "alphaCutoff", 0.5), 0, FLT_MAX);
    material->double_sided = gltf_flag(r, source, "doubleSided");
    read_transmission(r, source, material);
    read_textures(r, source,
                  older ? read_texture_use(r, older, "diffuseTexture")
                        : read_texture_use(r, surface, "baseColorTexture"),
                  out);
    if (gltf_ok(r) && is_name_only(r, source, material)) {
        material->flags |= PCZ_MATERIAL_NAME_ONLY;
    }
}

void gltf_read_materials(gltf_reader *r) {
    static const char *const lists[] = {"samplers", "textures"};
    for (size_t list = 0; list < 2; list++) {
        for (uint32_t i = gltf_count(r, r->root, lists[list]); i-- > 0;) {
            gltf_enter(r, r->root, lists[list], i);
            gltf_leave(r);
        }
    }
    r->material_count = gltf_count(r, r->root, "materials");
    r->materials = gltf_allocate(r, r->material_count, sizeof *r->materials);
    for (uint32_t i = 0; gltf_ok(r) && i < r->material_count; i++) {
        json_t *source = gltf_enter(r, r->root, "materials", i);
        if (gltf_ok(r)) {
            read_material(r, source, &r->materials[i]);
            gltf_forgive(r, "bad-material", r->materials[i].material.name,
                         "it is drawn without that");
        }
        gltf_leave(r);
    }
}

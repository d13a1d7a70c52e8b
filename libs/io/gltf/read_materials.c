/* Materials, and the images of their base colours. Other images are never opened. */
#include "io/gltf/reader.h"
#include "io/model/image.h"

#include <float.h>

typedef struct image_slot {
    bool tried;
    const pcz_image *image; /* null if it is missing or unreadable */
} image_slot;

/* A level is of use without a picture, so only an unsafe URI or a lack of memory stops it. */
static const pcz_image *read_image(gltf_reader *r, const json_t *source) {
    const char *uri = gltf_text(r, source, "uri", NULL);
    const uint32_t view = gltf_index(r, source, "bufferView", r->view_count);
    const char *file = uri ? gltf_check_uri(r, uri) : NULL;
    const char *name = gltf_text(r, source, "name", file ? file : "");
    span bytes = view == NONE ? (span){0} : gltf_view_bytes(r, view);
    const bool found = uri ? gltf_fetch(r, uri, false, &bytes) : view != NONE;
    if (!gltf_afford(r, bytes.size)) {
        return NULL;
    }
    const pcz_image *image = NULL;
    pcz_error cause;
    const pcz_status status = found ? image_create(r->doc->store, name, bytes, &image, &cause)
                                    : FAIL(&cause, PCZ_ERROR_NOT_FOUND, "its file is missing");
    if (status == PCZ_ERROR_MEMORY) {
        gltf_allocated(r, NULL);
    } else if (status != PCZ_OK) {
        gltf_check(r, document_report(r->doc, PCZ_LOG_WARNING, "missing-image", file ? file : name,
                                      "the image is left out (%s); put a PNG or JPEG beside the "
                                      "level, or export it as .glb",
                                      cause.message));
    }
    return status == PCZ_OK ? image : NULL;
}

static pcz_wrap read_wrap(gltf_reader *r, const json_t *sampler, const char *key) {
    const double code = gltf_number(r, sampler, key, 0);
    return code == wrap_codes[PCZ_WRAP_CLAMP]    ? PCZ_WRAP_CLAMP
           : code == wrap_codes[PCZ_WRAP_MIRROR] ? PCZ_WRAP_MIRROR
                                                 : PCZ_WRAP_REPEAT;
}

static void read_texture(gltf_reader *r, uint32_t index, image_slot *images, pcz_material *out) {
    const json_t *texture = gltf_enter(r, r->root, "textures", index);
    const uint32_t source = gltf_index(r, texture, "source", gltf_count(r, r->root, "images"));
    const uint32_t sampler = gltf_index(r, texture, "sampler", gltf_count(r, r->root, "samplers"));
    gltf_leave(r);
    if (sampler != NONE) {
        const json_t *settings = gltf_enter(r, r->root, "samplers", sampler);
        out->wrap_u = read_wrap(r, settings, "wrapS");
        out->wrap_v = read_wrap(r, settings, "wrapT");
        gltf_leave(r);
    }
    if (source != NONE && !images[source].tried) {
        images[source] =
            (image_slot){true, read_image(r, gltf_enter(r, r->root, "images", source))};
        gltf_leave(r);
    }
    out->image = source == NONE ? NULL : images[source].image;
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

static gltf_material read_material(gltf_reader *r, const json_t *source, image_slot *images) {
    arena *memory = &r->doc->store->memory;
    const json_t *surface = gltf_object(r, source, "pbrMetallicRoughness");
    pcz_material material = unstated_material;
    material.name = gltf_allocated(r, arena_copy_text(memory, gltf_text(r, source, "name", "")));
    read_factors(r, surface, "baseColorFactor", 4, material.color);
    read_factors(r, source, "emissiveFactor", 3, material.emissive);
    material.metallic = fraction(gltf_number(r, surface, "metallicFactor", 1));
    material.roughness = fraction(gltf_number(r, surface, "roughnessFactor", 1));
    material.alpha_mode = gltf_choice(r, source, "alphaMode", alpha_modes, PCZ_ALPHA_OPAQUE);
    material.alpha_cutoff = (float)clamp(gltf_number(r, source, "alphaCutoff", 0.5), 0, FLT_MAX);
    material.double_sided = gltf_flag(r, source, "doubleSided");
    if (gltf_object(r, source, "emissiveTexture")) {
        /* Without the image that masks it, the whole surface would glow. */
        material.emissive[0] = material.emissive[1] = material.emissive[2] = 0;
    }

    const json_t *use = gltf_object(r, surface, "baseColorTexture");
    const uint32_t texture = gltf_index(r, use, "index", gltf_count(r, r->root, "textures"));
    if (texture != NONE) {
        read_texture(r, texture, images, &material);
    }
    const json_t *transform = gltf_extension(r, use, "KHR_texture_transform");
    const int64_t set = gltf_integer(r, use, "texCoord", 0, INT32_MAX, 0);
    return (gltf_material){gltf_allocated(r, ARENA_COPY(memory, &material, 1)),
                           (uint32_t)gltf_integer(r, transform, "texCoord", 0, INT32_MAX, set),
                           transform};
}

void gltf_read_materials(gltf_reader *r) {
    const uint32_t image_count = gltf_count(r, r->root, "images");
    image_slot *images = GLTF_SCRATCH(r, image_slot, image_count);
    for (uint32_t i = 0; gltf_ok(r) && i < image_count; i++) {
        gltf_check_uri(r, gltf_text(r, gltf_enter(r, r->root, "images", i), "uri", ""));
        gltf_leave(r);
    }
    r->material_count = gltf_count(r, r->root, "materials");
    r->materials = GLTF_SCRATCH(r, gltf_material, r->material_count);
    for (uint32_t i = 0; gltf_ok(r) && i < r->material_count; i++) {
        r->materials[i] = read_material(r, gltf_enter(r, r->root, "materials", i), images);
        gltf_leave(r);
    }
}

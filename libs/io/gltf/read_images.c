/* Images. All are read, so that they can be saved, but only those that are drawn are looked into.
 * A level is of use without a picture, so nothing that is wrong with one stops it. */
#include "io/gltf/reader.h"
#include "io/model/image.h"

/* Of the images that are drawn, together. Real pictures seldom pack 64 pixels into a byte. */
#define FREE_PIXELS (UINT64_C(1) << 26)
#define PIXELS_FOR_BYTE 64

typedef struct gltf_image {
    const char *name, *subject; /* for the level's mesh, and for a finding */
    bool is_tried;
    const pcz_image *image; /* null if it cannot be drawn */
} gltf_image;

static const char *media_type_of(gltf_reader *r, const json_t *source, span bytes) {
    const char *seen = image_media_type(bytes);
    const char *uri = gltf_text(r, source, "uri", "");
    const size_t length = span_starts_with(span_of(uri), "data:image/") ? strcspn(uri, ";,") : 0;
    const char *claimed =
        length ? arena_text(&r->doc->scratch, uri + 5, length - 5) : "application/octet-stream";
    return seen ? seen : gltf_allocated(r, (char *)gltf_text(r, source, "mimeType", claimed));
}

static span read_bytes(gltf_reader *r, const json_t *source) {
    const char *uri = gltf_text(r, source, "uri", "");
    const uint32_t view = gltf_index(r, source, "bufferView", r->view_count);
    span bytes = {0};
    if (*uri) {
        gltf_fetch(r, uri, true, &bytes);
    } else if (view != NONE) {
        bytes = gltf_keep_view(r, view);
    }
    if (bytes.size == 0) {
        GLTF_FAULT(r, "it is empty");
    }
    return gltf_ok(r) ? bytes : (span){0};
}

static span read_image(gltf_reader *r, json_t *source, uint32_t index, gltf_image *out) {
    const char *file = gltf_file_name(r, gltf_text(r, source, "uri", ""));
    out->name = gltf_text(r, source, "name", file ? file : "");
    out->subject = file && *file ? file
                   : *out->name
                       ? out->name
                       : gltf_allocated(r, arena_format(&r->doc->scratch, "image%u", index));
    const span bytes = read_bytes(r, source);
    const char *type = media_type_of(r, source, bytes);
    if (gltf_ok(r)) {
        if (file && *file && !json_object_get(source, "name") && text_is_utf8(file)) {
            gltf_set(r, &source, "name", json_string(file));
        }
        json_t *kept_type = json_string(type);
        json_object_del(source, "mimeType"); /* so that it comes last, as when it is loaded again */
        gltf_set(r, &source, "mimeType", kept_type);
        json_object_del(source, "uri");
    }
    json_object_del(source, "bufferView");
    out->is_tried = gltf_forgive(r, "missing-image", out->subject,
                                 "the image is not drawn, and saving keeps only its URI");
    return out->is_tried ? (span){0} : bytes;
}

void gltf_read_images(gltf_reader *r) {
    r->image_count = gltf_count(r, r->root, "images");
    r->images = GLTF_SCRATCH(r, gltf_image, r->image_count);
    span *bytes = gltf_allocate(r, r->image_count, sizeof *bytes);
    for (uint32_t i = 0; gltf_ok(r) && i < r->image_count; i++) {
        json_t *source = gltf_enter(r, r->root, "images", i);
        bytes[i] = gltf_ok(r) ? read_image(r, source, i, &r->images[i]) : (span){0};
        gltf_leave(r);
    }
    r->source->images = bytes;
}

const pcz_image *gltf_drawn_image(gltf_reader *r, uint32_t index) {
    if (index == NONE || !gltf_ok(r)) {
        return NULL;
    }
    gltf_image *slot = &r->images[index];
    if (slot->is_tried) {
        return slot->image;
    }
    slot->is_tried = true;
    const pcz_image *image = NULL;
    pcz_error cause;
    const pcz_status status =
        image_describe(r->doc->store, slot->name, r->source->images[index], &image, &cause);
    const uint64_t pixels = status == PCZ_OK ? (uint64_t)image->width * image->height : 0;
    if (status == PCZ_ERROR_MEMORY) {
        gltf_allocated(r, NULL);
    } else if (status != PCZ_OK) {
        gltf_check(r, document_report(r->doc, PCZ_LOG_WARNING, "missing-image", slot->subject,
                                      "the image is not drawn, though saving keeps it: %s",
                                      cause.message));
    } else if (r->pixels_drawn + pixels > FREE_PIXELS + PIXELS_FOR_BYTE * r->bytes_read) {
        gltf_check(r, document_report(r->doc, PCZ_LOG_WARNING, "oversized-image", slot->subject,
                                      "the image is not drawn, though saving keeps it: at %u by %u "
                                      "it would take the file's images past 64 Mi pixels, plus %d "
                                      "for each of the file's bytes; make them smaller",
                                      image->width, image->height, PIXELS_FOR_BYTE));
    } else {
        r->pixels_drawn += pixels;
        slot->image = image;
    }
    return slot->image;
}

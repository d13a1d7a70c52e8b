/* Where a glTF file's bytes are: the chunks of a .glb, and what a URI names. */
#include "base/plain_numbers.h"
#include "io/gltf/reader.h"
#include "io/support/file.h"
#include "io/support/json_text.h"
#include "io/support/uri.h"

#include <errno.h>
#include <string.h>

enum { GLB_HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8, PROGRESS_STEP = 1 << 18 };

static uint32_t word_at(span bytes, size_t offset) {
    uint32_t word;
    memcpy(&word, bytes.bytes + offset, sizeof word);
    return word;
}

/* Returns the JSON chunk. */
static span split_chunks(gltf_reader *r, span file) {
    span json = {0};
    if (file.size < GLB_HEADER_SIZE) {
        GLTF_FAULT(r, "the file is cut short inside its header");
    } else if (word_at(file, 4) != 2) {
        gltf_fail(r, PCZ_ERROR_UNSUPPORTED, "it is glTF version %u; pcz reads 2", word_at(file, 4));
    } else if (word_at(file, 8) > file.size) {
        GLTF_FAULT(r, "the file is cut short: it has %zu bytes of %u", file.size, word_at(file, 8));
    }
    for (size_t at = GLB_HEADER_SIZE; gltf_ok(r) && at < word_at(file, 8);) {
        const size_t left = word_at(file, 8) - at;
        if (left < CHUNK_HEADER_SIZE || word_at(file, at) > left - CHUNK_HEADER_SIZE) {
            GLTF_FAULT(r, "the chunk at byte %zu is cut short", at);
            break;
        }
        const span chunk = {file.bytes + at + CHUNK_HEADER_SIZE, word_at(file, at)};
        if (word_at(file, at + 4) == GLB_JSON_CHUNK && !json.bytes) {
            json = chunk;
        } else if (word_at(file, at + 4) == GLB_BINARY_CHUNK && !r->binary_chunk.bytes) {
            r->binary_chunk = chunk;
        }
        at += CHUNK_HEADER_SIZE + chunk.size;
    }
    if (!json.bytes) {
        GLTF_FAULT(r, "the file has no JSON chunk");
    }
    return json;
}

typedef struct feed {
    span text;
    size_t given;
    const pcz_progress *progress;
    number_habits habits;
} feed;

static size_t feed_parser(void *buffer, size_t capacity, void *user) {
    feed *source = user;
    const span rest = span_after(source->text, source->given);
    const size_t size = rest.size < capacity ? rest.size : capacity;
    memcpy(buffer, rest.bytes, size);
    if (source->given % PROGRESS_STEP < size || size == 0) {
        plain_numbers_end(source->habits);
        progress_report(source->progress, "reading", source->given, source->text.size);
        source->habits = plain_numbers_begin();
    }
    source->given += size;
    return size;
}

/* jansson aborts in a locale whose decimal point is several bytes, and has no error of its own for
 * a lack of memory. As glTF advises, the last of two equal keys wins. */
static void parse_json(gltf_reader *r, span text, json_error_t *fault) {
    feed source = {text, 0, &r->doc->progress, plain_numbers_begin()};
    errno = 0;
    r->root = json_load_callback(feed_parser, &source, JSON_ALLOW_NUL, fault);
    if (!r->root && errno == ENOMEM) {
        gltf_allocated(r, NULL);
    }
    plain_numbers_end(source.habits);
}

void gltf_parse(gltf_reader *r, span file) {
    r->bytes_read = file.size;
    const bool binary = file.size >= 4 && word_at(file, 0) == GLB_MAGIC;
    span text = binary ? split_chunks(r, file) : file;
    if (!gltf_ok(r)) {
        return;
    }
    gltf_check(r, span_drop_mark(&r->doc->scratch, &text, r->doc->error));
    if (!gltf_ok(r)) {
        return;
    }
    /* Some writers pad with zeros, and DOS ended a file with a control-Z. */
    while (text.size > 0 && strchr("\x1a", text.bytes[text.size - 1])) {
        text.size--;
    }
    if (!json_text_disguise(&r->doc->scratch, &text)) {
        gltf_allocated(r, NULL);
        return;
    }
    json_error_t fault;
    parse_json(r, text, &fault);
    if (r->root) {
        return;
    }
    if (text.size == 0) {
        GLTF_FAULT(r, "the file is empty");
    } else if (span_starts_with(text, "version https://git-lfs")) {
        GLTF_FAULT(r, "it is a Git LFS pointer, not the level; run git lfs pull");
    } else if (json_error_code(&fault) == json_error_stack_overflow) {
        gltf_fail(r, PCZ_ERROR_LIMIT, "line %d, column %d: JSON may be nested at most %d deep",
                  fault.line, fault.column, JSON_PARSER_MAX_DEPTH);
    } else if (json_error_code(&fault) == json_error_premature_end_of_input ||
               ((size_t)fault.position >= text.size && text.bytes[text.size - 1] != '}')) {
        GLTF_FAULT(r, "line %d, column %d: the file is cut short", fault.line, fault.column);
    } else {
        GLTF_FAULT(r, "line %d, column %d: not valid JSON: %s", fault.line, fault.column,
                   fault.text);
    }
}

const char *gltf_file_name(gltf_reader *r, const char *uri) {
    return uri_is_data(uri) ? NULL : gltf_allocated(r, uri_file_name(&r->doc->scratch, uri));
}

/* Files that are never opened count too, since they are the author's all the same. */
void gltf_note_files(gltf_reader *r) {
    static const char *const lists[] = {"buffers", "images"};
    for (size_t list = 0; list < 2; list++) {
        const json_t *entries = json_object_get(r->root, lists[list]);
        for (size_t i = 0; gltf_ok(r) && i < json_array_size(entries); i++) {
            const char *uri = json_string_value(json_object_get(json_array_get(entries, i), "uri"));
            const char *path = uri ? gltf_file_name(r, uri) : NULL;
            if (path) {
                gltf_check(r, document_note_file(r->doc, r->path, path));
            }
        }
    }
}

void gltf_fetch(gltf_reader *r, const char *uri, bool kept, span *out) {
    arena *memory = kept ? &r->doc->store->memory : &r->doc->scratch;
    const char *name = gltf_file_name(r, uri);
    pcz_error cause;
    pcz_status status = !gltf_ok(r) ? PCZ_OK
                        : name      ? uri_check_file(uri, name, &cause)
                                    : uri_decode_data(memory, uri, out, &cause);
    if (status != PCZ_OK) {
        gltf_fail(r, status, "%s", cause.message);
    }
    if (!gltf_ok(r) || !name) {
        return;
    }
    name_map *names = &r->file_names[kept];
    const uint32_t seen = name_map_find(names, name);
    if (seen != NONE) {
        *out = r->files.items[seen];
        return;
    }
    status = file_read_within(memory, r->path, name, out, &cause);
    if (status != PCZ_OK) {
        gltf_fail(r, status, "\"%.200s\": %s", name, cause.message);
    } else if (!name_map_reserve(&memory->allocator, names) ||
               !array_push(&memory->allocator, &r->files, *out)) {
        gltf_allocated(r, NULL);
    } else {
        name_map_put(names, name, r->files.count - 1);
        r->bytes_read += out->size;
    }
}

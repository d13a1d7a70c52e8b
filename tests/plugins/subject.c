#include "subject.h"

#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const variant variants[VARIANT_COUNT] = {
    {.type = "default"},
    {.type = "octree"},
    {.type = "octree", .option = STRING_OPTION("quadtree", "y")},
    {.type = "octree", .option = {.name = "huge_size", .kind = PCZ_OPTION_REAL, .real = 3}},
    {.type = "bsp"},
};

/* Kept just ahead of each block. */
typedef struct receipt {
    void *start;
    size_t size, align;
} receipt;

static subject *owner(const pcz_host *host) {
    return (subject *)host;
}

static void *allocate(const pcz_host *host, size_t size, size_t align) {
    subject *tested = owner(host);
    CHECK(size > 0 && align > 0 && align <= 64 && (align & (align - 1)) == 0);
    if (++tested->requests == tested->refused_request) {
        return NULL;
    }
    char *start = allocate_or_fail(sizeof(receipt) + align + size, 1);
    char *block = start + sizeof(receipt);
    block += (align - (uintptr_t)block % align) % align;
    memcpy(block - sizeof(receipt), &(receipt){start, size, align}, sizeof(receipt));
    memset(block, 0xa5, size);
    tested->live_bytes += size;
    if (tested->live_bytes > tested->peak_bytes) {
        tested->peak_bytes = tested->live_bytes;
    }
    return block;
}

static void release(const pcz_host *host, void *block, size_t size, size_t align) {
    if (block) {
        receipt made;
        memcpy(&made, (char *)block - sizeof made, sizeof made);
        CHECK(made.size == size && made.align == align);
        owner(host)->live_bytes -= size;
        free(made.start);
    }
}

static void log_line(const pcz_host *host, pcz_log_level level, const char *text) {
    CHECK(level == PCZ_LOG_ERROR);
    snprintf(owner(host)->error, sizeof owner(host)->error, "%s", text);
}

static const pcz_zone_type *type_named(const char *name) {
    const pcz_plugin_entry_fn entries[] = {pcz_zone_default_entry, pcz_zone_octree_entry,
                                           pcz_zone_bsp_entry};
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        const pcz_zone_type *type = entries[i](PCZ_ABI)->types[0];
        if (strcmp(type->name, name) == 0) {
            return type;
        }
    }
    return NULL;
}

static const pcz_zone_type *find_type(const pcz_host *host, const char *name) {
    return owner(host)->hides_other_types ? NULL : type_named(name);
}

static const void *extension(const pcz_host *host, const char *id) {
    (void)host;
    (void)id;
    return NULL;
}

pcz_status subject_create(subject *tested, const variant *kind, const char *simd) {
    tested->host =
        (pcz_host){sizeof(pcz_host), PCZ_ABI, allocate, release, log_line, find_type, extension};
    tested->type = type_named(kind->type);
    CHECK(tested->type != NULL);
    pcz_index_desc desc = {.struct_size = sizeof desc, .options = tested->options};
    if (kind->option.name) {
        tested->options[desc.option_count++] = kind->option;
    }
    if (simd) {
        tested->options[desc.option_count++] = (pcz_option)STRING_OPTION("simd", simd);
    }
    return tested->type->create(tested->type, &tested->host, &desc, &tested->index);
}

void subject_destroy(subject *tested) {
    if (tested->index) {
        tested->type->destroy(tested->index);
        tested->index = NULL;
    }
    CHECK(tested->live_bytes == 0);
}

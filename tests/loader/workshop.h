/* An empty registry with accounts and a log, and a folder for plugin files. */
#ifndef TESTS_LOADER_WORKSHOP_H
#define TESTS_LOADER_WORKSHOP_H

#include "loader/mock_type.h"
#include "support/counting_allocator.h"

#include <pcz/pcz.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#ifdef _WIN32
#define SUFFIX ".dll"
#else
#define SUFFIX ".so"
#endif

/* VARIANT_FOLDER and PLUGIN_FOLDER come from the build. */
#define VARIANT(name) VARIANT_FOLDER "/variant-" name SUFFIX
#define SHIPPED(id) PLUGIN_FOLDER "/" id SUFFIX

enum { MOST_FILES = 16 };

typedef struct workshop {
    pcz_registry *registry;
    counting_allocator memory;
    char log[4096]; /* the lines since it was last cleared, as far as they fit */
    char folder[1024];
    char files[MOST_FILES][1200];
    uint32_t file_count;

    /* The tables that add_mock registers, which a test may first spoil. */
    mock mock;
    pcz_zone_type type;
    uint64_t after_type[8];
    const pcz_zone_type *types[2];
    pcz_plugin plugin;
    uint64_t after_plugin[8];
} workshop;

int workshop_setup(void **state);
int workshop_teardown(void **state);
#define workshop_test(name) cmocka_unit_test_setup_teardown(name, workshop_setup, workshop_teardown)

/* The plugin and its type are both named "mock". */
pcz_status add_mock(workshop *w);

/* Overwrites `name` in the folder, in place, with at most `size` bytes of `source`. */
const char *put_part(workshop *w, const char *name, const char *source, size_t size);
const char *put_file(workshop *w, const char *name, const char *source);

void set_variable(const char *name, const char *value);

/* The ids in load order, with a space after each. Valid until the next call. */
const char *loaded_ids(const workshop *w);

#define assert_mentions(text, words) expect_mention(text, words, __FILE__, __LINE__)
#define assert_done(w, call) expect_status(w, call, PCZ_OK, "", __FILE__, __LINE__)
#define assert_refused(w, call, status, words)                                                     \
    expect_status(w, call, status, words, __FILE__, __LINE__)

void expect_mention(const char *text, const char *words, const char *file, int line);
void expect_status(const workshop *w, pcz_status status, pcz_status expected, const char *words,
                   const char *file, int line);

#endif

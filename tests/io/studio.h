/* A world with a level and a scratch folder, and what tests of level files ask of them. */
#ifndef TESTS_IO_STUDIO_H
#define TESTS_IO_STUDIO_H

#include "support/shorthand.h"

#include <pcz/level.h>

typedef struct studio {
    fixture *f;
    pcz_level *level;
    char folder[256];
    char path[512]; /* what path_of last gave */
} studio;

/* As WORLD_TEST, with the studio as `s`. List it with world_test. */
#define LEVEL_TEST(name)                                                                           \
    static void name##_in(studio *s);                                                              \
    WORLD_TEST(name) {                                                                             \
        studio_run(f, name##_in);                                                                  \
    }                                                                                              \
    static void name##_in(studio *s)

/* For a test that no zone type could affect. */
#define ONE_LEVEL_TEST(name)                                                                       \
    static void name##_in(studio *s);                                                              \
    ONE_WORLD_TEST(name) {                                                                         \
        studio_run(f, name##_in);                                                                  \
    }                                                                                              \
    static void name##_in(studio *s)

/* A level with all that saving can write. test_format1.c says what is in it. */
#define FORMAT_1 TEST_FOLDER "/format1.gltf"

void studio_run(fixture *f, void (*body)(studio *s));

/* Replaces the world and the level with empty ones. */
void studio_reset(studio *s);

#define assert_level(s, call, status) studio_expect(s, call, status, #call, __LINE__)
#define assert_done(s, call) assert_level(s, call, PCZ_OK)
void studio_expect(const studio *s, pcz_status status, pcz_status expected, const char *call,
                   int line);

/* Names are relative to the scratch folder. */
const char *path_of(studio *s, const char *name);
void write_file(studio *s, const char *name, const void *bytes, size_t size);
void write_text(studio *s, const char *name, const char *text);

/* Ends with a zero that `size` does not count. Release it with free. */
char *read_file(studio *s, const char *name, size_t *size);
bool same_files(studio *s, const char *first, const char *second);

/* These update the world. */
pcz_part load(studio *s, const char *name);
pcz_part load_with(studio *s, const char *name, pcz_load_desc desc);
void save(studio *s, const char *name);

/* Saves, opens that in a new world, and checks that saving again gives the same bytes. */
void save_and_reopen(studio *s, const char *name);

/* Loading must fail with a message that has the file's name and `cause`, and change nothing. */
void assert_refused(studio *s, const char *name, const char *cause);

uint32_t count_files(const studio *s);
uint32_t count_findings(const studio *s);

pcz_node add_named(studio *s, const char *name, pcz_node_desc desc);
pcz_node_desc node_desc(const studio *s, const char *name);
pcz_zone_desc zone_desc(const studio *s, const char *name);
pcz_node node_named(const studio *s, const char *name);
pcz_zone zone_named(const studio *s, const char *name);
pcz_portal portal_named(const studio *s, const char *name);
const pcz_surface *surface_of(const studio *s, const char *node); /* its first */
const char *name_of_zone(const studio *s, pcz_zone zone);
const char *zone_name_at(const studio *s, pcz_vec3 point);
const char *home_name(const studio *s, const char *node);
bool sees_named(const studio *s, pcz_vec3 eye, pcz_vec3 forward, const char *node);

/* `to` is null for a portal that leads nowhere. */
void assert_joins(const studio *s, const char *portal, const char *from, const char *to);

/* The warnings and errors, in order, as "kind subject; kind subject". */
void assert_findings(const studio *s, const char *expected);

#endif

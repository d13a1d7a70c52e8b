#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier): for nftw

#include "studio.h"

#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk) {
    (void)facts, (void)kind, (void)walk;
    return remove(path);
}

void studio_run(fixture *f, void (*body)(studio *s)) {
    studio s = {.f = f};
    const char *scratch = getenv("TMPDIR");
    snprintf(s.folder, sizeof s.folder, "%s/pcz-io-XXXXXX", scratch ? scratch : "/tmp");
    assert_non_null(mkdtemp(s.folder));
    assert_ok(f, pcz_level_create(f->world, NULL, &s.level));
    body(&s);
    pcz_level_destroy(s.level);
    assert_int_equal(nftw(s.folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}

void studio_reset(studio *s) {
    pcz_level_destroy(s->level);
    fixture_reset(s->f);
    assert_ok(s->f, pcz_level_create(s->f->world, NULL, &s->level));
}

void studio_expect(const studio *s, pcz_status status, pcz_status expected, const char *call,
                   int line) {
    if (status != expected) {
        fail_msg("line %d: %s gave \"%s\", not \"%s\": %s", line, call, pcz_status_text(status),
                 pcz_status_text(expected), pcz_level_error(s->level));
    }
}

const char *path_of(studio *s, const char *name) {
    if (name[0] == '/') {
        return name;
    }
    snprintf(s->path, sizeof s->path, "%s/%s", s->folder, name);
    return s->path;
}

void write_file(studio *s, const char *name, const void *bytes, size_t size) {
    FILE *file = fopen(path_of(s, name), "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void write_text(studio *s, const char *name, const char *text) {
    write_file(s, name, text, strlen(text));
}

char *read_file(studio *s, const char *name, size_t *size) {
    FILE *file = fopen(path_of(s, name), "rb");
    assert_non_null(file);
    fseek(file, 0, SEEK_END);
    *size = (size_t)ftell(file);
    rewind(file);
    char *bytes = calloc(*size + 1, 1);
    assert_int_equal(fread(bytes, 1, *size, file), *size);
    fclose(file);
    return bytes;
}

bool same_files(studio *s, const char *first, const char *second) {
    size_t first_size = 0, second_size = 0;
    char *a = read_file(s, first, &first_size), *b = read_file(s, second, &second_size);
    const bool same = first_size == second_size && memcmp(a, b, first_size) == 0;
    free(a);
    free(b);
    return same;
}

pcz_part load_with(studio *s, const char *name, pcz_load_desc desc) {
    pcz_part part = {0};
    assert_done(s, pcz_level_load(s->level, path_of(s, name), &desc, &part));
    update(s->f);
    return part;
}

pcz_part load(studio *s, const char *name) {
    return load_with(s, name, (pcz_load_desc){0});
}

void save(studio *s, const char *name) {
    update(s->f);
    assert_done(s, pcz_level_save(s->level, path_of(s, name)));
}

void save_and_reopen(studio *s, const char *name) {
    char again[128];
    snprintf(again, sizeof again, "again-%s", name);
    save(s, name);
    studio_reset(s);
    load(s, name);
    save(s, again);
    if (!same_files(s, name, again)) {
        fail_msg("%s and %s differ in %s", name, again, s->folder);
    }
}

uint32_t count_findings(const studio *s) {
    uint32_t count = 0;
    while (pcz_level_finding(s->level, count)) {
        count++;
    }
    return count;
}

void assert_refused(studio *s, const char *name, const char *cause) {
    const uint32_t findings = count_findings(s);
    save(s, "before.glb");
    const pcz_status status = pcz_level_load(s->level, path_of(s, name), NULL, NULL);
    const char *message = pcz_level_error(s->level);
    if (status == PCZ_OK || !strstr(message, name) || !strstr(message, cause)) {
        fail_msg("%s should be refused for \"%s\", but: %s", name, cause,
                 status == PCZ_OK ? "it loaded" : message);
    }
    assert_int_equal(update(s->f)->event_count, 0);
    save(s, "after.glb");
    assert_true(same_files(s, "before.glb", "after.glb"));
    assert_int_equal(count_findings(s), findings);
}

uint32_t count_files(const studio *s) {
    DIR *folder = opendir(s->folder);
    uint32_t count = 0;
    while (folder && readdir(folder)) {
        count++;
    }
    assert_true(folder && closedir(folder) == 0);
    return count;
}

pcz_node add_named(studio *s, const char *name, pcz_node_desc desc) {
    pcz_node node;
    assert_done(s, pcz_level_add_node(s->level, name, NULL, &desc, &node));
    return node;
}

pcz_node_desc node_desc(const studio *s, const char *name) {
    pcz_node_desc desc;
    assert_ok(s->f, pcz_node_get(s->f->world, node_named(s, name), &desc));
    return desc;
}

pcz_zone_desc zone_desc(const studio *s, const char *name) {
    pcz_zone_desc desc;
    assert_ok(s->f, pcz_zone_get(s->f->world, zone_named(s, name), &desc));
    return desc;
}

pcz_node node_named(const studio *s, const char *name) {
    pcz_node node = {0};
    if (pcz_level_find(s->level, name, &node) != PCZ_OK) {
        fail_msg("there is no node \"%s\"", name);
    }
    return node;
}

pcz_zone zone_named(const studio *s, const char *name) {
    pcz_zone zone = {0};
    if (pcz_zone_find(s->f->world, name, &zone) != PCZ_OK) {
        fail_msg("there is no zone \"%s\"", name);
    }
    return zone;
}

pcz_portal portal_named(const studio *s, const char *name) {
    pcz_portal portal = {0};
    if (pcz_portal_find(s->f->world, name, &portal) != PCZ_OK) {
        fail_msg("there is no portal \"%s\"", name);
    }
    return portal;
}

const pcz_surface *surface_of(const studio *s, const char *node) {
    return pcz_level_mesh(s->level, node_named(s, node))->surfaces;
}

const char *name_of_zone(const studio *s, pcz_zone zone) {
    pcz_zone_desc desc = {0};
    return pcz_zone_get(s->f->world, zone, &desc) == PCZ_OK && desc.name ? desc.name : "(none)";
}

const char *zone_name_at(const studio *s, pcz_vec3 point) {
    return name_of_zone(s, zone_at(s->f, point));
}

const char *home_name(const studio *s, const char *node) {
    return name_of_zone(s, home_of(s->f, node_named(s, node)));
}

bool sees_named(const studio *s, pcz_vec3 eye, pcz_vec3 forward, const char *node) {
    return sees(look(s->f, NO_ZONE, eye, forward), node_named(s, node));
}

void assert_joins(const studio *s, const char *portal, const char *from, const char *to) {
    const pcz_portal_desc desc = portal_info(s->f, portal_named(s, portal)).desc;
    assert_string_equal(name_of_zone(s, desc.zone), from);
    assert_string_equal(name_of_zone(s, desc.target), to ? to : "(none)");
}

void assert_findings(const studio *s, const char *expected) {
    char found[2048] = "";
    const pcz_finding *finding = NULL;
    for (uint32_t i = 0; (finding = pcz_level_finding(s->level, i)); i++) {
        const size_t used = strlen(found);
        if (finding->severity != PCZ_LOG_INFO) {
            snprintf(found + used, sizeof found - used, "%s%s %s", used ? "; " : "", finding->kind,
                     finding->subject);
        }
    }
    assert_string_equal(found, expected);
}

#include "proc_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_BRANCHES = 1 << 15, MAX_WORD = 256 };

static bool next_word(FILE *file, char word[MAX_WORD]) {
    return fscanf(file, "%255s", word) == 1;
}

/* Passes over brackets and comments. */
static double next_number(FILE *file) {
    char word[MAX_WORD];
    bool in_comment = false;
    while (next_word(file, word)) {
        in_comment = (in_comment || strcmp(word, "/*") == 0) && strcmp(word, "*/") != 0;
        char *end = NULL;
        const double number = strtod(word, &end);
        if (!in_comment && *end == '\0') {
            return number;
        }
    }
    abort();
}

static pcz_vec3 next_vector(FILE *file) {
    const double x = next_number(file);
    const double y = next_number(file);
    return v3(x, y, next_number(file));
}

static void read_portals(FILE *file, model *m) {
    const uint32_t area_count = (uint32_t)next_number(file);
    const uint32_t portal_count = (uint32_t)next_number(file);
    while (m->zone_count <= area_count) {
        model_add_zone(m, NONE);
    }
    for (uint32_t i = 0; i < portal_count; i++) {
        const uint32_t corner_count = (uint32_t)next_number(file);
        const uint32_t behind = 1 + (uint32_t)next_number(file);
        const uint32_t faced = 1 + (uint32_t)next_number(file);
        polygon *corners = &m->portals[model_add_portal(m, faced, behind, NONE)].corners;
        for (; corners->count < corner_count; corners->count++) {
            corners->corners[corners->count] = next_vector(file);
        }
    }
}

static void read_tree(FILE *file, pcz_branch *tree) {
    const uint32_t count = (uint32_t)next_number(file);
    if (count > MAX_BRANCHES) {
        abort();
    }
    for (uint32_t i = 0; i < count; i++) {
        tree[i].plane.normal = next_vector(file);
        tree[i].plane.offset = next_number(file);
        tree[i].front = (int32_t)next_number(file);
        tree[i].back = (int32_t)next_number(file);
    }
}

model *read_proc_file(const char *path) {
    static pcz_branch tree[MAX_BRANCHES];
    FILE *file = fopen(path, "rb");
    if (!file) {
        return NULL;
    }
    /* A level of one area has neither block. */
    model *m = model_start();
    model_add_zone(m, NONE);
    tree[0] = (pcz_branch){.front = -1, .back = -1};
    m->tree = tree;
    char word[MAX_WORD];
    while (next_word(file, word)) {
        if (strcmp(word, "interAreaPortals") == 0) {
            read_portals(file, m);
        } else if (strcmp(word, "nodes") == 0) {
            read_tree(file, tree);
        }
    }
    fclose(file);
    model_settle(m);
    return m;
}

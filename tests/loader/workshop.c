#include "loader/workshop.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#define mkdir(path, mode) mkdir(path)
#endif

static const pcz_plugin *mock_plugin; /* an entry function has no argument to find it by */

static void keep_line(void *user, pcz_log_level level, const char *text) {
    (void)level;
    workshop *w = user;
    const size_t used = strlen(w->log);
    snprintf(w->log + used, sizeof w->log - used, "%s\n", text);
}

int workshop_setup(void **state) {
    workshop *w = *state = calloc(1, sizeof *w);
    if (!w) {
        return -1;
    }
    w->type = make_mock_type("mock", &w->mock);
    w->types[0] = w->types[1] = &w->type;
    w->plugin = (pcz_plugin){sizeof w->plugin, PCZ_ABI, "mock", .type_count = 1, .types = w->types};
    snprintf(w->folder, sizeof w->folder, "%s/scratch-%d", VARIANT_FOLDER, (int)getpid());
    const pcz_registry_desc desc = {.allocator = counting_allocator_api(&w->memory),
                                    .log = {keep_line, w}};
    return mkdir(w->folder, 0777) == 0 ? pcz_registry_create(&desc, &w->registry) : -1;
}

int workshop_teardown(void **state) {
    workshop *w = *state;
    const bool clean = pcz_registry_destroy(w->registry) == PCZ_OK && !w->memory.live_blocks &&
                       !w->memory.misuses && !w->mock.live_indexes;
    for (uint32_t i = 0; i < w->file_count; i++) {
        remove(w->files[i]);
    }
    rmdir(w->folder);
    free(w);
    return clean ? 0 : -1;
}

static const pcz_plugin *mock_entry(uint32_t host_abi) {
    return host_abi == PCZ_ABI ? mock_plugin : NULL;
}

pcz_status add_mock(workshop *w) {
    mock_plugin = &w->plugin;
    return pcz_registry_add(w->registry, mock_entry);
}

static const char *path_in_folder(workshop *w, const char *name) {
    char path[sizeof *w->files];
    snprintf(path, sizeof path, "%s/%s", w->folder, name);
    for (uint32_t i = 0; i < w->file_count; i++) {
        if (strcmp(w->files[i], path) == 0) {
            return w->files[i];
        }
    }
    assert_true(w->file_count < MOST_FILES);
    return memcpy(w->files[w->file_count++], path, sizeof path);
}

const char *put_part(workshop *w, const char *name, const char *source, size_t size) {
    const char *path = path_in_folder(w, name);
    FILE *from = fopen(source, "rb");
    FILE *to = fopen(path, "wb");
    assert_non_null(from);
    assert_non_null(to);
    char bytes[4096];
    for (size_t got; (got = fread(bytes, 1, size < sizeof bytes ? size : sizeof bytes, from));) {
        size -= fwrite(bytes, 1, got, to);
    }
    fclose(from);
    assert_int_equal(fclose(to), 0);
    return path;
}

const char *put_file(workshop *w, const char *name, const char *source) {
    return put_part(w, name, source, SIZE_MAX);
}

void set_variable(const char *name, const char *value) {
#ifdef _WIN32
    assert_int_equal(_putenv_s(name, value), 0);
#else
    assert_int_equal(setenv(name, value, 1), 0);
#endif
}

const char *loaded_ids(const workshop *w) {
    static char ids[1024];
    size_t used = 0;
    ids[0] = '\0';
    const pcz_plugin_info *plugin = NULL;
    for (uint32_t i = 0; (plugin = pcz_registry_plugin(w->registry, i)); i++) {
        used += (size_t)snprintf(ids + used, sizeof ids - used, "%s ", plugin->id);
    }
    return ids;
}

void expect_mention(const char *text, const char *words, const char *file, int line) {
    if (!strstr(text, words)) {
        fail_msg("%s:%d: \"%s\" is not in \"%s\"", file, line, words, text);
    }
}

void expect_status(const workshop *w, pcz_status status, pcz_status expected, const char *words,
                   const char *file, int line) {
    const char *message = pcz_registry_error(w->registry);
    if (status != expected) {
        fail_msg("%s:%d: status %d, not %d: %s", file, line, status, expected, message);
    }
    expect_mention(message, words, file, line);
}

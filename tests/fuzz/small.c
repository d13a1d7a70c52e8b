/* Fuzzes the small readers. The first byte picks one; what follows is its input. */
#include "cli/bench/workload.h"
#include "cli/camera_file.h"
#include "cli/terminal.h"
#include "level.h"

#include <stdlib.h>

enum { MOST_OPTIONS = 16, MOST_TEXT = 8192 };

/* Its first two bytes are the columns and the rows with the format. */
static void read_raw(const uint8_t *data, size_t size) {
    if (size >= 2) {
        fuzz_level(size % 4 ? "input.raw" : "input.r16",
                   (pcz_load_desc){.bytes = data + 2,
                                   .byte_count = size - 2,
                                   .terrain_columns = data[0],
                                   .terrain_rows = data[1] % 32,
                                   .terrain_format = data[1] / 32 % 6});
    }
}

static void read_png(const uint8_t *data, size_t size) {
    fuzz_level("input.png", (pcz_load_desc){.bytes = data, .byte_count = size});
}

static void read_workload(const uint8_t *data, size_t size) {
    fuzz_write_file("input.txt", data, size);
    workload load;
    pcz_error error;
    if (workload_read("input.txt", &load, &error) != PCZ_OK) {
        fuzz_require(strstr(error.message, "input.txt:"), "the error names no file", error.message);
        return;
    }
    fuzz_accepted = true;
    for (uint32_t i = 0; i < load.objects.count; i++) {
        const vec3s at = workload_object_at(&load, i, load.frames);
        fuzz_require(isfinite(at.x + at.y + at.z), "workload", "an object is nowhere");
    }
    workload_release(&load);
}

static void read_cameras(const uint8_t *data, size_t size) {
    fuzz_write_file("input.txt", data, size);
    const pcz_allocator allocator = memory_allocator_or_default(NULL);
    pose_array poses = {0};
    char said[256] = "";
    FILE *const terminal = stderr;
    stderr = fmemopen(said, sizeof said - 1, "w");
    fuzz_accepted = camera_file_read("input.txt", &allocator, &poses) == 0;
    fclose(stderr);
    stderr = terminal;
    fuzz_require(fuzz_accepted || strstr(said, "input.txt:"), "the error names no file", said);
    array_release(&allocator, &poses);
}

static char *as_text(const uint8_t *data, size_t size) {
    static char text[MOST_TEXT];
    text[size % MOST_TEXT] = '\0';
    return memcpy(text, data, size % MOST_TEXT);
}

/* Words: a zone type, then for each option its name, the number of its kind, and its value. */
static void read_options(const uint8_t *data, size_t size) {
    char *rest = NULL;
    pcz_option options[MOST_OPTIONS];
    pcz_zone_desc desc = {.type = strtok_r(as_text(data, size), " ", &rest), .options = options};
    while (desc.type && desc.option_count < MOST_OPTIONS) {
        const char *name = strtok_r(NULL, " ", &rest), *kind = strtok_r(NULL, " ", &rest);
        const char *value = strtok_r(NULL, " ", &rest);
        if (!value) {
            break;
        }
        options[desc.option_count++] = (pcz_option){
            name,  (uint32_t)*kind - '0', strtoll(value, NULL, 10), strtod(value, NULL), value,
            value, strlen(value)};
    }
    pcz_world *world = NULL;
    pcz_node_desc node = {.bounds = {{0, 0, 0}, {1, 1, 1}}};
    fuzz_require(!pcz_world_create(fuzz_registry(), NULL, &world), "start", "no memory");
    fuzz_accepted = pcz_zone_create(world, &desc, &node.zone) == PCZ_OK;
    for (int i = 0; fuzz_accepted && i < 20; i++) {
        node.position.x = i;
        fuzz_require(!pcz_node_create(world, &node, &(pcz_node){0}), "node",
                     pcz_world_error(world));
    }
    pcz_error error = {0};
    fuzz_require(!pcz_world_update(world, NULL), "update", pcz_world_error(world));
    fuzz_require(!pcz_world_validate(world, &error), "validate", error.message);
    pcz_world_destroy(world);
}

/* With no slash and no dot, it can name only what is in the working directory, where there is no
 * plugin. A last name that is too long stops the call short of the installed ones. */
static void read_plugin_path(const uint8_t *data, size_t size) {
    static char list[2 * MOST_TEXT];
    snprintf(list, sizeof list, "%s:%0*d", as_text(data, size), MOST_TEXT - 1, 0);
    for (char *at = list; (at = strpbrk(at, "/."));) {
        *at = '_';
    }
    setenv("PCZ_PLUGIN_PATH", list, 1);
    const pcz_status status = pcz_registry_load_defaults(fuzz_registry(), NULL, 0);
    fuzz_require(status == PCZ_ERROR_LIMIT, "plugin path", pcz_registry_error(fuzz_registry()));
    fuzz_accepted = true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static void (*const readers[])(const uint8_t *, size_t) = {
        read_raw, read_png, read_workload, read_cameras, read_options, read_plugin_path};
    fuzz_registry(); /* before the environment changes */
    if (size > 0) {
        readers[data[0] % (sizeof readers / sizeof *readers)](data + 1, size - 1);
    }
    return 0;
}

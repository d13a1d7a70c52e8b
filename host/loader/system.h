/* What the loader needs of the operating system. Paths are UTF-8. */
#ifndef PCZ_LOADER_SYSTEM_H
#define PCZ_LOADER_SYSTEM_H

#include <pcz/plugin.h>
#include <pcz/registry.h>

#ifdef _WIN32
#define PLUGIN_SUFFIX ".dll"
#define PATH_LIST_SEPARATOR ";"
#define FOLDER_SEPARATORS "/\\"
#else
#define PLUGIN_SUFFIX ".so"
#define PATH_LIST_SEPARATOR ":"
#define FOLDER_SEPARATORS "/"
#endif

typedef struct file_path {
    char text[4096];
} file_path;

/* All zero is a closed one. */
typedef struct shared_library {
    void *handle;
#ifdef _WIN32
    wchar_t copy[260];
#else
    bool copied;
    int copy;
#endif
} shared_library;

/* Runs a private copy of the file where it can, so that a rebuild may overwrite the original and
 * opening it again gives the new code. `path` is absolute. Messages leave the path out. */
pcz_status system_open_library(const char *path, bool in_place, shared_library *out,
                               pcz_error *error);
void system_close_library(shared_library *library);

/* Null if it exports no pcz_plugin_entry. */
pcz_plugin_entry_fn system_find_entry(const shared_library *library);

/* Visits the name of each entry, in no order, and stops at the first failure. */
typedef pcz_status (*name_visitor)(void *context, const char *name);
pcz_status system_list_folder(const char *folder, name_visitor visit, void *context,
                              pcz_error *error);

bool system_is_file(const char *path);
bool system_is_folder(const char *path);

/* Follows no links, so that a link which is later pointed elsewhere reloads from there. */
bool system_absolute_path(const char *path, file_path *out);

/* The folder of the library or program that this code is in. */
bool system_own_folder(file_path *out);

/* A copy of an environment variable, for memory_release_text; null if it is not set. */
pcz_status system_environment(const pcz_allocator *allocator, const char *name, char **out);

#endif

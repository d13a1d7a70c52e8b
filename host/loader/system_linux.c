#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for memfd_create and secure_getenv
#include "loader/system.h"

#include "base/memory.h"
#include "base/message.h"
#include "loader/elf_file.h"

#include <ctype.h>
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#define OPEN_MODE (RTLD_NOW | RTLD_LOCAL)
#define LONGEST_COPY_NAME 249 /* that memfd_create takes */

static pcz_status fail_with_errno(pcz_error *error) {
    const int code = errno;
    const bool absent = code == ENOENT || code == ENOTDIR;
    return FAIL(error, absent ? PCZ_ERROR_NOT_FOUND : PCZ_ERROR_IO, "%s", strerror(code));
}

/* A file in memory with the same bytes, or -1. */
static int copy_to_memory(int file, const char *path) {
    char name[LONGEST_COPY_NAME + 1];
    snprintf(name, sizeof name, "%.*s", LONGEST_COPY_NAME, strrchr(path, '/') + 1);
    const int copy = memfd_create(name, MFD_CLOEXEC);
    ssize_t sent = copy < 0 ? 0 : 1;
    while (sent > 0) {
        sent = sendfile(copy, file, NULL, 1 << 20);
    }
    if (sent < 0) {
        close(copy);
        return -1;
    }
    return copy;
}

/* dlopen goes by name, and an image that cannot be unloaded keeps its name for good, so the copy
 * moves up to a descriptor whose name is free. Debuggers need the process's number in it. */
static void *open_copy(int *copy) {
    char process[16] = "";
    if (readlink("/proc/self", process, sizeof process - 1) <= 0) {
        return NULL;
    }
    for (;;) {
        char name[64];
        snprintf(name, sizeof name, "/proc/%s/fd/%d", process, *copy);
        void *earlier = dlopen(name, OPEN_MODE | RTLD_NOLOAD);
        if (!earlier) {
            return dlopen(name, OPEN_MODE);
        }
        dlclose(earlier);
        const int higher = fcntl(*copy, F_DUPFD_CLOEXEC, *copy + 1);
        if (higher < 0) {
            return NULL;
        }
        close(*copy);
        *copy = higher;
    }
}

/* dlopen puts other text in place of these, and has no way to quote them. */
static bool has_token(const char *path) {
    static const char *const tokens[] = {"LIB", "ORIGIN", "PLATFORM"};
    while ((path = strchr(path, '$'))) {
        path += path[1] == '{' ? 2 : 1;
        for (size_t i = 0; i < sizeof tokens / sizeof *tokens; i++) {
            const size_t length = strlen(tokens[i]);
            if (strncmp(path, tokens[i], length) == 0 && path[length] != '_' &&
                !isalnum((unsigned char)path[length])) {
                return true;
            }
        }
    }
    return false;
}

static pcz_status open_in_place(const char *path, shared_library *out, pcz_error *error) {
    if (has_token(path)) {
        return FAIL(error, PCZ_ERROR_PLUGIN,
                    "no copy of it was run, and dlopen would expand the $ in its path: move it");
    }
    out->handle = dlopen(path, OPEN_MODE);
    if (out->handle) {
        return PCZ_OK;
    }
    const char *reason = dlerror();
    const size_t length = strlen(path);
    if (strncmp(reason, path, length) == 0 && reason[length] == ':') {
        reason += length + strlen(": ");
    }
    return FAIL(error, PCZ_ERROR_PLUGIN, "%s", reason);
}

static bool is_unchanged(const char *path, const struct stat *before) {
    struct stat now;
    return stat(path, &now) == 0 && now.st_ino == before->st_ino &&
           now.st_size == before->st_size && now.st_mtim.tv_sec == before->st_mtim.tv_sec &&
           now.st_mtim.tv_nsec == before->st_mtim.tv_nsec;
}

static pcz_status open_either(const char *path, const struct stat *copied, int *copy,
                              shared_library *out, pcz_error *error) {
    void *handle = open_copy(copy);
    if (!handle) {
        /* The original brings in the libraries that it finds by $ORIGIN, or says what is wrong. */
        TRY(is_unchanged(path, copied) ? open_in_place(path, out, error)
                                       : elf_fail_unfinished(error));
        handle = open_copy(copy);
        if (!handle) {
            return PCZ_OK;
        }
        dlclose(out->handle);
    }
    *out = (shared_library){.handle = handle, .copied = true, .copy = *copy};
    return PCZ_OK;
}

/* The kernel gives no lease on a file that is open for writing. If a writer came in the moment that
 * we hold one, we would be sent a signal, so that is made one that does nothing. */
static bool has_a_writer(int file) {
    if (fcntl(file, F_SETSIG, SIGURG) == 0 && fcntl(file, F_SETLEASE, F_RDLCK) == 0) {
        (void)fcntl(file, F_SETLEASE, F_UNLCK);
        return false;
    }
    return errno == EAGAIN;
}

pcz_status system_open_library(const char *path, bool in_place, shared_library *out,
                               pcz_error *error) {
    *out = (shared_library){0};
    struct stat before;
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0 || fstat(file, &before) != 0) {
        const pcz_status status = fail_with_errno(error);
        if (file >= 0) {
            close(file);
        }
        return status;
    }
    const bool had_a_writer = has_a_writer(file);
    int copy = in_place || !S_ISREG(before.st_mode) ? -1 : copy_to_memory(file, path);
    bool is_sealed = false;
    pcz_status status = elf_check(copy < 0 ? file : copy, &is_sealed, error);
    close(file);
    if (status == PCZ_OK && ((had_a_writer && !is_sealed) || !is_unchanged(path, &before))) {
        status = elf_fail_unfinished(error);
    }
    if (status == PCZ_OK && copy >= 0) {
        elf_drop_unique_bindings(copy);
        status = open_either(path, &before, &copy, out, error);
    } else if (status == PCZ_OK) {
        status = open_in_place(path, out, error);
    }
    if (copy >= 0 && !out->copied) {
        close(copy);
    }
    return status;
}

void system_close_library(shared_library *library) {
    if (library->handle) {
        dlclose(library->handle);
    }
    if (library->copied) {
        close(library->copy);
    }
    *library = (shared_library){0};
}

/* dlsym also looks in the libraries that this one links. */
static bool is_own_symbol(void *handle, const void *symbol) {
    const struct link_map *map = NULL;
    Dl_info found, own;
    return dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0 && dladdr(symbol, &found) &&
           dladdr(map->l_ld, &own) && found.dli_fbase == own.dli_fbase;
}

pcz_plugin_entry_fn system_find_entry(const shared_library *library) {
    void *symbol = dlsym(library->handle, "pcz_plugin_entry");
    pcz_plugin_entry_fn entry = NULL;
    if (symbol && is_own_symbol(library->handle, symbol)) {
        memcpy(&entry, &symbol, sizeof entry);
    }
    return entry;
}

pcz_status system_list_folder(const char *folder, name_visitor visit, void *context,
                              pcz_error *error) {
    DIR *listing = opendir(folder);
    if (!listing) {
        return fail_with_errno(error);
    }
    pcz_status status = PCZ_OK;
    while (status == PCZ_OK) {
        errno = 0;
        const struct dirent *entry = readdir(listing);
        if (!entry) {
            status = errno ? fail_with_errno(error) : PCZ_OK;
            break;
        }
        status = visit(context, entry->d_name);
    }
    closedir(listing);
    return status;
}

bool system_is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool system_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool system_absolute_path(const char *path, file_path *out) {
    out->text[0] = '\0';
    if (path[0] != '/' && !getcwd(out->text, sizeof out->text)) {
        return false;
    }
    const size_t used = strlen(out->text);
    const size_t room = sizeof out->text - used;
    return (size_t)snprintf(out->text + used, room, "%s%s", used > 1 ? "/" : "", path) < room;
}

/* Asks the kernel, because dladdr may name the file relative to a former working directory. */
bool system_own_folder(file_path *out) {
    FILE *mappings = fopen("/proc/self/maps", "re");
    if (!mappings) {
        return false;
    }
    const uintmax_t here = (uintptr_t)system_own_folder;
    const char *path = NULL;
    while (!path && fgets(out->text, sizeof out->text, mappings)) {
        char *dash = NULL;
        const uintmax_t start = strtoumax(out->text, &dash, 16);
        if (*dash == '-' && start <= here && here < strtoumax(dash + 1, NULL, 16)) {
            path = strchr(out->text, '/');
        }
    }
    fclose(mappings);
    if (path) {
        *strrchr(path, '/') = '\0';
        memmove(out->text, path, strlen(path) + 1);
    }
    return path != NULL;
}

pcz_status system_environment(const pcz_allocator *allocator, const char *name, char **out) {
    const char *value = secure_getenv(name);
    *out = value ? memory_copy_text(allocator, value) : NULL;
    return value && !*out ? PCZ_ERROR_MEMORY : PCZ_OK;
}

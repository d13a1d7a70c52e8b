#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier): for realpath

#include "io/support/file.h"

#include <pcz/level.h>

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static pcz_status fail_with_errno(pcz_error *error, const char *action) {
    const int cause = errno;
    char text[128] = "";
    (void)strerror_r(cause, text, sizeof text);
    return FAIL(error, cause == ENOENT ? PCZ_ERROR_NOT_FOUND : PCZ_ERROR_IO, "cannot %s it: %s",
                action, text);
}

static pcz_status read_open_file(arena *memory, int file, span *out, pcz_error *error) {
    struct stat facts;
    if (fstat(file, &facts) != 0) {
        return fail_with_errno(error, "read");
    }
    if (!S_ISREG(facts.st_mode)) {
        return FAIL(error, PCZ_ERROR_IO, "it is %s, not a file",
                    S_ISDIR(facts.st_mode) ? "a folder" : "a pipe or a device");
    }
    if ((uint64_t)facts.st_size > PCZ_MAX_FILE_SIZE) {
        return FAIL(error, PCZ_ERROR_LIMIT, "it is larger than the limit of 2 GiB");
    }
    const size_t capacity = (size_t)facts.st_size;
    char *bytes = arena_take(memory, capacity, 1);
    if (!bytes) {
        return FAIL_MEMORY(error);
    }
    size_t size = 0;
    for (ssize_t got = 1; got != 0 && size < capacity;) {
        got = read(file, bytes + size, capacity - size);
        if (got < 0 && errno != EINTR) {
            return fail_with_errno(error, "read");
        }
        size += got > 0 ? (size_t)got : 0;
    }
    *out = (span){bytes, size};
    return PCZ_OK;
}

pcz_status file_read(arena *memory, const char *path, span *out, pcz_error *error) {
    /* Without O_NONBLOCK, opening a pipe would wait for a writer. */
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) {
        return fail_with_errno(error, "open");
    }
    const pcz_status status = read_open_file(memory, file, out, error);
    close(file);
    return status;
}

/* With its closing slash. */
static char *folder_of(arena *memory, const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? arena_text(memory, path, (size_t)(slash - path) + 1)
                 : arena_copy_text(memory, "./");
}

pcz_status file_read_within(arena *memory, const char *beside, const char *name, span *out,
                            pcz_error *error) {
    const char *folder = folder_of(memory, beside);
    const char *path = folder ? arena_format(memory, "%s%s", folder, name) : NULL;
    if (!path) {
        return FAIL_MEMORY(error);
    }
    char real_folder[PATH_MAX], real_path[PATH_MAX];
    if (!realpath(folder, real_folder) || !realpath(path, real_path)) {
        return fail_with_errno(error, "open");
    }
    const size_t length = real_folder[1] ? strlen(real_folder) : 0;
    if (strncmp(real_path, real_folder, length) != 0 ||
        (real_path[length] != '/' && real_path[length] != '\0')) {
        return FAIL(error, PCZ_ERROR_FORMAT, "it is a link that leaves the level's folder");
    }
    return file_read(memory, real_path, out, error);
}

const char *file_real_path(arena *memory, const char *beside, const char *name) {
    const char *folder = beside ? folder_of(memory, beside) : "";
    const char *path =
        folder ? arena_format(memory, "%s%s", name[0] == '/' ? "" : folder, name) : NULL;
    char real_path[PATH_MAX];
    return path && realpath(path, real_path) ? arena_copy_text(memory, real_path) : path;
}

bool file_is_same(const char *first, const char *second) {
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

#include "base/whole_file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_PATH_BYTES = 4096, MAX_DRAFTS = 1000, MAX_LINKS = 40 };

#ifdef _WIN32

static bool find_target(const char *path, char target[MAX_PATH_BYTES]) {
    struct stat info;
    /* rename would refuse a file that exists. */
    return snprintf(target, MAX_PATH_BYTES, "%s", path) < MAX_PATH_BYTES && stat(path, &info) != 0;
}

static bool store(FILE *stream) {
    return stream != NULL;
}

static void copy_mode(FILE *stream, const char *target) {
    (void)stream, (void)target;
}

#else

/* The file at the end of any links, which need not exist yet. False for what cannot be replaced: a
 * device, a pipe, or an open descriptor such as /dev/stdout. */
static bool find_target(const char *path, char target[MAX_PATH_BYTES]) {
    bool fits = snprintf(target, MAX_PATH_BYTES, "%s", path) < MAX_PATH_BYTES;
    for (int hops = 0; fits && hops < MAX_LINKS; hops++) {
        struct stat info;
        if (strncmp(target, "/proc/", 6) == 0 || strncmp(target, "/dev/fd/", 8) == 0) {
            return false;
        }
        if (lstat(target, &info) != 0 || S_ISREG(info.st_mode)) {
            return true;
        }
        char link[MAX_PATH_BYTES];
        const ssize_t length = readlink(target, link, sizeof link - 1);
        if (length <= 0) {
            return false;
        }
        const char *slash = strrchr(target, '/');
        const size_t kept = slash && link[0] != '/' ? (size_t)(slash - target) + 1 : 0;
        fits = (size_t)snprintf(target + kept, MAX_PATH_BYTES - kept, "%.*s", (int)length, link) <
               MAX_PATH_BYTES - kept;
    }
    return false;
}

/* Without the sync, a power cut could leave the new name on an empty file. */
static bool store(FILE *stream) {
    return fsync(fileno(stream)) == 0 || errno == EINVAL;
}

/* Before anything is written, so that a private file is never open to others. */
static void copy_mode(FILE *stream, const char *target) {
    struct stat old;
    if (stat(target, &old) == 0) {
        (void)!fchown(fileno(stream), old.st_uid, old.st_gid);
        (void)fchmod(fileno(stream), old.st_mode & 0777);
    }
}

#endif

static FILE *open_draft(const char *path, char draft[MAX_PATH_BYTES]) {
    for (int attempt = 0; attempt < MAX_DRAFTS; attempt++) {
        if (snprintf(draft, MAX_PATH_BYTES, "%s.%d~", path, attempt) >= MAX_PATH_BYTES) {
            errno = ENAMETOOLONG;
            return NULL;
        }
        FILE *stream = fopen(draft, "wbx");
        if (stream || errno != EEXIST) {
            return stream;
        }
    }
    return NULL;
}

static pcz_status fail_to_write(const char *path, pcz_error *error) {
    return FAIL(error, PCZ_ERROR_IO, "cannot write %s: %s", path, strerror(errno));
}

pcz_status whole_file_write(const char *path, file_writer fill, void *user, pcz_error *error) {
    char draft[MAX_PATH_BYTES];
    char target[MAX_PATH_BYTES];
    const bool drafted = find_target(path, target);
    FILE *stream = drafted ? open_draft(target, draft) : fopen(path, "wb");
    if (!stream) {
        return fail_to_write(path, error);
    }
    if (drafted) {
        copy_mode(stream, target);
    }
    pcz_status status = fill(stream, user, error);
    if (fflush(stream) != 0 || ferror(stream) || (drafted && status == PCZ_OK && !store(stream))) {
        status = fail_to_write(path, error);
    }
    if (fclose(stream) != 0 && status == PCZ_OK) {
        status = fail_to_write(path, error);
    }
    if (drafted && status == PCZ_OK && rename(draft, target) != 0) {
        status = fail_to_write(path, error);
    }
    if (drafted && status != PCZ_OK) {
        remove(draft);
    }
    return status;
}

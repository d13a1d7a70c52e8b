#include "base/whole_file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_PATH_BYTES = 4096, MAX_DRAFTS = 1000 };

static bool can_replace(const char *path) {
    struct stat info;
#ifdef _WIN32
    return stat(path, &info) != 0; /* rename would refuse */
#else
    return lstat(path, &info) != 0 || S_ISREG(info.st_mode);
#endif
}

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

pcz_status whole_file_write(const char *path, file_writer write, void *user, pcz_error *error) {
    char draft[MAX_PATH_BYTES];
    const bool drafted = can_replace(path);
    FILE *stream = drafted ? open_draft(path, draft) : fopen(path, "wb");
    if (!stream) {
        return fail_to_write(path, error);
    }
    pcz_status status = write(stream, user, error);
    if (fflush(stream) != 0 || ferror(stream)) {
        status = fail_to_write(path, error);
    }
    if (fclose(stream) != 0 && status == PCZ_OK) {
        status = fail_to_write(path, error);
    }
    if (drafted && status == PCZ_OK && rename(draft, path) != 0) {
        status = fail_to_write(path, error);
    }
    if (drafted && status != PCZ_OK) {
        remove(draft);
    }
    return status;
}

/* What the library says of itself. */
#include <pcz/base.h>

#define TEXT_OF(number) #number
#define DOTTED(major, minor, patch) TEXT_OF(major) "." TEXT_OF(minor) "." TEXT_OF(patch)

const char *pcz_version(void) {
    return DOTTED(PCZ_VERSION_MAJOR, PCZ_VERSION_MINOR, PCZ_VERSION_PATCH);
}

const char *pcz_status_text(pcz_status status) {
    static const char *const texts[] = {
        [PCZ_OK] = "success",
        [PCZ_ERROR_ARGUMENT] = "bad argument",
        [PCZ_ERROR_HANDLE] = "null, stale or foreign handle",
        [PCZ_ERROR_MEMORY] = "out of memory",
        [PCZ_ERROR_NOT_FOUND] = "not found",
        [PCZ_ERROR_DUPLICATE] = "duplicate name",
        [PCZ_ERROR_LIMIT] = "past a limit",
        [PCZ_ERROR_BUSY] = "still in use",
        [PCZ_ERROR_PLUGIN] = "plugin fault",
        [PCZ_ERROR_IO] = "input or output failed",
        [PCZ_ERROR_FORMAT] = "malformed data",
        [PCZ_ERROR_UNSUPPORTED] = "not supported",
        [PCZ_ERROR_UNFINISHED] = "the world needs an update first",
        [PCZ_ERROR_INTERNAL] = "a fault in pcz",
        [PCZ_ERROR_CANCELLED] = "cancelled",
    };
    return status >= 0 && (size_t)status < sizeof texts / sizeof *texts ? texts[status]
                                                                        : "unknown status";
}

/* What applications and plugins share: status codes, log levels and zone options. */
#ifndef PCZ_COMMON_H
#define PCZ_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define PCZ_BEGIN_DECLS extern "C" {
#define PCZ_END_DECLS }
#else
#define PCZ_BEGIN_DECLS
#define PCZ_END_DECLS
#endif

#ifdef _WIN32
#define PCZ_EXPORT __declspec(dllexport)
#else
#define PCZ_EXPORT __attribute__((visibility("default")))
#endif

/* Zero is success. Later versions may add codes, so treat any other value as a failure. */
typedef int32_t pcz_status;
enum {
    PCZ_OK = 0,
    PCZ_ERROR_ARGUMENT = 1,     /* null, NaN, out of range, or geometry that makes no sense */
    PCZ_ERROR_HANDLE = 2,       /* null where one is needed, stale, or from another world */
    PCZ_ERROR_MEMORY = 3,       /* the allocator refused */
    PCZ_ERROR_NOT_FOUND = 4,    /* no such name, zone type or file */
    PCZ_ERROR_DUPLICATE = 5,    /* the name is taken */
    PCZ_ERROR_LIMIT = 6,        /* past a stated limit */
    PCZ_ERROR_BUSY = 7,         /* still in use */
    PCZ_ERROR_PLUGIN = 8,       /* not a plugin, the wrong ABI, an unmet need, or a broken rule */
    PCZ_ERROR_IO = 9,           /* a file could not be read or written */
    PCZ_ERROR_FORMAT = 10,      /* a file's contents are wrong */
    PCZ_ERROR_UNSUPPORTED = 11, /* this build, machine or zone type cannot do it */
    PCZ_ERROR_UNFINISHED = 12,  /* update first: there was none yet, or the last one failed */
    PCZ_ERROR_INTERNAL = 13,    /* a fault in pcz itself */
    PCZ_ERROR_CANCELLED = 14    /* the caller asked it to stop */
};

typedef uint32_t pcz_log_level;
enum { PCZ_LOG_ERROR = 1, PCZ_LOG_WARNING = 2, PCZ_LOG_INFO = 3 };

typedef uint32_t pcz_option_kind;
enum { PCZ_OPTION_INTEGER = 1, PCZ_OPTION_REAL = 2, PCZ_OPTION_STRING = 3, PCZ_OPTION_BYTES = 4 };

/* A setting for a zone type. Only the fields of its kind are read. */
typedef struct pcz_option {
    const char *name;
    pcz_option_kind kind;
    int64_t integer;
    double real;
    const char *string;
    const void *bytes;
    uint64_t byte_count;
} pcz_option;

/* An option that a zone type accepts. An integer is accepted for a real, and converted. */
typedef struct pcz_option_info {
    const char *name;
    pcz_option_kind kind;
    const char *help;
} pcz_option_info;

#endif

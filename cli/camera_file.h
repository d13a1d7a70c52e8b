/* A file of cameras: nine numbers a line, for the eye, the direction and up. */
#ifndef PCZ_CLI_CAMERA_FILE_H
#define PCZ_CLI_CAMERA_FILE_H

#include "base/array.h"

typedef struct pose {
    pcz_vec3 eye, forward, up;
} pose;

typedef ARRAY(pose) pose_array;

/* "-" is standard input. Returns an exit status; release `out` whatever that is. */
int camera_file_read(const char *path, const pcz_allocator *allocator, pose_array *out);

#endif

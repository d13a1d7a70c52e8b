/* The camera that a command line describes. */
#ifndef PCZ_CLI_CAMERA_H
#define PCZ_CLI_CAMERA_H

#include "cli/session.h"

extern const option camera_options[];

/* Whether any of those options was given. */
bool camera_is_given(const arguments *args);

/* These return an exit status. The first leaves the eye and the direction zero. The second starts
 * from the level's own camera if there is no --eye. */
int camera_read_lens(const session *open, pcz_camera *out);
int camera_read(const session *open, pcz_camera *out);

#endif

/* What `pcz render` and `pcz view` share. Each returns an exit status. */
#ifndef PCZ_CLI_DRAWING_H
#define PCZ_CLI_DRAWING_H

#include "cli/session.h"

/* Leaves both zero if there is no --size. */
int drawing_read_size(const arguments *args, uint32_t *width, uint32_t *height);

/* The level's units in a metre: from --metre, else guessed. */
int drawing_choose_metre(const session *open, double *out);

#endif

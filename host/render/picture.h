/* What every call that draws or reads a picture does first and last. */
#ifndef PCZ_RENDER_PICTURE_H
#define PCZ_RENDER_PICTURE_H

#include "base/message.h"

#include <pcz/render.h>

pcz_status picture_check_size(uint32_t width, uint32_t height, pcz_error *error);

/* Opaque, tested for depth, and with no stencil, scissor or clipping. */
void picture_reset_state(void);

/* Whether OpenGL has complained since the state was reset. */
pcz_status picture_check_driver(pcz_error *error);

#endif

/* What every call that draws or reads a picture does first and last. */
#ifndef PCZ_RENDER_PICTURE_H
#define PCZ_RENDER_PICTURE_H

#include "base/message.h"

#include <pcz/render.h>

/* Whether an OpenGL library is installed. Ask before any other call. */
bool picture_has_library(void);

/* With no context, libepoxy may abort in any other OpenGL call. */
pcz_status picture_check_context(pcz_error *error);

pcz_status picture_check_size(uint32_t width, uint32_t height, pcz_error *error);

/* Opaque, tested for depth, and with no stencil, scissor or clipping, whatever the caller set. */
void picture_reset_state(void);

/* Along a side. OpenGL 3.3 promises only 1024. */
uint32_t picture_largest_texture(void);

/* From the read framebuffer, the top row first. */
void picture_read(uint32_t width, uint32_t height, uint8_t *rgba);

/* Whether OpenGL has complained since the state was reset. */
pcz_status picture_check_driver(pcz_error *error);

#endif

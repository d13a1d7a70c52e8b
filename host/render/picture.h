/* The limit that every picture's size is held to. */
#ifndef PCZ_RENDER_PICTURE_H
#define PCZ_RENDER_PICTURE_H

#include "base/message.h"

#include <pcz/render.h>

static inline pcz_status picture_check_size(uint32_t width, uint32_t height, pcz_error *error) {
    if (width == 0 || height == 0 || width > PCZ_MAX_PICTURE_SIDE ||
        height > PCZ_MAX_PICTURE_SIDE) {
        return FAIL(error, width && height ? PCZ_ERROR_LIMIT : PCZ_ERROR_ARGUMENT,
                    "a picture's sides must be from 1 to %u pixels, not %u by %u",
                    PCZ_MAX_PICTURE_SIDE, width, height);
    }
    return PCZ_OK;
}

#endif

#ifndef PCZ_KIT_CONTROL_CONTROLS_H
#define PCZ_KIT_CONTROL_CONTROLS_H

#include "base/array.h"
#include "base/message.h"

#include <pcz/kit/control.h>

typedef struct controller {
    pcz_controller handle;
    pcz_controller_desc desc; /* whose state it owns */
    double delay;
} controller;

struct pcz_controls {
    pcz_world *world;
    pcz_allocator allocator;
    ARRAY(controller) controllers;
    uint64_t last_handle;
    bool running;
    pcz_error error;
};

/* Takes over a state from the controls' allocator, and frees it on failure. Null is a failure. */
pcz_status controls_adopt(pcz_controls *controls, pcz_controller_desc desc, double delay,
                          pcz_controller *out);

/* How many numbers a value has. */
uint32_t keys_width(pcz_keyed property);

/* Whether its fields make sense; its numbers are not read. */
bool keys_are_whole(const pcz_keys *keys);

#endif

/* Keeping and running controllers. */
#include "base/vec3.h"
#include "kit/control/copies.h"

pcz_status pcz_controls_create(pcz_world *world, pcz_controls **out) {
    TRY(world && out ? PCZ_OK : PCZ_ERROR_ARGUMENT);
    /* Handles count on from one of the world's own, so that another world's match none. */
    const pcz_controls made = {.world = world,
                               .allocator = pcz_world_allocator(world),
                               .last_handle = pcz_world_default_zone(world).bits};
    *out = memory_copy(&made.allocator, &made, sizeof made);
    return *out ? PCZ_OK : PCZ_ERROR_MEMORY;
}

static void release_state(pcz_controls *controls, const pcz_controller_desc *desc) {
    memory_release(&controls->allocator, desc->state, desc->state_size);
}

static void keep_first(pcz_controls *controls, uint32_t count) {
    while (controls->controllers.count > count) {
        release_state(controls, &controls->controllers.items[--controls->controllers.count].desc);
    }
}

void pcz_controls_destroy(pcz_controls *controls) {
    if (!controls) {
        return;
    }
    const pcz_allocator allocator = controls->allocator;
    keep_first(controls, 0);
    array_release(&allocator, &controls->controllers);
    memory_release(&allocator, controls, sizeof *controls);
}

const char *pcz_controls_error(const pcz_controls *controls) {
    return controls ? controls->error.message : "the controls are null";
}

uint32_t pcz_controls_count(const pcz_controls *controls) {
    return controls ? controls->controllers.count : 0;
}

pcz_status controls_adopt(pcz_controls *controls, pcz_controller_desc desc, double delay,
                          pcz_controller *out) {
    const controller made = {{controls->last_handle + 1}, desc, delay};
    if (!desc.state || !array_push(&controls->allocator, &controls->controllers, made)) {
        release_state(controls, &desc);
        return FAIL_MEMORY(&controls->error);
    }
    controls->last_handle++;
    if (out) {
        *out = made.handle;
    }
    return PCZ_OK;
}

static pcz_controller_desc with_own_state(pcz_controls *controls, pcz_controller_desc desc) {
    desc.state = memory_copy(&controls->allocator, desc.state, desc.state_size);
    return desc;
}

pcz_status pcz_controls_add(pcz_controls *controls, const pcz_controller_desc *desc,
                            pcz_controller *out) {
    if (!controls || !desc || !desc->run || (desc->state_size && !desc->state)) {
        return FAIL(controls ? &controls->error : NULL, PCZ_ERROR_ARGUMENT,
                    "the descriptor, its `run` or its state is null");
    }
    CHECK_RESERVED(desc, &controls->error);
    return controls_adopt(controls, with_own_state(controls, *desc), 0, out);
}

static pcz_status check_not_running(pcz_controls *controls) {
    return controls->running
               ? FAIL(&controls->error, PCZ_ERROR_BUSY,
                      "the controllers are running; one ends itself by returning PCZ_ERROR_HANDLE")
               : PCZ_OK;
}

pcz_status pcz_controls_remove(pcz_controls *controls, pcz_controller handle) {
    TRY(controls ? check_not_running(controls) : PCZ_ERROR_ARGUMENT);
    controller *all = controls->controllers.items;
    for (uint32_t i = 0; i < controls->controllers.count; i++) {
        if (all[i].handle.bits == handle.bits) {
            release_state(controls, &all[i].desc);
            memmove(&all[i], &all[i + 1], (--controls->controllers.count - i) * sizeof *all);
            return PCZ_OK;
        }
    }
    return FAIL(&controls->error, PCZ_ERROR_HANDLE,
                "the controller is null, has ended, or is from another world");
}

pcz_status pcz_controls_run(pcz_controls *controls, double seconds) {
    if (!controls || !is_coordinate(seconds)) {
        return FAIL(controls ? &controls->error : NULL, PCZ_ERROR_ARGUMENT,
                    "the time " NOT_A_COORDINATE);
    }
    TRY(check_not_running(controls));
    controls->running = true;
    pcz_status result = PCZ_OK;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < controls->controllers.count; i++) {
        const controller own = controls->controllers.items[i];
        const pcz_status status =
            own.desc.run((void *)own.desc.state, controls->world, seconds - own.delay);
        if (status == PCZ_ERROR_HANDLE) {
            release_state(controls, &own.desc);
            continue;
        }
        if (status != PCZ_OK && result == PCZ_OK) {
            result = FAIL(
                &controls->error, status, "controller %u: %s; the world's last message is \"%s\"",
                PCZ_SLOT(own.handle), pcz_status_text(status), pcz_world_error(controls->world));
        }
        controls->controllers.items[kept++] = own;
    }
    controls->controllers.count = kept;
    controls->running = false;
    return result;
}

static pcz_status copy_controller(pcz_controls *controls, controller own, const pcz_copies *copies,
                                  double delay) {
    if (!own.desc.retarget) {
        return PCZ_OK;
    }
    const pcz_controller_desc copy = with_own_state(controls, own.desc);
    if (copy.state && !copy.retarget((void *)copy.state, copies)) {
        release_state(controls, &copy);
        return PCZ_OK;
    }
    return controls_adopt(controls, copy, own.delay + delay, NULL);
}

pcz_status pcz_controls_replicate(pcz_controls *controls, pcz_node original, pcz_node copy,
                                  double delay) {
    if (!controls || !is_coordinate(delay)) {
        return FAIL(controls ? &controls->error : NULL, PCZ_ERROR_ARGUMENT,
                    "the delay " NOT_A_COORDINATE);
    }
    TRY(check_not_running(controls));
    pcz_copies copies;
    const uint32_t count = controls->controllers.count;
    pcz_status status = copies_match(&copies, controls->world, original, copy, &controls->error);
    for (uint32_t i = 0; status == PCZ_OK && i < count; i++) {
        status = copy_controller(controls, controls->controllers.items[i], &copies, delay);
    }
    if (status != PCZ_OK) {
        keep_first(controls, count);
    }
    copies_release(&copies);
    return status;
}

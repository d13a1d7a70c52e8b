/* What single key presses do. */
#include "base/vec3.h"
#include "cli/view/viewer.h"

const char key_help[] = "W A S D   move; Shift is faster\n"
                        "drag      look, as do the arrows\n"
                        "F         fly, with Space and C\n"
                        "E         open or shut a door\n"
                        "K         freeze the culling camera\n"
                        "O         occlusion\n"
                        "1 2 3     portals, bounds, cells\n"
                        "4 5       zone tints, shadows\n"
                        "T         next zone type\n"
                        "P         pause animations\n"
                        "F12       screenshot\n"
                        "H  Esc    hide this, quit";

static bool is_letter(SDL_Scancode key) {
    return key >= SDL_SCANCODE_A && key <= SDL_SCANCODE_Z;
}

static SDL_Scancode position_of(SDL_Scancode key) {
    const SDL_Scancode found =
        is_letter(key) ? SDL_GetScancodeFromKey(SDLK_a + (SDL_Keycode)(key - SDL_SCANCODE_A))
                       : SDL_SCANCODE_UNKNOWN;
    return found != SDL_SCANCODE_UNKNOWN ? found : key;
}

SDL_Scancode key_named_by(SDL_Keysym pressed) {
    if (pressed.sym >= SDLK_a && pressed.sym <= SDLK_z) {
        return (SDL_Scancode)(SDL_SCANCODE_A + pressed.sym - SDLK_a);
    }
    return position_of(pressed.scancode) == pressed.scancode ? pressed.scancode
                                                             : SDL_SCANCODE_UNKNOWN;
}

bool key_is_down(SDL_Scancode key) {
    return SDL_GetKeyboardState(NULL)[position_of(key)];
}

/* Of the ways out of the camera's zone, the one that is nearest and most nearly ahead. */
static int swing_door(viewer *app) {
    const session *open = &app->stage.open;
    const pcz_exits *exits = &(pcz_exits){0};
    pcz_query_exits(app->query, open->world, app->camera.zone, NULL, &exits);
    const pcz_exit *best = NULL;
    double least = INFINITY;
    for (uint32_t i = 0; i < exits->count; i++) {
        const pcz_vec3 offset = vec_sub(exits->exits[i].center, app->camera.eye);
        const double cost =
            vec_length(offset) * (1.05 - vec_dot(vec_unit(offset), vec_unit(app->camera.forward)));
        best = cost < least ? &exits->exits[i] : best;
        least = lesser(least, cost);
    }
    if (!best) {
        viewer_tell(app, "this zone has no door");
        return EXIT_DONE;
    }
    viewer_tell(app, "%s %s", best->openness > 0 ? "shut" : "opened",
                session_portal_name(open, best->portal));
    return session_check(
        open, pcz_portal_set_openness(open->world, best->portal, best->openness > 0 ? 0 : 1));
}

static const char *type_after(const pcz_registry *registry, const char *name) {
    const char *first = NULL;
    bool passed = false;
    const pcz_plugin_info *plugin = NULL;
    for (uint32_t i = 0; (plugin = pcz_registry_plugin(registry, i)); i++) {
        for (uint32_t k = 0; k < plugin->type_count; k++) {
            if (passed) {
                return plugin->types[k]->name;
            }
            first = first ? first : plugin->types[k]->name;
            passed = strcmp(plugin->types[k]->name, name) == 0;
        }
    }
    return first;
}

/* A zone with a surface of its own refuses, and is left as it is. */
static void swap_zone_type(viewer *app) {
    pcz_world *world = app->stage.open.world;
    const uint32_t count = pcz_world_zones(world, NULL, 0);
    pcz_zone *zones = calloc(count, sizeof *zones);
    pcz_zone_desc last;
    if (!zones ||
        pcz_zone_get(world, zones[pcz_world_zones(world, zones, count) - 1], &last) != PCZ_OK) {
        viewer_tell(app, "out of memory");
        free(zones);
        return;
    }
    const char *type = type_after(app->stage.open.registry, last.type);
    uint32_t changed = 0;
    for (uint32_t i = 0; i < count; i++) {
        changed += pcz_zone_set_type(world, zones[i], type, NULL, 0) == PCZ_OK;
    }
    viewer_tell(app, "%u of %u zones are now %s", changed, count, type);
    free(zones);
}

static void toggle(viewer *app, bool *setting, const char *on, const char *off) {
    *setting = !*setting;
    viewer_tell(app, "%s", *setting ? on : off);
}

int keys_handle(viewer *app, SDL_Scancode key) {
    static const uint32_t digit_flags[] = {PCZ_DRAW_PORTALS, PCZ_DRAW_BOUNDS, PCZ_DRAW_CELLS,
                                           PCZ_DRAW_ZONE_TINTS, PCZ_DRAW_NO_SHADOWS};
    switch (key) {
    case SDL_SCANCODE_E:
        return swing_door(app);
    case SDL_SCANCODE_F:
        toggle(app, &app->flying, "flying", "walking");
        break;
    case SDL_SCANCODE_K:
        app->frozen_camera = app->camera;
        toggle(app, &app->frozen, "the culling camera is frozen", "the culling camera follows");
        break;
    case SDL_SCANCODE_O:
        toggle(app, &app->occludes, "occlusion is on", "occlusion is off");
        break;
    case SDL_SCANCODE_P:
        toggle(app, &app->paused, "animations are paused", "animations are playing");
        break;
    case SDL_SCANCODE_T:
        swap_zone_type(app);
        break;
    default:
        app->draw_flags ^=
            key >= SDL_SCANCODE_1 && key <= SDL_SCANCODE_5 ? digit_flags[key - SDL_SCANCODE_1] : 0;
        app->hides_help ^= key == SDL_SCANCODE_H;
        app->wants_screenshot |= key == SDL_SCANCODE_F12;
        app->done |= key == SDL_SCANCODE_ESCAPE;
    }
    return EXIT_DONE;
}

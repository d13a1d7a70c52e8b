#include "cli/camera.h"

#include "cli/command.h"
#include "cli/terminal.h"

#define RADIANS_PER_DEGREE (3.14159265358979323846 / 180)

const option camera_options[] = {
    {"--eye", OPTION_VECTOR, 0, "X,Y,Z", "where the camera is; else the level's first camera"},
    {"--dir", OPTION_VECTOR, 0, "X,Y,Z", "where it looks; needed with --eye"},
    {"--up", OPTION_VECTOR, 0, "X,Y,Z", "+Z for a .proc, else +Y"},
    {"--fov", OPTION_NUMBER, 0, "DEGREES", "the vertical field of view; 60"},
    {"--aspect", OPTION_RATIO, 0, "RATIO", "width over height; 16/9"},
    {"--near", OPTION_NUMBER, 0, "DISTANCE", "leave out what is nearer; 0"},
    {"--far", OPTION_NUMBER, 0, "DISTANCE", "leave out what is further; unlimited"},
    {"--ortho", OPTION_NUMBER, 0, "HEIGHT", "an orthographic view of this height"},
    {"--zone", OPTION_TEXT, 0, "NAME", "the zone that the eye is in; else found from the eye"},
    {0},
};

bool camera_is_given(const arguments *args) {
    bool given = false;
    for (const option *each = camera_options; each->name; each++) {
        given |= arguments_has(args, each->name);
    }
    return given;
}

/* The library takes zero to mean a default, which someone who types it does not mean. */
static int refuse_zeros(const arguments *args) {
    static const char *const lengths[] = {"--fov", "--aspect", "--far", "--ortho"};
    static const char *const directions[] = {"--dir", "--up"};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        if (arguments_number(args, lengths[i], 1) <= 0) {
            return fail("%s must be above zero", lengths[i]);
        }
    }
    for (size_t i = 0; i < sizeof directions / sizeof *directions; i++) {
        const pcz_vec3 direction = arguments_vector(args, directions[i], (pcz_vec3){1, 1, 1});
        if (direction.x == 0 && direction.y == 0 && direction.z == 0) {
            return fail("%s must not be all zero", directions[i]);
        }
    }
    return EXIT_DONE;
}

static int apply_lens(const session *open, pcz_camera *camera) {
    const arguments *args = open->args;
    TRY_EXIT(refuse_zeros(args));
    if (arguments_number(args, "--fov", 0) >= 180) {
        return fail("--fov must be under 180 degrees");
    }
    if (arguments_has(args, "--fov")) {
        camera->fov = arguments_number(args, "--fov", 0) * RADIANS_PER_DEGREE;
        camera->ortho_height = 0;
    }
    camera->up = arguments_vector(args, "--up", camera->up);
    camera->aspect = arguments_number(args, "--aspect", camera->aspect);
    camera->z_near = arguments_number(args, "--near", camera->z_near);
    camera->z_far = arguments_number(args, "--far", camera->z_far);
    camera->ortho_height = arguments_number(args, "--ortho", camera->ortho_height);
    return arguments_has(args, "--zone") ? session_start_zone(open, &camera->zone) : EXIT_DONE;
}

int camera_read_lens(const session *open, pcz_camera *out) {
    *out = (pcz_camera){.up = pcz_level_up(open->level)};
    return apply_lens(open, out);
}

int camera_read(const session *open, pcz_camera *out) {
    const arguments *args = open->args;
    *out = (pcz_camera){.up = pcz_level_up(open->level)};
    if (!arguments_has(args, "--eye")) {
        const pcz_status status = pcz_level_start(open->level, out);
        if (status != PCZ_OK) {
            return fail("no place was found for a camera (%s): give --eye and --dir",
                        pcz_status_text(status));
        }
    } else if (!arguments_has(args, "--dir")) {
        return fail_usage(args->command, "--eye needs --dir X,Y,Z");
    }
    if (arguments_has(args, "--dir")) {
        out->up = pcz_level_up(open->level);
    }
    out->eye = arguments_vector(args, "--eye", out->eye);
    out->forward = arguments_vector(args, "--dir", out->forward);
    return apply_lens(open, out);
}

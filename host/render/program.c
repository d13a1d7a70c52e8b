#include "render/program.h"

#include "base/message.h"

/* Written by embed.py. */
extern const char common_glsl_source[], cut_out_frag_source[], depth_frag_source[];
extern const char overlay_frag_source[], overlay_vert_source[];
extern const char text_frag_source[], text_vert_source[];
extern const char sky_frag_source[], sky_vert_source[];
extern const char surface_frag_source[], surface_vert_source[];

enum { MAX_LOG = 800 };

static pcz_status add_shader(GLuint program, GLenum stage, const char *source, pcz_error *error) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 2, (const char *[]){common_glsl_source, source}, NULL);
    glCompileShader(shader);
    GLint compiled = GL_FALSE;
    char log[MAX_LOG] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled ? PCZ_OK
                    : FAIL(error, PCZ_ERROR_UNSUPPORTED, "the driver refused a shader: %s", log);
}

static pcz_status link_program(const char *vertex, const char *fragment, GLuint *out,
                               pcz_error *error) {
    *out = glCreateProgram();
    TRY(add_shader(*out, GL_VERTEX_SHADER, vertex, error));
    TRY(add_shader(*out, GL_FRAGMENT_SHADER, fragment, error));
    glLinkProgram(*out);
    GLint linked = GL_FALSE;
    char log[MAX_LOG] = "";
    glGetProgramiv(*out, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(*out, sizeof log, NULL, log);
    return linked ? PCZ_OK
                  : FAIL(error, PCZ_ERROR_UNSUPPORTED, "the driver refused a program: %s", log);
}

pcz_status programs_create(programs *out, pcz_error *error) {
    TRY(link_program(surface_vert_source, surface_frag_source, &out->surface, error));
    TRY(link_program(surface_vert_source, depth_frag_source, &out->depth, error));
    TRY(link_program(surface_vert_source, cut_out_frag_source, &out->cut_out, error));
    TRY(link_program(sky_vert_source, sky_frag_source, &out->sky, error));
    TRY(link_program(text_vert_source, text_frag_source, &out->text, error));
    return link_program(overlay_vert_source, overlay_frag_source, &out->overlay, error);
}

void programs_release(programs *all) {
    glDeleteProgram(all->surface);
    glDeleteProgram(all->depth);
    glDeleteProgram(all->cut_out);
    glDeleteProgram(all->sky);
    glDeleteProgram(all->overlay);
    glDeleteProgram(all->text);
    *all = (programs){0};
}

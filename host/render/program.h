/* The shader programs, made from the files in shaders/. */
#ifndef PCZ_RENDER_PROGRAM_H
#define PCZ_RENDER_PROGRAM_H

#include <pcz/base.h>

#include <epoxy/gl.h>

typedef struct programs {
    GLuint surface, depth, cut_out, sky, overlay, text;
} programs;

/* Release `out`, which starts as all zero, whatever the status. */
pcz_status programs_create(programs *out, pcz_error *error);
void programs_release(programs *all);

/* These set a uniform of the program in use. */

static inline void uniform_int(GLuint program, const char *name, GLint value) {
    glUniform1i(glGetUniformLocation(program, name), value);
}

static inline void uniform_float(GLuint program, const char *name, float value) {
    glUniform1f(glGetUniformLocation(program, name), value);
}

static inline void uniform_vec3(GLuint program, const char *name, const float *value) {
    glUniform3fv(glGetUniformLocation(program, name), 1, value);
}

static inline void uniform_vector(GLuint program, const char *name, pcz_vec3 value) {
    glUniform3f(glGetUniformLocation(program, name), (float)value.x, (float)value.y,
                (float)value.z);
}

static inline void uniform_vec4s(GLuint program, const char *name, const float *values,
                                 uint32_t count) {
    glUniform4fv(glGetUniformLocation(program, name), (GLsizei)count, values);
}

static inline void uniform_mat3(GLuint program, const char *name, const float *value) {
    glUniformMatrix3fv(glGetUniformLocation(program, name), 1, GL_FALSE, value);
}

static inline void uniform_mat4(GLuint program, const char *name, const float *value) {
    glUniformMatrix4fv(glGetUniformLocation(program, name), 1, GL_FALSE, value);
}

#endif

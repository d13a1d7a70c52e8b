/* Gives triangles to surface.vert, for shading or for depth alone. */
#include "base/vec3.h"
#include "render/passes.h"
#include "render/pen.h"

/* In metres: how far forward a clip plane is set, to take out the wall that its warp is on. */
#define CLIP_MARGIN 0.002

void place_mesh(const frame *picture, GLuint program, pcz_transform place) {
    mat4 to_eye;
    lens_transform(&picture->lens, &place, to_eye);

    /* The inverse transpose, at a size that neither a tiny nor a huge scale takes out of range. */
    const pcz_vec3 across[3] = {vec_cross(place.y, place.z), vec_cross(place.z, place.x),
                                vec_cross(place.x, place.y)};
    const double size = vec_length(across[0]) + vec_length(across[1]) + vec_length(across[2]);
    const bool mirrored = vec_dot(place.x, across[0]) < 0;
    mat3 normal_to_eye;
    for (int i = 0; i < 3; i++) {
        to_floats(vec_scale(across[i], (mirrored ? -1 : 1) / size), normal_to_eye[i]);
    }
    uniform_mat4(program, "to_eye", to_eye[0]);
    uniform_mat3(program, "normal_to_eye", normal_to_eye[0]);
    glFrontFace(mirrored != picture->lens.mirrored ? GL_CW : GL_CCW);
}

void set_clip_plane(const frame *picture, GLuint program, int index, const pcz_plane *plane) {
    vec4 from_eye = {0, 0, 0, 1};
    if (plane) {
        to_floats(plane->normal, from_eye);
        from_eye[3] = (float)(vec_dot(plane->normal, picture->lens.eye) + plane->offset -
                              CLIP_MARGIN * picture->metre);
    }
    uniform_vec4s(program, index == 0 ? "view_clip" : "echo_clip", from_eye, 1);
}

void draw_polygon(const frame *picture, const pcz_vec3 *corners, uint32_t count) {
    const GLuint program = picture->renderer->programs.depth;
    overlay_vertex vertices[PCZ_MAX_CORNERS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        lens_point(&picture->lens, corners[i], vertices[i].position);
    }
    uniform_mat4(program, "to_eye", GLM_MAT4_IDENTITY[0]);
    set_clip_plane(picture, program, 1, NULL);
    overlay_bind(picture->renderer, vertices, count);
    glDrawArrays(GL_TRIANGLE_FAN, 0, (GLsizei)count);
}

static GLint wrap_mode(pcz_wrap wrap) {
    return wrap == PCZ_WRAP_CLAMP    ? GL_CLAMP_TO_EDGE
           : wrap == PCZ_WRAP_MIRROR ? GL_MIRRORED_REPEAT
                                     : GL_REPEAT;
}

void bind_texture(const pcz_material *material, GLuint texture) {
    glBindTexture(GL_TEXTURE_2D, texture);
    if (texture) {
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap_mode(material->wrap_u));
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap_mode(material->wrap_v));
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
                        material->flags & PCZ_MATERIAL_NEAREST ? GL_NEAREST : GL_LINEAR);
    }
}

void send_base_color(GLuint program, const pcz_material *material, const gpu_surface *gpu) {
    uniform_vec4s(program, "base_color", gpu->look.color, 1);
    uniform_float(program, "alpha_cutoff",
                  material->alpha_mode == PCZ_ALPHA_MASK ? material->alpha_cutoff : -1);
    uniform_int(program, "has_image", gpu->texture != 0);
    bind_texture(material, gpu->texture);
}

void draw_triangles(const pcz_surface *surface, const gpu_surface *gpu) {
    glBindVertexArray(gpu->vertex_array);
    /* What the attributes that a surface lacks read as. */
    glVertexAttrib3f(ATTRIBUTE_NORMAL, 0, 0, 0);
    glVertexAttrib2f(ATTRIBUTE_UV, 0, 0);
    glVertexAttrib4f(ATTRIBUTE_COLOR, 1, 1, 1, 1);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer
    const void *first = (const void *)(gpu->first_triangle * sizeof(GLuint[3]));
    glDrawElements(GL_TRIANGLES, (GLsizei)(3 * surface->triangle_count), GL_UNSIGNED_INT, first);
}

/* The steps of one picture. False means that memory ran out. */
#ifndef PCZ_RENDER_PASSES_H
#define PCZ_RENDER_PASSES_H

#include "render/frame.h"

/* views.c: the top view, and within it each child in the outline of its warp. */
pcz_status draw_views(frame *picture);

/* drawables.c: the first two append what has a mesh, and upload what is new. The third lists a
 * view's, nearest first, in the renderer's drawables. */
bool add_drawable(const frame *picture, pcz_node node, const pcz_echo *echo, drawables *out);
bool add_drawables(const frame *picture, const pcz_visible *visible, drawables *out);
bool gather_drawables(const frame *picture);

/* objects.c */
bool draw_opaque_objects(const frame *picture, const pcz_chunks *chunks);
bool draw_blended_objects(const frame *picture);

/* shapes.c: the first also sets which way the mesh's fronts wind. */
void place_mesh(const frame *picture, GLuint program, pcz_transform place);
void draw_triangles(const pcz_surface *surface, const gpu_surface *gpu);

/* The first is for the active unit. The second sets all that a cut-out needs, in either program. */
void bind_texture(const pcz_material *material, GLuint texture);
void send_base_color(GLuint program, const pcz_material *material, const gpu_surface *gpu);

/* Sets one of the surface shader's two clip planes; null lets all through. */
void set_clip_plane(const frame *picture, GLuint program, int index, const pcz_plane *plane);

/* Gives the depth program in use a convex polygon of the world. */
void draw_polygon(const frame *picture, const pcz_vec3 *corners, uint32_t count);

void draw_sky(const frame *picture);

/* overlay.c: what the flags ask to be drawn over the picture. */
bool draw_overlay(const frame *picture);

#endif

/* Meshes for the tests of occlusion, and a way to turn and move a whole scene. */
#ifndef TESTS_OCCLUSION_PROPS_H
#define TESTS_OCCLUSION_PROPS_H

#include "support/random.h"
#include "support/scenes.h"

enum { MOST_TRIANGLES = 4096 };

/* Each triangle has corners of its own, so that all of it has to be welded. */
typedef struct soup {
    float corners[MOST_TRIANGLES][3][3];
    uint32_t count;
    bool two_sided;
} soup;

void soup_add_triangle(soup *mesh, pcz_vec3 a, pcz_vec3 b, pcz_vec3 c);
void soup_add_quad(soup *mesh, pcz_vec3 a, pcz_vec3 b, pcz_vec3 c, pcz_vec3 d);
void soup_add_box(soup *mesh, pcz_box box);
pcz_vec3 soup_corner(const soup *mesh, uint32_t triangle, uint32_t corner);

pcz_blocker add_blocker(fixture *f, const soup *mesh);

/* A node that has the mesh's bounds, and is the only owner of its blocker. */
pcz_node add_solid(fixture *f, const soup *mesh, pcz_node_desc desc);

/* Where a scene stands. All zero is at the origin. */
typedef struct site {
    pcz_quat turn;
    pcz_vec3 shift;
} site;

enum { SITE_COUNT = 6 };

/* The first is at the origin, and the last is a thousand kilometres from it. */
site site_number(uint32_t number);

pcz_vec3 site_point(const site *place, pcz_vec3 point);
pcz_node_desc site_node(const site *place, pcz_vec3 position);
pcz_camera site_camera(const site *place, pcz_vec3 eye, pcz_vec3 forward);

/* From y = -20 to 20, facing +Z. */
pcz_node site_wall(fixture *f, const site *place, double z, double left, double right,
                   bool two_sided);
pcz_node site_cube(fixture *f, const site *place, pcz_vec3 position);

const pcz_visible *cull_occluded(fixture *f, pcz_view_desc desc);
const pcz_explanation *explain(fixture *f, pcz_node node);

#endif

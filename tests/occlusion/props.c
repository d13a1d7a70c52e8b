#include "props.h"

void soup_add_triangle(soup *mesh, pcz_vec3 a, pcz_vec3 b, pcz_vec3 c) {
    const pcz_vec3 corners[] = {a, b, c};
    assert_true(mesh->count < MOST_TRIANGLES);
    for (uint32_t i = 0; i < 9; i++) {
        mesh->corners[mesh->count][i / 3][i % 3] = (float)v3_get(corners[i / 3], i % 3);
    }
    mesh->count++;
}

void soup_add_quad(soup *mesh, pcz_vec3 a, pcz_vec3 b, pcz_vec3 c, pcz_vec3 d) {
    soup_add_triangle(mesh, a, b, c);
    soup_add_triangle(mesh, a, c, d);
}

void soup_add_box(soup *mesh, pcz_box box) {
    static const int sides[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    pcz_vec3 at[8];
    for (int i = 0; i < 8; i++) {
        at[i] = v3((i & 1 ? box.max : box.min).x, (i & 2 ? box.max : box.min).y,
                   (i & 4 ? box.max : box.min).z);
    }
    for (int i = 0; i < 6; i++) {
        soup_add_quad(mesh, at[sides[i][0]], at[sides[i][1]], at[sides[i][2]], at[sides[i][3]]);
    }
}

pcz_vec3 soup_corner(const soup *mesh, uint32_t triangle, uint32_t corner) {
    const float *at = mesh->corners[triangle][corner];
    return v3(at[0], at[1], at[2]);
}

pcz_blocker add_blocker(fixture *f, const soup *mesh) {
    static uint32_t indices[3 * MOST_TRIANGLES];
    for (uint32_t i = 0; i < 3 * mesh->count; i++) {
        indices[i] = i;
    }
    const pcz_blocker_desc desc = {.positions = (const float *)mesh->corners,
                                   .vertex_count = 3 * mesh->count,
                                   .indices = indices,
                                   .triangle_count = mesh->count,
                                   .two_sided_count = mesh->two_sided ? mesh->count : 0};
    pcz_blocker blocker;
    assert_ok(f, pcz_blocker_create(f->world, &desc, &blocker));
    return blocker;
}

pcz_node add_solid(fixture *f, const soup *mesh, pcz_node_desc desc) {
    pcz_box *box = &desc.bounds;
    box->min = box->max = soup_corner(mesh, 0, 0);
    for (uint32_t i = 0; i < 3 * mesh->count; i++) {
        const pcz_vec3 at = soup_corner(mesh, i / 3, i % 3);
        box->min = v3(fmin(box->min.x, at.x), fmin(box->min.y, at.y), fmin(box->min.z, at.z));
        box->max = v3(fmax(box->max.x, at.x), fmax(box->max.y, at.y), fmax(box->max.z, at.z));
    }
    const pcz_node node = add_node(f, desc);
    const pcz_blocker blocker = add_blocker(f, mesh);
    assert_ok(f, pcz_node_set_blocker(f->world, node, blocker));
    assert_ok(f, pcz_blocker_release(f->world, blocker));
    return node;
}

site site_number(uint32_t number) {
    rng random = {number};
    const double distance = number + 1 == SITE_COUNT ? 1e6 : 100;
    return number == 0 ? (site){0}
                       : (site){rng_rotation(&random), v3_scale(rng_direction(&random), distance)};
}

pcz_vec3 site_point(const site *place, pcz_vec3 point) {
    return v3_add(place->shift, v3_turn(place->turn, point));
}

pcz_node_desc site_node(const site *place, pcz_vec3 position) {
    return (pcz_node_desc){.position = site_point(place, position), .rotation = place->turn};
}

pcz_camera site_camera(const site *place, pcz_vec3 eye, pcz_vec3 forward) {
    pcz_camera camera =
        square_camera(NO_ZONE, site_point(place, eye), v3_turn(place->turn, forward));
    camera.up = v3_turn(place->turn, v3(0, 1, 0));
    return camera;
}

pcz_node site_wall(fixture *f, const site *place, double z, double left, double right,
                   bool two_sided) {
    static soup mesh;
    mesh.count = 0;
    mesh.two_sided = two_sided;
    soup_add_quad(&mesh, v3(left, -20, 0), v3(right, -20, 0), v3(right, 20, 0), v3(left, 20, 0));
    return add_solid(f, &mesh, site_node(place, v3(0, 0, z)));
}

pcz_node site_cube(fixture *f, const site *place, pcz_vec3 position) {
    pcz_node_desc desc = site_node(place, position);
    desc.bounds = cube_of(0.1);
    return add_node(f, desc);
}

const pcz_visible *cull_occluded(fixture *f, pcz_view_desc desc) {
    desc.flags |= PCZ_VIEW_OCCLUSION;
    return cull(f, desc);
}

const pcz_explanation *explain(fixture *f, pcz_node node) {
    const pcz_explanation *why = NULL;
    assert_ok(f, pcz_view_explain(f->view, f->world, node, &why));
    return why;
}

#include "zoning/building.h"

#include "geom/polygon.h"
#include "support/fixture.h"
#include "support/random.h"

#include <stdio.h>
#include <stdlib.h>

#define DONE(call) assert_int_equal(call, PCZ_OK)
#define HALF_WALL 0.1
#define STOREY 3.0

enum { MOST_QUADS = 16384, CRATES = 4 };

typedef struct mason {
    building *made;
    building_desc desc;
    rng random;
    float (*corners)[3];
    uint32_t *indices;
    uint32_t quad_count;
} mason;

static double *axis_of(pcz_vec3 *v, int axis) {
    return axis == 0 ? &v->x : axis == 1 ? &v->y : &v->z;
}

static pcz_box with_range(pcz_box box, int axis, double low, double high) {
    *axis_of(&box.min, axis) = low;
    *axis_of(&box.max, axis) = high;
    return box;
}

/* It faces up the axis if `high`. */
static void face_corners(pcz_box box, int axis, bool high, pcz_vec3 out[4]) {
    const int u = 1 << (axis + 1) % 3, v = 1 << (axis + 2) % 3, own = high << axis;
    const int order[4] = {own, own | (high ? u : v), own | u | v, own | (high ? v : u)};
    for (int i = 0; i < 4; i++) {
        out[i] = box_corner(&box, order[i]);
    }
}

static void add_box(mason *m, pcz_box box) {
    const pcz_vec3 size = vec_sub(box.max, box.min);
    for (int face = 0; face < 6; face++) {
        const int axis = face / 2;
        if (vec_axis(size, (axis + 1) % 3) <= 0 || vec_axis(size, (axis + 2) % 3) <= 0 ||
            (vec_axis(size, axis) <= 0 && face % 2)) {
            continue;
        }
        pcz_vec3 corners[4];
        face_corners(box, axis, face % 2, corners);
        assert_true(m->quad_count < MOST_QUADS);
        for (uint32_t i = 0; i < 12; i++) {
            m->corners[4 * m->quad_count + i / 3][i % 3] = (float)vec_axis(corners[i / 3], i % 3);
        }
        for (uint32_t i = 0; i < 6; i++) {
            m->indices[6 * m->quad_count + i] =
                4 * m->quad_count + (uint32_t[]){0, 1, 2, 0, 2, 3}[i];
        }
        m->quad_count++;
    }
}

static const pcz_mesh *finish_mesh(mason *m, const char *name, bool double_sided) {
    const pcz_material material = {
        .name = name, .color = {1, 1, 1, 1}, .double_sided = double_sided};
    const pcz_surface surface = {.positions = *m->corners,
                                 .indices = m->indices,
                                 .vertex_count = 4 * m->quad_count,
                                 .triangle_count = 2 * m->quad_count,
                                 .material = &material};
    const pcz_mesh *mesh = NULL;
    DONE(pcz_level_add_mesh(m->made->open.level, name, &surface, 1, &mesh));
    m->quad_count = 0;
    return mesh;
}

static void add_gap(mason *m, uint32_t room, int axis, bool high, uint32_t other) {
    const pcz_box own = m->made->rooms[room];
    const double at = vec_axis(high ? own.max : own.min, axis);
    pcz_box box = with_range(own, axis, at, at);
    const bool is_window = other == NO_ROOM && m->made->gap_count > 0;
    for (int side = 0; side < 3; side += 2) {
        const double width = axis == 1          ? 1.4
                             : !is_window       ? 1
                             : m->desc.slit > 0 ? m->desc.slit
                                                : 1.3;
        const double low = rng_between(&m->random, vec_axis(own.min, side) + 0.5,
                                       vec_axis(own.max, side) - 0.5 - width);
        box = side == axis ? box : with_range(box, side, low, low + width);
    }
    if (axis != 1) {
        const double floor = own.min.y + (m->desc.thin_walls ? 0 : HALF_WALL);
        box = with_range(box, 1, floor + (is_window ? 0.9 : 0), floor + 2.1);
    }
    m->made->gaps[m->made->gap_count++] =
        (aperture){{high ? room : other, high ? other : room}, axis, box};
}

/* Every room has a door to the one before it in x or in z, so all are joined. */
static void lay_out(mason *m) {
    const building_desc *desc = &m->desc;
    double xs[MOST_ROOMS + 1] = {0}, zs[MOST_ROOMS + 1] = {0};
    for (uint32_t i = 0; i < MOST_ROOMS; i++) {
        xs[i + 1] = xs[i] + rng_between(&m->random, 3, 7);
        zs[i + 1] = zs[i] + rng_between(&m->random, 3, 7);
    }
    const uint32_t per_storey = desc->columns * desc->rows;
    m->made->room_count = per_storey * desc->storeys;
    for (uint32_t i = 0; i < m->made->room_count; i++) {
        const uint32_t x = i % desc->columns, z = i % per_storey / desc->columns,
                       y = i / per_storey;
        m->made->rooms[i] =
            (pcz_box){{xs[x], STOREY * y, zs[z]}, {xs[x + 1], STOREY * (y + 1), zs[z + 1]}};
        const bool by_x = x > 0 && (z == 0 || rng_chance(&m->random, 0.5));
        if (x == 0 ? i == 0 || rng_chance(&m->random, 0.6) : by_x || rng_chance(&m->random, 0.3)) {
            add_gap(m, i, 0, false, x ? i - 1 : NO_ROOM);
        }
        if (z == 0 ? rng_chance(&m->random, 0.6) : !by_x) {
            add_gap(m, i, 2, false, z ? i - desc->columns : NO_ROOM);
        }
        if (y > 0 && i % per_storey == 0) {
            add_gap(m, i, 1, false, i - per_storey);
        }
    }
}

static void add_wall(mason *m, uint32_t room, int axis, bool high) {
    const building *made = m->made;
    const pcz_box own = made->rooms[room];
    const double at = vec_axis(high ? own.max : own.min, axis),
                 depth = m->desc.thin_walls ? 0 : HALF_WALL;
    pcz_box slab = with_range(own, axis, high ? at - depth : at, high ? at : at + depth);
    for (const aperture *each = made->gaps; each < made->gaps + made->gap_count; each++) {
        if (each->axis != axis || each->rooms[!high] != room) {
            continue;
        }
        for (int side = (axis + 1) % 3; side != axis; side = (side + 1) % 3) {
            const double low = vec_axis(each->box.min, side), top = vec_axis(each->box.max, side);
            if (low > vec_axis(slab.min, side)) {
                add_box(m, with_range(slab, side, vec_axis(slab.min, side), low));
            }
            add_box(m, with_range(slab, side, top, vec_axis(slab.max, side)));
            slab = with_range(slab, side, low, top);
        }
        return;
    }
    add_box(m, slab);
}

static void add_object(mason *m, const char *kind, uint32_t number, const pcz_mesh *mesh,
                       pcz_node_desc desc) {
    char name[32];
    snprintf(name, sizeof name, "%s %u", kind, number);
    desc.tracking_point = box_center(&mesh->bounds);
    DONE(pcz_level_add_node(m->made->open.level, name, mesh, &desc, NULL));
}

static pcz_zone zone_of(const mason *m, uint32_t room) {
    pcz_world *world = m->made->open.world;
    pcz_zone zone = pcz_world_default_zone(world);
    char name[32];
    snprintf(name, sizeof name, "room %u", room);
    const pcz_zone_desc desc = {
        .name = name, .volume = {.kind = PCZ_VOLUME_BOX, .box = m->made->rooms[room % MOST_ROOMS]}};
    if (room < m->desc.authored_rooms && room != NO_ROOM &&
        pcz_zone_find(world, name, &zone) != PCZ_OK) {
        DONE(pcz_zone_create(world, &desc, &zone));
    }
    return zone;
}

static void build_room(mason *m, uint32_t room) {
    const pcz_box own = m->made->rooms[room];
    const bool is_top = own.max.y >= STOREY * m->desc.storeys;
    for (int face = 0; face < 6; face++) {
        if (face != 3 || !is_top || !m->desc.roofless) {
            add_wall(m, room, face / 2, face % 2);
        }
    }
    if (!m->desc.one_mesh || room + 1 == m->made->room_count) {
        const bool faces_out = room < m->desc.authored_rooms &&
                               (is_top || room % m->desc.columns % (m->desc.columns - 1) == 0 ||
                                room / m->desc.columns % m->desc.rows % (m->desc.rows - 1) == 0);
        add_object(m, "walls", room, finish_mesh(m, "plaster", m->desc.thin_walls),
                   (pcz_node_desc){.zone = zone_of(m, room),
                                   .flags = faces_out ? PCZ_NODE_OUTER_WALL : 0});
    }
}

static void furnish(mason *m) {
    for (int i = 0; i < 8; i++) {
        add_box(m, box_around(box_corner(&(pcz_box){{-0.15, 0.2, -0.15}, {0.15, 0.5, 0.15}}, i),
                              vec_splat(0.1)));
    }
    const pcz_mesh *crate = finish_mesh(m, "wood", false);
    for (uint32_t i = 0; i < CRATES * m->made->room_count; i++) {
        const pcz_box own = m->made->rooms[i / CRATES];
        pcz_vec3 at = rng_in_box(&m->random, box_grown(own, -0.6));
        at.y = own.min.y + 0.01;
        add_object(m, "crate", i, crate,
                   (pcz_node_desc){.zone = zone_of(m, i / CRATES), .position = at});
    }
}

static void hang_portals(mason *m) {
    for (uint32_t i = 0; i < m->made->gap_count; i++) {
        const aperture *each = &m->made->gaps[i];
        pcz_vec3 corners[4];
        face_corners(each->box, each->axis, true, corners);
        const pcz_portal_desc desc = {.zone = zone_of(m, each->rooms[1]),
                                      .target = zone_of(m, each->rooms[0]),
                                      .shape = {.corners = corners, .corner_count = 4}};
        if (desc.zone.bits != desc.target.bits && i + 1 != m->desc.forgotten_gap) {
            DONE(pcz_portal_create(m->made->open.world, &desc, NULL));
        }
    }
}

/* One in five looks in at a gap from outside or next door. */
static void choose_views(mason *m) {
    building *made = m->made;
    for (uint32_t i = 0; i < 100; i++) {
        const pcz_box own = made->rooms[i % made->room_count];
        pcz_camera camera = {.eye = rng_in_box(&m->random, box_grown(own, -0.7)),
                             .forward = rng_direction(&m->random),
                             .up = {0, 1, 0}};
        camera.forward.y /= 4;
        const aperture *through = &made->gaps[rng_below(&m->random, made->gap_count)];
        if (i % 5 == 0 && through->axis != 1) {
            camera.eye = box_center(&through->box);
            *axis_of(&camera.eye, through->axis) -= m->desc.slit > 0 ? 0.15 : 1.5;
            camera.forward = vec_sub(box_center(&through->box), camera.eye);
        }
        camera.forward = vec_unit(camera.forward);
        made->views.cameras[made->views.count++] = camera;
    }
}

void building_raise(building *out, building_desc desc, const pcz_allocator *allocator) {
    *out = (building){.open = trial_open(NULL, allocator)};
    mason m = {out,
               desc,
               {desc.seed},
               calloc(4 * MOST_QUADS, sizeof *m.corners),
               calloc(6 * MOST_QUADS, sizeof *m.indices),
               0};
    assert_true(m.corners && m.indices);
    lay_out(&m);
    for (uint32_t i = 0; i < out->room_count; i++) {
        build_room(&m, i);
    }
    furnish(&m);
    hang_portals(&m);
    choose_views(&m);
    free(m.corners);
    free(m.indices);
    pcz_world *world = out->open.world;
    DONE(pcz_zone_set_flags(world, pcz_world_default_zone(world), PCZ_ZONE_SKY));
    DONE(pcz_world_update(world, NULL));
}

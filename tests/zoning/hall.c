#include "zoning/hall.h"

#include "base/box.h"

typedef struct mason {
    pcz_triangle *out;
    uint32_t count;
    double metre;
} mason;

static void add_box(mason *m, pcz_vec3 min, pcz_vec3 max) {
    const pcz_box box = {vec_scale(min, m->metre), vec_scale(max, m->metre)};
    for (int face = 0; face < 6; face++) {
        const int axis = face / 2, own = (face % 2) << axis;
        const int u = 1 << (axis + 2 - face % 2) % 3, v = 1 << (axis + 1 + face % 2) % 3;
        const pcz_vec3 first = box_corner(&box, own), far = box_corner(&box, own | u | v);
        m->out[m->count++] = (pcz_triangle){{first, box_corner(&box, own | u), far}, 0};
        m->out[m->count++] = (pcz_triangle){{first, far, box_corner(&box, own | v)}, 0};
    }
}

/* With an opening in its middle, unless `height` is zero. */
static void add_wall(mason *m, pcz_vec3 min, pcz_vec3 max, double width, double height) {
    if (height == 0) {
        add_box(m, min, max);
        return;
    }
    const bool along_x = max.x - min.x > max.z - min.z;
    const double middle = along_x ? (min.x + max.x) / 2 : (min.z + max.z) / 2;
    pcz_vec3 low = min, high = max;
    *(along_x ? &high.x : &high.z) = middle - width / 2;
    add_box(m, min, high);
    *(along_x ? &low.x : &low.z) = middle + width / 2;
    add_box(m, low, max);
    add_box(m, along_x ? (pcz_vec3){high.x, height, min.z} : (pcz_vec3){min.x, height, high.z},
            along_x ? (pcz_vec3){low.x, max.y, max.z} : (pcz_vec3){max.x, max.y, low.z});
}

uint32_t hall_raise(hall_desc desc, double metre, pcz_triangle out[MOST_HALL_TRIANGLES]) {
    mason m = {out, 0, metre};
    const double x = desc.size.x, y = desc.size.y, z = desc.size.z, t = desc.wall;
    add_box(&m, (pcz_vec3){-t, -t, -t}, (pcz_vec3){x + t, 0, z + t});
    add_box(&m, (pcz_vec3){-t, y, -t}, (pcz_vec3){x + t, y + t, z + t});
    add_wall(&m, (pcz_vec3){-t, 0, 0}, (pcz_vec3){0, y, z}, desc.door / 2, desc.door);
    add_wall(&m, (pcz_vec3){x, 0, 0}, (pcz_vec3){x + t, y, z}, desc.door / 2, desc.door);
    add_wall(&m, (pcz_vec3){-t, 0, -t}, (pcz_vec3){x + t, y, 0}, 2 * desc.gate, desc.gate);
    add_wall(&m, (pcz_vec3){-t, 0, z}, (pcz_vec3){x + t, y, z + t}, 0, 0);
    for (uint32_t i = 0; i < 2 * desc.bays; i++) {
        const uint32_t bay = i / 2;
        const pcz_vec3 foot = {x * (bay + 0.5) / desc.bays, 0, z * (i % 2 ? 0.2 : 0.8)};
        add_box(&m, foot, vec_add(foot, (pcz_vec3){y / 25, y, y / 25}));
    }
    for (uint32_t i = 0; desc.furniture > 0 && i < 24; i++) {
        const uint32_t row = i / 3;
        const pcz_vec3 foot = {x * (row + 1) / 10, 0, z * (0.3 + 0.15 * (i % 3))};
        add_box(&m, foot, vec_add(foot, (pcz_vec3){0.8, desc.furniture, 1.6}));
    }
    return m.count;
}

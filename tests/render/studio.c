#include "render/studio.h"

#include <stdio.h>
#include <unistd.h>

const pcz_text_desc caption = {.text = "pcz", .width = SIDE, .height = SIDE, .y = -1};

static pcz_node add_square(studio *s, const char *name, pcz_vec3 position,
                           const pcz_material *material) {
    static const float corners[] = {1, 1, 0, 3, 1, 0, 3, 3, 0, 1, 3, 0};
    static const float uvs[] = {0, 1, 1, 1, 1, 0, 0, 0};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    const pcz_surface surface = {.positions = corners,
                                 .uvs = uvs,
                                 .indices = indices,
                                 .vertex_count = 4,
                                 .triangle_count = 2,
                                 .material = material};
    const pcz_mesh *mesh = NULL;
    pcz_node node;
    assert_ok(s->f, pcz_level_add_mesh(s->level, name, &surface, 1, &mesh));
    assert_ok(s->f, pcz_level_add_node(s->level, name, mesh, &(pcz_node_desc){.position = position},
                                       &node));
    return node;
}

pcz_node add_poster(studio *s, const char *name, pcz_vec3 position) {
    return add_square(s, name, position,
                      &(pcz_material){.name = "red", .color = {1, 0, 0, 1}, .roughness = 1});
}

static studio open_with_samples(fixture *f, pcz_vec3 origin, uint32_t samples) {
    studio s = {.f = f};
    const pcz_offscreen_desc desc = {.width = SIDE, .height = SIDE, .samples = samples};
    assert_ok(f, pcz_level_create(f->world, NULL, &s.level));
    assert_ok(f, pcz_zone_set_flags(f->world, outdoors(f), 0));
    assert_ok(f, pcz_offscreen_create(&desc, &s.target, NULL));
    assert_ok(f, pcz_renderer_create(s.level, &s.renderer, NULL));
    s.poster = add_poster(&s, "poster", origin);
    update(f);
    return s;
}

studio open_studio(fixture *f, pcz_vec3 origin) {
    return open_with_samples(f, origin, 1);
}

void close_studio(studio *s) {
    pcz_renderer_destroy(s->renderer);
    pcz_offscreen_destroy(s->target);
    pcz_level_destroy(s->level);
}

pcz_camera from_five(pcz_vec3 origin) {
    return square_camera(NO_ZONE, v3_add(origin, v3(0, 0, 5)), AHEAD);
}

pcz_draw_desc shot(studio *s, pcz_camera camera) {
    const pcz_visible *visible = cull(s->f, (pcz_view_desc){.camera = camera});
    return (pcz_draw_desc){.camera = camera, .visible = visible, .width = SIDE, .height = SIDE};
}

/* Reads a small file, and removes it. */
static size_t consume_file(const char *path, uint8_t *bytes, size_t capacity) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const size_t size = fread(bytes, 1, capacity, file);
    fclose(file);
    remove(path);
    return size;
}

static void add_stained_glass(studio *s, pcz_vec3 position) {
    static const uint8_t pixels[] = {255, 0,   0, 255, 0, 255, 0,   128, 0,   0, 255, 255,
                                     255, 255, 0, 255, 0, 255, 255, 128, 255, 0, 255, 255};
    char path[sizeof BUILD_FOLDER + 32];
    snprintf(path, sizeof path, BUILD_FOLDER "/glass-%d.png", (int)getpid());
    assert_ok(s->f, pcz_png_write(path, pixels, 3, 2, NULL));
    uint8_t bytes[256];
    const pcz_image image = {
        .name = "glass", .bytes = bytes, .byte_count = consume_file(path, bytes, sizeof bytes)};
    add_square(s, "glass", position,
               &(pcz_material){.name = "glass",
                               .color = {1, 1, 1, 1},
                               .alpha_mode = PCZ_ALPHA_BLEND,
                               .image = &image});
}

static void add_ground(fixture *f) {
    static const float heights[] = {-3, -2, -3, -2};
    const pcz_option options[] = {
        {"heights", PCZ_OPTION_BYTES, .bytes = heights, .byte_count = sizeof heights},
        {"format", PCZ_OPTION_STRING, .string = "f32"},
        {"columns", PCZ_OPTION_INTEGER, .integer = 2},
        {"rows", PCZ_OPTION_INTEGER, .integer = 2},
    };
    assert_ok(f, pcz_zone_set_type(f->world, outdoors(f), "terrain", options, COUNT_OF(options)));
}

studio open_busy_studio(fixture *f) {
    add_ground(f);
    const pcz_zone hut =
        add_zone(f, (pcz_zone_desc){.volume = {.kind = PCZ_VOLUME_BOX,
                                               .box = box_round(v3(0, 0, -3), v3(2, 2, 2))},
                                    .air = {.fog_color = v3(0, 1, 0), .fog_density = 0.2}});
    add_door(f, outdoors(f), hut, doorway_at(-1, -1, 0));
    const pcz_portal shut = add_door(f, outdoors(f), hut, doorway_at(-1, 0, 1));
    assert_ok(f, pcz_portal_set_openness(f->world, shut, 0));
    const doorway glass = doorway_at(-1, -5, -2);
    add_portal(f, (pcz_portal_desc){.zone = outdoors(f),
                                    .shape = doorway_shape(&glass),
                                    .flags = PCZ_PORTAL_MIRROR});
    studio s = open_with_samples(f, v3(0, 0, 0), 4);
    assert_ok(f, pcz_zone_set_flags(f->world, outdoors(f), PCZ_ZONE_SKY));
    add_poster(&s, "indoors", v3(-2, -2, -4));
    add_stained_glass(&s, v3(-2, 0, 1));
    const pcz_node lamp = add_node(f, (pcz_node_desc){.position = v3(0, 1, 3)});
    add_light(f, (pcz_light_desc){.node = lamp});
    add_light(f, (pcz_light_desc){.node = lamp, .kind = PCZ_LIGHT_SUN});
    update(f);
    return s;
}

pcz_draw_desc busy_shot(studio *s) {
    pcz_draw_desc desc = shot(s, from_five(v3(0, 0, 0)));
    desc.flags = PCZ_DRAW_PORTALS | PCZ_DRAW_BOUNDS | PCZ_DRAW_CELLS;
    assert_ok(s->f, pcz_view_chunks(s->f->view, s->f->world, NULL, &desc.chunks));
    assert_true(desc.chunks->count > 0 && desc.visible->child_count > 0);
    assert_true(desc.visible->object_count == 3 && desc.visible->sky);
    return desc;
}

void take(studio *s, const pcz_draw_desc *desc, uint8_t *rgba) {
    assert_ok(s->f, pcz_renderer_draw(s->renderer, desc));
    assert_ok(s->f, pcz_offscreen_read(s->target, rgba, NULL));
}

void take_with_text(studio *s, const pcz_draw_desc *desc, uint8_t *rgba) {
    assert_ok(s->f, pcz_renderer_draw(s->renderer, desc));
    assert_ok(s->f, pcz_renderer_text(s->renderer, &caption));
    assert_ok(s->f, pcz_offscreen_read(s->target, rgba, NULL));
}

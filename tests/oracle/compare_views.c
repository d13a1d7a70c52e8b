#include "stage.h"

enum { RAYS_PER_EYE = 300 };

static const double SCREEN_SLACK = 1e-5;

static pcz_box box_of_rect(pcz_rect rect) {
    return (pcz_box){{rect.min_x, rect.min_y, 0}, {rect.max_x, rect.max_y, 0}};
}

static double screen_area(pcz_box box) {
    return (box.max.x - box.min.x) * (box.max.y - box.min.y);
}

static bool rect_holds(pcz_box rect, pcz_box seen) {
    return seen.min.x >= rect.min.x - SCREEN_SLACK && seen.max.x <= rect.max.x + SCREEN_SLACK &&
           seen.min.y >= rect.min.y - SCREEN_SLACK && seen.max.y <= rect.max.y + SCREEN_SLACK;
}

static void read_answer(const stage *s, const pcz_visible *visible, sighting *answer) {
    sighting_clear(answer);
    for (uint32_t i = 0; i < visible->object_count; i++) {
        const uint32_t node = stage_node_index(s, visible->objects[i].node, visible->objects[i].id);
        assert_false(answer->nodes[node]);
        answer->nodes[node] = true;
    }
    bool sky = false;
    for (uint32_t i = 0; i < visible->zone_count; i++) {
        const uint32_t zone = stage_zone_index(s, visible->zones[i].zone);
        if (visible->zones[i].zone.bits != s->m->zones[zone].handle.bits) {
            continue; /* the default zone, beyond a carried yard */
        }
        assert_false(answer->zones.has[zone]);
        answer->zones.has[zone] = true;
        answer->screen[zone] = box_of_rect(visible->zones[i].scissor);
        if (s->m->zones[zone].sky) {
            sky = true;
            assert_true(rect_holds(box_of_rect(visible->sky_scissor), answer->screen[zone]));
        }
    }
    assert_int_equal(visible->sky, sky);
}

static void expect_all_of(const stage *s, const sighting *answer, const sighting *seen,
                          const char *method) {
    const unsigned long view = (unsigned long)s->sum.views;
    for (uint32_t i = 0; i < s->m->zone_count; i++) {
        if (seen->zones.has[i] && !answer->zones.has[i]) {
            fail_msg("view %lu misses zone %u, which %s reach", view, i, method);
        }
    }
    for (uint32_t i = 0; i < s->m->node_count; i++) {
        if (seen->nodes[i] && !answer->nodes[i]) {
            fail_msg("view %lu misses node %u of zone %u, which %s reach", view, i,
                     s->m->nodes[i].home, method);
        }
    }
}

static uint32_t count_true(const bool *flags, uint32_t count) {
    uint32_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += flags[i];
    }
    return total;
}

void compare_with_rays(stage *s, const pcz_visible *visible, const lens *eyes, uint32_t eye_count) {
    sighting answer;
    sighting seen;
    read_answer(s, visible, &answer);
    sighting_clear(&seen);
    for (uint32_t i = 0; i < eye_count; i++) {
        see_by_rays(s->m, &eyes[i], RAYS_PER_EYE, &s->random, &seen);
    }
    s->sum.views++;
    expect_all_of(s, &answer, &seen, "rays");
    for (uint32_t i = 0; i < s->m->zone_count; i++) {
        if (seen.zones.has[i] && !rect_holds(answer.screen[i], seen.screen[i])) {
            fail_msg("view %lu sees zone %u outside its scissor", (unsigned long)s->sum.views, i);
        }
    }
    s->sum.objects_by_rays += count_true(seen.nodes, s->m->node_count);
}

static void tally_exact_view(stage *s, const sighting *answer, const sighting *allowed) {
    s->sum.exact_views++;
    s->sum.objects += count_true(answer->nodes, s->m->node_count);
    s->sum.objects_allowed += count_true(allowed->nodes, s->m->node_count);
    s->sum.zones += count_true(answer->zones.has, s->m->zone_count);
    s->sum.zones_allowed += count_true(allowed->zones.has, s->m->zone_count);
    for (uint32_t i = 0; i < s->m->zone_count; i++) {
        s->sum.scissor_area += answer->zones.has[i] ? screen_area(answer->screen[i]) : 0;
        s->sum.scissor_area_allowed += allowed->zones.has[i] ? screen_area(allowed->screen[i]) : 0;
    }
}

void compare_with_beams(stage *s, const pcz_visible *visible, const lens *eyes,
                        uint32_t eye_count) {
    sighting answer;
    sighting least;
    sighting most;
    read_answer(s, visible, &answer);
    sighting_clear(&least);
    sighting_clear(&most);
    for (uint32_t i = 0; i < eye_count; i++) {
        see_by_beams(s->m, &eyes[i], -s->m->margin, &least);
        see_by_beams(s->m, &eyes[i], s->m->margin, &most);
    }
    expect_all_of(s, &answer, &least, "beams");
    if (visible->exact) {
        tally_exact_view(s, &answer, &most);
    }
}

void compare_view(stage *s, const lens *view) {
    const pcz_view_desc desc = {
        .camera = stage_camera(s, view), .mask = view->mask, .order = rng_below(&s->random, 4)};
    const pcz_visible *visible = cull(s->f, desc);
    compare_with_rays(s, visible, view, 1);
    compare_with_beams(s, visible, view, 1);
}

void expect_tight_views(const tally *sum) {
    const double objects = (double)sum->objects / (double)sum->objects_allowed;
    const double zones = (double)sum->zones / (double)sum->zones_allowed;
    const double scissors = sum->scissor_area / sum->scissor_area_allowed;
    print_message("# %lu of %lu views exact; against the oracle: objects %.4f, zones %.4f, "
                  "scissors %.4f\n",
                  (unsigned long)sum->exact_views, (unsigned long)sum->views, objects, zones,
                  scissors);
    assert_true(sum->exact_views * 10 >= sum->views * 9);
    assert_true(sum->objects_by_rays * 2 > sum->objects);
    assert_true(objects <= 1.02);
    assert_true(zones <= 1.02);
    assert_true(scissors <= 1.05);
}

/* The API in a form that suits tests: each call returns its result, or fails the test. */
#ifndef TESTS_SUPPORT_SHORTHAND_H
#define TESTS_SUPPORT_SHORTHAND_H

#include "fixture.h"

#define NO_ZONE ((pcz_zone){0})
#define NO_NODE ((pcz_node){0})

pcz_zone add_zone(fixture *f, pcz_zone_desc desc);
pcz_zone add_room(fixture *f, const char *name, pcz_box box);
pcz_portal add_portal(fixture *f, pcz_portal_desc desc);
pcz_node add_node(fixture *f, pcz_node_desc desc);
pcz_node add_cube(fixture *f, pcz_zone zone, pcz_vec3 position); /* of half-size 0.1 */
pcz_light add_light(fixture *f, pcz_light_desc desc);

/* Updates the world and validates it. */
const pcz_update *update(fixture *f);
/* With no validation, which is slow by design. */
const pcz_update *just_update(fixture *f);
/* Sets a position, then updates. */
const pcz_update *move_node(fixture *f, pcz_node node, pcz_vec3 position);
/* In the last update. */
uint32_t count_events(const fixture *f, pcz_node node, pcz_event_kind kind);

pcz_zone outdoors(const fixture *f);
pcz_zone zone_at(const fixture *f, pcz_vec3 point);
pcz_zone home_of(const fixture *f, pcz_node node);
pcz_vec3 position_of(const fixture *f, pcz_node node); /* in the world */
bool touches(const fixture *f, pcz_node node, pcz_zone zone);
uint32_t zones_touched(const fixture *f, pcz_node node);
pcz_portal_info portal_info(const fixture *f, pcz_portal portal);

/* 90 degrees both ways, from 0.1 to 1000. */
pcz_camera square_camera(pcz_zone zone, pcz_vec3 eye, pcz_vec3 forward);
const pcz_visible *cull(fixture *f, pcz_view_desc desc);
const pcz_visible *look(fixture *f, pcz_zone zone, pcz_vec3 eye, pcz_vec3 forward);

const pcz_hits *cast_ray(fixture *f, pcz_ray_desc desc);
const pcz_hits *overlap(fixture *f, pcz_overlap_desc desc);
const pcz_trace *trace(fixture *f, pcz_trace_desc desc);

/* These fail the test if what they look for is listed twice. */
bool sees(const pcz_visible *visible, pcz_node node);
const pcz_visible_zone *sees_zone(const pcz_visible *visible, pcz_zone zone);
const pcz_hit *hit_on(const pcz_hits *hits, pcz_node node);

#endif

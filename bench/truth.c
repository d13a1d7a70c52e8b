/* Scores a dump of visible ids by following lines of sight, with none of pcz's geometry.
 *
 * An object is confirmed when a line from the eye to a sample point on its box stays in the view
 * and passes through portals into the zone that holds the point. Objects do not hide each other.
 * One that is confirmed and not listed is a miss. Sampling can overlook a sliver, so the count of
 * extra ids is an upper bound.
 */
#include "cli/bench/replay.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_CAMERAS = 16, COARSE_GRID = 2, FINE_GRID = 12 };

/* How far inside a portal or the view a line must pass, so that rounding confirms nothing. */
static const float CLEARANCE = 1e-3f;

/* One side of a portal, where it is in the last frame. */
typedef struct gate {
    uint32_t to;
    vec3s normal, corners[4];
} gate;

typedef ARRAY(gate) gate_list;

typedef struct score {
    uint32_t cameras;
    size_t reported, confirmed, missed, extra, repeated;
} score;

typedef struct scorer {
    const workload *load;
    gate_list *gates; /* for each zone */
    bool *listed;     /* for each object */
    const workload_camera *camera;
    workload_plane view[6];
} scorer;

static bool add_gates(scorer *self, const workload_portal *portal) {
    const workload *load = self->load;
    const vec3s shift = workload_shift(load, workload_portal_carrier(load, portal), load->frames);
    gate front = {.to = portal->to};
    gate back = {.to = portal->from};
    for (int i = 0; i < 4; i++) {
        front.corners[i] = back.corners[3 - i] = glms_vec3_add(portal->corners[i], shift);
    }
    front.normal = glms_vec3_crossn(glms_vec3_sub(front.corners[1], front.corners[0]),
                                    glms_vec3_sub(front.corners[2], front.corners[0]));
    back.normal = glms_vec3_negate(front.normal);
    return array_push(&load->allocator, &self->gates[portal->from], front) &&
           array_push(&load->allocator, &self->gates[portal->to], back);
}

static bool gate_holds(const gate *opening, vec3s point) {
    for (int i = 0; i < 4; i++) {
        const vec3s edge = glms_vec3_sub(opening->corners[(i + 1) % 4], opening->corners[i]);
        const vec3s spoke = glms_vec3_sub(point, opening->corners[i]);
        if (glms_vec3_dot(glms_vec3_cross(edge, spoke), opening->normal) <= CLEARANCE) {
            return false;
        }
    }
    return true;
}

static uint32_t zone_reached(const scorer *self, vec3s point) {
    const vec3s eye = self->camera->eye;
    const vec3s line = glms_vec3_sub(point, eye);
    uint32_t zone = self->camera->zone;
    for (float passed = 0;;) {
        const gate *first = NULL;
        float first_at = 1;
        for (uint32_t i = 0; i < self->gates[zone].count; i++) {
            const gate *opening = &self->gates[zone].items[i];
            const float speed = glms_vec3_dot(opening->normal, line);
            if (speed >= 0) {
                continue;
            }
            const float at =
                glms_vec3_dot(opening->normal, glms_vec3_sub(opening->corners[0], eye)) / speed;
            if (at > passed && at < first_at &&
                gate_holds(opening, glms_vec3_add(eye, glms_vec3_scale(line, at)))) {
                first = opening;
                first_at = at;
            }
        }
        if (!first) {
            return zone;
        }
        zone = first->to;
        passed = first_at;
    }
}

/* Whether a box reaches `margin` past each plane of the view. */
static bool is_in_view(const scorer *self, vec3s center, vec3s half, float margin) {
    for (int i = 0; i < 6; i++) {
        const workload_plane *plane = &self->view[i];
        const float reach = glms_vec3_dot(glms_vec3_abs(plane->normal), half);
        if (glms_vec3_dot(plane->normal, center) + reach + plane->offset < margin) {
            return false;
        }
    }
    return true;
}

/* An octree zone's bounds may enclose rooms, which are no part of it. */
static bool zone_holds(const workload *load, uint32_t zone, vec3s point) {
    for (uint32_t room = 0; load->zones.items[zone].octree && room < load->zones.count; room++) {
        if (!load->zones.items[room].octree &&
            workload_zone_contains(load, room, point, load->frames)) {
            return false;
        }
    }
    return workload_zone_contains(load, zone, point, load->frames);
}

static bool sees_point(const scorer *self, const workload_object *object, vec3s point) {
    if (!is_in_view(self, point, glms_vec3_zero(), CLEARANCE)) {
        return false;
    }
    const uint32_t zone = zone_reached(self, point);
    return object->part == WORKLOAD_NONE ? zone == object->zone
                                         : zone_holds(self->load, zone, point);
}

/* Samples each face of the box on a grid of so many cells a side. */
static bool sees_box(const scorer *self, const workload_object *object, vec3s center, int grid) {
    const vec3s step = glms_vec3_scale(object->half, 0.999f / (float)grid);
    for (int x = -grid; x <= grid; x += 2) {
        for (int y = -grid; y <= grid; y += 2) {
            const bool on_a_face = abs(x) == grid || abs(y) == grid;
            for (int z = -grid; z <= grid; z += on_a_face ? 2 : 2 * grid) {
                const vec3s offset = glms_vec3_mul(step, (vec3s){{(float)x, (float)y, (float)z}});
                if (sees_point(self, object, glms_vec3_add(center, offset))) {
                    return true;
                }
            }
        }
    }
    return false;
}

static void score_camera(scorer *self, const workload_camera *camera, score *total) {
    const workload *load = self->load;
    self->camera = camera;
    workload_camera_planes(camera, self->view);
    total->cameras++;
    for (uint32_t id = 0; id < load->objects.count; id++) {
        const workload_object *object = &load->objects.items[id];
        const vec3s center = workload_object_at(load, id, load->frames);
        const bool listed = self->listed[id];
        const bool seen = is_in_view(self, center, object->half, 0) &&
                          (sees_box(self, object, center, COARSE_GRID) ||
                           (listed && sees_box(self, object, center, FINE_GRID)));
        total->reported += listed;
        total->confirmed += seen;
        total->missed += seen && !listed;
        total->extra += !seen && listed;
    }
}

static bool read_number(FILE *dump, uint32_t *out) {
    char word[16];
    char *end = NULL;
    if (fscanf(dump, "%15s", word) != 1) {
        return false;
    }
    const unsigned long long value = strtoull(word, &end, 10);
    *out = (uint32_t)value;
    return *end == '\0' && value <= UINT32_MAX;
}

static bool read_ids(scorer *self, FILE *dump, uint32_t camera, size_t *repeated) {
    memset(self->listed, 0, self->load->objects.count * sizeof *self->listed);
    uint32_t number = 0;
    uint32_t count = 0;
    if (!read_number(dump, &number) || number != camera || !read_number(dump, &count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t id = 0;
        if (!read_number(dump, &id) || id >= self->load->objects.count) {
            return false;
        }
        *repeated += self->listed[id];
        self->listed[id] = true;
    }
    return true;
}

static pcz_status score_dump(scorer *self, FILE *dump, const char *path, uint32_t limit,
                             pcz_error *error) {
    const workload *load = self->load;
    const replay report = replay_begin(load, "truth", NULL, error);
    score total = {0};
    for (uint32_t i = 0; i < load->cameras.count; i++) {
        const workload_camera *camera = &load->cameras.items[i];
        if (!read_ids(self, dump, i, &total.repeated)) {
            return FAIL(error, PCZ_ERROR_FORMAT, "%s:%u: expected camera %u, a count and its ids",
                        path, i + 1, i);
        }
        if (total.cameras < limit) {
            score_camera(self, camera, &total);
        }
        if (i + 1 == load->cameras.count || strcmp(camera[1].tag, camera->tag) != 0) {
            replay_print(&report, "truth", camera->tag,
                         "\"cameras\":%u,\"reported\":%zu,\"confirmed\":%zu,\"missed\":%zu,"
                         "\"extra\":%zu,\"repeated\":%zu",
                         total.cameras, total.reported, total.confirmed, total.missed, total.extra,
                         total.repeated);
            total = (score){0};
        }
    }
    return PCZ_OK;
}

static pcz_status score_file(const workload *load, const char *path, uint32_t limit,
                             pcz_error *error) {
    FILE *dump = fopen(path, "r");
    if (!dump) {
        return FAIL(error, PCZ_ERROR_IO, "%s: %s", path, strerror(errno));
    }
    scorer self = {.load = load,
                   .gates = calloc(load->zones.count, sizeof *self.gates),
                   .listed = calloc(load->objects.count, sizeof *self.listed)};
    bool ready = self.gates && self.listed;
    for (uint32_t i = 0; ready && i < load->portals.count; i++) {
        ready = add_gates(&self, &load->portals.items[i]);
    }
    const pcz_status status =
        ready ? score_dump(&self, dump, path, limit, error) : FAIL_MEMORY(error);
    for (uint32_t zone = 0; self.gates && zone < load->zones.count; zone++) {
        array_release(&load->allocator, &self.gates[zone]);
    }
    free(self.gates);
    free(self.listed);
    fclose(dump);
    return status;
}

int main(int argc, char **argv) {
    const bool has_limit = argc == 5 && strcmp(argv[3], "--cameras") == 0;
    const long limit = has_limit ? strtol(argv[4], NULL, 10) : DEFAULT_CAMERAS;
    if ((argc != 3 && !has_limit) || limit < 1 || limit > INT32_MAX) {
        fprintf(stderr, "usage: truth WORKLOAD DUMP [--cameras N]\n"
                        "Scores the first N cameras of each tag; 16 by default.\n");
        return 2;
    }
    workload load;
    pcz_error error;
    pcz_status status = workload_read(argv[1], &load, &error);
    if (status == PCZ_OK) {
        status = score_file(&load, argv[2], (uint32_t)limit, &error);
        workload_release(&load);
    }
    if (status != PCZ_OK) {
        fprintf(stderr, "truth: %s\n", error.message);
    }
    return status == PCZ_OK ? 0 : 1;
}

#include "edits.h"

/* A longer input finds nothing that a short one cannot. */
enum { MOST_STEPS = 256 };

static void begin(session *s) {
    const pcz_allocator memory = counting_allocator_api(&s->memory);
    const pcz_world_desc world = {.zone_type = "octree", .allocator = memory};
    const pcz_watcher_desc watcher = {.portals = 1, .distance = 3, .allocator = memory};
    const pcz_soundscape_desc scape = {.environment = {.gain = 1}, .allocator = memory};
    REQUIRE(pcz_world_create(fuzz_registry(), &world, &s->world) == PCZ_OK);
    REQUIRE(pcz_view_create(&memory, &s->view) == PCZ_OK);
    REQUIRE(pcz_query_create(&memory, &s->query) == PCZ_OK);
    REQUIRE(pcz_graph_create(&memory, &s->graph) == PCZ_OK);
    REQUIRE(pcz_watcher_create(&watcher, &s->watcher, NULL) == PCZ_OK);
    REQUIRE(pcz_soundscape_create(&scape, &s->scape, NULL) == PCZ_OK);
    s->zones[0] = pcz_world_default_zone(s->world);
}

static void end(session *s) {
    pcz_soundscape_destroy(s->scape);
    pcz_watcher_destroy(s->watcher);
    pcz_graph_destroy(s->graph);
    pcz_query_destroy(s->query);
    pcz_view_destroy(s->view);
    pcz_world_destroy(s->world);
    REQUIRE(s->memory.live_blocks == 0 && s->memory.misuses == 0);
}

static presence *find_presence(session *s, pcz_node node, pcz_zone zone) {
    for (uint32_t i = 0; i < s->presence_count; i++) {
        if (s->presences[i].node.bits == node.bits && s->presences[i].zone.bits == zone.bits) {
            return &s->presences[i];
        }
    }
    return NULL;
}

/* Entries and leavings take turns. */
static void note_event(session *s, const pcz_event *event) {
    if (event->kind == PCZ_EVENT_ENTERED) {
        REQUIRE(!find_presence(s, event->node, event->to));
        REQUIRE(s->presence_count < MOST_PRESENCES);
        s->presences[s->presence_count++] = (presence){event->node, event->to};
    } else if (event->kind == PCZ_EVENT_LEFT) {
        presence *ended = find_presence(s, event->node, event->from);
        REQUIRE(ended != NULL);
        *(ended ? ended : s->presences) = s->presences[--s->presence_count];
    }
}

static pcz_status update(session *s) {
    const pcz_update *done = NULL;
    const pcz_status status = pcz_world_update(s->world, &done);
    if (status != PCZ_OK) {
        REQUIRE(status == PCZ_ERROR_MEMORY);
        return status;
    }
    REQUIRE(done->plugin_faults == 0 || s->memory.refusals > 0);
    for (uint32_t i = 0; i < done->event_count; i++) {
        note_event(s, &done->events[i]);
    }
    pcz_error error = {""};
    fuzz_require(pcz_world_validate(s->world, &error) == PCZ_OK, "validation", error.message);
    return PCZ_OK;
}

static uint32_t count_things(const pcz_world *world) {
    return pcz_world_zones(world, NULL, 0) + pcz_world_nodes(world, NULL, 0) +
           pcz_world_portals(world, NULL, 0) + pcz_world_lights(world, NULL, 0);
}

static pcz_status change(session *s, uint32_t choice) {
    const uint32_t things = count_things(s->world);
    const pcz_status status = make_change(s, choice);
    REQUIRE(status == PCZ_OK || count_things(s->world) == things);
    s->edits_made += status == PCZ_OK;
    return status;
}

static void take_step(session *s) {
    const uint32_t choice = s->step[0];
    const size_t refusals = s->memory.refusals;
    if (choice >= 250) {
        counting_allocator_fail_once(&s->memory, s->step[1] % 16);
        return;
    }
    const pcz_status status = choice < 171   ? change(s, choice)
                              : choice < 213 ? ask_question(s, choice)
                                             : update(s);
    REQUIRE(status != PCZ_ERROR_MEMORY || s->memory.refusals > refusals);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    session s = {0};
    begin(&s);
    for (size_t i = 0; i < size / STEP_SIZE && i < MOST_STEPS; i++) {
        s.step = data + i * STEP_SIZE;
        take_step(&s);
    }
    counting_allocator_recover(&s.memory);
    update(&s);
    end(&s);
    fuzz_accepted = s.edits_made > 20 && s.objects_found > 0;
    return 0;
}

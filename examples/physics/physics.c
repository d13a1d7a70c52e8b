/* Balls roll down a row of three rooms. ODE moves them, a controller copies each on to its node,
 * and pcz says which room it is in and which pairs ODE should test. */
#include <ode/ode.h>
#include <pcz/kit/control.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROOMS = 3, BALLS = 12, MOST_GEOMS = 64, STEPS = 3000, MOST_CONTACTS = 4 };
enum { FIXED = 1, MOVING = 2 }; /* masks */

#define STEP 0.005
#define RADIUS 0.25

typedef struct game {
    pcz_world *world;
    pcz_controls *controls;
    pcz_query *query;
    dWorldID physics;
    dJointGroupID contacts;
    dGeomID geoms[MOST_GEOMS]; /* by their nodes' ids */
    uint32_t geom_count;
    uint64_t pairs_tested;
} game;

static void check(const game *g, pcz_status status) {
    if (status != PCZ_OK) {
        fprintf(stderr, "physics: %s. %s\n", pcz_status_text(status), pcz_world_error(g->world));
        exit(1);
    }
}

static pcz_node add_node(game *g, dGeomID geom, pcz_vec3 at, pcz_vec3 half, uint32_t mask) {
    const pcz_node_desc desc = {.id = g->geom_count,
                                .position = at,
                                .bounds = {{-half.x, -half.y, -half.z}, half},
                                .mask = mask,
                                /* A wall belongs to the rooms on both its sides. */
                                .flags = mask == FIXED ? PCZ_NODE_VISITS_BY_VOLUME : 0};
    pcz_node node;
    check(g, pcz_node_create(g->world, &desc, &node));
    dGeomSetPosition(geom, at.x, at.y, at.z);
    g->geoms[g->geom_count++] = geom;
    return node;
}

static void add_slab(game *g, pcz_vec3 at, pcz_vec3 half) {
    add_node(g, dCreateBox(NULL, 2 * half.x, 2 * half.y, 2 * half.z), at, half, FIXED);
}

/* Each is 6 wide and 10 long, with a door 3 wide on to the next. */
static void add_rooms(game *g) {
    static const char *const names[ROOMS] = {"top", "middle", "bottom"};
    pcz_zone last = {0};
    for (int i = 0; i < ROOMS; i++) {
        const double z = -10.0 * i;
        const pcz_zone_desc desc = {
            .name = names[i], .volume = {PCZ_VOLUME_BOX, .box = {{-3, -0.1, z - 10}, {3, 4, z}}}};
        const pcz_vec3 door[] = {{-1.5, 0, z}, {1.5, 0, z}, {1.5, 3, z}, {-1.5, 3, z}};
        pcz_portal_desc portal = {.zone = last, .shape = {.corner_count = 4, .corners = door}};
        check(g, pcz_zone_create(g->world, &desc, &portal.target));
        check(g, i > 0 ? pcz_portal_create(g->world, &portal, NULL) : PCZ_OK);
        last = portal.target;
        add_slab(g, (pcz_vec3){0, -0.5, z - 5}, (pcz_vec3){3, 0.5, 5});
        for (int side = -1; side <= 1; side += 2) {
            const double half = i + 1 < ROOMS ? 0.75 : 1.5;
            add_slab(g, (pcz_vec3){3 * side, 2, z - 5}, (pcz_vec3){0.1, 2, 5});
            add_slab(g, (pcz_vec3){(3 - half) * side, 2, z - 10}, (pcz_vec3){half, 2, 0.1});
        }
    }
}

typedef struct follower {
    dBodyID body;
    pcz_node node;
} follower;

static pcz_status follow_body(void *state, pcz_world *world, double seconds) {
    (void)seconds;
    const follower *own = state;
    const dReal *at = dBodyGetPosition(own->body);
    const dReal *turn = dBodyGetQuaternion(own->body);
    const pcz_status status =
        pcz_node_set_position(world, own->node, (pcz_vec3){at[0], at[1], at[2]});
    return status ? status
                  : pcz_node_set_rotation(world, own->node,
                                          (pcz_quat){turn[1], turn[2], turn[3], turn[0]});
}

static void add_ball(game *g, pcz_vec3 at) {
    dGeomID geom = dCreateSphere(NULL, RADIUS);
    follower own = {.body = dBodyCreate(g->physics)};
    dMass mass;
    dMassSetSphere(&mass, 1000, RADIUS);
    dBodySetMass(own.body, &mass);
    dGeomSetBody(geom, own.body);
    own.node = add_node(g, geom, at, (pcz_vec3){RADIUS, RADIUS, RADIUS}, MOVING);
    const pcz_controller_desc desc = {.run = follow_body, .state = &own, .state_size = sizeof own};
    check(g, pcz_controls_add(g->controls, &desc, NULL));
}

static void collide(game *g) {
    const pcz_pairs *pairs = NULL;
    check(g, pcz_query_pairs(g->query, g->world, &(pcz_pairs_desc){.mask = MOVING}, &pairs));
    g->pairs_tested += pairs->count;
    for (uint32_t i = 0; i < pairs->count; i++) {
        dGeomID a = g->geoms[pairs->pairs[i].first.id];
        dGeomID b = g->geoms[pairs->pairs[i].second.id];
        dContactGeom found[MOST_CONTACTS];
        for (int k = dCollide(a, b, MOST_CONTACTS, found, sizeof *found); k-- > 0;) {
            const dContact contact = {.surface = {.mode = dContactBounce | dContactApprox1,
                                                  .mu = 1,
                                                  .bounce = 0.3,
                                                  .bounce_vel = 0.5},
                                      .geom = found[k]};
            dJointAttach(dJointCreateContact(g->physics, g->contacts, &contact), dGeomGetBody(a),
                         dGeomGetBody(b));
        }
    }
}

static void step(game *g, double seconds) {
    const pcz_update *update = NULL;
    collide(g);
    dWorldQuickStep(g->physics, STEP);
    dJointGroupEmpty(g->contacts);
    check(g, pcz_controls_run(g->controls, seconds));
    check(g, pcz_world_update(g->world, &update));
    for (uint32_t i = 0; i < update->event_count; i++) {
        const pcz_event *event = &update->events[i];
        pcz_zone_desc room;
        if (event->kind <= PCZ_EVENT_RELOCATED &&
            pcz_zone_get(g->world, event->to, &room) == PCZ_OK) {
            printf("%5.2f s: ball %u %s %s\n", seconds, (unsigned)event->id,
                   event->kind == PCZ_EVENT_CROSSED ? "rolls into" : "falls through a wall into",
                   room.name);
        }
    }
}

static void play(game *g) {
    dWorldSetGravity(g->physics, 0, -9.7, -1.5); /* as if the floor sloped */
    add_rooms(g);
    for (int i = 0; i < BALLS; i++) {
        add_ball(g, (pcz_vec3){0.6 * (i % 4) - 0.9, 0.5 + 0.1 * i, -1 - 0.55 * i});
    }
    check(g, pcz_world_update(g->world, NULL));
    for (int i = 0; i < STEPS; i++) {
        step(g, i * STEP);
    }
    printf("ODE tested %.1f pairs a step, of %u\n", (double)g->pairs_tested / STEPS,
           BALLS * (g->geom_count - BALLS) + BALLS * (BALLS - 1) / 2);
}

int main(void) {
    pcz_registry *registry = NULL;
    game g = {0};
    if (pcz_registry_create(NULL, &registry) || pcz_registry_load_defaults(registry, NULL, 0) ||
        pcz_world_create(registry, NULL, &g.world)) {
        fprintf(stderr, "physics: %s\n", pcz_registry_error(registry));
        return 1;
    }
    check(&g, pcz_controls_create(g.world, &g.controls));
    check(&g, pcz_query_create(NULL, &g.query));
    dInitODE();
    g.physics = dWorldCreate();
    g.contacts = dJointGroupCreate(0);
    play(&g);
    while (g.geom_count > 0) {
        dGeomDestroy(g.geoms[--g.geom_count]);
    }
    dJointGroupDestroy(g.contacts);
    dWorldDestroy(g.physics);
    dCloseODE();
    pcz_query_destroy(g.query);
    pcz_controls_destroy(g.controls);
    pcz_world_destroy(g.world);
    return pcz_registry_destroy(registry) != PCZ_OK;
}

/* Builds one terrain and casts the same rays at it, with pcz and with Embree's grid geometry. */
#include <embree3/rtcore.h>
#include <math.h>
#include <pcz/pcz.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { SIDE = 4097, RAY_COUNT = 200000, ROUNDS = 3 };

static const double HEIGHT = 600;

const struct pcz_plugin *pcz_zone_default_entry(uint32_t host_abi);
const struct pcz_plugin *pcz_zone_octree_entry(uint32_t host_abi);
const struct pcz_plugin *pcz_zone_terrain_entry(uint32_t host_abi);

typedef struct ray {
    float origin[3], direction[3];
} ray;

typedef enum ray_kind { FROM_THE_AIR, FROM_THE_GROUND, RAY_KINDS } ray_kind;

typedef struct workload {
    uint16_t heights[SIDE * SIDE];
    ray rays[RAY_KINDS][RAY_COUNT];
} workload;

typedef struct result {
    double build, casts[RAY_KINDS];        /* the best times, in seconds */
    float distances[RAY_KINDS][RAY_COUNT]; /* infinite for a miss */
} result;

static void require(bool condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "terrain: cannot %s\n", what);
        exit(1);
    }
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void keep_best(double *best, double start) {
    const double time = now() - start;
    *best = *best > 0 ? fmin(*best, time) : time;
}

static double next_share(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (double)(*state >> 11) / (double)(UINT64_C(1) << 53);
}

/* Waves from 1,500 cells long down to 6, each half as high as the last. */
static void make_hills(uint16_t *heights) {
    enum { OCTAVES = 9 };
    static double waves[2 * SIDE][OCTAVES];
    for (int i = 0; i < 2 * SIDE; i++) {
        for (int octave = 0; octave < OCTAVES; octave++) {
            waves[i][octave] = sin(0.0042 * (1 << octave) * i + octave * octave);
        }
    }
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int column = i % SIDE, row = i / SIDE;
        double sum = 0;
        for (int octave = 0; octave < OCTAVES; octave++) {
            sum += waves[column + row / 3][octave] * waves[row + 900][octave] / (4 << octave);
        }
        heights[i] = (uint16_t)(UINT16_MAX * (0.5 + sum));
    }
}

static void make_rays(workload *work, ray_kind kind) {
    uint64_t state = kind;
    for (int i = 0; i < RAY_COUNT; i++) {
        const double x = next_share(&state) * (SIDE - 1), z = next_share(&state) * (SIDE - 1);
        const double ground = work->heights[(int)z * SIDE + (int)x] * HEIGHT / UINT16_MAX;
        const double heading = 6.283185307 * next_share(&state);
        const double share = next_share(&state);
        const double pitch = kind == FROM_THE_AIR ? -0.1 - 1.4 * share : 0.1 - 0.3 * share;
        work->rays[kind][i] =
            (ray){{(float)x, (float)(kind == FROM_THE_AIR ? HEIGHT : ground + 5), (float)z},
                  {(float)(cos(pitch) * cos(heading)), (float)sin(pitch),
                   (float)(cos(pitch) * sin(heading))}};
    }
}

static float cast_ours(pcz_query *query, const pcz_world *world, const ray *path) {
    const pcz_ray_desc desc = {
        .origin = {path->origin[0], path->origin[1], path->origin[2]},
        .direction = {path->direction[0], path->direction[1], path->direction[2]}};
    const pcz_hits *hits;
    require(pcz_query_ray(query, world, &desc, &hits) == PCZ_OK, "cast a ray");
    return hits->count ? (float)hits->hits[0].distance : INFINITY;
}

static void run_ours(pcz_registry *registry, const workload *work, result *out) {
    const pcz_option options[] = {
        {"heights", PCZ_OPTION_BYTES, .bytes = work->heights, .byte_count = sizeof work->heights},
        {"columns", PCZ_OPTION_INTEGER, .integer = SIDE},
        {"rows", PCZ_OPTION_INTEGER, .integer = SIDE},
        {"size_y", PCZ_OPTION_REAL, .real = HEIGHT}};
    pcz_world *world;
    pcz_query *query;
    require(pcz_world_create(registry, NULL, &world) == PCZ_OK &&
                pcz_query_create(NULL, &query) == PCZ_OK,
            "make a world");
    double start = now();
    require(pcz_zone_set_type(world, pcz_world_default_zone(world), "terrain", options, 4) ==
                    PCZ_OK &&
                pcz_world_update(world, NULL) == PCZ_OK,
            "build the terrain");
    keep_best(&out->build, start);
    for (int kind = 0; kind < RAY_KINDS; kind++) {
        start = now();
        for (int i = 0; i < RAY_COUNT; i++) {
            out->distances[kind][i] = cast_ours(query, world, &work->rays[kind][i]);
        }
        keep_best(&out->casts[kind], start);
    }
    pcz_query_destroy(query);
    pcz_world_destroy(world);
}

static float cast_embree(RTCScene scene, const ray *path) {
    struct RTCIntersectContext context;
    struct RTCRayHit hit = {.ray = {.org_x = path->origin[0],
                                    .org_y = path->origin[1],
                                    .org_z = path->origin[2],
                                    .dir_x = path->direction[0],
                                    .dir_y = path->direction[1],
                                    .dir_z = path->direction[2],
                                    .tfar = INFINITY,
                                    .mask = UINT32_MAX},
                            .hit.geomID = RTC_INVALID_GEOMETRY_ID};
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene, &context, &hit);
    return hit.ray.tfar;
}

/* Embree splits a cell along the other diagonal, so it gets the rows backwards. */
static RTCScene build_embree(RTCDevice device, const workload *work) {
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_GRID);
    float(*points)[3] = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0,
                                                RTC_FORMAT_FLOAT3, sizeof *points, SIDE * SIDE);
    struct RTCGrid *grid = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_GRID, 0,
                                                   RTC_FORMAT_GRID, sizeof *grid, 1);
    require(points && grid, "make Embree's buffers");
    for (int row = SIDE - 1; row >= 0; row--) {
        for (int column = 0; column < SIDE; column++, points++) {
            (*points)[0] = (float)column;
            (*points)[1] = (float)(work->heights[row * SIDE + column] * (HEIGHT / UINT16_MAX));
            (*points)[2] = (float)row;
        }
    }
    *grid = (struct RTCGrid){.stride = SIDE, .width = SIDE, .height = SIDE};
    rtcCommitGeometry(geometry);
    RTCScene scene = rtcNewScene(device);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene);
    require(rtcGetDeviceError(device) == RTC_ERROR_NONE, "build Embree's scene");
    return scene;
}

static void run_embree(RTCDevice device, const workload *work, result *out) {
    double start = now();
    RTCScene scene = build_embree(device, work);
    keep_best(&out->build, start);
    for (int kind = 0; kind < RAY_KINDS; kind++) {
        start = now();
        for (int i = 0; i < RAY_COUNT; i++) {
            out->distances[kind][i] = cast_embree(scene, &work->rays[kind][i]);
        }
        keep_best(&out->casts[kind], start);
    }
    rtcReleaseScene(scene);
}

static void report(const result *ours, const result *theirs) {
    static const char *const names[] = {"rays from the air", "rays from the ground"};
    printf("build: pcz %.1f ms, Embree %.1f ms, ratio %.2f\n", 1e3 * ours->build,
           1e3 * theirs->build, theirs->build / ours->build);
    for (int kind = 0; kind < RAY_KINDS; kind++) {
        int hits = 0, differences = 0;
        for (int i = 0; i < RAY_COUNT; i++) {
            hits += ours->distances[kind][i] < INFINITY;
            differences += fabsf(ours->distances[kind][i] - theirs->distances[kind][i]) > 0.1f;
        }
        printf("%s: pcz %.0f ns, Embree %.0f ns, ratio %.2f; %d of %d hit, %d differ\n",
               names[kind], 1e9 * ours->casts[kind] / RAY_COUNT,
               1e9 * theirs->casts[kind] / RAY_COUNT, theirs->casts[kind] / ours->casts[kind], hits,
               RAY_COUNT, differences);
    }
}

int main(void) {
    static workload work;
    static result ours, theirs;
    make_hills(work.heights);
    make_rays(&work, FROM_THE_AIR);
    make_rays(&work, FROM_THE_GROUND);
    pcz_registry *registry;
    RTCDevice device = rtcNewDevice("threads=1");
    require(device && pcz_registry_create(NULL, &registry) == PCZ_OK &&
                pcz_registry_add(registry, pcz_zone_default_entry) == PCZ_OK &&
                pcz_registry_add(registry, pcz_zone_octree_entry) == PCZ_OK &&
                pcz_registry_add(registry, pcz_zone_terrain_entry) == PCZ_OK,
            "start the engines");
    for (int round = 0; round < ROUNDS; round++) {
        run_ours(registry, &work, &ours);
        run_embree(device, &work, &theirs);
    }
    report(&ours, &theirs);
    rtcReleaseDevice(device);
    pcz_registry_destroy(registry);
    return 0;
}

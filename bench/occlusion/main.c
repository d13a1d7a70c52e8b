/* Scores and times occlusion on a level. It prints one line of JSON, with means over the cameras.
 *
 *     occlusion [-t ZONE_TYPE] [-r RAYS_WIDE] [-w WIDTH] [-h HEIGHT] [-l LEAST_SIZE]
 *               [-s SIMD] [-n RUNS] [-f] LEVEL CAMERAS
 *
 * The truth is a ray for each pixel of a 16:9 screen, 1920 wide; `-r 0` leaves out Embree. With -f
 * it times the renderer's frames too. */
#include "frames.h"
#include "rays.h"

#include "base/vec3.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { MOST_CAMERAS = 4096 };

typedef struct trial {
    const char *zone_type;
    int rays_wide, runs;
    bool times_frames;
    pcz_occlusion_desc settings;

    pcz_world *world;
    pcz_level *level;
    pcz_view *view;
    ray_scenes *scenes;
    pcz_camera cameras[MOST_CAMERAS];
    int camera_count;
} trial;

/* Sums over the cameras. */
typedef struct score {
    double seen, listed_without, listed, listed_by_rival;
    double hidden, hidden_by_rival; /* of those seen, and listed without occlusion */
    double blockers, edges;
} score;

static double thread_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static void read_cameras(trial *job, const char *path) {
    FILE *file = fopen(path, "r");
    require(file, "the cameras cannot be read");
    for (char line[512]; job->camera_count < MOST_CAMERAS && fgets(line, sizeof line, file);) {
        double v[9] = {0};
        int count = 0;
        for (char *at = line, *end; count < 9 && (v[count] = strtod(at, &end), end > at); count++) {
            at = end;
        }
        job->cameras[job->camera_count] =
            (pcz_camera){.eye = {v[0], v[1], v[2]}, {v[3], v[4], v[5]}, {v[6], v[7], v[8]}};
        job->camera_count += count == 9;
    }
    fclose(file);
    require(job->camera_count > 0, "no line of the cameras has nine numbers");
}

static pcz_view_desc desc_of(const trial *job, int camera, bool occludes) {
    return (pcz_view_desc){.camera = job->cameras[camera],
                           .mask = ~PCZ_MASK_HIDDEN,
                           .flags = occludes ? PCZ_VIEW_OCCLUSION : 0,
                           .occlusion = &job->settings};
}

static const pcz_visible *cull(const trial *job, int camera, bool occludes) {
    const pcz_view_desc desc = desc_of(job, camera, occludes);
    const pcz_visible *visible = NULL;
    require(pcz_view_cull(job->view, job->world, &desc, &visible) == PCZ_OK,
            pcz_view_error(job->view));
    return visible;
}

static void score_camera(const trial *job, int camera, score *sum) {
    const size_t slot_count = pcz_world_nodes(job->world, NULL, 0);
    bool *seen = calloc(2 * slot_count + 1, sizeof *seen);
    require(seen, "out of memory");
    bool *listed = seen + slot_count;
    const pcz_visible *visible = cull(job, camera, true);
    sum->listed += visible->object_count;
    sum->blockers += visible->blockers_drawn;
    sum->edges += (double)visible->blocker_edges;
    for (uint32_t i = 0; i < visible->object_count; i++) {
        listed[PCZ_SLOT(visible->objects[i].node)] = true;
    }
    visible = cull(job, camera, false);
    sum->listed_without += visible->object_count;
    if (job->scenes) {
        const pcz_camera *lens = &job->cameras[camera];
        rays_find_seen(job->scenes, lens, job->rays_wide, job->rays_wide * 9 / 16, seen);
        rival_draw(job->scenes, lens);
    }
    for (uint32_t i = 0; job->scenes && i < visible->object_count; i++) {
        const pcz_node node = visible->objects[i].node;
        pcz_box box = {0};
        pcz_node_world_bounds(job->world, node, &box);
        const bool rival_lists = rival_shows(job->scenes, &job->cameras[camera], &box);
        sum->seen += seen[PCZ_SLOT(node)];
        sum->listed_by_rival += rival_lists;
        sum->hidden += seen[PCZ_SLOT(node)] && !listed[PCZ_SLOT(node)];
        sum->hidden_by_rival += seen[PCZ_SLOT(node)] && !rival_lists;
    }
    free(seen);
}

typedef enum task { CULL_WITHOUT, CULL, RIVAL, FRAME_WITHOUT, FRAME, TASK_COUNT } task;

static double time_once(const trial *job, int camera, task what) {
    if (what >= FRAME_WITHOUT) {
        const pcz_view_desc desc = desc_of(job, camera, what == FRAME);
        return job->times_frames ? frame_time(job->level, job->view, &desc) : 0;
    }
    const double start = thread_ms();
    if (what != RIVAL) {
        cull(job, camera, what == CULL);
    } else if (job->scenes) {
        rival_draw(job->scenes, &job->cameras[camera]);
    }
    return thread_ms() - start;
}

/* Each run goes through all the cameras, so that none finds its own data in the cache. */
static void print_times(const trial *job) {
    static const char *const keys[] = {"ms_without", "ms", "rival_buffer_ms", "frame_ms_without",
                                       "frame_ms"};
    static double least[TASK_COUNT][MOST_CAMERAS];
    for (int run = 0; run < job->runs; run++) {
        for (task what = 0; what < TASK_COUNT; what++) {
            for (int i = 0; i < job->camera_count; i++) {
                const double spent = time_once(job, i, what);
                least[what][i] = run == 0 ? spent : lesser(least[what][i], spent);
            }
        }
    }
    for (task what = 0; what < (job->times_frames ? TASK_COUNT : FRAME_WITHOUT); what++) {
        double sum = 0;
        for (int i = 0; i < job->camera_count; i++) {
            sum += least[what][i];
        }
        printf(", \"%s\": %.3f", keys[what], sum / job->camera_count);
    }
}

static void measure(const trial *job) {
    score sum = {0};
    for (int i = 0; i < job->camera_count; i++) {
        score_camera(job, i, &sum);
    }
    const double views = job->camera_count;
    printf("{\"views\": %.0f, \"listed_without\": %.1f, \"listed\": %.1f, \"blockers\": %.0f, "
           "\"edges\": %.0f",
           views, sum.listed_without / views, sum.listed / views, sum.blockers / views,
           sum.edges / views);
    if (sum.seen > 0) {
        printf(", \"seen\": %.1f, \"listed_over_seen\": %.2f, \"hidden\": %.0f, "
               "\"rival_listed_over_seen\": %.2f, \"rival_hidden\": %.0f",
               sum.seen / views, sum.listed / sum.seen, sum.hidden, sum.listed_by_rival / sum.seen,
               sum.hidden_by_rival);
    }
    print_times(job);
    puts("}");
}

static void read_options(trial *job, int count, char **words) {
    for (int letter; (letter = getopt(count, words, "t:r:w:h:l:s:n:f")) != -1;) {
        require(letter != '?', "see the top of bench/occlusion/main.c for its options");
        const double number = letter == 'f' ? 0 : clamp(strtod(optarg, NULL), 0, 1e5);
        job->times_frames |= letter == 'f';
        job->zone_type = letter == 't' ? optarg : job->zone_type;
        job->rays_wide = letter == 'r' ? (int)number : job->rays_wide;
        job->runs = letter == 'n' ? (int)number : job->runs;
        job->settings.width = letter == 'w' ? (uint32_t)number : job->settings.width;
        job->settings.height = letter == 'h' ? (uint32_t)number : job->settings.height;
        job->settings.least_size = letter == 'l' ? number : job->settings.least_size;
        job->settings.simd = letter == 's' ? optarg : job->settings.simd;
    }
    require(job->rays_wide % 64 == 0, "-r takes a multiple of 64, since rays go in blocks");
    require(count == optind + 2, "give the options, a level, and a file of cameras");
}

int main(int count, char **words) {
    static trial job = {.rays_wide = 1920, .runs = 5};
    read_options(&job, count, words);
    read_cameras(&job, words[optind + 1]);
    pcz_registry *registry = NULL;
    require(pcz_registry_create(NULL, &registry) == PCZ_OK, "out of memory");
    const pcz_world_desc desc = {.zone_type = job.zone_type};
    require(pcz_registry_load_folder(registry, PLUGIN_FOLDER) == PCZ_OK &&
                pcz_world_create(registry, &desc, &job.world) == PCZ_OK &&
                pcz_level_create(job.world, NULL, &job.level) == PCZ_OK &&
                pcz_view_create(NULL, &job.view) == PCZ_OK,
            pcz_registry_error(registry));
    const pcz_load_desc load = {.zone_type = job.zone_type, .flags = PCZ_LOAD_OPEN_DOORS};
    require(pcz_level_load(job.level, words[optind], &load, NULL) == PCZ_OK &&
                pcz_world_update(job.world, NULL) == PCZ_OK,
            "the level cannot be opened; 'pcz info' says why");
    job.scenes = job.rays_wide > 0 ? ray_scenes_create(job.level) : NULL;
    measure(&job);
    if (job.scenes) {
        ray_scenes_destroy(job.scenes);
    }
    frames_end();
    pcz_view_destroy(job.view);
    pcz_level_destroy(job.level);
    pcz_world_destroy(job.world);
    pcz_registry_destroy(registry);
    return 0;
}

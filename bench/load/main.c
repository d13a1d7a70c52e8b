/* Times the loading of a large level beside jansson's parsing of the same file.
 *
 *     load [ROOMS...]
 *
 * Each room has 100 nodes: an Empty, six walls, two doors and 91 props. The level is measured as a
 * designer exports it, and again as pcz saves it.
 */
#include <pcz/level.h>

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { NODES_IN_ROOM = 100, ROOMS_IN_ROW = 25, ROUNDS = 5 };

/* A cube with 24 vertices, as Blender has it, and a square. */
static const char mesh_json[] =
    "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"indices\":1}]},"
    "{\"primitives\":[{\"attributes\":{\"POSITION\":2},\"indices\":3}]}],"
    "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":24,\"type\":\"VEC3\"},"
    "{\"bufferView\":1,\"componentType\":5121,\"count\":36,\"type\":\"SCALAR\"},"
    "{\"bufferView\":0,\"componentType\":5126,\"count\":4,\"type\":\"VEC3\"},"
    "{\"bufferView\":1,\"componentType\":5121,\"count\":6,\"type\":\"SCALAR\"}],"
    "\"bufferViews\":[{\"buffer\":0,\"byteLength\":288},"
    "{\"buffer\":0,\"byteOffset\":288,\"byteLength\":36}],"
    "\"buffers\":[{\"uri\":\"level.bin\",\"byteLength\":324}]";

static void require(bool condition, const char *message) {
    if (!condition) {
        fprintf(stderr, "load: %s\n", message);
        exit(1);
    }
}

/* The first face is the one at x = 1, which serves as the square. */
static void write_meshes(FILE *file) {
    for (int i = 0; i < 24; i++) {
        const int axis = i / 8;
        float corner[3];
        corner[axis] = i / 4 % 2 ? -1 : 1;
        corner[(axis + 1) % 3] = (i % 4 == 1 || i % 4 == 2 ? 1.0f : -1.0f) * corner[axis];
        corner[(axis + 2) % 3] = i % 4 < 2 ? -1 : 1;
        fwrite(corner, sizeof corner, 1, file);
    }
    for (int i = 0; i < 36; i++) {
        fputc(i / 6 * 4 + "\0\1\2\0\2\3"[i % 6], file);
    }
}

static double next_random(uint64_t *state) {
    *state = *state * UINT64_C(6364136223846793005) + 1442695040888963407;
    return (double)(*state >> 40) / (1 << 23) - 1;
}

static void write_door(FILE *file, int room, int target, int rooms, const char *pose) {
    if (target < rooms) {
        fprintf(file, ",{\"name\":\"r%d*%d-portal\",\"mesh\":1,%s}", target, room, pose);
    } else {
        fprintf(file, ",{\"name\":\"default*%d.%d-portal\",\"mesh\":1,%s}", room, target, pose);
    }
}

static void write_room(FILE *file, int room, int rooms, uint64_t *random) {
    const int column = room % ROOMS_IN_ROW, row = room / ROOMS_IN_ROW;
    fprintf(file, "%s{\"name\":\"r%d-room\",\"translation\":[%d,0,%d],\"children\":[",
            room ? "," : "", room, 10 * column, 10 * row);
    for (int i = 1; i < NODES_IN_ROOM; i++) {
        fprintf(file, "%d%s", room * NODES_IN_ROOM + i, i + 1 < NODES_IN_ROOM ? "," : "]}");
    }
    for (int i = 0; i < 6; i++) {
        double at[3] = {0}, size[3] = {5, 2, 5};
        at[i / 2] = (size[i / 2] - 0.1) * (i % 2 ? -1 : 1);
        size[i / 2] = 0.1;
        fprintf(
            file,
            ",{\"name\":\"wall.%d\",\"mesh\":0,\"translation\":[%g,%g,%g],\"scale\":[%g,%g,%g]}",
            6 * room + i, at[0], at[1], at[2], size[0], size[1], size[2]);
    }
    write_door(file, room, column + 1 < ROOMS_IN_ROW ? room + 1 : 2 * rooms, rooms,
               "\"translation\":[4,0,0]");
    write_door(file, room, room + ROOMS_IN_ROW, rooms,
               "\"translation\":[0,0,4],\"rotation\":[0,-0.7071068,0,0.7071068]");
    for (int i = 9; i < NODES_IN_ROOM; i++) {
        const double x = 4 * next_random(random), z = 4 * next_random(random);
        const double angle = next_random(random);
        fprintf(file,
                ",{\"name\":\"prop.%d\",\"mesh\":0,\"translation\":[%.7g,-1.5,%.7g],"
                "\"rotation\":[0,%.7g,0,%.7g],\"scale\":[0.3,0.3,0.3]}",
                room * NODES_IN_ROOM + i, x, z, sin(angle), cos(angle));
    }
}

static void write_level(int rooms) {
    FILE *data = fopen("level.bin", "wb"), *file = fopen("exported.gltf", "w");
    require(data && file, "cannot write the level");
    write_meshes(data);
    fprintf(file, "{\"asset\":{\"version\":\"2.0\"},%s,\"nodes\":[", mesh_json);
    uint64_t random = 1;
    for (int room = 0; room < rooms; room++) {
        write_room(file, room, rooms, &random);
    }
    fputs("]}", file);
    require(fclose(data) == 0 && fclose(file) == 0, "cannot write the level");
}

static double now(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

/* From memory, which is faster than jansson's own way of reading a file. */
static json_t *parse_file(const char *path) {
    FILE *file = fopen(path, "rb");
    require(file && fseek(file, 0, SEEK_END) == 0, "cannot read the level");
    const size_t size = (size_t)ftell(file);
    char *text = malloc(size);
    require(text && fseek(file, 0, SEEK_SET) == 0 && fread(text, 1, size, file) == size,
            "cannot read the level");
    json_t *parsed = json_loadb(text, size, 0, NULL);
    free(text);
    fclose(file);
    return parsed;
}

typedef struct trial {
    const char *path, *save_as;
    int rooms;
} trial;

typedef struct times {
    double read, update;
} times;

static times parse(const trial *t) {
    const double start = now();
    require(parse_file(t->path) != NULL, "jansson cannot parse the level");
    return (times){now() - start, 0};
}

static times load(const trial *t) {
    pcz_registry *registry = NULL;
    pcz_world *world = NULL;
    pcz_level *level = NULL;
    require(pcz_registry_create(NULL, &registry) == PCZ_OK, "out of memory");
    require(pcz_registry_load_folder(registry, PLUGIN_FOLDER) == PCZ_OK,
            pcz_registry_error(registry));
    require(pcz_world_create(registry, NULL, &world) == PCZ_OK, pcz_registry_error(registry));
    require(pcz_level_create(world, NULL, &level) == PCZ_OK, "out of memory");
    const double start = now();
    require(pcz_level_load(level, t->path, NULL, NULL) == PCZ_OK, pcz_level_error(level));
    const double loaded = now();
    require(pcz_world_update(world, NULL) == PCZ_OK, pcz_world_error(world));
    const times took = {loaded - start, now() - loaded};
    const uint32_t rooms = (uint32_t)t->rooms;
    require(pcz_world_nodes(world, NULL, 0) == rooms * NODES_IN_ROOM &&
                pcz_world_zones(world, NULL, 0) == rooms + 1 &&
                pcz_world_portals(world, NULL, 0) == 4 * rooms && !pcz_level_finding(level, 0),
            "the level did not load whole and clean");
    require(!t->save_as || pcz_level_save(level, t->save_as) == PCZ_OK, pcz_level_error(level));
    return took;
}

/* In a process of its own, so that none starts with the heap that another left. */
static void run_apart(times (*work)(const trial *), const trial *t, times *best) {
    int ends[2];
    require(pipe(ends) == 0, "cannot make a pipe");
    const pid_t child = fork();
    times took = {0};
    if (child == 0) {
        took = work(t);
        _exit(write(ends[1], &took, sizeof took) != sizeof took);
    }
    close(ends[1]);
    require(child > 0 && read(ends[0], &took, sizeof took) == sizeof took, "a round failed");
    close(ends[0]);
    waitpid(child, NULL, 0);
    *best = (times){fmin(best->read, took.read), fmin(best->update, took.update)};
}

static void measure(trial t) {
    times theirs = {INFINITY, INFINITY}, ours = theirs;
    for (int i = 0; i < ROUNDS; i++) {
        run_apart(parse, &t, &theirs);
        run_apart(load, &t, &ours);
        t.save_as = NULL;
    }
    printf("%-14s %7d %9d %9.3f %9.3f %9.3f %10.2f %12.2f\n", t.path, t.rooms,
           t.rooms * NODES_IN_ROOM, theirs.read, ours.read, ours.update, ours.read / theirs.read,
           (ours.read + ours.update) / theirs.read);
    fflush(stdout);
}

int main(int argc, char **argv) {
    char folder[] = "/tmp/pcz-load-XXXXXX";
    require(mkdtemp(folder) && chdir(folder) == 0, "cannot make a scratch folder");
    printf("%-14s %7s %9s %9s %9s %9s %10s %12s\n", "file", "rooms", "nodes", "jansson s", "load s",
           "update s", "load ratio", "with update");
    for (int i = 1; i < (argc > 1 ? argc : 3); i++) {
        const long rooms = argc > 1 ? strtol(argv[i], NULL, 10) : i == 1 ? 100 : 1000;
        require(rooms > 0 && rooms <= 100000, "each argument is a number of rooms, up to 100000");
        write_level((int)rooms);
        fflush(stdout);
        measure((trial){"exported.gltf", "saved.gltf", (int)rooms});
        measure((trial){"saved.gltf", NULL, (int)rooms});
    }
    remove("level.bin");
    remove("exported.gltf");
    remove("saved.gltf");
    remove(folder);
    return 0;
}

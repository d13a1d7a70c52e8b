/* Writes small glTF files. JSON is given with single quotes, which become double ones. */
#ifndef TESTS_IO_SKETCH_H
#define TESTS_IO_SKETCH_H

#include "studio.h"

#include <jansson.h>

enum { CUBE = 0, QUAD = 1 }; /* meshes from -1 to 1; the quad faces +Z */
enum { SCENE = -1 };         /* the parent of a root */

typedef struct sketch {
    json_t *root;
    float data[4096];
    size_t float_count;
} sketch;

/* Two pixels side by side: red, then half-transparent blue. */
#define PNG_URI                                                                                    \
    "data:image/png;base64,"                                                                       \
    "iVBORw0KGgoAAAANSUhEUgAAAAIAAAABCAYAAAD0In+KAAAADklEQVR4nGP4z8AAQg0AD3oDfnfpf5cAAAAASUVO"     \
    "RK5CYII="

/* Eight pixels a side, all (200, 100, 50). */
#define JPEG_URI                                                                                   \
    "data:image/jpeg;base64,"                                                                      \
    "/9j/2wBDAAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB"     \
    "AQEBAQH/2wBDAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB"     \
    "AQEBAQEBAQH/wAARCAAIAAgDASIAAhEBAxEB/8QAFQABAQAAAAAAAAAAAAAAAAAAAAb/xAAUEAEAAAAAAAAAAAAA"     \
    "AAAAAAAA/8QAFAEBAAAAAAAAAAAAAAAAAAAACf/EABQRAQAAAAAAAAAAAAAAAAAAAAD/2gAMAwEAAhEDEQA/AJ8A"     \
    "V5sH/9k="

#define SKETCH_FORMAT(at) __attribute__((format(printf, at, (at) + 1)))

void sketch_begin(sketch *k);

/* Each returns the index of what it adds. */
int sketch_accessor(sketch *k, const float *values, size_t count, size_t width);
int sketch_mesh(sketch *k, const float *corners, size_t triangle_count);
SKETCH_FORMAT(3) int sketch_node(sketch *k, int parent, const char *fields, ...);
int sketch_box(sketch *k, int parent, const char *name, pcz_vec3 center, pcz_vec3 half_size);

/* An Empty, with a box of walls under it that is named "(<name>) walls". */
int sketch_room(sketch *k, int parent, const char *name, pcz_vec3 center, pcz_vec3 half_size);

/* A square, 2 a side, that faces +Z or -Z. */
int sketch_door(sketch *k, int parent, const char *name, pcz_vec3 center, int facing);

/* Sets what a path such as "nodes/0/extras" leads to. */
SKETCH_FORMAT(3) void sketch_set(sketch *k, const char *json, const char *path, ...);

/* Writes it, with sketch.bin beside it, and releases it. */
void sketch_write(sketch *k, studio *s, const char *name);
void sketch_load(sketch *k, studio *s);

/* Begins with a quad, "poster", whose material "paper" has that image. */
void sketch_textured(sketch *k, const char *uri);

/* Rooms A (z from 0 to 10) and B (z from -10 to 0), 10 wide and 4 high, with no door. A crate in B
 * is in line with (0, 0, 5) through the middle of their wall, and a barrel is not. */
typedef struct two_rooms {
    int a, b;
} two_rooms;

two_rooms sketch_two_rooms(sketch *k);

#endif

#include "render/look.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { MAX_NAME_READ = 256 };

typedef struct guess {
    const char *word;
    float color[4];
    float glow;
} guess;

/* The first whose word is in the name wins. */
static const guess guesses[] = {
    {"sky", {0.05f, 0.08f, 0.14f, 1}, 5},     {"decal", {0.2f, 0.2f, 0.2f, 0.15f}, 0},
    {"rays", {0.8f, 0.85f, 1, 0.04f}, 1},     {"weather", {0.6f, 0.7f, 0.8f, 0.04f}, 0},
    {"glass", {0.5f, 0.7f, 0.8f, 0.3f}, 0},   {"water", {0.1f, 0.3f, 0.45f, 0.7f}, 0},
    {"liquid", {0.1f, 0.3f, 0.45f, 0.7f}, 0}, {"shutter", {0.12f, 0.24f, 0.16f, 1}, 0},
    {"unlit", {0.08f, 0.11f, 0.17f, 1}, 0},   {"window", {0.75f, 0.52f, 0.2f, 1}, 0.6f},
    {"door", {0.3f, 0.1f, 0.05f, 1}, 0},      {"wood", {0.33f, 0.18f, 0.085f, 1}, 0},
    {"roof", {0.2f, 0.22f, 0.28f, 1}, 0},     {"plaster", {0.76f, 0.7f, 0.57f, 1}, 0},
    {"marble", {0.7f, 0.69f, 0.66f, 1}, 0},   {"sand", {0.62f, 0.5f, 0.33f, 1}, 0},
    {"cobble", {0.33f, 0.34f, 0.35f, 1}, 0},  {"brick", {0.45f, 0.27f, 0.2f, 1}, 0},
    {"stone", {0.48f, 0.46f, 0.41f, 1}, 0},   {"conc", {0.5f, 0.5f, 0.48f, 1}, 0},
    {"metal", {0.2f, 0.24f, 0.28f, 1}, 0},    {"carpet", {0.4f, 0.07f, 0.07f, 1}, 0},
    {"book", {0.25f, 0.12f, 0.14f, 1}, 0},    {"grass", {0.16f, 0.32f, 0.09f, 1}, 0},
    {"dirt", {0.24f, 0.18f, 0.11f, 1}, 0},    {"snow", {0.85f, 0.87f, 0.9f, 1}, 0},
};

/* A soft colour, for a hue from 0 to 1. */
static void color_of_hue(float hue, float middle, float swing, float color[3]) {
    for (int i = 0; i < 3; i++) {
        color[i] = middle + swing * cosf(6.2831853f * (hue - (float)i / 3));
    }
}

/* From 0 to 1, by FNV-1a. */
static float hash_of(const char *text) {
    uint32_t hash = 2166136261u;
    for (; *text; text++) {
        hash = (hash ^ (unsigned char)*text) * 16777619u;
    }
    return (float)(hash * 2654435769u >> 8) / (float)(1 << 24);
}

static const guess *find_guess(const char *name) {
    char lower[MAX_NAME_READ] = "";
    for (size_t i = 0; name[i] && i + 1 < sizeof lower; i++) {
        lower[i] = (char)tolower((unsigned char)name[i]);
    }
    for (size_t i = 0; i < sizeof guesses / sizeof *guesses; i++) {
        if (strstr(lower, guesses[i].word)) {
            return &guesses[i];
        }
    }
    return NULL;
}

/* Two materials of one kind still differ a little, so that trim stands out from its wall. */
static look guess_look(const char *name) {
    const guess *known = find_guess(name);
    const float hash = hash_of(name);
    look out = {.color = {0, 0, 0, known ? known->color[3] : 1}, .stand_in = true};
    color_of_hue(fmodf(64 * hash, 1), 1, known ? 0.06f : 0.25f, out.color);
    for (int i = 0; i < 3; i++) {
        out.color[i] *= (known ? known->color[i] : 0.42f) * (0.7f + 0.6f * hash);
        out.emissive[i] = known ? known->glow * known->color[i] : 0;
    }
    out.blended = out.color[3] < 1;
    return out;
}

look look_of_material(const pcz_material *material) {
    if (material->flags & PCZ_MATERIAL_NAME_ONLY) {
        return guess_look(material->name);
    }
    look out = {.blended = material->alpha_mode == PCZ_ALPHA_BLEND};
    memcpy(out.color, material->color, sizeof out.color);
    memcpy(out.emissive, material->emissive, sizeof out.emissive);
    return out;
}

void look_of_zone(pcz_zone zone, float color[3]) {
    const uint32_t slot = PCZ_SLOT(zone); /* the rest differs from one world to another */
    color_of_hue((float)(slot * 2654435769u >> 8) / (float)(1 << 24), 0.45f, 0.38f, color);
}

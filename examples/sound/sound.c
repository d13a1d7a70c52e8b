/* A hum behind the wall to the listener's right comes through a door on the left, which then shuts.
 * It plays through OpenAL Soft. With --measure it plays into a loopback device instead, and prints
 * how loud each ear is. */
#define AL_ALEXT_PROTOTYPES
#include <AL/alext.h>
#include <math.h>
#include <pcz/kit/sound.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { RATE = 44100, HUM_FRAMES = 200, HEARD_FRAMES = 4410 };

typedef struct scene {
    pcz_world *world;
    pcz_soundscape *scape;
    pcz_portal door;
    pcz_spot listener, hum;
} scene;

static void check(bool done, const char *what) {
    if (!done) {
        fprintf(stderr, "sound: cannot %s\n", what);
        exit(1);
    }
}

/* Two rooms either side of z = 0. The listener faces -Z, as OpenAL's does at first. */
static bool build(scene *s) {
    const pcz_zone_desc near = {.volume = {PCZ_VOLUME_BOX, .box = {{-6, 0, 0}, {6, 3, 6}}}};
    const pcz_zone_desc far = {.volume = {PCZ_VOLUME_BOX, .box = {{-6, 0, -6}, {6, 3, 0}}}};
    const pcz_vec3 corners[] = {{-5, 0, 0}, {-4, 0, 0}, {-4, 2, 0}, {-5, 2, 0}};
    pcz_portal_desc door = {.shape = {.corner_count = 4, .corners = corners}};
    return !pcz_zone_create(s->world, &near, &door.zone) &&
           !pcz_zone_create(s->world, &far, &door.target) &&
           !pcz_portal_create(s->world, &door, &s->door) &&
           !pcz_node_create(s->world, &(pcz_node_desc){.position = {0, 1.6, 2}},
                            &s->listener.node) &&
           !pcz_node_create(s->world, &(pcz_node_desc){.position = {4, 1, -2}}, &s->hum.node) &&
           !pcz_soundscape_create(NULL, &s->scape, NULL);
}

static ALuint start_hum(ALuint buffer) {
    ALshort wave[HUM_FRAMES];
    for (int i = 0; i < HUM_FRAMES; i++) {
        const double angle = 8 * atan(1) * i / HUM_FRAMES;
        wave[i] = (ALshort)(16000 * sin(angle) + 8000 * sin(3 * angle) + 4000 * sin(7 * angle));
    }
    ALuint source = 0;
    alBufferData(buffer, AL_FORMAT_MONO16, wave, sizeof wave, RATE);
    alGenSources(1, &source);
    alSourcei(source, AL_BUFFER, (ALint)buffer);
    alSourcei(source, AL_LOOPING, AL_TRUE);
    alSourcei(source, AL_SOURCE_RELATIVE, AL_TRUE);
    alSourcef(source, AL_REFERENCE_DISTANCE, 5);
    alSourcePlay(source);
    return source;
}

/* All that a game need do each frame: OpenAL fades the sound by the distance that it is given. */
static void place_hum(const scene *s, ALuint source) {
    const pcz_hearing *hearing = NULL;
    check(!pcz_world_update(s->world, NULL) &&
              !pcz_soundscape_listen(s->scape, s->world, s->listener, &s->hum, 1, &hearing),
          "listen");
    const pcz_heard *heard = hearing->sources;
    alSource3f(source, AL_POSITION, (float)(heard->direction.x * heard->length),
               (float)(heard->direction.y * heard->length),
               (float)(heard->direction.z * heard->length));
    alSourcef(source, AL_GAIN, (float)heard->gain);
}

static void print_loudness(ALCdevice *loopback) {
    static float frames[HEARD_FRAMES][2];
    double power[2] = {0, 0};
    alcRenderSamplesSOFT(loopback, frames,
                         HEARD_FRAMES); /* while the mixer eases to its new gains */
    alcRenderSamplesSOFT(loopback, frames, HEARD_FRAMES);
    for (int i = 0; i < 2 * HEARD_FRAMES; i++) {
        power[i % 2] += frames[i / 2][i % 2] * frames[i / 2][i % 2] / HEARD_FRAMES;
    }
    printf("left %.4f right %.4f\n", sqrt(power[0]), sqrt(power[1]));
}

static void play(const scene *s, bool measure) {
    const ALCint format[] = {ALC_FORMAT_CHANNELS_SOFT,
                             ALC_STEREO_SOFT,
                             ALC_FORMAT_TYPE_SOFT,
                             ALC_FLOAT_SOFT,
                             ALC_FREQUENCY,
                             RATE,
                             0};
    ALCdevice *device = measure ? alcLoopbackOpenDeviceSOFT(NULL) : alcOpenDevice(NULL);
    ALCcontext *context = device ? alcCreateContext(device, measure ? format : NULL) : NULL;
    check(context && alcMakeContextCurrent(context), "open a sound device; --measure needs none");
    ALuint buffer = 0;
    alGenBuffers(1, &buffer);
    const ALuint source = start_hum(buffer);
    for (int halves = 2; halves >= 0; halves--) {
        check(!pcz_portal_set_openness(s->world, s->door, halves / 2.0), "move the door");
        place_hum(s, source);
        printf("the door is %d%% open\n", 50 * halves);
        if (measure) {
            print_loudness(device);
        } else {
            nanosleep(&(struct timespec){.tv_sec = 2}, NULL);
        }
    }
    alDeleteSources(1, &source);
    alDeleteBuffers(1, &buffer);
    alcMakeContextCurrent(NULL);
    alcDestroyContext(context);
    alcCloseDevice(device);
}

int main(int argc, char **argv) {
    pcz_registry *registry = NULL;
    scene s = {0};
    check(!pcz_registry_create(NULL, &registry) && !pcz_registry_load_defaults(registry, NULL, 0) &&
              !pcz_world_create(registry, NULL, &s.world) && build(&s),
          "make the world; is PCZ_PLUGIN_PATH set?");
    play(&s, argc > 1 && strcmp(argv[1], "--measure") == 0);
    pcz_soundscape_destroy(s.scape);
    pcz_world_destroy(s.world);
    return pcz_registry_destroy(registry) != PCZ_OK;
}

#include "base/memory.h"
#include "render/picture.h"

#include <epoxy/egl.h>
#include <epoxy/gl.h>

enum { DEFAULT_SAMPLES = 4, MAX_DEVICES = 8 };

struct pcz_offscreen {
    pcz_allocator allocator;
    EGLDisplay display;
    EGLContext context; /* owns the framebuffers */
    GLuint drawn;       /* may have several samples to a pixel */
    GLuint resolved;    /* has one */
    GLsizei width, height;
};

/* What is current on this thread. */
typedef struct binding {
    EGLDisplay display;
    EGLSurface draw, read;
    EGLContext context;
} binding;

static binding current_binding(void) {
    return epoxy_has_egl() ? (binding){eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW),
                                       eglGetCurrentSurface(EGL_READ), eglGetCurrentContext()}
                           : (binding){0};
}

static void restore_binding(const binding *before) {
    if (before->context != EGL_NO_CONTEXT) {
        eglMakeCurrent(before->display, before->draw, before->read, before->context);
    }
}

static bool make_current(const pcz_offscreen *target) {
    return eglBindAPI(EGL_OPENGL_API) &&
           eglMakeCurrent(target->display, EGL_NO_SURFACE, EGL_NO_SURFACE, target->context);
}

/* A display is shared by the whole process, so it is never terminated. */
static void close_context(pcz_offscreen *target) {
    if (target->context == EGL_NO_CONTEXT) {
        return;
    }
    if (eglGetCurrentContext() == target->context) {
        eglMakeCurrent(target->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    }
    eglDestroyContext(target->display, target->context);
    target->context = EGL_NO_CONTEXT;
}

static bool open_context_on(pcz_offscreen *target, EGLenum platform, void *device) {
    // clang-format off
    static const EGLint core_3_3[] = {
        EGL_CONTEXT_MAJOR_VERSION, 3,
        EGL_CONTEXT_MINOR_VERSION, 3,
        EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
        EGL_NONE,
    };
    // clang-format on
    target->display = eglGetPlatformDisplayEXT(platform, device, NULL);
    if (target->display == EGL_NO_DISPLAY || !eglInitialize(target->display, NULL, NULL) ||
        !eglBindAPI(EGL_OPENGL_API)) {
        return false;
    }
    target->context =
        eglCreateContext(target->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, core_3_3);
    if (target->context != EGL_NO_CONTEXT && !make_current(target)) {
        close_context(target);
    }
    return target->context != EGL_NO_CONTEXT;
}

/* libepoxy aborts on a function that the driver lacks, so each extension is asked for first. */
static bool open_context(pcz_offscreen *target) {
    if (!epoxy_has_egl() || !epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_base")) {
        return false;
    }
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless") &&
        open_context_on(target, EGL_PLATFORM_SURFACELESS_MESA, NULL)) {
        return true;
    }
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (!epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device") ||
        !eglQueryDevicesEXT(MAX_DEVICES, devices, &count)) {
        return false;
    }
    for (EGLint i = 0; i < count; i++) {
        if (open_context_on(target, EGL_PLATFORM_DEVICE_EXT, devices[i])) {
            return true;
        }
    }
    return false;
}

static void attach(const pcz_offscreen *target, GLenum attachment, GLenum format, GLsizei samples) {
    GLuint buffer = 0;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, target->width,
                                     target->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
}

static bool make_framebuffers(pcz_offscreen *target, uint32_t wanted_samples) {
    GLint samples = 0;
    glGetIntegerv(GL_MAX_SAMPLES, &samples);
    if (wanted_samples < (uint32_t)samples) {
        samples = wanted_samples > 1 ? (GLint)wanted_samples : 0;
    }
    glGenFramebuffers(1, &target->resolved);
    glBindFramebuffer(GL_FRAMEBUFFER, target->resolved);
    attach(target, GL_COLOR_ATTACHMENT0, GL_RGBA8, 0);
    glGenFramebuffers(1, &target->drawn);
    glBindFramebuffer(GL_FRAMEBUFFER, target->drawn);
    attach(target, GL_COLOR_ATTACHMENT0, GL_RGBA8, samples);
    attach(target, GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, samples);
    return glGetError() == GL_NO_ERROR &&
           glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

static pcz_status open_target(pcz_offscreen *target, uint32_t samples, pcz_error *error) {
    if (!picture_has_library()) {
        return FAIL(error, PCZ_ERROR_UNSUPPORTED,
                    "no OpenGL library is installed (on Debian, libgl1)");
    }
    if (!open_context(target)) {
        return FAIL(error, PCZ_ERROR_UNSUPPORTED,
                    "no EGL driver gives OpenGL 3.3 without a window; Mesa's does (on Debian, "
                    "libegl-mesa0 and libgl1-mesa-dri)");
    }
    if (!make_framebuffers(target, samples ? samples : DEFAULT_SAMPLES)) {
        return FAIL(error, PCZ_ERROR_LIMIT, "the OpenGL driver cannot make a picture of %d by %d",
                    target->width, target->height);
    }
    return PCZ_OK;
}

pcz_status pcz_offscreen_create(const pcz_offscreen_desc *desc, pcz_offscreen **out,
                                pcz_error *error) {
    if (!desc || !out || !RESERVED_IS_ZERO(desc) || !memory_allocator_is_whole(&desc->allocator)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "an argument is null, a reserved field is set, or half an allocator is given");
    }
    *out = NULL;
    TRY(picture_check_size(desc->width, desc->height, error));
    const pcz_allocator allocator = memory_allocator_or_default(&desc->allocator);
    pcz_offscreen *target = memory_allocate(&allocator, sizeof *target);
    if (!target) {
        return FAIL_MEMORY(error);
    }
    *target = (pcz_offscreen){
        .allocator = allocator,
        .width = (GLsizei)desc->width,
        .height = (GLsizei)desc->height,
    };
    const binding before = current_binding();
    const pcz_status status = open_target(target, desc->samples, error);
    if (status == PCZ_OK) {
        *out = target;
    } else {
        pcz_offscreen_destroy(target);
        restore_binding(&before);
    }
    return status;
}

void pcz_offscreen_destroy(pcz_offscreen *offscreen) {
    if (offscreen) {
        const pcz_allocator allocator = offscreen->allocator;
        close_context(offscreen);
        memory_release(&allocator, offscreen, sizeof *offscreen);
    }
}

pcz_status pcz_offscreen_use(pcz_offscreen *offscreen, pcz_error *error) {
    if (!offscreen) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "the offscreen target is null");
    }
    if (!make_current(offscreen)) {
        const EGLint fault = eglGetError();
        return fault == EGL_BAD_ACCESS
                   ? FAIL(error, PCZ_ERROR_BUSY,
                          "the context is current on another thread, or one that is not EGL's is "
                          "on this")
                   : FAIL(error, PCZ_ERROR_UNSUPPORTED, "EGL gave error 0x%x", (unsigned)fault);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, offscreen->drawn);
    return PCZ_OK;
}

pcz_status pcz_offscreen_read(pcz_offscreen *offscreen, uint8_t *rgba, pcz_error *error) {
    if (!rgba) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "there is nowhere to put the pixels");
    }
    TRY(pcz_offscreen_use(offscreen, error));
    const GLsizei width = offscreen->width, height = offscreen->height;
    picture_reset_state();
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, offscreen->resolved);
    /* It is not turned over here, which a driver may refuse with several samples. */
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, offscreen->resolved);
    picture_read((uint32_t)width, (uint32_t)height, rgba);
    glBindFramebuffer(GL_FRAMEBUFFER, offscreen->drawn);
    return picture_check_driver(error);
}

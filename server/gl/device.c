#include "gl/device.h"

#include <stdlib.h>
#include <string.h>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

enum { MOST_DEVICES = 32 };

static bool is_software(EGLDeviceEXT device)
{
    PFNEGLQUERYDEVICESTRINGEXTPROC query =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
    const char *extensions = query(device, EGL_EXTENSIONS);
    return extensions && strstr(extensions, "EGL_MESA_device_software");
}

static bool start_context(EGLDeviceEXT device)
{
    static const EGLint version[] = { EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 1, EGL_NONE };
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_ES_API))
        return false;
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    return context != EGL_NO_CONTEXT && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

static bool start_on_any(const EGLDeviceEXT *devices, int count, bool software)
{
    for (int i = 0; i < count; i++)
        if (is_software(devices[i]) == software && start_context(devices[i]))
            return true;
    return false;
}

bool gl_device_make_current(enum gl_device wanted, struct error *error)
{
    /* Processes are the unit of parallel work, so llvmpipe draws on the calling thread. */
    setenv("LP_NUM_THREADS", "0", 1);

    EGLDeviceEXT devices[MOST_DEVICES];
    EGLint count = 0;
    PFNEGLQUERYDEVICESEXTPROC list = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    if (list)
        list(MOST_DEVICES, devices, &count);

    if (wanted != GL_DEVICE_CPU && start_on_any(devices, count, false))
        return true;
    if (wanted == GL_DEVICE_GPU)
        return error_set(error, ERROR_RENDER_FAILED,
                         "FXD_DEVICE is gpu, but EGL offers no GPU with OpenGL ES 3.1. Install the GPU's EGL "
                         "driver, or set FXD_DEVICE to auto.");
    return start_on_any(devices, count, true) ||
           error_set(error, ERROR_RENDER_FAILED,
                     "OpenGL ES 3.1 cannot start. Install Mesa's software renderer: on Debian, the packages "
                     "libegl-mesa0 and libgl1-mesa-dri.");
}

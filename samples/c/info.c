/* Prints every device, the default one, and each vendor library. Only with --opencl is OpenCL loaded and listed. */
#include <culvert/culvert.h>
#include <stdio.h>
#include <stdlib.h>

#include "flags.h"
#include "stop.h"

static const char* vendor_text(int64_t index, culvert_vendor_key key) {
    const char* text = "";
    culvert_vendor_text(index, key, &text);
    return text;
}

static void print_platforms(void) {
    static const char* const labels[] = {[CULVERT_PLATFORM_NAME] = "\nplatform",
                                         [CULVERT_PLATFORM_VENDOR] = "  vendor:",
                                         [CULVERT_PLATFORM_VERSION] = "  version:",
                                         [CULVERT_PLATFORM_PROFILE] = "  profile:"};
    int64_t platforms = 0;
    const char* text = "";
    culvert_platform_count(&platforms);
    printf("\nOpenCL platforms: %d\n", (int)platforms);
    for (int64_t platform = 0; platform < platforms; ++platform) {
        for (culvert_platform_key key = CULVERT_PLATFORM_NAME; key <= CULVERT_PLATFORM_PROFILE; ++key) {
            culvert_platform_text(platform, key, &text);
            printf("%s %s\n", labels[key], text);
        }
        int64_t devices = 0;
        culvert_platform_device_count(platform, &devices);
        for (int64_t i = 0; i < devices; ++i) {
            culvert_device device = NULL;
            culvert_platform_device_at(platform, i, &device);
            culvert_device_describe(device, &text);
            printf("\n%s\n", text);
        }
    }
}

int main(int argc, char** argv) {
    if (argc > 2 || (argc == 2 && strcmp(argv[1], "--opencl") != 0)) refuse(argv[argc - 1], "info [--opencl]");
    int64_t count = 0;
    culvert_device device = NULL;
    const char* text = "";
    culvert_error_set_handler(stop, NULL, NULL);
    printf("Culvert %s\n", culvert_version());

    culvert_device_count(&count);
    for (int64_t i = 0; i < count; ++i) {
        culvert_device_at(i, &device);
        culvert_device_describe(device, &text);
        printf("\n%s\n", text);
    }
    if (argc > 1) print_platforms();

    printf("\nlibraries\n");
    culvert_vendor_count(&count);
    for (int64_t i = 0; i < count; ++i) {
        printf("  %s: ", vendor_text(i, CULVERT_VENDOR_NAME));
        if (*vendor_text(i, CULVERT_VENDOR_PROBLEM) != '\0') {
            printf("missing: %s\n", vendor_text(i, CULVERT_VENDOR_PROBLEM));
        } else {
            printf("%s", vendor_text(i, CULVERT_VENDOR_VERSION));
            printf(" (%s)\n", vendor_text(i, CULVERT_VENDOR_PATH));
        }
        text = vendor_text(i, CULVERT_VENDOR_BUILD_VERSION);
        if (*text != '\0') printf("    built with %s\n", text);
    }

    culvert_device_current(&device);
    culvert_device_text(device, CULVERT_DEVICE_ID, &text);
    printf("\ndefault device: %s\n", text);
    culvert_device_current_reason(&text);
    printf("  because %s\n", text);
    return 0;
}

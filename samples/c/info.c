/* Prints every device, the default one, and each vendor library. */
#include <culvert/culvert.h>
#include <stdio.h>
#include <stdlib.h>

#include "stop.h"

static const char* vendor_text(int64_t index, culvert_vendor_key key) {
    const char* text = "";
    culvert_vendor_text(index, key, &text);
    return text;
}

int main(void) {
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

    culvert_device_default(&device);
    culvert_device_text(device, CULVERT_DEVICE_ID, &text);
    printf("\ndefault device: %s\n", text);
    culvert_device_default_reason(&text);
    printf("  because %s\n", text);
    return 0;
}

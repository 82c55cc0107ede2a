/* Prints each vendor library's file or problem, and why the default device is what it is. It first opens its arguments,
   as a program that uses CUDA itself would have, and ends with what the process has loaded. */
#include <culvert/culvert.h>
#include <culvert/vendor.h>
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char** argv) {
    for (int i = 1; i < argc; ++i) {
        if (dlopen(argv[i], RTLD_NOW) == NULL) return 1;
    }
    int64_t count = 0;
    const char* text = "";
    culvert_vendor_count(&count);
    for (int64_t i = 0; i < count; ++i) {
        const culvert_vendor_key keys[] = {CULVERT_VENDOR_NAME, CULVERT_VENDOR_PATH, CULVERT_VENDOR_PROBLEM};
        for (int k = 0; k < 3; ++k) {
            culvert_vendor_text(i, keys[k], &text);
            printf("%s%s", text, k == 0 ? "\t" : "");
        }
        putchar('\n');
    }
    culvert_device_current_reason(&text);
    printf("default device\t%s\n", text);

    void* address = NULL;
    if (culvert_vendor_symbol("cuBLAS", "cuDriverGetVersion", &address) != CULVERT_OK)
        printf("raw calls\t%s\n", culvert_error_message());

    char line[4096];
    FILE* maps = fopen("/proc/self/maps", "r");
    while (maps != NULL && fgets(line, sizeof line, maps) != NULL) fputs(line, stdout);
    return maps == NULL || fclose(maps) != 0;
}

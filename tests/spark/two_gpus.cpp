// The fake vendor library with a second GPU. A lookup of any other routine falls through to the fake itself.
extern "C" __attribute__((visibility("default"))) int cuDeviceGetCount(int* count) {
    *count = 2;
    return 0;
}

/* Times a dot product whose result comes to the host, and one whose result stays on the device. */
#include <culvert/culvert.h>
#include <stdio.h>
#include <time.h>

#include "stop.h"

enum { runs = 100 };

static double microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

int main(void) {
    culvert_context context = NULL;
    culvert_stream stream = NULL;
    culvert_error_set_handler(stop, NULL, NULL);
    culvert_context_open(NULL, &context);
    culvert_context_stream(context, &stream);

    culvert_array x = NULL;
    culvert_array on_device = NULL;
    culvert_scalar sum = culvert_real(0);
    culvert_array_create(stream, CULVERT_FLOAT32, (int64_t[]){1000000}, 1, NULL, &x);
    culvert_array_create(stream, CULVERT_FLOAT32, NULL, 0, NULL, &on_device);
    culvert_array_fill(stream, culvert_real(1), x);
    /* The first call loads the library. */
    culvert_blas_dot(stream, x, x, &sum);

    double start = microseconds();
    for (int i = 0; i < runs; ++i) culvert_blas_dot(stream, x, x, &sum);
    printf("to the host: %.0f in %.1f us\n", sum.real, (microseconds() - start) / runs);

    start = microseconds();
    for (int i = 0; i < runs; ++i) culvert_blas_dot_into(stream, x, x, on_device);
    culvert_array_get(stream, on_device, NULL, 0, &sum);
    printf("left on the device: %.0f in %.1f us\n", sum.real, (microseconds() - start) / runs);
    culvert_context_close(context);
    return 0;
}

/* Scales host memory in place on the device, with no copy. */
#include <culvert/culvert.h>
#include <stdio.h>

#include "stop.h"

int main(void) {
    culvert_context context = NULL;
    culvert_stream stream = NULL;
    culvert_error_set_handler(stop, NULL, NULL);
    culvert_context_open(NULL, &context);
    culvert_context_stream(context, &stream);

    culvert_options options = NULL;
    culvert_array x = NULL;
    culvert_options_create(&options);
    culvert_options_set_integer(options, CULVERT_OPTION_MEMORY, CULVERT_MEMORY_MAPPED);
    culvert_array_create(stream, CULVERT_FLOAT32, (int64_t[]){5}, 1, options, &x);
    culvert_options_close(options);

    culvert_lease lease = NULL;
    void* address = NULL;
    size_t bytes = 0;
    culvert_array_lease(x, 0, -1, &lease);
    culvert_lease_memory(lease, &address, &bytes);
    float* values = address;
    for (int i = 0; i < 5; ++i) values[i] = (float)i;

    culvert_blas_scal(stream, culvert_real(2), x);
    culvert_stream_synchronize(stream);
    printf("%g %g %g %g %g\n", values[0], values[1], values[2], values[3], values[4]);
    culvert_lease_close(lease);
    culvert_context_close(context);
    return 0;
}

/* Takes a dot product in managed memory, which the host fills directly. */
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
    culvert_options_set_integer(options, CULVERT_OPTION_MEMORY, CULVERT_MEMORY_MANAGED);
    culvert_array_create(stream, CULVERT_FLOAT32, (int64_t[]){10}, 1, options, &x);
    culvert_options_close(options);

    culvert_lease lease = NULL;
    void* address = NULL;
    size_t bytes = 0;
    culvert_array_lease(x, 0, -1, &lease);
    culvert_lease_memory(lease, &address, &bytes);
    float* values = address;
    for (int i = 0; i < 10; ++i) values[i] = (float)i;
    culvert_lease_close(lease);

    culvert_scalar sum = culvert_real(0);
    culvert_array_attach(stream, CULVERT_ATTACH_STREAM, x);
    culvert_blas_dot(stream, x, x, &sum);
    printf("%g\n", sum.real);
    culvert_context_close(context);
    return 0;
}

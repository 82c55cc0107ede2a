/* Adds two vectors with a kernel of its own. The writes and the launch are queued, and only the read waits. */
#include <culvert/culvert.h>

#include "stop.h"

static const char source[] =
    "__kernel void add(__global const float* a, __global const float* b, __global float* c, int n) {\n"
    "    int i = get_global_id(0);\n"
    "    if (i < n) c[i] = a[i] + b[i];\n"
    "}\n";

enum { count = 11444777, group = 256 };

int main(void) {
    static float host[3][count];
    for (int i = 0; i < count; ++i) {
        host[0][i] = (float)i;
        host[1][i] = (float)(i % 1000);
    }

    culvert_context context = NULL;
    culvert_stream stream = NULL;
    culvert_error_set_handler(stop, NULL, NULL);
    culvert_context_open(NULL, &context);
    culvert_context_stream(context, &stream);

    culvert_program program = NULL;
    culvert_kernel add = NULL;
    culvert_program_create(stream, CULVERT_LANGUAGE_OPENCL, source, &program);
    culvert_program_build(program, NULL);
    culvert_program_kernel(program, "add", NULL, &add);

    culvert_array x[3] = {NULL};
    for (int i = 0; i < 3; ++i) culvert_array_create(stream, CULVERT_FLOAT32, (int64_t[]){count}, 1, NULL, &x[i]);
    for (int i = 0; i < 2; ++i) culvert_array_upload(stream, CULVERT_FLOAT32, host[i], sizeof host[i], x[i]);
    const culvert_scalar arguments[] = {culvert_on_device(x[0]), culvert_on_device(x[1]), culvert_on_device(x[2]),
                                        culvert_integer(count)};
    culvert_kernel_launch(stream, add, (count + group - 1) / group, 1, 1, group, 1, 1, 0, arguments, 4, NULL, 0, NULL);
    culvert_array_download(stream, x[2], CULVERT_FLOAT32, host[2], sizeof host[2]);
    culvert_context_close(context);

    int correct = 0;
    for (int i = 0; i < count; ++i) correct += host[2][i] == host[0][i] + host[1][i];
    printf("%d of %d sums are correct\n", correct, count);
    return correct != count;
}

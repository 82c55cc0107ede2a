/* Solves a system, which needs OpenBLAS, convolves, which needs oneDNN, and then shows what the process has loaded. */
#include <culvert/culvert.h>
#include <stdio.h>
#include <stdlib.h>

static culvert_stream stream;

static void check(culvert_status status) {
    if (status == CULVERT_OK) return;
    fprintf(stderr, "%s\n", culvert_error_message());
    exit(1);
}

static culvert_array upload(const float* values, size_t count, const int64_t* shape, size_t rank) {
    culvert_array array = NULL;
    check(culvert_array_create(stream, CULVERT_FLOAT32, shape, rank, NULL, &array));
    check(culvert_array_upload(stream, CULVERT_FLOAT32, values, count * sizeof(float), array));
    return array;
}

int main(void) {
    culvert_device cpu = NULL;
    culvert_context context = NULL;
    check(culvert_device_find("cpu", &cpu));
    check(culvert_context_open(cpu, &context));
    check(culvert_context_stream(context, &stream));

    const int64_t square[] = {3, 3};
    const int64_t signal[] = {1, 1, 3};
    culvert_factorization factors = NULL;
    culvert_array a = upload((const float[]){4, 1, 0, 1, 4, 1, 0, 1, 4}, 9, square, 2);
    culvert_array x = NULL;
    culvert_array y = NULL;
    culvert_scalar squares;
    float solution[3];
    float sum = 0;
    check(culvert_solver_factor_dense(stream, a, CULVERT_METHOD_AUTO, NULL, &factors));
    check(culvert_solver_solve(stream, factors, upload((const float[]){6, 12, 14}, 3, square, 1), NULL, &x));
    check(culvert_array_download(stream, x, CULVERT_FLOAT32, solution, sizeof solution));
    check(culvert_dnn_convolution(stream, upload(solution, 3, signal, 3),
                                  upload((const float[]){1, 1, 1}, 3, signal, 3), NULL, NULL, &y));
    check(culvert_array_download(stream, y, CULVERT_FLOAT32, &sum, sizeof sum));
    check(culvert_blas_dot(stream, x, x, &squares));
    check(culvert_context_close(context));
    printf("x = %.3f %.3f %.3f, sum = %.3f, squares = %.3f\n", solution[0], solution[1], solution[2], sum,
           squares.real);

    FILE* maps = fopen("/proc/self/maps", "r");
    if (maps == NULL) return 1;
    for (int c = fgetc(maps); c != EOF; c = fgetc(maps)) putchar(c);
    return fclose(maps);
}

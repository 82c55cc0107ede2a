/* Multiplies a batch of random matrices in one call, and checks the products on the host. */
#include <culvert/culvert.h>
#include <math.h>
#include <stdio.h>

#include "stop.h"

enum { batch = 10, n = 100 };

int main(void) {
    culvert_context context = NULL;
    culvert_stream stream = NULL;
    culvert_error_set_handler(stop, NULL, NULL);
    culvert_context_open(NULL, &context);
    culvert_context_stream(context, &stream);

    culvert_random generator = NULL;
    culvert_array a = NULL;
    culvert_array b = NULL;
    culvert_array c = NULL;
    culvert_random_create(stream, CULVERT_GENERATOR_PHILOX, 1234, NULL, &generator);
    culvert_array_create(stream, CULVERT_FLOAT32, (int64_t[]){batch, n, n}, 3, NULL, &a);
    culvert_array_create(stream, CULVERT_FLOAT32, (int64_t[]){batch, n, n}, 3, NULL, &b);
    culvert_random_uniform(stream, generator, a);
    culvert_random_uniform(stream, generator, b);
    culvert_blas_gemm(stream, a, b, NULL, &c);

    static float left[batch][n][n];
    static float right[batch][n][n];
    static float product[batch][n][n];
    culvert_array_download(stream, a, CULVERT_FLOAT32, left, sizeof left);
    culvert_array_download(stream, b, CULVERT_FLOAT32, right, sizeof right);
    culvert_array_download(stream, c, CULVERT_FLOAT32, product, sizeof product);
    culvert_context_close(context);

    int correct = 0;
    for (int m = 0; m < batch; ++m) {
        for (int i = 0; i < n; ++i) {
            for (int j = 0; j < n; ++j) {
                double sum = 0;
                for (int k = 0; k < n; ++k) sum += (double)left[m][i][k] * right[m][k][j];
                correct += fabs(product[m][i][j] - sum) <= 1e-5 * sum;
            }
        }
    }
    printf("%d products of %d x %d: %d of %d entries are correct\n", batch, n, n, correct, batch * n * n);
    return correct == batch * n * n ? 0 : 1;
}

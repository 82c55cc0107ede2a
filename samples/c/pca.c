/* The principal components of a .npy or Matrix Market table, whose rows are observations. */
#include <culvert/culvert.h>
#include <inttypes.h>
#include <math.h>
#include <stdbool.h>

#include "flags.h"
#include "stop.h"

static bool ends_with(const char* text, const char* end) {
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

static culvert_array read_table(culvert_stream stream, const char* file) {
    static const double example[5][3] = {{1, 2, 1}, {2, 3, 0}, {3, 7, 2}, {4, 8, 0}, {5, 10, 2}};
    culvert_array table = NULL;
    if (!file) {
        culvert_array_create(stream, CULVERT_FLOAT64, (int64_t[]){5, 3}, 2, NULL, &table);
        culvert_array_upload(stream, CULVERT_FLOAT64, example, sizeof example, table);
    } else if (ends_with(file, ".npy") || ends_with(file, ".npy.gz")) {
        culvert_array any = NULL;
        culvert_io_read_npy(stream, file, CULVERT_ANY_TYPE, NULL, &any);
        culvert_array_convert(stream, any, CULVERT_FLOAT64, &table);
        culvert_array_close(any);
    } else {
        culvert_io_read_dense(stream, file, CULVERT_FLOAT64, NULL, &table);
    }
    return table;
}

static void centre(culvert_stream stream, int64_t rows, culvert_array table) {
    culvert_array ones = NULL;
    culvert_array transposed = NULL;
    culvert_array sums = NULL;
    culvert_array_create(stream, CULVERT_FLOAT64, &rows, 1, NULL, &ones);
    culvert_array_fill(stream, culvert_real(1), ones);
    culvert_array_transpose(table, NULL, 0, &transposed);
    culvert_blas_gemv(stream, transposed, ones, &sums);
    culvert_blas_ger(stream, culvert_real(-1.0 / (double)rows), ones, sums, table);
}

/* The caller frees it. */
static double* to_host(culvert_stream stream, culvert_array array) {
    int64_t bytes = 0;
    culvert_array_integer(array, CULVERT_ARRAY_BYTES, &bytes);
    double* host = malloc(bytes);
    culvert_array_download(stream, array, CULVERT_FLOAT64, host, bytes);
    return host;
}

/* Either sign is right, so the first entry that shows is made positive, and every device prints the same. */
static void print_direction(const double* direction, int64_t columns) {
    double sign = 0;
    for (int64_t j = 0; j < columns; ++j) {
        const bool shows = fabs(direction[j]) > 5e-7;
        if (shows && sign == 0) sign = direction[j] < 0 ? -1 : 1;
        printf(" %.6f", shows ? sign * direction[j] : 0);
    }
    printf("\n");
}

int main(int argc, char** argv) {
    if (argc > 2 || (argc == 2 && argv[1][0] == '-')) refuse(argv[argc - 1], "pca [FILE]");
    culvert_context context = NULL;
    culvert_stream stream = NULL;
    culvert_error_set_handler(stop, NULL, NULL);
    culvert_context_open(NULL, &context);
    culvert_context_stream(context, &stream);

    culvert_array table = read_table(stream, argv[1]);
    int64_t rank = 0;
    int64_t rows = 0;
    int64_t columns = 0;
    culvert_array_integer(table, CULVERT_ARRAY_RANK, &rank);
    if (rank != 2) {
        fprintf(stderr, "the table must have 2 axes, but has %" PRId64 "\n", rank);
        return 1;
    }
    culvert_array_extent(table, 0, &rows);
    culvert_array_extent(table, 1, &columns);
    if (rows < 2 || columns < 1) {
        fprintf(stderr, "the table needs at least 2 rows and 1 column, but is %" PRId64 " x %" PRId64 "\n", rows,
                columns);
        return 1;
    }

    double size = 0;
    double spread = 0;
    culvert_array u = NULL;
    culvert_array s = NULL;
    culvert_array vh = NULL;
    culvert_blas_norm(stream, table, CULVERT_NORM_FROBENIUS, &size);
    centre(stream, rows, table);
    culvert_solver_svd(stream, table, NULL, &u, &s, &vh);
    culvert_blas_nrm2(stream, s, &spread);
    double* values = to_host(stream, s);
    double* directions = to_host(stream, vh);
    culvert_context_close(context);

    /* What is smaller is rounding error, with no direction of its own. */
    int64_t count = 0;
    while (count < rows && count < columns && values[count] > 1e-12 * size) ++count;
    printf("rows: %" PRId64 "\ncolumns: %" PRId64 "\ncomponents: %" PRId64 "\n", rows, columns, count);
    for (int64_t i = 0; i < count; ++i) {
        const double part = values[i] / spread;
        printf("%" PRId64 ": variance %.6e, share %.6f, direction", i + 1, values[i] * values[i] / (double)(rows - 1),
               part * part);
        print_direction(directions + i * columns, columns);
    }
    free(values);
    free(directions);
    return 0;
}

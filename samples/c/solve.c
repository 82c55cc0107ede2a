/* Solves A x = b for a Matrix Market file, or for the Laplacian of a grid. */
#include <culvert/culvert.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "stop.h"

/* In the order of culvert_method_value and culvert_ordering_value. */
static const char* const methods[] = {"auto", "chol", "lu", "qr", NULL};
static const char* const orderings[] = {"auto", "none", "symrcm", "symamd", "metis", NULL};

static void usage(const char* flag) {
    fprintf(stderr,
            "cannot use %s\nusage: solve [-F=FILE] [-R=auto|chol|lu|qr] [-P=auto|none|symrcm|symamd|metis] [--dense] "
            "[--rhs=FILE] [--out=FILE]\n",
            flag);
    exit(2);
}

/* What follows a flag's prefix, or NULL if it has another prefix or nothing follows. */
static const char* value_of(const char* flag, const char* prefix) {
    const size_t length = strlen(prefix);
    return strncmp(flag, prefix, length) == 0 && flag[length] != '\0' ? flag + length : NULL;
}

static int32_t choice(const char* const* names, const char* flag) {
    for (int32_t i = 0; names[i] != NULL; ++i) {
        if (strcmp(names[i], strchr(flag, '=') + 1) == 0) return i;
    }
    usage(flag);
    return 0;
}

static const char* id_of(culvert_device device) {
    const char* id = "";
    culvert_device_text(device, CULVERT_DEVICE_ID, &id);
    return id;
}

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* The 5-point Laplacian of a 100×100 grid. */
static culvert_sparse laplacian(culvert_stream stream) {
    enum { side = 100, size = side * side };
    static int32_t rows[5 * size];
    static int32_t columns[5 * size];
    static double values[5 * size];
    size_t count = 0;
    for (int32_t i = 0; i < size; ++i) {
        const int32_t neighbours[] = {i, i - side, i + side, i % side > 0 ? i - 1 : -1,
                                      (i + 1) % side > 0 ? i + 1 : -1};
        for (int n = 0; n < 5; ++n) {
            if (neighbours[n] < 0 || neighbours[n] >= size) continue;
            rows[count] = i;
            columns[count] = neighbours[n];
            values[count++] = n == 0 ? 4 : -1;
        }
    }
    culvert_sparse a = NULL;
    culvert_sparse_from_coo(stream, size, size, CULVERT_INT32, rows, count * sizeof *rows, columns,
                            count * sizeof *columns, CULVERT_FLOAT64, values, count * sizeof *values, &a);
    return a;
}

/* ‖b − A x‖∞ / (‖A‖∞ ‖x‖∞). It overwrites b. */
static double scaled_residual(culvert_stream stream, culvert_sparse a, culvert_array x, culvert_array b) {
    int64_t sides = 0;
    culvert_array_extent(b, 1, &sides);
    for (int64_t j = 0; j < sides; ++j) {
        culvert_array x_column = NULL;
        culvert_array b_column = NULL;
        culvert_array_index(x, 1, j, &x_column);
        culvert_array_index(b, 1, j, &b_column);
        culvert_sparse_multiply_into(stream, culvert_real(-1), a, x_column, culvert_real(1), b_column);
    }
    double residual = 0;
    double a_norm = 0;
    double x_norm = 0;
    culvert_blas_norm(stream, b, CULVERT_NORM_MAX, &residual);
    culvert_sparse_norm(stream, a, CULVERT_NORM_INFINITY, &a_norm);
    culvert_blas_norm(stream, x, CULVERT_NORM_MAX, &x_norm);
    return residual == 0 ? 0 : residual / (a_norm * x_norm);
}

static void report(culvert_stream stream, culvert_factorization factors, culvert_sparse a, culvert_array x,
                   culvert_array b) {
    int64_t method = 0;
    int64_t ordering = 0;
    culvert_device ran_on = NULL;
    double norm = 0;
    culvert_factorization_integer(factors, CULVERT_FACTORIZATION_METHOD, &method);
    culvert_factorization_integer(factors, CULVERT_FACTORIZATION_ORDERING, &ordering);
    culvert_factorization_ran_on(factors, &ran_on);
    culvert_blas_norm(stream, x, CULVERT_NORM_FROBENIUS, &norm);
    printf("method: %s\nordering: %s\nran on: %s\n", methods[method], orderings[ordering], id_of(ran_on));
    printf("residual: %.3e\nnorm: %#.15g\n", scaled_residual(stream, a, x, b), norm);
}

int main(int argc, char** argv) {
    const char* file = NULL;
    const char* rhs = NULL;
    const char* out = NULL;
    culvert_method method = CULVERT_METHOD_AUTO;
    int32_t ordering = CULVERT_ORDERING_AUTO;
    bool dense = false;
    for (int i = 1; i < argc; ++i) {
        const char* flag = argv[i];
        if (value_of(flag, "-F=")) {
            file = value_of(flag, "-F=");
        } else if (value_of(flag, "--rhs=")) {
            rhs = value_of(flag, "--rhs=");
        } else if (value_of(flag, "--out=")) {
            out = value_of(flag, "--out=");
        } else if (value_of(flag, "-R=")) {
            method = choice(methods, flag);
        } else if (value_of(flag, "-P=")) {
            ordering = choice(orderings, flag);
        } else if (strcmp(flag, "--dense") == 0) {
            dense = true;
        } else {
            usage(flag);
        }
    }

    culvert_error_set_handler(stop, NULL, NULL);
    culvert_context context = NULL;
    culvert_stream stream = NULL;
    culvert_device device = NULL;
    culvert_context_open(NULL, &context);
    culvert_context_stream(context, &stream);
    culvert_context_device(context, &device);

    culvert_sparse a = file ? NULL : laplacian(stream);
    if (file) culvert_io_read_sparse(stream, file, CULVERT_ANY_TYPE, NULL, &a);
    int64_t type = 0;
    int64_t rows = 0;
    int64_t columns = 0;
    int64_t entries = 0;
    culvert_sparse_integer(a, CULVERT_SPARSE_TYPE, &type);
    culvert_sparse_integer(a, CULVERT_SPARSE_ROWS, &rows);
    culvert_sparse_integer(a, CULVERT_SPARSE_COLUMNS, &columns);
    culvert_sparse_integer(a, CULVERT_SPARSE_ENTRIES, &entries);
    printf("device: %s\nrows: %" PRId64 "\ncolumns: %" PRId64 "\nentries: %" PRId64 "\n", id_of(device), rows, columns,
           entries);
    fflush(stdout);

    culvert_array b = NULL;
    if (rhs) {
        culvert_io_read_dense(stream, rhs, (culvert_type)type, NULL, &b);
    } else {
        culvert_array_create(stream, (culvert_type)type, (int64_t[]){rows, 1}, 2, NULL, &b);
        culvert_array_fill(stream, culvert_real(1), b);
    }
    culvert_array full = NULL;
    if (dense) culvert_sparse_to_dense(stream, a, &full);
    culvert_options options = NULL;
    culvert_options_create(&options);
    culvert_options_set_integer(options, CULVERT_OPTION_ORDERING, ordering);

    const double start = seconds();
    culvert_factorization factors = NULL;
    culvert_array x = NULL;
    if (dense) {
        culvert_solver_factor_dense(stream, full, method, options, &factors);
    } else {
        culvert_solver_factor_sparse(stream, a, method, options, &factors);
    }
    culvert_solver_solve(stream, factors, b, &x);
    culvert_stream_synchronize(stream);
    const double elapsed = seconds() - start;

    report(stream, factors, a, x, b);
    printf("time: %.3f s\n", elapsed);
    fflush(stdout);
    if (out) culvert_io_write_dense(stream, x, out, NULL);
    culvert_options_close(options);
    culvert_context_close(context);
    return 0;
}

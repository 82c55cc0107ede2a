/* Solves A x = b for a Matrix Market file, or for the Laplacian of a grid. */
#include <culvert/culvert.h>
#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <time.h>
#include <unistd.h>

#include "flags.h"
#include "stage_line.h"
#include "stop.h"

static const char usage[] =
    "solve [-F=FILE] [--rhs=FILE] [--out=FILE] [-R=auto|chol|ldl|lu|qr] [-P=auto|none|symrcm|symamd|metis|dissect] "
    "[--dense]\n"
    "       solve [-F=FILE] [--rhs=FILE] [--out=FILE] -R=cg|bicgstab|gmres|minres [--precond=none|jacobi|ic0|ilu0|amg] "
    "[--tol=1e-8]";

/* In the order of their enumerations. The iterative methods follow the direct ones, and the preconditioners none. */
static const char* const methods[] = {"auto", "chol", "lu", "qr", "ldl", "cg", "bicgstab", "gmres", "minres", NULL};
static const char* const orderings[] = {"auto", "none", "symrcm", "symamd", "metis", "dissect", NULL};
static const char* const preconditioners[] = {"none", "jacobi", "ic0", "ilu0", "amg", NULL};
enum { first_iterative = 5 };

typedef struct {
    culvert_context context;
    const char* file;
    const char* rhs;
    const char* out;
    int method;
    int ordering;
    bool dense;
    int preconditioner;
    double tolerance;
} settings;

static settings parse(int argc, char** argv) {
    settings given = {.tolerance = 1e-8};
    bool direct_flags = false;
    bool iterative_flags = false;
    for (int i = 1; i < argc; ++i) {
        const char* flag = argv[i];
        if (value_of(flag, "-F=")) {
            given.file = value_of(flag, "-F=");
        } else if (value_of(flag, "--rhs=")) {
            given.rhs = value_of(flag, "--rhs=");
        } else if (value_of(flag, "--out=")) {
            given.out = value_of(flag, "--out=");
        } else if (value_of(flag, "-R=")) {
            given.method = choice(methods, flag, usage);
        } else if (value_of(flag, "-P=")) {
            given.ordering = choice(orderings, flag, usage);
            direct_flags = true;
        } else if (strcmp(flag, "--dense") == 0) {
            given.dense = direct_flags = true;
        } else if (value_of(flag, "--precond=")) {
            given.preconditioner = choice(preconditioners, flag, usage);
            iterative_flags = true;
        } else if (value_of(flag, "--tol=")) {
            char* rest = NULL;
            given.tolerance = strtod(value_of(flag, "--tol="), &rest);
            if (*rest != '\0' || !isfinite(given.tolerance) || given.tolerance <= 0) refuse(flag, usage);
            iterative_flags = true;
        } else {
            refuse(flag, usage);
        }
    }
    if (given.method >= first_iterative && direct_flags) refuse("-P or --dense with an iterative method", usage);
    if (given.method < first_iterative && iterative_flags) refuse("--precond or --tol with a direct method", usage);
    return given;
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
                            count * sizeof *columns, CULVERT_FLOAT64, values, count * sizeof *values, NULL, &a);
    return a;
}

/* ‖b − A x‖∞ / (‖A‖∞ ‖x‖∞). It overwrites b. */
static double scaled_residual(culvert_stream stream, culvert_sparse a, culvert_array x, culvert_array b) {
    culvert_sparse_multiply_into(stream, culvert_real(-1), a, CULVERT_FORM_PLAIN, x, culvert_real(1), b);
    double residual = 0;
    double a_norm = 0;
    double x_norm = 0;
    culvert_blas_norm(stream, b, CULVERT_NORM_MAX, &residual);
    culvert_sparse_norm(stream, a, CULVERT_NORM_INFINITY, &a_norm);
    culvert_blas_norm(stream, x, CULVERT_NORM_MAX, &x_norm);
    return residual == 0 ? 0 : residual / (a_norm * x_norm);
}

/* Like iterate, it fills x, prints how it did, and returns the seconds that it took. */
static double factor(culvert_stream stream, const settings* given, culvert_sparse a, culvert_array b, culvert_array x) {
    culvert_array full = NULL;
    if (given->dense) culvert_sparse_to_dense(stream, a, &full);
    culvert_options options = NULL;
    culvert_options_create(&options);
    culvert_options_set_integer(options, CULVERT_OPTION_ORDERING, given->ordering);

    const double start = seconds();
    culvert_factorization factors = NULL;
    stage_line line = {.is_shown = isatty(STDERR_FILENO)};
    start_stage_line(&line, given->context);
    if (given->dense) {
        culvert_solver_factor_dense(stream, full, given->method, options, &factors);
    } else {
        culvert_solver_factor_sparse(stream, a, given->method, options, &factors);
    }
    end_stage_line(&line);
    culvert_solver_solve_into(stream, factors, b, NULL, x);
    culvert_stream_synchronize(stream);
    const double elapsed = seconds() - start;
    culvert_options_close(options);

    int64_t method = 0;
    int64_t ordering = 0;
    culvert_device ran_on = NULL;
    culvert_factorization_integer(factors, CULVERT_FACTORIZATION_METHOD, &method);
    culvert_factorization_integer(factors, CULVERT_FACTORIZATION_ORDERING, &ordering);
    culvert_factorization_ran_on(factors, &ran_on);
    printf("method: %s\nordering: %s\nran on: %s\n", methods[method], orderings[ordering], id_of(ran_on));
    printf("residual: %.3e\n", scaled_residual(stream, a, x, b));
    return elapsed;
}

static culvert_bool show_progress(void* user, int64_t steps, double residual) {
    (void)user;
    fprintf(stderr, "\rstep %" PRId64 ", residual %.1e\033[K", steps, residual);
    return true;
}

/* Of several right-hand sides, it prints the most steps and the largest relative residual. */
static double iterate(culvert_stream stream, const settings* given, culvert_sparse a, culvert_array b,
                      culvert_array x) {
    const culvert_progress progress = isatty(STDERR_FILENO) ? show_progress : NULL;
    culvert_options options = NULL;
    culvert_options_create(&options);
    culvert_options_set_real(options, CULVERT_OPTION_TOLERANCE, given->tolerance);
    culvert_options_set_integer(options, CULVERT_OPTION_PROGRESS_STEPS, 64);

    const double start = seconds();
    culvert_preconditioner preconditioner = NULL;
    if (given->preconditioner > 0)
        culvert_solver_preconditioner(stream, a, given->preconditioner - 1, NULL, &preconditioner);
    /* From here on the solver's failures come back as a status, without the error handler. */
    culvert_exceptions_set(CULVERT_LIBRARY_SOLVER, false);
    int64_t steps = 0;
    double residual = 0;
    const culvert_status status = culvert_solver_iterate(stream, given->method - first_iterative, a, b, preconditioner,
                                                         options, progress, NULL, NULL, x, &steps, &residual);
    if (progress) fputs("\r\033[K", stderr);
    if (status == CULVERT_NOT_CONVERGED) {
        fprintf(stderr, "%s\nsteps: %" PRId64 "\nresidual: %.3e\n", culvert_error_message(), culvert_error_position(),
                culvert_error_residual());
        exit(1);
    }
    if (status != CULVERT_OK) stop(NULL, status);
    const double elapsed = seconds() - start;
    culvert_options_close(options);

    printf("method: %s\npreconditioner: %s\n", methods[given->method], preconditioners[given->preconditioner]);
    printf("steps: %" PRId64 "\nresidual: %.3e\n", steps, residual);
    return elapsed;
}

int main(int argc, char** argv) {
    settings given = parse(argc, argv);
    culvert_error_set_handler(stop, NULL, NULL);
    culvert_stream stream = NULL;
    culvert_device device = NULL;
    culvert_context_open(NULL, &given.context);
    culvert_context_stream(given.context, &stream);
    culvert_context_device(given.context, &device);

    culvert_sparse a = given.file ? NULL : laplacian(stream);
    if (given.file) culvert_io_read_sparse(stream, given.file, CULVERT_ANY_TYPE, NULL, &a);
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
    if (given.rhs) {
        culvert_io_read_dense(stream, given.rhs, (culvert_type)type, NULL, &b);
    } else {
        culvert_array_create(stream, (culvert_type)type, (int64_t[]){rows, 1}, 2, NULL, &b);
        culvert_array_fill(stream, culvert_real(1), b);
    }
    int64_t sides = 0;
    culvert_array x = NULL;
    culvert_array_extent(b, 1, &sides);
    culvert_array_create(stream, (culvert_type)type, (int64_t[]){columns, sides}, 2, NULL, &x);

    const double elapsed = (given.method < first_iterative ? factor : iterate)(stream, &given, a, b, x);
    double norm = 0;
    culvert_blas_norm(stream, x, CULVERT_NORM_FROBENIUS, &norm);
    printf("norm: %#.15g\ntime: %.3f s\n", norm, elapsed);
    fflush(stdout);
    if (given.out) culvert_io_write_dense(stream, x, given.out, NULL);
    culvert_context_close(given.context);
    return 0;
}

/* Prints 100 uniform floats. */
#include <culvert/culvert.h>
#include <errno.h>
#include <stdbool.h>

#include "flags.h"
#include "stop.h"

static const char usage[] = "random [--seed=1234] [--generator=philox|xorwow|mrg32k3a|sobol]";

/* In the order of culvert_generator_value. */
static const char* const generators[] = {"philox", "xorwow", "mrg32k3a", "sobol", NULL};

int main(int argc, char** argv) {
    culvert_generator kind = CULVERT_GENERATOR_PHILOX;
    uint64_t seed = 1234;
    bool seeded = false;
    for (int i = 1; i < argc; ++i) {
        const char* digits = value_of(argv[i], "--seed=");
        if (digits && digits[strspn(digits, "0123456789")] == '\0') {
            errno = 0;
            seed = strtoull(digits, NULL, 10);
            seeded = true;
            if (errno != 0) refuse(argv[i], usage);
        } else if (value_of(argv[i], "--generator=")) {
            kind = choice(generators, argv[i], usage);
        } else {
            refuse(argv[i], usage);
        }
    }
    /* Sobol's sequence has no other seed. */
    if (kind == CULVERT_GENERATOR_SOBOL && !seeded) seed = 0;

    culvert_context context = NULL;
    culvert_stream stream = NULL;
    culvert_error_set_handler(stop, NULL, NULL);
    culvert_context_open(NULL, &context);
    culvert_context_stream(context, &stream);

    enum { count = 100 };
    culvert_random generator = NULL;
    culvert_array x = NULL;
    float values[count];
    culvert_random_create(stream, kind, seed, NULL, &generator);
    culvert_array_create(stream, CULVERT_FLOAT32, (int64_t[]){count}, 1, NULL, &x);
    culvert_random_uniform(stream, generator, x);
    culvert_array_download(stream, x, CULVERT_FLOAT32, values, sizeof values);
    for (int i = 0; i < count; ++i) printf("%.9g\n", values[i]);
    culvert_context_close(context);
    return 0;
}

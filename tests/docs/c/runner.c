#include "runner.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

culvert_stream stream;

static culvert_context context;
static const char* running;
static int mistakes;
static int passed;
static int skipped;
static int failed;

static void note_failure(void* user, culvert_status status) {
    (void)user;
    printf("%s: %s\n", culvert_status_name(status), culvert_error_message());
    ++mistakes;
}

static void end(void) {
    if (running == NULL) return;
    culvert_stream_synchronize(stream);
    culvert_context_close(context);
    printf("%s: %s\n", mistakes == 0 ? "passed" : "FAILED", running);
    ++*(mistakes == 0 ? &passed : &failed);
    running = NULL;
}

int begin(const char* name, const char* needs) {
    end();
    const char* required = getenv("CULVERT_REQUIRE");
    culvert_device device = NULL;
    culvert_error_set_handler(NULL, NULL, NULL);
    if (*needs != '\0' && culvert_device_find(needs, &device) != CULVERT_OK) {
        const int excused = culvert_error_status() == CULVERT_UNAVAILABLE && !(required && strstr(required, needs));
        printf("%s: %s needs %s\n", excused ? "skipped" : "FAILED", name, needs);
        ++*(excused ? &skipped : &failed);
        return 0;
    }
    running = name;
    mistakes = 0;
    culvert_error_set_handler(note_failure, NULL, NULL);
    culvert_context_open(device, &context);
    culvert_context_stream(context, &stream);
    return 1;
}

void claim(const char* where, const double* claimed, size_t claimed_count, const double* actual, size_t actual_count) {
    int holds = claimed_count == actual_count;
    for (size_t i = 0; holds && i < claimed_count; ++i)
        holds = fabs(actual[i] - claimed[i]) <= 1e-6 * (1 + fabs(claimed[i]));
    if (holds) return;
    printf("%s: the claim is untrue; the values are", where);
    for (size_t i = 0; i < actual_count; ++i) printf(" %g", actual[i]);
    printf("\n");
    ++mistakes;
}

int finish(void) {
    end();
    printf("%d passed, %d skipped, %d failed\n", passed, skipped, failed);
    return failed > 0 || passed == 0;
}

culvert_array vector(const double* values, size_t count) {
    culvert_array wide = NULL;
    culvert_array narrow = NULL;
    culvert_array_create(stream, CULVERT_FLOAT64, (int64_t[]){(int64_t)count}, 1, NULL, &wide);
    culvert_array_upload(stream, CULVERT_FLOAT64, values, count * sizeof *values, wide);
    culvert_array_convert(stream, wide, CULVERT_FLOAT32, &narrow);
    return narrow;
}

/* An error handler that prints the message and exits. With it set, no status needs checking. */
#ifndef SAMPLES_STOP_H
#define SAMPLES_STOP_H

#include <culvert/culvert.h>
#include <stdio.h>
#include <stdlib.h>

static void stop(void* user, culvert_status status) {
    (void)user;
    (void)status;
    fprintf(stderr, "%s\n", culvert_error_message());
    exit(1);
}

#endif

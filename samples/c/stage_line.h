/* A line on the terminal that follows a context's long work, from a thread of its own. */
#ifndef STAGE_LINE_H
#define STAGE_LINE_H

#include <culvert/culvert.h>
#include <poll.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

typedef struct {
    bool is_shown;
    culvert_watch watch;
    int ending[2]; /* A pipe, which is closed to end the thread. */
    pthread_t thread;
} stage_line;

static inline void* follow_stages(void* given) {
    static const char* const stages[] = {"idle", "ordering", "factoring", "pivoting"};
    const stage_line* line = given;
    struct pollfd ending = {.fd = line->ending[0], .events = POLLIN};
    while (poll(&ending, 1, 100) <= 0) {
        culvert_stage stage = CULVERT_STAGE_IDLE;
        double fraction = 0;
        culvert_watch_read(line->watch, &stage, &fraction);
        if (stage > CULVERT_STAGE_IDLE && stage <= CULVERT_STAGE_PIVOTING)
            fprintf(stderr, "\r%s, %.0f%%\033[K", stages[stage], 100 * fraction);
    }
    return NULL;
}

static inline void start_stage_line(stage_line* line, culvert_context context) {
    line->is_shown = line->is_shown && culvert_watch_open(context, &line->watch) == CULVERT_OK &&
                     pipe(line->ending) == 0 && pthread_create(&line->thread, NULL, follow_stages, line) == 0;
}

static inline void end_stage_line(stage_line* line) {
    if (!line->is_shown) return;
    close(line->ending[1]);
    pthread_join(line->thread, NULL);
    close(line->ending[0]);
    culvert_watch_close(line->watch);
    fputs("\r\033[K", stderr);
}

#endif

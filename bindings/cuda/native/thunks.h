/* Between the generated thunks and the JNI code. */
#ifndef CULVERT_THUNKS_H
#define CULVERT_THUNKS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef void (*routine)(void);
typedef void (*thunk)(routine function, char* frame);

/* Each calls a function with the arguments in a frame, and stores the result at the frame's start. */
extern const thunk thunks[];

/* One for each kind of callback. Each passes its arguments, as words, to call_back. */
extern const routine trampolines[];

int64_t call_back(int kind, const int64_t* words, int count);

#ifdef __cplusplus
}
#endif

#endif

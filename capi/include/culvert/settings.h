/* Settings of the whole process. Each starts as a variable of the environment says, and may change at any time. */
#ifndef CULVERT_SETTINGS_H
#define CULVERT_SETTINGS_H

#include "types.h"

/** Gives the budget of CPU threads that Culvert's workers, OpenBLAS and oneDNN share. */
CULVERT_API culvert_status culvert_thread_budget_get(int32_t* threads);

/**
 * Sets that budget, from 1 to 1,024. It starts as CULVERT_THREADS, or else as the cores that the process may use within
 * its container's quota, and 0 restores that.
 */
CULVERT_API culvert_status culvert_thread_budget_set(int32_t threads);

/** Whether each new object keeps the place in the program that made it. It starts as CULVERT_CALL_SITES. */
CULVERT_API culvert_bool culvert_call_sites_get(void);

/** Sets that. The list of live objects and the errors for lack of memory then name the places that hold the most. */
CULVERT_API void culvert_call_sites_set(culvert_bool kept);

/** Gives an object of any kind another call site, for a binding that knows its own language's. */
CULVERT_API culvert_status culvert_call_site_set(culvert_handle object, const char* site);

#endif

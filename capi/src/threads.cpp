#include <culvert/threads.h>

#include "threads/caller.hpp"

void culvert_threads_identify_with(culvert_thread_number identify) { culvert::Caller::identify_with(identify); }

#include <culvert/threads.h>

#include "threads/caller.hpp"
#include "threads/stop.hpp"

void culvert_threads_identify_with(culvert_thread_number identify) { culvert::Caller::identify_with(identify); }

void culvert_threads_interrupt_with(culvert_thread_interrupted is_interrupted) {
    culvert::stop::ask_with(is_interrupted);
}

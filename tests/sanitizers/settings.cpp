// The sanitizers' settings, linked into each test so that it needs no environment. Other builds ignore them.

// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers choose these names.
#pragma GCC visibility push(default)
extern "C" {

// PoCL's LLVM replaces a thread's signal stack, which the sanitizer would then unmap. Culvert must survive a refused
// allocation, so one must not end the process.
const char* __asan_default_options() { return "use_sigaltstack=0:allocator_may_return_null=1"; }

// PoCL 7 now and then leaks a command's event. The only events that Culvert asks for belong to markers, and a leak of
// one of those is still reported.
const char* __lsan_default_suppressions() { return "leak:pocl_mem_manager_new_event"; }
const char* __lsan_default_options() { return "print_suppressions=0"; }

const char* __ubsan_default_options() { return "print_stacktrace=1"; }
const char* __tsan_default_options() { return "use_sigaltstack=0:allocator_may_return_null=1:halt_on_error=1"; }
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier)

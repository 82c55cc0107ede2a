// What every library's module shares. Types are mapped by their shape in the headers, so a new function needs nothing
// here. A handle is a 64-bit integer, and so costs no allocation.
%{
#include <culvert/culvert.h>
%}

#ifdef SWIGJAVA
%include "java.i"
#else
%include "csharp.i"
#endif

// These tags of the headers' comments are for bindings/object_layers.
%feature("doxygen:ignore:async", range="line");
%feature("doxygen:ignore:fails", range="line");
%feature("doxygen:ignore:instance", range="line");
%feature("doxygen:ignore:named", range="line");
%feature("doxygen:ignore:nullable", range="line");
%feature("doxygen:ignore:options", range="line");
%feature("doxygen:ignore:record", range="line");

%handle(culvert_handle)
%handle(culvert_device)
%handle(culvert_context)
%handle(culvert_stream)
%handle(culvert_array)
%handle(culvert_options)
%handle(culvert_sparse)
%handle(culvert_factorization)
%handle(culvert_event)
%handle(culvert_graph)
%handle(culvert_lease)
%handle(culvert_preconditioner)
%handle(culvert_random)
%handle(culvert_program)
%handle(culvert_kernel)
%handle(culvert_watch)
%handle(culvert_operator)
%handle(culvert_lambda)
%handle(culvert_task)
%handle(culvert_profile)
%handle(culvert_label)
%handle(culvert_logger)

%apply (const int64_t* shape, size_t rank) {
  (const int64_t* axes, size_t rank), (const int64_t* index, size_t rank),
  (const int64_t* window, size_t window_rank), (const int64_t* weight_shape, size_t weight_rank),
  (const int64_t* items, size_t items_rank), (const int64_t* block, size_t block_rank),
  (const int64_t* repetitions, size_t rank), (const int64_t* ranges, size_t count), (const int64_t* shifts, size_t count),
  (const int64_t* other_axes, size_t other_rank), (const int64_t* other_shape, size_t other_rank),
  (const int64_t* before, size_t before_count), (const int64_t* after, size_t after_count),
  (const int64_t* offsets, size_t offset_count), (const int64_t* words, size_t count)
};
%apply (const culvert_array* a, size_t a_count) {
  (const culvert_array* b, size_t b_count), (const culvert_array* c, size_t c_count),
  (const culvert_array* arrays, size_t count), (const culvert_array* targets, size_t target_count),
  (const culvert_array* diagonals, size_t count)
};
%ignore culvert_scalar;

// culvert_blas_dot_into becomes dotInto in Java's BlasApi and DotInto in C#'s. The runtime keeps its first word.
#ifdef SWIGJAVA
%rename("%(regex:/^culvert_(?:(?:blas|solver|sparse|random|dnn|kernel|io|fft)_)?([^_]+)_?([^_]*)_?([^_]*)_?([^_]*)$/\\1\\u\\2\\u\\3\\u\\4/)s", %$isfunction) "";
#else
%rename("%(regex:/^culvert_(?:(?:blas|solver|sparse|random|dnn|kernel|io|fft)_)?([^_]+)_?([^_]*)_?([^_]*)_?([^_]*)$/\\u\\1\\u\\2\\u\\3\\u\\4/)s", %$isfunction) "";
#endif

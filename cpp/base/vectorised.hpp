// Choosing the processor's vector instructions at run time.
#pragma once

// For a loop that would only grow, and take longer to compile.
#ifdef __clang__
#define CULVERT_NO_VECTORS _Pragma("clang loop vectorize(disable)")
#elif __GNUC__ >= 14
#define CULVERT_NO_VECTORS _Pragma("GCC novector")
#else
#define CULVERT_NO_VECTORS
#endif

// For a short inner loop, which makes vectors only if it is not unrolled first.
#define CULVERT_KEEP_ROLLED _Pragma("GCC unroll 1")

namespace culvert {

#ifdef __x86_64__
inline bool has_wide_vectors() { return __builtin_cpu_supports("avx2"); }

/// There is no fused multiplication among these, so a result does not depend on the processor.
template <class F>
[[gnu::target("avx2"), gnu::flatten]] void with_wide_vectors(const F& loop) {
    const F own = loop;
    own();
}

/// Runs a loop that is compiled twice, if it gains by that: for every processor, and for those with AVX2. It should
/// capture by value, so that no store can alias its copy of what it captures.
template <bool Gains = true, class F>
void vectorised(const F& loop) {
    if constexpr (Gains) {
        if (has_wide_vectors()) return with_wide_vectors(loop);
    }
    const F own = loop;
    own();
}
#else
inline bool has_wide_vectors() { return false; }

template <bool Gains = true, class F>
void vectorised(const F& loop) {
    const F own = loop;
    own();
}
#endif

}  // namespace culvert

#pragma once

// A GPU keeps an array in registers only if the loops over it are unrolled.
#ifdef __CUDACC_RTC__
#define CULVERT_UNROLL _Pragma("unroll")
#define CULVERT_PRAGMA(words) _Pragma(#words)
#define CULVERT_UNROLL_BY(count) CULVERT_PRAGMA(unroll count)
#else
#define CULVERT_UNROLL
#define CULVERT_UNROLL_BY(count)
#endif

#pragma once

// A GPU keeps an array in registers only if the loops over it are unrolled.
#ifdef __CUDACC_RTC__
#define CULVERT_UNROLL _Pragma("unroll")
#else
#define CULVERT_UNROLL
#endif

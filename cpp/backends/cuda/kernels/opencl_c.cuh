// What OpenCL C has and CUDA C++ lacks. The address spaces are rewritten before this is seen: kernel/opencl_c.cpp.
#pragma once

#define __OPENCL_VERSION__ 120
#define __OPENCL_C_VERSION__ 120
#define cl_khr_fp64 1
#define reqd_work_group_size(x, y, z) launch_bounds((x) * (y) * (z))
#define work_group_size_hint(x, y, z)
#define vec_type_hint(type)

using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned;
using ulong = unsigned long;
using intptr_t = long;
using uintptr_t = ulong;

// A vector of three has the room of four.
#define char3 char4
#define uchar3 uchar4
#define short3 short4
#define ushort3 ushort4
#define int3 int4
#define uint3 uint4
#define long3 long4
#define ulong3 ulong4
#define float3 float4
#define double3 double4

template <class T>
struct culvert_local {
    size_t offset;

    T* pointer() const {
        extern __shared__ __align__(16) char culvert_local_memory[];
        return reinterpret_cast<T*>(culvert_local_memory + offset);
    }
};

// Work items.

template <class Triple>
size_t culvert_along(const Triple& values, uint axis, size_t beyond) {
    return axis == 0 ? values.x : axis == 1 ? values.y : axis == 2 ? values.z : beyond;
}
inline size_t get_local_id(uint axis) { return culvert_along(threadIdx, axis, 0); }
inline size_t get_local_size(uint axis) { return culvert_along(blockDim, axis, 1); }
inline size_t get_group_id(uint axis) { return culvert_along(blockIdx, axis, 0); }
inline size_t get_num_groups(uint axis) { return culvert_along(gridDim, axis, 1); }
inline size_t get_global_id(uint axis) { return get_group_id(axis) * get_local_size(axis) + get_local_id(axis); }
inline size_t get_global_size(uint axis) { return get_num_groups(axis) * get_local_size(axis); }
inline size_t get_global_offset(uint) { return 0; }
inline uint get_work_dim() { return get_global_size(2) > 1 ? 3 : get_global_size(1) > 1 ? 2 : 1; }

#define CLK_LOCAL_MEM_FENCE 1
#define CLK_GLOBAL_MEM_FENCE 2
inline void barrier(int) { __syncthreads(); }
inline void mem_fence(int flags) { (flags & CLK_GLOBAL_MEM_FENCE) != 0 ? __threadfence() : __threadfence_block(); }
inline void read_mem_fence(int flags) { mem_fence(flags); }
inline void write_mem_fence(int flags) { mem_fence(flags); }

// Atomics. CUDA has them for long long, and not for long.

template <class T>
T* culvert_target(volatile T* address) {
    return const_cast<T*>(address);
}
inline unsigned long long* culvert_target(volatile ulong* address) { return (unsigned long long*)address; }
inline unsigned long long* culvert_target(volatile long* address) { return (unsigned long long*)address; }

// Only these two depend on the sign.
template <class V>
long atomic_min(volatile long* address, V value) {
    return atomicMin((long long*)address, (long long)value);
}
template <class V>
long atomic_max(volatile long* address, V value) {
    return atomicMax((long long*)address, (long long)value);
}

#define CULVERT_ATOMIC(name, function)                          \
    template <class T, class... Values>                         \
    T atomic_##name(volatile T* address, Values... values) {    \
        return function(culvert_target(address), T(values)...); \
    }                                                           \
    template <class T, class... Values>                         \
    T atom_##name(volatile T* address, Values... values) {      \
        return atomic_##name(address, values...);               \
    }
CULVERT_ATOMIC(add, atomicAdd)
CULVERT_ATOMIC(xchg, atomicExch)
CULVERT_ATOMIC(cmpxchg, atomicCAS)
CULVERT_ATOMIC(and, atomicAnd)
CULVERT_ATOMIC(or, atomicOr)
CULVERT_ATOMIC(xor, atomicXor)
CULVERT_ATOMIC(min, atomicMin)
CULVERT_ATOMIC(max, atomicMax)
template <class T, class V>
T atomic_sub(volatile T* address, V value) {
    return atomic_add(address, T(0) - T(value));
}
template <class T>
T atomic_inc(volatile T* address) {
    return atomic_add(address, 1);
}
template <class T>
T atomic_dec(volatile T* address) {
    return atomic_sub(address, 1);
}
#define atom_sub atomic_sub
#define atom_inc atomic_inc
#define atom_dec atomic_dec

// Numbers.

#define CHAR_BIT 8
#define CHAR_MAX 127
#define CHAR_MIN (-128)
#define UCHAR_MAX 255
#define SHRT_MAX 32767
#define SHRT_MIN (-32768)
#define USHRT_MAX 65535
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 0xffffffffU
#define LONG_MAX 0x7fffffffffffffffL
#define LONG_MIN (-LONG_MAX - 1)
#define ULONG_MAX 0xffffffffffffffffUL
#define FLT_MAX 0x1.fffffep127F
#define FLT_MIN 0x1p-126F
#define FLT_EPSILON 0x1p-23F
#define DBL_MAX 0x1.fffffffffffffp1023
#define DBL_MIN 0x1p-1022
#define DBL_EPSILON 0x1p-52
#define MAXFLOAT FLT_MAX
#define INFINITY __int_as_float(0x7f800000)
#define HUGE_VALF INFINITY
#define HUGE_VAL double(INFINITY)
#define NAN __int_as_float(0x7fffffff)
#define M_E 2.718281828459045
#define M_LOG2E 1.4426950408889634
#define M_LOG10E 0.4342944819032518
#define M_LN2 0.6931471805599453
#define M_LN10 2.302585092994046
#define M_PI 3.141592653589793
#define M_PI_2 (M_PI / 2)
#define M_PI_4 (M_PI / 4)
#define M_1_PI (1 / M_PI)
#define M_2_PI (2 / M_PI)
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 (M_SQRT2 / 2)
#define M_E_F float(M_E)
#define M_LOG2E_F float(M_LOG2E)
#define M_LOG10E_F float(M_LOG10E)
#define M_LN2_F float(M_LN2)
#define M_LN10_F float(M_LN10)
#define M_PI_F float(M_PI)
#define M_PI_2_F float(M_PI_2)
#define M_PI_4_F float(M_PI_4)
#define M_1_PI_F float(M_1_PI)
#define M_2_PI_F float(M_2_PI)
#define M_SQRT2_F float(M_SQRT2)
#define M_SQRT1_2_F float(M_SQRT1_2)

// The functions that CUDA lacks, each for float and for double.
#define CULVERT_MATH(T)                                                                                \
    inline T mad(T a, T b, T c) { return a * b + c; }                                                  \
    inline T mix(T a, T b, T t) { return a + (b - a) * t; }                                            \
    inline T step(T edge, T x) { return x < edge ? 0 : 1; }                                            \
    inline T sign(T x) { return x > 0 ? 1 : x < 0 ? -1 : x == 0 ? x : 0; }                             \
    inline T degrees(T x) { return x * T(180 / M_PI); }                                                \
    inline T radians(T x) { return x * T(M_PI / 180); }                                                \
    inline T pown(T x, int n) { return pow(x, T(n)); }                                                 \
    inline T powr(T x, T y) { return x < 0 ? NAN : pow(x, y); }                                        \
    inline T rootn(T x, int n) { return x < 0 && n % 2 != 0 ? -pow(-x, 1 / T(n)) : pow(x, 1 / T(n)); } \
    inline T tanpi(T x) { return sinpi(x) / cospi(x); }                                                \
    inline T asinpi(T x) { return asin(x) * T(M_1_PI); }                                               \
    inline T acospi(T x) { return acos(x) * T(M_1_PI); }                                               \
    inline T atanpi(T x) { return atan(x) * T(M_1_PI); }                                               \
    inline T atan2pi(T y, T x) { return atan2(y, x) * T(M_1_PI); }                                     \
    inline T maxmag(T a, T b) { return fabs(a) > fabs(b) ? a : fabs(b) > fabs(a) ? b : fmax(a, b); }   \
    inline T minmag(T a, T b) { return fabs(a) < fabs(b) ? a : fabs(b) < fabs(a) ? b : fmin(a, b); }   \
    inline T sincos(T x, T* cosine) { return *cosine = cos(x), sin(x); }                               \
    inline T fract(T x, T* whole) {                                                                    \
        return fmin(x - (*whole = floor(x)), T(1) - T(sizeof(T) == 4 ? 0x1p-24 : 0x1p-53));            \
    }                                                                                                  \
    inline T smoothstep(T low, T high, T x) {                                                          \
        const T t = fmin(fmax((x - low) / (high - low), T(0)), T(1));                                  \
        return t * t * (3 - 2 * t);                                                                    \
    }
CULVERT_MATH(float)
CULVERT_MATH(double)

template <class T, class Low, class High>
T clamp(T x, Low low, High high) {
    return min(max(x, T(low)), T(high));
}
template <class T, class Condition>
T select(T a, T b, Condition condition) {
    return condition != 0 ? b : a;
}
template <class T>
T mul24(T a, T b) {
    return a * b;
}
template <class T>
T mad24(T a, T b, T c) {
    return a * b + c;
}
template <class T>
ulong culvert_bits(T x) {
    return ulong(x) & ~0UL >> (64 - 8 * sizeof(T));
}
template <class T>
T popcount(T x) {
    return __popcll(culvert_bits(x));
}
template <class T>
T clz(T x) {
    return __clzll(culvert_bits(x)) - (64 - 8 * sizeof(T));
}
template <class T, class Count>
T rotate(T x, Count count) {
    constexpr ulong last = 8 * sizeof(T) - 1;
    return culvert_bits(x) << (count & last) | culvert_bits(x) >> (-ulong(count) & last);
}
inline int mul_hi(int a, int b) { return __mulhi(a, b); }
inline uint mul_hi(uint a, uint b) { return __umulhi(a, b); }
inline long mul_hi(long a, long b) { return __mul64hi(a, b); }
inline ulong mul_hi(ulong a, ulong b) { return __umul64hi(a, b); }

#define CULVERT_FAST(name, parameters, value)               \
    inline float native_##name parameters { return value; } \
    inline float half_##name parameters { return value; }
CULVERT_FAST(sin, (float x), __sinf(x))
CULVERT_FAST(cos, (float x), __cosf(x))
CULVERT_FAST(tan, (float x), __tanf(x))
CULVERT_FAST(exp, (float x), __expf(x))
CULVERT_FAST(exp2, (float x), exp2f(x))
CULVERT_FAST(exp10, (float x), __exp10f(x))
CULVERT_FAST(log, (float x), __logf(x))
CULVERT_FAST(log2, (float x), __log2f(x))
CULVERT_FAST(log10, (float x), __log10f(x))
CULVERT_FAST(sqrt, (float x), sqrtf(x))
CULVERT_FAST(rsqrt, (float x), rsqrtf(x))
CULVERT_FAST(recip, (float x), __fdividef(1, x))
CULVERT_FAST(divide, (float x, float y), __fdividef(x, y))
CULVERT_FAST(powr, (float x, float y), __powf(x, y))

#define CULVERT_CONVERSIONS(T)                    \
    template <class From>                         \
    T convert_##T(From x) {                       \
        return T(x);                              \
    }                                             \
    template <class From>                         \
    T as_##T(From x) {                            \
        static_assert(sizeof(From) == sizeof(T)); \
        T bits;                                   \
        memcpy(&bits, &x, sizeof bits);           \
        return bits;                              \
    }
CULVERT_CONVERSIONS(char)
CULVERT_CONVERSIONS(uchar)
CULVERT_CONVERSIONS(short)
CULVERT_CONVERSIONS(ushort)
CULVERT_CONVERSIONS(int)
CULVERT_CONVERSIONS(uint)
CULVERT_CONVERSIONS(long)
CULVERT_CONVERSIONS(ulong)
CULVERT_CONVERSIONS(float)
CULVERT_CONVERSIONS(double)

// As in OpenCL without its extension, half is only for storage.
struct half {
    ushort bits;
};

inline float vload_half(size_t index, const half* values) {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(values[index].bits));
    return value;
}

inline void vstore_half(float value, size_t index, half* values) {
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(values[index].bits) : "f"(value));
}

// Constructs of OpenCL C, each with the values that its specification gives.
#pragma once

#include <cmath>
#include <string>
#include <vector>

namespace opencl_c {

/// Statements, of which the last is an expression: a scalar, or a vector with an element for each value. They may use
/// `one` and `zero`, which the compiler cannot know, and the 64 floats at `memory`, which hold 0 to 63 at first.
struct Case {
    std::string code;
    std::vector<double> values;
};

struct Topic {
    const char* definitions;
    std::vector<Case> cases;
};

inline Topic vectors() {
    return {
        R"(
#define MAKE(T, ...) (T)(__VA_ARGS__)
typedef float4 Colour;
typedef struct { float2 at; float weight; float more; } Point;
constant int4 table[2] = {(int4)(1, 2, 3, 4), (int4)(5) + (int4)((int2)(1, 2), 3, 4)};
float4 twice(float4 v) { return v + v; }
float2 both(float x) { return x; }
int step_of(int* count) { return (*count)++; }
)",
        {{"(float4)(1, 2, 3, 4)", {1, 2, 3, 4}},
         {"float x = 5 * one; (float4)(x)", {5, 5, 5, 5}},
         {"(float3)one", {1, 1, 1}},
         {"(float4)(float)one", {1, 1, 1, 1}},
         {"MAKE(Colour, 4, 3, 2, one)", {4, 3, 2, 1}},
         {"(int8)((int2)(1, 2), 3, (int4)(4), 5.9f)", {1, 2, 3, 4, 4, 4, 4, 5}},
         {"(float4)(1, 2, 3, 4).wzyx", {4, 3, 2, 1}},
         {"(int2)((1, 2), 3)", {2, 3}},
         {"(int2){one, 2}", {1, 2}},
         {"float4 v = {1, 2, one, 4}; v", {1, 2, 1, 4}},
         {"float4 v = 7; v", {7, 7, 7, 7}},
         {"float2 v; v = one; v", {1, 1}},
         {"float2 v[] = {one, 2, {3, 4}}; (float8)(v[0], v[1], v[2], sizeof v, 0)", {1, 1, 2, 2, 3, 4, 24, 0}},
         {"Point p = {1, 2, 3}; (float4)(p.at, p.weight, p.more)", {1, 1, 2, 3}},
         {"bool yes = one; (int4)((int2)yes, (int2)(yes))", {-1, -1, 1, 1}},
         {"(int2)(one > zero)", {1, 1}},
         {"twice(one)", {2, 2, 2, 2}},
         {"both(3)", {3, 3}},
         {"table[one]", {6, 7, 8, 9}},
         {"2 * (float3)(1, 2, 3) - (float3)(1) / 2", {1.5, 3.5, 5.5}},
         {"(int2)(7, -7) % 4 + (int2)(7, -7) / 2", {6, -6}},
         {"(uchar2)(200, 100) + (uchar)100", {44, 200}},
         {"(ushort2)(65535, 2) * (ushort2)(65535, 3)", {1, 6}},
         {"-(uchar2)(1, 0)", {255, 0}},
         {"~(short2)(0, 1)", {-1, -2}},
         {"signbit(-(float2)(zero, -1))", {-1, 0}},
         {"(float4)(1, 2, 3, NAN) < 2.5f", {-1, -1, 0, 0}},
         {"(float2)(NAN, 1) != (float2)(NAN, 1)", {-1, 0}},
         {"(uint2)(0xffffffffu, 0) > 1u", {-1, 0}},
         {"(int2)(sizeof((double2)(1) == 1.0), sizeof((uchar4)(1) < (uchar4)(2)))", {16, 4}},
         {"!(int2)(0, 5)", {-1, 0}},
         {"(int4)(0, 0, 2, 2) && (int4)(0, 3, 0, 3)", {0, 0, 0, -1}},
         {"(int2)(0, 2) || zero", {0, -1}},
         {"(int4)(1, -1, 0, INT_MIN) ? (float4)(1) : (float4)(2)", {2, 1, 2, 1}},
         {"(float2)(1, 3) > 2.0f ? 5.0f : 6.0f", {6, 5}},
         {"zero ? (float2)(1, 2) : 7.0f", {7, 7}},
         {"int n = 0; float2 v = one ? both(1) : both(step_of(&n)); n", {0}},
         {"select((int2)(1), (int2)(2), (int2)(1, -1))", {1, 2}},
         {"int2 v = (int2)(1, 2); int2 old = v++; --v.y; (int4)(old, ++v)", {1, 2, 3, 3}},
         {"float4 v = (float4)(1, 2, 3, 4); v.wx = v.xw; v", {4, 2, 3, 1}},
         {"float4 v = 0; v.xz = 5; v.hi += (float2)(1, 2); v.lo.y = 9; v", {5, 9, 6, 2}},
         {"int8 v = (int8)(0, 1, 2, 3, 4, 5, 6, 7); v.odd.even = -v.s70; v", {0, -7, 2, 3, 4, 0, 6, 7}},
         {"int16 v = (int16)((int8)(1), (int4)(2), 3, 4, 5, 6); v.sFeDc", {6, 5, 4, 3}},
         {"(float2)(1, 2).xxyy", {1, 1, 2, 2}},
         {"(float3)(1, 2, 3).hi.x + (float2)(10, 20).odd", {23}},
         {"int2 v[2] = {1, 2}; int n = 0; v[step_of(&n)] *= 5; v[n++].yx -= (int2)(1, 0); (int8)(v[0], v[1], n, 0, 0, "
          "0)",
          {5, 5, 2, 1, 2, 0, 0, 0}},
         {"(int4)(sizeof(float3), sizeof(double16), vec_step(char3), vec_step(one))", {16, 128, 4, 1}},
         {"vload3(one, memory + 1)", {4, 5, 6}},
         {"vstore3((float3)(-1), 3, memory); vload8(1, memory)", {8, -1, -1, -1, 12, 13, 14, 15}},
         {"((global float8*)memory)[2].s07", {16, 23}},
         {"shuffle((int4)(10, 11, 12, 13), (uint2)(7, 0))", {13, 10}},
         {"shuffle2((int2)(1, 2), (int2)(3, 4), (uint4)(3, 0, 2, 5))", {4, 1, 3, 2}},
         {"(int4)(any((int2)(1, 2)), any((char2)(1, -1)), all((long2)(-1, 1)), all(-one))", {0, 1, 0, 1}},
         {"dot((float3)(1, 2, 3), (float3)(4, 5, 6))", {32}},
         {"cross((float4)(1, 2, 3, 9), (float4)(4, 5, 6, 9))", {-3, 6, -3, 0}},
         {"(float2)(length((float2)(3e30f, 4e30f)) / 1e30f, distance((float2)(3e-30f, 0), (float2)(0, 4e-30f)) * "
          "1e30f)",
          {5, 5}},
         {"(float8)(normalize((float2)(0, zero)), normalize((float2)(3e30f, -4e30f)), normalize((float4)(INFINITY, 1, "
          "2, 3)))",
          {0, 0, 0.6, -0.8, 1, 0, 0, 0}}}};
}

inline Topic numbers() {
    return {
        "",
        {{"(int4)(one << (32 + one), -64 >> (35 * one), one << -one, 1 << 33)", {2, -8, -2147483648.0, 2}},
         {"(long2)(1L << (64 + one), (long)one << 40)", {2, 1099511627776}},
         {"uint u = 1; u <<= 36 * one; u >>= 33; u", {8}},
         {"uchar c = 1; c << (8 + one)", {512}},
         {"(uchar2)(1, 128) << (uchar2)(9, 1)", {2, 0}},
         {"(short2)(-32, 32) >> 17 * one", {-16, 16}},
         {"1 + 2 << 1 + one < 13", {1}},
         {"char c = 200 * one; (int4)(c, '\\xff', sizeof 'a', sizeof(one < 2))", {-56, -1, 4, 4}},
         {"char a = 1, b = 2; (int2)(sizeof(one ? a : b), clz(one ? a : b))", {4, 31}},
         {"(int2)(abs(-one) - 2 > 0, abs((char)-128))", {1, 128}},
         {"abs((short2)(SHRT_MIN + one, 5))", {32767, 5}},
         {"abs_diff(INT_MIN + zero, INT_MAX)", {4294967295.0}},
         {"(int4)(sizeof min((char)1, (char)2), max(-one, 0), clamp(9, 1, 3), min((uchar)200, (uchar)3))",
          {1, 0, 3, 3}},
         {"clamp((float3)(-1, NAN, 9), 0.0f, 1.0f)", {0, 0, 1}},
         {"(int4)(add_sat(INT_MAX, one), sub_sat((uchar)1, (uchar)2), hadd(INT_MAX, INT_MAX), rhadd(-3, 0))",
          {2147483647, 0, 2147483647, -1}},
         {"(int4)(mul24(-3, one), mad24(2, 3, 4), mul_hi((char)-128, (char)4), mad_sat((short)300, (short)300, "
          "(short)0))",
          {-3, 10, -2, 32767}},
         {"(int4)(rotate((uchar)0x81, (uchar)9), rotate(one, -1) < 0, popcount((char)-1), clz((short)zero))",
          {3, 1, 8, 16}},
         {"upsample((char)-1, (uchar)2)", {-254}},
         {"bitselect(1.0f, -2.0f, -0.0f)", {-1}},
         {"(int4)(select(1, 2, 4 * one), isnan(NAN), isinf(-INFINITY), signbit(-1.0))", {2, 1, 1, 1}},
         {"isnan((double2)(NAN, 1))", {-1, 0}},
         {"round((float4)(2.5f, -0.5f, 0.49999997f, -2.5f))", {3, -1, 0, -3}},
         {"rint((float2)(2.5f, 3.5f))", {2, 4}},
         {"sign((float4)(NAN, -3, 0, 2))", {0, -1, 0, 1}},
         {"mix((float2)(0, 10), (float2)(4, 20), 0.25f)", {1, 12.5}},
         {"float4 whole; fract((float4)(-1e-10f, INFINITY, NAN, -1.25f), &whole) < 1.0f", {-1, -1, 0, -1}},
         {"float whole; float part = fract(INFINITY * one, &whole); (float2)(part, whole)", {0, INFINITY}},
         {"int2 power; float2 part = frexp((float2)(8, 0.75f), &power); (float4)(part, convert_float2(power))",
          {0.5, 0.75, 4, 0}},
         {"(float4)(pown(-2.0f, 3), rootn(-8.0f, 3), rootn(8.0f, zero), powr(0.0f, 0.0f * one))", {-8, -2, NAN, NAN}},
         {"(float2)(sizeof sqrt(2.0f), sizeof pow(2.0f, 2))", {4, 4}},
         {"convert_int4((float4)(1.9f, -1.9f, 2.5f, 0))", {1, -1, 2, 0}},
         {"(int4)(convert_int_rte(2.5f), convert_int_rtp(2.1f), convert_int_rtn(-2.1f), convert_int_rtz(-2.9))",
          {2, 3, -3, -2}},
         {"convert_uchar4_sat_rte((float4)(-5, 300, NAN, 254.5f))", {0, 255, 0, 254}},
         {"(long4)(convert_char_sat(200u), convert_uint_sat(-one), convert_int_sat(1e30f), convert_uchar(257))",
          {127, 0, 2147483647, 1}},
         {"(double2)(convert_float_rtp(16777217 * one), convert_float_rtz(16777219 * one)) - 16777216", {2, 2}},
         {"as_uchar4(0x04030201 * one)", {1, 2, 3, 4}},
         {"as_float3(as_int4((float4)(1, 2, 3, 4)))", {1, 2, 3}},
         {"ushort bits[2]; vstore_half_rtp(1.0001f, 0, (half*)bits); vstore_half(1.0001f, 1, (half*)bits); "
          "vload_half2(0, (half*)bits)",
          {1.0009765625, 1}},
         {"float a = 1 + one * 0x1p-12f; float square = a * a; (square - 1) * 0x1p24f", {8192}},
         {"(int2)(get_global_id(3 * one), get_work_dim())", {0, 1}}}};
}

/// What OpenCL defines, and some releases of PoCL get wrong.
inline Topic fine_points() {
    return {"",
            {{"(int4)(get_global_size(7), get_num_groups(3), get_local_size(-one), get_group_id(4))", {1, 1, 1, 0}},
             {"abs(INT_MIN * one)", {2147483648.0}},
             {"signbit((float4)(sinpi(1.0f * one), cospi(0.5f * one), tanpi(1.0f * one), atanpi(-0.0f * one)))",
              {0, 0, -1, -1}},
             {"float2 whole; signbit(fract((float2)(-0.0f, -INFINITY) * one, &whole))", {-1, -1}},
             {"int2 bits; float2 rest = remquo((float2)(1001, -207), 2.0f * one, &bits); (float4)(rest, "
              "convert_float2(bits))",
              {1, 1, 116, -104}},
             {"int2 signs; lgamma_r((float2)(-0.5f, -1.5f) * one, &signs); signs", {-1, 1}},
             {"(float2)(pown(-1.0f * one, 16777217), powr(1.0f * one, INFINITY))", {-1, NAN}},
             {"hypot(DBL_MAX * one, 1.0) == DBL_MAX", {1}},
             {"\n{\n#pragma OPENCL FP_CONTRACT OFF\nfloat a = 1 + one * 0x1p-12f; memory[0] = a * a - 1; }; memory[0] "
              "* 0x1p24f",
              {8192}}}};
}

inline Topic language() {
    return {
        R"(
#define TEXT(x) #x
#define JOIN(a, b) a##b
#define WIDE(T, n) JOIN(T, n)
#define LANES 2
#define SUM(first, ...) (first + total(1, ##__VA_ARGS__))
#define itself (itself + 1)
#if defined(cl_khr_fp64) && -1 > 0u && (1 ? 2 : 1 / 0) == 2 && !defined ABSENT
#define CHOSEN 1
#elif 1
#define CHOSEN 2
#else
#error unreachable
#endif
#define ALIGNED __attribute__((aligned(32)))
struct Wide { char c; double4 v; };
typedef struct { char c; float3 v; short s; } Padded;
typedef struct __attribute__((packed)) { char c; int i; } Packed;
typedef struct { char c; int i ALIGNED; } Spaced;
typedef struct { char c; float4 v; } __attribute__((packed, aligned(2))) PackedVector;
typedef struct { char c; int i __attribute__((aligned(2))); } __attribute__((aligned(1))) NotLowered;
typedef union { char c[33]; } ALIGNED Rounded;
#pragma pack(push, 2)
typedef struct { char c; long l; } Tight;
#pragma pack(pop)
// A compiler that runs nothing checks these too.
_Static_assert(sizeof(struct Wide) == 64 && sizeof(Packed) == 5 && sizeof(PackedVector) == 18, "");
_Static_assert(sizeof(NotLowered) == 8 && __alignof__(NotLowered) == 4 && sizeof(Rounded) == 64 && sizeof(Tight) == 10, "");
struct Outer { struct Inner { int a; } inner; union { int bits; float real; }; };
typedef struct Node { struct Node* next; int Node; } Node;
typedef struct { int a, b; } Pair;
enum Mode { SLOW, FAST = 1 << 33, LAST };
typedef enum { BELOW = -1 } Signed;
constant int size = 3;
constant float weights[][2] = {{1, 2.0}, {3, 4}};
constant char word[] = "a" "b";
int total(int a, int b) { return a + b; }
static inline float norm(float2 v) { return v.x + v.y; }
int first(const int values[2]) { return *values; }
uint unsigned_first(uint* values) { return *values; }
int __attribute__((overloadable)) kind(float x) { return 1; }
int2 __attribute__((overloadable)) kind(float2 x) { return 2; }
)",
        {{"(int4)(sizeof(struct Wide), sizeof(Padded), sizeof(Packed), sizeof(Spaced))", {64, 48, 5, 64}},
         {"struct Wide w[2]; (int2)((char*)&w[1].v - (char*)w, __alignof__(long8))", {96, 64}},
         {"Packed p[2] = {{1, 2}, {3, 4}}; p[one].i <<= 33; p[one].i", {8}},
         {"PackedVector p[2] = {{1, 2}, {3, 4}}; p[one].v += p[zero].v.wzyx; p[one].v.y = 1; p[one].v", {6, 1, 6, 6}},
         {"global Tight* t = (global Tight*)(memory + 1); t[one].l = 5; t[one].l += t[zero].c; t[one].l", {5}},
         {"struct Outer o; struct Inner i = {5}; o.inner = i; o.real = one; o.bits + o.inner.a", {0x3f800005}},
         {"Node b = {0, 2}, a = {&b, 1}; a.next->Node", {2}},
         {"Pair p = {.b = 2, .a = one}; p = (Pair){p.b, p.a}; (int2)(p.a, p.b)", {2, 1}},
         {"enum Mode m = 1; m++; Signed s = BELOW; (int4)(m == FAST, LAST, s < 0, sizeof m)", {1, 3, 1, 4}},
         {"char Inner[7]; struct Inner { int a; }; sizeof(Inner)", {7}},
         {"int Pair = 3; (Pair) * 2", {6}},
         {"int class = 1, new = 2, this = 3, blockIdx = 4, cl = 5; class + new + this + blockIdx + cl", {15}},
         {"float x; void* any = &x; float* p = any; *p = 4; x", {4}},
         {"int a[size] = {one, 2.5f}; (int4)(first(a), a[1], a[2], unsigned_first(a))", {1, 2, 0, 1}},
         {"int a[2][3] = {1, 2, 3, 4, 5, 6}, (*row)[3] = a, *p = a[1]; row[one][2] + 1[p]", {11}},
         {"weights[one][0] + word[one] + sizeof word", {104}},
         {"few[one]", {5}},
         {"int n = 0; for (int i = 0, *p = &n; i < 3; ++i) { int i = 2; *p += i; }; n", {6}},
         {"int n = 0; _Pragma(\"unroll 2\") for (int i = 0; i < 4; i++) { if (i == one) continue; n += i; }; n", {5}},
         {"int n = 1; if (one) goto past; int skipped = 3; n = skipped; past: n++; n", {2}},
         {"int n = 0; switch ((uint)-one) { case 0: n = 5; break; case -1: n = 1; default: n += 2; }; n", {3}},
         {"int n = 0; if (zero) if (one) n = 1; else n = 2; do n += 3; while (n < 5); n", {6}},
         {"int n = 5; - -n + +n - -one", {11}},
         {"float f[2] = {1, 2}; int n = 0; f[n++] += f[1] * 3; (float2)(f[0], n)", {7, 1}},
         {"float x = 10; x -= 2.0f * one; (float4)(x, x - x * 2, x * 2 - x, 1 + x / 2 * 3)", {8, -8, 8, 13}},
         {"int n = 1; n += 1.5f * 3; n", {5}},
         {"int n = 0;\n#pragma unroll\nwhile (n < 3) n++;\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\nn++; n", {4}},
         {"norm((float2)(1, 2))", {3}},
         {"kind((float2)(1)).y + kind(1.0f)", {3}},
         {"(WIDE(int, LANES))(CHOSEN, sizeof TEXT( a  \"b\" ))", {1, 6}},
         {"SUM(1, 2) + JOIN(1, 0) + JOIN(, 3)", {17}},
         {"\n#undef itself\nint itself = 1;\n#define itself (itself + 1)\nint n = itself; n", {2}}}};
}

inline std::vector<Topic> topics() { return {vectors(), numbers(), fine_points(), language()}; }

/// The kernel `k` writes all of a topic's values, in order.
inline std::string source_of(const Topic& topic) {
    std::string source = std::string("#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n") + topic.definitions +
                         "kernel void k(global double* out, global float* memory, int zero) {\nconst int one = zero + "
                         "1;\nconstant int few[] = {4, 5};\n";
    for (const Case& each : topic.cases) {
        const size_t last = each.code.rfind(';') + 1;
        const std::string lanes = each.values.size() > 1 ? std::to_string(each.values.size()) : "";
        const std::string value = "convert_double" + lanes + "((" + each.code.substr(last) + "))";
        source += "{ " + each.code.substr(0, last);
        source.append(lanes.empty() ? " *out = " : " vstore" + lanes + "(").append(value);
        source += lanes.empty() ? "" : ", 0, out)";
        source += "; out += " + std::to_string(each.values.size()) + "; }\n";
    }
    return source + "}\n";
}

/// Kernels for one group of 64 work-items, each of which leaves 63 - i at x[i]. They can do so only through memory that
/// the group shares. Some take 4,096 bytes of local memory.
inline constexpr const char* sharing = R"(
#define SHARED __local
#define REAL float
#define TILE(name, count) SHARED REAL name[count]
#define KERNEL __kernel __attribute__((reqd_work_group_size(8 * 8, 1, 1))) void
#define REVERSE(through) { const size_t i = get_local_id(0); (through)[i] = i; barrier(CLK_LOCAL_MEM_FENCE); x[i] = (through)[63 - i]; }
typedef local int SharedInt;
typedef local float* Scratch;
typedef float Row[64];
typedef struct { int values[64]; } Block;
kernel void by_attribute(global int* x) { local float a[64] __attribute__((aligned(16))); REVERSE(a) }
kernel void by_leading_attribute(global int* x) { local __attribute__((aligned(16))) float a[64]; REVERSE(a) }
KERNEL by_macro(global int* x) { TILE(a, 64); REVERSE(a) }
kernel void by_typedef(global int* x) { SharedInt a[64]; REVERSE(a) }
kernel void by_array_typedef(global int* x) { Row local a; REVERSE(a) }
kernel void in_struct(global int* x) { local Block b; REVERSE(b.values) }
kernel void beside_a_pointer(global int* x) { local int *p, a[64], *q = a; p = q; REVERSE(p) }
kernel void of_vectors(global int* x) { local int4 a[16]; REVERSE((local int*)a) }
kernel void by_shared_pointer(global int* x) {
    local int a[64];
    local int* local p;
    if (get_local_id(0) == 5) p = a;
    barrier(CLK_LOCAL_MEM_FENCE);
    REVERSE(p)
}
kernel void given(global int* x, Scratch scratch) REVERSE(scratch)
kernel void given_to_a_kernel(global int* x, SHARED REAL scratch[]) { given(x, scratch); }
kernel void given_wide(global int* x, local double16* scratch) {
    local char odd[3];
    odd[get_local_id(0) % 3] = 0;
    REVERSE((local double*)scratch)
    x[get_local_id(0)] += (size_t)scratch % 128 + odd[x[0] > 100];
}
kernel void copied(global int* x) {
    local int a[64];
    a[get_local_id(0)] = 63 - get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t done = async_work_group_copy(x, a, 64, 0);
    wait_group_events(1, &done);
}
kernel void norm(global int* x) {
    local uint counts[3];
    if (get_local_id(0) < 3) counts[get_local_id(0)] = 100;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_dec(counts);
    atomic_sub(counts + 1, 2);
    atomic_max(counts + 2, 0xfffffff0u);
    barrier(CLK_LOCAL_MEM_FENCE);
    x[get_local_id(0)] = counts[0] + counts[1] + counts[2] + 71 - get_local_id(0);
}
)";

}  // namespace opencl_c

// Programs that put OpenCL C's functions and operators through every type, to be compared between two devices.
#pragma once

#include <culvert/culvert.h>

#include <random>
#include <string>
#include <vector>

namespace opencl_c {

struct Scalar {
    std::string name;
    culvert_type type;
    std::string bits;  // The unsigned type of its size.

    [[nodiscard]] bool is_real() const { return type == CULVERT_FLOAT32 || type == CULVERT_FLOAT64; }
};

inline std::vector<Scalar> scalars() {
    return {{"char", CULVERT_INT8, "uchar"},    {"uchar", CULVERT_UINT8, "uchar"},
            {"short", CULVERT_INT16, "ushort"}, {"ushort", CULVERT_UINT16, "ushort"},
            {"int", CULVERT_INT32, "uint"},     {"uint", CULVERT_UINT32, "uint"},
            {"long", CULVERT_INT64, "ulong"},   {"ulong", CULVERT_UINT64, "ulong"},
            {"float", CULVERT_FLOAT32, "uint"}, {"double", CULVERT_FLOAT64, "ulong"}};
}

/// An expression of the scalars a, b and c of the type T, the int n, and the vectors u, v and w of four T.
struct Probe {
    std::string code;
    int ulps = 0;  // By which two devices may differ, if each is as accurate as OpenCL requires.
};

/// A vector of four T, made of every operator that is defined for any operands.
inline std::string random_vector(std::mt19937& random, int depth) {
    const auto pick = [&](std::initializer_list<const char*> list) -> std::string {
        return list.begin()[random() % list.size()];
    };
    if (depth == 0) return pick({"u", "v", "w", "(T4)(a)", "(T4)(b, v.zx, c)"});
    const std::string x = random_vector(random, depth - 1);
    const std::string y = random_vector(random, depth - 1);
    switch (random() % 7) {
        case 0: return "(" + x + pick({" & ", " | ", " ^ ", " >> "}) + y + ")";
        case 1: return "AS_T4(AS_U4(" + x + ")" + pick({" + ", " - ", " * ", " << "}) + "AS_U4(" + y + "))";
        case 2: return "AS_T4(" + x + pick({" < ", " >= ", " == ", " && ", " || "}) + y + ")";
        case 3: return "(" + x + " ? " + y + " : " + pick({"u", "a"}) + ")";
        case 4: return "(T4)(" + x + pick({".hi", ".odd", ".wx"}) + ", " + y + pick({".lo", ".even", ".s33"}) + ")";
        case 5: return "(~" + x + pick({" >> n", " ^ b"}) + ")";
        default: return pick({"rotate(", "min(", "add_sat(", "mul_hi(", "hadd("}) + x + ", " + y + ")";
    }
}

inline std::vector<Probe> probes_for(const Scalar& scalar) {
    std::vector<Probe> probes;
    const auto add = [&](std::initializer_list<const char*> names, const char* arguments, int ulps = 0) {
        for (const std::string name : names) probes.push_back({name + arguments, ulps});
    };
    add({"convert_char_sat", "convert_uchar_sat_rte", "convert_short_sat_rtp", "convert_int_sat_rtn",
         "convert_uint_sat", "convert_long_sat_rte", "convert_ulong_sat"},
        "(a)");
    add({"as_uint(convert_float", "as_uint(convert_float_rtz", "as_uint(convert_float_rtp", "as_uint(convert_float_rtn",
         "as_ulong(convert_double_rtn"},
        "(a == a ? a : b == b ? b : (T)1))");
    add({"(u < v).x", "(u == v).y", "(!u).z", "(u < v ? u : w).w"}, "");
    if (!scalar.is_real()) {
        // PoCL gives no fixed value for the abs of the least integer.
        add({"abs((T)(a | 1))", "clz(a)", "popcount(a)"}, "");
        add({"abs_diff", "add_sat", "sub_sat", "hadd", "rhadd", "min", "max", "mul_hi", "rotate"}, "(a, b)");
        add({"mad_hi", "mad_sat", "bitselect", "select"}, "(a, b, c)");
        add({"a >> b", "(U)a << n", "(u >> v).x", "clamp(a, min(b, c), max(b, c))", "select(u, v, w).x"}, "");
        std::mt19937 random(scalar.type);
        for (int i = 0; i < 12; ++i) probes.push_back({random_vector(random, 3) + ".s" + std::to_string(i % 4)});
        return probes;
    }
    add({"ceil", "floor", "fabs", "rint", "round", "trunc", "logb", "sign", "isnormal", "isfinite", "isinf"}, "(a)");
    add({"fdim", "fmod", "remainder", "nextafter", "islessgreater", "isunordered", "isnotequal"}, "(a, b)");
    add({"fma(a, b, c)", "ldexp(a, n)", "fract(a, &t) + 0", "(fract(a, &t), t)", "modf(a, &t)", "frexp(a, &e)",
         "(frexp(a, &e), isfinite(a) ? e : 0)", "step(a, b)", "a == b ? 0 : fmax(a, b)", "a == b ? 0 : minmag(a, b)",
         "isnan(u).x", "a == a ? ilogb(a) : ilogb(a) == FP_ILOGBNAN"},
        "");
    add({"acos",  "acosh", "acospi", "asin", "asinh", "asinpi", "atan",  "atanh", "atanpi",  "cbrt",   "cos",
         "cosh",  "cospi", "erf",    "erfc", "exp",   "exp2",   "exp10", "expm1", "log",     "log2",   "log10",
         "log1p", "rsqrt", "sin",    "sinh", "sinpi", "sqrt",   "tan",   "tanh",  "degrees", "radians"},
        "(a)", 32);
    add({"atan2", "atan2pi", "hypot", "pow", "powr"}, "(a, b)", 32);
    // At its poles and zeros, PoCL has other signs than OpenCL says.
    add({"2 * a == rint(2 * a) ? 0 : tanpi(a)", "pown(a, n)", "rootn(a, n)", "sincos(a, &t)", "(sincos(a, &t), t)"}, "",
        32);
    return probes;
}

/// Work-item i of the kernel `k` reads a, b and c from x[3i] on. For each probe, it writes a floating-point result as a
/// double to `reals`, and an integer to `integers`.
inline std::string sweep_source(const Scalar& scalar) {
    std::string source = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#define T " + scalar.name + "\n#define T4 " +
                         scalar.name + "4\n#define U " + scalar.bits + "\n#define AS_T4 as_" + scalar.name +
                         "4\n#define AS_U4 as_" + scalar.bits + R"(4
#define PUT(type, to) __attribute__((overloadable)) void put(type x, global double* reals, global long* integers) { *to = x; }
PUT(float, reals) PUT(double, reals) PUT(int, integers) PUT(uint, integers) PUT(long, integers) PUT(ulong, integers)
kernel void k(global const T* x, global const int* counts, global double* reals, global long* integers) {
    const size_t i = get_global_id(0);
    const T a = x[3 * i], b = x[3 * i + 1], c = x[3 * i + 2];
    const T4 u = (T4)(a, b, c, a), v = (T4)(b, c, a, a), w = (T4)(c, a, b, b);
    const int n = counts[i];
    size_t at = i;
    T t;
    int e;
)";
    for (const Probe& probe : probes_for(scalar))
        source += "put((" + probe.code + "), reals + at, integers + at); at += get_global_size(0);\n";
    return source + "}\n";
}

}  // namespace opencl_c

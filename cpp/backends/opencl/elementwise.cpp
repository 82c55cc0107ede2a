// Turns the element-wise engine's programs into OpenCL C. A reduction uses no local memory: each work-item reduces one
// segment of an output's terms, and further launches reduce the segments' totals until one is left.
#include "backends/opencl/queue.hpp"
#include "base/embedded.hpp"
#include "compute/evaluation.hpp"

namespace culvert::opencl {
namespace {

// The words of a kernel's one argument by value. The shape follows, then the constants, and then for the output and
// each input its offset and its strides.
enum Word : uint8_t { outputs, terms, gathered, segments, stride, length, first_free };

// A bool is a uchar.
const char* name_of(Type type) {
    constexpr std::array names{"char", "uchar",  "short", "ushort", "int",    "uint",    "long", "ulong",
                               "half", "ushort", "float", "double", "float2", "double2", "uchar"};
    return names.at(static_cast<size_t>(type) - 1);
}

// As convert() in base/numeric.hpp, between computing types or to an integer. `x` may be evaluated more than once.
std::string converted(const std::string& x, Type from, Type to) {
    if (to == from) return x;
    if (to == Type::boolean) return text("(uchar)(", is_complex(from) ? text(x, ".x != 0 || ", x, ".y") : x, " != 0)");
    const std::string real = is_complex(from) ? x + ".x" : x;
    if (is_complex(to)) {
        const std::string part = text("(", name_of(real_type(to)), ")");
        return text("(", name_of(to), ")(", part, real, ", ", part, is_complex(from) ? x + ".y" : "0", ")");
    }
    if (is_half(to))
        return text(to == Type::float16 ? "round_to_float16" : "round_to_bfloat16", "(TO_ODD(", real, "))");
    if (is_floating(to)) return text("(", name_of(to), ")", real);
    if (!is_floating(from)) return text("convert_", name_of(to), "_sat(", x, ")");
    constexpr std::array ranges{"CHAR_MIN, CHAR_MAX", "0, UCHAR_MAX", "SHRT_MIN, SHRT_MAX", "0, USHRT_MAX",
                                "INT_MIN, INT_MAX",   "0, UINT_MAX",  "LONG_MIN, LONG_MAX", "0, ULONG_MAX"};
    return text("SATURATED(", name_of(to), ", ", ranges.at(static_cast<size_t>(to) - 1), ", ", real, ")");
}

// A value from the two words of its bits.
std::string from_words(Type type, const std::string& low, const std::string& high) {
    if (type == Type::complex128) return text("as_double2((long2)(", low, ", ", high, "))");
    const char* narrowing = type == Type::float32 ? "(int)" : type == Type::boolean ? "(char)" : "";
    return text("as_", name_of(type), "(", narrowing, low, ")");
}

class Generator {
public:
    explicit Generator(const Evaluation& plan) : plan_(plan), rank_(plan.shape.rank()) {}

    [[nodiscard]] int first_word(size_t operand) const {
        return first_free + rank_ + static_cast<int>(2 * plan_.program.constants.size() + operand * (1 + rank_));
    }

    [[nodiscard]] std::string source() const {
        std::string parameters = "const Words w";
        std::string arguments = "w";
        for (size_t i = 1; i <= plan_.inputs.size(); ++i) {
            parameters += text(", global ", name_of(plan_.inputs[i - 1].type), "* p", i);
            arguments += text(", p", i);
        }
        if (!plan_.program.checks.empty()) {
            parameters += ", global long* alarm";
            arguments += ", alarm";
        }
        const Dataflow::Dialect dialect{.type_name = name_of,
                                        .value = std::bind_front(&Generator::value, this),
                                        .check =
                                            [](const std::string& condition, Fault fault) {
                                                return text("if (", condition,
                                                            " && *alarm == 0) *alarm = ", alarm_word(fault), ";");
                                            },
                                        .store = [&](const std::string& value, Type type,
                                                     int operand) { return store(value, type, operand + 1) + ";"; }};
        return text(
            prelude(), "typedef struct { long at[", first_word(plan_.inputs.size() + 1), "]; } Words;\n",
            "long place(const Words* w, int first, long output, long term) {\n", "    long sum = w->at[first];\n",
            "    for (int axis = ", rank_ - 1, "; axis >= 0; --axis) {\n", "        long* index = axis >= ", plan_.kept,
            " ? &term : &output;\n", "        const long next = axis == 0 || axis == ", plan_.kept,
            " ? 0 : *index / w->at[", int{first_free}, " + axis];\n", "        sum += (*index - next * w->at[",
            int{first_free}, " + axis]) * w->at[first + 1 + axis];\n", "        *index = next;\n", "    }\n",
            "    return sum;\n", "}\n", "Value formula(", parameters, ", long output, long term) {\n",
            plan_.program.statements(dialect), "}\n", "kernel void entry(", parameters, ", global ",
            name_of(plan_.output.type), "* p0, global const Total* from, global Total* to) {\n",
            "    const long item = get_global_id(0);\n", "    if (item >= ", word(outputs), " * ", word(segments),
            ") return;\n",
            plan_.reducer == Reducer::none
                ? text("    const long output = item;\n    const Value result = formula(", arguments, ", output, 0);\n")
                : reduction(arguments),
            "    ", store("result", locates(plan_.reducer) ? Type::int64 : plan_.type(), 0), ";\n", "}\n");
    }

private:
    static std::string word(int index) { return text("w.at[", index, "]"); }

    [[nodiscard]] std::string prelude() const {
        return text(embedded_text("backends/opencl/scalar_functions.cl"),
                    plan_.program.calls.empty() ? "" : embedded_text(callee_prelude), plan_.program.callees(),
                    "typedef ", name_of(plan_.type()), " Value;\n",
                    "typedef struct { Value value; long term; } Total;\n");
    }

    [[nodiscard]] std::string place(size_t operand) const {
        return text("place(&w, ", first_word(operand), ", output, ", operand > 0 ? "term" : "0", ")");
    }

    [[nodiscard]] std::string load(size_t operand, Type to) const {
        const Type type = plan_.inputs[operand - 1].type;
        std::string element = text("p", operand, "[", place(operand), "]");
        if (type == Type::float16) element = text("vload_half(", place(operand), ", p", operand, ")");
        if (type == Type::bfloat16) element = text("as_float((uint)", element, " << 16)");
        if (type == Type::boolean) element = text("(uchar)(", element, " != 0)");
        return converted(element, sum_type(type), to);
    }

    [[nodiscard]] std::string value(const Instruction& instruction, Type last, const std::string& operands) const {
        switch (instruction.opcode) {
            case Opcode::input: return load(instruction.index + 1, instruction.type);
            case Opcode::constant: {
                const int first = first_free + rank_ + 2 * instruction.index;
                return from_words(instruction.type, word(first), word(first + 1));
            }
            case Opcode::literal: {
                const auto [low, high] = instruction.value.as<std::array<uint64_t, 2>>();
                return from_words(instruction.type, text("(long)", low, "UL"), text("(long)", high, "UL"));
            }
            case Opcode::convert: return converted(operands, last, instruction.through);
            default: break;
        }
        // OpenCL C has the C library's functions, for both precisions.
        const Opcode opcode = instruction.opcode;
        const bool is_of_library = is_real_function(opcode) || is_rounding(opcode);
        const bool built_in = is_of_library && !is_complex(last);
        if (is_of_library && !built_in && opcode != Opcode::sqrt && opcode != Opcode::exp && opcode != Opcode::log)
            fail(CULVERT_UNSUPPORTED, "the opencl back end has no ", opcode_name(opcode), " of complex numbers");
        return text(opcode_name(opcode), built_in ? "" : text("_of_", name_of(last)), "(", operands, ")");
    }

    [[nodiscard]] std::string store(const std::string& value, Type from, size_t operand) const {
        const Type type = operand == 0 ? plan_.output.type : plan_.inputs[operand - 1].type;
        const std::string odd = text("TO_ODD(", value, is_complex(from) ? ".x)" : ")");
        if (type == Type::float16) return text("vstore_half_rte(", odd, ", ", place(operand), ", p", operand, ")");
        return text("p", operand, "[", place(operand),
                    "] = ", type == Type::bfloat16 ? text("to_bfloat16(", odd, ")") : converted(value, from, type));
    }

    // A segment's terms lie a stride apart. Of two equal ones, the earlier stays.
    [[nodiscard]] std::string reduction(const std::string& arguments) const {
        const Reducer kind = plan_.reducer;
        const char* type = name_of(plan_.type());
        const bool least = kind == Reducer::minimum || kind == Reducer::argmin;
        const char* function = least ? "minimum" : "maximum";
        if (accumulates(kind)) function = adds(kind) ? "add" : "multiply";
        std::string combine = text("total.value = ", function, "_of_", type, "(total.value, next.value);");
        std::string result = "Value result = total.value";
        if (locates(kind)) {
            combine = text(
                "const Total a = total.term <= next.term ? total : next, b = total.term <= next.term ? next : total;\n",
                "        total = a.value ", least ? "<=" : ">=", " b.value || a.value != a.value ? a : b;");
            result = "long result = total.term";
        } else if (kind == Reducer::mean) {
            result += text(" / (", name_of(real_type(plan_.type())), ")", word(terms));
        }
        const bool compensates = adds(kind) && is_floating(plan_.type());
        if (compensates) combine = "ADD_KEEPING_LOST(total.value, next.value, lost);";
        return text("    const long output = item % ", word(outputs), ", count = ", word(gathered), " > 0 ? ",
                    word(gathered), " : ", word(terms), ";\n", "    long term = item / ", word(outputs), " * (",
                    word(stride), " > 1 ? 1 : ", word(length), ");\n", "    Total total, next;\n",
                    "    Value lost = 0;\n", "    for (long done = 0; done < ", word(length),
                    " && term < count; ++done, term += ", word(stride), ") {\n", "        if (", word(gathered),
                    " > 0) next = from[term * ", word(outputs), " + output];\n", "        else { next.value = formula(",
                    arguments, ", output, term); next.term = term; }\n",
                    "        if (done == 0) { total = next; continue; }\n", "        ", combine, "\n", "    }\n",
                    compensates ? "    if (ALL_FINITE(lost)) total.value += lost;\n" : "", "    if (", word(segments),
                    " > 1) { to[item] = total; return; }\n", "    const ", result, ";\n");
    }

    const Evaluation& plan_;
    int rank_;
};

std::vector<int64_t> words_of(const Evaluation& plan) {
    std::vector<int64_t> words{plan.outputs(), plan.terms(), 0, 1, 1, 1};
    words.insert(words.end(), plan.shape.begin(), plan.shape.end());
    for (const Element& constant : plan.program.constants)
        std::ranges::copy(constant.as<std::array<int64_t, 2>>(), std::back_inserter(words));
    for (size_t i = 0; i <= plan.inputs.size(); ++i) {
        const Evaluation::Operand& operand = i == 0 ? plan.output : plan.inputs[i - 1];
        words.push_back(operand.offset / size_of(operand.type));
        words.insert(words.end(), operand.strides.begin(), operand.strides.end());
    }
    return words;
}

}  // namespace

void OpenclQueue::evaluate(const Evaluation& evaluation) {
    const auto is_double = [](Type type) { return real_type(type) == Type::float64; };
    const bool needs_doubles = is_double(evaluation.output.type) ||
                               std::ranges::any_of(evaluation.inputs, is_double, &Evaluation::Operand::type) ||
                               std::ranges::any_of(evaluation.program.instructions, is_double, &Instruction::type);
    if (needs_doubles && device.integer(CULVERT_DEVICE_FLOAT64_ABILITIES) == 0)
        fail(CULVERT_UNSUPPORTED, device, " cannot compute in float64");
    SharedKernel& kernel = opencl_device().kernel(evaluation.key(), [&] { return Generator(evaluation).source(); });
    std::vector<int64_t> words = words_of(evaluation);
    std::vector<cl_mem> memories;
    for (const Evaluation::Operand& input : evaluation.inputs) memories.push_back(OpenclBuffer::of(input.buffer));
    if (evaluation.alarm.buffer != nullptr) memories.push_back(OpenclBuffer::of(evaluation.alarm.buffer));
    memories.insert(memories.end(), {OpenclBuffer::of(evaluation.output.buffer), nullptr, nullptr});

    constexpr int64_t longest_segment = 256;
    constexpr int64_t total_bytes = 32;
    // A GPU wants neighbouring work-items on neighbouring terms, and a CPU wants each on a run of its own.
    const bool interleaves = device.integer(CULVERT_DEVICE_TYPE) != CULVERT_DEVICE_TYPE_CPU;
    // One size of work-group, because PoCL compiles a kernel again for each.
    const auto group = static_cast<size_t>(std::min<int64_t>(128, device.integer(CULVERT_DEVICE_MAX_BLOCK_THREADS)));
    std::array<std::shared_ptr<Buffer>, 2> totals;
    for (int64_t count = words[terms]; words[gathered] != 1; count = words[gathered] = words[segments]) {
        words[segments] = divide_up(count, longest_segment);
        words[length] = divide_up(count, words[segments]);
        words[stride] = interleaves ? words[segments] : 1;
        totals = {totals[1], words[segments] > 1 ? allocate(words[segments] * words[outputs] * total_bytes) : nullptr};
        for (const size_t i : {0, 1})
            memories[memories.size() - 2 + i] = totals[i] ? OpenclBuffer::of(totals[i].get()) : nullptr;
        run([&kernel, words, memories, group](cl_command_queue queue) {
            const size_t items = divide_up(words[outputs] * words[segments], static_cast<int64_t>(group)) * group;
            const std::scoped_lock lock(kernel.mutex);
            CL(clSetKernelArg)(kernel.handle, 0, words.size() * sizeof(int64_t), words.data());
            for (cl_uint i = 0; i < memories.size(); ++i)
                CL(clSetKernelArg)(kernel.handle, i + 1, sizeof(cl_mem), static_cast<const void*>(&memories[i]));
            CL(clEnqueueNDRangeKernel)(queue, kernel.handle, 1, nullptr, &items, &group, 0, nullptr, nullptr);
        });
    }
}

}  // namespace culvert::opencl

// Turns the element-wise engine's programs into OpenCL C. A reduction uses no local memory: each work-item reduces one
// segment of an output's terms, and further launches reduce the segments' totals until one is left.
#include "backends/opencl/queue.hpp"
#include "core/embedded.hpp"
#include "core/evaluation.hpp"

namespace culvert::opencl {
namespace {

// The words of a kernel's one argument by value. The shape follows, then the constants, and then for the output and
// each input its offset and its strides.
enum Word : uint8_t { outputs, terms, gathered, segments, stride, length, first_free };

const char* name_of(Type type) {
    constexpr std::array names{"char",  "uchar", "short",  "ushort", "int",    "uint",   "long",
                               "ulong", "half",  "ushort", "float",  "double", "float2", "double2"};
    return names.at(static_cast<size_t>(type) - 1);
}

class Generator {
public:
    explicit Generator(const Evaluation& plan) : plan_(plan), rank_(plan.shape.rank()) {}

    [[nodiscard]] int first_word(size_t operand) const {
        return first_free + rank_ + static_cast<int>(2 * plan_.constants.size() + operand * (1 + rank_));
    }

    [[nodiscard]] std::string source() const {
        std::string parameters = "const Words w";
        std::string arguments = "w";
        for (size_t i = 1; i <= plan_.inputs.size(); ++i) {
            parameters += text(", global const ", name_of(plan_.inputs[i - 1].type), "* p", i);
            arguments += text(", p", i);
        }
        const auto push = [&](Instruction instruction) {
            return instruction.step == Step::input ? load(instruction.index + 1) : constant(instruction.index);
        };
        return text(
            prelude(), "typedef struct { long at[", first_word(plan_.inputs.size() + 1), "]; } Words;\n",
            "long place(const Words* w, int first, long output, long term) {\n", "    long sum = w->at[first];\n",
            "    for (int axis = ", rank_ - 1, "; axis >= 0; --axis) {\n", "        long* index = axis >= ", plan_.kept,
            " ? &term : &output;\n", "        const long next = axis == 0 || axis == ", plan_.kept,
            " ? 0 : *index / w->at[", int{first_free}, " + axis];\n", "        sum += (*index - next * w->at[",
            int{first_free}, " + axis]) * w->at[first + 1 + axis];\n", "        *index = next;\n", "    }\n",
            "    return sum;\n", "}\n", "Value formula(", parameters, ", long output, long term) {\n",
            plan_.statements("step_", push), "}\n", "kernel void entry(", parameters, ", global ",
            name_of(plan_.output.type), "* p0, global const Total* from, global Total* to) {\n",
            "    const long item = get_global_id(0);\n", "    if (item >= ", word(outputs), " * ", word(segments),
            ") return;\n",
            plan_.reducer == Reducer::none
                ? text("    const long output = item;\n    const Value result = formula(", arguments, ", output, 0);\n")
                : reduction(arguments),
            "    ", store(), ";\n", "}\n");
    }

private:
    static std::string word(int index) { return text("w.at[", index, "]"); }

    [[nodiscard]] std::string prelude() const {
        const char* kind = is_integer(plan_.type) ? "INTEGER" : is_complex(plan_.type) ? "COMPLEX" : "REAL";
        std::string functions;
#define CULVERT_USE(name) functions += "REAL_FUNCTION(" #name ")\n";
#define CULVERT_USE_PAIR(name) functions += "REAL_PAIR_FUNCTION(" #name ")\n";
        CULVERT_REAL_FUNCTIONS(CULVERT_USE)
        CULVERT_REAL_PAIR_FUNCTIONS(CULVERT_USE_PAIR)
        return text("#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n", "#define ", kind,
                    "\ntypedef ", name_of(plan_.type), " Value;\ntypedef ", name_of(real_type(plan_.type)), " Part;\n",
                    "typedef struct { Value value; long term; } Total;\n", embedded_text("backends/opencl/steps.cl"),
                    functions);
    }

    [[nodiscard]] std::string place(size_t operand) const {
        return text("place(&w, ", first_word(operand), ", output, ", operand > 0 ? "term" : "0", ")");
    }

    [[nodiscard]] std::string load(size_t operand) const {
        const Type type = plan_.inputs[operand - 1].type;
        const std::string element = text("p", operand, "[", place(operand), "]");
        if (type == Type::float16) return text("OF_REAL(vload_half(", place(operand), ", p", operand, "))");
        if (type == Type::bfloat16) return text("OF_REAL(as_float((uint)", element, " << 16))");
        const std::string converted = text("convert_", name_of(is_complex(type) ? plan_.type : real_type(plan_.type)),
                                           is_integer(plan_.type) ? "_sat(" : "(", element, ")");
        return is_complex(type) ? converted : text("OF_REAL(", converted, ")");
    }

    [[nodiscard]] std::string constant(int index) const {
        const int first = first_free + rank_ + 2 * index;
        if (plan_.type == Type::complex128)
            return text("as_double2((long2)(", word(first), ", ", word(first + 1), "))");
        return text("as_", name_of(plan_.type), plan_.type == Type::float32 ? "((int)" : "(", word(first), ")");
    }

    [[nodiscard]] std::string store() const {
        const Type type = plan_.output.type;
        const bool indexes = locates(plan_.reducer);
        const std::string real = indexes ? "result" : "RE(result)";
        const std::string target = text("p0[", place(0), "] = ");
        if (type == Type::float16) return text("vstore_half_rte(TO_ODD(", real, "), ", place(0), ", p0)");
        if (type == Type::bfloat16) return text(target, "to_bfloat16(TO_ODD(", real, "))");
        const std::string part = text("(", name_of(real_type(type)), ")");
        if (is_complex(type))
            return text(target, "(", name_of(type), ")(", part, real, ", ", part, indexes ? "0" : "IM(result)", ")");
        if (!is_integer(type)) return text(target, part, real);
        if (indexes || is_integer(plan_.type)) return text(target, "convert_", name_of(type), "_sat(result)");
        constexpr std::array ranges{"CHAR_MIN, CHAR_MAX", "0, UCHAR_MAX", "SHRT_MIN, SHRT_MAX", "0, USHRT_MAX",
                                    "INT_MIN, INT_MAX",   "0, UINT_MAX",  "LONG_MIN, LONG_MAX", "0, ULONG_MAX"};
        return text(target, "SATURATED(", name_of(type), ", ", ranges.at(static_cast<size_t>(type) - 1), ", ", real,
                    ")");
    }

    // A segment's terms lie a stride apart. Of two equal ones, the earlier stays.
    [[nodiscard]] std::string reduction(const std::string& arguments) const {
        const Reducer kind = plan_.reducer;
        const char* step = adds(kind)                                            ? "add"
                           : kind == Reducer::minimum || kind == Reducer::argmin ? "minimum"
                                                                                 : "maximum";
        const std::string combine =
            !locates(kind)
                ? text("total.value = step_", step, "(total.value, next.value);")
                : text(
                      "const Total a = total.term <= next.term ? total : next, b = total.term <= next.term ? next : "
                      "total;\n",
                      "        total = RE(a.value) ",
                      kind == Reducer::argmin ? "<=" : ">=", " RE(b.value) || RE(a.value) != RE(a.value) ? a : b;");
        const std::string result = locates(kind)           ? "long result = total.term"
                                   : kind == Reducer::mean ? text("Value result = total.value / (Part)", word(terms))
                                                           : "Value result = total.value";
        return text("    const long output = item % ", word(outputs), ", count = ", word(gathered), " > 0 ? ",
                    word(gathered), " : ", word(terms), ";\n", "    long term = item / ", word(outputs), " * (",
                    word(stride), " > 1 ? 1 : ", word(length), ");\n", "    Total total, next;\n",
                    "    for (long done = 0; done < ", word(length), " && term < count; ++done, term += ", word(stride),
                    ") {\n", "        if (", word(gathered), " > 0) next = from[term * ", word(outputs),
                    " + output];\n", "        else { next.value = formula(", arguments,
                    ", output, term); next.term = term; }\n", "        if (done == 0) { total = next; continue; }\n",
                    "        ", combine, "\n", "    }\n", "    if (", word(segments),
                    " > 1) { to[item] = total; return; }\n", "    const ", result, ";\n");
    }

    const Evaluation& plan_;
    int rank_;
};

std::vector<int64_t> words_of(const Evaluation& plan) {
    std::vector<int64_t> words{plan.outputs(), plan.terms(), 0, 1, 1, 1};
    words.insert(words.end(), plan.shape.begin(), plan.shape.end());
    for (const Element& constant : plan.constants)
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
    const bool needs_doubles =
        real_type(evaluation.type) == Type::float64 || real_type(evaluation.output.type) == Type::float64;
    if (needs_doubles && device.integer(CULVERT_DEVICE_FLOAT64_ABILITIES) == 0)
        fail(CULVERT_UNSUPPORTED, device, " cannot compute in float64");
    SharedKernel& kernel = opencl_device().kernel(evaluation.key(), [&] { return Generator(evaluation).source(); });
    std::vector<int64_t> words = words_of(evaluation);
    std::vector<cl_mem> memories;
    for (const Evaluation::Operand& input : evaluation.inputs) memories.push_back(OpenclBuffer::of(input.buffer));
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

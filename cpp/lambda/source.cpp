#include "lambda/source.hpp"

#include "kernel/cache.hpp"
#include "lambda/statements.hpp"

namespace culvert::lambda {
namespace {

// A driver names a parameter's type as the source does, and Culvert would compile again to learn what a typedef is.
const char* native_spelling(Type type, culvert_language language) {
    constexpr std::array names{"char",   "uchar",  "short", "ushort", "int", "uint", "long", "ulong",
                               "ushort", "ushort", "float", "double", "",    "",     "uchar"};
    return language == CULVERT_LANGUAGE_CUDA ? spelling(type) : names.at(static_cast<size_t>(type) - 1);
}

// Joins what a function gives for each number of a result.
template <class F>
std::string each_result(const Program& program, F part) {
    std::string all;
    for (size_t k = 0; k < program.results.size(); ++k) all += part(k, working_type(program.results[k].type));
    return all;
}

class KernelWriter {
public:
    KernelWriter(const Program& program, const Signature& signature, const Assumptions& assumptions,
                 culvert_language language)
        : program_(program),
          signature_(signature),
          assumptions_(assumptions),
          language_(language),
          body_(program, signature, assumptions, program.body) {}

    KernelText write(const std::string& name) {
        std::optional<Statements> combine;
        if (program_.reduces()) combine.emplace(program_, signature_, assumptions_, program_.function);
        KernelText made{"", body_.can_fail || (combine && combine->can_fail), {}};
        for (const Slot& slot : signature_.slots) made.sizes.push_back(add_parameter(slot, made.can_fail));
        if (combine) {
            const std::string results =
                each_result(program_, [](size_t k, Type type) { return text(", ", spelling(type), "* r", k); });
            std::string operands;
            for (const size_t first : {size_t{0}, program_.results.size()})
                operands += each_result(
                    program_, [&](size_t k, Type type) { return text(", ", spelling(type), " p", first + k); });
            made.code = text("FUNCTION void ", name, "_item(", parameters_, ", ", spelling(program_.index), " i0",
                             results, ") {\n", body_.code, "}\n\n", "FUNCTION void ", name, "_combine(", parameters_,
                             operands, results, ") {\n", combine->code, "}\n\n");
        }
        const int threads = program_.form == Form::groups ? program_.group_size : usual_block;
        made.code +=
            text(language_ == CULVERT_LANGUAGE_CUDA ? text("__global__ void __launch_bounds__(", threads, ") ")
                                                    : "kernel void ",
                 name, "(", parameters_, ") {\n", offsets_, combine ? reduction(name) : indices() + body_.code, "}\n");
        return made;
    }

private:
    // Gives its size.
    int64_t add_parameter(const Slot& slot, bool can_fail) {
        using Kind = Slot::Kind;
        const std::string name = name_of(slot);
        const bool is_unit = std::ranges::count(assumptions_.units, signature_.place(slot)) > 0;
        if (is_unit || (slot.kind == Kind::offset && language_ == CULVERT_LANGUAGE_CUDA) ||
            ((slot.kind == Kind::alarm || slot.kind == Kind::claim) && !can_fail))
            return 0;
        Type type = Type::int64;
        const char* pointer = "";
        const char* constness = "";
        if (slot.kind == Kind::memory) {
            const Storage& storage = program_.storages[slot.subject];
            type = storage.is_plain() ? storage.leaves[0].type : Type::uint8;
            pointer = assumptions_.are_apart ? "* RESTRICT" : "*";
            constness = storage.written ? "" : "const ";
        } else if (slot.kind == Kind::alarm || slot.kind == Kind::partials || slot.kind == Kind::totals) {
            type = slot.kind == Kind::alarm ? Type::uint64 : Type::int64;
            pointer = "*";
        } else if (slot.kind == Kind::capture) {
            type = working_type(static_cast<Type>(program_.captures[slot.subject].type));
        } else if (slot.kind == Kind::count || slot.kind == Kind::origin) {
            type = program_.index;
        } else if (slot.kind == Kind::each ||
                   (assumptions_.is_narrow && (slot.kind == Kind::extent || slot.kind == Kind::stride))) {
            type = Type::int32;
        }
        if (slot.kind == Kind::offset) offsets_ += text("    a", slot.subject, " += ", name, ";\n");
        parameters_ +=
            text(parameters_.empty()         ? ""
                 : slot.kind == Kind::memory ? ",\n        "
                                             : ", ",
                 *pointer != 0 ? "GLOBAL " : "", constness, native_spelling(type, language_), pointer, " ", name);
        arguments_ += (arguments_.empty() ? "" : ", ") + name;
        return *pointer != 0 ? 8 : size_of(type);
    }

    // The last axis runs along x. A launch may be one part of the grid.
    [[nodiscard]] std::string block_number(int axis) const {
        std::string own = text("BLOCK(", program_.axes - 1 - axis, ")");
        if (signature_.place({Slot::Kind::origin, axis}) < 0) return own;
        return text("((", spelling(bits_type(program_.index)), ")origin", axis, " + ", own, ")");
    }

    [[nodiscard]] std::string indices() const {
        const char* type = spelling(program_.index);
        const char* bits = spelling(bits_type(program_.index));
        std::string made;
        for (int axis = 0; axis < program_.axes; ++axis) {
            const int along = program_.axes - 1 - axis;
            const std::string block = block_number(axis);
            if (program_.form == Form::groups) {
                made += text("    const ", type, " i", axis, " = ", block, ";\n");
            } else {
                made += text("    const ", type, " i", axis, " = ", block, " * WIDTH(", along, ") + THREAD(", along,
                             ");\n", "    if ((", bits, ")i", axis, " >= (", bits, ")count", axis, ") return;\n");
            }
        }
        return made;
    }

    // A block reduces a stretch of the terms to one total. Neighbouring threads of a sum take neighbouring terms, and
    // those of any other reduction neighbouring runs, so that its operator gets its operands in order.
    [[nodiscard]] std::string reduction(const std::string& name) const {
        const int threads = reducing_block(language_);
        const size_t count = program_.results.size();
        const auto list = [&](const char* prefix) {
            return each_result(program_, [&](size_t k, Type) { return text(", ", prefix, k); });
        };
        const auto fetch = [&](const char* from) {
            return each_result(program_, [&](size_t k, Type type) {
                const std::string word = text(from, " * ", count, " + ", k, "]");
                return text("t", k, " = ",
                            is_floating(type)
                                ? text(size_of(type) == 4 ? "same_bits_i32((i32)" : "same_bits_i64(", word, ")")
                                : word,
                            "; ");
            });
        };
        const auto leave = [&](const char* to) {
            return each_result(program_, [&](size_t k, Type type) {
                return text(to, " * ", count, " + ", k,
                            "] = ", is_floating(type) ? text("same_bits_", spelling(type), "(s", k, ")") : text("s", k),
                            "; ");
            });
        };
        const std::string combine = text(name, "_combine(", arguments_, list("s"), list("t"), list("&s"), ");");
        const std::string first_term =
            each_result(program_, [](size_t k, Type) { return text("s", k, " = t", k, "; "); });
        const auto loop = [&](const std::string& term) {
            return text(program_.steps.size() < 100 ? "#pragma unroll 4\n" : "",
                        "        for (i32 k = 0; k < own; ++k) {\n",
                        "            const i64 term = first + (i64)k * step;\n            ", term, "\n",
                        "            if (k == 0) { ", first_term, "} else ", combine, "\n        }\n");
        };
        const bool is_sum = program_.form == Form::sum;
        return text("    SHARED_ARRAY i64 room[", threads, " / LANES * ", count, "];\n",
                    each_result(program_,
                                [](size_t k, Type type) {
                                    return text("    ", spelling(type), " s", k, " = 0, t", k, " = 0;\n");
                                }),
                    "    const i64 block = ", block_number(0), ";\n", "    const i64 start = block * ", threads,
                    " * each, first = start + (i64)THREAD(0) * ", is_sum ? "1" : "each", ";\n",
                    "    const i32 step = ", is_sum ? threads : 1, ";\n",
                    "    const i32 own = first < terms ? (i32)minimum_i64(each, (terms - first - 1) / step + 1) : 0;\n",
                    "    const u32 busy = (u32)minimum_i64(", threads, ", ",
                    is_sum ? "terms - start" : "(terms - start - 1) / each + 1", ");\n", "    if (partials != 0) {\n",
                    loop(fetch("partials[term")), "    } else {\n",
                    loop(text(name, "_item(", arguments_, ", (", spelling(program_.index), ")term", list("&t"), ");")),
                    "    }\n", "    for (u32 lanes = 1; lanes < LANES; lanes *= 2) {\n        ",
                    each_result(program_,
                                [&](size_t k, Type) {
                                    return text("t", k, " = FROM_LATER(s", k, ", lanes, ", threads, "); ");
                                }),
                    "\n", "        if (THREAD(0) % (2 * lanes) == 0 && THREAD(0) + lanes < busy) ", combine,
                    "\n    }\n", "    if (THREAD(0) % LANES == 0) { ", leave("room[THREAD(0) / LANES"),
                    "}\n    BARRIER();\n    if (THREAD(0) != 0) return;\n",
                    "    for (u32 part = 1; part * LANES < busy; ++part) {\n        ", fetch("room[part"), "\n        ",
                    combine, "\n    }\n    ", leave("totals[block"), "\n");
    }

    const Program& program_;
    const Signature& signature_;
    const Assumptions& assumptions_;
    culvert_language language_;
    Statements body_;
    std::string parameters_;
    std::string arguments_;
    std::string offsets_;
};

}  // namespace

KernelText kernel_text(const Program& program, const Signature& signature, const Assumptions& assumptions,
                       culvert_language language, const std::string& name) {
    return KernelWriter(program, signature, assumptions, language).write(name);
}

std::optional<Fusion> fusion_of(const Program& program, const Signature& signature, const Assumptions& assumptions) {
    if (program.operands.empty()) return std::nullopt;
    const Statements statements(program, signature, assumptions, program.function);
    if (statements.can_fail || statements.uses_views) return std::nullopt;
    Fusion made;
    std::string parameters;
    std::string arguments;
    const auto add = [&](Type type, const std::string& name) {
        parameters += text(parameters.empty() ? "" : ", ", spelling(type), " ", name);
        arguments += name + ", ";
    };
    for (size_t k = 0; k < program.operands.size(); ++k) add(working_type(program.operands[k]), text("p", k));
    for (const Id capture : statements.captures) {
        made.captures.push_back(static_cast<int>(program[capture].number));
        add(program[capture].type, text("c", program[capture].number));
    }
    const Type result = program.results[0].type == Type::boolean ? Type::uint8 : program.results[0].type;
    const char* working = spelling(working_type(result));
    const std::string name =
        text("lambda_", kernel::fingerprint(text(spelling(result), parameters, statements.code)), "_");
    made.callee = std::make_shared<const Callee>(
        Callee{name,
               text("FUNCTION void ", name, "body(", parameters, ", ", working, "* r0) {\n", statements.code, "}\n",
                    "FUNCTION ", spelling(result), " ", name, "(", parameters, ") { ", working, " r = 0; ", name,
                    "body(", arguments, "&r); return r; }\n"),
               static_cast<int>(program.operands.size()), result});
    return made;
}

}  // namespace culvert::lambda

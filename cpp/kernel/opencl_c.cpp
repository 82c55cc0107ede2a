// What macros cannot do in making CUDA C++ of OpenCL C: __local means one thing on a variable, another on a pointer,
// and a third on a kernel's parameter.
#include <set>

#include "kernel/source.hpp"
#include "kernel/tokens.hpp"

namespace culvert::kernel {
namespace {

using Set = std::set<std::string_view>;

bool is_keyword(std::string_view token, std::string_view word) {
    return token == word || (token.starts_with("__") && token.substr(2) == word);
}

class Rewriter {
public:
    explicit Rewriter(std::string_view source) : tokens_(all_tokens(source)) {}

    std::string run() {
        for (; at_ < tokens_.size(); ++at_) {
            const std::string_view token = tokens_[at_];
            if (is_identifier(token)) {
                rewrite_word(token);
            } else {
                rewrite_mark(token);
            }
        }
        return out_;
    }

private:
    static std::string plain(std::string_view word) {
        static const Set& reserved_in_cpp =
            *new Set{"and",       "catch", "class", "concept",  "delete", "explicit",  "export", "friend",   "mutable",
                     "namespace", "new",   "not",   "operator", "or",     "protected", "public", "requires", "template",
                     "this",      "throw", "try",   "typename", "using",  "virtual",   "xor"};
        if (is_keyword(word, "global") || is_keyword(word, "private")) return "";
        if (word == "restrict") return "__restrict__";
        return text(word, reserved_in_cpp.contains(word) ? "_" : "");
    }

    void rewrite_word(std::string_view word) {
        if (is_keyword(word, "kernel")) {
            out_ += "extern \"C\" __global__";
            in_heading_ = true;
        } else if (is_keyword(word, "constant")) {
            out_ += says_const() ? "" : "const";
        } else if (!is_keyword(word, "local")) {
            out_ += plain(word);
        } else if (in_heading_ && depth_ > 0) {
            rewrite_local_parameter();
        } else if (const std::string_view next = token(next_mark(at_)); depth_ == 0 && next != "*" && next != "(") {
            out_ += "__shared__";
        }
    }

    void rewrite_mark(std::string_view mark) {
        out_ += mark;
        if (mark == "(" || mark == ")") depth_ += mark == "(" ? 1 : -1;
        if (!in_heading_ || (mark != "{" && mark != ";")) return;
        if (mark == "{") out_ += prologue_;
        prologue_.clear();
        in_heading_ = false;
    }

    // The host passes an offset into the block's shared memory, and the kernel's first statement makes the pointer.
    void rewrite_local_parameter() {
        std::string type;
        std::string name;
        bool past_type = false;
        for (; at_ + 1 < tokens_.size() && tokens_[at_ + 1] != "," && tokens_[at_ + 1] != ")"; ++at_) {
            const std::string_view next = tokens_[at_ + 1];
            // A literal may be continued over lines.
            out_ += is_blank(next) ? std::string(next) : std::string(std::ranges::count(next, '\n'), '\n');
            if (is_identifier(next)) type += past_type ? "" : text(name, " ");
            if (is_identifier(next)) name = plain(next);
            if (next == "*") type += past_type ? "" : name;
            past_type |= next == "*" || next == "[";
        }
        out_ += text(local_wrapper, "<", type, "> culvert_at_", name);
        prologue_ += text(" auto* ", name, " = culvert_at_", name, ".pointer();");
    }

    [[nodiscard]] std::string_view token(size_t index) const { return index < tokens_.size() ? tokens_[index] : ""; }

    // The end of the words around a token, forwards or with a step of -1 backwards.
    [[nodiscard]] size_t next_mark(size_t index, size_t step = 1) const {
        while (index < tokens_.size() && (is_identifier(tokens_[index]) || is_blank(tokens_[index]))) index += step;
        return index;
    }

    [[nodiscard]] bool says_const() const {
        const auto at = [&](size_t index) { return tokens_.begin() + static_cast<ptrdiff_t>(index); };
        return std::count(at(next_mark(at_, -1) + 1), at(next_mark(at_)), "const") > 0;
    }

    std::vector<std::string_view> tokens_;
    size_t at_ = 0;
    int depth_ = 0;
    bool in_heading_ = false;  // Of a kernel.
    std::string prologue_;
    std::string out_;
};

}  // namespace

std::string as_cuda(std::string_view opencl_c) { return Rewriter(opencl_c).run(); }

}  // namespace culvert::kernel

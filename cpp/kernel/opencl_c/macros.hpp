#pragma once

#include <map>
#include <optional>
#include <set>

#include "kernel/opencl_c/lexer.hpp"

namespace culvert::kernel::opencl_c {

/// The macros in force, from OpenCL's own on, and their expansion as C99 has it.
class Macros {
public:
    explicit Macros(Texts& texts) : texts_(texts) {}

    /// The tokens are those after `define`.
    void define(std::span<const Token> tokens, const Token& at);
    void undefine(std::string_view name);
    bool has(std::string_view name);

    /// In a condition, `defined` is an operator.
    Tokens expand(std::span<const Token> tokens, bool is_condition = false);

private:
    struct Macro {
        std::optional<std::vector<std::string_view>> parameters;
        bool variadic = false;
        Tokens body;
        bool expanding = false;
    };

    class Input;

    Macro* find(std::string_view name);
    std::vector<Tokens> arguments(Input& input, const Macro& macro, const Token& call);
    Tokens substitute(const Macro& macro, const std::vector<Tokens>& arguments, const Token& call);
    Token made(std::string text, const Token& at);
    Token built_in(Input& input, const Token& name);
    void spend(size_t tokens, const Token& at);

    Texts& texts_;
    std::map<std::string_view, Macro> macros_;
    std::set<std::string_view> settled_;  // Those of OpenCL's own that have been read, or replaced.
    size_t spent_ = 0;
    int64_t counter_ = 0;
    int depth_ = 0;
};

/// The tokens with a space wherever the source had any.
std::string spelled(std::span<const Token> tokens);

}  // namespace culvert::kernel::opencl_c

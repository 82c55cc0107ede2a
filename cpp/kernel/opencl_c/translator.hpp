// One pass over OpenCL C's tokens, in which each rule of the grammar gives its C++. Its functions are in
// declarations.cpp, statements.cpp, expressions.cpp, calls.cpp and translation.cpp.
#pragma once

#include "kernel/opencl_c/translation.hpp"
#include "kernel/opencl_c/types.hpp"

namespace culvert::kernel::opencl_c {

/// An expression, once it is translated.
struct Value {
    std::string code;
    const CType* type;

    /// The factors of a product that a sum may fuse with. Of a swizzle, the first is its vector.
    std::vector<std::string> parts;
    std::vector<int> swizzle;

    /// It lies in a packed struct, so a reference to it would be misaligned.
    bool packed = false;
};

class Translator {
public:
    /// With `outlining`, the bodies of functions are passed over.
    Translator(const Recipe& recipe, bool outlining);

    void run();

    Translation result;

private:
    using Kind = CType::Kind;

    struct Symbol {
        enum class Role : uint8_t { object, type, enumerator };

        Role role;
        const CType* type;
        std::vector<const CType*> overloads;
    };

    struct Scope {
        std::map<std::string, Symbol, std::less<>> symbols;
        std::map<std::string, const CType*, std::less<>> tags;
    };

    struct Attributes {
        std::string alignments;  // In C++, each with a comma before it.
        bool packed = false;
        Extents block{};

        /// In C++, for what has at least the alignment of a type. NVRTC would let `aligned` lower that.
        [[nodiscard]] std::string layout(const CType* at_least) const;
    };

    struct Specifiers {
        const CType* type = nullptr;
        std::string_view storage;
        bool kernel = false;
        Attributes attributes;
    };

    // translation.cpp
    [[nodiscard]] const Token& peek(size_t ahead = 0) const;
    [[nodiscard]] bool at(std::string_view word, size_t ahead = 0) const { return peek(ahead).text == word; }
    const Token& take();
    bool accept(std::string_view word);
    void expect(std::string_view word);
    std::string_view identifier();
    std::span<const Token> bracketed();
    [[noreturn]] void unsupported(std::string_view what) const;
    std::string line_marker(bool always);
    std::string pragma();
    const CType* keep(CType type);
    const CType* number(int lanes, bool integer);
    [[nodiscard]] const Symbol* find(std::string_view name) const;
    std::string entry_point(const Named& kernel);

    // declarations.cpp
    [[nodiscard]] bool at_type(size_t ahead = 0) const;
    void attributes(Attributes& into);
    bool qualifier(CType& into);
    const CType* qualified(const CType& type, const CType& qualifiers);
    Specifiers specifiers();
    const CType* tagged_type();
    void record_body(const CType& type, Attributes own);
    void enumeration_body(const CType& type);
    Named declarator(const CType* type, Attributes& into);
    const CType* suffixes(const CType* type);
    std::vector<Named> parameters();
    const CType* type_name();
    std::string declaration();
    std::string function(const Named& declared, const Specifiers& given);
    std::string variable(const Named& declared, const Specifiers& given);
    std::string braced(const CType* type, bool has_vectors);

    // statements.cpp
    std::string block();
    std::string statement();
    std::string bare_statement();
    std::string inner_statement();
    std::string condition();
    std::string if_statement();
    std::string for_statement(const std::string& pragmas);

    // expressions.cpp
    Value expression();
    Value assignment();
    Value assign(const Value& target, std::string_view mark, const Value& source, bool repeatable);
    Value conditional();
    Value choose(const Value& condition, const Value& yes, const Value& no);
    Value binary(int least);
    Value combine(Value left, std::string_view mark, const Value& right);
    Value unary();
    Value prefixed(std::string_view mark, const Value& operand);
    Value measure(std::string_view word);
    Value cast();
    Value vector_literal(const CType& type, const std::vector<Value>& parts, const char* single);
    Value postfix(Value value);
    Value member(Value whole, std::string_view name);
    Value swizzle(const Value& vector, std::string_view name);
    Value primary();
    Value number_literal(std::string_view spelling);
    static std::string converted(const Value& value, const CType& to);

    // calls.cpp
    std::vector<Value> arguments();
    Value call(std::string_view name);
    Value call_declared(std::string_view name, const Symbol& symbol, const std::vector<Value>& given);
    Value call_built_in(std::string_view name, const std::vector<Value>& given);

    const bool outlining_;
    const bool single_precision_constants_;
    bool contracts_ = true;
    bool may_pack_ = false;  // There has been a #pragma pack.
    Texts texts_;
    Tokens tokens_;
    size_t next_ = 0;
    int depth_ = 0;
    Token marked_;  // The place that the last line marker gave.

    std::deque<CType> types_;
    std::deque<Record> records_;
    std::map<std::pair<int, bool>, const CType*> numbers_;
    const CType* unknown_;
    std::vector<Scope> scopes_;
    std::map<std::string, Attributes> kernel_attributes_;
    const CType* returned_;

    /// Structs and enumerations, which are defined before the statement that holds them, as C's scopes have it.
    std::string hoisted_;

    /// Counts calls and stores, so that an expression with none is known to be safe to write twice.
    size_t effects_ = 0;
};

/// The texts with commas between them.
std::string listed(const std::vector<std::string>& texts);

}  // namespace culvert::kernel::opencl_c

// Statements. Each carries the number of its line in the user's file.
#include "kernel/opencl_c/translator.hpp"
#include "kernel/tokens.hpp"

namespace culvert::kernel::opencl_c {

std::string Translator::block() {
    const bool contracted = contracts_;
    std::string out = "{";
    expect("{");
    scopes_.emplace_back();
    while (!accept("}")) out += statement();
    scopes_.pop_back();
    contracts_ = contracted;
    return out + "}";
}

std::string Translator::statement() {
    const Deeper deeper(depth_, peek());
    std::string outer = std::exchange(hoisted_, "");
    std::string labels;
    bool labelled = false;
    for (;; labelled = true) {
        labels += line_marker(true);
        if (accept("case")) {
            // C converts the label to the type of what is tested.
            labels += text("case decltype(__tested)(", conditional().code, ")");
            if (at("...")) unsupported("a range of cases");
        } else if (is_identifier(peek().text) && at(":", 1)) {
            labels += safe_name(take().text);
        } else {
            break;
        }
        expect(":");
        labels += ":;";
    }
    const std::string code = labelled && at("}") ? "" : bare_statement();
    return std::exchange(hoisted_, std::move(outer)) + labels + code;
}

// A label or a declaration may have become several statements.
std::string Translator::inner_statement() { return text("{", statement(), "}"); }

std::string Translator::condition() {
    expect("(");
    const Value tested = expression();
    if (tested.type->is_vector()) reject(peek(), "a statement cannot test a vector; use any or all");
    expect(")");
    return text("(", tested.code, ")");
}

std::string Translator::bare_statement() {
    const size_t start = next_;
    std::string pragmas;
    while (peek().text.starts_with("#pragma")) pragmas += pragma();
    if (at("for")) return for_statement(pragmas);
    if (next_ > start) return at("}") ? pragmas : pragmas + statement();
    if (at("{")) return block();
    if (at("if")) return if_statement();
    if (at("__attribute__")) {
        // It is a declaration's, unless it is a hint for a loop or stands alone.
        Attributes ignored;
        attributes(ignored);
        if (!at_type()) return bare_statement();
        next_ = start;
    }
    if (at_type() || at("_Static_assert")) return declaration();
    if (at("while") || at("switch")) {
        const bool loops = take().text == "while";
        const std::string tested = condition();
        return (loops ? "while " + tested : text("switch (auto __tested = +", tested, "; __tested)")) +
               inner_statement();
    }
    std::string out;
    if (accept("do")) {
        out = "do " + inner_statement();
        expect("while");
        out += " while " + condition();
    } else if (accept("return")) {
        out = "return " + (at(";") ? "" : converted(expression(), *returned_));
    } else if (accept("goto")) {
        out = "goto " + safe_name(identifier());
    } else if (at("break") || at("continue")) {
        out = take().text;
    } else if (at("asm") || at("__asm") || at("__asm__")) {
        unsupported("assembly code");
    } else if (is_identifier(peek().text) && is_identifier(peek(1).text) && find(peek().text) == nullptr &&
               !at("sizeof")) {
        reject(peek(), "there is no type ", Quoted{peek().text});
    } else if (!at(";")) {
        // With no brackets, C++ could take it for a declaration.
        out = text("(", expression().code, ")");
    }
    expect(";");
    return out + ";";
}

// A chain of else if does not count as nesting.
std::string Translator::if_statement() {
    std::string out;
    while (accept("if")) {
        out += "if " + condition();
        out += inner_statement();
        if (!accept("else")) return out;
        out += " else ";
    }
    return out + inner_statement();
}

// The first clause may become several declarations, so it goes before the loop. A pragma must stay with the loop.
std::string Translator::for_statement(const std::string& pragmas) {
    expect("for");
    expect("(");
    scopes_.emplace_back();
    std::string out = "{" + statement();
    out += pragmas + line_marker(true) + "for (; ";
    if (!at(";")) out += text("(", expression().code, ")");
    expect(";");
    out += "; ";
    if (!at(")")) out += expression().code;
    expect(")");
    out += ")" + inner_statement() + "}";
    scopes_.pop_back();
    return out;
}

}  // namespace culvert::kernel::opencl_c

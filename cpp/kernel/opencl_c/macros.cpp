#include "kernel/opencl_c/macros.hpp"

#include <algorithm>

#include "base/embedded.hpp"
#include "kernel/tokens.hpp"

namespace culvert::kernel::opencl_c {
namespace {

// A few lines of macros can double a source again and again.
constexpr size_t most_expanded_tokens = 1 << 22;

bool is_built_in(std::string_view name) {
    return name == "__LINE__" || name == "__FILE__" || name == "__COUNTER__" || name == "_Pragma";
}

// What follows #define in each line of predefined.cl, by the macro's name.
const std::map<std::string_view, std::string_view>& predefined() {
    static const auto& definitions = *new auto([] {
        std::map<std::string_view, std::string_view> found;
        constexpr std::string_view directive = "\n#define ";
        std::string_view rest = embedded_text("kernel/opencl_c/predefined.cl");
        while (rest.find(directive) != std::string_view::npos) {
            rest.remove_prefix(rest.find(directive) + directive.size());
            found.emplace(rest.substr(0, token_length(rest)), rest.substr(0, rest.find('\n')));
        }
        return found;
    }());
    return definitions;
}

std::string as_string_literal(std::string_view content) {
    std::string out = "\"";
    for (const char letter : content) {
        if (letter == '"' || letter == '\\') out += '\\';
        out += letter;
    }
    return out + '"';
}

}  // namespace

// Expansions lie on top of the tokens that follow them. A macro is in use until all of its own have been passed.
class Macros::Input {
public:
    Input(Macros& owner, std::span<const Token> tokens) : owner_(owner), rest_(tokens.rbegin(), tokens.rend()) {}

    void push(Macro& macro, const Tokens& tokens) {
        macro.expanding = true;
        open_.emplace_back(&macro, rest_.size());
        rest_.insert(rest_.end(), tokens.rbegin(), tokens.rend());
    }

    [[nodiscard]] std::string_view next() const { return rest_.empty() ? "" : rest_.back().text; }

    Token take() {
        for (; !open_.empty() && open_.back().second >= rest_.size(); open_.pop_back())
            open_.back().first->expanding = false;
        if (rest_.empty()) return {};
        Token token = rest_.back();
        rest_.pop_back();
        const Macro* macro = owner_.find(token.text);
        token.inert |= macro != nullptr && macro->expanding;
        return token;
    }

    /// The one token that an operator takes, in brackets or not.
    std::string_view operand(const Token& name) {
        const std::string_view first = take().text;
        if (first != "(") return first;
        const std::string_view inner = take().text;
        if (take().text != ")") reject(name, "expected \")\" after the operand of ", name.text);
        return inner;
    }

private:
    Macros& owner_;
    Tokens rest_;
    std::vector<std::pair<Macro*, size_t>> open_;
};

std::string spelled(std::span<const Token> tokens) {
    std::string out;
    for (const Token& token : tokens) out.append(token.spaced && !out.empty() ? " " : "").append(token.text);
    return out;
}

// OpenCL's own are read on first use, since reading all of them takes longer than translating most programs.
Macros::Macro* Macros::find(std::string_view name) {
    if (!is_identifier(name)) return nullptr;
    if (const auto own = predefined().find(name); own != predefined().end() && !settled_.contains(name))
        define(lex(own->second, texts_.emplace_back(), texts_), {});
    const auto found = macros_.find(name);
    return found != macros_.end() ? &found->second : nullptr;
}

bool Macros::has(std::string_view name) { return find(name) != nullptr || is_built_in(name); }

void Macros::undefine(std::string_view name) {
    settled_.insert(name);
    macros_.erase(name);
}

void Macros::define(std::span<const Token> tokens, const Token& at) {
    if (tokens.empty() || !is_identifier(tokens[0].text)) reject(at, "expected the name of a macro");
    const auto word = [&](size_t index) { return index < tokens.size() ? tokens[index].text : ""; };
    Macro macro;
    size_t next = 1;
    if (word(1) == "(" && !tokens[1].spaced) {
        auto& names = macro.parameters.emplace();
        for (next = 2; word(next) != ")"; ++next) {
            if (macro.variadic || (!names.empty() && word(next++) != ",") ||
                (!is_identifier(word(next)) && word(next) != "..."))
                reject(at, "the parameters of the macro ", word(0), " are malformed");
            names.push_back(word(next) == "..." ? "__VA_ARGS__" : word(next));
            if (word(next) != "..." && word(next + 1) == "...") ++next;
            macro.variadic = word(next) == "...";
        }
        ++next;
    }
    macro.body.assign(tokens.begin() + static_cast<ptrdiff_t>(next), tokens.end());
    if (word(next) == "##" || word(tokens.size() - 1) == "##") reject(at, "a macro cannot start or end with ##");
    settled_.insert(word(0));
    macros_[word(0)] = std::move(macro);
}

void Macros::spend(size_t tokens, const Token& at) {
    spent_ += tokens + 1;
    if (spent_ > most_expanded_tokens) reject(at, "macros expand past the limit of ", most_expanded_tokens, " tokens");
}

Token Macros::made(std::string text, const Token& at) {
    spend(text.size() / 8, at);
    return {texts_.emplace_back(std::move(text)), at.file, at.line, at.spaced};
}

Token Macros::built_in(Input& input, const Token& name) {
    if (name.text == "__LINE__") return made(text(name.line), name);
    if (name.text == "__COUNTER__") return made(text(counter_++), name);
    if (name.text == "__FILE__") return made(as_string_literal(*name.file), name);
    const std::string_view literal = input.operand(name);
    if (literal.size() < 2 || literal[0] != '"') reject(name, "_Pragma takes a string");
    return made("#pragma " + spelled(expand(lex(literal.substr(1, literal.size() - 2), *name.file, texts_))), name);
}

std::vector<Tokens> Macros::arguments(Input& input, const Macro& macro, const Token& call) {
    const size_t wanted = macro.parameters ? macro.parameters->size() : 0;
    std::vector<Tokens> list(1);
    input.take();
    for (int depth = 0;;) {
        const Token token = input.take();
        if (token.text.empty()) reject(call, "the arguments of the macro ", call.text, " do not end");
        if (depth == 0 && token.text == ")") break;
        depth += token.text == "(" ? 1 : token.text == ")" ? -1 : 0;
        spend(0, call);
        if (depth == 0 && token.text == "," && (!macro.variadic || list.size() != wanted)) {
            list.emplace_back();
        } else {
            list.back().push_back(token);
        }
    }
    if (wanted == 0 && list.size() == 1 && list[0].empty()) return {};
    if (macro.variadic && list.size() + 1 == wanted) list.emplace_back();
    if (list.size() != wanted)
        reject(call, "the macro ", call.text, " takes ", wanted, " arguments, not ", list.size());
    return list;
}

Tokens Macros::substitute(const Macro& macro, const std::vector<Tokens>& arguments, const Token& call) {
    const Tokens& body = macro.body;
    const auto word = [&](size_t index) { return index < body.size() ? body[index].text : ""; };
    const auto argument_at = [&](size_t index) -> size_t {
        return macro.parameters ? std::ranges::find(*macro.parameters, word(index)) - macro.parameters->begin() : 0;
    };
    std::map<size_t, Tokens> expanded;
    Tokens out;
    bool left_is_empty = false;
    for (size_t i = 0; i < body.size(); ++i) {
        const bool pasted = word(i) == "##";
        i += pasted ? 1 : 0;
        Token own{word(i), call.file, call.line, i == 0 ? call.spaced : body[i].spaced};
        std::span<const Token> piece(&own, 1);
        if (word(i) == "#" && argument_at(i + 1) < arguments.size()) {
            own = made(as_string_literal(spelled(arguments[argument_at(++i)])), own);
        } else if (const size_t index = argument_at(i); index < arguments.size()) {
            const bool raw = pasted || word(i + 1) == "##";
            if (!raw && !expanded.contains(index)) expanded[index] = expand(arguments[index]);
            piece = raw ? arguments[index] : expanded[index];
        }
        spend(piece.size(), call);
        const bool piece_is_empty = piece.empty();
        if (pasted && macro.variadic && word(i - 2) == "," && argument_at(i) + 1 == arguments.size()) {
            // GNU's comma goes where no arguments follow it.
            if (piece.empty() && !out.empty()) out.pop_back();
        } else if (pasted && !left_is_empty && !piece.empty() && !out.empty()) {
            out.back() = made(text(out.back().text, piece[0].text), out.back());
            if (out.back().text.starts_with("/*") || lex(out.back().text, *call.file, texts_).size() != 1)
                reject(call, "## makes ", Quoted{out.back().text}, ", which is no token");
            piece = piece.subspan(1);
        }
        const size_t first = out.size();
        out.insert(out.end(), piece.begin(), piece.end());
        if (!piece.empty() && !pasted) out[first].spaced = own.spaced;
        left_is_empty = piece_is_empty && (!pasted || left_is_empty);
    }
    return out;
}

Tokens Macros::expand(std::span<const Token> tokens, bool is_condition) {
    if (tokens.empty()) return {};
    const Deeper deeper(depth_, tokens.front());
    Input input(*this, tokens);
    Tokens out;
    for (Token token = input.take(); !token.text.empty(); token = input.take()) {
        Macro* macro = token.inert ? nullptr : find(token.text);
        if (is_condition && token.text == "defined") {
            token.text = has(input.operand(token)) ? "1" : "0";
            out.push_back(token);
        } else if (macro == nullptr || (macro->parameters && input.next() != "(")) {
            out.push_back(is_built_in(token.text) ? built_in(input, token) : token);
        } else {
            const auto given = macro->parameters ? arguments(input, *macro, token) : std::vector<Tokens>();
            input.push(*macro, substitute(*macro, given, token));
        }
    }
    return out;
}

}  // namespace culvert::kernel::opencl_c

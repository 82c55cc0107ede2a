// The translator's tokens and scopes, and the entry point that it makes for each kernel.
#include <charconv>
#include <ranges>
#include <set>

#include "kernel/opencl_c/preprocessor.hpp"
#include "kernel/opencl_c/translator.hpp"
#include "kernel/source.hpp"
#include "kernel/tokens.hpp"

namespace culvert::kernel::opencl_c {
namespace {

// Variables with these names carry facts in a binary, whatever becomes of it.
constexpr std::string_view origin_mark = "culvert_from_opencl_c";
std::string block_mark(std::string_view symbol) { return text("culvert_block_", symbol.size(), symbol, "_"); }

// NVRTC declares these with C's linkage, and OpenCL leaves their names free.
std::string symbol_for(const std::string& name) {
    static const auto& cudas = *new std::set<std::string_view>{
        "clock",      "erfcinv", "erfcx",  "erfinv", "free",   "j0",        "j1",   "jn",     "labs",   "lrint",
        "lround",     "main",    "malloc", "memcpy", "memset", "nearbyint", "norm", "norm3d", "norm4d", "normcdf",
        "normcdfinv", "rcbrt",   "rhypot", "rnorm",  "scalbn", "y0",        "y1",   "yn"};
    const std::string_view stem = std::string_view(name).substr(0, name.size() - (name.ends_with('f') ? 1 : 0));
    return cudas.contains(name) || cudas.contains(stem) ? name + "_kernel" : safe_name(name);
}

// Each named type is visited once, since only which types there are matters.
void list_members(const CType& type, std::string path, std::set<std::string>& seen, std::vector<Member>& members,
                  int depth) {
    for (const CType* part = &type; part->kind == CType::Kind::array; part = part->target) path += "[0]";
    const CType& inner = type.element();
    if (!seen.insert(inner.name).second) return;
    if (inner.kind != CType::Kind::record || depth == deepest_nesting)
        return members.push_back(
            {path + (inner.is_vector() ? ".x" : ""), inner.is_address() ? "ulong" : inner.source_name});
    for (const Named& member : inner.record->members)
        list_members(*member.type, member.name.empty() ? path : text(path, ".", member.name), seen, members, depth + 1);
}

KernelParameter describe(const CType& type, std::string& source, const std::string& alias) {
    if (type.kind != CType::Kind::pointer) return {.type = type.source_name};
    const CType& target = *type.target;
    const CType& inner = target.element();
    KernelParameter parameter{target.home() == Space::local       ? "local "
                              : target.home() == Space::constant  ? "constant "
                              : target.is_const || inner.is_const ? "const "
                                                                  : "",
                              inner.is_address() ? "ulong" : inner.source_name, true};
    parameter.sizeless = inner.kind == CType::Kind::record ? !inner.record->defined : inner.kind == CType::Kind::none;
    if (!parameter.sizeless && (target.name.starts_with("__") || target.kind == CType::Kind::array)) {
        source += text(" typedef ", spell(target, alias), ";");
        parameter.target = alias;
        std::set<std::string> seen;
        list_members(target, "", seen, parameter.members, 0);
    }
    return parameter;
}

}  // namespace

std::string listed(const std::vector<std::string>& texts) {
    std::string out;
    for (const std::string& item : texts) out.append(&item == texts.data() ? "" : ", ").append(item);
    return out;
}

Translator::Translator(const Recipe& recipe, bool outlining)
    : outlining_(outlining),
      single_precision_constants_(std::ranges::count(recipe.flags, "-cl-single-precision-constant") > 0),
      tokens_(preprocess(recipe, texts_)),
      unknown_(keep({})),
      scopes_(1),
      returned_(unknown_) {
    Token end = tokens_.empty() ? Token{.file = &texts_.emplace_back(recipe.name), .line = 1} : tokens_.back();
    end.text = "";
    tokens_.push_back(end);
}

void Translator::run() {
    std::string& out = result.source;
    out = text("extern \"C\" { __device__ char ", origin_mark, "; }\nnamespace built_in::program {");
    while (!at("")) {
        if (accept(";")) continue;
        const std::string marker = line_marker(true);
        const std::string code = peek().text.starts_with("#pragma") ? pragma() : declaration();
        out.append(std::exchange(hoisted_, "")).append(marker).append(code);
    }
    out += "\n}\n";
}

const Token& Translator::peek(size_t ahead) const { return tokens_[std::min(next_ + ahead, tokens_.size() - 1)]; }

const Token& Translator::take() {
    if (at("")) reject(peek(), "the source ends too soon");
    return tokens_[next_++];
}

bool Translator::accept(std::string_view word) {
    if (!at(word)) return false;
    ++next_;
    return true;
}

void Translator::expect(std::string_view word) {
    if (!accept(word))
        reject(peek(), "expected ", Quoted{word}, ", but found ", at("") ? "the end" : text(Quoted{peek().text}));
}

std::string_view Translator::identifier() {
    if (!is_identifier(peek().text)) reject(peek(), "expected a name, but found ", Quoted{peek().text});
    return take().text;
}

// The tokens between the next bracket and its partner, which are all passed.
std::span<const Token> Translator::bracketed() {
    const std::string_view open = take().text;
    const std::string_view close = open == "(" ? ")" : "}";
    const size_t start = next_;
    for (size_t depth = 1; depth > 0;) {
        const std::string_view word = take().text;
        depth += word == open ? 1 : word == close ? -1 : 0;
    }
    return std::span(tokens_).subspan(start, next_ - 1 - start);
}

void Translator::unsupported(std::string_view what) const {
    reject(peek(), what, " is not supported in OpenCL C on cuda devices");
}

std::string Translator::line_marker(bool always) {
    if (!always && marked_.line == peek().line && marked_.file == peek().file) return "";
    marked_ = peek();
    return "\n" + line_directive(std::max<int64_t>(marked_.line, 1), *marked_.file);
}

// Those of other compilers are ignored, as a driver ignores them.
std::string Translator::pragma() {
    const std::string_view whole = take().text;
    const std::vector<std::string_view> words = significant_tokens(whole);
    const auto word = [&](size_t index) { return index < words.size() ? words[index] : ""; };
    if (word(3) == "FP_CONTRACT") contracts_ = word(4) != "OFF";
    may_pack_ |= word(2) == "pack";
    if (word(2) == "nounroll") return "\n#pragma unroll 1\n";
    if (word(2) == "unroll" && std::ranges::any_of(std::span(words).subspan(3), is_identifier))
        return "\n#pragma unroll\n";
    return word(2) == "unroll" || word(2) == "pack" ? text("\n", whole, "\n") : "";
}

const CType* Translator::keep(CType type) { return &types_.emplace_back(std::move(type)); }

const CType* Translator::number(int lanes, bool integer) {
    const CType*& type = numbers_[{lanes, integer}];
    if (type == nullptr) type = keep({.kind = Kind::number, .lanes = lanes, .integer = integer});
    return type;
}

const Translator::Symbol* Translator::find(std::string_view name) const {
    for (const Scope& scope : std::views::reverse(scopes_)) {
        if (const auto found = scope.symbols.find(name); found != scope.symbols.end()) return &found->second;
    }
    return nullptr;
}

// A kernel is an ordinary function, which other kernels may call. This is what a launch calls.
std::string Translator::entry_point(const Named& kernel) {
    KernelOutline outline{kernel.name, symbol_for(kernel.name)};
    std::vector<std::string> declared;
    std::vector<std::string> passed;
    std::string out;
    for (const Named& parameter : kernel.type->parameters) {
        const CType& type = *parameter.type;
        const bool is_pointer = type.kind == Kind::pointer;
        if (is_pointer && type.target->home() == Space::own)
            reject(peek(), "the parameter ", parameter.name, " of a kernel cannot point to private memory");
        const bool is_local = is_pointer && type.target->home() == Space::local;
        const std::string name = text("__given_", passed.size());
        declared.push_back(is_local ? "size_t " + name : spell(type, name));
        passed.push_back(is_local ? text("cl::assigned(cl::local_memory(", name, "))") : name);
        outline.parameters.push_back(describe(type, out, text("__target_", result.kernels.size(), "_", passed.size())));
    }
    const auto [x, y, z] = kernel_attributes_[kernel.name].block;
    out += " namespace __entries { extern \"C\" { ";
    if (x > 0) out += text("__device__ char ", block_mark(outline.symbol), x, "_", y, "_", z, "; ");
    out += text("__global__ void ", x > 0 ? text("__launch_bounds__(", x * y * z, ") ") : "", outline.symbol, "(",
                listed(declared), ") { program::", safe_name(kernel.name), "(", listed(passed), "); } } }");
    result.kernels.push_back(std::move(outline));
    return out;
}

Translation translate(const Recipe& recipe) {
    Translator translator(recipe, false);
    translator.run();
    return std::move(translator.result);
}

std::vector<KernelOutline> outline(const Recipe& recipe) {
    std::optional<Translator> translator;
    try {
        translator.emplace(recipe, true).run();
    } catch (const Error& error) {
        if (error.status == CULVERT_OUT_OF_MEMORY) throw;
    }
    return translator ? std::move(translator->result.kernels) : std::vector<KernelOutline>();
}

bool is_translated(std::string_view binary) { return binary.find(origin_mark) != std::string_view::npos; }

Extents required_block(std::string_view binary, std::string_view symbol) {
    const std::string mark = block_mark(symbol);
    const size_t start = binary.find(mark);
    if (start == std::string_view::npos) return {};
    Extents block{};
    const char* const end = binary.data() + binary.size();
    const char* next = binary.data() + start + mark.size() - 1;
    for (int64_t& extent : block) next = next < end ? std::from_chars(next + 1, end, extent).ptr : end;
    return block;
}

}  // namespace culvert::kernel::opencl_c

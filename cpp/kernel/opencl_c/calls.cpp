// Calls of the source's own functions, and of OpenCL's. The prelude has each of those that has one name for all types.
#include "kernel/opencl_c/translator.hpp"
#include "kernel/tokens.hpp"

namespace culvert::kernel::opencl_c {
namespace {

bool remove_prefix(std::string_view& name, std::string_view prefix) {
    if (!name.starts_with(prefix)) return false;
    name.remove_prefix(prefix.size());
    return true;
}

bool remove_suffix(std::string_view& name, std::string_view suffix) {
    if (!name.ends_with(suffix)) return false;
    name.remove_suffix(suffix.size());
    return true;
}

std::string remove_rounding(std::string_view& name) {
    for (const char* mode : {"rte", "rtz", "rtp", "rtn"}) {
        if (remove_suffix(name, text("_", mode))) return text("cl::Rounding::", mode);
    }
    return "cl::Rounding::usual";
}

struct Form {
    std::string callee;
    int lanes;  // Of its result.
    bool integer = false;
};

// The template behind a function whose name holds a type, a count or a rounding mode.
std::optional<Form> form_of(std::string_view name) {
    if (remove_prefix(name, "as_")) {
        const std::optional<CType> type = built_in_type(name);
        if (!type) return std::nullopt;
        return Form{text("cl::reinterpreted<", type->name, ">"), type->lanes, type->integer};
    }
    const std::string rounding = remove_rounding(name);
    if (remove_prefix(name, "convert_")) {
        const char* saturating = remove_suffix(name, "_sat") ? "true" : "false";
        const std::optional<CType> type = built_in_type(name);
        if (!type) return std::nullopt;
        return Form{text("cl::converted<", type->name, ", ", saturating, ", ", rounding, ">"), type->lanes,
                    type->integer};
    }
    const bool loads = remove_prefix(name, "vload");
    if (!loads && !remove_prefix(name, "vstore")) return std::nullopt;
    const bool aligned = remove_prefix(name, "a_half");
    const bool halves = aligned || remove_prefix(name, "_half");
    const int lanes = built_in_type(text("float", name)).value_or(CType{.lanes = 0}).lanes;
    if (lanes == 0 || (lanes == 1 && !halves)) return std::nullopt;
    const int step = aligned && lanes == 3 ? 4 : lanes;
    if (loads)
        return Form{halves ? text("cl::load_halves<", lanes, ", ", step, ">") : text("cl::load<", lanes, ">"), lanes};
    return Form{
        halves ? text("cl::store_halves<", lanes, ", ", step, ", ", rounding, ">") : text("cl::store<", lanes, ">"), 1};
}

bool gives_a_scalar(std::string_view name) {
    remove_prefix(name, "fast_");
    return name == "dot" || name == "length" || name == "distance" || name == "any" || name == "all" ||
           name == "printf";
}

}  // namespace

std::vector<Value> Translator::arguments() {
    std::vector<Value> list;
    expect("(");
    while (!accept(")")) {
        if (!list.empty() && !accept(",")) expect(")");
        list.push_back(assignment());
    }
    return list;
}

Value Translator::call(std::string_view name) {
    const std::vector<Value> given = arguments();
    const Symbol* symbol = find(name);
    if (symbol == nullptr) return call_built_in(name, given);
    if (symbol->overloads.empty()) reject(peek(), name, " is not a function");
    ++effects_;
    return call_declared(name, *symbol, given);
}

// C++ chooses among overloads. It is enough here to find one with the same vectors, for the shape of the result.
Value Translator::call_declared(std::string_view name, const Symbol& symbol, const std::vector<Value>& given) {
    const auto shape = [](const CType* type) {
        const CType& inner = type->is_address() ? *type->target : *type;
        return std::tuple(type->is_address(), inner.lanes, inner.record);
    };
    const auto fitting = std::ranges::find_if(symbol.overloads, [&](const CType* overload) {
        return std::ranges::equal(
            overload->parameters, given, {}, [&](const Named& named) { return shape(named.type); },
            [&](const Value& value) { return shape(value.type); });
    });
    const CType& type = fitting != symbol.overloads.end() ? **fitting : *symbol.type;
    const bool is_overloaded = std::ranges::any_of(symbol.overloads, [&](const CType* overload) {
        return !std::ranges::equal(overload->parameters, type.parameters, [](const Named& a, const Named& b) {
            return a.type->is_address() && b.type->is_address()
                       ? a.type->target->source_name == b.type->target->source_name
                       : a.type->source_name == b.type->source_name;
        });
    });
    std::vector<std::string> codes;
    for (size_t i = 0; i < given.size(); ++i) {
        const bool adapts = i < type.parameters.size() && !(is_overloaded && given[i].type->is_address());
        codes.push_back(adapts ? converted(given[i], *type.parameters[i].type) : given[i].code);
    }
    // The brackets keep the prelude's own templates out of the choice.
    return {text("(", safe_name(name), ")(", listed(codes), ")"), type.target};
}

Value Translator::call_built_in(std::string_view name, const std::vector<Value>& given) {
    std::vector<std::string> codes;
    Form form{safe_name(name), 1, name.starts_with("get_")};
    for (const Value& value : given) {
        codes.push_back(value.code);
        if (!gives_a_scalar(name))
            form.lanes = name.starts_with("shuffle") ? value.type->lanes : std::max(form.lanes, value.type->lanes);
        // Only through a pointer can one store anything.
        if (value.type->is_address()) ++effects_;
    }
    form = form_of(name).value_or(form);
    return {text("(", form.callee, ")(", listed(codes), ")"), number(form.lanes, form.integer)};
}

}  // namespace culvert::kernel::opencl_c

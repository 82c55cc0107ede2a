// What the tests of formulas share.
#pragma once

#include "harness.hpp"

class WithFormulas : public OnDevice {
protected:
    /// Names, with a number or an array for each.
    using Bindings = std::vector<std::pair<std::string, culvert_scalar>>;

    /// Of any type. A long double holds every integer exactly.
    culvert_scalar array(culvert_type type, const Numbers& values) {
        const bool converts = type == CULVERT_FLOAT16 || type == CULVERT_BFLOAT16 || type == CULVERT_BOOL;
        culvert_array placed = place(converts ? CULVERT_FLOAT32 : type, {std::ssize(values)}, values);
        return culvert_on_device(converts ? get(culvert_array_convert, stream, placed, type) : placed);
    }

    /// Calls use(names, arguments, count).
    template <class F>
    static auto with(const Bindings& bindings, F use) {
        std::string names;
        std::vector<culvert_scalar> arguments;
        for (const auto& [name, value] : bindings) {
            names += (names.empty() ? "" : ",") + name;
            arguments.push_back(value);
        }
        return use(names.c_str(), arguments.data(), arguments.size());
    }

    culvert_status queue(const std::string& formula, const Bindings& bindings, culvert_array* result,
                         culvert_type type = CULVERT_ANY_TYPE) {
        return with(bindings, [&](auto... bound) {
            return culvert_kernel_map(stream, formula.c_str(), bound..., Options{{CULVERT_OPTION_TYPE, type}}, result);
        });
    }

    culvert_array map(const std::string& formula, const Bindings& bindings, culvert_type type = CULVERT_ANY_TYPE) {
        culvert_array result = nullptr;
        ok(queue(formula, bindings, &result, type));
        return result;
    }

    /// The status of the call, or else of the wait after it.
    culvert_status attempt(const std::string& formula, const Bindings& bindings, culvert_type type = CULVERT_ANY_TYPE) {
        culvert_array result = nullptr;
        const culvert_status status = queue(formula, bindings, &result, type);
        return status != CULVERT_OK ? status : culvert_stream_synchronize(stream);
    }

    culvert_scalar total(culvert_reduction reduction, const char* formula, const Bindings& bindings) {
        return with(bindings, [&](auto... bound) {
            return get(culvert_kernel_total, stream, reduction, formula, bound..., nullptr);
        });
    }

    static culvert_type type_of(culvert_array array) {
        return static_cast<culvert_type>(get(culvert_array_integer, array, CULVERT_ARRAY_TYPE));
    }

    Numbers values_of(culvert_array array) {
        const culvert_type type = type_of(array);
        const bool converts = type == CULVERT_FLOAT16 || type == CULVERT_BFLOAT16 || type == CULVERT_BOOL;
        return read(converts ? get(culvert_array_convert, stream, array, CULVERT_FLOAT32) : array);
    }

    /// Whether a formula gives exactly these values, in this type.
    testing::AssertionResult gives(const std::string& formula, const Bindings& bindings, culvert_type type,
                                   const Numbers& expected) {
        culvert_array result = map(formula, bindings);
        const Numbers actual = values_of(result);
        if (type_of(result) == type && actual == expected) return testing::AssertionSuccess();
        auto failure = testing::AssertionFailure() << formula << " gives " << culvert_type_name(type_of(result));
        for (const Number& value : actual) failure << " " << std::to_string(value.real());
        return failure;
    }
};

#include "bad_arguments.hpp"

#include <cfloat>
#include <set>

#include "sound_calls.hpp"

namespace {

constexpr int64_t bit(int n) { return int64_t{1} << n; }

constexpr std::array<int64_t, 4> narrow_extremes{INT32_MIN, -1, 0, INT32_MAX};
// INT32_MAX is left out: it is a grid that a device accepts, and takes minutes over.
constexpr std::array<int64_t, 7> wide_extremes{INT64_MIN, -1, 0, bit(31), bit(32) + 1, bit(62), INT64_MAX};
constexpr std::array<double, 7> real_extremes{NAN, INFINITY, -INFINITY, DBL_MAX, DBL_TRUE_MIN, 0, -1};

template <class List>
void add_numbers(Choices& all, const List& numbers) {
    for (const auto number : numbers) all.push_back(constant(testing::PrintToString(number), number));
}

const std::set<std::string_view>& handle_types() {
    static const auto types = [] {
        std::set<std::string_view> found;
        for (const Function& function : catalogue()) {
            for (const Parameter& parameter : function.parameters) {
                if (parameter.role == Role::handle) found.insert(parameter.type);
            }
        }
        return found;
    }();
    return types;
}

Choices invalid_handles(culvert_device device, std::string_view type, bool any_kind) {
    Choices all{made("an address", [](Scene& scene) { return scene.memory(); })};
    add_numbers(all, std::array<int64_t, 5>{1, -1, 0xdeadbeef, bit(32), INT64_MIN});
    for (const std::string_view other : handle_types()) {
        const Choices objects = objects_of(device, other);
        if (other != type && !any_kind && !objects.empty()) all.push_back(objects.front());
    }
    const Choices own = objects_of(device, type);
    if (own.empty()) return all;
    const auto make = own.back().make;
    for (const int64_t change : {bit(24), bit(31), bit(32), -bit(32)}) {
        all.push_back(made("a handle plus " + std::to_string(change),
                           [=](Scene& scene) { return make(scene).as<int64_t>() + change; }));
    }
    if (type == "culvert_device") return all;
    for (const bool reused : {false, true}) {
        all.push_back(made(reused ? "a closed one whose slot is in use" : "a closed one", [=](Scene& scene) {
            const auto* stale = make(scene).as<culvert_handle>();
            culvert_discard(stale);
            if (reused) make(scene);
            return stale;
        }));
    }
    return all;
}

// Three axes suit a layer, and the CPU has layers only for float32.
Choices empty_arrays() {
    Choices all{array_of(CULVERT_FLOAT64, {0})};
    for (const int64_t vast : {int64_t{INT32_MAX}, bit(50)}) {
        for (const Extents& shape : {Extents{0, vast},
                                     {vast, 0},
                                     {0, 1, vast},
                                     {0, vast, 1},
                                     {vast, 0, 1},
                                     {1, 0, vast},
                                     {vast, 1, 0},
                                     {1, vast, 0},
                                     {vast, 0, 0}})
            all.push_back(array_of(shape.size() == 3 ? CULVERT_FLOAT32 : CULVERT_FLOAT64, shape));
    }
    return all;
}

Choices extreme_scalars() {
    Choices all;
    for (const int64_t kind : {-1, 0, 1, 2, 3, 4, 5, 6, 7, INT32_MAX}) {
        for (const auto& [real, integer] : {std::pair{double{NAN}, INT64_MIN}, {DBL_MAX, INT64_MAX}}) {
            all.push_back(constant("kind " + std::to_string(kind) + " with " + std::to_string(integer),
                                   culvert_scalar{static_cast<int32_t>(kind), real, real, integer, nullptr}));
        }
    }
    return all;
}

Choices extreme_elements(culvert_device device, const Parameter& parameter) {
    static const std::string long_text(100000, 'x');
    Choices all;
    switch (parameter.role) {
        case Role::handle:
            if (parameter.type == "culvert_array") all = empty_arrays();
            if (const Choices own = objects_of(other_than(device), parameter.type); !own.empty()) {
                all.push_back(
                    {"one of another device", [make = own[0].make](Scene& scene) { return make(scene.abroad()); }});
            }
            break;
        case Role::enumeration: add_numbers(all, parameter.values); [[fallthrough]];
        case Role::integer:
            // Nothing can tell a made-up address from a real one.
            if (parameter.name.ends_with("address")) break;
            parameter.size == sizeof(int32_t) ? add_numbers(all, narrow_extremes) : add_numbers(all, wide_extremes);
            if (parameter.passing == Passing::list) add_numbers(all, std::array<int64_t, 1>{INT32_MAX});
            break;
        case Role::length:
            // Each of the first few is a small length once it is cut to 32 bits, or multiplied by 8.
            add_numbers(all, std::array<int64_t, 6>{bit(32) + 1, bit(32) + 8, bit(61) + 1, INT64_MAX, INT64_MIN, -1});
            for (Choice& length : all) length.vast = true;
            add_numbers(all, std::array<int64_t, 4>{2, 3, CULVERT_MAX_RANK, CULVERT_MAX_RANK + 1});
            break;
        case Role::real: add_numbers(all, real_extremes); break;
        case Role::scalar: all = extreme_scalars(); break;
        case Role::text:
            all = {constant("an empty text", ""), constant("no UTF-8", "\xff%n"),
                   constant("a long text", long_text.c_str())};
            break;
        default: break;
    }
    all.push_back(constant("null", Value()));
    return all;
}

}  // namespace

Choices invalid_handles(culvert_device device, const Parameter& parameter) {
    const bool is_scalar = parameter.role == Role::scalar;
    if (parameter.passing == Passing::output || (parameter.role > Role::any_handle && !is_scalar)) return {};
    Choices all = invalid_handles(device, parameter.role == Role::handle ? parameter.type : "culvert_array",
                                  parameter.role == Role::any_handle);
    for (Choice& choice : all) {
        if (is_scalar) {
            choice = made(choice.label, [make = choice.make](Scene& scene) {
                return culvert_on_device(make(scene).as<culvert_array>());
            });
        }
        choice = passed_as(parameter, choice);
    }
    return all;
}

Choices extremes(culvert_device device, const Parameter& parameter) {
    Choices all = parameter.passing == Passing::output ? Choices() : extreme_elements(device, parameter);
    for (Choice& choice : all) choice = passed_as(parameter, choice);
    if (parameter.passing != Passing::value) all.push_back(constant("null", nullptr));
    return all;
}

Choices extreme_options() {
    Choices all;
    const auto add = [&](int64_t key, auto set, auto value) {
        all.push_back(made("option " + std::to_string(key) + " of " + std::to_string(value), [=](Scene& scene) {
            culvert_options options = scene.own(get(culvert_options_create));
            ok(set(options, key, value));
            return options;
        }));
    };
    for (const int64_t key : option_keys()) {
        for (const int64_t value : {INT64_MIN, int64_t{INT32_MAX}, INT64_MAX})
            add(key, culvert_options_set_integer, value);
        add(key, culvert_options_set_real, NAN);
    }
    return all;
}

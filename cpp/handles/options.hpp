#pragma once

#include <culvert/options.h>

#include <algorithm>
#include <initializer_list>
#include <map>
#include <mutex>
#include <variant>

#include "base/enumeration.hpp"
#include "handles/object.hpp"
#include "view/view.hpp"

namespace culvert {

/// The options of one call.
class Options {
public:
    using Texts = std::vector<std::string>;

    /// An object that may be closed by the time that it is read.
    struct Named {
        Handle handle;
    };

    using Value = std::variant<int64_t, double, Shape, Texts, Named>;

    void set(culvert_option key, const Value& value) { values_[key] = value; }

    void add(culvert_option key, std::string text) {
        Value& value = values_[key];
        if (!std::holds_alternative<Texts>(value)) value = Texts();
        std::get<Texts>(value).push_back(std::move(text));
    }

    [[nodiscard]] bool has(culvert_option key) const { return values_.contains(key); }

    /// Refuses any other key, so that no option is ever silently ignored.
    void allow(std::initializer_list<culvert_option> keys) const {
        for (const auto& entry : values_) {
            require(std::ranges::count(keys, entry.first) > 0, "this operation has no option ", entry.first);
        }
    }

    /// An integer option's value, which must lie from 0 to `highest`.
    [[nodiscard]] int64_t get(culvert_option key, const char* name, int64_t highest, int64_t otherwise = 0) const {
        return within(key, name, 0, highest, otherwise);
    }

    [[nodiscard]] int64_t within(culvert_option key, const char* name, int64_t lowest, int64_t highest,
                                 int64_t otherwise) const {
        const auto found = values_.find(key);
        if (found == values_.end()) return otherwise;
        const auto* value = std::get_if<int64_t>(&found->second);
        require(value != nullptr, "the ", name, " option must be one integer");
        require(*value >= lowest && *value <= highest, "the ", name, " option is ", *value, "; it must be from ",
                lowest, " to ", highest);
        return *value;
    }

    /// An option that names one of some choices.
    [[nodiscard]] int32_t choice(culvert_option key, const char* name, Enumeration choices,
                                 int32_t otherwise = 0) const {
        const int64_t value = within(key, name, INT64_MIN, INT64_MAX, otherwise);
        require(choices.has(value) || !has(key), "the ", name, " option is ", value, "; it must be ", choices);
        return static_cast<int32_t>(value);
    }

    [[nodiscard]] bool flag(culvert_option key, const char* name, bool otherwise = false) const {
        return get(key, name, 1, otherwise ? 1 : 0) != 0;
    }

    [[nodiscard]] double any_real(culvert_option key, const char* name, double otherwise) const {
        const auto found = values_.find(key);
        if (found == values_.end()) return otherwise;
        const auto* whole = std::get_if<int64_t>(&found->second);
        require(whole != nullptr || std::holds_alternative<double>(found->second), "the ", name,
                " option must be one number");
        return whole != nullptr ? static_cast<double>(*whole) : std::get<double>(found->second);
    }

    /// A real option's value, which must be finite.
    [[nodiscard]] double signed_real(culvert_option key, const char* name, double otherwise) const {
        const double value = any_real(key, name, otherwise);
        require(is_finite(value), "the ", name, " option is ", value, "; it must be finite");
        return value;
    }

    /// The same, for one that cannot be negative.
    [[nodiscard]] double real(culvert_option key, const char* name, double otherwise) const {
        const double value = signed_real(key, name, otherwise);
        require(value >= 0, "the ", name, " option is ", value, "; it cannot be negative");
        return value;
    }

    [[nodiscard]] Shape integers(culvert_option key, const char* name, const Shape& otherwise) const {
        const auto found = values_.find(key);
        if (found == values_.end()) return otherwise;
        const auto* list = std::get_if<Shape>(&found->second);
        return list != nullptr ? *list : Shape{within(key, name, INT64_MIN, INT64_MAX, 0)};
    }

    [[nodiscard]] Texts texts(culvert_option key, const char* name) const {
        const auto found = values_.find(key);
        if (found == values_.end()) return {};
        require(std::holds_alternative<Texts>(found->second), "the ", name, " option must be a list of texts");
        return std::get<Texts>(found->second);
    }

    /// Zero if it is not set.
    [[nodiscard]] Handle array(culvert_option key, const char* name) const {
        const auto found = values_.find(key);
        if (found == values_.end()) return 0;
        require(std::holds_alternative<Named>(found->second), "the ", name, " option must be an array");
        return std::get<Named>(found->second).handle;
    }

    [[nodiscard]] std::vector<Handle> arrays() const {
        std::vector<Handle> all;
        for (const auto& entry : values_) {
            if (const auto* named = std::get_if<Named>(&entry.second)) all.push_back(named->handle);
        }
        return all;
    }

private:
    std::map<culvert_option, Value> values_;
};

/// Options behind a handle, which one thread may set while another reads.
class SharedOptions final : public Object {
public:
    static constexpr culvert_kind object_kind = CULVERT_KIND_OPTIONS;

    SharedOptions() : Object(object_kind) {}

    [[nodiscard]] std::string describe() const override { return "options"; }

    void set(culvert_option key, const Options::Value& value) {
        const std::scoped_lock lock(mutex_);
        options_.set(key, value);
    }

    void add(culvert_option key, std::string text) {
        const std::scoped_lock lock(mutex_);
        options_.add(key, std::move(text));
    }

    [[nodiscard]] Options snapshot() const {
        const std::scoped_lock lock(mutex_);
        return options_;
    }

private:
    mutable std::mutex mutex_;
    Options options_;
};

}  // namespace culvert

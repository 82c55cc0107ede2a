#pragma once

#include <culvert/options.h>

#include <algorithm>
#include <initializer_list>
#include <map>
#include <mutex>

#include "core/error.hpp"
#include "core/object.hpp"

namespace culvert {

/// The options of one call.
class Options {
public:
    void set(culvert_option key, int64_t value) { values_[key] = value; }

    /// Refuses any other key, so that no option is ever silently ignored.
    void allow(std::initializer_list<culvert_option> keys) const {
        for (const auto& entry : values_) {
            require(std::ranges::count(keys, entry.first) > 0, "this operation has no option ", entry.first);
        }
    }

    /// An option's value, which must lie from 0 to `highest`.
    [[nodiscard]] int64_t get(culvert_option key, const char* name, int64_t highest, int64_t otherwise = 0) const {
        const auto found = values_.find(key);
        if (found == values_.end()) return otherwise;
        require(found->second >= 0 && found->second <= highest, "the ", name, " option is ", found->second,
                "; it must be from 0 to ", highest);
        return found->second;
    }

private:
    std::map<culvert_option, int64_t> values_;
};

/// Options behind a handle, which one thread may set while another reads.
class SharedOptions final : public Object {
public:
    static constexpr culvert_kind object_kind = CULVERT_KIND_OPTIONS;

    SharedOptions() : Object(object_kind) {}

    [[nodiscard]] std::string describe() const override { return "options"; }

    void set(culvert_option key, int64_t value) {
        const std::scoped_lock lock(mutex_);
        options_.set(key, value);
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

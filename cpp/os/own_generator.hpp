#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>

namespace culvert {

/// For a library that reseeds rand(), once its calls are sent to `seed` and `draw`. While one of these lives, its
/// thread has a generator of its own in place of the program's.
class OwnGenerator {
public:
    OwnGenerator() {
        initstate_r(1, words_.data(), words_.size(), &state_);
        current = &state_;
    }
    OwnGenerator(const OwnGenerator&) = delete;
    OwnGenerator& operator=(const OwnGenerator&) = delete;
    ~OwnGenerator() { current = nullptr; }

    static void seed(unsigned value) { current != nullptr ? void(srandom_r(value, current)) : srandom(value); }

    static int draw() {
        if (current == nullptr) return static_cast<int>(random());
        int32_t value = 0;
        random_r(current, &value);
        return value;
    }

private:
    static inline thread_local random_data* current = nullptr;

    alignas(int32_t) std::array<char, 128> words_{};
    random_data state_{};
};

}  // namespace culvert

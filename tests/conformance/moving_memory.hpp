// Host memory as a garbage collector keeps it: at another address after each pin, with rubbish left at the last.
#pragma once

#include <numeric>

#include "harness.hpp"

class MovingMemory {
public:
    /// Copies 130 MiB and a little to a device and back.
    static void expect_round_trip(culvert_stream stream) {
        const int64_t count = (130 << 18) + 1001;
        const size_t bytes = 4 * count;
        MovingMemory memory(count);
        std::iota(memory.here_.begin(), memory.here_.end(), 0);
        const std::vector<int32_t> sent = memory.here_;
        culvert_array x = get(culvert_array_create, stream, CULVERT_INT32, &count, 1, nullptr);
        ok(culvert_array_upload_movable(stream, CULVERT_INT32, pin, unpin, &memory, bytes, x));
        EXPECT_EQ(memory.pins_, 3);
        std::ranges::fill(memory.here_, -2);
        ok(culvert_array_download_movable(stream, x, CULVERT_INT32, pin, unpin, &memory, bytes));
        EXPECT_TRUE(memory.here_ == sent);
        EXPECT_EQ(memory.pins_, 6);
        EXPECT_EQ(memory.unpins_, 6);
    }

private:
    explicit MovingMemory(int64_t count) : here_(count), elsewhere_(count, -1) {}

    static void* pin(void* user) {
        auto& memory = *static_cast<MovingMemory*>(user);
        ++memory.pins_;
        return memory.here_.data();
    }

    static void unpin(void* user, void* address) {
        auto& memory = *static_cast<MovingMemory*>(user);
        ++memory.unpins_;
        EXPECT_EQ(address, memory.here_.data());
        memory.elsewhere_ = memory.here_;
        std::ranges::fill(memory.here_, -1);
        memory.here_.swap(memory.elsewhere_);
    }

    std::vector<int32_t> here_;
    std::vector<int32_t> elsewhere_;
    int pins_ = 0;
    int unpins_ = 0;
};

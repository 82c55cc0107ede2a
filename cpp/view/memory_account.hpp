#pragma once

#include <atomic>
#include <memory>

#include "base/error.hpp"

namespace culvert {

/// The memory that was allocated through a context and its scopes, and is not yet freed.
class MemoryAccount {
public:
    /// Counts an allocation in an account and in those above it, for as long as it lives.
    class Claim {
    public:
        Claim() = default;

        /// Refuses one that would pass a limit.
        Claim(std::shared_ptr<MemoryAccount> account, int64_t bytes) : account_(std::move(account)), bytes_(bytes) {
            for (MemoryAccount* each = account_.get(); each != nullptr; each = each->parent_.get()) {
                const int64_t limit = each->limit.load(std::memory_order_relaxed);
                int64_t used = each->used.load(std::memory_order_relaxed);
                do {
                    if (bytes <= limit - used || bytes == 0) continue;
                    withdraw(each);
                    each->refuse(bytes, used, limit);
                } while (!each->used.compare_exchange_weak(used, used + bytes));
            }
        }

        Claim(const Claim&) = delete;
        Claim& operator=(const Claim&) = delete;
        ~Claim() { withdraw(nullptr); }

        void swap(Claim& other) noexcept {
            account_.swap(other.account_);
            std::swap(bytes_, other.bytes_);
        }

        /// If it is a scope's, it is only that scope's parent's from now on.
        void leave(const MemoryAccount& scope) noexcept {
            if (account_.get() != &scope) return;
            account_->used -= bytes_;
            account_ = scope.parent_;
        }

    private:
        void withdraw(const MemoryAccount* end) const noexcept {
            for (MemoryAccount* each = account_.get(); each != end; each = each->parent_.get()) each->used -= bytes_;
        }

        std::shared_ptr<MemoryAccount> account_;
        int64_t bytes_ = 0;
    };

    explicit MemoryAccount(std::shared_ptr<MemoryAccount> parent) : parent_(std::move(parent)) {}

    /// Its own limit, or a lower one above it.
    [[nodiscard]] int64_t least_limit() const {
        return parent_ ? std::min(limit.load(), parent_->least_limit()) : limit.load();
    }

    std::atomic<int64_t> used = 0;
    std::atomic<int64_t> limit = INT64_MAX;
    uint64_t context = 0;  // Its handle.

private:
    // No collection of forgotten objects can make room for what is larger than the limit itself.
    [[noreturn]] void refuse(int64_t bytes, int64_t in_use, int64_t most) const {
        const auto size = [](int64_t count) { return Bytes{static_cast<double>(count)}; };
        Error error(bytes > most ? CULVERT_OVER_BUDGET : CULVERT_OUT_OF_MEMORY,
                    text("cannot allocate ", size(bytes), ": the context has ", size(in_use),
                         " in use, and its memory limit is ", size(most)));
        error.full_context = context;
        throw error;
    }

    std::shared_ptr<MemoryAccount> parent_;
};

}  // namespace culvert

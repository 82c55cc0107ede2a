// A garbage collector sees only its own heap, in which a forgotten array of any size is a few dozen bytes. This says
// when it should run for the sake of the memory that it cannot see.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "handles/pool_account.hpp"

namespace culvert::collector {

/// Counts what a device's pool has in use from now on. It may be repeated.
void count(const PoolAccount& pool);

/// Counts memory that is in no pool, for as long as its holder lives.
void count(std::weak_ptr<const void> holder, int64_t bytes);

/// What a scope has made. Its temporaries look like garbage, but a collection for their sake would gain nothing over
/// its close. So once one has closed, that much growth is no reason to collect.
class Scoped {
public:
    Scoped();
    Scoped(const Scoped&) = delete;
    Scoped& operator=(const Scoped&) = delete;
    ~Scoped();

    void count(int64_t bytes);

private:
    int64_t objects_before_;
    std::atomic<int64_t> bytes_ = 0;
    std::atomic<int64_t> objects_ = 0;
};

bool is_due();

/// A collection has ended, and has closed what it found. The more its heap holds, the more it costs.
void note_done(int64_t heap_bytes);

}  // namespace culvert::collector

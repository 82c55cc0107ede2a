#include "backends/cuda/device/staging.hpp"

#include <cstring>
#include <optional>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "backends/cuda/toolkit/relaxed.hpp"
#include "threads/budget.hpp"
#include "threads/parallel.hpp"

namespace culvert::cuda {

// What one pinned buffer holds of a copy.
struct Chunk {
    int64_t offset;
    int64_t bytes;
    int64_t copied = 0;  // To or from the host's memory.
};

namespace {

constexpr int64_t largest_chunk = int64_t{2} << 20;
constexpr int64_t smallest_chunk = int64_t{256} << 10;
constexpr int64_t bytes_per_thread = int64_t{1} << 20;
constexpr int most_threads = 12;
constexpr int most_lanes = 24;

// A download that several threads share is written past the cache. Otherwise its lines would lie in other cores, from
// which they are slow to fetch, for the caller and for the next download alike.
constexpr int64_t smallest_uncached_download = 2 * bytes_per_thread;

// Uploads stage with this, because the device reads lines that a core holds at half the speed. memcpy passes the cache
// by only for sizes far above a chunk's.
void copy_past_cache(std::byte* target, const std::byte* source, int64_t bytes) {
    int64_t done = 0;
#ifdef __SSE2__
    if (bytes >= int64_t{16} << 10) {
        constexpr int64_t line = 64;
        done = static_cast<int64_t>(-reinterpret_cast<uintptr_t>(target) % line);
        std::memcpy(target, source, done);
        for (; done + line <= bytes; done += line) {
            const auto* from = reinterpret_cast<const __m128i*>(source + done);
            auto* to = reinterpret_cast<__m128i*>(target + done);
            for (int i = 0; i < 4; ++i) _mm_stream_si128(to + i, _mm_loadu_si128(from + i));
        }
        _mm_sfence();
    }
#endif
    std::memcpy(target + done, source + done, bytes - done);
}

// Deals out the chunks of a copy.
class Chunks {
public:
    // Each thread gets the same number, so that none is left alone with a last one.
    Chunks(int64_t bytes, int64_t threads) : bytes_(bytes) {
        const int64_t rounds = std::max<int64_t>(divide_up(bytes, threads * largest_chunk), 2);
        chunk_ = std::max(divide_up(bytes, threads * rounds * 4096) * 4096, smallest_chunk);
    }

    std::optional<Chunk> next() {
        const int64_t offset = next_.fetch_add(chunk_, std::memory_order_relaxed);
        if (offset >= bytes_) return std::nullopt;
        return Chunk{offset, std::min(chunk_, bytes_ - offset)};
    }

private:
    int64_t bytes_;
    int64_t chunk_;
    std::atomic<int64_t> next_ = 0;
};

// The bytes that the threads may copy during one pin of the host's memory. They take them in short slices, so that all
// stop together, in the middle of their chunks, and the link stays busy until they go on. The last pin has no stop.
class Allowance {
public:
    Allowance(std::byte* host, int64_t bytes, bool last)
        : host_(host), slice_(last ? largest_chunk : smallest_chunk), left_(bytes) {}

    // Calls copy(host, offset in the chunk, bytes) for what remains of a chunk. Returns false if it has to stop.
    template <class F>
    bool finish(Chunk& chunk, F copy) {
        while (chunk.copied < chunk.bytes) {
            const int64_t bytes = std::min(slice_, chunk.bytes - chunk.copied);
            if (left_.fetch_sub(bytes, std::memory_order_relaxed) <= 0) return false;
            copy(host_ + chunk.offset + chunk.copied, chunk.copied, bytes);
            chunk.copied += bytes;
        }
        return true;
    }

private:
    std::byte* host_;
    int64_t slice_;
    std::atomic<int64_t> left_;
};

}  // namespace

std::byte* Ring::take(CUstream stream, int64_t bytes) {
    if (used_ + bytes > half_bytes) {
        half_done_[half_].record(stream);
        half_done_[1 - half_].synchronize();
        half_ = 1 - half_;
        used_ = 0;
    }
    return memory_.data() + half_ * half_bytes + std::exchange(used_, used_ + (bytes + 255) / 256 * 256);
}

void Ring::upload(CUstream stream, const HostMemory& source, std::byte* target) {
    std::byte* slot = take(stream, source.bytes());
    source.in_pieces(
        [&](const std::byte* host, int64_t offset, int64_t bytes) { copy_past_cache(slot + offset, host, bytes); });
    CUDA(cuMemcpyHtoDAsync)(device_pointer(target), slot, source.bytes(), stream);
}

void Ring::download(CUstream stream, const std::byte* source, const HostMemory& target) {
    // The stream puts this after every upload that still has to read the ring, and the wait leaves the ring empty.
    CUDA(cuMemcpyDtoHAsync)(memory_.data(), device_pointer(source), target.bytes(), stream);
    CUDA(cuStreamSynchronize)(stream);
    used_ = 0;
    target.in_pieces(
        [&](std::byte* host, int64_t offset, int64_t bytes) { std::memcpy(host, memory_.data() + offset, bytes); });
}

struct Staging::Lane {
    [[nodiscard]] std::byte* buffer(int side) const { return memory.data() + side * largest_chunk; }

    PinnedMemory memory{2 * largest_chunk};
    std::array<Event, 2> done;

    // Where the present copy stands: the chunk in each buffer, and the buffer that the thread is at.
    std::array<std::optional<Chunk>, 2> chunks;
    int side = 0;
};

// The lanes of one copy: at least one, and as many more as are free and worth a thread.
class Staging::Crew {
public:
    Crew(Staging& staging, CUstream stream, int64_t bytes) : staging_(staging) {
        // Earlier work is waited for here, while no lane is held and no host memory is pinned.
        CUDA(cuStreamSynchronize)(stream);
        CUDA(cuCtxGetCurrent)(&context_);
        const auto wanted = static_cast<size_t>(
            std::clamp<int64_t>(bytes / bytes_per_thread, 1, std::min(thread_budget(), most_threads)));
        lanes_.reserve(wanted);
        std::unique_lock lock(staging.mutex_);
        staging.idle_.reserve(most_lanes);
        staging.lane_returned_.wait(lock, [&] { return !staging.idle_.empty() || staging.made_ < most_lanes; });
        for (; staging.idle_.size() < wanted && staging.made_ < most_lanes; ++staging.made_) {
            staging.idle_.push_back(std::make_unique<Lane>());
        }
        for (; lanes_.size() < wanted && !staging.idle_.empty(); staging.idle_.pop_back()) {
            lanes_.emplace_back(std::move(staging.idle_.back()))->chunks = {};
        }
    }
    Crew(const Crew&) = delete;
    Crew& operator=(const Crew&) = delete;

    ~Crew() {
        const std::scoped_lock lock(staging_.mutex_);
        std::ranges::move(lanes_, std::back_inserter(staging_.idle_));
        staging_.lane_returned_.notify_all();
    }

    // Calls work(lane, chunks, allowance) for each lane, during each pin of the host's memory.
    template <class F>
    void run(const HostMemory& memory, F work) {
        Chunks chunks(memory.bytes(), std::ssize(lanes_));
        memory.in_pieces([&](std::byte* piece, int64_t offset, int64_t bytes) {
            Allowance allowance(piece - offset, bytes, offset + bytes == memory.bytes());
            parallel_for(std::ssize(lanes_), [&](int64_t lane) {
                const Pushed pushed(context_);
                const Relaxed relaxed;
                work(*lanes_[lane], chunks, allowance);
            });
        });
    }

private:
    Staging& staging_;
    CUcontext context_ = nullptr;
    std::vector<std::unique_ptr<Lane>> lanes_;
};

Staging::Staging() = default;

Staging::~Staging() = default;

void Staging::upload(CUstream stream, const HostMemory& source, std::byte* target) {
    Crew(*this, stream, source.bytes()).run(source, [&](Lane& lane, Chunks& chunks, Allowance& allowance) {
        for (int& side = lane.side;; side = 1 - side) {
            std::optional<Chunk>& chunk = lane.chunks[side];
            if (!chunk) chunk = chunks.next();
            if (!chunk) return;
            lane.done[side].synchronize();
            const auto fill = [&](const std::byte* host, int64_t at, int64_t bytes) {
                copy_past_cache(lane.buffer(side) + at, host, bytes);
            };
            if (!allowance.finish(*chunk, fill)) return;
            CUDA(cuMemcpyHtoDAsync)(device_pointer(target + chunk->offset), lane.buffer(side), chunk->bytes, stream);
            lane.done[side].record(stream);
            chunk.reset();
        }
    });
}

void Staging::download(CUstream stream, const std::byte* source, const HostMemory& target) {
    Crew(*this, stream, target.bytes()).run(target, [&](Lane& lane, Chunks& chunks, Allowance& allowance) {
        const auto request = [&](int side) {
            std::optional<Chunk>& chunk = lane.chunks[side];
            if (chunk) return;
            chunk = chunks.next();
            if (!chunk) return;
            // The buffer may still be feeding another stream's upload.
            lane.done[side].synchronize();
            CUDA(cuMemcpyDtoHAsync)(lane.buffer(side), device_pointer(source + chunk->offset), chunk->bytes, stream);
            lane.done[side].record(stream);
        };
        for (int& side = lane.side;; side = 1 - side) {
            request(side);
            request(1 - side);
            std::optional<Chunk>& chunk = lane.chunks[side];
            if (!chunk) return;
            lane.done[side].synchronize();
            const auto empty = [&](std::byte* host, int64_t at, int64_t bytes) {
                if (target.bytes() >= smallest_uncached_download)
                    return copy_past_cache(host, lane.buffer(side) + at, bytes);
                std::memcpy(host, lane.buffer(side) + at, bytes);
            };
            if (!allowance.finish(*chunk, empty)) return;
            chunk.reset();
        }
    });
}

}  // namespace culvert::cuda

// Stopping long work when that is asked for: by cancelling its task or a watch, or by interrupting its thread.
#pragma once

#include <chrono>

namespace culvert::stop {

/// How long a thread that waits may go without looking whether it should stop.
inline constexpr std::chrono::milliseconds between_looks{20};

/// A reason to stop the work of the thread that made it, for as long as it lives.
class Source {
public:
    Source() noexcept;
    Source(const Source&) = delete;
    Source& operator=(const Source&) = delete;
    virtual ~Source();

    [[nodiscard]] virtual bool is_raised() const noexcept = 0;
    [[nodiscard]] virtual bool can_be_raised() const noexcept { return true; }

    const Source* const outer;
};

/// While it lives, nothing stops its thread.
class Shield {
public:
    Shield() noexcept;
    Shield(const Shield&) = delete;
    Shield& operator=(const Shield&) = delete;
    ~Shield();
};

/// An interrupt counts only once a call has lasted a while, so the short calls of an interrupted thread's clean-up
/// work.
bool is_asked() noexcept;

/// Whether anything could stop the calling thread, which then had better not queue much work ahead of a GPU.
bool is_cancellable() noexcept;

/// Fails with CULVERT_CANCELLED.
[[noreturn]] void obey();

inline void heed() {
    if (is_asked()) obey();
}

/// For a long loop whose turns are too quick for a look at each.
inline void heed_at(int64_t turn) {
    if (turn % 4096 == 4095) heed();
}

/// Sets how to ask a language whether its calling thread has been interrupted. It may be null.
void ask_with(int (*is_interrupted)());

}  // namespace culvert::stop

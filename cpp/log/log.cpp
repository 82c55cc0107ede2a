#include "log/log.hpp"

#include <algorithm>
#include <mutex>
#include <vector>

#include "threads/worker.hpp"

namespace culvert::logs {
namespace {

// Past so many messages that wait for a slow logger, those of the debug level are dropped.
constexpr uint64_t longest_backlog = 1024;

using Loggers = std::vector<std::weak_ptr<const Logger>>;

struct Book {
    std::mutex mutex;
    Loggers loggers;
    std::vector<std::string> warnings;
    int64_t dropped = 0;
};

// Never destroyed: threads may be computing at exit.
Book& book() {
    static auto* const one = new Book;
    return *one;
}

void deliver(Loggers loggers, culvert_log_level level, std::string message) {
    if (loggers.empty()) return;
    logging().post([loggers = std::move(loggers), level, message = std::move(message)] {
        for (const auto& weak : loggers) {
            if (const auto logger = weak.lock(); logger && level >= logger->least) logger->take(level, message.c_str());
        }
    });
}

// The mutex is held.
void write_to_all(Book& all, culvert_log_level level, std::string message) {
    std::erase_if(all.loggers, [](const auto& logger) { return logger.expired(); });
    if (all.loggers.empty()) least_wanted = INT32_MAX;
    deliver(all.loggers, level, std::move(message));
}

// The mutex is held.
void report_dropped(Book& all) {
    if (all.dropped > 0)
        write_to_all(all, CULVERT_LOG_DEBUG,
                     text(std::exchange(all.dropped, 0), " messages were dropped, because a logger was slow"));
}

}  // namespace

void add(const std::shared_ptr<const Logger>& logger) {
    Book& all = book();
    const std::scoped_lock lock(all.mutex);
    std::erase_if(all.loggers, [](const auto& kept) { return kept.expired(); });
    all.loggers.push_back(logger);
    least_wanted = std::min(least_wanted.load(), logger->least);
    for (const std::string& warning : all.warnings) deliver({logger}, CULVERT_LOG_WARNING, warning);
}

void write(culvert_log_level level, std::string message) {
    Book& all = book();
    const std::scoped_lock lock(all.mutex);
    if (logging().backlog() >= longest_backlog) {
        ++all.dropped;
        return;
    }
    report_dropped(all);
    write_to_all(all, level, std::move(message));
}

void warn(const std::string& message) noexcept {
    quietly([&] {
        {
            Book& all = book();
            const std::scoped_lock lock(all.mutex);
            if (std::ranges::count(all.warnings, message) > 0) return;
            all.warnings.push_back(message);
            write_to_all(all, CULVERT_LOG_WARNING, message);
        }
        flush(1);
    });
}

bool flush(double seconds) {
    {
        const std::scoped_lock lock(book().mutex);
        report_dropped(book());
    }
    // A clock cannot count much further than these three years.
    return logging().drain_within(std::chrono::duration<double>(std::min(seconds, 1e8)));
}

void settle() noexcept {
    using Clock = std::chrono::steady_clock;
    static std::atomic<double> patience = 0.5;
    if (patience <= 0 || least_wanted == INT32_MAX) return;
    const auto start = Clock::now();
    quietly([&] {
        if (logging().backlog() == 0) return;
        flush(patience);
        patience -= std::chrono::duration<double>(Clock::now() - start).count();
    });
}

}  // namespace culvert::logs

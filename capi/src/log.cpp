#include "log/log.hpp"

#include "callback.hpp"

using namespace culvert;
using namespace culvert::capi;

namespace {

struct OpenLogger final : Object {
    static constexpr culvert_kind object_kind = CULVERT_KIND_LOGGER;

    explicit OpenLogger(logs::Logger given)
        : Object(object_kind), logger(std::make_shared<const logs::Logger>(std::move(given))) {}

    [[nodiscard]] std::string describe() const override { return "logger"; }

    const std::shared_ptr<const logs::Logger> logger;
};

}  // namespace

culvert_status culvert_logger_open(culvert_log_level least, culvert_log_callback callback, void* user,
                                   culvert_release release, culvert_logger* logger) {
    return guard(library::runtime, __func__, [&] {
        const UserData held = hold(user, release);
        require(enumerations::log_level.has(least), "least is ", least, ", which names no level");
        require(callback != nullptr, "callback is null");
        write(logger, [&] {
            const auto made = std::make_shared<OpenLogger>(logs::Logger{
                least,
                [callback, held](culvert_log_level level, const char* text) { callback(held.get(), level, text); }});
            logs::add(made->logger);
            return Object::publish(made, nullptr);
        });
    });
}

culvert_status culvert_logger_close(culvert_logger logger) {
    return guard(library::runtime, __func__, [&] { close(*Pinned<OpenLogger>(bits(logger), "logger"), "logger"); });
}

culvert_status culvert_log_debug(const char* message) {
    return guard(library::runtime, __func__, [&] { logs::debug(use(message, "message")); });
}

culvert_status culvert_log_flush(double seconds, culvert_bool* done) {
    return give(library::runtime, __func__, done, [&] {
        require(seconds >= 0, "seconds is ", seconds, "; it must be 0 or more");
        return logs::flush(seconds) ? 1 : 0;
    });
}

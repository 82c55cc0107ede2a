#include <mutex>
#include <system_error>

#include "callback.hpp"
#include "log/counters.hpp"
#include "os/per_thread.hpp"
#include "oversight/leaks.hpp"

using namespace culvert;
using namespace culvert::capi;

namespace {

struct Record {
    culvert_status status = CULVERT_OK;
    culvert_library library = CULVERT_LIBRARY_RUNTIME;
    const char* function = "";
    std::string message;
    int32_t vendor_code = 0;
    std::string vendor_name;
    int64_t position = -1;
    double residual = std::numeric_limits<double>::quiet_NaN();
    int32_t fault = 0;
};

struct Handler {
    culvert_callback callback;
    UserData user;
};

thread_local bool in_handler = false;
std::array<std::atomic<bool>, library_count> switched_off{};
std::mutex handler_mutex;

// Never destroyed: at exit, the runtime that set it may be gone.
std::shared_ptr<const Handler>& handler() {
    static auto* const current = new std::shared_ptr<const Handler>;
    return *current;
}

Record& record() { return per_thread<Record>(); }

bool is_library(culvert_library library) { return enumerations::library.has(library); }

// With no memory for a message, the status still gets through.
Record describe_exception(const char* function) noexcept {
    Record result;
    result.status = CULVERT_OUT_OF_MEMORY;
    quietly([&] {
        const auto say = [&](std::string_view what) { result.message = text(short_name(function), ": ", what); };
        try {
            throw;
        } catch (Error& error) {
            result = {
                error.status,   0,          "", "", error.vendor_code, std::move(error.vendor_name), error.position,
                error.residual, error.fault};
            say(error.message);
            if (error.status == CULVERT_OUT_OF_MEMORY) result.message += leaks::largest_holders(error.full_context);
        } catch (const std::bad_alloc&) {
            say("the host is out of memory");
        } catch (const std::system_error& error) {
            const bool spent = error.code() == std::errc::resource_unavailable_try_again;
            if (!spent) result.status = CULVERT_INTERNAL_ERROR;
            say(spent ? "the host has no room for another thread" : error.what());
        } catch (const std::exception& error) {
            result.status = CULVERT_INTERNAL_ERROR;
            say(error.what());
        } catch (...) {
            result.status = CULVERT_INTERNAL_ERROR;
            say("an exception of unknown type");
        }
    });
    return result;
}

void call_handler(culvert_status status) noexcept {
    std::shared_ptr<const Handler> current;
    quietly([&] {
        const std::scoped_lock lock(handler_mutex);
        current = handler();
    });
    if (!current || current->callback == nullptr) return;
    Record saved;
    quietly([&] { saved = record(); });
    in_handler = true;
    current->callback(current->user.get(), status);
    in_handler = false;
    if (saved.status != CULVERT_OK) record() = std::move(saved);
}

}  // namespace

culvert_status capi::report(culvert_library library, const char* function) noexcept {
    record() = describe_exception(function);
    record().library = library;
    record().function = function;
    const culvert_status status = record().status;
    if (status != CULVERT_CANCELLED) ++counters::errors;
    if (!in_handler && !switched_off[library]) call_handler(status);
    return status;
}

const char* capi::lend(std::string text) {
    struct Lent {
        std::string text;
    };
    return (per_thread<Lent>().text = std::move(text)).c_str();
}

int32_t culvert_error_status() { return record().status; }

culvert_library culvert_error_library() { return record().library; }

const char* culvert_error_function() { return record().function; }

const char* culvert_error_message() {
    return record().message.empty() && record().status != CULVERT_OK ? culvert_status_name(record().status)
                                                                     : record().message.c_str();
}

int32_t culvert_error_vendor_code() { return record().vendor_code; }

const char* culvert_error_vendor_name() { return record().vendor_name.c_str(); }

int64_t culvert_error_position() { return record().position; }

double culvert_error_residual() { return record().residual; }

int32_t culvert_error_fault() { return record().fault; }

const char* culvert_status_name(int32_t status) {
    static constexpr std::array names{"CULVERT_OK",
                                      "CULVERT_INVALID_ARGUMENT",
                                      "CULVERT_INVALID_HANDLE",
                                      "CULVERT_OUT_OF_MEMORY",
                                      "CULVERT_OVER_BUDGET",
                                      "CULVERT_UNAVAILABLE",
                                      "CULVERT_UNSUPPORTED",
                                      "CULVERT_SINGULAR",
                                      "CULVERT_NOT_POSITIVE_DEFINITE",
                                      "CULVERT_BAD_FILE",
                                      "CULVERT_IO_ERROR",
                                      "CULVERT_BUILD_FAILED",
                                      "CULVERT_DEVICE_LOST",
                                      "CULVERT_VENDOR_ERROR",
                                      "CULVERT_INTERNAL_ERROR",
                                      "CULVERT_NOT_CONVERGED",
                                      "CULVERT_CANCELLED",
                                      "CULVERT_LAMBDA_FAILED"};
    return status >= 0 && status < std::ssize(names) ? names[status] : "an unknown status";
}

culvert_status culvert_exceptions_set(culvert_library library, culvert_bool enabled) {
    return guard(library::runtime, __func__, [&] {
        require(is_library(library), "library is ", library, ", which names no library");
        switched_off[library] = enabled == 0;
    });
}

culvert_bool culvert_exceptions_get(culvert_library library) {
    return is_library(library) && !switched_off[library] ? 1 : 0;
}

culvert_status culvert_error_set_handler(culvert_callback callback, void* user, culvert_release release) {
    return guard(library::runtime, __func__, [&] {
        // The old one is released after the lock, once no thread is still inside it.
        auto next = std::make_shared<const Handler>(Handler{callback, hold(user, release)});
        const std::scoped_lock lock(handler_mutex);
        handler().swap(next);
    });
}

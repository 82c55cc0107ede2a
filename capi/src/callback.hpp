#pragma once

#include "blas/reduction.hpp"
#include "guard.hpp"

namespace culvert::capi {

/// Holds a caller's user data, and releases it when the last copy goes. Make one before any check, so that a refused
/// call releases the data too.
using UserData = std::shared_ptr<void>;

inline UserData hold(void* user, culvert_release release) {
    return {user, [release](void* held) {
                if (release != nullptr) release(held);
            }};
}

/// A function of a failure and some values that has the callback thread run callback(user, status, values...). That
/// thread's error record then describes any failure. A null callback is allowed, and does nothing.
template <class... Values>
auto continuation(culvert_library library, const char* function, void (*callback)(void*, culvert_status, Values...),
                  UserData user) {
    return callbacks().relay<std::exception_ptr, Values...>(
        [=, user = std::move(user)](const std::exception_ptr& failure, Values... values) {
            if (callback == nullptr) return;
            callback(user.get(),
                     guard(library, function,
                           [&] {
                               if (failure) std::rethrow_exception(failure);
                           }),
                     values...);
        });
}

/// A guard for a function whose work ends in a callback. work(continuation) queues it.
template <class F>
culvert_status guard_async(culvert_library library, const char* function, culvert_callback callback, void* user,
                           culvert_release release, F work) {
    return guard(library, function, [&] {
        UserData held = hold(user, release);
        require(callback != nullptr, "callback is null");
        work(continuation(library, function, callback, std::move(held)));
    });
}

/// For culvert_task_latest.
inline thread_local Handle latest_task = 0;

/// The same for a reduction. work(stream, destination) makes it.
template <class F>
culvert_status guard_async(culvert_library library, const char* function, culvert_stream stream,
                           culvert_result_callback callback, void* user, culvert_release release, F work) {
    return guard(library, function, [&] {
        UserData held = hold(user, release);
        require(callback != nullptr, "callback is null");
        latest_task =
            blas::reduce_later(*use(stream), work, continuation(library, function, callback, std::move(held)));
    });
}

}  // namespace culvert::capi

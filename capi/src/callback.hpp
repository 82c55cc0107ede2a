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

/// Runs call(user, status) on the callback thread, whose error record then describes any failure.
template <class F>
void call_back(culvert_library library, const char* function, UserData user, const std::exception_ptr& failure,
               F call) {
    callbacks().post([=, user = std::move(user)] {
        call(user.get(), guard(library, function, [&] {
                 if (failure) std::rethrow_exception(failure);
             }));
    });
}

/// A null callback is allowed, and does nothing.
inline Continuation continuation(culvert_library library, const char* function, culvert_callback callback,
                                 UserData user) {
    return [=, user = std::move(user)](const std::exception_ptr& failure) {
        if (callback != nullptr) call_back(library, function, user, failure, callback);
    };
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

/// The same for a reduction. work(destination) queues it.
template <class F>
culvert_status guard_async(culvert_library library, const char* function, culvert_result_callback callback, void* user,
                           culvert_release release, F work) {
    return guard(library, function, [&] {
        const UserData held = hold(user, release);
        require(callback != nullptr, "callback is null");
        work(blas::Destination{.later = [=](const std::exception_ptr& failure, culvert_scalar result) {
            call_back(library, function, held, failure,
                      [=](void* data, culvert_status status) { callback(data, status, result); });
        }});
    });
}

}  // namespace culvert::capi

// A direct buffer may be a view of an Arena's memory, which is freed when that is closed. The JDK's channels hold the
// arena open while they use such a buffer, through methods that only JNI can reach from outside. This does the same.
#pragma once

#include <jni.h>

namespace glue {

class Arenas {
public:
    /// Gives what `release` takes, or null if the buffer has no arena. If that is closed, or is another thread's, it
    /// gives null and leaves the JDK's own exception pending.
    static jobject hold(JNIEnv* env, jobject buffer) {
        const Arenas& jdk = of(env);
        if (jdk.release_ == nullptr || env->GetObjectField(buffer, jdk.segment_) == nullptr) return nullptr;
        jobject arena = env->CallObjectMethod(buffer, jdk.arena_of_buffer_);
        if (env->ExceptionCheck() == JNI_TRUE || arena == nullptr) return nullptr;
        if (jdk.arena_of_handle_ != nullptr) {
            arena = env->CallObjectMethod(arena, jdk.acquire_);
        } else {
            env->CallVoidMethod(arena, jdk.acquire_);
        }
        return env->ExceptionCheck() == JNI_FALSE ? arena : nullptr;
    }

    /// Any thread may call it. An exception that is pending stays so.
    static void release(JNIEnv* env, jobject hold) {
        jthrowable pending = env->ExceptionOccurred();
        env->ExceptionClear();
        const Arenas& jdk = of(env);
        if (jdk.arena_of_handle_ == nullptr) {
            env->CallVoidMethod(hold, jdk.release_);
        } else if (jobject arena = env->CallObjectMethod(hold, jdk.arena_of_handle_);
                   env->ExceptionCheck() == JNI_FALSE) {
            env->CallVoidMethod(arena, jdk.release_, hold);
            if (env->ExceptionCheck() == JNI_FALSE) env->DeleteLocalRef(arena);
        }
        if (env->ExceptionCheck() == JNI_TRUE) env->ExceptionClear();
        if (pending != nullptr) env->Throw(pending);
    }

private:
    static const Arenas& of(JNIEnv* env) {
        static const Arenas jdk(env);
        return jdk;
    }

    // Each look-up that fails leaves an exception, and ends its chain.
    explicit Arenas(JNIEnv* env) {
        jclass buffer = env->FindClass("java/nio/Buffer");
        if (buffer == nullptr || !find_sessions(env, buffer)) {
            env->ExceptionClear();
            if (buffer != nullptr) find_scopes(env, buffer);
            env->ExceptionClear();
        }
    }

    // Java 19 and later.
    bool find_sessions(JNIEnv* env, jclass buffer) {
        jclass session = env->FindClass("jdk/internal/foreign/MemorySessionImpl");
        return session != nullptr &&
               found(segment_, env->GetFieldID(buffer, "segment", "Ljava/lang/foreign/MemorySegment;")) &&
               found(arena_of_buffer_,
                     env->GetMethodID(buffer, "session", "()Ljdk/internal/foreign/MemorySessionImpl;")) &&
               found(acquire_, env->GetMethodID(session, "acquire0", "()V")) &&
               found(release_, env->GetMethodID(session, "release0", "()V"));
    }

    // Java 17, in which an arena is the incubating ResourceScope, and a hold is a handle.
    bool find_scopes(JNIEnv* env, jclass buffer) {
#define SCOPE "jdk/internal/misc/ScopedMemoryAccess$Scope"
        jclass scope = env->FindClass(SCOPE);
        jclass handle = scope != nullptr ? env->FindClass(SCOPE "$Handle") : nullptr;
        return handle != nullptr &&
               found(segment_,
                     env->GetFieldID(buffer, "segment", "Ljdk/internal/access/foreign/MemorySegmentProxy;")) &&
               found(arena_of_buffer_, env->GetMethodID(buffer, "scope", "()L" SCOPE ";")) &&
               found(arena_of_handle_, env->GetMethodID(handle, "scope", "()L" SCOPE ";")) &&
               found(acquire_, env->GetMethodID(scope, "acquire", "()L" SCOPE "$Handle;")) &&
               found(release_, env->GetMethodID(scope, "release", "(L" SCOPE "$Handle;)V"));
#undef SCOPE
    }

    template <class Id>
    static bool found(Id& place, Id id) {
        place = id;
        return id != nullptr;
    }

    jfieldID segment_ = nullptr;
    jmethodID arena_of_buffer_ = nullptr;
    jmethodID arena_of_handle_ = nullptr;
    jmethodID acquire_ = nullptr;
    jmethodID release_ = nullptr;
};

/// Keeps a direct buffer's arena open for the length of one native call.
class Hold {
public:
    Hold() = default;
    Hold(const Hold&) = delete;
    Hold& operator=(const Hold&) = delete;

    ~Hold() {
        if (hold_ != nullptr) Arenas::release(env_, hold_);
    }

    /// The buffer may be null. False leaves an exception pending.
    bool take(JNIEnv* env, jobject buffer) {
        if (buffer == nullptr) return true;
        env_ = env;
        hold_ = Arenas::hold(env, buffer);
        return env->ExceptionCheck() == JNI_FALSE;
    }

private:
    JNIEnv* env_ = nullptr;
    jobject hold_ = nullptr;
};

}  // namespace glue

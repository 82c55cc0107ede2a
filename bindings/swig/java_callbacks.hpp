// Java objects that native code calls back, or that outlive the call that passed them.
#pragma once

#include <optional>
#include <utility>

#include "java_glue.hpp"

namespace glue {

class Kept {
public:
    Kept(JNIEnv* env, jobject object) : object_(object != nullptr ? env->NewGlobalRef(object) : nullptr) {
        env->GetJavaVM(&vm_);
    }
    Kept(const Kept&) = delete;
    Kept& operator=(const Kept&) = delete;

    ~Kept() {
        if (JNIEnv* env = attach(); env != nullptr && object_ != nullptr) env->DeleteGlobalRef(object_);
    }

    [[nodiscard]] jobject object() const { return object_; }

    /// Null once the JVM has shut down. A native thread stays attached until it ends.
    [[nodiscard]] JNIEnv* attach() const {
        struct Attachment {
            JavaVM* vm = nullptr;
            ~Attachment() {
                if (vm != nullptr) vm->DetachCurrentThread();
            }
        };
        void* env = nullptr;
        if (vm_->GetEnv(&env, JNI_VERSION_1_8) == JNI_OK) return static_cast<JNIEnv*>(env);
        if (vm_->AttachCurrentThreadAsDaemon(&env, nullptr) != JNI_OK) return nullptr;
        thread_local Attachment attachment;
        attachment.vm = vm_;
        return static_cast<JNIEnv*>(env);
    }

private:
    JavaVM* vm_ = nullptr;
    jobject object_;
};

/// The user data of a C callback: a T, which `release` destroys.
template <class T>
struct UserData {
    template <class Argument>
    static void* create(JNIEnv* env, Argument argument) {
        T* made = new (std::nothrow) T(env, argument);
        if (made == nullptr) out_of_memory(env);
        return made;
    }

    static void release(void* user) { delete static_cast<T*>(user); }

private:
    UserData() = default;
    friend T;
};

/// A NativeCallback.
class Callback : public UserData<Callback> {
public:
    Callback(JNIEnv* env, jobject callback)
        : callback_(env, callback), accept_(env->GetMethodID(env->GetObjectClass(callback), "accept", "(IIDDJ)V")) {}

    Callback(const Callback&) = delete;
    Callback& operator=(const Callback&) = delete;
    ~Callback() { let_go(); }

    static void* make(JNIEnv* env, jobject callback) { return create(env, callback); }

    /// Keeps a region's arena open until just before the call, so that whoever waits for that may close it at once.
    static bool hold_until_called(void* user, JNIEnv* env, jobject base) {
        const bool is_direct = base != nullptr && env->GetDirectBufferAddress(base) != nullptr;
        if (jobject hold = is_direct ? Arenas::hold(env, base) : nullptr)
            static_cast<Callback*>(user)->hold_.emplace(env, hold);
        return env->ExceptionCheck() == JNI_FALSE;
    }

    static void call(void* user, culvert_status status) { call_with_result(user, status, {}); }

    static void call_with_result(void* user, culvert_status status, culvert_scalar result) {
        Callback& self = *static_cast<Callback*>(user);
        self.let_go();
        JNIEnv* env = self.callback_.attach();
        if (env == nullptr || env->ExceptionCheck() == JNI_TRUE) return;
        env->CallVoidMethod(self.callback_.object(), self.accept_, status, result.kind, result.real, result.imaginary,
                            result.integer);
        // Only an uncaught-exception handler that itself throws gets here.
        if (env->ExceptionCheck() == JNI_TRUE) env->ExceptionClear();
    }

private:
    void let_go() {
        if (!hold_ || std::exchange(has_let_go_, true)) return;
        if (JNIEnv* env = hold_->attach()) Arenas::release(env, hold_->object());
    }

    Kept callback_;
    jmethodID accept_;
    std::optional<Kept> hold_;
    bool has_let_go_ = false;
};

/// A ProgressCallback, for the length of one call on one thread. What it throws cancels the work, and is held until the
/// call ends, because little of JNI may be used while an exception is pending.
class Progress {
public:
    Progress() = default;
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;

    ~Progress() {
        if (thrown_ != nullptr) env_->Throw(thrown_);
    }

    void* bind(JNIEnv* env, jobject callback) {
        env_ = env;
        callback_ = callback;
        proceed_ = env->GetMethodID(env->GetObjectClass(callback), "proceed", "(JD)Z");
        return this;
    }

    static culvert_bool call(void* user, int64_t steps, double residual) {
        Progress& self = *static_cast<Progress*>(user);
        const jboolean proceed = self.env_->CallBooleanMethod(self.callback_, self.proceed_, steps, residual);
        if (self.env_->ExceptionCheck() == JNI_FALSE) return proceed;
        self.thrown_ = self.env_->ExceptionOccurred();
        self.env_->ExceptionClear();
        return 0;
    }

private:
    JNIEnv* env_ = nullptr;
    jobject callback_ = nullptr;
    jmethodID proceed_ = nullptr;
    jthrowable thrown_ = nullptr;
};

/// An ApplyCallback, which runs on the thread that called a solver. What it throws stays pending, and so reaches that
/// caller, since the solver returns at once.
class Apply : public UserData<Apply> {
public:
    Apply(JNIEnv* env, jobject callback)
        : callback_(env, callback), apply_(env->GetMethodID(env->GetObjectClass(callback), "apply", "(JJZ)Z")) {}

    static culvert_bool call(void* user, culvert_array x, culvert_array y, culvert_bool adjoint) {
        const Apply& self = *static_cast<Apply*>(user);
        JNIEnv* env = self.callback_.attach();
        if (env == nullptr) return 0;
        const jboolean goes_on =
            env->CallBooleanMethod(self.callback_.object(), self.apply_, reinterpret_cast<jlong>(x),
                                   reinterpret_cast<jlong>(y), adjoint != 0 ? JNI_TRUE : JNI_FALSE);
        return env->ExceptionCheck() == JNI_FALSE ? goes_on : 0;
    }

private:
    Kept callback_;
    jmethodID apply_;
};

/// A PieceCallback. What it throws on the launching thread, at the start or the end, stays pending for that caller.
class Piece : public UserData<Piece> {
public:
    Piece(JNIEnv* env, jobject callback)
        : callback_(env, callback), run_(env->GetMethodID(env->GetObjectClass(callback), "run", "(JJJ)Z")) {}

    static culvert_bool call(void* user, int64_t piece, int64_t first, int64_t end) {
        const Piece& self = *static_cast<Piece*>(user);
        JNIEnv* env = self.callback_.attach();
        if (env == nullptr) return 0;
        const jboolean goes_on = env->CallBooleanMethod(self.callback_.object(), self.run_, piece, first, end);
        if (env->ExceptionCheck() == JNI_FALSE) return goes_on;
        if (piece >= 0) env->ExceptionClear();
        return 0;
    }

private:
    Kept callback_;
    jmethodID run_;
};

/// A NativeLogger.
class Log : public UserData<Log> {
public:
    Log(JNIEnv* env, jobject logger)
        : logger_(env, logger), accept_(env->GetMethodID(env->GetObjectClass(logger), "accept", "(I[B)V")) {}

    static void call(void* user, culvert_log_level level, const char* message) {
        const Log& self = *static_cast<Log*>(user);
        JNIEnv* env = self.logger_.attach();
        if (env == nullptr) return;
        jbyteArray text = to_bytes(env, message);
        if (text != nullptr) env->CallVoidMethod(self.logger_.object(), self.accept_, level, text);
        if (env->ExceptionCheck() == JNI_TRUE) env->ExceptionClear();
        env->DeleteLocalRef(text);
    }

private:
    Kept logger_;
    jmethodID accept_;
};

/// A region for an asynchronous download.
class Lasting : public UserData<Lasting> {
public:
    Lasting(JNIEnv* env, Region region)
        : base_(env, region.base), region_{base_.object(), region.offset, region.bytes} {}

    static void* make(JNIEnv* env, Region region) { return create(env, region); }

    static jobject base(void* user) { return static_cast<Lasting*>(user)->base_.object(); }

    static void* pin(void* user) {
        Lasting& self = *static_cast<Lasting*>(user);
        JNIEnv* env = self.base_.attach();
        if (env == nullptr) return nullptr;
        self.memory_ = {env, self.region_};
        return Movable::pin(&self.memory_);
    }

    static void unpin(void* user, void* address) { Movable::unpin(&static_cast<Lasting*>(user)->memory_, address); }

private:
    Kept base_;
    Region region_;
    Movable memory_;
};

}  // namespace glue

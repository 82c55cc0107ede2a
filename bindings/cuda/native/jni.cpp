// The native methods of jcuda.internal.Natives. None of them knows any one function of CUDA's.
#include <culvert/vendor.h>

#include <vector>

#include "java_callbacks.hpp"
#include "thunks.h"

namespace {

// Frame.PINNED.
constexpr jlong was_pinned = -2;

// About 10 ms of a staged copy, for which the garbage collector waits. Each break between pieces costs about 0.7 ms.
constexpr jlong longest_pin = jlong{256} << 20;

// Never freed: a library may call back at any time.
const glue::Kept* callbacks = nullptr;
jmethodID dispatch = nullptr;

template <class T = void>
T* at(jlong address) {
    return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

void run(jint thunk, jlong function, jlong frame) { thunks[thunk](at<void()>(function), at<char>(frame)); }

// As Natives.callPinned lists them.
struct Pin {
    jlong word;
    jlong offset;
    jlong written;
};

// Holds arrays still while the words of a frame point into them.
class Pinned {
public:
    Pinned(JNIEnv* env, jlong frame) : env_(env), frame_(frame) {}
    Pinned(const Pinned&) = delete;
    Pinned& operator=(const Pinned&) = delete;

    ~Pinned() {
        while (!starts_.empty()) {
            const size_t last = starts_.size() - 1;
            if (word(last) == address(last)) word(last) = was_pinned;
            env_->ReleasePrimitiveArrayCritical(arrays_[last], starts_[last], pins_[last].written != 0 ? 0 : JNI_ABORT);
            starts_.pop_back();
        }
    }

    // No other JNI function may be called while an array is pinned, so all of them are fetched first.
    bool pin(jobjectArray arrays, jlongArray pins, jint count) {
        if (env_->EnsureLocalCapacity(count) != 0) return false;
        pins_.resize(count);
        starts_.reserve(count);
        if (count > 0) env_->GetLongArrayRegion(pins, 0, 3 * count, &pins_.front().word);
        for (jint i = 0; i < count; ++i) arrays_.push_back(static_cast<jarray>(env_->GetObjectArrayElement(arrays, i)));
        for (jint i = 0; i < count; ++i) {
            void* start = env_->GetPrimitiveArrayCritical(arrays_[i], nullptr);
            if (start == nullptr) return false;
            starts_.push_back(start);
            word(i) = address(i);
        }
        return true;
    }

private:
    jlong& word(size_t i) { return *at<jlong>(frame_ + pins_[i].word); }
    jlong address(size_t i) { return reinterpret_cast<jlong>(starts_[i]) + pins_[i].offset; }

    JNIEnv* env_;
    jlong frame_;
    std::vector<Pin> pins_;
    std::vector<jarray> arrays_;
    std::vector<void*> starts_;
};

bool call_pinned(JNIEnv* env, jlong frame, jobjectArray arrays, jlongArray pins, jint count, auto call) noexcept {
    try {
        Pinned pinned(env, frame);
        if (!pinned.pin(arrays, pins, count)) return false;
        call();
        return true;
    } catch (const std::bad_alloc&) {
        return false;
    }
}

}  // namespace

int64_t call_back(int kind, const int64_t* words, int count) {
    JNIEnv* env = callbacks->attach();
    if (env == nullptr) return 0;
    auto* const type = static_cast<jclass>(callbacks->object());
    const jlong result = env->CallStaticLongMethod(type, dispatch, kind, reinterpret_cast<jlong>(words), count);
    // Only a handler of uncaught exceptions that itself throws gets here.
    if (env->ExceptionCheck() == JNI_TRUE) env->ExceptionClear();
    return result;
}

#define NATIVE(result, name) extern "C" JNIEXPORT result JNICALL Java_jcuda_internal_Natives_##name

extern "C" JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* vm, void* /*reserved*/) {
    void* found = nullptr;
    if (vm->GetEnv(&found, JNI_VERSION_1_8) != JNI_OK) return JNI_ERR;
    auto* const env = static_cast<JNIEnv*>(found);
    jclass type = env->FindClass("jcuda/internal/Callbacks");
    dispatch = type != nullptr ? env->GetStaticMethodID(type, "dispatch", "(IJI)J") : nullptr;
    callbacks = dispatch != nullptr ? new (std::nothrow) glue::Kept(env, type) : nullptr;
    return callbacks != nullptr ? JNI_VERSION_1_8 : JNI_ERR;
}

NATIVE(jlong, findSymbol)(JNIEnv* env, jclass /*type*/, jstring library, jstring name) {
    const char* library_text = env->GetStringUTFChars(library, nullptr);
    const char* name_text = library_text != nullptr ? env->GetStringUTFChars(name, nullptr) : nullptr;
    void* address = nullptr;
    if (name_text != nullptr) {
        culvert_vendor_symbol(library_text, name_text, &address);
        env->ReleaseStringUTFChars(name, name_text);
    }
    if (library_text != nullptr) env->ReleaseStringUTFChars(library, library_text);
    return reinterpret_cast<jlong>(address);
}

NATIVE(void, call)(JNIEnv* /*env*/, jclass /*type*/, jint thunk, jlong function, jlong frame) {
    run(thunk, function, frame);
}

// A wait that fails means a fault on the device, which the caller's next call reports.
NATIVE(void, callPinned)(JNIEnv* env, jclass /*type*/, jint thunk, jlong function, jlong frame, jobjectArray arrays,
                         jlongArray pins, jint count, jboolean wait, jlong stream) {
    const bool called = call_pinned(env, frame, arrays, pins, count, [&] {
        run(thunk, function, frame);
        if (wait == JNI_TRUE) culvert_vendor_wait(at(stream));
    });
    if (!called) glue::out_of_memory(env);
}

// After a failure the library makes the copy itself, and gives its own status.
NATIVE(jboolean, stage)(JNIEnv* env, jclass /*type*/, jboolean upload, jobject host, jlong offset, jlong bytes,
                        jlong address, jlong stream) {
    culvert_bool capturing = 0;
    if (culvert_vendor_capturing(at(stream), &capturing) != CULVERT_OK || capturing != 0) return JNI_FALSE;
    // Earlier work is waited for while nothing is pinned.
    culvert_bool copied = culvert_vendor_wait(at(stream)) == CULVERT_OK ? 1 : 0;
    const jlong pieces = (bytes + longest_pin - 1) / longest_pin;
    for (jlong piece = 0; piece < pieces && copied != 0; ++piece) {
        const jlong start = bytes * piece / pieces;
        const jlong length = bytes * (piece + 1) / pieces - start;
        glue::Movable memory(env, {host, offset + start, length});
        void* pinned = glue::Movable::pin(&memory);
        if (pinned == nullptr) return JNI_FALSE;
        copied = 0;
        if (upload == JNI_TRUE) {
            culvert_vendor_upload(at(stream), pinned, length, at(address + start), &copied);
        } else {
            culvert_vendor_download(at(stream), at(address + start), pinned, length, &copied);
        }
        glue::Movable::unpin(&memory, pinned);
    }
    return static_cast<jboolean>(copied);
}

NATIVE(jboolean, isCapturing)(JNIEnv* /*env*/, jclass /*type*/, jlong stream) {
    culvert_bool capturing = 0;
    culvert_vendor_capturing(at(stream), &capturing);
    return static_cast<jboolean>(capturing);
}

NATIVE(void, await)(JNIEnv* /*env*/, jclass /*type*/, jlong stream) { culvert_vendor_wait(at(stream)); }

NATIVE(jlong, trampoline)(JNIEnv* /*env*/, jclass /*type*/, jint kind) {
    return reinterpret_cast<jlong>(trampolines[kind]);
}

NATIVE(jlong, addressOf)(JNIEnv* env, jclass /*type*/, jobject buffer) {
    return reinterpret_cast<jlong>(env->GetDirectBufferAddress(buffer));
}

NATIVE(jobject, holdArena)(JNIEnv* env, jclass /*type*/, jobject buffer) { return glue::Arenas::hold(env, buffer); }

NATIVE(void, release)(JNIEnv* env, jclass /*type*/, jobject hold) { glue::Arenas::release(env, hold); }

NATIVE(jobject, view)(JNIEnv* env, jclass /*type*/, jlong address, jint bytes) {
    return env->NewDirectByteBuffer(at(address), bytes);
}

NATIVE(jbyteArray, text)(JNIEnv* env, jclass /*type*/, jlong address) {
    return glue::to_bytes(env, at<const char>(address));
}

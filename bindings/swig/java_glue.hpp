// The JNI work behind java.i's type maps. A function that returns false or null has left a Java exception pending.
#pragma once

#include <culvert/culvert.h>
#include <jni.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>

#include "java_arenas.hpp"

namespace glue {

inline bool has_room(JNIEnv* env, jarray output) { return output != nullptr && env->GetArrayLength(output) > 0; }

inline bool out_of_memory(JNIEnv* env) {
    if (env->ExceptionCheck() == JNI_FALSE)
        env->ThrowNew(env->FindClass("java/lang/OutOfMemoryError"), "native memory");
    return false;
}

inline jbyteArray to_bytes(JNIEnv* env, const char* text) {
    const auto length = static_cast<jsize>(std::strlen(text));
    jbyteArray bytes = env->NewByteArray(length);
    if (bytes != nullptr) env->SetByteArrayRegion(bytes, 0, length, reinterpret_cast<const jbyte*>(text));
    return bytes;
}

/// Hands a result to one of Marshal's methods, which stores it in an output array.
template <class... Arguments>
void store(JNIEnv* env, const char* signature, Arguments... arguments) {
    jclass marshal = env->ExceptionCheck() == JNI_FALSE ? env->FindClass("culvert/flat/Marshal") : nullptr;
    jmethodID method = marshal != nullptr ? env->GetStaticMethodID(marshal, "store", signature) : nullptr;
    if (method != nullptr) env->CallStaticVoidMethod(marshal, method, arguments...);
}

inline void set_string(JNIEnv* env, jobjectArray output, const char* text) {
    store(env, "([Ljava/lang/String;[B)V", output, to_bytes(env, text));
}

inline void set_scalar(JNIEnv* env, jobjectArray output, const culvert_scalar& value) {
    store(env, "([Lculvert/flat/Scalar;IDDJ)V", output, value.kind, value.real, value.imaginary, value.integer);
}

/// It is written in the 16-byte pieces in which a call will copy it. Reading those back from narrower writes stalls the
/// processor for a tenth of a short call.
inline culvert_scalar scalar(jint kind, jdouble real, jdouble imaginary, jlong bits) {
    static_assert(std::endian::native == std::endian::little);
    using Pair [[gnu::vector_size(16)]] = jlong;
    const Pair first{kind, std::bit_cast<jlong>(real)};
    const Pair second{std::bit_cast<jlong>(imaginary), bits};
    culvert_scalar made;
    std::memcpy(&made, &first, sizeof first);
    std::memcpy(reinterpret_cast<char*>(&made) + sizeof first, &second, sizeof second);
    made.array = std::bit_cast<culvert_array>(bits);
    return made;
}

inline void set_buffer(JNIEnv* env, jobjectArray output, void* address, size_t bytes) {
    if (bytes > INT32_MAX) {
        env->ThrowNew(env->FindClass("java/lang/IllegalArgumentException"),
                      "a ByteBuffer holds less than 2 GiB; take a window or a slice of the array");
        return;
    }
    jobject buffer = env->NewDirectByteBuffer(address, static_cast<jlong>(bytes));
    if (buffer != nullptr) env->SetObjectArrayElement(output, 0, buffer);
}

/// A HostRegion: bytes of a primitive array or a direct buffer, or with no base, bytes at an address.
struct Region {
    jobject base;
    jlong offset;
    jlong bytes;
};

class Movable {
public:
    Movable() = default;
    Movable(JNIEnv* env, Region region) : env_(env), region_(region) {
        void* start = region.base != nullptr ? env->GetDirectBufferAddress(region.base) : nullptr;
        in_heap_ = region.base != nullptr && start == nullptr;
        address_ = reinterpret_cast<intptr_t>(start) + region.offset;
    }

    [[nodiscard]] bool in_heap() const { return in_heap_; }
    [[nodiscard]] jlong bytes() const { return region_.bytes; }

    static void* pin(void* user) {
        const Movable& self = *static_cast<Movable*>(user);
        if (!self.in_heap_) return reinterpret_cast<void*>(self.address_);  // NOLINT(performance-no-int-to-ptr)
        auto* start = static_cast<char*>(self.env_->GetPrimitiveArrayCritical(self.array(), nullptr));
        return start != nullptr ? start + self.region_.offset : nullptr;
    }

    static void unpin(void* user, void* address) {
        const Movable& self = *static_cast<Movable*>(user);
        if (self.in_heap_)
            self.env_->ReleasePrimitiveArrayCritical(self.array(), static_cast<char*>(address) - self.region_.offset,
                                                     0);
    }

private:
    [[nodiscard]] jarray array() const { return static_cast<jarray>(region_.base); }

    JNIEnv* env_ = nullptr;
    Region region_{};
    bool in_heap_ = false;
    intptr_t address_ = 0;
};

struct Free {
    void operator()(void* memory) const { std::free(memory); }
};

/// A region at a fixed address. One in the heap is copied, a bounded piece at a time.
class Copy {
public:
    bool of(JNIEnv* env, Region region) {
        source_ = {env, region};
        if (!source_.in_heap()) {
            data_ = static_cast<char*>(Movable::pin(&source_));
            return hold_.take(env, region.base);
        }
        if (region.bytes > std::ssize(small_)) large_.reset(static_cast<char*>(std::malloc(region.bytes)));
        data_ = region.bytes > std::ssize(small_) ? large_.get() : small_.data();
        return (data_ != nullptr && transfer(false)) || out_of_memory(env);
    }

    bool of_text(JNIEnv* env, jbyteArray text) {
        return of(env, {text, 0, text != nullptr ? env->GetArrayLength(text) : 0});
    }

    void write_back() {
        if (source_.in_heap()) transfer(true);
    }

    template <class T>
    [[nodiscard]] T* as() const {
        return reinterpret_cast<T*>(data_);
    }

private:
    bool transfer(bool back) {
        constexpr jlong piece = jlong{4} << 20;
        for (jlong at = 0; at < source_.bytes(); at += piece) {
            auto* heap = static_cast<char*>(Movable::pin(&source_));
            if (heap == nullptr) return false;
            std::memcpy((back ? heap : data_) + at, (back ? data_ : heap) + at, std::min(piece, source_.bytes() - at));
            Movable::unpin(&source_, heap);
        }
        return true;
    }

    Movable source_;
    Hold hold_;
    alignas(16) std::array<char, 128> small_;  // Left unset, as in ScalarList.
    std::unique_ptr<char, Free> large_;
    char* data_ = nullptr;
};

/// A copy of a ScalarList, whose words already lie as the scalars do. A launch waits for this, so it is one JNI call.
class ScalarList {
public:
    culvert_scalar* read(JNIEnv* env, jlongArray words, jint count) {
        static_assert(sizeof(culvert_scalar) == words_each * sizeof(jlong));
        static_assert(std::endian::native == std::endian::little);
        if (count > std::ssize(small_)) large_.reset(std::malloc(count * sizeof(culvert_scalar)));
        void* scalars = count > std::ssize(small_) ? large_.get() : small_.data();
        if (scalars == nullptr) {
            out_of_memory(env);
        } else {
            env->GetLongArrayRegion(words, 0, count * words_each, static_cast<jlong*>(scalars));
        }
        return static_cast<culvert_scalar*>(scalars);
    }

private:
    static constexpr jint words_each = 5;

    // Left unset, because clearing it would cost more than the copy.
    std::array<culvert_scalar, 32> small_;
    std::unique_ptr<void, Free> large_;
};

}  // namespace glue

// The fake vendor library, watched from Java. A lookup of any other routine falls through to the fake itself.
#include <dlfcn.h>
#include <jni.h>

#include <atomic>

#include "fake_vendor.h"
#include "injector.hpp"

namespace {

std::atomic<bool> entered = false;

}  // namespace

extern "C" {

// Culvert enters a device before all else that it does there, and the fake does not count that as a call.
JNIEXPORT int cuCtxPushCurrent_v2(void* context) {
    static const auto push = reinterpret_cast<int (*)(void*)>(dlsym(RTLD_NEXT, "cuCtxPushCurrent_v2"));
    entered = true;
    return push(context);
}

JNIEXPORT void JNICALL Java_culvert_polyglot_OnFakeGpu_watch(JNIEnv* /*java*/, jclass /*type*/) {
    entered = false;
    injector::start_sweep();
    injector::arm();
}

JNIEXPORT void JNICALL Java_culvert_polyglot_OnFakeGpu_poison(JNIEnv* /*java*/, jclass /*type*/) { fake_poison(); }

JNIEXPORT jstring JNICALL Java_culvert_polyglot_OnFakeGpu_seen(JNIEnv* java, jclass /*type*/) {
    const char* name = injector::disarm().call;
    if (name == nullptr && entered) name = "cuCtxPushCurrent";
    return name != nullptr ? java->NewStringUTF(name) : nullptr;
}
}

// The fake vendor library, watched from Java. A lookup of any other routine falls through to the fake itself.
#include <jni.h>

#include "fake_vendor.h"
#include "injector.hpp"

extern "C" {

JNIEXPORT void JNICALL Java_culvert_polyglot_OnFakeGpu_watch(JNIEnv* /*java*/, jclass /*type*/) {
    injector::start_sweep();
    injector::arm();
}

JNIEXPORT void JNICALL Java_culvert_polyglot_OnFakeGpu_poison(JNIEnv* /*java*/, jclass /*type*/) { fake_poison(); }

JNIEXPORT jstring JNICALL Java_culvert_polyglot_OnFakeGpu_seen(JNIEnv* java, jclass /*type*/) {
    const char* name = injector::disarm().call;
    return name != nullptr ? java->NewStringUTF(name) : nullptr;
}
}

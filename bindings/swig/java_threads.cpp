// Tells the core which Java thread is calling. A virtual thread changes its carrier, and shares it with others.
#include <culvert/threads.h>
#include <jni.h>

namespace {

JavaVM* java = nullptr;
jclass thread_class = nullptr;
jmethodID current_thread = nullptr;
jmethodID thread_id = nullptr;

uint64_t calling_thread() {
    void* attached = nullptr;
    if (java->GetEnv(&attached, JNI_VERSION_1_8) != JNI_OK) return 0;
    auto* env = static_cast<JNIEnv*>(attached);
    if (env->ExceptionCheck() == JNI_TRUE) return 0;
    jobject thread = env->CallStaticObjectMethod(thread_class, current_thread);
    if (env->ExceptionCheck() == JNI_TRUE) return 0;
    // A subclass may override getId.
    const jlong id = env->CallNonvirtualLongMethod(thread, thread_class, thread_id);
    const bool failed = env->ExceptionCheck() == JNI_TRUE;
    env->DeleteLocalRef(thread);
    return failed ? 0 : id;
}

}  // namespace

extern "C" JNIEXPORT jint JNI_OnLoad(JavaVM* vm, void* /*reserved*/) {
    void* attached = nullptr;
    if (vm->GetEnv(&attached, JNI_VERSION_1_8) != JNI_OK) return JNI_ERR;
    auto* env = static_cast<JNIEnv*>(attached);
    jclass found = env->FindClass("java/lang/Thread");
    if (found == nullptr) return JNI_ERR;
    java = vm;
    thread_class = static_cast<jclass>(env->NewGlobalRef(found));
    current_thread = env->GetStaticMethodID(found, "currentThread", "()Ljava/lang/Thread;");
    thread_id = env->GetMethodID(found, "getId", "()J");
    if (thread_class == nullptr || current_thread == nullptr || thread_id == nullptr) return JNI_ERR;
    culvert_threads_identify_with(calling_thread);
    return JNI_VERSION_1_8;
}

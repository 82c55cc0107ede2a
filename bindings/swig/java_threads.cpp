// Tells the core which Java thread is calling, and whether it has been interrupted. A virtual thread changes its
// carrier, and shares it with others.
#include <culvert/threads.h>
#include <jni.h>

namespace {

JavaVM* java = nullptr;
jclass thread_class = nullptr;
jmethodID current_thread = nullptr;
jmethodID thread_id = nullptr;
jmethodID thread_is_interrupted = nullptr;

// Gives ask(env, thread), or 0 on a thread that is not Java's or cannot call it now.
template <class F>
jlong of_calling_thread(F ask) {
    void* attached = nullptr;
    if (java->GetEnv(&attached, JNI_VERSION_1_8) != JNI_OK) return 0;
    auto* env = static_cast<JNIEnv*>(attached);
    if (env->ExceptionCheck() == JNI_TRUE) return 0;
    jobject thread = env->CallStaticObjectMethod(thread_class, current_thread);
    if (env->ExceptionCheck() == JNI_TRUE) return 0;
    const jlong answer = ask(env, thread);
    const bool failed = env->ExceptionCheck() == JNI_TRUE;
    env->DeleteLocalRef(thread);
    return failed ? 0 : answer;
}

// A subclass may override these two methods with code of its own.

uint64_t calling_thread() {
    return of_calling_thread(
        [](JNIEnv* env, jobject thread) { return env->CallNonvirtualLongMethod(thread, thread_class, thread_id); });
}

culvert_bool is_interrupted() {
    const auto ask = [](JNIEnv* env, jobject thread) {
        return env->CallNonvirtualBooleanMethod(thread, thread_class, thread_is_interrupted);
    };
    return of_calling_thread(ask) != 0 ? 1 : 0;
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
    thread_is_interrupted = env->GetMethodID(found, "isInterrupted", "()Z");
    if (thread_class == nullptr || current_thread == nullptr || thread_id == nullptr ||
        thread_is_interrupted == nullptr)
        return JNI_ERR;
    culvert_threads_identify_with(calling_thread);
    culvert_threads_interrupt_with(is_interrupted);
    return JNI_VERSION_1_8;
}

package culvert.flat;

import java.util.function.IntConsumer;

/** What native code calls, for either kind of callback. */
final class NativeCallback {
    private final ScalarCallback callback;

    private NativeCallback(ScalarCallback callback) {
        this.callback = callback;
    }

    static NativeCallback of(IntConsumer callback) {
        return callback == null ? null : new NativeCallback((status, result) -> callback.accept(status));
    }

    static NativeCallback of(ScalarCallback callback) {
        return callback == null ? null : new NativeCallback(callback);
    }

    /** An exception cannot cross native code, so it goes to the thread's handler for uncaught ones. */
    void accept(int status, int kind, double real, double imaginary, long bits) {
        try {
            callback.accept(status, new Scalar(kind, real, imaginary, bits));
        } catch (RuntimeException | Error failure) {
            Thread thread = Thread.currentThread();
            thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
        }
    }
}

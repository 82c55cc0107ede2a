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

    void accept(int status, int kind, double real, double imaginary, long bits) {
        Marshal.contain(() -> callback.accept(status, new Scalar(kind, real, imaginary, bits)));
    }
}

package culvert.flat;

/** What native code calls with a message of the log. */
final class NativeLogger {
    private final LogCallback callback;

    private NativeLogger(LogCallback callback) {
        this.callback = callback;
    }

    static NativeLogger of(LogCallback callback) {
        return callback == null ? null : new NativeLogger(callback);
    }

    void accept(int level, byte[] message) {
        Marshal.contain(() -> callback.accept(level, Marshal.decode(message)));
    }
}

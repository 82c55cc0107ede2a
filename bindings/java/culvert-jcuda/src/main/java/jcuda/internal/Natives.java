package jcuda.internal;

import culvert.flat.RuntimeApi;
import culvert.loader.JniLibrary;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import jcuda.CudaException;

/** The JNI library. A call starts with {@link #symbol} or {@link #address}, which say if it is missing. */
final class Natives {
    @SuppressWarnings("StaticAssignmentOfThrowable") // It is only ever the cause of a new exception.
    private static final Throwable FAILURE = load();

    private Natives() {}

    private static Throwable load() {
        try {
            JniLibrary.load(Natives.class, "culvert_jcuda", System::load);
            return null;
        } catch (LinkageError | RuntimeException failure) {
            return failure;
        }
    }

    private static void requireLoaded() {
        if (FAILURE != null) {
            throw new CudaException(FAILURE.getMessage(), FAILURE);
        }
    }

    static long address(Buffer direct) {
        requireLoaded();
        return addressOf(direct);
    }

    /**
     * Keeps a direct buffer's arena open until {@link #release}, or gives null if it has none. It throws if the arena
     * is closed or is another thread's.
     */
    static Object hold(Buffer direct) {
        requireLoaded();
        return holdArena(direct);
    }

    static long symbol(String library, String name) {
        requireLoaded();
        long address = findSymbol(library, name);
        if (address == 0) {
            throw new CudaException(RuntimeApi.errorMessage().replace("vendor.symbol", name));
        }
        return address;
    }

    private static native long findSymbol(String library, String name);

    static native void call(int thunk, long function, long frame);

    /**
     * Calls with arrays pinned. Each has three words in {@code pins}: where its address goes in the frame, a byte
     * offset, and whether it is written. A word that the call leaves alone then holds {@link Frame#PINNED}.
     */
    static native void callPinned(
            int thunk, long function, long frame, Object[] arrays, long[] pins, int count, boolean wait, long stream);

    /** Whether Culvert made the copy. {@code host} is an array or a direct buffer. */
    static native boolean stage(boolean upload, Object host, long offset, long bytes, long address, long stream);

    static native boolean isCapturing(long stream);

    static native void await(long stream);

    static native long trampoline(int kind);

    private static native long addressOf(Buffer direct);

    private static native Object holdArena(Buffer direct);

    static native void release(Object hold);

    static native ByteBuffer view(long address, int bytes);

    /** The bytes of a C string. */
    static native byte[] text(long address);
}

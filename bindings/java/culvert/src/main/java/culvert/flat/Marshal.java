package culvert.flat;

import culvert.CulvertException;
import java.nio.charset.StandardCharsets;

/** The Java side of the type maps. */
final class Marshal {
    private Marshal() {}

    static int checked(int library, int status) {
        if (status != RuntimeApi.CULVERT_OK && RuntimeApi.exceptionsGet(library)) {
            throw CulvertException.lastFailure();
        }
        return status;
    }

    /** An exception cannot cross native code, so it goes to the thread's handler for uncaught ones. */
    static void contain(Runnable callback) {
        try {
            callback.run();
        } catch (RuntimeException | Error failure) {
            Thread thread = Thread.currentThread();
            thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
        }
    }

    static byte[] encode(String text) {
        if (text == null) {
            return null;
        }
        if (text.indexOf('\0') >= 0) {
            throw new IllegalArgumentException("text for Culvert cannot hold a NUL character");
        }
        return (text + '\0').getBytes(StandardCharsets.UTF_8);
    }

    static String decode(byte[] text) {
        return new String(text, StandardCharsets.UTF_8);
    }

    /** Called from native code. */
    static void store(String[] output, byte[] text) {
        output[0] = decode(text);
    }

    /** Called from native code. */
    static void store(Scalar[] output, int kind, double real, double imaginary, long bits) {
        output[0] = new Scalar(kind, real, imaginary, bits);
    }
}

package culvert;

import culvert.bytecode.ThrowSites;
import culvert.flat.KernelApi;
import culvert.flat.RuntimeApi;
import java.lang.reflect.Constructor;
import java.util.regex.Pattern;

/** Gives an item's failure as the exception of a plain loop, with the item and the line in its message. */
final class LambdaFailures {
    private LambdaFailures() {}

    /** The exception for this thread's last failure. */
    static Throwable last() {
        CulvertException error = CulvertException.lastError();
        if (error.status() != ErrorStatus.LAMBDA_FAILED) {
            return error;
        }
        String message = error.getMessage().substring(error.getMessage().indexOf(": ") + 2);
        int fault = RuntimeApi.errorFault();
        return switch (fault) {
            case KernelApi.CULVERT_FAULT_VIEW_INDEX -> new IndexOutOfBoundsException(message);
            case KernelApi.CULVERT_FAULT_ARRAY_INDEX -> new ArrayIndexOutOfBoundsException(message);
            case KernelApi.CULVERT_FAULT_DIVISION, KernelApi.CULVERT_FAULT_OVERFLOW -> new ArithmeticException(message);
            default -> {
                Throwable thrown = ThrowSites.thrownBy(fault);
                yield thrown != null ? located(thrown, message.substring(message.indexOf('('))) : error;
            }
        };
    }

    /** For what the lambda itself has thrown. The JIT may leave out the trace of an exception that is thrown often. */
    static Throwable onHost(Throwable thrown, String item) {
        Pattern library = Pattern.compile(
                "java\\..*|jdk\\..*|culvert\\.(\\w+View|WorkGroup|GroupAtomics|ItemRandom|RandomStreams)");
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (!library.matcher(frame.getClassName()).matches()) {
                return located(thrown, "(" + item + ", at " + frame.getFileName() + ":" + frame.getLineNumber() + ")");
            }
        }
        return located(thrown, "(" + item + ")");
    }

    /** It throws an {@link Error} itself. */
    static RuntimeException unchecked(Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        return failure instanceof RuntimeException runtime ? runtime : new IllegalStateException(failure);
    }

    /** A class that cannot be given a message keeps its own, and has the place as a suppressed exception. */
    private static Throwable located(Throwable thrown, String place) {
        String message = thrown.getMessage() != null ? thrown.getMessage() + " " + place : place;
        Throwable made = withMessage(thrown, message);
        if (made == null || !message.equals(made.getMessage())) {
            thrown.addSuppressed(new RuntimeException(place));
            return thrown;
        }
        made.setStackTrace(thrown.getStackTrace());
        return made;
    }

    private static Throwable withMessage(Throwable thrown, String message) {
        if (thrown.getClass() == AssertionError.class) {
            return new AssertionError(message);
        }
        try {
            Constructor<? extends Throwable> constructor = thrown.getClass().getDeclaredConstructor(String.class);
            return constructor.trySetAccessible() ? constructor.newInstance(message) : null;
        } catch (ReflectiveOperationException lacking) {
            return null;
        }
    }
}

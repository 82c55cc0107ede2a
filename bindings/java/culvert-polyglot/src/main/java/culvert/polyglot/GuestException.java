package culvert.polyglot;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import com.oracle.truffle.api.exception.AbstractTruffleException;
import com.oracle.truffle.api.interop.ExceptionType;
import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.interop.UnknownIdentifierException;
import com.oracle.truffle.api.library.ExportLibrary;
import com.oracle.truffle.api.library.ExportMessage;
import culvert.CulvertException;
import culvert.ErrorStatus;
import java.util.List;
import java.util.function.Supplier;

/** A failure that a guest language can catch. Its {@code status} is the name of an {@link ErrorStatus}. */
@ExportLibrary(InteropLibrary.class)
final class GuestException extends AbstractTruffleException {
    private static final long serialVersionUID = 1;
    private static final List<String> MEMBERS = List.of("message", "status");

    private final ErrorStatus status;
    private final ExceptionType type;

    GuestException(String message) {
        this(message, ErrorStatus.INVALID_ARGUMENT);
    }

    GuestException(String message, ErrorStatus status) {
        this(message, status, ExceptionType.RUNTIME_ERROR, null);
    }

    GuestException(String message, ExceptionType type) {
        this(message, ErrorStatus.INVALID_ARGUMENT, type, null);
    }

    private GuestException(String message, ErrorStatus status, ExceptionType type, Throwable cause) {
        super(message, cause, UNLIMITED_STACK_TRACE, null);
        this.status = status;
        this.type = type;
    }

    /** Runs work for a guest. Truffle would take what the object layer throws for a fault of the language's own. */
    static <T> T guard(Supplier<T> work) {
        try {
            return work.get();
        } catch (CulvertException failure) {
            throw new GuestException(failure.getMessage(), failure.status(), ExceptionType.RUNTIME_ERROR, failure);
        } catch (IllegalArgumentException | IllegalStateException failure) {
            throw new GuestException(
                    failure.getMessage(), ErrorStatus.INVALID_ARGUMENT, ExceptionType.RUNTIME_ERROR, failure);
        } catch (OutOfMemoryError failure) {
            // A script's sizes decide how large a Java array is asked for.
            String message = "Java has too little memory for this call: " + failure.getMessage();
            throw new GuestException(message, ErrorStatus.OUT_OF_MEMORY, ExceptionType.RUNTIME_ERROR, failure);
        }
    }

    @ExportMessage
    ExceptionType getExceptionType() {
        return type;
    }

    @ExportMessage
    boolean isExceptionIncompleteSource() {
        return false;
    }

    @ExportMessage
    boolean hasMembers() {
        return true;
    }

    @ExportMessage
    @TruffleBoundary
    Object getMembers(boolean includeInternal) {
        return GuestList.of(MEMBERS);
    }

    @ExportMessage
    @TruffleBoundary
    boolean isMemberReadable(String name) {
        return MEMBERS.contains(name);
    }

    @ExportMessage
    @TruffleBoundary
    Object readMember(String name) throws UnknownIdentifierException {
        if (!isMemberReadable(name)) {
            throw UnknownIdentifierException.create(name);
        }
        return name.equals("status") ? status.name() : getMessage();
    }
}

package culvert.polyglot;

import com.oracle.truffle.api.exception.AbstractTruffleException;
import com.oracle.truffle.api.interop.InteropException;
import com.oracle.truffle.api.interop.InteropLibrary;
import culvert.ErrorStatus;
import java.util.stream.Collectors;

/** A shared library that a script has opened, through Truffle's native function interface. */
final class HostLibrary {
    private static final InteropLibrary INTEROP = InteropLibrary.getUncached();

    private final Session session;
    private final String file;
    private final Object library;

    /** A name with no slash is left to the system's loader. */
    HostLibrary(Session session, Given name) {
        this.session = session;
        file = name.asText();
        // The interface's strings have no escapes, and end at the kind of quote that they began with.
        String quote = file.contains("\"") ? "'" : "\"";
        if (file.isEmpty() || file.contains(quote) || file.indexOf(0) >= 0) {
            throw name.mustBe("a library's name or path, with no zero and at most one kind of quote");
        }
        try {
            library = session.nativeInterface("load (RTLD_NOW) " + quote + file + quote);
        } catch (GuestException refusal) {
            throw refusal;
        } catch (AbstractTruffleException failure) {
            throw new GuestException("cannot load " + file + ": " + failure.getMessage(), ErrorStatus.IO_ERROR);
        }
    }

    GuestFunction bind(Signature signature) {
        String symbol = signature.wantsCxxName() ? CxxName.of(signature) : signature.name();
        String types = signature.parameters().stream().map(HostLibrary::type).collect(Collectors.joining(","));
        Object shape = session.nativeInterface(
                "(" + types + "):" + signature.result().map(HostLibrary::type).orElse("VOID"));
        try {
            Object function = INTEROP.invokeMember(shape, "bind", INTEROP.readMember(library, symbol));
            return new HostFunction(session, signature, function).function();
        } catch (InteropException absent) {
            throw new GuestException(file + " has no " + symbol
                    + (signature.wantsCxxName()
                            ? ", which is " + signature.name() + "(" + signature.spelling() + ") in C++"
                            : "; a function that is not extern \"C\" needs cxx before its name"));
        }
    }

    private static String type(Signature.Declared declared) {
        if (declared.isPointer()) {
            return "POINTER";
        }
        ScalarType type = declared.type().orElseThrow();
        return switch (type.element) {
            case FLOAT32 -> "FLOAT";
            case FLOAT64 -> "DOUBLE";
            case INT8, INT16, INT32, INT64 -> "S" + type.element.name();
            default -> type.element.name();
        };
    }
}

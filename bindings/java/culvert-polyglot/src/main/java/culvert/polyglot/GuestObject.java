package culvert.polyglot;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.interop.TruffleObject;
import com.oracle.truffle.api.interop.UnknownIdentifierException;
import com.oracle.truffle.api.library.ExportLibrary;
import com.oracle.truffle.api.library.ExportMessage;
import com.oracle.truffle.api.utilities.TriState;

/** What the language's values share: an identity, a text, and members. */
@ExportLibrary(InteropLibrary.class)
abstract class GuestObject implements TruffleObject {
    private volatile Members members;

    /** Lists its members. That waits for their first use, because a view is made for each row that a script indexes. */
    void declare(Members members) {}

    /** Whether it has a member, which need not be one that it lists. */
    boolean has(String name) {
        return members().has(name);
    }

    /** The member with a name that it has. */
    Object read(String name) {
        return members().read(name);
    }

    final Members members() {
        if (members == null) {
            declareOnce();
        }
        return members;
    }

    private synchronized void declareOnce() {
        if (members == null) {
            Members declared = new Members();
            declare(declared);
            members = declared;
        }
    }

    @Override
    public abstract String toString();

    @ExportMessage
    final boolean hasMembers() {
        return true;
    }

    @ExportMessage
    @TruffleBoundary
    final Object getMembers(boolean includeInternal) {
        return GuestList.of(members().names());
    }

    @ExportMessage
    @TruffleBoundary
    final boolean isMemberReadable(String name) {
        return has(name);
    }

    @ExportMessage
    @TruffleBoundary
    final boolean isMemberInvocable(String name) {
        return members().isFunction(name);
    }

    @ExportMessage
    @TruffleBoundary
    final Object readMember(String name) throws UnknownIdentifierException {
        if (!has(name)) {
            throw UnknownIdentifierException.create(name);
        }
        return GuestException.guard(() -> read(name));
    }

    @ExportMessage
    @TruffleBoundary
    final Object invokeMember(String name, Object[] arguments) throws UnknownIdentifierException {
        return new Given(name, readMember(name)).call(arguments);
    }

    @ExportMessage
    @TruffleBoundary
    final Object toDisplayString(boolean allowSideEffects) {
        return toString();
    }

    @ExportMessage
    final TriState isIdenticalOrUndefined(Object other) {
        return other instanceof GuestObject object ? TriState.valueOf(this == object) : TriState.UNDEFINED;
    }

    @ExportMessage
    @TruffleBoundary
    final int identityHashCode() {
        return System.identityHashCode(this);
    }
}

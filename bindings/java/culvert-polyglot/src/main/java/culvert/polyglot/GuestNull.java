package culvert.polyglot;

import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.interop.TruffleObject;
import com.oracle.truffle.api.library.ExportLibrary;
import com.oracle.truffle.api.library.ExportMessage;

/** What a function with no result returns. */
@ExportLibrary(InteropLibrary.class)
final class GuestNull implements TruffleObject {
    static final GuestNull VALUE = new GuestNull();

    private GuestNull() {}

    @ExportMessage
    boolean isNull() {
        return true;
    }

    @ExportMessage
    Object toDisplayString(boolean allowSideEffects) {
        return "null";
    }
}

package culvert.polyglot;

import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.interop.TruffleObject;
import com.oracle.truffle.api.library.ExportLibrary;
import com.oracle.truffle.api.library.ExportMessage;

/** An address on its way to a host function. */
@ExportLibrary(InteropLibrary.class)
final class Pointer implements TruffleObject {
    private final long address;

    Pointer(long address) {
        this.address = address;
    }

    @ExportMessage
    boolean isPointer() {
        return true;
    }

    @ExportMessage
    long asPointer() {
        return address;
    }
}

package culvert.polyglot;

import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.interop.TruffleObject;
import com.oracle.truffle.api.library.ExportLibrary;
import com.oracle.truffle.api.library.ExportMessage;
import culvert.DeviceArray;
import culvert.ElementType;

/**
 * An address that the language gave out. It is a number and a pointer, and knows its memory even once that is freed.
 */
@ExportLibrary(value = InteropLibrary.class, delegateTo = "number")
final class Address implements TruffleObject, Resident {
    final Object number;
    final Allocation allocation;
    final long offset;

    Address(long number, Allocation allocation, long offset) {
        this.number = number;
        this.allocation = allocation;
        this.offset = offset;
    }

    /** The bytes from here to the end of its memory. */
    DeviceArray rest(Work work) {
        DeviceArray bytes = work.retyped(work.use(allocation), ElementType.INT8);
        return work.temporary(bytes.slice(0, offset, bytes.size()));
    }

    @Override
    public Lane lane() {
        return allocation.lane();
    }

    @ExportMessage
    boolean isPointer() {
        return true;
    }

    @ExportMessage
    long asPointer() {
        return (Long) number;
    }
}

package culvert.polyglot;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.library.ExportLibrary;
import com.oracle.truffle.api.library.ExportMessage;
import java.util.List;
import java.util.function.LongFunction;

/** A read-only array whose elements are found as they are read. */
@ExportLibrary(InteropLibrary.class)
final class GuestList extends GuestObject {
    private final long size;
    private final LongFunction<?> element;

    GuestList(long size, LongFunction<?> element) {
        this.size = size;
        this.element = element;
    }

    static GuestList of(List<?> values) {
        return new GuestList(values.size(), index -> values.get((int) index));
    }

    /** Truffle's own exception for a wrong index would reach JavaScript as {@code undefined}. */
    static void requireIndex(long index, long size) {
        if (index < 0 || index >= size) {
            throw wrongIndex(index, size);
        }
    }

    static GuestException wrongIndex(Object index, long size) {
        return new GuestException("the index is " + index + " but the array has " + size + " elements");
    }

    @ExportMessage
    boolean hasArrayElements() {
        return true;
    }

    @ExportMessage
    long getArraySize() {
        return size;
    }

    @ExportMessage
    boolean isArrayElementReadable(long index) {
        return index >= 0 && index < size;
    }

    @ExportMessage
    @TruffleBoundary
    Object readArrayElement(long index) {
        requireIndex(index, size);
        return element.apply(index);
    }

    @Override
    public String toString() {
        return "a read-only array of " + size;
    }
}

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

    @Override
    boolean has(String name) {
        return Indices.isName(name);
    }

    @Override
    Object read(String name) {
        return element.apply(Indices.named(name, size));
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
        Indices.require(index, size);
        return element.apply(index);
    }

    @Override
    public String toString() {
        return "a read-only array of " + size;
    }
}

package culvert.polyglot;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.interop.UnsupportedMessageException;
import com.oracle.truffle.api.library.ExportLibrary;
import com.oracle.truffle.api.library.ExportMessage;
import culvert.ArrayLayout;
import culvert.ArrayOptions;
import culvert.DeviceArray;
import culvert.MemoryKind;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A script's array in managed memory, or a view of one that has lost its leading axes. A view is only an offset, so
 * indexing makes no native object.
 */
@ExportLibrary(InteropLibrary.class)
final class GuestArray extends GuestObject implements Resident {
    static final int MOST_AXES = 8;

    private static final ArrayOptions MANAGED = new ArrayOptions().memory(MemoryKind.MANAGED);

    /** What an array shares with its views. */
    private static final class Whole {
        final Allocation allocation;
        final ArrayType type;
        final DeviceArray shaped;
        final long[] shape;
        final long[] strides;

        Whole(Allocation allocation, ArrayType type, DeviceArray shaped) {
            this.allocation = allocation;
            this.type = type;
            this.shaped = shaped;
            shape = shaped.shape();
            strides = shaped.strides();
        }
    }

    private final Whole whole;

    /** Null unless it is a view. */
    private final GuestArray parent;

    private final long indexInParent;

    /** The whole's axis that is its first. */
    private final int axis;

    private final long offset;

    private GuestArray(Whole whole, GuestArray parent, long indexInParent, int axis, long offset) {
        this.whole = whole;
        this.parent = parent;
        this.indexInParent = indexInParent;
        this.axis = axis;
        this.offset = offset;
    }

    /** Makes an array and has its elements set. It is idle when it is returned, and is freed if that fails. */
    static GuestArray create(
            Lane lane, ArrayType type, long[] shape, ArrayLayout layout, Consumer<GuestArray> initialize) {
        DeviceArray flat = lane.context().allocate(type.element, MANAGED, elementsIn(shape));
        Allocation allocation = new Allocation(lane, flat, lane.lease(flat));
        try {
            long[] reversed = IntStream.rangeClosed(1, shape.length)
                    .mapToLong(i -> shape[shape.length - i])
                    .toArray();
            DeviceArray shaped = layout == ArrayLayout.ROW_MAJOR
                    ? flat.reshape(shape)
                    : flat.reshape(reversed).transpose();
            GuestArray array = new GuestArray(new Whole(allocation, type, shaped), null, 0, 0, 0);
            initialize.accept(array);
            lane.synchronize();
            return array;
        } catch (RuntimeException failure) {
            allocation.free();
            throw failure;
        }
    }

    static GuestArray of(Given given) {
        return given.as(GuestArray.class, "a device array of this context, which DeviceArray.map makes from any other");
    }

    @Override
    public Lane lane() {
        return whole.allocation.lane();
    }

    Allocation allocation() {
        return whole.allocation;
    }

    ArrayType type() {
        return whole.type;
    }

    int rank() {
        return whole.shape.length - axis;
    }

    DeviceArray shaped(Work work) {
        work.use(whole.allocation);
        return parent == null
                ? whole.shaped
                : work.temporary(parent.shaped(work).index(0, indexInParent));
    }

    /** Its elements in the order of memory, as a pointer to them would meet them. */
    DeviceArray flat(Work work) {
        DeviceArray all = work.use(whole.allocation);
        if (parent == null) {
            return all;
        }
        long size = elementsIn(shape());
        long last = IntStream.range(axis, whole.shape.length)
                .mapToLong(i -> (whole.shape[i] - 1) * whole.strides[i])
                .sum();
        if (last + 1 != size) {
            throw new GuestException(this + " has gaps, because its array is column-major; copy it first");
        }
        return work.temporary(all.slice(0, offset, offset + size));
    }

    /** The view at an index of its first axis, which is not its last. */
    GuestArray row(long index) {
        return new GuestArray(whole, this, index, axis + 1, place(index));
    }

    void set(long index, Given value) {
        if (rank() > 1) {
            throw new GuestException(this + " has arrays for elements, which cannot be replaced; set their elements");
        }
        whole.type.write(value, whole.allocation.idle(), place(index));
    }

    @Override
    void declare(Members members) {
        Session session = CulvertLanguage.session();
        members.live(
                "pointer", () -> session.addresses().publish(whole.allocation, offset * whole.type.element.bytes()));
        members.live("isMemoryFreed", whole.allocation::isFreed);
        members.function("free()", call -> {
            if (parent != null) {
                throw new GuestException("free: a view has no memory of its own; free the array that it views");
            }
            session.free(whole.allocation);
            return GuestNull.VALUE;
        });
        if (rank() == 1) {
            new ArrayCopies(session, this).declare(members);
        }
    }

    @Override
    boolean has(String name) {
        return super.has(name) || Indices.isName(name);
    }

    @Override
    Object read(String name) {
        return Indices.isName(name) ? readArrayElement(Indices.named(name, getArraySize())) : super.read(name);
    }

    @ExportMessage
    @TruffleBoundary
    boolean isMemberModifiable(String name) {
        return rank() == 1 && Indices.isNameInside(name, getArraySize());
    }

    @ExportMessage
    boolean isMemberInsertable(String name) {
        return false;
    }

    @ExportMessage
    @TruffleBoundary
    void writeMember(String name, Object value) throws UnsupportedMessageException {
        if (!Indices.isName(name)) {
            throw UnsupportedMessageException.create();
        }
        writeArrayElement(Indices.named(name, getArraySize()), value);
    }

    @ExportMessage
    boolean hasArrayElements() {
        return true;
    }

    @ExportMessage
    long getArraySize() {
        return whole.shape[axis];
    }

    @ExportMessage
    boolean isArrayElementReadable(long index) {
        return index >= 0 && index < getArraySize();
    }

    @ExportMessage
    boolean isArrayElementModifiable(long index) {
        return rank() == 1 && isArrayElementReadable(index);
    }

    @ExportMessage
    boolean isArrayElementInsertable(long index) {
        return false;
    }

    @ExportMessage
    @TruffleBoundary
    Object readArrayElement(long index) {
        whole.allocation.requireAlive();
        return rank() > 1
                ? row(index)
                : GuestException.guard(() -> whole.type.read(whole.allocation.idle(), place(index)));
    }

    @ExportMessage
    @TruffleBoundary
    void writeArrayElement(long index, Object value) {
        GuestException.guard(() -> {
            set(index, new Given(() -> "the value for element " + index + " of " + this, value));
            return this;
        });
    }

    @Override
    public String toString() {
        return (parent != null ? "a view " : "")
                + whole.type
                + Arrays.stream(shape()).mapToObj(extent -> "[" + extent + "]").collect(Collectors.joining());
    }

    private long[] shape() {
        return Arrays.copyOfRange(whole.shape, axis, whole.shape.length);
    }

    private long place(long index) {
        Indices.require(index, getArraySize());
        return offset + index * whole.strides[axis];
    }

    private static long elementsIn(long[] shape) {
        try {
            return Arrays.stream(shape).reduce(1, Math::multiplyExact);
        } catch (ArithmeticException overflow) {
            throw new GuestException(
                    "an array of " + Arrays.toString(shape) + " has more elements than 64 bits can count");
        }
    }
}

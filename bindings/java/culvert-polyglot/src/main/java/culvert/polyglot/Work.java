package culvert.polyglot;

import culvert.ArrayLayout;
import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.DeviceResource;
import culvert.ElementType;
import java.util.ArrayList;
import java.util.List;

/** One call's work on a device. Its end marks the memory that it used as busy, and closes its temporaries. */
final class Work implements AutoCloseable {
    private final Lane lane;
    private final List<Allocation> used = new ArrayList<>();
    private final List<DeviceResource> temporaries = new ArrayList<>();

    Work(Lane lane) {
        this.lane = lane;
    }

    Lane lane() {
        return lane;
    }

    DeviceContext gpu() {
        return lane.context();
    }

    <T extends DeviceResource> T temporary(T resource) {
        temporaries.add(resource);
        return resource;
    }

    DeviceArray use(Allocation allocation) {
        used.add(allocation);
        return allocation.array();
    }

    /** An argument that must be an array, with its shape. */
    DeviceArray shaped(Given array) {
        return GuestArray.of(array).shaped(this);
    }

    /** The bytes of a contiguous vector as elements of another type. Any part of one at the end is left off. */
    DeviceArray retyped(DeviceArray vector, ElementType type) {
        if (vector.type() == type) {
            return vector;
        }
        DeviceArray bytes = temporary(vector.reinterpret(ElementType.INT8));
        DeviceArray whole = temporary(bytes.slice(0, 0, bytes.size() - bytes.size() % type.bytes()));
        return temporary(whole.reinterpret(type));
    }

    /** A library's new result as a script takes it: a copy in managed memory, or a number if it has no axes. */
    Object result(DeviceArray made) {
        // A script has no arrays of bool, so it gets ones and zeros.
        ArrayType type = temporary(made).type() == ElementType.BOOL ? ArrayType.CHAR : ArrayType.of(made.type());
        if (made.rank() == 0) {
            return type.isReal() ? (Object) made.getDouble() : (Object) made.getLong();
        }
        return GuestArray.create(
                lane, type, made.shape(), ArrayLayout.ROW_MAJOR, copy -> gpu().convert(made, copy.shaped(this)));
    }

    @Override
    public void close() {
        used.forEach(Allocation::used);
        temporaries.forEach(DeviceResource::close);
    }
}

package jcuda.internal;

import java.util.ArrayList;
import java.util.List;
import jcuda.Pointer;

/** The arguments of one call of cusolverMg, as JCuda takes them. Closing it brings the results back. */
public final class PerDevice implements AutoCloseable {
    private final List<DeviceCopy> copies = new ArrayList<>();
    private final long[] size = {0};
    private int[] narrowSize;

    public Pointer list(Pointer[] pointers) {
        return pointers != null ? Pointer.to(pointers) : null;
    }

    public Pointer list(int[][] arrays) {
        if (arrays == null) {
            return null;
        }
        Pointer[] pointers = new Pointer[arrays.length];
        for (int i = 0; i < arrays.length; i++) {
            DeviceCopy copy = DeviceCopy.forEveryDevice(arrays[i]);
            copies.add(copy);
            pointers[i] = copy.pointer();
        }
        return Pointer.to(pointers);
    }

    /** Null and an empty array are passed on as such, for the call to refuse. */
    public long[] size(int[] output) {
        if (output == null || output.length == 0) {
            return output == null ? null : new long[0];
        }
        narrowSize = output;
        size[0] = output[0];
        return size;
    }

    @Override
    public void close() {
        closeFrom(0);
        if (narrowSize == null) {
            return;
        }
        if (size[0] > Integer.MAX_VALUE) {
            throw new ArithmeticException("lwork is " + size[0] + ", which needs the overload that takes a long[]");
        }
        narrowSize[0] = (int) size[0];
    }

    private void closeFrom(int first) {
        if (first < copies.size()) {
            try (DeviceCopy copy = copies.get(first)) {
                closeFrom(first + 1);
            }
        }
    }
}

package culvert;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.junit.jupiter.api.Test;

class ArrayTest extends OnDevice {
    @Test
    void everyPrimitiveArrayMakesTheRoundTrip() {
        assertArrayEquals(new byte[] {1, -2}, gpu.upload(new byte[] {1, -2}).toByteArray());
        assertArrayEquals(new short[] {1, -2}, gpu.upload(new short[] {1, -2}).toShortArray());
        assertArrayEquals(new int[] {1, -2}, gpu.upload(new int[] {1, -2}).toIntArray());
        assertArrayEquals(
                new long[] {Long.MIN_VALUE},
                gpu.upload(new long[] {Long.MIN_VALUE}).toLongArray());
        assertArrayEquals(new float[] {0.1f}, gpu.upload(new float[] {0.1f}).toFloatArray());
        assertArrayEquals(new double[0], gpu.upload(new double[0]).toDoubleArray());
        assertArrayEquals(
                new short[] {-1},
                gpu.upload(HostData.of(new char[] {65535}), ElementType.UINT16).toShortArray());
    }

    @Test
    void partsOfArraysAndBuffersAreCopiedAndNothingElse() {
        DeviceArray x = gpu.upload(HostData.of(new int[] {9, 1, 2, 9}, 1, 2), ElementType.INT32);
        int[] target = {7, 7, 7, 7};
        gpu.download(x, HostData.of(target, 2, 2));
        assertArrayEquals(new int[] {7, 7, 1, 2}, target);
        for (ByteBuffer buffer : new ByteBuffer[] {ByteBuffer.allocate(16), ByteBuffer.allocateDirect(16)}) {
            gpu.download(
                    x,
                    HostData.of(
                            buffer.order(ByteOrder.nativeOrder()).position(4).limit(12)));
            assertEquals(4, buffer.position());
            assertEquals(0, buffer.getInt(0));
            assertEquals(2, buffer.getInt(8));
        }
        assertThrows(IndexOutOfBoundsException.class, () -> HostData.of(target, 3, 2));
    }

    @Test
    void mismatchedHostDataIsRefusedAndLeavesNoArrayBehind() {
        assertRefused("has 3 values", () -> gpu.upload(new float[3], 2, 2));
        assertEquals(0, gpu.count(ResourceKind.ARRAY));
        DeviceArray x = gpu.zeros(ElementType.FLOAT32, 4);
        assertRefused("the lengths must match", () -> gpu.download(x, HostData.of(new float[3])));
        assertRefused("the types must match", x::toDoubleArray);
        assertThrows(NullPointerException.class, () -> gpu.copy(x, null));
    }

    @Test
    void viewsDescribeAndShareTheirArray() {
        DeviceArray a = gpu.upload(new int[] {0, 1, 2, 3, 4, 5}, 2, 3);
        assertArrayEquals(new long[] {3, 2}, a.transpose().shape());
        assertArrayEquals(new long[] {1, 3}, a.transpose(1, 0).strides());
        assertFalse(a.transpose().isContiguous());
        assertArrayEquals(new int[] {5, 3, 1}, a.reshape(-1).slice(0, 5, -1, -2).toIntArray());
        gpu.copy(a.index(0, 0), a.index(0, 1));
        assertArrayEquals(new int[] {0, 1, 2, 0, 1, 2}, a.toIntArray());
        ArrayOptions byColumn = new ArrayOptions().layout(ArrayLayout.COLUMN_MAJOR);
        assertArrayEquals(
                new long[] {1, 2},
                gpu.allocate(ElementType.INT8, byColumn, 2, 3).strides());
    }

    @Test
    void everyKindOfScalarArrivesWhole() {
        DeviceArray integers = gpu.allocate(ElementType.INT64, 1);
        gpu.fill(Long.MAX_VALUE - 1, integers);
        assertArrayEquals(new long[] {Long.MAX_VALUE - 1}, integers.toLongArray());
        DeviceArray unsigned = gpu.allocate(ElementType.UINT64, 1);
        gpu.fill(-2L, unsigned);
        assertArrayEquals(new long[] {-2}, unsigned.toLongArray());
        DeviceArray complex = gpu.allocate(ElementType.COMPLEX64, 2);
        gpu.fill(new ComplexNumber(1, -2), complex.index(0, 0));
        gpu.fill(complex.index(0, 0).conjugate(), complex.index(0, 1));
        assertArrayEquals(new float[] {1, -2, 1, 2}, complex.toFloatArray());
        assertRefused("does not fit", () -> gpu.fill(0.5, integers));
    }

    @Test
    void aCopyIsApartFromTheMatrixWhoseDiagonalIsSet() {
        DeviceArray a = gpu.zeros(ElementType.FLOAT64, 2, 3);
        a.setDouble(0, 2, -4);
        DeviceArray before = gpu.copy(a);
        gpu.fill(5, a.diagonal());
        assertArrayEquals(new double[] {5, 0, -4, 0, 5, 0}, a.toDoubleArray());
        ArrayMath math = gpu.math();
        assertArrayEquals(new double[] {-4, 1, -4, 0, 2, 0}, new double[] {
            math.sum(before), math.mean(a), math.min(a), math.max(before), math.argmin(a), math.argmax(a)
        });
    }
}

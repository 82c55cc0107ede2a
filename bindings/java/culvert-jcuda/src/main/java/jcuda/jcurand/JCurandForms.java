package jcuda.jcurand;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import jcuda.Pointer;
import jcuda.internal.Values;

/** JCuda's copies of cuRAND's tables. The generator adds them to {@link JCurand}. */
final class JCurandForms {
    private static final int DIMENSIONS = 20_000;

    private JCurandForms() {}

    /** Sets the first element to the 32 vectors of each of 20,000 dimensions. */
    public static int curandGetDirectionVectors32(int[][][] vectors, int set) {
        return table(it -> JCurand.curandGetDirectionVectors32(it, set), 32 * Integer.BYTES, bytes -> {
            IntBuffer values = bytes.asIntBuffer();
            vectors[0] = new int[DIMENSIONS][32];
            for (int[] dimension : vectors[0]) {
                values.get(dimension);
            }
        });
    }

    /** Sets the first element to the 64 vectors of each of 20,000 dimensions. */
    public static int curandGetDirectionVectors64(long[][][] vectors, int set) {
        return table(it -> JCurand.curandGetDirectionVectors64(it, set), 64 * Long.BYTES, bytes -> {
            LongBuffer values = bytes.asLongBuffer();
            vectors[0] = new long[DIMENSIONS][64];
            for (long[] dimension : vectors[0]) {
                values.get(dimension);
            }
        });
    }

    /** Sets the first element to the constant of each of 20,000 dimensions. */
    public static int curandGetScrambleConstants32(int[][] constants) {
        return table(JCurand::curandGetScrambleConstants32, Integer.BYTES, bytes -> {
            constants[0] = new int[DIMENSIONS];
            bytes.asIntBuffer().get(constants[0]);
        });
    }

    /** Sets the first element to the constant of each of 20,000 dimensions. */
    public static int curandGetScrambleConstants64(long[][] constants) {
        return table(JCurand::curandGetScrambleConstants64, Long.BYTES, bytes -> {
            constants[0] = new long[DIMENSIONS];
            bytes.asLongBuffer().get(constants[0]);
        });
    }

    private static int table(ToIntFunction<Pointer> find, int bytesEach, Consumer<ByteBuffer> copy) {
        Pointer table = new Pointer();
        int status = find.applyAsInt(table);
        if (status == curandStatus.CURAND_STATUS_SUCCESS) {
            copy.accept(Values.foreign(table, DIMENSIONS * bytesEach));
        }
        return status;
    }
}

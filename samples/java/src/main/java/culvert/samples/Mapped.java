package culvert.samples;

import culvert.ArrayOptions;
import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.ElementType;
import culvert.MemoryKind;
import java.nio.FloatBuffer;
import java.util.StringJoiner;

/** Scales host memory in place on the device, with no copy. */
public final class Mapped {
    private Mapped() {}

    public static void main(String[] args) {
        try (DeviceContext gpu = DeviceContext.open()) {
            DeviceArray x = gpu.allocate(ElementType.FLOAT32, new ArrayOptions().memory(MemoryKind.MAPPED), 5);
            FloatBuffer values = x.asFloatBuffer();
            for (int i = 0; i < 5; i++) {
                values.put(i, (float) i);
            }
            gpu.blas().scal(2, x);
            gpu.synchronize();
            StringJoiner line = new StringJoiner(" ");
            while (values.hasRemaining()) {
                line.add(Integer.toString((int) values.get()));
            }
            System.out.println(line);
        }
    }
}

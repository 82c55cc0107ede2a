package culvert.samples;

import culvert.ArrayOptions;
import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.ElementType;
import culvert.ManagedAttachment;
import culvert.MemoryKind;
import java.nio.FloatBuffer;

/** Takes a dot product in managed memory, which the host fills directly. */
public final class Managed {
    private Managed() {}

    public static void main(String[] args) {
        try (DeviceContext gpu = DeviceContext.open()) {
            DeviceArray x = gpu.allocate(ElementType.FLOAT32, new ArrayOptions().memory(MemoryKind.MANAGED), 10);
            FloatBuffer values = x.asFloatBuffer();
            for (int i = 0; i < 10; i++) {
                values.put(i, (float) i);
            }
            gpu.attach(ManagedAttachment.STREAM, x);
            System.out.println((int) gpu.blas().dot(x, x));
        }
    }
}

package culvert.samples;

import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.DeviceKernel;
import culvert.ElementType;
import culvert.KernelSource;
import java.util.stream.IntStream;

/** Adds two vectors with a kernel of its own. The writes and the launch are queued, and only the read waits. */
public final class VectorAdd {
    private static final String SOURCE = """
            __kernel void add(__global const float* a, __global const float* b, __global float* c, int n) {
                int i = get_global_id(0);
                if (i < n) c[i] = a[i] + b[i];
            }
            """;

    private VectorAdd() {}

    public static void main(String[] args) {
        int count = 11_444_777;
        float[] a = new float[count];
        float[] b = new float[count];
        for (int i = 0; i < count; i++) {
            a[i] = (float) i;
            b[i] = (float) (i % 1000);
        }

        try (DeviceContext gpu = DeviceContext.open()) {
            DeviceKernel add = gpu.build(KernelSource.opencl(SOURCE)).kernel("add");
            DeviceArray sums = gpu.allocate(ElementType.FLOAT32, count);
            gpu.launch(add.over(count, 256), gpu.upload(a), gpu.upload(b), sums, count);
            float[] c = sums.toFloatArray();

            long correct =
                    IntStream.range(0, count).filter(i -> c[i] == a[i] + b[i]).count();
            System.out.println(correct + " of " + count + " sums are correct");
            if (correct != count) {
                System.exit(1);
            }
        }
    }
}

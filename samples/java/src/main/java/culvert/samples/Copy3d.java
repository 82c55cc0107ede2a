package culvert.samples;

import culvert.ArrayLayout;
import culvert.ArrayOptions;
import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.ElementType;
import culvert.HostData;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.util.stream.IntStream;

/** Sends a block of floats through pitched memory and back. */
public final class Copy3d {
    private Copy3d() {}

    public static void main(String[] args) {
        try (DeviceContext gpu = DeviceContext.open()) {
            int count = 11 * 13 * 17;
            // A new ByteBuffer is big-endian. Its float view is converted on the way.
            FloatBuffer sent = ByteBuffer.allocate(count * Float.BYTES).asFloatBuffer();
            FloatBuffer received = FloatBuffer.allocate(count);
            for (int i = 0; i < count; i++) {
                sent.put(i, (float) i);
            }

            DeviceArray block =
                    gpu.allocate(ElementType.FLOAT32, new ArrayOptions().layout(ArrayLayout.PITCHED), 11, 13, 17);
            gpu.upload(HostData.of(sent), block);
            gpu.download(block, HostData.of(received));

            long same = IntStream.range(0, count)
                    .filter(i -> sent.get(i) == received.get(i))
                    .count();
            System.out.println("pitch: " + block.strides()[1] * Float.BYTES + " bytes");
            System.out.println(same + " of " + count + " values came back");
            if (same != count) {
                System.exit(1);
            }
        }
    }
}

package culvert.samples;

import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.MathOptions;
import culvert.TopK;
import java.util.concurrent.CompletableFuture;

/** Finds the rows of a matrix that are nearest to a query. Any number of threads may ask at once. */
final class Neighbours {
    /** The nearest comes first. */
    @SuppressWarnings("ArrayRecordComponent")
    record Found(long[] rows, float[] squaredDistances) {}

    private static final MathOptions SMALLEST = new MathOptions().smallest(true);

    private final DeviceContext gpu;
    private final DeviceArray vectors;

    Neighbours(DeviceContext gpu, DeviceArray vectors) {
        this.gpu = gpu;
        this.vectors = vectors;
    }

    int length() {
        return (int) vectors.extent(1);
    }

    /** Each search has a scope and a stream of its own. Cancelling its future stops it. */
    CompletableFuture<Found> nearest(float[] query, int count) {
        return gpu.async(scope -> {
            scope.setMemoryLimit((64 << 20) + 32 * vectors.extent(0));
            DeviceArray distances =
                    vectors.subtract(scope.upload(query)).square().sum(1);
            TopK nearest = scope.math().topK(distances, count, 0, SMALLEST);
            return new Found(nearest.indices().toLongArray(), nearest.values().toFloatArray());
        });
    }
}

package culvert.samples;

import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.DeviceRandom;
import culvert.ElementType;

/** Multiplies a batch of random matrices in one call, and checks the products on the host. */
public final class Gemm {
    private static final int BATCH = 10;
    private static final int N = 100;

    private Gemm() {}

    public static void main(String[] args) {
        int correct;
        try (DeviceContext gpu = DeviceContext.open()) {
            DeviceRandom generator = gpu.random().create(1234);
            DeviceArray a = gpu.random().uniform(generator, ElementType.FLOAT32, BATCH, N, N);
            DeviceArray b = gpu.random().uniform(generator, ElementType.FLOAT32, BATCH, N, N);
            DeviceArray c = gpu.blas().gemm(a, b);
            correct = countCorrect(a.toFloatArray(), b.toFloatArray(), c.toFloatArray());
        }
        System.out.println(BATCH + " products of " + N + " x " + N + ": " + correct + " of " + BATCH * N * N
                + " entries are correct");
        System.exit(correct == BATCH * N * N ? 0 : 1);
    }

    private static int countCorrect(float[] a, float[] b, float[] c) {
        int correct = 0;
        for (int at = 0; at < c.length; at++) {
            int row = at - at % N;
            int column = at - at % (N * N) + at % N;
            double sum = 0;
            for (int k = 0; k < N; k++) {
                sum += (double) a[row + k] * b[column + k * N];
            }
            correct += Math.abs(c[at] - sum) <= 1e-5 * sum ? 1 : 0;
        }
        return correct;
    }
}

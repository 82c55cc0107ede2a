package culvert.samples;

import culvert.ArrayExpression;
import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.DeviceRandom;
import culvert.ElementType;

/** Fits a logistic regression to half a million rows, by gradient descent. */
public final class Logistic {
    private Logistic() {}

    public static void main(String[] args) {
        try (DeviceContext gpu = DeviceContext.open()) {
            DeviceRandom seed = gpu.random().create(1234);
            DeviceArray x = gpu.random().normal(seed, 0, 1, ElementType.FLOAT32, 500_000, 32);
            DeviceArray truth = gpu.math().linspace(ElementType.FLOAT32, -0.3, 0.3, 32);
            DeviceArray y = gpu.random()
                    .uniform(seed, ElementType.FLOAT32, 500_000)
                    .less(chance(x, truth))
                    .eval();
            Timing.report(
                    gpu,
                    "largest error of a weight",
                    () -> fit(gpu, x, y).subtract(truth).abs().max().item());
        }
    }

    private static ArrayExpression chance(DeviceArray x, DeviceArray weights) {
        return x.matmul(weights).negative().exp().add(1).reciprocal();
    }

    @SuppressWarnings("try") // A scope owns results without being named.
    private static DeviceArray fit(DeviceContext gpu, DeviceArray x, DeviceArray y) {
        DeviceArray weights = gpu.zeros(ElementType.FLOAT32, x.extent(1));
        for (int step = 0; step < 20; step++) {
            try (DeviceContext scope = gpu.scope()) {
                DeviceArray gradient = chance(x, weights).subtract(y).matmul(x);
                weights.assign(weights.subtract(gradient.multiply(4.0 / y.size())));
            }
        }
        return weights;
    }
}

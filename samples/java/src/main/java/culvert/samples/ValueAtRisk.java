package culvert.samples;

import culvert.ArrayExpression;
import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.ElementType;

/** Finds the loss of a portfolio that one in a hundred of a million drawn futures exceeds. */
public final class ValueAtRisk {
    private ValueAtRisk() {}

    public static void main(String[] args) {
        try (DeviceContext gpu = DeviceContext.open()) {
            DeviceArray shocks =
                    gpu.random().normal(gpu.random().create(1234), 0, 1, ElementType.FLOAT32, 1_000_000, 32);
            DeviceArray volatility = gpu.math().linspace(ElementType.FLOAT32, 0.01, 0.04, 32);
            DeviceArray holdings = gpu.math().linspace(ElementType.FLOAT32, 200, 100, 32);
            Timing.report(gpu, "value at risk", () -> {
                ArrayExpression returns = shocks.multiply(volatility)
                        .subtract(volatility.square().divide(2))
                        .expm1();
                return returns.negative()
                        .multiply(holdings)
                        .sum(1)
                        .quantile(0.99)
                        .item();
            });
        }
    }
}

package culvert.samples;

import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.DeviceRandom;
import culvert.ElementType;

/** Finds the mean sale of each of a thousand shops, over 50 million rows. */
public final class GroupBy {
    private GroupBy() {}

    public static void main(String[] args) {
        try (DeviceContext gpu = DeviceContext.open()) {
            DeviceRandom seed = gpu.random().create(1234);
            DeviceArray shops = gpu.random().integers(seed, 0, 999, ElementType.INT32, 50_000_000);
            DeviceArray sales = gpu.random().uniform(seed, ElementType.FLOAT32, shops.size());
            sales.assign(sales.add(shops));
            Timing.report(
                    gpu,
                    "best mean sale",
                    () -> shops.bincount(sales).divide(shops.bincount()).max().item());
        }
    }
}

package culvert.samples;

import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.DeviceRandom;
import culvert.FloatView;
import culvert.ItemRandom;
import culvert.RandomStreams;
import java.util.Locale;

/** Prices call options by Black and Scholes's formula, and checks one of the prices by simulation. */
public final class BlackScholes {
    private static final int PATHS = 1 << 21;
    private static final float RATE = 0.05f;
    private static final float VOLATILITY = 0.2f;

    private BlackScholes() {}

    public static void main(String[] args) {
        try (DeviceContext gpu = DeviceContext.open()) {
            DeviceArray strikes = gpu.upload(new float[] {90, 100, 110});
            DeviceArray prices = strikes.emptyLike();
            price(
                    gpu,
                    strikes.fullLike(100).floats(),
                    strikes.floats(),
                    strikes.onesLike().floats(),
                    prices.floats());

            DeviceRandom seed = gpu.random().create(1234);
            RandomStreams streams = gpu.random().streams(seed, PATHS, 4);
            double payoffs = gpu.sum(PATHS, path -> {
                ItemRandom random = streams.of(path);
                float growth = RATE - VOLATILITY * VOLATILITY / 2;
                for (int quarter = 0; quarter < 4; quarter++) {
                    growth += VOLATILITY / 2 * random.nextGaussianFloat();
                }
                return Math.max(100 * (float) Math.exp(growth) - 100, 0);
            });
            System.out.printf(
                    Locale.ROOT,
                    "by the formula: %.2f%nby simulation: %.2f%n",
                    prices.getDouble(1),
                    payoffs / PATHS * Math.exp(-RATE));
        }
    }

    public static void price(DeviceContext gpu, FloatView spots, FloatView strikes, FloatView years, FloatView prices) {
        gpu.forEach(prices.length(), i -> prices.set(i, call(spots.get(i), strikes.get(i), years.get(i))));
    }

    public static float call(float spot, float strike, float years) {
        float spread = VOLATILITY * (float) Math.sqrt(years);
        float d = ((float) Math.log(spot / strike) + (RATE + VOLATILITY * VOLATILITY / 2) * years) / spread;
        return spot * shareBelow(d) - strike * (float) Math.exp(-RATE * years) * shareBelow(d - spread);
    }

    /** The normal distribution, by formula 26.2.17 of Abramowitz and Stegun. */
    private static float shareBelow(float x) {
        float k = 1 / (1 + 0.2316419f * Math.abs(x));
        float series = k * (0.31938154f + k * (-0.35656378f + k * (1.7814779f + k * (-1.8212559f + k * 1.3302745f))));
        float tail = 0.3989423f * (float) Math.exp(-0.5f * x * x) * series;
        return x > 0 ? 1 - tail : tail;
    }
}

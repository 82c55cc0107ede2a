package culvert.samples;

import culvert.ArrayExpression;
import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.ElementType;

/** Recovers the tone in each of 512 noisy recordings, by keeping only the frequencies that stand out. */
public final class SpectralFilter {
    private static final int LENGTH = 16_000;

    private SpectralFilter() {}

    public static void main(String[] args) {
        try (DeviceContext gpu = DeviceContext.open()) {
            DeviceArray pitches =
                    gpu.math().arange(ElementType.FLOAT32, 100, 612, 1).expandDims(1);
            DeviceArray times = gpu.math().arange(ElementType.FLOAT32, LENGTH);
            DeviceArray tones =
                    pitches.multiply(2 * Math.PI / LENGTH).multiply(times).sin().eval();
            DeviceArray noise = gpu.random().normal(gpu.random().create(1234), 0, 1, tones.type(), tones.shape());
            DeviceArray noisy = tones.add(noise).eval();
            Timing.report(gpu, "noise that is left", () -> {
                DeviceArray spectrum = noisy.rfft();
                ArrayExpression power = spectrum.abs().square();
                ArrayExpression standsOut = power.greater(power.mean(1, true).multiply(20));
                DeviceArray filtered = standsOut.where(spectrum, 0).irfft();
                return filtered.subtract(tones).square().mean().sqrt().item();
            });
        }
    }
}

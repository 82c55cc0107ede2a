package culvert.samples;

import culvert.CulvertException;
import culvert.DeviceContext;
import culvert.DeviceRandom;
import culvert.ElementType;
import culvert.GeneratorKind;
import java.math.BigInteger;
import java.util.Locale;

/** Prints 100 uniform floats. */
public final class Random {
    private static final String USAGE = "random [--seed=1234] [--generator=philox|xorwow|mrg32k3a|sobol]";

    private Random() {}

    public static void main(String[] args) {
        GeneratorKind kind = GeneratorKind.PHILOX;
        Long seed = null;
        for (String flag : args) {
            String value = flag.substring(flag.indexOf('=') + 1);
            if (flag.matches("--seed=[0-9]+") && new BigInteger(value).bitLength() <= Long.SIZE) {
                seed = Long.parseUnsignedLong(value);
            } else if (flag.matches("--generator=(philox|xorwow|mrg32k3a|sobol)")) {
                kind = GeneratorKind.valueOf(value.toUpperCase(Locale.ROOT));
            } else {
                Usage.refuse(flag, USAGE);
            }
        }
        if (seed == null) {
            // Sobol's sequence has no other seed.
            seed = kind == GeneratorKind.SOBOL ? 0L : 1234L;
        }

        try (DeviceContext gpu = DeviceContext.open()) {
            DeviceRandom generator = gpu.random().create(seed, kind);
            float[] values =
                    gpu.random().uniform(generator, ElementType.FLOAT32, 100).toFloatArray();
            for (float value : values) {
                // Java's %g keeps trailing zeros, unlike C's.
                System.out.println(String.format(Locale.ROOT, "%.9g", value).replaceFirst("\\.?0*(?=e|$)", ""));
            }
        } catch (CulvertException failure) {
            System.err.println(failure.getMessage());
            System.exit(1);
        }
    }
}

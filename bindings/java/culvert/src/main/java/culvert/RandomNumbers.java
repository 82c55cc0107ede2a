package culvert;

import static culvert.Calls.check;
import static culvert.DeviceStream.initialized;

import culvert.flat.RandomApi;

/**
 * Random numbers on one stream. A fill gives the elements of an array of any layout, in row-major order, a generator's
 * values from its offset on, and moves that by their number. So two fills equal one fill of both, and fills from
 * several threads take disjoint ranges. No fill waits. Seeds and offsets are unsigned.
 */
public final class RandomNumbers {
    private final DeviceStream on;

    RandomNumbers(DeviceStream on) {
        this.on = on;
    }

    /** Makes a Philox generator, at offset 0. */
    public DeviceRandom create(long seed) {
        return create(seed, GeneratorKind.PHILOX);
    }

    /** Makes a generator of any kind, at offset 0. */
    public DeviceRandom create(long seed, GeneratorKind kind) {
        return create(seed, kind, RandomOptions.DEFAULTS);
    }

    /** Makes a generator of any kind, with options. */
    public DeviceRandom create(long seed, GeneratorKind kind, RandomOptions options) {
        long made = Calls.newHandle(out -> RandomApi.create(on.stream, kind.code, seed, options.values.handle(), out));
        return new DeviceRandom(made, on.context());
    }

    /** Waits for a generator's offset, in elements, after the fills queued so far. */
    public long offset(DeviceRandom generator) {
        return Calls.integer(out -> RandomApi.offset(on.stream, generator.handle, out));
    }

    /** Moves a generator to an offset, in elements, for the fills queued from now on. */
    public void seek(long offset, DeviceRandom generator) {
        check(RandomApi.seek(on.stream, offset, generator.handle), on, generator);
    }

    /** Fills a floating-point or complex array with values uniform on (0, 1]. */
    public void uniform(DeviceRandom generator, DeviceArray array) {
        check(RandomApi.uniform(on.stream, generator.handle, array.handle), on, generator, array);
    }

    /** Makes an array of values uniform on (0, 1]. */
    public DeviceArray uniform(DeviceRandom generator, ElementType type, long... shape) {
        return initialized(on.allocate(type, shape), array -> uniform(generator, array));
    }

    /** Fills a floating-point or complex array with normal values. Each complex part has this mean and deviation. */
    public void normal(DeviceRandom generator, double mean, double deviation, DeviceArray array) {
        check(RandomApi.normal(on.stream, generator.handle, mean, deviation, array.handle), on, generator, array);
    }

    /** Makes an array of normal values. */
    public DeviceArray normal(DeviceRandom generator, double mean, double deviation, ElementType type, long... shape) {
        return initialized(on.allocate(type, shape), array -> normal(generator, mean, deviation, array));
    }

    /** Fills an array with the exponentials of the normal values of this mean and deviation. */
    public void logNormal(DeviceRandom generator, double mean, double deviation, DeviceArray array) {
        check(RandomApi.logNormal(on.stream, generator.handle, mean, deviation, array.handle), on, generator, array);
    }

    /** Makes an array of log-normal values. */
    public DeviceArray logNormal(
            DeviceRandom generator, double mean, double deviation, ElementType type, long... shape) {
        return initialized(on.allocate(type, shape), array -> logNormal(generator, mean, deviation, array));
    }

    /** Fills an integer, float32 or float64 array with Poisson counts. The mean is from 0 to 1e15. It needs Philox. */
    public void poisson(DeviceRandom generator, double mean, DeviceArray array) {
        check(RandomApi.poisson(on.stream, generator.handle, mean, array.handle), on, generator, array);
    }

    /** Makes an array of Poisson counts. */
    public DeviceArray poisson(DeviceRandom generator, double mean, ElementType type, long... shape) {
        return initialized(on.allocate(type, shape), array -> poisson(generator, mean, array));
    }

    /**
     * Fills an integer array with unbiased values from {@code lowest} to {@code highest}, both included. For
     * {@link ElementType#UINT64}, they are taken as unsigned. It needs Philox.
     */
    public void integers(DeviceRandom generator, long lowest, long highest, DeviceArray array) {
        check(
                RandomApi.integers(
                        on.stream, generator.handle, array.integer(lowest), array.integer(highest), array.handle),
                on,
                generator,
                array);
    }

    /** Makes an array of unbiased integers from {@code lowest} to {@code highest}, both included. */
    public DeviceArray integers(DeviceRandom generator, long lowest, long highest, ElementType type, long... shape) {
        return initialized(on.allocate(type, shape), array -> integers(generator, lowest, highest, array));
    }

    /** Fills an integer array with random bits. Generators other than Philox fill only int32 and uint32. */
    public void bits(DeviceRandom generator, DeviceArray array) {
        check(RandomApi.bits(on.stream, generator.handle, array.handle), on, generator, array);
    }

    /** Makes an array of random bits. */
    public DeviceArray bits(DeviceRandom generator, ElementType type, long... shape) {
        return initialized(on.allocate(type, shape), array -> bits(generator, array));
    }
}

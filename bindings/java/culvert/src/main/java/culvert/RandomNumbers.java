package culvert;

import static culvert.Calls.check;
import static culvert.DeviceStream.initialized;

import culvert.flat.RandomApi;

/**
 * Random numbers on one stream. A fill gives the elements of an array of any layout, in row-major order, a generator's
 * values from its offset on, and moves that by their number. So two fills equal one fill of both, and fills from
 * several threads take disjoint ranges. No fill waits. Seeds and offsets are unsigned.
 */
public final class RandomNumbers extends RandomNumbersForwarders {
    RandomNumbers(DeviceStream on) {
        super(on);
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

    /** Sets a Philox generator's next values aside for a lambda: at most so many draws for each of so many items. */
    public RandomStreams streams(DeviceRandom generator, long items, int draws) {
        if (items < 0 || draws < 0) {
            throw new IllegalArgumentException(
                    "items is " + items + " and draws is " + draws + "; neither can be negative");
        }
        long count = Math.multiplyExact(items, draws);
        return new RandomStreams(
                on.newArray(out -> RandomApi.reserve(on.stream, generator.handle, count, out)),
                generator.seed(),
                items,
                draws);
    }

    /** Makes an array of values uniform on (0, 1]. */
    public DeviceArray uniform(DeviceRandom generator, ElementType type, long... shape) {
        return initialized(on.allocate(type, shape), array -> uniform(generator, array));
    }

    /** Makes an array of normal values. */
    public DeviceArray normal(DeviceRandom generator, double mean, double deviation, ElementType type, long... shape) {
        return initialized(on.allocate(type, shape), array -> normal(generator, mean, deviation, array));
    }

    /** Makes an array of log-normal values. */
    public DeviceArray logNormal(
            DeviceRandom generator, double mean, double deviation, ElementType type, long... shape) {
        return initialized(on.allocate(type, shape), array -> logNormal(generator, mean, deviation, array));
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

    /** Puts the slices along the first axis in a random order, in place. */
    public void shuffle(DeviceRandom generator, DeviceArray array) {
        shuffle(generator, 0, array);
    }

    /** Makes an array of slices along the first axis, each chosen from all with equal chances. */
    public DeviceArray choice(DeviceRandom generator, DeviceArray x, long count) {
        return choice(generator, x, count, null);
    }

    /** Makes an array of random bits. */
    public DeviceArray bits(DeviceRandom generator, ElementType type, long... shape) {
        return initialized(on.allocate(type, shape), array -> bits(generator, array));
    }
}

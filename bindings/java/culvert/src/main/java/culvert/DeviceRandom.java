package culvert;

import culvert.flat.RandomApi;

/** A generator of random numbers: a seed and an offset. {@link RandomNumbers} makes and uses it. */
public final class DeviceRandom extends DeviceResource {
    DeviceRandom(long handle, DeviceContext owner) {
        super(handle, owner);
    }

    /** Its device. */
    public Device device() {
        return Device.from(out -> RandomApi.device(handle, out));
    }

    /** Its algorithm. */
    public GeneratorKind kind() {
        return GeneratorKind.of(property(RandomApi.CULVERT_RANDOM_GENERATOR));
    }

    /** The 64 bits of its seed. */
    public long seed() {
        return property(RandomApi.CULVERT_RANDOM_SEED);
    }

    /** The coordinates of each point, which is 1 for all but Sobol. */
    public int dimensions() {
        return (int) property(RandomApi.CULVERT_RANDOM_DIMENSIONS);
    }

    private long property(int key) {
        return Calls.integer(out -> RandomApi.integer(handle, key, out));
    }
}

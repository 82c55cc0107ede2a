package culvert;

import static culvert.Calls.integer;
import static culvert.Calls.text;

import culvert.flat.KernelApi;
import culvert.flat.RuntimeApi;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** An entry point of a {@link KernelProgram}. It closes when its program is closed or built again. */
public final class DeviceKernel extends DeviceResource {
    DeviceKernel(long handle, KernelProgram program) {
        super(handle, program);
    }

    /** Its name. */
    public String name() {
        return text(out -> KernelApi.text(handle, KernelApi.CULVERT_KERNEL_NAME, out));
    }

    /** The types of its parameters. */
    public String signature() {
        return text(out -> KernelApi.text(handle, KernelApi.CULVERT_KERNEL_SIGNATURE, out));
    }

    /** The number of its parameters. */
    public int parameterCount() {
        return (int) number(KernelApi.CULVERT_KERNEL_PARAMETERS);
    }

    /** What each of its parameters takes. */
    public List<KernelParameter> parameters() {
        return IntStream.range(0, parameterCount()).mapToObj(this::parameter).toList();
    }

    /** The most threads in a block that its registers allow. */
    public int maxBlockThreads() {
        return (int) number(KernelApi.CULVERT_KERNEL_MAX_BLOCK_THREADS);
    }

    /** The most bytes of shared or local memory that a launch may add to what it declares. */
    public long maxSharedBytes() {
        return number(KernelApi.CULVERT_KERNEL_MAX_SHARED_BYTES);
    }

    /** A row of blocks, each with a row of threads. */
    public KernelGrid grid(long blocks, long block) {
        return grid(blocks, block, 0);
    }

    /** A row of blocks, each with a row of threads and with shared memory. */
    public KernelGrid grid(long blocks, long block, long sharedBytes) {
        return grid(new LaunchExtents(blocks), new LaunchExtents(block), sharedBytes);
    }

    /** Blocks of threads in up to three dimensions. */
    public KernelGrid grid(LaunchExtents blocks, LaunchExtents block) {
        return grid(blocks, block, 0);
    }

    /** Blocks of threads in up to three dimensions, each with shared memory. */
    public KernelGrid grid(LaunchExtents blocks, LaunchExtents block, long sharedBytes) {
        return new KernelGrid(this, blocks, block, sharedBytes);
    }

    /** A thread for each item, in blocks that its registers allow. It rounds up, so the kernel must check its index. */
    public KernelGrid over(long items) {
        return over(new LaunchExtents(items));
    }

    /** A thread for each item, in blocks of a size. */
    public KernelGrid over(long items, long block) {
        return over(new LaunchExtents(items), new LaunchExtents(block));
    }

    /** A thread for each item in up to three dimensions, in blocks that its registers allow. */
    public KernelGrid over(LaunchExtents items) {
        return cover(items, null);
    }

    /** A thread for each item in up to three dimensions, in blocks of a size. */
    public KernelGrid over(LaunchExtents items, LaunchExtents block) {
        return cover(items, block.toArray());
    }

    private KernelGrid cover(LaunchExtents items, long[] block) {
        long[] extents = Calls.integers(6, out -> KernelApi.cover(handle, items.toArray(), block, out));
        return grid(
                new LaunchExtents(extents[0], extents[1], extents[2]),
                new LaunchExtents(extents[3], extents[4], extents[5]));
    }

    private KernelParameter parameter(int index) {
        long type = number(index, KernelApi.CULVERT_PARAMETER_TYPE);
        return new KernelParameter(
                ParameterKind.of(number(index, KernelApi.CULVERT_PARAMETER_KIND)),
                type == RuntimeApi.CULVERT_ANY_TYPE ? Optional.empty() : Optional.of(ElementType.of(type)),
                number(index, KernelApi.CULVERT_PARAMETER_BYTES),
                number(index, KernelApi.CULVERT_PARAMETER_READ_ONLY) != 0);
    }

    private long number(int parameter, int key) {
        return integer(out -> KernelApi.parameterInteger(handle, parameter, key, out));
    }

    private long number(int key) {
        return integer(out -> KernelApi.integer(handle, key, out));
    }
}

package culvert;

/** A kernel and the threads to run it on, for {@link DeviceStream#launch}. It may be launched again and again. */
public final class KernelGrid {
    private final DeviceKernel kernel;
    private final LaunchExtents blocks;
    private final LaunchExtents block;
    private final long sharedBytes;

    KernelGrid(DeviceKernel kernel, LaunchExtents blocks, LaunchExtents block, long sharedBytes) {
        this.kernel = kernel;
        this.blocks = blocks;
        this.block = block;
        this.sharedBytes = sharedBytes;
    }

    /** The kernel. */
    public DeviceKernel kernel() {
        return kernel;
    }

    /** The number of blocks, or work-groups, on every back end. */
    public LaunchExtents blocks() {
        return blocks;
    }

    /** The threads in each. */
    public LaunchExtents block() {
        return block;
    }

    /**
     * The size of a CUDA kernel's extern shared array, or of an OpenCL kernel's one {@code __local} parameter, which
     * then gets no argument.
     */
    public long sharedBytes() {
        return sharedBytes;
    }

    /** The same grid with other shared bytes. */
    public KernelGrid withSharedBytes(long bytes) {
        return new KernelGrid(kernel, blocks, block, bytes);
    }

    @Override
    public String toString() {
        String name = kernel.isOpen() ? kernel.name() : "(closed)";
        return "KernelGrid[kernel=" + name + ", blocks=" + blocks + ", block=" + block + ", sharedBytes=" + sharedBytes
                + "]";
    }
}

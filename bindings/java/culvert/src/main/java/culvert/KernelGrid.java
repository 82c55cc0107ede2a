package culvert;

/**
 * A kernel and the threads to run it on, for {@link DeviceStream#launch}. It may be launched again and again.
 *
 * @param kernel the kernel
 * @param blocks the number of blocks, or work-groups, on every back end
 * @param block the threads in each
 * @param sharedBytes the size of a CUDA kernel's extern shared array, or of an OpenCL kernel's one {@code __local}
 *     parameter, which then gets no argument
 */
public record KernelGrid(DeviceKernel kernel, LaunchExtents blocks, LaunchExtents block, long sharedBytes) {
    /** The same grid with other shared bytes. */
    public KernelGrid withSharedBytes(long bytes) {
        return new KernelGrid(kernel, blocks, block, bytes);
    }
}

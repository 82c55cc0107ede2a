package culvert;

/**
 * Work for a {@link DevicePool}.
 *
 * @param <T> its result
 */
@FunctionalInterface
public interface PoolTask<T> {
    /** Runs with a scope of one of the pool's contexts, and that context's build of the pool's program. */
    T run(DeviceContext context, KernelProgram program) throws Exception;
}

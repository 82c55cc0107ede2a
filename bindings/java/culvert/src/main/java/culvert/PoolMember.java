package culvert;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** One of a pool's contexts, with its build of the program. It runs one task at a time. */
final class PoolMember {
    private final KernelProgram program;
    private final Queue<DeviceKernel> kernels = new ConcurrentLinkedQueue<>();

    PoolMember(KernelProgram program) {
        this.program = program;
        program.onKernel = kernels::add;
    }

    <T> T run(PoolTask<T> task) throws Exception {
        DeviceContext context = program.context();
        // Waiting here gives a fault in queued work to the task that queued it.
        try (DeviceContext scope = context.scope();
                AutoCloseable waiting = context::synchronize) {
            return task.run(scope, program);
        } finally {
            while (!kernels.isEmpty()) {
                kernels.remove().close();
            }
        }
    }
}

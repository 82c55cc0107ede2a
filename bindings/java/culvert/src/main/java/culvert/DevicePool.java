package culvert;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Contexts on many devices, of any back end, each with its own build of one program. A task runs on whichever is free.
 *
 * <p>A task gets a scope of that context, and has ended once the work that it queued there is done. What it made is
 * then closed, kernels included, except what it gave to {@link DeviceContext#keep}, which lasts as long as the pool.
 */
public final class DevicePool implements AutoCloseable {
    private final List<DeviceContext> contexts = new ArrayList<>();
    private final Queue<PoolMember> free = new ConcurrentLinkedQueue<>();
    private final CompletableFuture<Void> closed = new CompletableFuture<>();
    private final ThreadPoolExecutor threads;

    private DevicePool(int size) {
        threads =
                new ThreadPoolExecutor(
                        size,
                        size,
                        10,
                        TimeUnit.SECONDS,
                        new LinkedBlockingQueue<>(),
                        work -> new Worker(work),
                        DevicePool::refuse) {
                    @Override
                    protected void terminated() {
                        contexts.forEach(DeviceContext::close);
                        closed.complete(null);
                    }
                };
        // Idle threads end, so that a forgotten pool can be collected.
        threads.allowCoreThreadTimeOut(true);
    }

    /** Opens a context on each device, and builds the program in each. A device that is named twice gets two. */
    public static DevicePool open(Collection<Device> devices, KernelSource source) {
        return open(devices, source, BuildOptions.DEFAULTS);
    }

    /** The same, with options for the builds. */
    public static DevicePool open(Collection<Device> devices, KernelSource source, BuildOptions options) {
        if (devices.isEmpty()) {
            throw new IllegalArgumentException("a pool needs at least one device");
        }
        DevicePool pool = new DevicePool(devices.size());
        try {
            for (Device device : devices) {
                DeviceContext context = DeviceContext.open(device);
                pool.contexts.add(context);
                pool.free.add(new PoolMember(context.build(source, options)));
            }
            return pool;
        } catch (RuntimeException failure) {
            pool.close();
            throw failure;
        }
    }

    /** The number of contexts, and so of tasks that run at once. */
    public int size() {
        return contexts.size();
    }

    /** The device of each context. */
    public List<Device> devices() {
        return contexts.stream().map(DeviceContext::device).toList();
    }

    /** Its contexts, which close with it. */
    public List<DeviceContext> contexts() {
        return List.copyOf(contexts);
    }

    /**
     * Queues a task. What it throws reaches its own future alone, and cancelling the future skips a task that has not
     * started. A closed pool throws {@link RejectedExecutionException}.
     */
    public <T> CompletableFuture<T> submit(PoolTask<T> task) {
        Objects.requireNonNull(task, "task");
        CompletableFuture<T> future = new CompletableFuture<>();
        threads.execute(() -> {
            try {
                if (!future.isDone()) {
                    future.complete(run(task));
                }
            } catch (Throwable failure) {
                future.completeExceptionally(failure);
            }
        });
        return future;
    }

    /** Queues tasks, waits until every one has succeeded or failed, and gives their futures in order. */
    public <T> List<CompletableFuture<T>> invokeAll(Collection<? extends PoolTask<T>> tasks) {
        List<CompletableFuture<T>> futures =
                tasks.stream().map(task -> submit(task)).toList();
        futures.forEach(future -> future.exceptionally(failure -> null).join());
        return futures;
    }

    /**
     * Refuses new tasks, waits for those that are queued or running, and closes the contexts. From one of its own tasks
     * it does not wait. It may be repeated, and never throws.
     */
    @Override
    public void close() {
        threads.shutdown();
        if (!(Thread.currentThread() instanceof Worker worker && worker.serves(this))) {
            closed.join();
        }
    }

    /** There are as many members as threads, so one is always free. */
    private <T> T run(PoolTask<T> task) throws Exception {
        PoolMember member = free.remove();
        try {
            return member.run(task);
        } finally {
            free.add(member);
        }
    }

    private static void refuse(Runnable work, ThreadPoolExecutor threads) {
        throw new RejectedExecutionException("the pool is closed");
    }

    private final class Worker extends Thread {
        Worker(Runnable work) {
            super(work, "culvert-pool");
            setDaemon(true);
        }

        boolean serves(DevicePool pool) {
            return pool == DevicePool.this;
        }
    }
}

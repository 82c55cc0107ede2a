package culvert;

import culvert.flat.RuntimeApi;
import java.lang.ref.Reference;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;

/** One run of some work as a task of the core's, with its future. */
final class Tasks<T> {
    private final CompletableFuture<T> future = new CompletableFuture<>();
    private final String callSite = CallSites.here();
    private final DeviceContext context;
    private final Function<DeviceStream, T> work;
    private final boolean ownsResult;

    private volatile T result;
    private volatile Throwable thrown;

    private Tasks(DeviceContext context, Function<DeviceStream, T> work, boolean ownsResult) {
        this.context = context;
        this.work = work;
        this.ownsResult = ownsResult;
    }

    /** For work that gives new objects, which are closed if the future has been cancelled meanwhile. */
    static <T> CompletableFuture<T> making(StreamFiles on, Function<DeviceStream, T> work, Object... inputs) {
        return new Tasks<>(on.context(), work, true).start(on, inputs);
    }

    /** For a program's own work, whose result may be anything. */
    static <T> CompletableFuture<T> inScope(StreamFiles on, Function<DeviceContext, T> work, Object[] inputs) {
        Function<DeviceStream, T> scoped = own -> {
            try (DeviceContext scope = own.scope()) {
                T made = work.apply(scope);
                if (made instanceof DeviceResource resource && scope.wouldClose(resource)) {
                    scope.keep(resource);
                }
                return made;
            }
        };
        return new Tasks<>(on.context(), scoped, false).start(on, inputs);
    }

    private CompletableFuture<T> start(StreamFiles on, Object[] inputs) {
        long[] handles = Stream.of(inputs).mapToLong(Tasks::handleOf).toArray();
        long task = Calls.integer(out -> RuntimeApi.taskStart(on.stream, handles, status -> run(), out));
        Reference.reachabilityFence(inputs);
        Calls.check(RuntimeApi.taskOnCompletion(task, status -> end(task, Futures.failureOf(status))));
        return Futures.stopping(task, future);
    }

    private void run() {
        CallSites.lend(callSite);
        try {
            long stream = Calls.integer(RuntimeApi::taskStream);
            try (DeviceStream own = new DeviceStream(stream, stream, context)) {
                result = work.apply(own);
            }
        } catch (Throwable failure) {
            thrown = failure;
        } finally {
            // The thread goes on to other tasks.
            CallSites.lend(null);
            Device.clearCurrent();
            Thread.interrupted();
        }
    }

    private void end(long task, Throwable fromQueue) {
        RuntimeApi.discard(task);
        Throwable failure = thrown != null ? thrown : fromQueue;
        HelperThreads.POOL.execute(() -> {
            boolean isHeard = failure != null ? future.completeExceptionally(failure) : future.complete(result);
            if (ownsResult && (!isHeard || failure != null)) {
                closeAll(result);
            }
        });
    }

    private static long handleOf(Object input) {
        if (input instanceof NativeOptions options) {
            return options.handle();
        }
        return input instanceof DeviceResource resource ? resource.handle : 0;
    }

    private static void closeAll(Object made) {
        if (made instanceof Map<?, ?> named) {
            named.values().forEach(Tasks::closeAll);
        } else if (made instanceof AutoCloseable closeable) {
            try {
                closeable.close();
            } catch (Exception impossible) {
                throw new IllegalStateException(impossible);
            }
        }
    }
}

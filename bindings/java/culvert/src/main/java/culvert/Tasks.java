package culvert;

import culvert.flat.RuntimeApi;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One run of some work as a task of the core's, with its future. */
final class Tasks<T> {
    private final CompletableFuture<T> future = new CompletableFuture<>();
    private final String callSite = CallSites.here();
    private final DeviceContext context;

    /** It lists what it has made for whoever gets its result or its exception. If nobody does, that is closed. */
    private final BiFunction<DeviceStream, List<DeviceResource>, T> work;

    private volatile List<DeviceResource> made = List.of();
    private volatile T result;
    private volatile Throwable thrown;
    private volatile boolean hasReturned;

    private Tasks(DeviceContext context, BiFunction<DeviceStream, List<DeviceResource>, T> work) {
        this.context = context;
        this.work = work;
    }

    /** For work that gives new objects. */
    static <T> CompletableFuture<T> making(StreamFiles on, Function<DeviceStream, T> work, Object... inputs) {
        BiFunction<DeviceStream, List<DeviceResource>, T> listing =
                (own, made) -> showing(() -> work.apply(own), made::add);
        return new Tasks<>(on.context(), listing).start(on, null, inputs);
    }

    /** For work that changes an object, and makes none. */
    static <T> CompletableFuture<T> changing(
            StreamFiles on, Function<DeviceStream, T> work, DeviceResource changed, Object... inputs) {
        return new Tasks<T>(on.context(), (own, made) -> work.apply(own)).start(on, changed, inputs);
    }

    /** For a program's own work, whose result may be anything. */
    static <T> CompletableFuture<T> inScope(StreamFiles on, Function<DeviceContext, T> work, Object[] inputs) {
        BiFunction<DeviceStream, List<DeviceResource>, T> scoped = (own, made) -> {
            try (DeviceContext scope = own.scope()) {
                return showing(() -> work.apply(scope), resource -> made.add(scope.rescue(resource)));
            }
        };
        return new Tasks<>(on.context(), scoped).start(on, null, inputs);
    }

    /** Shows each resource in what some work returns or throws. */
    private static <T> T showing(Supplier<T> work, Consumer<DeviceResource> look) {
        T result;
        try {
            result = work.get();
        } catch (RuntimeException failure) {
            Outcomes.resourcesIn(failure).forEach(look);
            throw failure;
        }
        Outcomes.resourcesIn(result).forEach(look);
        return result;
    }

    private CompletableFuture<T> start(StreamFiles on, DeviceResource changed, Object[] inputs) {
        long[] handles = Stream.of(inputs).mapToLong(Tasks::handleOf).toArray();
        long task =
                Calls.integer(out -> RuntimeApi.taskStart(on.stream, handles, handleOf(changed), status -> run(), out));
        Reference.reachabilityFence(inputs);
        CallSites.note(task);
        Calls.check(RuntimeApi.taskOnCompletion(task, status -> end(task, Futures.failureOf(status))));
        return Futures.stopping(task, future);
    }

    private void run() {
        CallSites.lend(callSite);
        List<DeviceResource> listed = new ArrayList<>();
        try {
            long stream = Calls.integer(RuntimeApi::taskStream);
            try (DeviceStream own = new DeviceStream(stream, stream, context)) {
                result = work.apply(own, listed);
            }
            hasReturned = true;
        } catch (Throwable failure) {
            thrown = failure;
        } finally {
            made = listed;
            // The thread goes on to other tasks.
            CallSites.lend(null);
            Device.clearCurrent();
            Thread.interrupted();
        }
    }

    private void end(long task, Throwable fromQueue) {
        // Only its context can have closed it.
        boolean isOrphan = !RuntimeApi.isOpen(task);
        RuntimeApi.discard(task);
        HelperThreads.POOL.execute(() -> {
            if (isOrphan) {
                future.cancel(false);
            } else if (thrown == null && fromQueue != null) {
                future.completeExceptionally(fromQueue);
            } else if (thrown == null && !hasReturned) {
                future.completeExceptionally(new IllegalStateException("the JVM could not begin the work"));
            } else if (thrown != null ? future.completeExceptionally(thrown) : future.complete(result)) {
                return;
            }
            made.stream().filter(Objects::nonNull).forEach(DeviceResource::close);
        });
    }

    private static long handleOf(Object input) {
        if (input instanceof NativeOptions options) {
            return options.handle();
        }
        return input instanceof DeviceResource resource ? resource.handle : 0;
    }
}

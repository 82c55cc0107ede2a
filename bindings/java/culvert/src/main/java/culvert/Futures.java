package culvert;

import culvert.flat.RuntimeApi;
import culvert.flat.Scalar;
import culvert.flat.ScalarCallback;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;

/** Turns callbacks into futures. They complete on other threads, so that dependent stages hold up no callback. */
final class Futures {
    private Futures() {}

    static <T> CompletableFuture<T> of(ToIntFunction<IntConsumer> call, Supplier<T> value) {
        return start(callback -> call.applyAsInt(status -> callback.accept(status, null)), unused -> value.get());
    }

    /** The call is a reduction. */
    static <T> CompletableFuture<T> ofScalar(ToIntFunction<ScalarCallback> call, Function<Scalar, T> value) {
        CompletableFuture<T> future = start(call, value);
        return stopping(Calls.integer(RuntimeApi::taskLatest), future);
    }

    /** Has a task, which may be null, stop once nobody waits for it: after a cancel, or a time-out. */
    static <T> CompletableFuture<T> stopping(long task, CompletableFuture<T> future) {
        if (task != 0) {
            CompletableFuture<T> unused = future.whenComplete((result, failure) -> RuntimeApi.taskCancel(task));
        }
        return future;
    }

    /** For a callback, since the error record is its thread's. It is null if all went well. */
    static Throwable failureOf(int status) {
        return status == RuntimeApi.CULVERT_OK ? null : LambdaFailures.last();
    }

    private static <T> CompletableFuture<T> start(ToIntFunction<ScalarCallback> call, Function<Scalar, T> value) {
        CompletableFuture<T> future = new CompletableFuture<>();
        ScalarCallback callback = (status, result) -> {
            Throwable failure = failureOf(status);
            HelperThreads.POOL.execute(() -> {
                if (failure != null) {
                    future.completeExceptionally(failure);
                    return;
                }
                try {
                    future.complete(value.apply(result));
                } catch (RuntimeException | Error thrown) {
                    future.completeExceptionally(thrown);
                }
            });
        };
        Calls.check(call.applyAsInt(callback), call, null);
        return future;
    }
}

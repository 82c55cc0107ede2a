package culvert;

import culvert.flat.RuntimeApi;
import culvert.flat.Scalar;
import culvert.flat.ScalarCallback;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;

/** Turns callbacks into futures. They complete in the common pool, so that dependent stages hold up no callback. */
final class Futures {
    private Futures() {}

    static <T> CompletableFuture<T> of(ToIntFunction<IntConsumer> call, Supplier<T> value) {
        return ofScalar(callback -> call.applyAsInt(status -> callback.accept(status, null)), unused -> value.get());
    }

    static <T> CompletableFuture<T> ofScalar(ToIntFunction<ScalarCallback> call, Function<Scalar, T> value) {
        CompletableFuture<T> future = new CompletableFuture<>();
        ScalarCallback callback = (status, result) -> {
            // The error record is this thread's.
            Throwable failure = status == RuntimeApi.CULVERT_OK ? null : LambdaFailures.last();
            ForkJoinPool.commonPool().execute(() -> {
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

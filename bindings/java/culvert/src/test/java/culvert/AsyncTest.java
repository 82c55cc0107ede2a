package culvert;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;

class AsyncTest extends OnDevice {
    @Test
    void futuresGetTheValuesOfTheirOwnMomentWhileTheHeapMoves() {
        DeviceArray x = gpu.ones(ElementType.FLOAT32, 1 << 22);
        CompletableFuture<float[]> values = x.toFloatArrayAsync();
        CompletableFuture<Double> squares = gpu.blas().dotAsync(x, x);
        CompletableFuture<Double> abandoned = gpu.blas().nrm2Async(x);
        abandoned.cancel(true);
        gpu.fill(2, x);
        System.gc();
        assertEquals(1, values.join()[(1 << 22) - 1]);
        assertEquals(1 << 22, squares.join());
        assertEquals(2, gpu.blas().normAsync(x, NormKind.MAX).join());
        DeviceArray z = gpu.ones(ElementType.COMPLEX64, 1);
        assertEquals(new ComplexNumber(1, 0), gpu.blas().dotComplexAsync(z, z).join());
        assertThrows(CompletionException.class, () -> gpu.blas().dotAsync(z, z).join());
    }

    @Test
    void aStageThatWaitsForAnotherCallbackDoesNotDeadlock() {
        DeviceStream other = gpu.createStream();
        DeviceEvent start = gpu.recordEvent();
        other.waitFor(start);
        DeviceEvent end = other.recordEvent();
        gpu.completion().thenRun(() -> end.completion().join()).join();
        assertTrue(end.isDone());
        assertFalse(end.elapsedSince(start).isNegative());
    }

    @Test
    void aKeptObjectOutlivesItsScopeAndTheCollector() {
        DeviceArray kept;
        DeviceArray dropped;
        try (DeviceContext scope = gpu.scope()) {
            dropped = scope.ones(ElementType.INT32, 2);
            kept = scope.keep(scope.convert(dropped, ElementType.INT64).index(0, 1));
        }
        Reaper.collect();
        assertFalse(dropped.isOpen());
        assertSame(gpu, kept.context());
        assertEquals(1, kept.getLong());
    }

    @Test
    void aGraphKeepsForgottenArraysAndAnExceptionEndsTheRecording() {
        DeviceArray x = gpu.ones(ElementType.FLOAT64, 2);
        DeviceGraph graph = gpu.record(() -> {
            gpu.blas().axpy(2, gpu.ones(ElementType.FLOAT64, 2), x);
            Reaper.collect();
        });
        assertRefused("recording a graph", () -> gpu.record(x::toDoubleArray));
        gpu.replay(graph);
        gpu.replay(graph);
        assertArrayEquals(new double[] {5, 5}, x.toDoubleArray());
    }
}

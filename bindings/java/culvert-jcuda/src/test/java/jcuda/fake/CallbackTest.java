package jcuda.fake;

import static jcuda.driver.JCudaDriver.cuOccupancyMaxPotentialBlockSize;
import static jcuda.jcublas.JCublas2.cublasGetLoggerCallback;
import static jcuda.jcublas.JCublas2.cublasSdot;
import static jcuda.jcublas.JCublas2.cublasSetLoggerCallback;
import static jcuda.runtime.JCuda.cudaCreateChannelDesc;
import static jcuda.runtime.JCuda.cudaDeviceSynchronize;
import static jcuda.runtime.JCuda.cudaGraphAddHostNode;
import static jcuda.runtime.JCuda.cudaGraphHostNodeGetParams;
import static jcuda.runtime.JCuda.cudaLaunchHostFunc;
import static jcuda.runtime.JCuda.cudaStreamAddCallback;
import static jcuda.runtime.JCuda.cudaStreamBeginCapture;
import static jcuda.runtime.JCuda.cudaStreamEndCapture;
import static jcuda.runtime.cudaError.cudaErrorIllegalAddress;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import jcuda.Pointer;
import jcuda.driver.CUfunction;
import jcuda.jcublas.cublasLogCallback;
import jcuda.runtime.cudaGraph;
import jcuda.runtime.cudaGraphNode;
import jcuda.runtime.cudaHostNodeParams;
import org.junit.jupiter.api.Test;

class CallbackTest extends OnFake {
    private final List<Object> heard = new CopyOnWriteArrayList<>();

    @Test
    void a_callback_gets_its_arguments_on_a_foreign_thread_and_is_then_dropped() {
        Object user = new Object();
        WeakReference<Object> reference = new WeakReference<>(user);
        cudaStreamAddCallback(
                stream, (on, status, data) -> heard.addAll(List.of(on, status, reference.refersTo(data))), user, 0);
        user = null;
        System.gc();
        cudaDeviceSynchronize();
        assertEquals(List.of(stream, cudaErrorIllegalAddress, true), heard);
        System.gc();
        assertTrue(reference.refersTo(null));
    }

    @Test
    void a_captured_callback_is_kept_for_each_launch() {
        cudaStreamBeginCapture(stream, 0);
        cudaLaunchHostFunc(stream, heard::add, "run");
        cudaStreamEndCapture(stream, new cudaGraph());
        cudaDeviceSynchronize();
        assertEquals(List.of("run", "run"), heard);
    }

    @Test
    void what_a_callback_throws_goes_to_the_threads_handler() {
        RuntimeException thrown = new IllegalStateException();
        cudaLaunchHostFunc(
                stream,
                user -> {
                    Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> heard.add(failure));
                    throw thrown;
                },
                null);
        cudaLaunchHostFunc(stream, heard::add, "next");
        cudaDeviceSynchronize();
        assertEquals(List.of(thrown, "next"), heard);
    }

    @Test
    void a_node_gives_back_its_callback() {
        cudaHostNodeParams given = new cudaHostNodeParams();
        given.fn = heard::add;
        given.userData = heard;
        cudaGraphNode node = new cudaGraphNode();
        cudaGraphAddHostNode(node, new cudaGraph(), new cudaGraphNode[1], 1, given);
        cudaHostNodeParams back = new cudaHostNodeParams();
        cudaGraphHostNodeGetParams(node, back);
        assertTrue(back.fn == given.fn && back.userData == heard);
    }

    @Test
    void a_callback_during_a_call_gives_a_result_and_may_make_calls() {
        int[] grid = {0};
        int[] block = {0};
        cuOccupancyMaxPotentialBlockSize(
                grid, block, new CUfunction(), threads -> threads + cudaCreateChannelDesc(5, 0, 0, 0, 0).x, 0, 100);
        assertEquals(List.of(100, 105), List.of(grid[0], block[0]));
    }

    @Test
    void a_logger_hears_text_until_it_is_removed() {
        cublasLogCallback logger = heard::add;
        cublasSetLoggerCallback(logger);
        cublasLogCallback[] back = {null};
        cublasGetLoggerCallback(back);
        assertSame(logger, back[0]);
        Runnable dot = () -> cublasSdot(blas, 0, new Pointer(), 1, new Pointer(), 1, Pointer.to(new float[1]));
        dot.run();
        cublasSetLoggerCallback(null);
        dot.run();
        assertEquals(List.of("dot é"), heard);
    }
}

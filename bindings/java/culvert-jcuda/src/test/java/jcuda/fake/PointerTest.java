package jcuda.fake;

import static jcuda.driver.JCudaDriver.cuMemcpy2D;
import static jcuda.jcublas.JCublas2.cublasSdot;
import static jcuda.jcublas.JCublas2.cublasSetVector;
import static jcuda.jcublas.JCublas2.cublasZscal;
import static jcuda.runtime.JCuda.cudaDeviceSynchronize;
import static jcuda.runtime.JCuda.cudaFreeHost;
import static jcuda.runtime.JCuda.cudaHostAlloc;
import static jcuda.runtime.JCuda.cudaHostRegister;
import static jcuda.runtime.JCuda.cudaMalloc;
import static jcuda.runtime.JCuda.cudaMallocArray;
import static jcuda.runtime.JCuda.cudaMemcpy;
import static jcuda.runtime.JCuda.cudaMemcpy2D;
import static jcuda.runtime.JCuda.cudaMemcpy3D;
import static jcuda.runtime.JCuda.cudaMemcpyAsync;
import static jcuda.runtime.JCuda.cudaStreamBeginCapture;
import static jcuda.runtime.JCuda.cudaStreamEndCapture;
import static jcuda.runtime.JCuda.cudaStreamQuery;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDefault;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToHost;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import jcuda.Pointer;
import jcuda.driver.CUDA_MEMCPY2D;
import jcuda.driver.CUmemorytype;
import jcuda.runtime.cudaChannelFormatDesc;
import jcuda.runtime.cudaExtent;
import jcuda.runtime.cudaGraph;
import jcuda.runtime.cudaMemcpy3DParms;
import jcuda.tests.Host;
import org.junit.jupiter.api.Test;
import programs.OnGpu;

class PointerTest extends OnFake {
    private static final int LARGE = 3 << 18;

    @Test
    void arrays_of_each_type_and_length_go_there_and_back() {
        for (int length : new int[] {3, 5000}) {
            for (Class<?> type :
                    List.of(byte.class, char.class, short.class, int.class, long.class, float.class, double.class)) {
                Object sent = Array.newInstance(type, length);
                Object received = Array.newInstance(type, length);
                for (int i = 0; i < length; i++) {
                    Array.set(sent, i, type == char.class ? (Object) (char) i : (Object) (byte) (i + 1));
                }
                int bytes = length
                        * Map.of(byte.class, 1, char.class, 2, short.class, 2, int.class, 4, float.class, 4)
                                .getOrDefault(type, 8);
                cudaMemcpy(to(received), gpu.upload(to(sent), bytes), bytes, DOWN);
                assertArrayEquals(new Object[] {sent}, new Object[] {received});
            }
        }
    }

    @Test
    void offsets_add_up_and_may_split_an_element() {
        int[] words = {0x04030201, 0x08070605, 0x0c0b0a09};
        Pointer device = gpu.upload(Pointer.to(words).withByteOffset(1).withByteOffset(2), 6);
        cudaMemcpy(Pointer.to(words).withByteOffset(5), device.withByteOffset(1), 4, DOWN);
        assertArrayEquals(new int[] {0x04030201, 0x07060505, 0x0c0b0a08}, words);
    }

    @Test
    void to_ignores_a_buffers_position_and_to_buffer_honours_it() {
        FloatBuffer heap =
                FloatBuffer.wrap(new float[] {1, 2, 3, 4, 5}).slice(1, 3).position(1);
        FloatBuffer direct = ByteBuffer.allocateDirect(20)
                .order(ByteOrder.nativeOrder())
                .asFloatBuffer()
                .put(heap.array())
                .slice(1, 3)
                .position(1);
        assertEquals(
                List.of(1f, 3f, 2f, 3f),
                List.of(
                        first(Pointer.to(heap)),
                        first(Pointer.toBuffer(heap)),
                        first(Pointer.to(direct)),
                        first(Pointer.toBuffer(direct))));
        refused("src leads to 8 bytes, but the call needs 12", () -> gpu.upload(Pointer.toBuffer(heap), 12));
        refused("src leads to 8 bytes, but the call needs 12", () -> gpu.upload(Pointer.toBuffer(direct), 12));
        refused(
                "dst points to a read-only buffer",
                () -> cudaMemcpy(Pointer.to(direct.asReadOnlyBuffer()), gpu.upload(1), 4, DOWN));
    }

    @Test
    void a_list_holds_addresses_and_takes_back_changes() {
        Pointer device = gpu.upload(1, 2);
        Pointer[] back = {new Pointer(), new Pointer()};
        cudaMemcpy(Pointer.to(back), gpu.upload(Pointer.to(device, device.withByteOffset(4)), 16), 16, DOWN);
        assertEquals(List.of(1f, 2f), List.of(first(back[0]), first(back[1])));
        Pointer[] cycle = new Pointer[1];
        cycle[0] = Pointer.to(cycle);
        refused("lists inside lists", () -> gpu.upload(cycle[0], 8));
    }

    @Test
    void a_copy_past_the_end_is_refused_and_changes_nothing() {
        Pointer device = gpu.upload(1, 2, 3, 4);
        float[] three = new float[3];
        Pointer host = Pointer.to(three);
        Host.refused(
                "cudaErrorInvalidValue: cudaMemcpy: dst leads to 12 bytes, but the call needs 16",
                () -> cudaMemcpy(host, device, 16, DOWN));
        refused("needs an impossible number", () -> cudaMemcpy(host, device, -4, DOWN));
        refused("outside its memory", () -> cudaMemcpy(host.withByteOffset(-4), device, 4, DOWN));
        refused("outside its memory", () -> cudaMemcpy(host.withByteOffset(16), device, 0, DOWN));
        refused("needs 13", () -> cudaMemcpy2D(host, 8, device, 8, 5, 2, DOWN));
        refused("needs an impossible number", () -> cudaMemcpy2D(host, 1L << 62, device, 8, 4, 5, DOWN));
        refused("x leads to 12 bytes, but the call needs 16", () -> cublasSetVector(2, 4, host, 3, device, 1));
        refused("alpha leads to 12 bytes, but the call needs 16", () -> cublasZscal(blas, 1, host, device, 1));
        assertArrayEquals(new float[3], three);
        cudaMemcpy2D(host, 8, device, 8, 4, 2, DOWN);
        received("2d 8 8 4 2");
        cublasSetVector(2, 4, Pointer.to(new float[] {1, 2, 3}), 2, device, 1);
        received("vector 2 4 3");
    }

    @Test
    void a_copy_that_a_struct_describes_is_bounded_too() {
        cudaMemcpy3DParms copy = new cudaMemcpy3DParms();
        copy.srcPtr.ptr = Pointer.to(new float[] {9, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0});
        copy.srcPtr.pitch = 8;
        copy.srcPtr.ysize = 2;
        copy.srcPos.z = 1;
        copy.extent = new cudaExtent(8, 2, 2);
        copy.kind = UP;
        cudaMemcpy3D(copy);
        received("3d 9 1 8 1");
        cudaMallocArray(copy.dstArray, new cudaChannelFormatDesc(), 1, 1);
        refused("srcPtr leads to 48 bytes, but the call needs 72", () -> cudaMemcpy3D(copy));

        CUDA_MEMCPY2D flat = new CUDA_MEMCPY2D();
        flat.dstMemoryType = CUmemorytype.CU_MEMORYTYPE_HOST;
        flat.dstHost = Pointer.to(ByteBuffer.allocate(20));
        flat.dstPitch = 8;
        flat.WidthInBytes = 4;
        flat.Height = 3;
        cuMemcpy2D(flat);
        flat.dstXInBytes = 1;
        refused("dst leads to 20 bytes, but the call needs 21", () -> cuMemcpy2D(flat));
    }

    @Test
    void a_host_allocation_has_a_buffer_and_bounds_until_it_is_freed() {
        Pointer host = new Pointer();
        cudaHostAlloc(host, 8, 0);
        host.getByteBuffer().putFloat(4, 7);
        Pointer second = host.withByteOffset(4);
        assertEquals(7, first(second));
        refused("src leads to 4 bytes", () -> gpu.upload(second, 8));
        cudaFreeHost(host);
        refused("src has been freed", () -> first(second));
        refused("ptr has been freed", () -> cudaFreeHost(host));
        assertThrows(IllegalStateException.class, second::getByteBuffer);
    }

    @Test
    void an_array_is_refused_where_the_device_or_a_later_call_would_use_it() {
        Pointer array = Pointer.to(new float[4]);
        refused("ptr points to Java's heap", () -> cudaHostRegister(array, 16, 0));
        refused("x points to Java's heap", () -> cublasSdot(blas, 4, array, 1, gpu.upload(1), 1, array));
        refused("cannot receive an address", () -> cudaMalloc(array, 16));
        cudaHostRegister(Pointer.to(ByteBuffer.allocateDirect(16)), 16, 0);
        received("register 16");
    }

    @Test
    void an_asynchronous_copy_is_done_with_an_array_when_it_returns() {
        for (int length : new int[] {2, 5000}) {
            float[] values = new float[length];
            Arrays.fill(values, 3);
            Pointer device = gpu.allocate(4L * length);
            cudaMemcpyAsync(device, Pointer.to(values), 4L * length, UP, stream);
            Arrays.fill(values, -1);
            cudaMemcpyAsync(Pointer.to(values), device, 4L * length, DOWN, stream);
            assertEquals(3, values[length - 1]);
        }
    }

    @Test
    void an_asynchronous_copy_of_a_direct_buffer_does_not_wait() {
        ByteBuffer direct = ByteBuffer.allocateDirect(4 * LARGE);
        cudaMemcpyAsync(gpu.allocate(4 * LARGE), Pointer.to(direct), 4 * LARGE, UP, stream);
        refused("cudaErrorNotReady", () -> cudaStreamQuery(stream));
        cudaDeviceSynchronize();
        assertEquals(0, direct.get(0));
    }

    @Test
    void a_capturing_stream_refuses_an_array() {
        Pointer device = gpu.allocate(4 * LARGE);
        cudaStreamBeginCapture(stream, 0);
        refused("being captured", () -> cudaMemcpyAsync(device, Pointer.to(new int[1]), 4, UP, stream));
        refused("being captured", () -> cudaMemcpyAsync(device, Pointer.to(new int[LARGE]), 4 * LARGE, UP, stream));
        cudaStreamEndCapture(stream, new cudaGraph());
    }

    @Test
    void large_copies_take_the_staged_path() {
        int[] sent = IntStream.range(0, LARGE + 1).toArray();
        int[] received = new int[LARGE + 1];
        Pointer device = gpu.allocate(4 * LARGE);
        gpu.upload(1);
        cudaMemcpy(device, Pointer.to(sent).withByteOffset(4), 4 * LARGE, UP);
        cudaMemcpy(Pointer.to(received).withByteOffset(4), device, 4 * LARGE, cudaMemcpyDefault);
        received("memcpy 4 1");
        assertArrayEquals(sent, received);
        cudaMemcpy(Pointer.to(received), Pointer.to(sent), 4 * LARGE, cudaMemcpyHostToHost);
        received("memcpy " + 4 * LARGE + " 0");
    }

    @Test
    void threads_may_write_results_into_one_array() {
        float[] results = new float[64];
        Pointer one = gpu.upload(1);
        for (int round = 1; round <= 200; round++) {
            Pointer factor = gpu.upload((float) round);
            IntStream.range(0, results.length)
                    .parallel()
                    .forEach(i -> cublasSdot(
                            blas, 1, one, 1, factor, 1, Pointer.to(results).withByteOffset(4L * i)));
            for (float result : results) {
                assertEquals((float) round, result);
            }
        }
    }

    private float first(Pointer pointer) {
        return OnGpu.floats(pointer, 1)[0];
    }

    private static Pointer to(Object array) {
        try {
            return (Pointer) Pointer.class.getMethod("to", array.getClass()).invoke(null, array);
        } catch (ReflectiveOperationException failure) {
            throw new LinkageError("Pointer.to", failure);
        }
    }
}

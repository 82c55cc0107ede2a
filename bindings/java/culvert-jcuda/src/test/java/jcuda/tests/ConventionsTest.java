package jcuda.tests;

import static jcuda.driver.JCudaDriver.CU_STREAM_LEGACY;
import static jcuda.driver.JCudaDriver.CU_STREAM_PER_THREAD;
import static jcuda.runtime.JCuda.cudaStreamLegacy;
import static jcuda.runtime.JCuda.cudaStreamPerThread;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.FloatBuffer;
import java.util.List;
import jcuda.CudaException;
import jcuda.Pointer;
import jcuda.cuComplex;
import jcuda.cuDoubleComplex;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.driver.CUstreamAttrValue;
import jcuda.driver.JCudaDriver;
import jcuda.jcudnn.JCudnn;
import jcuda.jcudnn.cudnnCallback;
import jcuda.jcudnn.cudnnConvolutionFwdAlgoPerf;
import jcuda.jcudnn.cudnnDebug;
import jcuda.jcudnn.cudnnFraction;
import jcuda.jcufft.JCufft;
import jcuda.jcufft.cufftCompatibility;
import jcuda.jcufft.cufftHandle;
import jcuda.runtime.JCuda;
import jcuda.runtime.cudaChannelFormatDesc;
import jcuda.runtime.cudaDeviceProp;
import jcuda.runtime.cudaError;
import jcuda.runtime.cudaExtent;
import jcuda.runtime.cudaStreamAttrValue;
import jcuda.runtime.cudaStream_t;
import jcuda.runtime.dim3;
import org.junit.jupiter.api.Test;

/** What JCuda's classes do without any library. */
class ConventionsTest {
    /** Source would also compile against wider types, but a class file names the exact ones. */
    @Test
    void what_was_compiled_against_jcuda_finds_its_exact_signatures() throws ReflectiveOperationException {
        cudaExtent extent =
                cudaExtent.class.getConstructor(int.class, int.class, int.class).newInstance(1, 2, 3);
        assertEquals(List.of(1L, 2L, 3L), List.of(extent.width, extent.height, extent.depth));
        for (String verb : List.of("Get", "Set")) {
            assertStatic(
                    JCuda.class,
                    "cudaStream" + verb + "Attribute",
                    cudaStream_t.class,
                    int.class,
                    cudaStreamAttrValue.class);
            assertStatic(
                    JCudaDriver.class,
                    "cuStream" + verb + "Attribute",
                    CUstream.class,
                    int.class,
                    CUstreamAttrValue.class);
        }
        assertStatic(JCudnn.class, "cudnnGetCallback", int[].class, Object.class, cudnnCallback[].class);
        int[] reserved = {7, 8, 9};
        var timed = new cudnnConvolutionFwdAlgoPerf(1, 0, 2.5f, 64, 1, 0, reserved);
        assertEquals(List.of(1, 2.5f, 64L, reserved), List.of(timed.algo, timed.time, timed.memory, timed.reserved));
        assertEquals(6, new cudnnDebug(1, 2, 3, 4, 5, null, null, 6, 7, 8, reserved).pid);
        assertEquals(3, new cudnnFraction(2, 3).denominator);
    }

    private static void assertStatic(Class<?> owner, String name, Class<?>... parameters) throws NoSuchMethodException {
        assertTrue(Modifier.isStatic(owner.getDeclaredMethod(name, parameters).getModifiers()));
    }

    @Test
    void only_the_layout_that_cufft_has_can_be_asked_for() {
        cufftHandle plan = new cufftHandle();
        assertEquals(0, JCufft.cufftSetCompatibilityMode(plan, cufftCompatibility.CUFFT_COMPATIBILITY_FFTW_PADDING));
        JCufft.setExceptionsEnabled(true);
        try {
            assertThrows(
                    CudaException.class,
                    () -> JCufft.cufftSetCompatibilityMode(plan, cufftCompatibility.CUFFT_COMPATIBILITY_NATIVE));
        } finally {
            JCufft.setExceptionsEnabled(false);
        }
    }

    @Test
    void a_byte_buffer_is_viewed_in_native_order_whatever_the_offset() {
        ByteBuffer buffer = ByteBuffer.allocateDirect(16).position(3);
        Pointer pointer = Pointer.to(buffer).withByteOffset(8);
        pointer.getByteBuffer(4, 4).putInt(7);
        assertEquals(7, buffer.order(ByteOrder.nativeOrder()).getInt(4));
        assertEquals(List.of(16, 3), List.of(pointer.getByteBuffer().capacity(), buffer.position()));
        assertThrows(IllegalArgumentException.class, () -> pointer.getByteBuffer(9, 8));
        assertThrows(IllegalArgumentException.class, () -> pointer.getByteBuffer(-1, 8));
        assertThrows(ArithmeticException.class, () -> pointer.getByteBuffer(0, 1L << 31));
        assertNull(Pointer.to(new byte[4]).getByteBuffer());
        assertNull(Pointer.to(FloatBuffer.allocate(4)).getByteBuffer(0, 4));
        assertNull(new Pointer().getByteBuffer());
    }

    @Test
    void buffers_that_cannot_be_reached_are_refused() {
        assertThrows(IllegalArgumentException.class, () -> Pointer.to((ByteBuffer) null));
        assertThrows(
                IllegalArgumentException.class,
                () -> Pointer.to(ByteBuffer.allocate(4).asFloatBuffer()));
        assertThrows(IllegalArgumentException.class, () -> Pointer.toBuffer(CharBuffer.allocate(4)));
    }

    @Test
    void equality_is_the_class_and_the_native_value_alone() {
        assertEquals(new Pointer(), Pointer.to(new int[1]).withByteOffset(4));
        assertNotEquals(new Pointer(), new CUdeviceptr());
        assertEquals(CU_STREAM_PER_THREAD, new CUstream(cudaStreamPerThread));
        assertEquals(cudaStreamLegacy.hashCode(), new cudaStream_t(CU_STREAM_LEGACY).hashCode());
        assertNotEquals(CU_STREAM_LEGACY, CU_STREAM_PER_THREAD);
    }

    @Test
    void enumerations_and_structs_print() {
        assertEquals("cudaErrorMemoryAllocation", cudaError.stringFor(2));
        assertEquals("INVALID CUresult: -5", CUresult.stringFor(-5));
        assertEquals("dim3[x=1,y=1,z=1]", new dim3().toString());
        assertEquals(
                "cudaChannelFormatDesc:\n    x=8\n    y=0\n    z=0\n    w=0\n    f=cudaChannelFormatKindFloat",
                new cudaChannelFormatDesc(8, 0, 0, 0, 2).toFormattedString());
        cudaDeviceProp properties = new cudaDeviceProp();
        properties.setName("A-1 b");
        assertEquals("A1 b", properties.getName());
    }

    @Test
    void complex_numbers_divide_without_overflow() {
        cuComplex narrow = cuComplex.cuCdiv(cuComplex.cuCmplx(-5e30f, 10e30f), cuComplex.cuCmplx(3e30f, 4e30f));
        assertArrayEquals(
                new float[] {1, 2}, new float[] {cuComplex.cuCreal(narrow), cuComplex.cuCimag(narrow)}, 1e-6f);
        cuDoubleComplex b = cuDoubleComplex.cuCmplx(3e300, 4e300);
        cuDoubleComplex wide = cuDoubleComplex.cuCdiv(cuDoubleComplex.cuCmul(cuDoubleComplex.cuCmplx(1, 2), b), b);
        assertArrayEquals(
                new double[] {1, 2, 5}, new double[] {wide.x, wide.y, cuDoubleComplex.cuCabs(b) / 1e300}, 1e-14);
        assertEquals(
                "cuComplex[x=2.0,y=0.0]",
                cuComplex
                        .cuCadd(cuComplex.cuCmplx(1, 2), cuComplex.cuConj(cuComplex.cuCmplx(1, 2)))
                        .toString());
    }
}

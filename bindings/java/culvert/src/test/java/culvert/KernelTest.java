package culvert;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import culvert.flat.KernelApi;
import culvert.flat.RuntimeApi;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KernelTest extends OnDevice {
    private static final KernelSource EVERY = KernelSource.opencl("""
            typedef struct { int count; float weight; } Item;
            __kernel void numbers(__global long* out, char a, ushort b, int c, ulong d, uchar e, float f, float2 g) {
                out[0] = a; out[1] = b; out[2] = c; out[3] = d; out[4] = e; out[5] = 4 * f; out[6] = g.x - g.y;
            }
            __kernel void values(__global float* out, float4 v, int between, Item item) {
                out[0] = v.x; out[1] = v.w; out[2] = between; out[3] = item.count * item.weight;
            }
            __kernel void reverse(__global int* x, __local int* room) {
                room[get_local_id(0)] = x[get_global_id(0)];
                barrier(CLK_LOCAL_MEM_FENCE);
                x[get_global_id(0)] = room[get_local_size(0) - 1 - get_local_id(0)];
            }
            __kernel void sizes(__global int* out) {
                if (get_global_id(0) + get_global_id(1) + get_global_id(2) > 0) return;
                out[0] = 10 * get_num_groups(0) + get_local_size(0);
                out[1] = 10 * get_num_groups(1) + get_local_size(1);
                out[2] = 10 * get_num_groups(2) + get_local_size(2);
            }
            """);

    @Test
    void aProgramGivesItsPtxAndAKernelItsParameters() {
        onEachKernelDevice(on -> {
            KernelProgram program = on.build(EVERY);
            assertEquals(on.device().backend().equals("cuda"), program.ptx().contains(".entry"));
            assertEquals(
                    List.of(
                            List.of(ParameterKind.POINTER, Optional.of(ElementType.FLOAT32), 0, false),
                            List.of(ParameterKind.OPAQUE, Optional.of(ElementType.FLOAT32), 16, false),
                            List.of(ParameterKind.NUMBER, Optional.of(ElementType.INT32), 4, false),
                            List.of(ParameterKind.OPAQUE, Optional.empty(), 8, false)),
                    program.kernel("values").parameters().stream()
                            .map(it -> List.<Object>of(it.kind(), it.type(), (int) it.bytes(), it.isReadOnly()))
                            .toList());
        });
    }

    @Test
    void everyKindOfNumberCrosses() {
        onEachKernelDevice(on -> {
            KernelGrid grid = on.build(EVERY).kernel("numbers").grid(1, 1);
            DeviceArray out = on.zeros(ElementType.INT64, 7);
            on.launch(grid, out, (byte) -1, 'A', 3L, KernelArgument.unsigned(-2), true, 0.25, new ComplexNumber(9, 2));
            assertArrayEquals(new long[] {-1, 65, 3, -2, 1, 1, 7}, out.toLongArray());
            on.launch(grid, out, 1, (short) 2, 3f, BigInteger.ONE.shiftLeft(63), false, 3, new float[] {1, 2});
            assertArrayEquals(new long[] {1, 2, 3, Long.MIN_VALUE, 0, 12, -1}, out.toLongArray());
            assertRefused("3.5", () -> on.launch(grid, out, 1, 2, 3.5, 4, 5, 6, new float[2]));
            for (Object bad : new Object[] {null, "1", BigInteger.ONE.shiftLeft(64), new byte[(1 << 16) + 1]}) {
                assertTrue(assertThrows(IllegalArgumentException.class, () -> on.launch(grid, out, bad))
                        .getMessage()
                        .startsWith("argument 1 is"));
            }
        });
    }

    @Test
    void vectorsAndStructsPassByValue() {
        ByteBuffer item = ByteBuffer.allocateDirect(9).order(ByteOrder.nativeOrder());
        item.put((byte) 0).putInt(3).putFloat(0.5f).position(1);
        onEachKernelDevice(on -> {
            KernelGrid grid = on.build(EVERY).kernel("values").over(1);
            DeviceArray out = on.zeros(ElementType.FLOAT32, 4);
            on.launch(grid, out, new float[] {1, 2, 3, 4}, 7, item);
            assertArrayEquals(new float[] {1, 4, 7, 1.5f}, out.toFloatArray());
            assertEquals(1, item.position());
            assertRefused("16 bytes", () -> on.launch(grid, out, new double[4], 7, item));
        });
    }

    @Test
    void aLongListOfArgumentsCrosses() {
        List<String> names = IntStream.rangeClosed(1, 40).mapToObj(i -> "a" + i).toList();
        String parameters = names.stream().map(name -> ", int " + name).collect(Collectors.joining());
        String source =
                "__kernel void add(__global int* x" + parameters + ") { *x = " + String.join("+", names) + "; }";
        onEachKernelDevice(on -> {
            DeviceArray x = on.zeros(ElementType.INT32, 1);
            Object[] arguments = IntStream.rangeClosed(0, 40).boxed().toArray();
            arguments[0] = x;
            on.launch(on.build(KernelSource.opencl(source)).kernel("add").grid(1, 1), arguments);
            assertEquals(820, x.getLong(0));
        });
    }

    @Test
    void gridsHaveThreeDimensionsAndLocalMemory() {
        onEachKernelDevice(on -> {
            KernelProgram program = on.build(EVERY);
            DeviceKernel sizes = program.kernel("sizes");
            DeviceArray x = on.upload(new int[] {1, 2, 3});
            on.launch(sizes.grid(new LaunchExtents(1, 2, 3), new LaunchExtents(4, 5, 6)), x);
            assertArrayEquals(new int[] {14, 25, 36}, x.toIntArray());
            on.launch(sizes.over(new LaunchExtents(9, 4), new LaunchExtents(4, 2)), x);
            assertArrayEquals(new int[] {34, 22, 11}, x.toIntArray());

            DeviceKernel reverse = program.kernel("reverse");
            on.launch(reverse.grid(1, 3, 12), x);
            on.launch(reverse.over(2, 2).withSharedBytes(8), x);
            assertTrue(reverse.grid(1, 3).toString().startsWith("KernelGrid[kernel=reverse, blocks="));
            on.launch(reverse.grid(1, 3), x, KernelArgument.local(12));
            assertArrayEquals(new int[] {34, 11, 22}, x.toIntArray());
            assertEquals(List.of("reverse", 2), List.of(reverse.name(), reverse.parameterCount()));
            assertTrue(reverse.signature().contains("int")
                    && reverse.maxBlockThreads() > 1
                    && reverse.maxSharedBytes() > 12);
        });
    }

    @Test
    void aProgramIsBuiltRebuiltAndCounted() {
        String source = "#include \"step.h\"\n__kernel void add(__global int* x) { *x += STEP * TIMES; }";
        onEachKernelDevice(on -> {
            KernelProgram program = on.program(KernelSource.opencl(source).withHeader("step.h", "#define STEP 2"));
            assertEquals(
                    List.of(BuildStatus.NONE, KernelLanguage.OPENCL, source, on.device()),
                    List.of(program.status(), program.language(), program.source(), program.device()));
            assertThrows(CulvertException.class, program::kernelNames);
            BuildFailedException failure = assertFails(BuildFailedException.class, "TIMES", program::build);
            assertEquals(program.log(), failure.log());
            assertEquals(BuildStatus.FAILED, program.status());

            program.build(new BuildOptions().flags("-DUNUSED", "-DTIMES=10"));
            assertEquals(List.of("add"), program.kernelNames());
            DeviceKernel first = program.kernel("add");
            DeviceArray x = on.zeros(ElementType.INT32, 1);
            on.launch(first.over(1), x);
            program.setHeader("step.h", "#define STEP 3");
            program.build(new BuildOptions().flags("-DTIMES=1"));
            assertFalse(first.isOpen());
            on.launch(program.kernel("add").over(1), x);
            assertEquals(23, x.getLong(0));

            assertThrows(BuildFailedException.class, () -> on.build(KernelSource.opencl("mistake")));
            assertEquals(1, on.count(ResourceKind.PROGRAM));
            program.close();
            x.close();
            assertEquals(0, on.count(ResourceKind.ANY));
        });
    }

    @Test
    void programsComeFromResourcesFilesAndBinaries(@TempDir Path folder) throws IOException {
        KernelSource resource = KernelSource.resource(KernelTest.class, "twice.cl");
        Path file = Files.writeString(
                folder.resolve("twice.cl"), gpu.program(resource).source());
        assertThrows(UncheckedIOException.class, () -> KernelSource.resource(KernelTest.class, "absent.cl"));
        onEachKernelDevice(on -> {
            DeviceArray x = on.upload(new int[] {1, 2});
            on.launch(on.build(KernelSource.file(file)).kernel("twice").grid(2, 1), x);
            KernelProgram loaded =
                    on.build(KernelSource.binary(on.build(resource).binary()));
            String signature = on.device().backend().equals("cuda") ? "int* x" : null;
            on.launch(loaded.kernel("twice", signature).grid(2, 1), x);
            assertArrayEquals(new int[] {4, 8}, x.toIntArray());
        });
    }

    @Test
    void aReachableGridKeepsItsKernelProgramAndContext() {
        onEachKernelDevice(on -> {
            KernelGrid grid =
                    DeviceContext.open(on.device()).build(EVERY).kernel("sizes").grid(2, 3);
            Reaper.collect();
            DeviceArray x = on.zeros(ElementType.INT32, 3);
            on.replay(on.record(() -> on.launch(grid, x)));
            assertEquals(23, x.getLong(0));
        });
    }

    @Test
    void cudaHasTemplatesConstantsAndSignatures() {
        assumeTrue(device.backend().equals("cuda"), "this needs cuda");
        KernelSource source = KernelSource.cuda("""
                __constant__ float factor;
                template <class T> __global__ void scale(T* x) { x[threadIdx.x] *= factor; }
                extern "C" __global__ void set(int* x, int value) { *x = value; }
                """);
        KernelProgram program = gpu.build(source, new BuildOptions().instances("scale<double>"));
        DeviceArray x = vector(1, 2);
        gpu.setConstant("factor", HostData.of(new float[] {3}), program);
        gpu.launch(program.kernel("scale<double>").grid(1, 2), x);
        assertHolds(x, 3, 6);
        DeviceArray y = gpu.zeros(ElementType.INT32, 1);
        gpu.launch(
                gpu.build(KernelSource.binary(program.binary()))
                        .kernel("set", "int* x, int value")
                        .over(1),
                y,
                7);
        assertHolds(y, 7);
    }

    @Test
    void theKernelLibraryHasItsOwnSwitch() {
        KernelApi.setExceptionsEnabled(false);
        try {
            assertEquals(RuntimeApi.CULVERT_INVALID_HANDLE, KernelApi.programClose(0));
            assertEquals(CulvertLibrary.KERNEL, CulvertException.lastError().library());
            assertTrue(RuntimeApi.getExceptionsEnabled());
        } finally {
            KernelApi.setExceptionsEnabled(true);
        }
    }
}

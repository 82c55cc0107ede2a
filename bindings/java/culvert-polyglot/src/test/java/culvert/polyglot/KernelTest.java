package culvert.polyglot;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import culvert.DeviceContext;
import culvert.KernelSource;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.Value;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KernelTest extends InContext {
    private static final String CUDA = """
            template <class T> __global__ void inc(T* values, int n) { if (threadIdx.x < n) values[threadIdx.x] += 1; }
            extern "C" __global__ void put(int* x, int value) { *x = value; }
            namespace shapes {
            __global__ void put(int* x, int value) { *x = 2 * value; }
            __global__ void put(float* x, float value) { *x = 3 * value; }
            }
            extern "C" __global__ void letters(int* x, bool a, char16_t b, char32_t c, wchar_t d) {
                extern __shared__ int room[];
                room[0] = a + b + c + d;
                *x = room[0];
            }""";

    @TempDir
    Path folder;

    @Test
    void aResultIsVisibleAsSoonAsItIsRead() {
        Value slow = call("buildkernel", """
                kernel void slow(global uint* x, int rounds) {
                    uint value = *x;
                    for (int i = 0; i < rounds; i++) value = value * 5 + 1;
                    *x = value;
                }""", "slow(x: inout pointer uint32, rounds: sint32)");
        Value x = eval("int[1]");
        slow.execute(1, 1).execute(x, 3_000_000);
        assertEquals(
                IntStream.range(0, 3_000_000).reduce(0, (value, round) -> value * 5 + 1),
                x.getArrayElement(0).asInt());
        slow.execute(1, 1).execute(x, 3_000_000);
        x.setArrayElement(0, 7);
        eval("cudaDeviceSynchronize()");
        assertHolds(x, 7);
    }

    @Test
    void aKernelHasItsNamePtxAndLaunchCount() {
        Value kernel = increment("pointer, sint32");
        Value configured = kernel.execute(2, 2);
        Value values = vector("int", 1, 2, 3, 4);
        configured.execute(values, 3);
        configured.execute(values, 1);
        assertRaises("inc(argument 0, argument 1) takes 2 arguments but was given 1", () -> configured.execute(values));
        assertHolds(values, 3, 3, 4, 4);
        assertEquals("inc", kernel.getMember("name").asString());
        assertEquals(2, kernel.getMember("launchCount").asInt());
        assertEquals(onCuda, kernel.getMember("ptx").asString().contains(".entry"));
    }

    @Test
    void gridsHaveUpToThreeAxesAndSharedBytes() {
        Value kernel = call("buildkernel", """
                __kernel void sizes(__global int* out, __local int* room) {
                    if (get_global_id(0) + get_global_id(1) + get_global_id(2) > 0) return;
                    room[0] = 10 * get_num_groups(0) + get_local_size(0);
                    room[1] = 10 * get_num_groups(1) + get_local_size(1);
                    room[2] = 10 * get_num_groups(2) + get_local_size(2);
                    for (int axis = 0; axis < 3; axis++) out[axis] = room[axis];
                }""", "sizes(out: out pointer sint32): void");
        Value out = eval("int[3]");
        kernel.execute(List.of(2, 3, 4), List.of(5, 2), 12).execute(out);
        assertHolds(out, 25, 32, 41);
        assertRaises("give sharedBytes", () -> kernel.execute(1, 1));
        assertRaises("an array of one to three", () -> kernel.execute(List.of(1, 1, 1, 1), 1));
        assertRaises("grid is -1", () -> kernel.execute(-1, 1));
        assertRaises("block[0] is 'x'", () -> kernel.execute(1, List.of("x")));
        assertRaises("takes 2 to 3 arguments", () -> kernel.execute(1));
        assertRaises("the block is", () -> kernel.execute(1, 1 << 20, 12).execute(out));
    }

    @Test
    void everyScalarTypeTakesItsRangeAndNoMore() {
        record Case(String declared, String real, Object fits, long stored, Object unfit) {}
        BigInteger largest = BigInteger.TWO.pow(64).subtract(BigInteger.ONE);
        List<Case> cases = List.of(
                new Case("bool", "uchar", true, 1, 2),
                new Case("char", "char", -128, -128, 128),
                new Case("char16", "ushort", 65535, 65535, -1),
                new Case("char32", "uint", 4294967295L, 4294967295L, 4294967296L),
                new Case("wchar", "int", 955, 955, 1L << 31),
                new Case("sint8", "char", 127, 127, -129),
                new Case("sint16", "short", -32768, -32768, 32768),
                new Case("sint32", "long", Integer.MIN_VALUE, Integer.MIN_VALUE, 0.5),
                new Case("sint64", "long", Long.MIN_VALUE, Long.MIN_VALUE, largest),
                new Case("sll64", "long", Long.MAX_VALUE, Long.MAX_VALUE, "1"),
                new Case("uint8", "uchar", 255, 255, 256),
                new Case("uint16", "ushort", 1, 1, 65536),
                new Case("uint32", "uint", 2, 2, -1),
                new Case("uint64", "ulong", largest, -1, largest.add(BigInteger.ONE)),
                new Case("ull64", "ulong", 3, 3, -1),
                new Case("float", "float", 4.1, 4, 1e39),
                new Case("double", "double", 0x1p60, 1L << 60, true));
        StringBuilder source = new StringBuilder("kernel void every(global long* out");
        StringBuilder signature = new StringBuilder("pointer sll64");
        StringBuilder body = new StringBuilder();
        Value out = call("DeviceArray", "long", cases.size());
        List<Object> arguments = new ArrayList<>(List.of(out));
        for (int i = 0; i < cases.size(); i++) {
            source.append(", ").append(cases.get(i).real()).append(" a").append(i);
            signature.append(", ").append(cases.get(i).declared());
            body.append("out[").append(i).append("] = a").append(i).append(";");
            arguments.add(cases.get(i).fits());
        }
        Value launch = call("buildkernel", source + ") {" + body + "}", "every", signature.toString())
                .execute(1, 1);
        launch.execute(arguments.toArray());
        for (int i = 0; i < cases.size(); i++) {
            assertEquals(
                    cases.get(i).stored(),
                    out.getArrayElement(i).asLong(),
                    cases.get(i).declared());
            Object[] wrong = arguments.toArray();
            wrong[i + 1] = cases.get(i).unfit();
            assertRaises("argument " + (i + 1) + " is", () -> launch.execute(wrong));
        }
    }

    @Test
    void aPointerTakesANumberInsideTheContextsMemoryIfAnElementFitsThere() {
        Value values = vector("int", 1, 2);
        long address = values.getMember("pointer").asLong();
        Value launch = increment("pointer, sint32").execute(1, 1);
        launch.execute(address + 4, 1);
        assertHolds(values, 1, 3);
        assertRaises("its 0 bytes hold no element", () -> launch.execute(address + 8, 1));
        assertRaises("its 3 bytes hold no element", () -> launch.execute(eval("char[3]"), 1));
        assertRaises("memory that this context gave", () -> launch.execute(16, 1));
        assertRaises("ends after 0 bytes", () -> call("cudaMemcpy", address, address + 8, 4));
        assertRaises("must be an address", () -> call("cudaMemcpy", address, values, 4));
    }

    @Test
    void aTypedPointerChecksTheArrayAndABareOneTakesAny() {
        Value bytes = vector("char", 1, 0, 0, 0, 9);
        Value typed = increment("in pointer sint32, sint32").execute(1, 1);
        assertRaises("is char[5]; the signature has pointer sint32", () -> typed.execute(bytes, 1));
        assertRaises("must be a device array", () -> typed.execute(List.of(1), 1));
        increment("pointer, sint32").execute(1, 1).execute(bytes, 1);
        increment("pointer void, sint32").execute(1, 1).execute(bytes, 1);
        assertHolds(bytes, 3, 0, 0, 0, 9);
        bytes.invokeMember("free");
        assertRaises(
                "has been freed",
                () -> increment("pointer, sint32").execute(1, 1).execute(bytes, 1));
    }

    @Test
    void aPointerTakesMatricesRowsAndAddresses() {
        Value launch = increment("pointer, sint32").execute(1, 8);
        Value byRows = eval("int[2][3]");
        Value byColumns = call("DeviceArray", "int", 2, 3, "F");
        launch.execute(byRows.getArrayElement(1), 2);
        launch.execute(byColumns, 3);
        assertHolds(byRows, 0, 0, 0, 1, 1, 0);
        assertHolds(byColumns, 1, 1, 0, 1, 0, 0);
        assertRaises("has gaps", () -> launch.execute(byColumns.getArrayElement(0), 1));
        Value address = eval("cudaMalloc(8)");
        Value pair = vector("int", 5, 6).invokeMember("copyTo", address);
        launch.execute(address, 2);
        assertHolds(pair.invokeMember("copyFrom", address), 6, 7);
    }

    @Test
    void aWrongSignatureOrSourceIsRefusedWhenTheKernelIsBuilt() {
        Map.of(
                        "pointer",
                        "it has 1 parameters, and not 2",
                        "sint32, sint32",
                        "argument 0 is declared as sint32",
                        "pointer float, sint32",
                        "declared as pointer float",
                        "pointer, n: float",
                        "n is declared as float",
                        "pointer, int",
                        "the type of argument 1 is 'int'; it must be one of bool",
                        "pointer, void",
                        "is 'void'",
                        "pointer, in sint32",
                        "expected 'pointer'",
                        "pointer,",
                        "expected a parameter",
                        "pointer, ".repeat(300),
                        "at most 256")
                .forEach((signature, words) -> assertRaises(words, () -> increment(signature)));
        assertRaises("the kernels are inc", () -> call("buildkernel", INCREMENT, "dec()"));
        assertRaises("be followed by a signature", () -> call("buildkernel", INCREMENT, "inc"));
        Value failure = assertRaises("missing", () -> call("buildkernel", "kernel void k() { missing = 1; }", "k()"))
                .getGuestObject();
        assertEquals("BUILD_FAILED", failure.getMember("status").asString());
    }

    @Test
    void bindkernelTakesSourcesAndBinariesWhereFilesMayBeRead() throws IOException {
        Path source = Files.writeString(folder.resolve("é inc.cl"), INCREMENT);
        Path binary = Files.write(folder.resolve("inc.image"), binaryOf(KernelSource.opencl(INCREMENT)));
        Value values = eval("int[1]");
        call("bindkernel", source.toString(), "inc", "pointer, sint32")
                .execute(1, 1)
                .execute(values, 1);
        call("bindkernel", binary.toString(), "inc(values: inout pointer sint32, n: sint32)")
                .execute(1, 1)
                .execute(values, 1);
        assertHolds(values, 2);
        assertRaises(
                "no file that can be read",
                () -> call("bindkernel", folder.resolve("absent.ptx").toString(), "inc()"));
        try (Context plain = builder().build()) {
            assertRaises(
                    "needs access to files",
                    () -> plain.eval("grcuda", "bindkernel").execute(source.toString(), "inc()"));
        }
    }

    @Test
    void cudaSourceNeedsAGpuAndHasTemplates() {
        if (!onCuda) {
            assertRaises("OpenCL C", () -> call("buildkernel", CUDA, "put", "pointer, sint32"));
            return;
        }
        Value values = vector("double", 1, 2);
        call("buildkernel", CUDA, "inc<double>", "pointer, sint32")
                .execute(1, 2)
                .execute(values, 2);
        call("buildkernel", CUDA, "inc<double>(values: inout pointer double, n: sint32)")
                .execute(1, 2)
                .execute(values, 1);
        assertHolds(values, 3, 3);
        Value x = eval("int[1]");
        call("buildkernel", CUDA, "letters", "pointer, bool, char16, char32, wchar")
                .execute(1, 1, 4)
                .execute(x, true, 60000, 100000, 3);
        assertHolds(x, 160004);
    }

    @Test
    void bindkernelFindsPlainAndCxxNamesInCubinsAndPtx() throws IOException {
        assumeTrue(onCuda, "CUDA's binaries need a GPU");
        String ptx = call("buildkernel", CUDA, "put", "pointer, sint32")
                .getMember("ptx")
                .asString();
        for (Path path : List.of(
                Files.writeString(folder.resolve("put.ptx"), ptx),
                Files.write(folder.resolve("put.cubin"), binaryOf(KernelSource.cuda(CUDA))))) {
            String file = path.toString();
            Value ints = eval("int[2][1]");
            Value floats = eval("float[1]");
            call("bindkernel", file, "put", "pointer, sint32").execute(1, 1).execute(ints.getArrayElement(0), 5);
            call("bindkernel", file, "cxx shapes::put(x: out pointer sint32, value: sint32)")
                    .execute(1, 1)
                    .execute(ints.getArrayElement(1), 5);
            call("bindkernel", file, "cxx shapes::put", "pointer float, float")
                    .execute(1, 1)
                    .execute(floats, 0.5);
            assertHolds(ints, 5, 10);
            assertHolds(floats, 1.5);
            assertRaises("4 bytes", () -> call("bindkernel", file, "put", "pointer, double"));
            assertRaises("fits none of", () -> call("bindkernel", file, "cxx shapes::put()"));
        }
    }

    private Value increment(String signature) {
        return call("buildkernel", INCREMENT, "inc", signature);
    }

    private byte[] binaryOf(KernelSource source) {
        try (DeviceContext gpu = DeviceContext.open(device)) {
            return gpu.build(source).binary();
        }
    }
}

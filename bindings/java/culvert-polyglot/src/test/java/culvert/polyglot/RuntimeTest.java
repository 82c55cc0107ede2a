package culvert.polyglot;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import culvert.Device;
import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.ElementType;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.List;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.Value;
import org.junit.jupiter.api.Test;

class RuntimeTest extends InContext {
    private final Value properties = eval("getdevice(cudaGetDevice())").getMember("properties");

    @Test
    void theDevicesAreTheCudaOnesOrTheCpuAlone() {
        List<Device> all = Device.all();
        List<Device> expected = onCuda ? all.subList(0, all.size() - 1) : List.of(Device.find("cpu"));
        Value devices = eval("getdevices()");
        assertEquals(expected.size(), devices.getArraySize());
        assertEquals(expected.size(), eval("cudaGetDeviceCount()").asInt());
        for (int id = 0; id < expected.size(); id++) {
            Value each = devices.getArrayElement(id);
            assertEquals(each, call("getdevice", id));
            assertEquals(id, each.getMember("id").asInt());
            assertEquals(
                    expected.get(id).name(),
                    each.getMember("properties").getMember("deviceName").asString());
            each.invokeMember("setCurrent");
            assertEquals(id, eval("cudaGetDevice()").asInt());
            call("cudaSetDevice", 0);
            assertEquals(id == 0, each.invokeMember("isCurrent").asBoolean());
        }
        assertRaises("device is " + expected.size(), () -> call("getdevice", expected.size()));
        assertRaises("device is -1", () -> call("cudaSetDevice", -1));
    }

    @Test
    void everyPropertyCanBeRead() {
        assertEquals(100, properties.getMemberKeys().size());
        for (String name : properties.getMemberKeys()) {
            assertEquals(!name.equals("deviceName"), properties.getMember(name).fitsInLong(), name);
        }
        assertEquals(device.totalMemory(), property("totalDeviceMemory"));
        assertEquals(device.processors(), property("multiProcessorCount"));
        assertEquals(device.capabilityMajor(), property("computeCapabilityMajor"));
        assertEquals(onCuda ? 32 : 1, property("warpSize"));
        assertEquals(64, eval("cudaDeviceGetAttribute(4, 0)").asInt());
        assertRaises("attribute is 9999", () -> eval("cudaDeviceGetAttribute(9999, 0)"));
    }

    @Test
    void aLaunchWithinThePropertiesLimitsRuns() {
        long threads = property("maxThreadsPerBlock");
        Value values = call("DeviceArray", "int", threads);
        call("buildkernel", INCREMENT, "inc", "pointer, sint32")
                .execute(1, threads)
                .execute(values, threads);
        assertEquals((double) threads, Arrays.stream(elements(values)).sum());
    }

    @Test
    void errorCodesHaveTheirWords() {
        assertEquals("no error", eval("cudaGetErrorString(0)").asString());
        assertEquals("out of memory", eval("cudaGetErrorString(2)").asString());
        assertEquals(
                "unrecognized error code", eval("cudaGetErrorString(123456)").asString());
    }

    @Test
    void aThirdOfTheFreeMemoryLeavesTheTotalAndLowersWhatIsFree() {
        // The pool keeps this, and the allocation below may reuse it.
        try (DeviceContext other = DeviceContext.open(device)) {
            other.allocate(ElementType.INT8, 64 << 20);
        }
        long total = property("totalDeviceMemory");
        long free = property("freeDeviceMemory");
        Value address = call("cudaMalloc", free / 3);
        long left = property("freeDeviceMemory");
        assertEquals(total, property("totalDeviceMemory"));
        assertTrue(left <= free - free / 3, left + " of " + free);
        call("cudaFree", address);
        assertTrue(property("freeDeviceMemory") > left + free / 6);
    }

    @Test
    void memcpyGoesBetweenEveryKindOfMemory() {
        Value source = vector("int", 1, 2, 3, 4);
        Value own = eval("cudaMalloc(16)");
        Value managed = eval("cudaMallocManaged(16)");
        Value target = eval("int[4]");
        assertEquals(own.asLong(), own.asNativePointer());
        call("cudaMemcpy", own, source.getMember("pointer"), 16);
        call("cudaMemcpy", managed.asLong(), own.asLong() + 4, 12);
        call("cudaMemcpy", target.getMember("pointer").asLong() + 4, managed, 12);
        eval("cudaDeviceSynchronize()");
        assertHolds(target, 0, 2, 3, 4);
        assertHolds(target.invokeMember("copyFrom", own, 2), 1, 2, 3, 4);
        call("cudaFree", own.asLong());
        call("cudaFree", managed);
        call("cudaFree", eval("cudaMalloc(0)"));
    }

    @Test
    void otherProgramsMemoryIsReachedByItsAddress() {
        for (Device owner : List.of(Device.find("cpu"), device)) {
            try (DeviceContext other = DeviceContext.open(owner)) {
                DeviceArray foreign = other.upload(new float[] {1, 2, 3, 4});
                long address = other.interop().address(foreign);
                other.synchronize();
                Value own = eval("float[2]").invokeMember("copyFrom", address + 8);
                assertHolds(own, 3, 4);
                own.invokeMember("copyTo", address);
                call("cudaMemcpy", address + 12, address, 4);
                assertArrayEquals(new float[] {3, 4, 3, 3}, foreign.toFloatArray());
            }
        }
    }

    @Test
    void aViewsPointerIsThatOfItsFirstElement() {
        Value matrix = eval("double[3][5]");
        assertEquals(
                matrix.getMember("pointer").asLong() + 80,
                matrix.getArrayElement(2).getMember("pointer").asLong());
    }

    @Test
    void theScriptsOwnAddressesAreChecked() {
        Value small = eval("cudaMalloc(8)");
        Value array = eval("int[3]");
        assertRaises("ends after 8 bytes, before the 12", () -> array.invokeMember("copyTo", small));
        assertRaises("ends after 4 bytes", () -> call("cudaMemcpy", small.asLong() + 4, small, 8));
        assertRaises("no memory lies there", () -> array.invokeMember("copyFrom", 0));
        assertRaises("bytes is -1", () -> call("cudaMalloc", -1));
        assertRaises("cannot allocate", () -> call("cudaMallocManaged", 1L << 50));
        assertRaises("what cudaMalloc", () -> call("cudaFree", small.asLong() + 1));
        assertRaises("what cudaMalloc", () -> call("cudaFree", array.getMember("pointer")));
        call("cudaFree", small);
        assertRaises("has been freed", () -> call("cudaFree", small));
        assertRaises("not yet freed", () -> call("cudaFree", small.asLong()));
        assertRaises("has been freed", () -> call("cudaMemcpy", small, small, 1));
    }

    @Test
    void rawAddressesNeedNativeAccess() {
        try (Context plain = builder().build()) {
            Value array = plain.eval("grcuda", "int[2]");
            assertHolds(array.invokeMember("copyFrom", plain.eval("grcuda", "int[2]")), 0, 0);
            long address = eval("cudaMalloc(8)").asLong();
            for (String text : List.of(
                    "cudaMalloc(8)",
                    "cudaMallocManaged(8)",
                    "cudaFree(0)",
                    "cudaMemcpy(" + address + ", " + address + ", 0)")) {
                assertRaises("need native access", () -> plain.eval("grcuda", text));
            }
            assertRaises("need native access", () -> array.getMember("pointer"));
            assertRaises("need native access", () -> array.invokeMember("copyFrom", address));
            assertRaises("need native access", () -> array.invokeMember("copyTo", address));
            array.invokeMember("free");
        }
    }

    @Test
    void closingTheContextFreesItsDeviceMemory() {
        long before = device.memoryPool().used();
        Value address = eval("cudaMalloc(67108864)");
        Value matrix = call("SPARSE::fromCoo", 1, 1, List.of(0), List.of(0), List.of(2));
        assertTrue(device.memoryPool().used() > before + (64 << 20));
        context.close();
        assertEquals(before, device.memoryPool().used());
        assertTrue(device.memoryPool().reserved() < before + (64 << 20));
        Reference.reachabilityFence(List.of(address, matrix));
    }

    @Test
    void freeingAnArrayOrClosingItsContextGivesItsMemoryBackAtOnce() {
        assumeFalse(onCuda, "only the CPU's pool takes managed memory back");
        int bytes = 32 << 20;
        List<Value> arrays = List.of(call("DeviceArray", "char", bytes), call("DeviceArray", "char", bytes));
        device.trimPool();
        arrays.get(0).invokeMember("free");
        assertEquals(bytes, device.memoryPool().reserved() - device.memoryPool().used());
        context.close();
        assertEquals(device.memoryPool().used(), device.memoryPool().reserved());
        assertTrue(device.memoryPool().used() < bytes);
        Reference.reachabilityFence(arrays);
    }

    private long property(String name) {
        return properties.getMember(name).asLong();
    }
}

package jcuda.fake;

import static jcuda.runtime.JCuda.cudaMemcpy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import jcuda.Pointer;
import jcuda.driver.JCudaDriver;
import org.junit.jupiter.api.Test;
import programs.OnGpu;

/** Java 17 has arenas as the incubating ResourceScope, which only a JVM that is started with its module can reach. */
class ArenaTest {
    @Test
    void a_pointer_to_a_closed_arena_is_refused() throws Exception {
        assumeTrue(Runtime.version().feature() == 17, "this needs Java 17");
        Process jvm = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--add-modules=jdk.incubator.foreign",
                        "-cp",
                        System.getProperty("java.class.path"),
                        ArenaTest.class.getName())
                .redirectErrorStream(true)
                .start();
        String output = new String(jvm.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertEquals(0, jvm.waitFor(), output);
    }

    public static void main(String[] args) throws Exception {
        JCudaDriver.setExceptionsEnabled(true);
        Class<?> scopes = Class.forName("jdk.incubator.foreign.ResourceScope");
        Class<?> segments = Class.forName("jdk.incubator.foreign.MemorySegment");
        // The larger is copied by Culvert, and the smaller by the library.
        for (int size : new int[] {2, 40 << 20}) {
            var scope = (AutoCloseable) scopes.getMethod("newSharedScope").invoke(null);
            Object segment =
                    segments.getMethod("allocateNative", long.class, scopes).invoke(null, size, scope);
            ByteBuffer bytes = (ByteBuffer) segments.getMethod("asByteBuffer").invoke(segment);
            Pointer host = Pointer.to(bytes.put(1, (byte) 7));
            Pointer typed = Pointer.toBuffer(bytes.asShortBuffer());
            try (OnGpu gpu = new OnGpu()) {
                Pointer device = gpu.upload(host, size);
                byte[] first = new byte[2];
                cudaMemcpy(Pointer.to(first), device, 2, OnFake.DOWN);
                assertArrayEquals(new byte[] {0, 7}, first);
                scope.close();
                OnFake.refused("arena is closed", () -> cudaMemcpy(device, host, size, OnFake.UP));
                OnFake.refused("arena is closed", () -> cudaMemcpy(typed, device, size, OnFake.DOWN));
            }
        }
    }
}

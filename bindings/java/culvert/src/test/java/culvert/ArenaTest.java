package culvert;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.lang.module.ModuleFinder;
import java.nio.Buffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Buffers over memory that can be freed under them. The checks run in {@link #main}, on each JDK. */
class ArenaTest {
    private static final int COUNT = 1 << 20;

    @Test
    void onJava17() throws Exception {
        assumeTrue(ModuleFinder.ofSystem().find("jdk.incubator.foreign").isPresent(), "this needs a whole JDK 17");
        passes(OwnJvm.SAME, "--add-modules=jdk.incubator.foreign");
    }

    @Test
    void onNewerJdks() throws Exception {
        assumeFalse(OwnJvm.newer().isEmpty(), "this needs Java 22 or later in /usr/lib/jvm");
        for (Path java : OwnJvm.newer()) {
            passes(java, "--enable-native-access=ALL-UNNAMED");
        }
    }

    private static void passes(Path java, String flag) throws Exception {
        String output = OwnJvm.assertEnds(0, 120, OwnJvm.start(java, flag, "-Xcheck:jni", ArenaTest.class.getName()));
        assertFalse(output.contains("JNI"), output);
    }

    public static void main(String[] args) throws Exception {
        try (DeviceContext gpu = DeviceContext.open()) {
            aClosedArenaIsAnError(gpu);
            anOpenOneWorksAndCanBeClosedAtOnce(gpu);
            DeviceArray x = gpu.ones(ElementType.FLOAT32, 16 * COUNT);
            closeDuring(data -> gpu.upload(data, x));
            closeDuring(data -> gpu.download(x, data));
            closeDuring(data -> gpu.downloadAsync(x, data).join());
        }
    }

    private static void aClosedArenaIsAnError(DeviceContext gpu) throws Exception {
        DeviceArray x = gpu.ones(ElementType.FLOAT32, COUNT);
        int[] zeros = new int[COUNT];
        SparseMatrix matrix = gpu.sparse().fromCoo(1, 1, zeros, zeros, new float[COUNT]);
        TestArena memory = TestArena.open(false, 4 * COUNT);
        HostData indices = HostData.of(memory.bytes().asIntBuffer());
        List<Buffer> buffers = List.of(memory.bytes(), memory.bytes().asFloatBuffer());
        HostData converted = HostData.of(
                memory.bytes().duplicate().order(ByteOrder.BIG_ENDIAN).asFloatBuffer());
        assertTrue(memory.tryClose());
        for (Buffer buffer : buffers) {
            HostData data = HostData.of(buffer);
            assertThrows(IllegalStateException.class, () -> gpu.upload(data, x));
            assertThrows(IllegalStateException.class, () -> gpu.download(x, data));
            assertThrows(IllegalStateException.class, () -> gpu.downloadAsync(x, data));
            assertThrows(IllegalStateException.class, () -> gpu.sparse().setValues(data, matrix));
        }
        assertThrows(IllegalStateException.class, () -> gpu.upload(converted, x));
        assertThrows(IllegalStateException.class, () -> gpu.download(x, converted));

        // The hold on one argument ends when a later one is refused.
        TestArena open = TestArena.open(false, 4 * COUNT);
        HostData rows = HostData.of(open.bytes().asIntBuffer());
        HostData values = HostData.of(new float[COUNT]);
        assertThrows(
                IllegalStateException.class,
                () -> gpu.sparse().fromCoo(1, 1, rows, indices, values, ElementType.FLOAT32));
        assertThrows(CulvertException.class, () -> gpu.downloadAsync(x.slice(0, 0, 1), HostData.of(open.bytes())));
        assertTrue(open.tryClose());
    }

    private static void anOpenOneWorksAndCanBeClosedAtOnce(DeviceContext gpu) throws Exception {
        for (int round = 0; round < 200; round++) {
            // Java 17 cannot end a hold on a confined scope from another thread.
            TestArena memory =
                    TestArena.open(round % 2 == 0 || Runtime.version().feature() == 17, 8);
            memory.bytes().putFloat(0, round).putFloat(4, -1);
            DeviceArray x = gpu.upload(HostData.of(memory.bytes()), ElementType.FLOAT32);
            assertArrayEquals(new float[] {round, -1}, x.toFloatArray());
            gpu.downloadAsync(x.slice(0, 1, -1, -1), HostData.of(memory.bytes()))
                    .join();
            assertEquals(round, memory.bytes().getFloat(4));
            assertTrue(memory.tryClose());
        }
    }

    /** The memory is large enough to be unmapped when it is freed. */
    private static void closeDuring(Consumer<HostData> call) throws Exception {
        TestArena memory = TestArena.open(true, 64 * COUNT);
        HostData data = HostData.of(memory.bytes());
        CountDownLatch begun = new CountDownLatch(1);
        CompletableFuture<Void> calling = CompletableFuture.runAsync(
                () -> {
                    while (true) {
                        call.accept(data);
                        begun.countDown();
                        LockSupport.parkNanos(1_000_000);
                    }
                },
                task -> new Thread(task).start());
        begun.await();
        Thread.sleep(3);
        while (!memory.tryClose()) {
            Thread.onSpinWait();
        }
        assertInstanceOf(
                IllegalStateException.class,
                assertThrows(CompletionException.class, calling::join).getCause());
    }
}

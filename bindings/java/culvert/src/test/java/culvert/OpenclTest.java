package culvert;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OpenclTest extends OnDevice {
    @Test
    void platformsAndTheirDevicesHaveTypedProperties() {
        assertEquals(Optional.empty(), Device.find("cpu").platform());
        assertEquals(DeviceType.CPU, Device.find("cpu").type());
        for (Device each : openclDevices()) {
            OpenclPlatform platform = each.platform().orElseThrow();
            assertTrue(OpenclPlatform.all().contains(platform)
                    && platform.devices().contains(platform.fastest()));
            assertTrue(platform.version().startsWith("OpenCL") && each.version().startsWith("OpenCL"));
            assertTrue(platform.profile().endsWith("_PROFILE") && each.profile().endsWith("_PROFILE"));
            assertTrue(platform.extensions().contains("cl_khr_icd"));
            assertEquals(
                    each.extensions().contains("cl_khr_fp64"),
                    !each.float64Abilities().isEmpty());
            assertTrue(each.float32Abilities().contains(FloatAbility.INFINITY_AND_NAN));
            assertTrue(each.supportsProfilingQueues() && each.maxConstantBytes() >= 1024);
            assertTrue(each.maxAllocation() > 0 && each.maxAllocation() <= each.totalMemory());
        }
    }

    @Test
    void tenMillionIntsSurviveAQueuedChain() {
        int[] sent = IntStream.range(0, 10_000_000).map(i -> i * 0x9e3779b1).toArray();
        onEachKernelDevice(on -> {
            DeviceArray copy = on.allocate(ElementType.INT32, sent.length);
            on.copy(on.upload(sent), copy);
            assertArrayEquals(sent, copy.toIntArrayAsync().join());
        });
    }

    @Test
    void theJvmKeepsItsSignalHandlers(@TempDir Path folder) throws IOException, InterruptedException {
        openclDevices();
        Path log = folder.resolve("log");
        Process jvm = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:ErrorFile=" + folder.resolve("crash"),
                        "-XX:-CreateCoredumpOnCrash",
                        "-Xint",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Faults.class.getName())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertTrue(jvm.waitFor(2, TimeUnit.MINUTES));
            assertEquals(0, jvm.exitValue(), Files.readString(log));
            assertTrue(Files.readString(log).contains("caught " + 4 * Faults.ROUNDS), Files.readString(log));
        } finally {
            jvm.destroyForcibly();
        }
    }
}

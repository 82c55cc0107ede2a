package culvert;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Whether memory stays flat over the rounds of a load. It reads only what is this process's own. */
final class Gauge {
    static final int ROUNDS = 8;
    private static final long MIB = 1 << 20;

    private final Device device;
    private final List<Long> used = new ArrayList<>();
    private final List<Long> reserved = new ArrayList<>();
    private final List<Long> heap = new ArrayList<>();
    private final List<Long> resident = new ArrayList<>();

    Gauge(Device device) {
        this.device = device;
    }

    /** Call it after each round, when every object of the round is closed or unreachable. */
    void read() throws IOException {
        int collections = 0;
        do {
            Reaper.collect();
            // This also waits for the frees that are queued behind work.
            device.trimPool();
        } while (device.memoryPool().used() > 0 && ++collections < 10);
        used.add(device.memoryPool().used());
        reserved.add(device.memoryPool().reserved());
        heap.add(Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
        for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
            if (line.startsWith("VmRSS:")) {
                resident.add(Long.parseLong(line.replaceAll("\\D", "")) * 1024);
            }
        }
    }

    /** The pool must be empty after every round. The rest may warm up for half of them, and then grow by a margin. */
    void assertFlat(String load) {
        System.out.println("java: " + load + " on " + device.id());
        print("pool in use", used);
        print("pool reserved", reserved);
        print("Java heap", heap);
        print("resident", resident);
        assertEquals(Collections.nCopies(ROUNDS, 0L), used, "pool in use");
        assertLevel("pool reserved", reserved, 32 * MIB);
        assertLevel("Java heap", heap, 2 * MIB);
        // The compiler of hot methods, and a GPU's driver, keep memory of their own.
        assertLevel("resident", resident, 64 * MIB);
    }

    private static void print(String name, List<Long> readings) {
        List<Long> kibibytes = readings.stream().map(bytes -> bytes / 1024).toList();
        System.out.println("  " + name + ", KiB: " + kibibytes);
    }

    // A leak raises every reading. Noise raises one, so the lower of the last two is what counts.
    private static void assertLevel(String name, List<Long> readings, long margin) {
        long warm = Collections.max(readings.subList(0, ROUNDS / 2));
        long growth = Collections.min(readings.subList(ROUNDS - 2, ROUNDS)) - warm;
        assertTrue(growth <= margin, name + " grew by " + growth + " bytes");
    }
}

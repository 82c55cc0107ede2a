package culvert;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** The limits that Java itself sets. The memory of the large arrays is never touched. */
class LimitsTest extends OnDevice {
    @Test
    void anArrayTooLongForJavaIsNotDownloaded() {
        try (DeviceContext cpu = DeviceContext.open(Device.find("cpu"))) {
            DeviceArray x = cpu.allocate(ElementType.INT8, Integer.MAX_VALUE - 7);
            assertSays(IllegalStateException.class, "do not fit a Java array", x::toByteArray);
            assertSays(IllegalStateException.class, "do not fit a Java array", x::toByteArrayAsync);
        }
    }

    @Test
    void aNestedArrayTooLongToFlattenIsRefused() {
        byte[][] rows = new byte[1 << 15][];
        Arrays.fill(rows, new byte[1 << 16]);
        assertSays(IllegalArgumentException.class, "too large", () -> gpu.upload(HostData.of(rows)));
    }

    @Test
    void viewsOfViewsHaveNoLimitOfDepth() {
        DeviceArray view = vector(1, 2);
        for (int i = 0; i < 50_001; i++) {
            view = view.slice(0, 1, -1, -1);
        }
        assertEquals(2, view.getDouble(0));
    }

    private static void assertSays(Class<? extends RuntimeException> type, String words, Executable call) {
        String message = assertThrows(type, call).getMessage();
        assertTrue(message.contains(words), message);
    }
}

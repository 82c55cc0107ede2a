package culvert;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.Test;

/** Very many threads: one after another, and all at once. */
class CrowdLoad extends UnderLoad {
    @Test
    void tenThousandShortLivedThreadsLeakNothing() throws Exception {
        Gauge gauge = new Gauge(device);
        for (int round = 0; round < Gauge.ROUNDS; round++) {
            for (int made = 0; made < 10_000 / Gauge.ROUNDS; made += 10) {
                finish(start(10, this::liveBriefly));
            }
            gauge.read();
        }
        gauge.assertFlat("10000 short-lived threads");
    }

    @Test
    void fiveHundredThreadsOnTheCpuAllGetRightAnswers() throws Exception {
        Phaser together = new Phaser(500);
        finish(start(500, index -> {
            together.arriveAndAwaitAdvance();
            try (DeviceContext cpu = DeviceContext.open(Device.find("cpu"))) {
                double k = index + 1;
                multiplyAndSolve(cpu, 80, k);
                DeviceArray x = cpu.convert(filled(cpu, k, 4, 16, 18, 18), ElementType.FLOAT32);
                DeviceArray y = cpu.dnn().convolution(x, cpu.ones(ElementType.FLOAT32, 16, 16, 3, 3), null);
                assertSum(k * 144 * 4 * 16 * 16 * 16, cpu, cpu.convert(y, ElementType.FLOAT64));
            }
        }));
    }

    // It touches all that a thread has of its own: a current device, a text and an error record.
    private void liveBriefly(int index) {
        device.setCurrent();
        try (DeviceContext own = DeviceContext.open()) {
            DeviceArray x = own.upload(new double[] {index, 1});
            assertSum(index + 1, own, x);
            assertEquals(List.of("array 2 float64"), own.describeLive());
            x.close();
            assertFails(CulvertException.class, "is closed", () -> own.fill(2.0, x));
        }
    }
}

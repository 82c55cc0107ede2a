package culvert;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import org.junit.jupiter.api.Test;

class DeviceTest extends OnDevice {
    @Test
    void devicesAreValuesWithTypedProperties() {
        assertTrue(Device.all().contains(device));
        assertEquals(device, Device.find(device.id()));
        assertEquals(device, gpu.createStream().device());
        assertTrue(device.describe().contains("processors: " + device.processors()));
        assertTrue(device.freeMemory() > 0 && device.freeMemory() <= device.totalMemory());
        assertEquals(
                device.backend().equals("cuda") ? new LaunchExtents(1024, 1024, 64) : new LaunchExtents(0, 0, 0),
                device.maxBlock());
        assertFails(UnavailableException.class, "there is no", () -> Device.find("cuda:99"));
    }

    @Test
    void onlyACudaDeviceHasCudaAttributes() {
        int warpSize = 10;
        if (device.backend().equals("cuda")) {
            assertEquals(32, device.cudaAttribute(warpSize));
        }
        assertFails(
                CulvertException.class,
                "no cuda device",
                () -> Device.find("cpu").cudaAttribute(warpSize));
    }

    @Test
    void theCurrentDeviceIsTheDefault() {
        Device cpu = Device.find("cpu");
        cpu.setCurrent();
        try (DeviceContext context = DeviceContext.open()) {
            assertTrue(cpu.isCurrent());
            assertEquals(cpu, context.device());
        } finally {
            Device.clearCurrent();
        }
        assertFalse(Device.currentReason().contains("current device"));
    }

    @Test
    void anArrayOfAnotherDeviceIsRefused() {
        assumeFalse(device.id().equals("cpu"), "this needs a second device");
        try (DeviceContext cpu = DeviceContext.open(Device.find("cpu"))) {
            assertRefused("x is on cpu", () -> gpu.blas().scal(2, cpu.ones(ElementType.FLOAT32, 1)));
        }
    }

    @Test
    void vendorLibrariesSayWhereTheyAreOrWhyNot() {
        assertTrue(VendorLibrary.all().stream().anyMatch(VendorLibrary::isAvailable));
        for (VendorLibrary library : VendorLibrary.all()) {
            assertEquals(
                    library.isAvailable(),
                    !library.path().isEmpty() && !library.version().isEmpty(),
                    library.name());
        }
    }
}

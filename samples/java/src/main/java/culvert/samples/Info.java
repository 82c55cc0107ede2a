package culvert.samples;

import culvert.CulvertException;
import culvert.CulvertInfo;
import culvert.Device;
import culvert.VendorLibrary;

/** Prints every device, the default one, and each vendor library. */
public final class Info {
    private Info() {}

    public static void main(String[] args) {
        try {
            System.out.println("Culvert " + CulvertInfo.version());
            for (Device device : Device.all()) {
                System.out.println("\n" + device.describe());
            }
            System.out.println("\nlibraries");
            for (VendorLibrary library : VendorLibrary.all()) {
                String state = library.isAvailable()
                        ? library.version() + " (" + library.path() + ")"
                        : "missing: " + library.problem();
                System.out.println("  " + library.name() + ": " + state);
                if (!library.buildVersion().isEmpty()) {
                    System.out.println("    built with " + library.buildVersion());
                }
            }
            System.out.println("\ndefault device: " + Device.current());
            System.out.println("  because " + Device.currentReason());
        } catch (CulvertException failure) {
            System.err.println(failure.getMessage());
            System.exit(1);
        }
    }
}

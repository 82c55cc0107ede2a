package culvert.samples;

import culvert.CulvertException;
import culvert.CulvertInfo;
import culvert.Device;
import culvert.OpenclPlatform;
import culvert.VendorLibrary;

/** Prints every device, the default one, and each vendor library. Only with --opencl is OpenCL loaded and listed. */
public final class Info {
    private Info() {}

    public static void main(String[] args) {
        if (args.length > 1 || (args.length == 1 && !args[0].equals("--opencl"))) {
            Usage.refuse(args[args.length - 1], "info [--opencl]");
        }
        try {
            System.out.println("Culvert " + CulvertInfo.version());
            for (Device device : Device.all()) {
                System.out.println("\n" + device.describe());
            }
            if (args.length > 0) {
                printPlatforms();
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

    private static void printPlatforms() {
        System.out.println("\nOpenCL platforms: " + OpenclPlatform.all().size());
        for (OpenclPlatform platform : OpenclPlatform.all()) {
            System.out.println("\nplatform " + platform.name() + "\n  vendor: " + platform.vendor());
            System.out.println("  version: " + platform.version() + "\n  profile: " + platform.profile());
            for (Device device : platform.devices()) {
                System.out.println("\n" + device.describe());
            }
        }
    }
}

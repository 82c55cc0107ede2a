package culvert;

/** What {@code java -jar culvert.jar} runs: the report of the info sample, for those who have only the jar. */
final class InfoCommand {
    private InfoCommand() {}

    public static void main(String[] args) {
        if (args.length > 0) {
            System.err.println("unexpected argument '" + args[0] + "'\nusage: java -jar culvert.jar");
            System.exit(2);
        }
        try {
            System.out.printf("Culvert %s%n", CulvertInfo.version());
            Device.all().forEach(device -> System.out.printf("%n%s%n", device.describe()));
            System.out.printf("%nlibraries%n");
            VendorLibrary.all().forEach(InfoCommand::print);
            System.out.printf("%ndefault device: %s%n  because %s%n", Device.current(), Device.currentReason());
        } catch (CulvertException | UnsatisfiedLinkError failure) {
            System.err.println(failure.getMessage());
            System.exit(1);
        }
    }

    private static void print(VendorLibrary library) {
        if (library.isAvailable()) {
            System.out.printf("  %s: %s (%s)%n", library, library.version(), library.path());
        } else {
            System.out.printf("  %s: missing: %s%n", library, library.problem());
        }
        if (!library.buildVersion().isEmpty()) {
            System.out.printf("    built with %s%n", library.buildVersion());
        }
    }
}

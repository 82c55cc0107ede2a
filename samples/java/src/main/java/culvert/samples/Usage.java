package culvert.samples;

final class Usage {
    private Usage() {}

    /** Ends the program with the exit status for a wrong command line. */
    static void refuse(String what, String usage) {
        System.err.println("cannot use " + what + "\nusage: " + usage);
        System.exit(2);
    }
}

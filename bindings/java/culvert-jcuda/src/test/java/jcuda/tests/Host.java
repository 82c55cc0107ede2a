package jcuda.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import culvert.Device;
import culvert.VendorLibrary;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jcuda.CudaException;
import org.junit.jupiter.api.function.Executable;

/** What the tests find around them. */
public final class Host {
    private Host() {}

    /** The folder that run.sh is in. */
    public static Path stage() {
        try {
            return Path.of(Host.class
                            .getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .getParent()
                    .getParent();
        } catch (URISyntaxException failure) {
            throw new IllegalStateException(failure);
        }
    }

    /** A table that the build made from the headers. */
    public static List<String[]> table(String name) throws IOException {
        return Files.readAllLines(stage().resolve("raw").resolve(name)).stream()
                .map(line -> line.split("\t", -1))
                .toList();
    }

    /** Skips the test where there is no GPU, unless CULVERT_REQUIRE names cuda. */
    static void needGpu() {
        assumeTrue(requiresGpu() || Device.fastest().backend().equals("cuda"), "this needs a GPU");
    }

    static void needLibrary(String name) {
        assumeTrue(requiresGpu() || has(name), "this needs " + name);
    }

    static boolean has(String name) {
        return VendorLibrary.all().stream().anyMatch(library -> library.name().equals(name) && library.isAvailable());
    }

    public static void refused(String message, Executable call) {
        assertEquals(message, assertThrows(CudaException.class, call).getMessage());
    }

    private static boolean requiresGpu() {
        return System.getenv().getOrDefault("CULVERT_REQUIRE", "").contains("cuda");
    }
}

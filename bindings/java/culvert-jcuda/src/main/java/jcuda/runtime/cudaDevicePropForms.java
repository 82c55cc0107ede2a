package jcuda.runtime;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import jcuda.internal.Arguments;

/** JCuda's methods of {@link cudaDeviceProp}. */
final class cudaDevicePropForms {
    private cudaDevicePropForms() {}

    /** The letters, digits and spaces of the name, as in JCuda. */
    public static String getName(cudaDeviceProp self) {
        return Arguments.textOf(self.name).replaceAll("[^\\p{L}\\p{Nd}\\s]", "");
    }

    /** Sets the name, which is cut to fit. */
    public static void setName(cudaDeviceProp self, String name) {
        byte[] bytes = name.getBytes(StandardCharsets.UTF_8);
        Arrays.fill(self.name, (byte) 0);
        System.arraycopy(bytes, 0, self.name, 0, Math.min(bytes.length, self.name.length - 1));
    }
}

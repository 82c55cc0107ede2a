package example;

import jcuda.driver.JCudaDriver;

/** Makes a raw CUDA call, before anything else has loaded libculvert. */
public final class DriverVersion {
    private DriverVersion() {}

    public static void main(String[] args) {
        int[] version = {0};
        JCudaDriver.cuDriverGetVersion(version);
        System.out.println("driver " + version[0]);
    }
}

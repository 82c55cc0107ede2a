package programs;

import static jcuda.runtime.JCuda.cudaDeviceGetAttribute;
import static jcuda.runtime.JCuda.cudaDeviceGetPCIBusId;
import static jcuda.runtime.JCuda.cudaGetDeviceCount;
import static jcuda.runtime.JCuda.cudaGetDeviceProperties;

import jcuda.runtime.JCuda;
import jcuda.runtime.cudaDeviceAttr;
import jcuda.runtime.cudaDeviceProp;

/** Prints each device's properties. */
public final class DeviceQuery {
    private DeviceQuery() {}

    public static void main(String[] args) {
        JCuda.setExceptionsEnabled(true);
        int[] count = {0};
        cudaGetDeviceCount(count);
        Expect.that(count[0] > 0, "there is a device");
        for (int device = 0; device < count[0]; device++) {
            cudaDeviceProp properties = new cudaDeviceProp();
            cudaGetDeviceProperties(properties, device);
            String text = properties.toFormattedString();
            System.out.println(text.substring(0, text.indexOf("regsPerBlock")) + "...");

            int[] processors = {0};
            cudaDeviceGetAttribute(processors, cudaDeviceAttr.cudaDevAttrMultiProcessorCount, device);
            Expect.that(text.contains("\n    multiProcessorCount=" + processors[0] + "\n"), text);
            Expect.that(text.contains("maxThreadsDim=[1024, 1024, 64]") && properties.warpSize == 32, text);
            Expect.that(!properties.getName().isBlank() && properties.totalGlobalMem > 1L << 30, text);
            Expect.that(properties.clockRate > 100_000 && properties.memoryClockRate > 100_000, text);
            String[] bus = {null};
            cudaDeviceGetPCIBusId(bus, 32, device);
            Expect.that(Integer.parseInt(bus[0].split(":", -1)[1], 16) == properties.pciBusID, bus[0]);
        }
    }
}

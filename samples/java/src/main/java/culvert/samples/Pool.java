package culvert.samples;

import culvert.Device;
import culvert.DeviceArray;
import culvert.DevicePool;
import culvert.DeviceType;
import culvert.HostData;
import culvert.KernelSource;
import culvert.OpenclPlatform;
import culvert.PoolTask;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Increments slices of an array on every device, in each of the three ways to give a pool its tasks. */
public final class Pool {
    private static final String SOURCE = "__kernel void increment(__global int* x) { x[get_global_id(0)] += 1; }";
    private static final int SLICES = 32;
    private static final int SLICE = 64;

    private Pool() {}

    public static void main(String[] args) {
        int[] data = new int[SLICES * SLICE];
        List<PoolTask<Device>> tasks = IntStream.range(0, SLICES)
                .mapToObj(i -> increment(HostData.of(data, i * SLICE, SLICE)))
                .toList();

        try (DevicePool pool = DevicePool.open(devices(), KernelSource.opencl(SOURCE))) {
            System.out.println("devices: " + pool.devices());

            pool.invokeAll(tasks).forEach(CompletableFuture::join);
            report("all at once", data, 1);

            tasks.forEach(task -> pool.submit(task).join());
            report("one by one", data, 2);

            List<CompletableFuture<Device>> futures =
                    tasks.stream().map(pool::submit).toList();
            futures.forEach(CompletableFuture::join);
            report("by futures", data, 3);
        }
    }

    private static PoolTask<Device> increment(HostData slice) {
        return (context, program) -> {
            DeviceArray x = context.upload(slice);
            context.launch(program.kernel("increment").grid(1, SLICE), x);
            context.download(x, slice);
            return context.device();
        };
    }

    /** The cpu device runs kernels only through an OpenCL driver for the CPU. */
    private static List<Device> devices() {
        List<Device> devices = new ArrayList<>();
        OpenclPlatform.all().forEach(platform -> devices.addAll(platform.devices()));
        boolean hasDriver = devices.stream().anyMatch(device -> device.type() == DeviceType.CPU);
        devices.addAll(
                0,
                Device.all().stream()
                        .filter(device -> hasDriver || device.type() != DeviceType.CPU)
                        .toList());
        return devices;
    }

    private static void report(String way, int[] data, int expected) {
        long correct = Arrays.stream(data).filter(value -> value == expected).count();
        System.out.println(way + ": " + correct + " of " + data.length + " values are " + expected);
    }
}

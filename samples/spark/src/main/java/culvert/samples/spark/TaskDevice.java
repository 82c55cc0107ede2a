package culvert.samples.spark;

import culvert.Device;
import culvert.DeviceContext;
import culvert.DeviceStream;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.spark.TaskContext;

/** Runs a task's work on the GPU that Spark gave it, or on the CPU if it gave none. */
final class TaskDevice {
    /** An executor is one process, so its tasks share these for as long as it lives. */
    private static final Map<String, DeviceContext> CONTEXTS = new ConcurrentHashMap<>();

    private TaskDevice() {}

    /** The address of this task's first GPU. */
    static Optional<String> address() {
        return Optional.ofNullable(TaskContext.get().resourcesJMap().get("gpu")).map(gpus -> gpus.addresses()[0]);
    }

    /** The executor's context for this task's device. The default device will not do: it may be another task's GPU. */
    static DeviceContext shared() {
        String id = address().map(address -> "cuda:" + address).orElse("cpu");
        return CONTEXTS.computeIfAbsent(id, key -> DeviceContext.open(Device.find(key)));
    }

    /** The work has a stream of its own, so tasks that share a device overlap. What it makes is freed when it ends. */
    static <T> T run(Function<DeviceContext, T> work) {
        try (DeviceStream stream = shared().createStream();
                DeviceContext scope = stream.scope()) {
            return work.apply(scope);
        }
    }
}

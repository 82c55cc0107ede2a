package culvert.samples.spark;

import culvert.DeviceContext;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaSparkContext;

/** Shows where tasks run. */
final class Placement {
    private record Task(String place, long context) implements Serializable {}

    private Placement() {}

    static void print(JavaSparkContext spark, int partitions) {
        Map<String, List<Task>> byPlace = spark
                .parallelize(Collections.nCopies(partitions, 0), partitions)
                .map(unused -> thisTask())
                .collect()
                .stream()
                .collect(Collectors.groupingBy(Task::place, TreeMap::new, Collectors.toList()));
        byPlace.forEach((place, tasks) -> System.out.println(place + ", tasks " + tasks.size() + ", contexts "
                + tasks.stream().map(Task::context).distinct().count()));
    }

    private static Task thisTask() {
        String place = "executor " + SparkEnv.get().executorId() + ", process "
                + ProcessHandle.current().pid() + ", gpu "
                + TaskDevice.address().orElse("none") + ", device " + TaskDevice.run(DeviceContext::device);
        return new Task(place, TaskDevice.shared().handle());
    }
}

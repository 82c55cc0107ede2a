package culvert.samples.spark;

import culvert.Device;
import culvert.DeviceContext;
import culvert.Eigensystem;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.spark.api.java.JavaSparkContext;

/** The principal components of a table of comma-separated numbers. Only its moments leave the executors. */
final class PrincipalComponents {
    /** Each partition's scatter matrix travels, and this makes it at most 32 MiB. */
    private static final int MOST_COLUMNS = 2048;

    private static final int BATCH_VALUES = 1 << 20;
    private static final int MOST_PRINTED = 10;

    private PrincipalComponents() {}

    static void print(JavaSparkContext spark, int partitions, String path) {
        Moments all = spark.textFile(path, partitions)
                .filter(line -> !line.isBlank())
                .map(PrincipalComponents::parse)
                .mapPartitions(rows -> Collections.singleton(TaskDevice.run(gpu -> summarize(gpu, rows)))
                        .iterator())
                .treeAggregate(Moments.NONE, Moments::merge, Moments::merge);
        if (all.rows < 2) {
            throw new IllegalArgumentException("the table needs at least 2 rows, but has " + all.rows);
        }
        int columns = all.mean.length;
        System.out.println("rows: " + all.rows + ", columns: " + columns);

        // Spark gave the driver no GPU.
        try (DeviceContext cpu = DeviceContext.open(Device.find("cpu"))) {
            Eigensystem system = cpu.solver().eigh(cpu.upload(all.scatter, columns, columns));
            double[] rising = system.values().toDoubleArray();
            for (int rank = 1; rank <= Math.min(columns, MOST_PRINTED); rank++) {
                String direction = Arrays.stream(
                                system.vectors().index(1, columns - rank).toDoubleArray())
                        .mapToObj(entry -> String.format(Locale.ROOT, "%.6f", entry))
                        .collect(Collectors.joining(" "));
                double variance = Math.max(rising[columns - rank], 0) / (double) (all.rows - 1);
                System.out.printf(Locale.ROOT, "%d: variance %.8e, direction %s%n", rank, variance, direction);
            }
        }
    }

    private static Moments summarize(DeviceContext gpu, Iterator<double[]> rows) {
        Moments moments = Moments.NONE;
        while (rows.hasNext()) {
            List<double[]> batch = new ArrayList<>();
            for (int values = 0; values < BATCH_VALUES && rows.hasNext(); values += batch.get(0).length) {
                batch.add(rows.next());
            }
            moments = moments.merge(Moments.of(gpu, batch.toArray(double[][]::new)));
        }
        return moments;
    }

    private static double[] parse(String line) {
        String[] fields = line.split(",", MOST_COLUMNS + 1);
        if (fields.length > MOST_COLUMNS) {
            throw new IllegalArgumentException("a row has more than " + MOST_COLUMNS + " columns");
        }
        return Arrays.stream(fields).mapToDouble(PrincipalComponents::number).toArray();
    }

    private static double number(String field) {
        double value;
        try {
            value = Double.parseDouble(field);
        } catch (NumberFormatException malformed) {
            value = Double.NaN;
        }
        if (!Double.isFinite(value)) {
            throw new IllegalArgumentException(
                    String.format("the table has '%.40s', which is no finite number", field));
        }
        return value;
    }
}

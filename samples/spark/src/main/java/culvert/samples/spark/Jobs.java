package culvert.samples.spark;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkException;
import org.apache.spark.api.java.JavaSparkContext;

/** Runs the sample's jobs under spark-submit, each once for every count of partitions. */
public final class Jobs {
    private static final String USAGE =
            "usage: [--partitions=8[,N...]] [--points=10000000] [--seed=1234] devices|pi|pca=FILE...";
    private static final int MOST_PARTITIONS = 100_000;
    private static final long MOST_POINTS = 1L << 60;

    private final List<String> jobs = new ArrayList<>();
    private int[] partitionCounts = {8};
    private long points = 10_000_000;
    private long seed = 1234;

    private Jobs(String[] args) {
        for (String arg : args) {
            String value = arg.substring(arg.indexOf('=') + 1);
            if (arg.startsWith("--partitions=")) {
                partitionCounts = Arrays.stream(value.split(",", -1))
                        .mapToInt(count -> (int) integer(arg, count, 1, MOST_PARTITIONS))
                        .toArray();
            } else if (arg.startsWith("--points=")) {
                points = integer(arg, value, 1, MOST_POINTS);
            } else if (arg.startsWith("--seed=")) {
                seed = integer(arg, value, 0, Long.MAX_VALUE);
            } else if (arg.equals("devices") || arg.equals("pi") || arg.startsWith("pca=")) {
                jobs.add(arg);
            } else {
                refuse("'" + arg + "' is no flag and no job");
            }
        }
        if (jobs.isEmpty()) {
            refuse("there is no job");
        }
    }

    public static void main(String[] args) {
        Jobs asked = new Jobs(args);
        boolean succeeded = true;
        try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("Culvert sample"))) {
            for (String job : asked.jobs) {
                for (int partitions : asked.partitionCounts) {
                    succeeded &= asked.run(spark, job, partitions);
                }
            }
        }
        System.exit(succeeded ? 0 : 1);
    }

    private boolean run(JavaSparkContext spark, String job, int partitions) {
        System.out.println("== " + job + " in " + partitions + " partitions");
        try {
            switch (job) {
                case "devices" -> Placement.print(spark, partitions);
                case "pi" -> MonteCarlo.print(spark, partitions, points, seed);
                default -> PrincipalComponents.print(spark, partitions, job.substring("pca=".length()));
            }
            return true;
        } catch (Exception failure) {
            // Spark throws checked exceptions that it does not declare, and wraps a task's own.
            Throwable cause =
                    failure instanceof SparkException && failure.getCause() != null ? failure.getCause() : failure;
            System.err.println(job + " failed: " + cause.getMessage());
            return false;
        }
    }

    private static long integer(String arg, String digits, long least, long most) {
        BigInteger value = new BigInteger(digits.matches("[0-9]{1,19}") ? digits : "-1");
        if (value.bitLength() >= Long.SIZE || value.longValue() < least || value.longValue() > most) {
            refuse("'" + arg + "' needs integers from " + least + " to " + most);
        }
        return value.longValue();
    }

    private static void refuse(String problem) {
        System.err.println(problem + "\n" + USAGE);
        System.exit(2);
    }
}

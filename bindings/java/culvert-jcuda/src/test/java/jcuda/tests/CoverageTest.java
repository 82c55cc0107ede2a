package jcuda.tests;

import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import jcuda.driver.JCudaDriver;
import jcuda.jcublas.JCublas;
import jcuda.jcublas.JCublas2;
import jcuda.jcudnn.JCudnn;
import jcuda.jcufft.JCufft;
import jcuda.jcurand.JCurand;
import jcuda.jcusolver.JCusolver;
import jcuda.jcusolver.JCusolverDn;
import jcuda.jcusolver.JCusolverMg;
import jcuda.jcusolver.JCusolverRf;
import jcuda.jcusolver.JCusolverSp;
import jcuda.jcusparse.JCusparse;
import jcuda.nvrtc.JNvrtc;
import jcuda.runtime.JCuda;
import org.junit.jupiter.api.Test;

class CoverageTest {
    /** The class that binds each header, by the start of the header's name. The first that fits counts. */
    private static final List<Map.Entry<String, Class<?>>> CLASSES = List.of(
            Map.entry("cuda_", JCuda.class),
            Map.entry("cuda", JCudaDriver.class),
            Map.entry("nvrtc", JNvrtc.class),
            Map.entry("cublas_api", JCublas2.class),
            Map.entry("cublas", JCublas.class),
            Map.entry("cusparse", JCusparse.class),
            Map.entry("cusolverDn", JCusolverDn.class),
            Map.entry("cusolverSp", JCusolverSp.class),
            Map.entry("cusolverRf", JCusolverRf.class),
            Map.entry("cusolverMg", JCusolverMg.class),
            Map.entry("cusolver", JCusolver.class),
            Map.entry("curand", JCurand.class),
            Map.entry("cudnn", JCudnn.class),
            Map.entry("cufft", JCufft.class));

    @Test
    void each_header_has_98_percent_of_its_functions_bound_and_a_reason_for_each_other() throws IOException {
        Map<String, String> reasons =
                Host.table("omitted.tsv").stream().collect(Collectors.toMap(row -> row[0], row -> row[1]));
        Map<String, List<String[]>> headers = Host.table("declared.tsv").stream()
                .collect(Collectors.groupingBy(row -> row[0], TreeMap::new, Collectors.toList()));
        assertTrue(
                headers.size() >= 20 && headers.get("cuda.h").size() > 400,
                headers.keySet().toString());
        headers.forEach((header, rows) -> {
            Class<?> binding = CLASSES.stream()
                    .filter(it -> header.startsWith(it.getKey()))
                    .findFirst()
                    .orElseThrow()
                    .getValue();
            Set<String> methods =
                    Arrays.stream(binding.getMethods()).map(Method::getName).collect(Collectors.toSet());
            List<String> missing = rows.stream()
                    .filter(row -> !methods.containsAll(List.of(row[2].split(","))))
                    .map(row -> row[1])
                    .toList();
            System.out.println(header + ": " + (rows.size() - missing.size()) + " of " + rows.size());
            for (String symbol : missing) {
                assertNotNull(reasons.get(symbol), symbol + " is left out with no reason");
                System.out.println("  " + symbol + " is left out: " + reasons.get(symbol));
            }
            assertTrue(50 * missing.size() <= rows.size(), header + " lacks " + missing);
        });
    }
}

package culvert.polyglot;

import java.util.List;
import java.util.stream.Stream;
import org.graalvm.options.OptionCategory;
import org.graalvm.options.OptionDescriptor;
import org.graalvm.options.OptionDescriptors;
import org.graalvm.options.OptionKey;
import org.graalvm.options.OptionStability;

/** grCUDA's options. They place its libraries or tune its scheduler, and Culvert needs neither. */
final class GrcudaOptions {
    private GrcudaOptions() {}

    static OptionDescriptors all() {
        List<OptionDescriptor> options = Stream.of(
                        of(true, "CuBLASEnabled", "CuMLEnabled", "CuSPARSEEnabled", "TensorRTEnabled"),
                        of("", "CuBLASLibrary", "CuMLLibrary", "CuSPARSELibrary", "TensorRTLibrary"),
                        of(false, "EnableComputationTimers", "ForceStreamAttach", "InputPrefetch"),
                        of("", "ExecutionPolicy", "DependencyPolicy", "DeviceSelectionPolicy", "MemAdvisePolicy"),
                        of("", "RetrieveNewStreamPolicy", "RetrieveParentStreamPolicy", "BandwidthMatrix", "ExportDAG"),
                        of(1, "NumberOfGPUs"),
                        of(0.0, "DataThreshold"))
                .flatMap(group -> group)
                .toList();
        return OptionDescriptors.create(options);
    }

    private static Stream<OptionDescriptor> of(Object initial, String... names) {
        return Stream.of(names)
                .map(name -> OptionDescriptor.newBuilder(new OptionKey<>(initial), "grcuda." + name)
                        .category(OptionCategory.EXPERT)
                        .stability(OptionStability.STABLE)
                        .help("An option of grCUDA's. It has no effect.")
                        .build());
    }
}

package jcuda.tests;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import programs.Copy3d;
import programs.DeviceQuery;
import programs.Fourier;
import programs.Kernel;
import programs.Lenet;
import programs.Products;
import programs.RandomFloats;
import programs.SharedMemory;
import programs.Solve;
import programs.SpreadSolve;

/** Runs the programs in JCuda's style, each of which checks its own results. */
class ProgramsTest {
    private static final String[] NONE = {};

    @BeforeEach
    void needGpu() {
        Host.needGpu();
    }

    @Test
    void device_properties() {
        DeviceQuery.main(NONE);
    }

    @Test
    void uniform_floats() {
        RandomFloats.main(NONE);
    }

    @Test
    void dot_and_batched_products() {
        Products.main(NONE);
    }

    @Test
    void mapped_and_managed_memory() {
        SharedMemory.main(NONE);
    }

    @Test
    void kernel_with_a_callback_and_a_graph() {
        Kernel.main(NONE);
    }

    @Test
    void fft_round_trip() {
        Fourier.main(NONE);
    }

    @Test
    void copies_in_three_dimensions() {
        Copy3d.main(NONE);
    }

    @Test
    void sparse_and_dense_solves() {
        Solve.main(NONE);
    }

    @Test
    void a_solve_in_the_form_for_several_gpus() {
        SpreadSolve.main(NONE);
    }

    @Test
    void lenet() throws IOException {
        String data = System.getenv().getOrDefault("CULVERT_DATA", Host.stage() + "/../../../../shared/data");
        assumeTrue(Files.isDirectory(Path.of(data, "lenet")), "LeNet's weights are absent; set CULVERT_DATA");
        Lenet.main(new String[] {data + "/lenet"});
    }
}

package culvert.polyglot;

import com.oracle.truffle.api.TruffleFile;
import culvert.BuildOptions;
import culvert.CulvertException;
import culvert.DeviceKernel;
import culvert.ErrorStatus;
import culvert.KernelLanguage;
import culvert.KernelParameter;
import culvert.KernelProgram;
import culvert.KernelSource;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** {@code buildkernel} and {@code bindkernel}. */
final class KernelFunctions {
    /** One past the most that a program may have, so that Culvert refuses a larger file before it is all read. */
    private static final int MOST_READ = (256 << 20) + 1;

    private static final Pattern OPENCL = Pattern.compile("\\b__kernel\\b|\\bkernel\\s++(void|__attribute__)\\b");

    private final Session session;

    KernelFunctions(Session session) {
        this.session = session;
    }

    void declare(Members members) {
        members.function(
                "buildkernel(source, name, signature?)",
                call -> make(Signature.parse(call), fromText(call.get(0).asText())));
        members.function(
                "bindkernel(file, name, signature?)", call -> make(Signature.parse(call), fromFile(call.get(0))));
    }

    private static KernelSource fromText(String source) {
        boolean opencl =
                !source.contains("__global__") && OPENCL.matcher(source).find();
        return opencl ? KernelSource.opencl(source) : KernelSource.cuda(source);
    }

    KernelSource fromFile(Given path) {
        TruffleFile file = session.readableFile(path);
        byte[] bytes = Session.firstBytes(file, MOST_READ);
        String name = file.getName();
        return name.endsWith(".cu") || name.endsWith(".cl")
                ? KernelSource.bytes(name, bytes)
                : KernelSource.binary(bytes);
    }

    GuestFunction make(Signature signature, KernelSource source) {
        if (signature.result().isPresent()) {
            throw new GuestException("the kernel " + signature.name() + " is declared with a result, and must be void");
        }
        Lane lane = session.current();
        KernelProgram program = lane.context().program(source);
        try {
            boolean instance = program.language() == KernelLanguage.CUDA
                    && signature.name().contains("<");
            program.build(instance ? new BuildOptions().instances(signature.name()) : new BuildOptions());
            return new GuestKernel(lane, program, find(program, signature), signature).function();
        } catch (RuntimeException failure) {
            program.close();
            throw failure;
        }
    }

    private static DeviceKernel find(KernelProgram program, Signature signature) {
        List<String> overloads = program.kernelNames().stream()
                .filter(name -> name.startsWith(signature.name() + "(") && !name.equals(signature.name() + "()"))
                .toList();
        if (signature.wantsCxxName() && !overloads.isEmpty()) {
            return overloads.stream()
                    .map(program::kernel)
                    .filter(kernel -> GuestKernel.mismatch(kernel, signature).isEmpty())
                    .max(Comparator.comparingLong(kernel -> exactTypes(kernel, signature)))
                    .orElseThrow(
                            () -> new GuestException("the signature fits none of " + String.join(", ", overloads)));
        }
        try {
            return program.kernel(signature.name());
        } catch (CulvertException unknown) {
            if (unknown.status() != ErrorStatus.INVALID_ARGUMENT) {
                throw unknown;
            }
            // A plain C name in a binary does not tell the parameters. An unknown name fails again in the same words.
            return program.kernel(signature.name(), signature.spelling());
        }
    }

    private static long exactTypes(DeviceKernel kernel, Signature signature) {
        List<KernelParameter> real = kernel.parameters();
        return IntStream.range(0, real.size())
                .filter(i -> signature
                        .parameters()
                        .get(i)
                        .type()
                        .map(type -> type.element)
                        .equals(real.get(i).type()))
                .count();
    }
}

package culvert.polyglot;

import culvert.DeviceArray;
import culvert.DeviceKernel;
import culvert.KernelGrid;
import culvert.KernelParameter;
import culvert.KernelProgram;
import culvert.LaunchExtents;
import culvert.ParameterKind;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** A kernel with the signature that a script declared for it, which has been checked against the real parameters. */
final class GuestKernel {
    private final Lane lane;
    private final KernelProgram program;
    private final DeviceKernel kernel;
    private final String name;
    private final List<Signature.Declared> declared;
    private final List<KernelParameter> real;
    private final AtomicLong launches = new AtomicLong();

    GuestKernel(Lane lane, KernelProgram program, DeviceKernel kernel, Signature signature) {
        mismatch(kernel, signature).ifPresent(problem -> {
            throw new GuestException(
                    "the signature does not fit " + kernel.name() + "(" + kernel.signature() + "): " + problem);
        });
        this.lane = lane;
        this.program = program;
        this.kernel = kernel;
        name = signature.name();
        declared = signature.parameters();
        real = passed(kernel);
    }

    /** What is wrong with a signature for a kernel, if anything is. */
    static Optional<String> mismatch(DeviceKernel kernel, Signature signature) {
        List<KernelParameter> real = passed(kernel);
        List<Signature.Declared> declared = signature.parameters();
        if (declared.size() != real.size()) {
            return Optional.of("it has " + declared.size() + " parameters, and not " + real.size());
        }
        return IntStream.range(0, real.size())
                .filter(i -> !fits(declared.get(i), real.get(i)))
                .mapToObj(i -> declared.get(i).name() + " is declared as " + declared.get(i))
                .findFirst();
    }

    /** The kernel as a script holds it: a function of the grid, which gives a function of the arguments. */
    GuestFunction function() {
        List<String> names = declared.stream().map(Signature.Declared::name).toList();
        GuestFunction function = new GuestFunction(name, List.of("grid", "block", "sharedBytes"), 2, 3, call -> {
            long sharedBytes = call.has(2) ? call.get(2).asCount() : 0;
            KernelGrid grid = kernel.grid(extents(call.get(0)), extents(call.get(1)), sharedBytes);
            if (sharedBytes == 0 && kernel.parameters().size() > real.size()) {
                throw new GuestException(name + " has a local parameter; give sharedBytes after the block, to size it");
            }
            return new GuestFunction(name, names, names.size(), names.size(), arguments -> launch(grid, arguments));
        });
        function.members().value("name", name).live("ptx", program::ptx).live("launchCount", launches::get);
        return function;
    }

    /** A {@code __local} parameter gets the shared bytes, and no argument. */
    private static List<KernelParameter> passed(DeviceKernel kernel) {
        return kernel.parameters().stream()
                .filter(parameter -> parameter.kind() != ParameterKind.LOCAL)
                .toList();
    }

    private static boolean fits(Signature.Declared declared, KernelParameter real) {
        if (declared.isPointer() != (real.kind() == ParameterKind.POINTER)) {
            return false;
        }
        if (declared.type().isEmpty()) {
            return true;
        }
        ScalarType type = declared.type().get();
        if (real.kind() == ParameterKind.OPAQUE) {
            // An enumeration or a wide character.
            return real.type().isEmpty() && ScalarType.isInteger(type.element) && real.bytes() == type.element.bytes();
        }
        // Culvert converts an integer to the real parameter's width, if it fits that too.
        return real.type()
                .map(element -> type.isStoredAs(element)
                        || (!declared.isPointer()
                                && ScalarType.isInteger(element)
                                && ScalarType.isInteger(type.element)))
                .orElse(true);
    }

    private static LaunchExtents extents(Given given) {
        if (!given.isArray()) {
            return new LaunchExtents(given.asCount());
        }
        if (given.size() < 1 || given.size() > 3) {
            throw given.mustBe("an integer, or an array of one to three");
        }
        long[] extents = {1, 1, 1};
        for (int axis = 0; axis < Math.min(given.size(), extents.length); axis++) {
            extents[axis] = given.element(axis).asCount();
        }
        return new LaunchExtents(extents[0], extents[1], extents[2]);
    }

    private Object launch(KernelGrid grid, Call call) {
        try (Work work = new Work(lane)) {
            Object[] arguments = new Object[call.count()];
            Arrays.setAll(
                    arguments, i -> declared.get(i).isPointer() ? array(work, call.get(i), i) : number(call.get(i), i));
            work.gpu().launch(grid, arguments);
        }
        launches.incrementAndGet();
        return GuestNull.VALUE;
    }

    private DeviceArray array(Work work, Given given, int position) {
        DeviceArray elements;
        if (given.isAddress()) {
            elements = CulvertLanguage.session()
                    .ownAddress(given)
                    .orElseThrow(() -> given.mustBe("a device array, or an address in memory that this context gave"))
                    .rest(work);
        } else {
            GuestArray array = GuestArray.of(given);
            if (!declared.get(position)
                    .type()
                    .map(type -> type.isStoredAs(array.type().element))
                    .orElse(true)) {
                throw given.refusal("the signature has " + declared.get(position));
            }
            elements = array.flat(work);
        }
        DeviceArray typed = real.get(position)
                .type()
                .map(type -> work.retyped(elements, type))
                .orElse(elements);
        if (typed.size() == 0) {
            throw given.refusal("its " + elements.bytes() + " bytes hold no element of the parameter's type");
        }
        return typed;
    }

    private Object number(Given given, int position) {
        Number value = declared.get(position).type().orElseThrow().convert(given);
        KernelParameter parameter = real.get(position);
        return parameter.kind() != ParameterKind.OPAQUE
                ? value
                : ByteBuffer.allocate(Long.BYTES)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .putLong(0, value.longValue())
                        .limit((int) parameter.bytes());
    }
}

package culvert.polyglot;

import culvert.ErrorStatus;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Functions and namespaces by name. */
final class Namespace extends GuestObject {
    static final String ROOT = "CU";

    private final String name;
    private final Consumer<Members> declaration;

    /** What grCUDA had here and Culvert lacks, each with the reason. They are not listed, and reading one says why. */
    private final Map<String, String> leftOut;

    private Namespace(String name, Consumer<Members> declaration, Map<String, String> leftOut) {
        this.name = name;
        this.declaration = declaration;
        this.leftOut = leftOut;
    }

    static Namespace root(Session session) {
        Map<String, String> leftOut = Map.of(
                "cudaDeviceReset", "a reset would destroy the memory of everything else in the process",
                "ML", "Culvert does not wrap cuML",
                "TRT", "Culvert does not wrap TensorRT");
        return new Namespace(
                ROOT,
                members -> {
                    members.live(ROOT, session::root);
                    new ArrayFunctions(session).declare(members);
                    new DeviceFunctions(session).declare(members);
                    new MemoryFunctions(session).declare(members);
                    new KernelFunctions(session).declare(members);
                    new BindFunctions(session).declare(members);
                    AdapterFunctions.declare(members);
                    nest(members, "BLAS", new BlasFunctions(session)::declare);
                    nest(members, "MATH", new MathFunctions(session)::declare);
                    nest(members, "RANDOM", new RandomFunctions(session)::declare);
                    nest(members, "SOLVER", new SolverFunctions(session)::declare);
                    nest(members, "SPARSE", new SparseFunctions(session)::declare);
                },
                leftOut);
    }

    Object resolve(List<String> path) {
        Object found = this;
        for (String step : path) {
            Namespace within = new Given("what comes before ::" + step, found).as(Namespace.class, "a namespace");
            if (!within.has(step)) {
                throw new GuestException("there is no function or namespace " + Given.quoted(step) + " in "
                        + within.name + ", which has "
                        + String.join(", ", within.members().names()));
            }
            found = within.read(step);
        }
        return found;
    }

    /** Puts functions in the namespace at a path, which is made if need be and returned. A refusal adds none. */
    synchronized Namespace add(List<String> path, Map<String, GuestFunction> functions) {
        if (!path.isEmpty()) {
            String first = path.get(0);
            if (!has(first)) {
                nest(members(), first, members -> {});
            }
            return new Given(first, read(first))
                    .as(Namespace.class, "a namespace")
                    .add(path.subList(1, path.size()), functions);
        }
        for (String taken : functions.keySet()) {
            if (has(taken)) {
                throw new GuestException(this + " already has " + Given.quoted(taken));
            }
        }
        functions.forEach(members()::function);
        return this;
    }

    @Override
    void declare(Members members) {
        declaration.accept(members);
    }

    @Override
    boolean has(String member) {
        return leftOut.containsKey(member) || super.has(member);
    }

    @Override
    Object read(String member) {
        if (leftOut.containsKey(member)) {
            throw new GuestException(
                    "grCUDA's " + member + " is left out of Culvert: " + leftOut.get(member), ErrorStatus.UNSUPPORTED);
        }
        return super.read(member);
    }

    @Override
    public String toString() {
        return "the namespace " + name;
    }

    private static void nest(Members members, String name, Consumer<Members> declaration) {
        members.value(name, new Namespace(name, declaration, Map.of()));
    }
}

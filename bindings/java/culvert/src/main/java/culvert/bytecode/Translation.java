package culvert.bytecode;

import culvert.DeviceLambda;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** The program that describes a lambda to the core, whose form is in docs/lambda-compiler.md. */
public final class Translation {
    /** It must stay reachable for as long as the lambda may fail. */
    public final ThrowSites throwSites = new ThrowSites();

    private final Methods methods = new Methods(throwSites);
    private final StringBuilder heading = new StringBuilder();

    /** Says why a lambda cannot even be read, in words that follow "a lambda cannot". */
    public static final class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1;

        Refusal(String what) {
            super(what);
        }

        /** A program that the core refuses in those words. */
        public String program() {
            return "body 0\n" + new Listing(0, "its launch").add("refuse", getMessage()).text;
        }
    }

    /** Starts a program of one of the core's forms. */
    public Translation(String form, int axes, boolean isLong, int groupSize) {
        heading.append("form " + form + " " + axes + " " + (isLong ? Declarations.LONG : Declarations.INT) + " "
                + groupSize + "\n");
    }

    /** Adds a line that gives the type of the result, or of an operand. */
    public void declare(String role, Class<?> type) {
        heading.append(role + " " + methods.declarations.type(type) + "\n");
    }

    /** Adds the body or a reduction's operator, which implements an interface of {@link DeviceLambda}'s. */
    public void add(String role, DeviceLambda lambda, Class<?> kind) {
        Method method = onlyMethod(kind);
        int arguments = method.getParameterCount();
        Class<?> type = lambda.getClass();
        Listing entry;
        if (type.isHidden()) {
            SerializedLambda made = describe(lambda);
            int captures = made.getCapturedArgCount();
            entry = new Listing(1 + arguments, made.getImplClass().replace('/', '.') + "::" + made.getImplMethodName());
            for (int k = arguments - 1; k >= 0; k--) {
                entry.add("store", Listing.SPARE + captures + k);
            }
            for (int k = 0; k < captures; k++) {
                entry.add("dup").add("get", capture(type, k)).add("store", Listing.SPARE + k);
            }
            Handle target = new Handle(
                    made.getImplMethodKind(),
                    made.getImplClass(),
                    made.getImplMethodName(),
                    made.getImplMethodSignature(),
                    false);
            methods.callAs(entry.add("pop"), type, target, captures, Type.getType(made.getInstantiatedMethodType()));
        } else {
            entry = new Listing(1 + arguments, type.getName());
            methods.call(entry, Opcodes.INVOKESPECIAL, type, method.getName(), Type.getMethodDescriptor(method));
            entry.add("leave");
        }
        heading.append(role + " " + methods.add(entry) + "\n");
    }

    /** Makes the operator a sum. */
    public void addSum() {
        heading.append("combine "
                + methods.add(new Listing(3, "the sum")
                        .op("add")
                        .add("swap")
                        .add("pop")
                        .add("leave")) + "\n");
    }

    /** Reads every method that the lambdas reach, and gives the whole text. */
    public String program() {
        methods.readAll();
        StringBuilder text = new StringBuilder(methods.declarations.text).append(heading);
        for (Listing procedure : methods.procedures) {
            text.append(procedure.text);
        }
        return text.toString();
    }

    /** The readers of what the core lists. */
    public Captures captures(String listing) {
        return new Captures(listing, methods.declarations.fields);
    }

    /** Makes a member accessible, or says which declaration its module lacks. */
    public static <T extends AccessibleObject & Member> T opened(T member) {
        if (!member.trySetAccessible()) {
            Class<?> owner = member.getDeclaringClass();
            Module own = Translation.class.getModule();
            throw new Refusal("be read, since the module " + owner.getModule().getName()
                    + " is closed to Culvert; add \"opens " + owner.getPackageName()
                    + (own.isNamed() ? " to " + own.getName() : "") + ";\" to its module-info.java");
        }
        return member;
    }

    private int capture(Class<?> type, int place) {
        try {
            return methods.declarations.field(type.getDeclaredField("arg$" + (place + 1)));
        } catch (NoSuchFieldException unknown) {
            throw new Refusal("be read, since this JVM keeps its captures in an unknown way");
        }
    }

    private static SerializedLambda describe(DeviceLambda lambda) {
        try {
            return (SerializedLambda)
                    opened(lambda.getClass().getDeclaredMethod("writeReplace")).invoke(lambda);
        } catch (ReflectiveOperationException unknown) {
            throw new Refusal("be a hidden class that is no lambda");
        }
    }

    private static Method onlyMethod(Class<?> kind) {
        for (Method method : kind.getMethods()) {
            if (Modifier.isAbstract(method.getModifiers())) {
                return method;
            }
        }
        throw new IllegalArgumentException(kind + " is no functional interface");
    }
}

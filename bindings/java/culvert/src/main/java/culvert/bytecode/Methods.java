package culvert.bytecode;

import culvert.ArrayOperand;
import culvert.ItemRandom;
import culvert.RandomStreams;
import culvert.WorkGroup;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Finds what a call runs, and gives each method that is reached a procedure. */
final class Methods {
    /** The static methods of these are plain arithmetic, which is compiled from the JDK's own bytecode. */
    private static final Set<Class<?>> ARITHMETIC = Set.of(
            Math.class,
            StrictMath.class,
            Boolean.class,
            Byte.class,
            Short.class,
            Character.class,
            Integer.class,
            Long.class,
            Float.class,
            Double.class);

    final Declarations declarations = new Declarations();
    final List<Listing> procedures = new ArrayList<>();

    private final Map<Class<?>, ClassFile> files = new HashMap<>();
    private final Map<List<Object>, Integer> numbers = new HashMap<>();
    private final Queue<MethodReader> unread = new ArrayDeque<>();

    final ThrowSites throwSites;

    Methods(ThrowSites throwSites) {
        this.throwSites = throwSites;
    }

    /** Whether a lambda may make instances, which the core takes apart. */
    static boolean canMake(Class<?> type) {
        return type.isRecord() || type == ItemRandom.class;
    }

    /** Whether its lines mean nothing to a user. */
    static boolean isLibrary(Class<?> type) {
        return ARITHMETIC.contains(type)
                || type == ItemRandom.class
                || type == RandomStreams.class
                || type == WorkGroup.class;
    }

    /** A class that another names, or null if it is missing. */
    static Class<?> load(String internalName, Class<?> from) {
        try {
            return Class.forName(internalName.replace('/', '.'), false, from.getClassLoader());
        } catch (ClassNotFoundException missing) {
            return null;
        }
    }

    int add(Listing procedure) {
        procedures.add(procedure);
        return procedures.size() - 1;
    }

    void readAll() {
        while (!unread.isEmpty()) {
            unread.remove().read();
        }
    }

    /** Calls a method whose arguments are on the stack, if no subclass can have another. */
    void call(Listing out, int opcode, Class<?> owner, String name, String descriptor) {
        if (Intrinsics.write(out, Type.getInternalName(owner), name, descriptor)) {
            return;
        }
        String title = owner.getSimpleName() + "." + name;
        if (owner.isArray()
                || (isOfTheJdk(owner) && !(ARITHMETIC.contains(owner) && opcode == Opcodes.INVOKESTATIC))
                || ArrayOperand.class.isAssignableFrom(owner)) {
            out.refuse(whyNot(owner, title));
            return;
        }
        if (ARITHMETIC.contains(owner) && Type.getReturnType(descriptor).getSort() == Type.OBJECT) {
            out.refuse(name.equals("valueOf") ? "box a number; use a primitive type" : Declarations.STRING);
            return;
        }
        ClassFile file = declaring(owner, name, descriptor);
        if (file == null) {
            out.refuse(file(owner) != null ? whyNot(owner, title) : unreadable(owner));
            return;
        }
        int access = file.access(name, descriptor);
        boolean isOnly = opcode == Opcodes.INVOKESTATIC
                || opcode == Opcodes.INVOKESPECIAL
                || ((access | owner.getModifiers()) & Opcodes.ACC_FINAL) != 0
                || (access & Opcodes.ACC_PRIVATE) != 0
                || owner.isAnonymousClass();
        if (!isOnly) {
            out.refuse("make a virtual call, as to " + title
                    + "; make the method static, private or final, or its class final");
        } else if ((access & (Opcodes.ACC_NATIVE | Opcodes.ACC_SYNCHRONIZED | Opcodes.ACC_ABSTRACT)) != 0) {
            out.refuse("call " + title + ", which is native or synchronized");
        } else {
            out.add("call", procedure(file, name, descriptor));
        }
    }

    /** Makes an instance from the arguments on the stack. */
    void construct(Listing out, Class<?> type, String descriptor) {
        ClassFile file = canMake(type) ? file(type) : null;
        if (file == null) {
            out.refuse(canMake(type) ? unreadable(type) : cannotAllocate(type));
        } else {
            out.add(
                    type.isRecord() ? "construct" : "object",
                    declarations.record(type),
                    procedure(file, "<init>", descriptor));
        }
    }

    static String cannotAllocate(Class<?> type) {
        return CharSequence.class.isAssignableFrom(type)
                ? Declarations.STRING
                : "allocate an object, such as this " + type.getSimpleName()
                        + "; use numbers, records and small arrays";
    }

    /** Calls what a lambda or a method reference stands for. Its captures and arguments are the spare variables. */
    void callAs(Listing out, Class<?> from, Handle target, int captures, Type method) {
        Type[] given = method.getArgumentTypes();
        Type[] wanted = Type.getArgumentTypes(target.getDesc());
        out.restore(0, captures);
        for (int k = 0; k < given.length; k++) {
            int place = wanted.length - given.length + k;
            out.restore(captures + k, captures + k + 1);
            adapt(out, given[k], place >= 0 ? wanted[place] : given[k]);
        }
        Class<?> owner = load(target.getOwner(), from);
        if (owner == null) {
            out.refuse(missing(target.getOwner()));
        } else if (target.getTag() == Opcodes.H_NEWINVOKESPECIAL) {
            construct(out, owner, target.getDesc());
        } else {
            int opcode =
                    switch (target.getTag()) {
                        case Opcodes.H_INVOKESTATIC -> Opcodes.INVOKESTATIC;
                        case Opcodes.H_INVOKESPECIAL -> Opcodes.INVOKESPECIAL;
                        default -> Opcodes.INVOKEVIRTUAL;
                    };
            call(out, opcode, owner, target.getName(), target.getDesc());
            adapt(out, Type.getReturnType(target.getDesc()), method.getReturnType());
        }
        out.add("leave");
    }

    static String missing(String internalName) {
        return "use " + internalName.replace('/', '.') + ", which is not on the class path";
    }

    private static void adapt(Listing out, Type from, Type to) {
        boolean isNumber = Declarations.number(from) != Declarations.OBJECT;
        if (from.equals(to)) {
            return;
        }
        if (to.getSort() == Type.VOID) {
            out.add("pop");
        } else if (isNumber != (Declarations.number(to) != Declarations.OBJECT)) {
            out.refuse("box a number; use a primitive type");
        } else if (isNumber) {
            out.convert(Declarations.number(to));
        }
    }

    private static boolean isOfTheJdk(Class<?> type) {
        return type.getClassLoader() == null || type.getClassLoader() == ClassLoader.getPlatformClassLoader();
    }

    private static String whyNot(Class<?> owner, String title) {
        if (ArrayOperand.class.isAssignableFrom(owner)) {
            return Declarations.DEVICE_ARRAY;
        }
        if (CharSequence.class.isAssignableFrom(owner)) {
            return Declarations.STRING;
        }
        return owner.isInterface()
                ? "make a virtual call, as to " + title + "; call a static method, or one of a final class"
                : "call " + title + "; of the JDK it has Math and the static methods of Integer, Float and their like";
    }

    private static String unreadable(Class<?> type) {
        return "be read, since the loader of " + type.getName()
                + " does not give its class file, as in JShell; put it in a source file";
    }

    private ClassFile file(Class<?> type) {
        if (!files.containsKey(type)) {
            byte[] bytes = ClassFile.bytesOf(type);
            files.put(type, bytes != null ? new ClassFile(type, bytes) : null);
        }
        return files.get(type);
    }

    /** A superclass comes before an interface's default method, of which the most specific one counts. */
    private ClassFile declaring(Class<?> owner, String name, String descriptor) {
        Queue<Class<?>> interfaces = new ArrayDeque<>();
        for (Class<?> type = owner; type != null && (type == owner || !isOfTheJdk(type)); type = type.getSuperclass()) {
            ClassFile file = file(type);
            if (file == null || file.access(name, descriptor) != null) {
                return file;
            }
            interfaces.addAll(List.of(type.getInterfaces()));
        }
        ClassFile found = null;
        for (Class<?> type; (type = interfaces.poll()) != null; interfaces.addAll(List.of(type.getInterfaces()))) {
            ClassFile file = isOfTheJdk(type) ? null : file(type);
            if (file != null
                    && file.access(name, descriptor) != null
                    && (found == null || found.type.isAssignableFrom(type))) {
                found = file;
            }
        }
        return found;
    }

    private int procedure(ClassFile file, String name, String descriptor) {
        List<Object> key = List.of(file, name, descriptor);
        if (!numbers.containsKey(key)) {
            MethodReader reader = new MethodReader(this, file, name, descriptor);
            numbers.put(key, add(reader.out));
            unread.add(reader);
        }
        return numbers.get(key);
    }
}

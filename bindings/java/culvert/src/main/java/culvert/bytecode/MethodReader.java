package culvert.bytecode;

import static culvert.bytecode.Declarations.DOUBLE;
import static culvert.bytecode.Declarations.FLOAT;
import static culvert.bytecode.Declarations.INT;
import static culvert.bytecode.Declarations.LONG;

import culvert.flat.RuntimeApi;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Writes a method's instructions as orders, one for one. What has no order is refused if a path reaches it. */
final class MethodReader extends MethodVisitor {
    private static final Object[] CONSTANTS = {null, -1, 0, 1, 2, 3, 4, 5, 0L, 1L, 0f, 1f, 2f, 0d, 1d};
    private static final String[] ARITHMETIC = {"add", "subtract", "multiply", "divide", "modulo", "negate"};
    private static final String[] BITWISE = {
        "shift_left", "shift_right", "shift_unsigned", "bit_and", "bit_or", "bit_xor"
    };
    private static final int[] CONVERSIONS = {
        LONG,
        FLOAT,
        DOUBLE,
        INT,
        FLOAT,
        DOUBLE,
        INT,
        LONG,
        DOUBLE,
        INT,
        LONG,
        FLOAT,
        RuntimeApi.CULVERT_INT8,
        RuntimeApi.CULVERT_UINT16,
        RuntimeApi.CULVERT_INT16
    };
    private static final String NULL =
            "use null; give every variable a value, and capture a boolean in place of a test";

    final Listing out;

    private final Methods methods;
    private final ClassFile file;
    private final String name;
    private final String descriptor;
    private final Map<Label, Integer> labels = new HashMap<>();
    private final Set<Label> guarded = new HashSet<>();

    /** The classes of the objects whose constructors are yet to be called. The core makes each at that call. */
    private final Deque<String> unmade = new ArrayDeque<>();

    private boolean skipsDup;
    private boolean isInTry;

    /** The comparison of longs, floats or doubles that the next jump tests. */
    private int comparison;

    /** The exception that is being made, its constant arguments, and once it is made, its constructor. */
    private Class<?> exception;

    private List<Object> constants;
    private String constructor;

    MethodReader(Methods methods, ClassFile file, String name, String descriptor) {
        super(Opcodes.ASM9);
        this.methods = methods;
        this.file = file;
        this.name = name;
        this.descriptor = descriptor;
        List<Integer> slots = new ArrayList<>();
        int slot = 0;
        if ((file.access(name, descriptor) & Opcodes.ACC_STATIC) == 0) {
            slots.add(slot++);
        }
        for (Type argument : Type.getArgumentTypes(descriptor)) {
            slots.add(slot);
            slot += argument.getSize();
        }
        out = new Listing(slots.size(), file.type.getSimpleName() + "." + name);
        if (!Methods.isLibrary(file.type)) {
            out.add("at", file.source);
        }
        for (int k = slots.size() - 1; k >= 0; k--) {
            out.add("store", slots.get(k));
        }
    }

    void read() {
        file.read(name, descriptor, this);
    }

    @Override
    public void visitLineNumber(int line, Label start) {
        if (!Methods.isLibrary(file.type)) {
            out.add("at", file.source + ":" + line);
        }
    }

    @Override
    public void visitTryCatchBlock(Label start, Label end, Label handler, String type) {
        guarded.add(start);
    }

    @Override
    public void visitLabel(Label label) {
        out.add("label", label(label));
        isInTry |= guarded.contains(label);
    }

    @Override
    public void visitInsn(int opcode) {
        if (opcode >= Opcodes.ACONST_NULL && opcode <= Opcodes.DCONST_1) {
            visitLdcInsn(CONSTANTS[opcode - Opcodes.ACONST_NULL]);
        } else if (opcode == Opcodes.DUP && skipsDup) {
            skipsDup = false;
        } else if (opcode == Opcodes.ATHROW && constructor != null) {
            out.add("raise", methods.throwSites.add(exception, constructor, constants));
            exception = null;
            constructor = null;
        } else {
            begin();
            write(opcode);
        }
    }

    private void write(int opcode) {
        if (opcode >= Opcodes.IALOAD && opcode <= Opcodes.SALOAD) {
            out.add("element", 1).add("read");
        } else if (opcode >= Opcodes.IASTORE && opcode <= Opcodes.SASTORE) {
            out.save(1).add("element", 1).restore(0, 1).add("write");
        } else if (opcode == Opcodes.POP || opcode == Opcodes.POP2) {
            out.add("pop_slots", opcode - Opcodes.POP + 1);
        } else if (opcode >= Opcodes.DUP && opcode <= Opcodes.DUP2_X2) {
            out.add("dup_slots", (opcode - Opcodes.DUP) / 3 + 1, (opcode - Opcodes.DUP) % 3);
        } else if (opcode == Opcodes.SWAP) {
            out.add("swap");
        } else if (opcode >= Opcodes.IADD && opcode <= Opcodes.DNEG) {
            out.op(ARITHMETIC[(opcode - Opcodes.IADD) / 4]);
        } else if (opcode >= Opcodes.ISHL && opcode <= Opcodes.LXOR) {
            out.op(BITWISE[(opcode - Opcodes.ISHL) / 2]);
        } else if (opcode >= Opcodes.I2L && opcode <= Opcodes.I2S) {
            out.convert(CONVERSIONS[opcode - Opcodes.I2L]);
        } else if (opcode >= Opcodes.LCMP && opcode <= Opcodes.DCMPG) {
            comparison = opcode;
        } else if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
            out.add("leave");
        } else if (opcode == Opcodes.ARRAYLENGTH) {
            out.integer(0).add("extent").convert(INT);
        } else if (opcode == Opcodes.ATHROW) {
            out.refuse("throw an exception that it has not just made; write throw new ...");
        } else if (opcode != Opcodes.NOP) {
            out.refuse("synchronize; use a view's atomic operations");
        }
    }

    @Override
    public void visitLdcInsn(Object value) {
        if (exception != null && constructor == null) {
            constants.add(value);
            return;
        }
        begin();
        if (value instanceof Number) {
            out.constant(value);
        } else {
            out.add(
                    "unusable",
                    value == null ? NULL : value instanceof String ? Declarations.STRING : "use reflection");
        }
    }

    @Override
    public void visitIntInsn(int opcode, int operand) {
        if (opcode != Opcodes.NEWARRAY) {
            visitLdcInsn(operand);
        } else {
            visitMultiANewArrayInsn("[" + "ZCFDBSIJ".charAt(operand - Opcodes.T_BOOLEAN), 1);
        }
    }

    @Override
    public void visitMultiANewArrayInsn(String arrayDescriptor, int lengths) {
        begin();
        Type type = Type.getType(arrayDescriptor);
        if (Declarations.number(type.getElementType()) == Declarations.OBJECT || lengths != type.getDimensions()) {
            out.refuse(
                    "make an array of objects or of rows; make one of numbers, with all of its lengths, such as new float[4][4]");
        } else {
            out.add("array", Declarations.number(type.getElementType()), lengths);
        }
    }

    @Override
    public void visitVarInsn(int opcode, int slot) {
        begin();
        out.add(opcode <= Opcodes.ALOAD ? "load" : "store", slot);
    }

    @Override
    public void visitIincInsn(int slot, int increment) {
        begin();
        out.add("load", slot).integer(increment).op("add").add("store", slot);
    }

    @Override
    public void visitJumpInsn(int opcode, Label target) {
        int compared = comparison;
        comparison = 0;
        begin();
        if (opcode == Opcodes.GOTO) {
            out.add("jump", label(target));
            return;
        }
        if (opcode > Opcodes.GOTO) {
            out.refuse(NULL);
            return;
        }
        if (opcode <= Opcodes.IFLE && compared == 0) {
            out.integer(0);
        }
        // Each test is followed by its opposite: equal, less and greater. A NaN counts as less or as greater.
        int test = (opcode - Opcodes.IFEQ) % 6 / 2;
        boolean jumpsIf = (opcode - Opcodes.IFEQ) % 2 == 0;
        boolean passesNan = test == 1
                ? compared == Opcodes.FCMPL || compared == Opcodes.DCMPL
                : compared == Opcodes.FCMPG || compared == Opcodes.DCMPG;
        if (test == 2) {
            out.add("swap");
        }
        out.op(test == 0 ? "equal" : passesNan ? "below" : "less").add(jumpsIf ? "when" : "unless", label(target));
    }

    @Override
    public void visitTableSwitchInsn(int lowest, int highest, Label otherwise, Label... targets) {
        int[] keys = new int[targets.length];
        for (int k = 0; k < keys.length; k++) {
            keys[k] = lowest + k;
        }
        visitLookupSwitchInsn(otherwise, keys, targets);
    }

    @Override
    public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] targets) {
        begin();
        out.save(1);
        for (int k = 0; k < keys.length; k++) {
            if (targets[k] != otherwise) {
                out.restore(0, 1).integer(keys[k]).op("equal").add("when", label(targets[k]));
            }
        }
        out.add("jump", label(otherwise));
    }

    @Override
    public void visitTypeInsn(int opcode, String internalName) {
        begin();
        if (opcode == Opcodes.ANEWARRAY) {
            visitMultiANewArrayInsn("[Ljava/lang/Object;", 1);
        } else if (opcode == Opcodes.INSTANCEOF) {
            out.refuse("test an object's class; capture the answer as a boolean");
        } else if (opcode == Opcodes.NEW) {
            Class<?> type = load(internalName);
            unmade.push(internalName);
            skipsDup = true;
            if (type != null && Throwable.class.isAssignableFrom(type)) {
                exception = type;
                constants = new ArrayList<>();
            } else if (type != null && !Methods.canMake(type)) {
                out.refuse(Methods.cannotAllocate(type));
            }
        }
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String callee, String calleeDescriptor, boolean isInterface) {
        boolean makes = callee.equals("<init>") && owner.equals(unmade.peek());
        if (makes) {
            unmade.pop();
        }
        if (makes && exception != null && constructor == null) {
            constructor = calleeDescriptor;
            return;
        }
        begin();
        Class<?> type = load(owner);
        if (type == null) {
            return;
        }
        if (makes) {
            methods.construct(out, type, calleeDescriptor);
        } else if (callee.equals("<init>") && (type == Record.class || type == Object.class)) {
            out.add("pop");
        } else if (type.isEnum() && callee.equals("ordinal")) {
            out.convert(INT);
        } else {
            methods.call(out, opcode, type, callee, calleeDescriptor);
        }
    }

    @Override
    public void visitInvokeDynamicInsn(String callee, String siteDescriptor, Handle bootstrap, Object... arguments) {
        begin();
        if (!bootstrap.getOwner().equals("java/lang/invoke/LambdaMetafactory")) {
            out.refuse(
                    callee.startsWith("makeConcat")
                            ? Declarations.STRING
                            : "match patterns, or use a record's equals, hashCode or toString; compare the numbers");
            return;
        }
        int captures = Type.getArgumentTypes(siteDescriptor).length;
        Type method = (Type) arguments[2];
        int count = captures + method.getArgumentTypes().length;
        Listing phase = new Listing(count, "a phase").save(count);
        methods.callAs(phase, file.type, (Handle) arguments[1], captures, method);
        out.add("closure", methods.add(phase), captures);
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String fieldName, String fieldDescriptor) {
        begin();
        Class<?> type = load(owner);
        Field field = type != null ? find(type, fieldName) : null;
        if (field == null || (type.isEnum() && !Modifier.isStatic(field.getModifiers()))) {
            out.refuse("read the field " + fieldName + "; copy it to a local variable, and capture that");
        } else if (opcode != Opcodes.GETSTATIC || !writeConstant(field)) {
            out.add(
                    opcode == Opcodes.GETSTATIC || opcode == Opcodes.GETFIELD ? "get" : "put",
                    methods.declarations.field(field));
        }
    }

    /**
     * Returns false if it may change, or is no number. A switch on an enum reads a table that the compiler has made.
     */
    @SuppressWarnings("EnumOrdinal")
    private boolean writeConstant(Field field) {
        if (field.getName().equals("$assertionsDisabled")) {
            out.constant(!field.getDeclaringClass().desiredAssertionStatus());
            return true;
        }
        boolean isTable = field.getName().startsWith("$SwitchMap$");
        boolean isNumber = field.getType().isPrimitive() || field.getType().isEnum();
        if (!Modifier.isFinal(field.getModifiers()) || !(isNumber || isTable) || !field.trySetAccessible()) {
            return false;
        }
        Object value = Captures.get(field, null);
        if (value instanceof int[] table) {
            out.integer(table.length).add("array", INT, 1);
            for (int k = 0; k < table.length; k++) {
                out.add("dup").integer(k).add("element", 1).integer(table[k]).add("write");
            }
        } else if (value != null) {
            out.constant(value instanceof Enum<?> constant ? constant.ordinal() : value);
        }
        return value != null;
    }

    /** Comes before an instruction, and settles what the last ones left open. */
    private void begin() {
        if (isInTry) {
            isInTry = false;
            out.refuse("use try, catch or finally; test for the case, or let the exception reach the caller");
        }
        if (exception != null && Methods.isLibrary(file.type)) {
            out.add("raise", methods.throwSites.add(exception, "()V", List.of()));
        } else if (exception != null) {
            out.refuse(
                    "make an exception except to throw it with a constant message; Culvert adds the item and the line");
        } else if (comparison != 0 || skipsDup) {
            out.refuse("be read, since its bytecode is not as javac writes it");
        }
        exception = null;
        constructor = null;
        comparison = 0;
        skipsDup = false;
    }

    private Class<?> load(String internalName) {
        Class<?> type = Methods.load(internalName, file.type);
        if (type == null) {
            out.refuse(Methods.missing(internalName));
        }
        return type;
    }

    private int label(Label label) {
        labels.putIfAbsent(label, labels.size());
        return labels.get(label);
    }

    private static Field find(Class<?> type, String fieldName) {
        for (Field field : type.getDeclaredFields()) {
            if (field.getName().equals(fieldName)) {
                return field;
            }
        }
        for (Class<?> parent : type.getInterfaces()) {
            Field field = find(parent, fieldName);
            if (field != null) {
                return field;
            }
        }
        return type.getSuperclass() != null ? find(type.getSuperclass(), fieldName) : null;
    }
}

package culvert.bytecode;

import static culvert.bytecode.Declarations.INT;

import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Type;

/** The methods that are orders of the core's own. */
final class Intrinsics {
    private static final Set<String> SAME_NAMES = Set.of(
            "sqrt", "cbrt", "exp", "expm1", "log", "log10", "log1p", "sin", "cos", "tan", "asin", "acos", "atan",
            "sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "atan2", "hypot", "floor", "ceil", "rint", "fma");

    private static final Map<String, String> OTHER_NAMES = Map.ofEntries(
            Map.entry("pow", "strict_pow"),
            Map.entry("min", "minimum"),
            Map.entry("max", "maximum"),
            Map.entry("copySign", "copysign"),
            Map.entry("scalb", "ldexp"),
            Map.entry("IEEEremainder", "remainder"),
            Map.entry("unsignedMultiplyHigh", "high_product"),
            Map.entry("floatToRawIntBits", "same_bits"),
            Map.entry("intBitsToFloat", "same_bits"),
            Map.entry("doubleToRawLongBits", "same_bits"),
            Map.entry("longBitsToDouble", "same_bits"),
            Map.entry("bitCount", "count_ones"),
            Map.entry("numberOfLeadingZeros", "leading_zeros"),
            Map.entry("numberOfTrailingZeros", "trailing_zeros"),
            Map.entry("divideUnsigned", "divide_unsigned"),
            Map.entry("remainderUnsigned", "modulo_unsigned"));

    private static final Map<String, String> ATOMICS = Map.of(
            "atomicAdd", "add",
            "atomicMin", "minimum",
            "atomicMax", "maximum",
            "atomicAnd", "bit_and",
            "atomicOr", "bit_or",
            "atomicXor", "bit_xor",
            "atomicExchange", "choose",
            "compareAndExchange", "equal");

    private static final Map<String, Type> VIEWS = Map.of(
            "culvert/BooleanView", Type.BOOLEAN_TYPE,
            "culvert/ByteView", Type.BYTE_TYPE,
            "culvert/ShortView", Type.SHORT_TYPE,
            "culvert/CharView", Type.CHAR_TYPE,
            "culvert/IntView", Type.INT_TYPE,
            "culvert/LongView", Type.LONG_TYPE,
            "culvert/FloatView", Type.FLOAT_TYPE,
            "culvert/DoubleView", Type.DOUBLE_TYPE);

    private Intrinsics() {}

    static Type elementOfView(String view) {
        return VIEWS.get(view);
    }

    /** Returns false, and writes nothing, for any other method. */
    static boolean write(Listing out, String owner, String name, String descriptor) {
        Type[] arguments = Type.getArgumentTypes(descriptor);
        return switch (owner) {
            case "java/lang/Math",
                    "java/lang/StrictMath",
                    "java/lang/Integer",
                    "java/lang/Long",
                    "java/lang/Float",
                    "java/lang/Double" -> arithmetic(out, name, Type.getReturnType(descriptor));
            case "java/util/Objects" -> name.equals("requireNonNull") && arguments.length == 1;
            case "culvert/WorkGroup" -> group(out, name, arguments, Type.getReturnType(descriptor));
            default -> (VIEWS.containsKey(owner) || owner.equals("culvert/DeviceView")) && view(out, name, arguments);
        };
    }

    private static boolean arithmetic(Listing out, String name, Type result) {
        if (name.equals("random")) {
            out.refuse("call Math.random; capture the RandomStreams of gpu.random().streams(...)");
            return true;
        }
        boolean isReal = result.getSort() == Type.FLOAT || result.getSort() == Type.DOUBLE;
        String op = SAME_NAMES.contains(name) ? name : name.equals("abs") && isReal ? "fabs" : OTHER_NAMES.get(name);
        if (op != null) {
            out.op(op);
        }
        return op != null;
    }

    private static boolean view(Listing out, String name, Type[] arguments) {
        switch (name) {
            case "size" -> out.add("size");
            case "length" -> out.add("size").add("check_fits", INT, 0).convert(INT);
            case "extent" -> out.add("extent").add("check_fits", INT, 0).convert(INT);
            case "get" -> element(out, arguments, 0).add("read");
            case "set" -> element(out, arguments, 1).add("write");
            default -> {
                return atomic(out, name, arguments, 0);
            }
        }
        return true;
    }

    private static boolean group(Listing out, String name, Type[] arguments, Type result) {
        if (name.startsWith("atomic")) {
            atomic(out, name, arguments, 1);
            out.add("swap").add("pop");
            return true;
        }
        switch (name + arguments.length) {
            case "size0" -> out.add("group_size");
            case "index1" -> out.add("group_index");
            case "prefixSums1" -> out.add("prefix_sums");
            case "forEach1", "forEach2", "forEach3", "forEach4" -> out.add("phase", arguments.length - 1);
            case "sum2", "sumLong2" -> out.add("collect add", Declarations.number(result));
            case "min2", "minLong2" -> out.add("collect minimum", Declarations.number(result));
            case "max2", "maxLong2" -> out.add("collect maximum", Declarations.number(result));
            default -> {
                return false;
            }
        }
        return true;
    }

    /** The first few arguments come before the indices. */
    private static boolean atomic(Listing out, String name, Type[] arguments, int before) {
        String op = ATOMICS.get(name);
        if (op != null) {
            int values = op.equals("equal") ? 2 : 1;
            out.save(values)
                    .add("element", arguments.length - before - values)
                    .restore(0, values)
                    .add("atomic", op);
        }
        return op != null;
    }

    /** Turns a view and its indices into a place, under so many values. */
    private static Listing element(Listing out, Type[] arguments, int values) {
        out.save(values);
        if (arguments[0].getSort() == Type.ARRAY) {
            out.add("spread");
        } else {
            out.add("element", arguments.length - values);
        }
        return out.restore(0, values);
    }
}

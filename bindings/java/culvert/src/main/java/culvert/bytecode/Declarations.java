package culvert.bytecode;

import culvert.ArrayOperand;
import culvert.DeviceView;
import culvert.flat.RuntimeApi;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Type;

/** The types and fields of a program, each declared on its first use. */
final class Declarations {
    static final int OBJECT = 0;
    static final int INT = RuntimeApi.CULVERT_INT32;
    static final int LONG = RuntimeApi.CULVERT_INT64;
    static final int FLOAT = RuntimeApi.CULVERT_FLOAT32;
    static final int DOUBLE = RuntimeApi.CULVERT_FLOAT64;

    static final String HEAP_ARRAY = "use an array on the heap; upload it, and capture a view such as array.floats()";
    static final String DEVICE_ARRAY =
            "use a DeviceArray; capture a view of it, such as array.floats(), and any size as a number";
    static final String STRING = "use strings, except as the constant message of a throw; use numbers or an enum";

    final StringBuilder text = new StringBuilder();
    final List<Field> fields = new ArrayList<>();

    private final Map<Class<?>, Integer> types = new HashMap<>();
    private final Map<Class<?>, Integer> records = new HashMap<>();
    private final Map<Field, Integer> numbers = new HashMap<>();
    private int next = RuntimeApi.CULVERT_BOOL + 1;

    /** Of a primitive type, or else {@link #OBJECT}. */
    static int number(Type type) {
        return switch (type.getSort()) {
            case Type.BOOLEAN -> RuntimeApi.CULVERT_BOOL;
            case Type.BYTE -> RuntimeApi.CULVERT_INT8;
            case Type.SHORT -> RuntimeApi.CULVERT_INT16;
            case Type.CHAR -> RuntimeApi.CULVERT_UINT16;
            case Type.INT -> INT;
            case Type.LONG -> LONG;
            case Type.FLOAT -> FLOAT;
            case Type.DOUBLE -> DOUBLE;
            default -> OBJECT;
        };
    }

    /** What a value of a class is to the core. An enum is its ordinal. */
    int type(Class<?> type) {
        if (type.isPrimitive() || type.isEnum()) {
            return type.isEnum() ? INT : number(Type.getType(type));
        }
        Integer known = types.get(type);
        if (known == null) {
            // A record within itself is an object.
            types.put(type, OBJECT);
            known = declare(type);
            types.put(type, known);
        }
        return known;
    }

    /** The type of an instance that the lambda makes. */
    int record(Class<?> type) {
        Integer known = records.get(type);
        if (known != null) {
            return known;
        }
        int made = add("record 0");
        records.put(type, made);
        types.putIfAbsent(type, OBJECT);
        for (Field field : type.getDeclaredFields()) {
            if (!Modifier.isStatic(field.getModifiers())) {
                addField(made, field);
            }
        }
        types.put(type, type.isRecord() ? made : OBJECT);
        return made;
    }

    int field(Field field) {
        Class<?> owner = field.getDeclaringClass();
        if (Modifier.isStatic(field.getModifiers())) {
            return numbers.containsKey(field) ? numbers.get(field) : addField(-1, field);
        }
        if (Methods.canMake(owner)) {
            record(owner);
        }
        return numbers.containsKey(field) ? numbers.get(field) : addField(OBJECT, field);
    }

    private int declare(Class<?> type) {
        if (type.isRecord()) {
            return record(type);
        }
        if (type.getSuperclass() == DeviceView.class) {
            return add("view " + number(Intrinsics.elementOfView(Type.getInternalName(type))));
        }
        String why = type.isArray()
                ? HEAP_ARRAY
                : ArrayOperand.class.isAssignableFrom(type) ? DEVICE_ARRAY : type == String.class ? STRING : null;
        return why != null ? add("unusable " + why) : OBJECT;
    }

    private int add(String type) {
        text.append("type ").append(type).append('\n');
        return next++;
    }

    private int addField(int owner, Field field) {
        int type = type(field.getType());
        text.append("member " + owner + " " + type + " 0 " + Listing.oneLine("the field " + field.getName()) + "\n");
        numbers.put(field, fields.size());
        fields.add(field);
        return fields.size() - 1;
    }
}

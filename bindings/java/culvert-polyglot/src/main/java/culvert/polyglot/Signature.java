package culvert.polyglot;

import com.oracle.truffle.api.interop.ExceptionType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** A kernel's name and parameters as a script declares them. */
record KernelSignature(String name, boolean wantsCxxName, List<Declared> parameters) {
    private static final String CXX = "cxx ";
    private static final int MOST_PARAMETERS = 256;
    private static final List<String> DIRECTIONS = List.of("in", "out", "inout");

    /** A parameter. Its type is empty for a pointer that takes any array. */
    record Declared(String name, boolean isPointer, boolean isReadOnly, Optional<ScalarType> type) {
        /** As C would spell it. */
        String spelling() {
            return (isReadOnly ? "const " : "")
                    + type.map(known -> known.spelling).orElse("void")
                    + (isPointer ? "*" : "");
        }

        @Override
        public String toString() {
            return ((isPointer ? "pointer " : "")
                            + type.map(ScalarType::toString).orElse(""))
                    .strip();
        }
    }

    /** From a name, and a list such as {@code pointer, sint32}. */
    static KernelSignature parse(String name, String list) {
        Cursor cursor = cursor(list);
        KernelSignature signature = named(name, parameters(cursor, '\0'));
        cursor.expectEnd();
        return signature;
    }

    /** From a text such as {@code inc(values: inout pointer sint32, n: sint32)}. */
    static KernelSignature parse(Given whole) {
        String text = whole.asText();
        // The arguments of a template may hold brackets too, but come first.
        int open = text.lastIndexOf('(');
        if (open < 0) {
            throw whole.mustBe("like 'inc(values: inout pointer sint32, n: sint32)', or be followed by a signature");
        }
        Cursor cursor = cursor(text.substring(open + 1));
        KernelSignature signature = named(text.substring(0, open), parameters(cursor, ')'));
        cursor.expect(")");
        if (cursor.accept(":")) {
            cursor.expect("void");
        }
        cursor.expectEnd();
        return signature;
    }

    /** The parameters as C would list them. */
    String spelling() {
        return parameters.stream().map(Declared::spelling).collect(Collectors.joining(", "));
    }

    private static Cursor cursor(String text) {
        return new Cursor("the kernel's parameters", text, ExceptionType.RUNTIME_ERROR);
    }

    private static KernelSignature named(String given, List<Declared> parameters) {
        String name = given.strip();
        boolean cxx = name.startsWith(CXX);
        return new KernelSignature(cxx ? name.substring(CXX.length()).strip() : name, cxx, parameters);
    }

    private static List<Declared> parameters(Cursor cursor, char end) {
        List<Declared> parameters = new ArrayList<>();
        if (cursor.peek() != end) {
            do {
                if (parameters.size() == MOST_PARAMETERS) {
                    throw cursor.error("a kernel has at most " + MOST_PARAMETERS);
                }
                parameters.add(parameter(cursor, "argument " + parameters.size()));
            } while (cursor.accept(","));
        }
        return parameters;
    }

    /** {@code [name ":"] (type | [direction] "pointer" [type | "void"])} */
    private static Declared parameter(Cursor cursor, String unnamed) {
        String name = unnamed;
        String word = cursor.name("a parameter");
        if (cursor.accept(":")) {
            name = word;
            word = cursor.name("a type");
        }
        boolean readOnly = word.equals("in");
        if (DIRECTIONS.contains(word)) {
            cursor.expect("pointer");
        } else if (!word.equals("pointer")) {
            return new Declared(name, false, false, Optional.of(type(word, name)));
        }
        String element = cursor.isAtName() ? cursor.name("a type") : "void";
        return new Declared(
                name, true, readOnly, element.equals("void") ? Optional.empty() : Optional.of(type(element, name)));
    }

    private static ScalarType type(String word, String parameter) {
        return new Given("the type of " + parameter, word).asChoice(ScalarType.values());
    }
}

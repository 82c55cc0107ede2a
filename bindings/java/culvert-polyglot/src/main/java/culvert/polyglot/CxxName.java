package culvert.polyglot;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The symbol of a C++ function, by the Itanium ABI that GCC, Clang and nvcc follow. */
final class CxxName {
    private final StringBuilder symbol = new StringBuilder("_Z");

    /** The namespaces and compound types so far. A second use of one is written as its place here. */
    private final List<String> seen = new ArrayList<>();

    private CxxName(Signature signature) {
        String[] parts = signature.name().replaceFirst("^::", "").split("\\s*::\\s*", -1);
        // The namespace std has a code of its own, and counts as no nesting.
        int first = parts.length > 1 && parts[0].equals("std") ? 1 : 0;
        boolean isNested = parts.length > first + 1;
        symbol.append(isNested ? "N" : "").append(first > 0 ? "St" : "");
        for (int i = first; i < parts.length; i++) {
            symbol.append(parts[i].length()).append(parts[i]);
            if (i < parts.length - 1) {
                seen.add(symbol.toString());
            }
        }
        symbol.append(isNested ? "E" : "").append(signature.parameters().isEmpty() ? "v" : "");
        for (Signature.Declared parameter : signature.parameters()) {
            String qualifiers = !parameter.isPointer() ? "" : parameter.isReadOnly() ? "PK" : "P";
            append(qualifiers + parameter.type().map(CxxName::code).orElse("v"));
        }
    }

    static String of(Signature signature) {
        return new CxxName(signature).symbol.toString();
    }

    private void append(String type) {
        int place = seen.indexOf(type);
        if (place >= 0) {
            String number = place == 0 ? "" : Integer.toString(place - 1, Character.MAX_RADIX);
            symbol.append('S').append(number.toUpperCase(Locale.ROOT)).append('_');
        } else if (type.startsWith("P") || type.startsWith("K")) {
            symbol.append(type.charAt(0));
            append(type.substring(1));
            seen.add(type);
        } else {
            symbol.append(type);
        }
    }

    private static String code(ScalarType type) {
        return switch (type) {
            case BOOL -> "b";
            case CHAR -> "c";
            case CHAR16 -> "Ds";
            case CHAR32 -> "Di";
            case WCHAR -> "w";
            case SINT8 -> "a";
            case SINT16 -> "s";
            case SINT32 -> "i";
            case SINT64 -> "l";
            case UINT8 -> "h";
            case UINT16 -> "t";
            case UINT32 -> "j";
            case UINT64 -> "m";
            case SLL64 -> "x";
            case ULL64 -> "y";
            case FLOAT -> "f";
            case DOUBLE -> "d";
        };
    }
}

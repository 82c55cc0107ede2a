package culvert.polyglot;

import com.oracle.truffle.api.interop.ExceptionType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** grCUDA's interface files, which list functions in scopes such as {@code hostfuncs aa::bb { ... }}. */
final class Nidl {
    private static final List<String> SCOPES = List.of("hostfuncs", "chostfuncs", "kernels", "ckernels");

    record Entry(Signature signature, boolean isKernel) {}

    private Nidl() {}

    /** Each function by its name without a C++ namespace, in the order of the file. */
    static Map<String, Entry> parse(String file, String text) {
        Cursor cursor = new Cursor(file, text, ExceptionType.RUNTIME_ERROR);
        Map<String, Entry> entries = new LinkedHashMap<>();
        while (cursor.peek() != 0) {
            String scope = cursor.name("a scope");
            if (!SCOPES.contains(scope)) {
                throw cursor.error(
                        "a scope is one of " + String.join(", ", SCOPES) + ", and not " + Given.quoted(scope));
            }
            boolean cxx = !scope.startsWith("c");
            StringBuilder namespace = new StringBuilder();
            if (cxx && cursor.isAtName()) {
                do {
                    namespace.append(cursor.name("a namespace")).append("::");
                } while (cursor.accept("::"));
            }
            cursor.expect("{");
            while (!cursor.accept("}")) {
                String name = cursor.name("a function, or '}'");
                if (entries.containsKey(name)) {
                    throw cursor.error(name + " is declared twice");
                }
                entries.put(name, new Entry(Signature.read(namespace + name, cxx, cursor), scope.endsWith("kernels")));
            }
        }
        cursor.expectEnd();
        return entries;
    }
}

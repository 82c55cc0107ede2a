package culvert.polyglot;

import com.oracle.truffle.api.TruffleFile;
import culvert.KernelSource;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** {@code bind} and {@code bindall}. */
final class BindFunctions {
    private static final int LARGEST_FILE = 16 << 20;
    private static final int DEEPEST = 16;

    private final Session session;

    BindFunctions(Session session) {
        this.session = session;
    }

    void declare(Members members) {
        members.function(
                "bind(library, name, signature?)",
                call -> new HostLibrary(session, call.get(0)).bind(Signature.parse(call)));
        members.function("bindall(namespace, file, declarations)", this::bindAll);
    }

    private Object bindAll(Call call) {
        List<String> path = path(call.get(0));
        Map<String, Nidl.Entry> entries = declarations(call.get(2));
        KernelFunctions kernels = new KernelFunctions(session);
        KernelSource source =
                entries.values().stream().anyMatch(Nidl.Entry::isKernel) ? kernels.fromFile(call.get(1)) : null;
        HostLibrary library =
                entries.values().stream().allMatch(Nidl.Entry::isKernel) ? null : new HostLibrary(session, call.get(1));
        Map<String, GuestFunction> bound = new LinkedHashMap<>();
        entries.forEach((name, entry) -> bound.put(
                name, entry.isKernel() ? kernels.make(entry.signature(), source) : library.bind(entry.signature())));
        return session.root().add(path, bound);
    }

    private static List<String> path(Given namespace) {
        String text = namespace.asText().replaceFirst("^::", "");
        List<String> path = text.isEmpty() ? List.of() : List.of(text.split("::", -1));
        if (path.size() > DEEPEST || !path.stream().allMatch(name -> name.matches("[A-Za-z_]\\w*"))) {
            throw namespace.mustBe("a name, or up to " + DEEPEST + " with :: between them");
        }
        return path;
    }

    private Map<String, Nidl.Entry> declarations(Given path) {
        TruffleFile file = session.readableFile(path);
        byte[] bytes = Session.firstBytes(file, LARGEST_FILE + 1);
        if (bytes.length > LARGEST_FILE) {
            throw path.refusal("a file of declarations has at most 16 MiB");
        }
        return Nidl.parse(file.getName(), new String(bytes, StandardCharsets.UTF_8));
    }
}

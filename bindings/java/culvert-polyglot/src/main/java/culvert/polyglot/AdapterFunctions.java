package culvert.polyglot;

import java.util.HashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code Map}, with the adapters that are its members, and {@code shred}. */
final class AdapterFunctions {
    private static final String RESULT = "return";

    private AdapterFunctions() {}

    static void declare(Members members) {
        members.function(map(stored(RESULT)));
        members.function("shred(value)", call -> new Shredded(call.get(0)));
    }

    /** A {@code Map} whose functions return what an adapter gives. */
    private static GuestFunction map(Adapter returned) {
        GuestFunction map = GuestFunction.of("Map(function, adapter...)", call -> mapped(call, returned));
        map.members()
                .function("arg(name)", call -> Adapter.argument(call.get(0).asText()))
                .function("size(adapter, adapter...)", call -> size(adapters(call.from(0))))
                .function(
                        "value(name, function?, adapter...)",
                        call -> call.has(1)
                                ? computed(call.get(0).asText(), call.get(1).requireFunction(), adapters(call.from(2)))
                                : stored(call.get(0).asText()))
                .function("ret(adapter)", call -> map(Adapter.of(call.get(0))));
        return map;
    }

    private static GuestFunction mapped(Call definition, Adapter returned) {
        Given last = definition.get(definition.count() - 1);
        boolean labelled = definition.has(1) && last.isText();
        List<Adapter> inputs = adapters(definition.from(1).subList(0, definition.count() - (labelled ? 2 : 1)));
        Given function = definition.get(0).requireFunction();
        List<String> names = Adapter.argumentNames(
                Stream.concat(inputs.stream(), Stream.of(returned)).toList());
        return new GuestFunction(
                labelled ? last.asText() : "the mapped function", names, names.size(), Integer.MAX_VALUE, call -> {
                    Adapter.Frame frame = new Adapter.Frame(new HashMap<>(), new HashMap<>());
                    for (int i = 0; i < names.size(); i++) {
                        frame.arguments().put(names.get(i), call.get(i).value());
                    }
                    store(frame, RESULT, function, inputs);
                    return returned.evaluate(frame).value();
                });
    }

    private static Adapter size(List<Adapter> arrays) {
        String text = "size(" + listed(arrays) + ")";
        return Adapter.derived(text, arrays, frame -> {
            List<Long> sizes =
                    arrays.stream().map(array -> array.evaluate(frame).size()).toList();
            if (sizes.stream().distinct().count() > 1) {
                throw new GuestException(text + ": the lengths are " + sizes + "; they must be equal");
            }
            return sizes.get(0);
        });
    }

    private static Adapter computed(String name, Given function, List<Adapter> inputs) {
        return Adapter.derived(
                "value(" + name + " from " + listed(inputs) + ")",
                inputs,
                frame -> store(frame, name, function, inputs));
    }

    private static Adapter stored(String name) {
        return Adapter.derived("value(" + name + ")", List.of(), frame -> {
            if (!frame.values().containsKey(name)) {
                throw new GuestException("the value " + Given.quoted(name) + " is read before it is set");
            }
            return frame.values().get(name);
        });
    }

    private static Object store(Adapter.Frame frame, String name, Given function, List<Adapter> inputs) {
        Object result = function.call(
                inputs.stream().map(input -> input.evaluate(frame).value()).toArray());
        frame.values().put(name, result);
        return result;
    }

    private static List<Adapter> adapters(List<Given> arguments) {
        return arguments.stream().map(Adapter::of).toList();
    }

    private static String listed(List<Adapter> adapters) {
        return adapters.stream().map(Adapter::toString).collect(Collectors.joining(", "));
    }
}

package culvert.polyglot;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.graalvm.polyglot.Value;
import org.graalvm.polyglot.proxy.ProxyArray;
import org.graalvm.polyglot.proxy.ProxyExecutable;
import org.graalvm.polyglot.proxy.ProxyObject;
import org.junit.jupiter.api.Test;

class AdapterTest extends InContext {
    /** Gives the texts of its arguments. */
    private static final ProxyExecutable JOIN =
            arguments -> Arrays.stream(arguments).map(Value::toString).collect(Collectors.joining(" "));

    private final Value map = eval("Map");
    private final Value x = map.invokeMember("arg", "x");
    private final Value y = map.invokeMember("arg", "y");

    @Test
    void namesTakePositionsInOrderOfFirstAppearance() {
        Value mapped = map.execute(JOIN, y, x, map.invokeMember("arg", "y"), "swap");
        assertEquals("1 2 1", mapped.execute(1, 2, "ignored").asString());
        assertRaises("swap(y, x) takes at least 2 arguments but was given 1", () -> mapped.execute(1));
    }

    @Test
    void constantsAndWhatIsNoFunctionAreRefused() {
        assertRaises("adapter is 5; it must be an adapter", () -> map.execute(JOIN, 5));
        assertRaises("adapter is 'label'", () -> map.execute(JOIN, "label", x));
        assertRaises("must be a function", () -> map.execute(5, x));
        assertRaises("must be a function", () -> x.invokeMember("map", 5));
    }

    @Test
    void adaptersReachMembersElementsAndFunctions() {
        ProxyExecutable twice = arguments -> 2 * arguments[0].asInt();
        Value second = x.getMember("items").getArrayElement(1);
        Value mapped = map.execute(JOIN, second, second.invokeMember("map", twice));
        assertEquals(
                "7 14",
                mapped.execute(ProxyObject.fromMap(Map.of("items", ProxyArray.fromArray(6, 7))))
                        .asString());
        assertEquals("x.items[1]", second.invokeMember("describe").asString());
        assertRaises("with the member 'items'", () -> mapped.execute(ProxyObject.fromMap(Map.of())));
        assertRaises("index is 1", () -> mapped.execute(ProxyObject.fromMap(Map.of("items", ProxyArray.fromArray(6)))));
    }

    @Test
    void sizeIsTheCommonLength() {
        Value mapped = map.execute(JOIN, map.invokeMember("size", x, y));
        assertEquals("2", mapped.execute(List.of(1, 2), eval("int[2]")).asString());
        assertRaises("size(x, y): the lengths are [2, 3]", () -> mapped.execute(List.of(1, 2), eval("int[3]")));
        assertRaises("y is 4; it must be an array", () -> mapped.execute(List.of(), 4));
    }

    @Test
    void valuesAreComputedLeftToRightAndLastForOneCall() {
        AtomicInteger count = new AtomicInteger();
        ProxyExecutable next = arguments -> count.incrementAndGet();
        Value read = map.invokeMember("value", "a");
        Value mapped = map.execute(
                JOIN, map.invokeMember("value", "a", next), read, map.invokeMember("value", "b", JOIN, x, read));
        assertEquals("1 1 x 1", mapped.execute("x").asString());
        assertEquals("2 2 x 2", mapped.execute("x").asString());
        assertRaises(
                "'a' is read before it is set",
                () -> map.execute(JOIN, read, map.invokeMember("value", "a", next))
                        .execute());
    }

    @Test
    void retChoosesWhatIsReturnedOnceTheFunctionHasRun() {
        Value launch = call("buildkernel", INCREMENT, "inc", "pointer, sint32").execute(1, 4);
        Value copy = map.invokeMember("value", "copy", eval("DeviceArray").invokeMember("map", "int"), x);
        Value mapped = map.invokeMember("ret", map.invokeMember("value", "copy"))
                .execute(launch, copy, map.invokeMember("size", x));
        assertHolds(mapped.execute(List.of(1, 2, 3)), 2, 3, 4);
        assertEquals(
                "second",
                map.invokeMember("ret", y)
                        .execute(JOIN, x)
                        .execute("first", "second")
                        .asString());
        assertEquals(
                "1",
                map.invokeMember("ret", map.invokeMember("value", "return"))
                        .execute(JOIN, x)
                        .execute(1)
                        .asString());
    }

    @Test
    void shredGivesOwnMembersOrLazyReadOnlyArrays() {
        Map<String, Object> first = new HashMap<>(Map.of("m", 1));
        ProxyArray points = ProxyArray.fromArray(ProxyObject.fromMap(first), ProxyObject.fromMap(Map.of("m", 2)));
        Value column = call("shred", points).getMember("m");
        first.put("m", 5);
        assertHolds(column, 5, 2);
        assertThrows(UnsupportedOperationException.class, () -> column.setArrayElement(0, 1));
        assertRaises("index is 2", () -> column.getArrayElement(2));
        assertEquals(5, call("shred", ProxyObject.fromMap(first)).getMember("m").asInt());
        assertHolds(
                map.execute(
                                eval("DeviceArray").invokeMember("map", "int"),
                                x.invokeMember("shred").getMember("m"))
                        .execute(points),
                5,
                2);
        assertRaises("neither members nor elements", () -> call("shred", 5));
    }

    @Test
    void anAdapterThatDoublesAtEachStepIsRefusedSoon() {
        assertRaises(
                "more than 256",
                () -> IntStream.range(0, 64)
                        .boxed()
                        .reduce(x, (adapter, step) -> map.invokeMember("size", adapter, adapter), (a, b) -> a));
    }
}

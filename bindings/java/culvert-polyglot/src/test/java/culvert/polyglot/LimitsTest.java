package culvert.polyglot;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.graalvm.polyglot.Value;
import org.graalvm.polyglot.proxy.ProxyArray;
import org.graalvm.polyglot.proxy.ProxyExecutable;
import org.junit.jupiter.api.Test;

class LimitsTest extends InContext {
    @Test
    void anAdapterIsMadeOfUpTo256Others() {
        ProxyExecutable next = arguments -> arguments[0].asInt() + 1;
        Value adapter = eval("Map").invokeMember("arg", "x");
        for (int i = 0; i < 256; i++) {
            adapter = adapter.invokeMember("map", next);
        }
        Value longest = adapter;
        assertEquals(257, eval("Map").execute(next, longest).execute(0).asInt());
        assertRaises("more than 256 others", () -> longest.invokeMember("map", next));
    }

    @Test
    void anIndexPast32BitsIsFoundByItsName() {
        assertEquals(1L << 32, Indices.named("4294967296", 1L << 33));
        assertFalse(Indices.isNameInside("4294967296", 1L << 32));
        assertFalse(Indices.isNameInside("99999999999999999999", Long.MAX_VALUE));
    }

    @Test
    void aListThatJavaHasNoRoomForCanBeCaught() {
        ProxyArray vast = ProxyArray.fromList(Collections.nCopies(Integer.MAX_VALUE - 9, 0));
        assumeTrue(Runtime.getRuntime().maxMemory() < Double.BYTES * vast.getSize(), "the heap has room for it");
        assertRaises("too little memory", () -> call("SPARSE::fromCoo", 1, 1, vast, vast, vast));
    }

    @Test
    void aDictionaryHasUpTo256Names() {
        Map<String, Object> values = new HashMap<>(Map.of("x", eval("float[1]")));
        for (int i = 1; i < 256; i++) {
            values.put("v" + i, i);
        }
        assertEquals(255, call("MATH::sum", "x + v255", values).asDouble());
        values.put("v256", 256);
        assertRaises("at most 256 names", () -> call("MATH::sum", "x", values));
    }
}

package culvert.polyglot;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.Value;
import org.junit.jupiter.api.Test;

class ExpressionTest extends InContext {
    @Test
    void integersFollowTheUsualPrecedence() {
        assertEquals(14, eval("2 + 3 * 4").asInt());
        assertEquals(20, eval("(2 + 3) * 4").asInt());
        assertEquals(5, eval("10 - 3 - 2").asInt());
        assertEquals(1, eval("17 / 2 % 7").asInt());
        assertEquals(-3, eval("-7 / 2").asInt());
        assertEquals(3, eval("/* one\n line more */ 1 + // and\n 2 // end").asInt());
        assertEquals(100_000, eval("1" + "+1".repeat(99_999)).asInt());
    }

    @Test
    void arithmeticThatHasNoResultSaysWhy() {
        assertRaises("1 / 0 divides by zero", () -> eval("1 / 0"));
        assertRaises("divides by zero", () -> eval("1 % (2 - 2)"));
        assertRaises("does not fit 64 bits", () -> eval("4294967296 * 4294967296"));
        assertRaises("does not fit 64 bits", () -> eval("(0 - 9223372036854775807 - 1) / -1"));
        assertRaises("the right side of + is 'a'", () -> eval("1 + \"a\""));
    }

    @Test
    void namesAreFoundWithAndWithoutTheirNamespaces() {
        Value root = eval("CU");
        assertEquals(root.getMember("DeviceArray"), eval("::DeviceArray"));
        assertEquals(root.getMember("BLAS").getMember("cublasSaxpy"), eval("BLAS::cublasSaxpy"));
        assertEquals(eval("cudaMalloc"), eval("CU::cudaMalloc"));
        assertTrue(root.getMemberKeys().containsAll(List.of("Map", "shred", "getdevices", "buildkernel", "SOLVER")));
    }

    @Test
    void callsTakeIntegersAndStrings() {
        assertEquals(6, eval("DeviceArray(\"int\", 2 * 3)").getArraySize());
        assertEquals(4, eval("DeviceArray(\"int\")(4)").getArraySize());
        assertEquals("a\"b\\\n\t// é", eval("\"a\\\"b\\\\\\n\\t// é\"").asString());
        assertEquals(
                0, eval("getdevice(cudaGetDeviceCount() * 0)").getMember("id").asInt());
    }

    @Test
    void anArrayExpressionMakesANewArrayEachTime() {
        Value first = eval("int[3][2 + 2]");
        first.getArrayElement(2).setArrayElement(3, 7);
        assertEquals(3, first.getArraySize());
        assertHolds(first.getArrayElement(2), 0, 0, 0, 7);
        assertHolds(eval("int[3][2 + 2]").getArrayElement(2), 0, 0, 0, 0);
    }

    @Test
    void bothIdsAreOneLanguage() {
        assertEquals(eval("CU"), context.eval("culvert", "CU"));
        for (String id : List.of("culvert", "grcuda")) {
            try (Context alone = Context.newBuilder(id)
                    .option("engine.WarnInterpreterOnly", "false")
                    .build()) {
                assertHolds(alone.eval(id, "float[2]"), 0, 0);
            }
        }
    }

    @Test
    void aSyntaxErrorGivesItsPlace() {
        Map.of(
                        "",
                        "line 1, column 1: expected a value",
                        "float[3",
                        "expected ']'",
                        "1 +\n  2 2",
                        "line 2, column 5: expected the end",
                        "BLAS::",
                        "expected a name",
                        "\"open",
                        "expected '\"'",
                        "\"\\q\"",
                        "a backslash",
                        "1 /* open",
                        "never ends",
                        "99999999999999999999",
                        "does not fit 64 bits",
                        "1\0",
                        "expected the end",
                        "(".repeat(100_000),
                        "limit of 64")
                .forEach((text, words) ->
                        assertTrue(assertRaises(words, () -> eval(text)).isSyntaxError(), words));
        assertEquals(1, eval("(".repeat(64) + "1" + ")".repeat(64)).asInt());
    }

    @Test
    void anUnknownFunctionListsTheKnownOnes() {
        assertRaises("no function or namespace 'cudaMaloc' in CU, which has", () -> eval("cudaMaloc(1)"));
        assertRaises("cublasSaxpy", () -> eval("BLAS::cublasSdot"));
        assertRaises("must be a namespace", () -> eval("cudaMalloc::x"));
        assertRaises("must be a function", () -> eval("BLAS(1)"));
        assertRaises("takes 1 argument but was given 2", () -> eval("getdevice(0, 1)"));
    }

    @Test
    void askingForWhatIsLeftOutSaysSo() {
        for (String text :
                List.of("::cudaDeviceReset", "cudaDeviceReset()", "ML::cumlDpDbscanFit", "TRT::createInferRuntime")) {
            Value failure =
                    assertRaises("is left out of Culvert", () -> eval(text)).getGuestObject();
            assertEquals("UNSUPPORTED", failure.getMember("status").asString());
        }
        assertRaises("ML is left out", () -> eval("CU").getMember("ML"));
        assertFalse(List.copyOf(eval("CU").getMemberKeys()).contains("ML"));
    }
}

package culvert.polyglot;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.math.BigInteger;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.Value;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BindTest extends InContext {
    private static final String ADD = "add(values: inout pointer sint32, count: sint32, step: sint32): sint32";

    private final String library;

    @TempDir
    private Path folder;

    BindTest() throws URISyntaxException {
        Path jar = Path.of(BindTest.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        library = jar.resolveSibling("libhost_functions.so").toString();
    }

    private Value bind(String signature) {
        return call("bind", library, signature);
    }

    private String file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text).toString();
    }

    @Test
    void aHostFunctionTakesItsTurnAmongKernels() {
        Value inc = call("buildkernel", INCREMENT, "inc", "pointer, sint32").execute(1, 32);
        Value add = bind("cxx outer::inner::" + ADD);
        Value values = vector("int", 1, 2, 3);
        for (int round = 0; round < 20; round++) {
            inc.execute(values, 3);
            assertEquals(3, add.execute(values, 3, 10).asInt());
        }
        assertHolds(values, 221, 222, 223);
        Value rows = converted("double", new double[][] {{1, 2}, {3, 4}});
        Value sum = call("bind", library, "sum_of", "(pointer, sint32): double");
        assertEquals(7, sum.execute(rows.getArrayElement(1), 2).asDouble());
        assertEquals(10, sum.execute(rows.getMember("pointer"), 4).asDouble());
    }

    @Test
    void cxxNamesAreTheCompilers() {
        assertEquals(7, bind("cxx nothing(): sint32").execute().asInt());
        Value total = bind("cxx total(bool, char, char16, char32, wchar, sint8, sint16, sint32, sint64, uint8, uint16,"
                + " uint32, uint64, sll64, ull64, float, double): double");
        assertEquals(
                65535.0 + 255 + 4294967295L + 60.75,
                total.execute(true, 2, 65535, 4, 5, -6, -7, -8, -9, 255, 11, 4294967295L, 13, 14, 40, 0.5, 0.25)
                        .asDouble());
        Value sum = vector("float", 0, 0);
        Value product = vector("float", 0, 0);
        Value mix = bind("cxx outer::inner::mix(x: in pointer float, y: in pointer float, sum: out pointer float,"
                + " product: out pointer float, unused: in pointer void, count: sint64): void");
        assertTrue(mix.execute(vector("float", 1, 2), vector("float", 3, 4), sum, product, null, 2)
                .isNull());
        assertHolds(sum, 4, 6);
        assertHolds(product, 3, 8);
        Value many = bind("cxx outer::inner::many(string, in pointer sint16, in pointer sint32, in pointer sint64,"
                + " in pointer float, in pointer double, in pointer double): sint32");
        assertEquals(
                3,
                many.execute("", 0, 0, 0, 0, vector("double", 1), vector("double", 2))
                        .asInt());
    }

    @Test
    void stringsAreUtf8AndAResultMayLieInAnArgument() {
        Value same = bind("same_address(string): string");
        Value byteAt = bind("byte_at(string, sint32): uint8");
        for (String text : new String[] {"", "a", "é数😀", "key=value".repeat(5000)}) {
            assertEquals(text, same.execute(text).asString());
        }
        assertTrue(same.execute((Object) null).isNull());
        assertEquals(0xf0, byteAt.execute("😀", 0).asInt());
        assertEquals(0, byteAt.execute("😀", 4).asInt());
    }

    @Test
    void theNamespaceStdHasItsOwnCode() {
        assertRaises("no _ZSt4minePiS_,", () -> bind("cxx std::mine(pointer sint32, pointer sint32): void"));
        assertRaises("no _ZNSt1a1fEPiS0_,", () -> bind("cxx std::a::f(pointer sint32, pointer sint32): void"));
    }

    @Test
    void resultsKeepTheirValues() {
        BigInteger most = BigInteger.TWO.pow(64).subtract(BigInteger.ONE);
        assertEquals(most, bind("same_64(uint64): uint64").execute(most).asBigInteger());
        assertEquals(
                4294967295L,
                bind("same_32(uint32): uint32").execute(4294967295L).asLong());
        assertEquals(255, bind("same_8(uint8): uint8").execute(255).asInt());
        assertEquals(-128, bind("same_signed_8(sint8): sint8").execute(-128).asInt());
        assertEquals(0.1f, bind("same_float(float): float").execute(0.1).asFloat());
        assertEquals(
                1L << 40,
                bind("same_address(pointer): pointer").execute(1L << 40).asLong());
        assertEquals("fünf", bind("name_of(sint32): string").execute(5).asString());
        assertTrue(bind("name_of(sint32): string").execute(6).isNull());
        assertTrue(bind("is_null(pointer): bool").execute((Object) null).asBoolean());
        assertFalse(bind("is_null(pointer): bool").execute(vector("int", 1)).asBoolean());
    }

    @Test
    void aMistakeIsNamedBeforeAnythingIsCalled() {
        Value add = bind("cxx outer::inner::" + ADD);
        assertRaises("the signature has pointer sint32", () -> add.execute(vector("float", 1), 1, 1));
        assertRaises("step is 4294967296", () -> add.execute(vector("int", 1), 1, 1L << 32));
        assertRaises("takes 3 arguments", () -> add.execute(vector("int", 1)));
        Value freed = vector("int", 1);
        Value address = freed.getMember("pointer");
        freed.invokeMember("free");
        assertRaises("has been freed", () -> add.execute(freed, 1, 1));
        assertRaises("has been freed", () -> add.execute(address, 1, 1));
        assertRaises("needs cxx before its name", () -> bind(ADD));
        assertRaises("which is outer::add(int32_t*, int32_t, int32_t)", () -> bind("cxx outer::" + ADD));
        assertRaises("cannot load absent.so", () -> call("bind", "absent.so", ADD));
        assertRaises("must be void", () -> call("buildkernel", INCREMENT, "inc(pointer, sint32): sint32"));
    }

    @Test
    void aLibrarysPathStaysText() throws IOException {
        for (String name : List.of("it's {here}.so", "a \"b\" { nothing():void; }.so", "back\\slash.so")) {
            Path copy = Files.copy(Path.of(library), folder.resolve(name));
            assertEquals(
                    7,
                    call("bind", copy.toString(), "cxx nothing(): sint32")
                            .execute()
                            .asInt());
        }
        assertRaises("one kind of quote", () -> call("bind", "'\"", ADD));
    }

    @Test
    void bindallFillsANamespace() throws IOException {
        String text = (char) 0xfeff + "// Für uns\r\nhostfuncs outer::inner {\r\n" + ADD + "\r\n}\r\n"
                + "// A lone CR ends a line too.\rhostfuncs { nothing(): sint32 }\r\n"
                + "chostfuncs { same_address(a: in pointer char): pointer same_8(x: uint8): uint8 }";
        call("bindall", "my::own", library, file("host.nidl", text));
        call("bindall", "my", file("inc.cl", INCREMENT), file("k.nidl", "ckernels { inc(v: pointer, n: sint32) }"));
        Value values = vector("int", 1, 2);
        eval("CU").getMember("my").getMember("own").invokeMember("add", values, 2, 5);
        call("my::inc", 1, 32).execute(values, 2);
        assertHolds(values, 7, 8);
        assertEquals(7, eval("my::own::nothing()").asInt());
        assertEquals(9, eval("my::own::same_8(9)").asInt());
    }

    @Test
    void aRefusedBindallAddsNothing() throws IOException {
        String sound = "chostfuncs { same_8(uint8): uint8 ";
        assertRaises("has no absent", () -> call("bindall", "n", library, file("a", sound + "absent() }")));
        assertRaises("b, line 2, column 7", () -> call("bindall", "n", library, file("b", sound + "\nsame_8() }")));
        assertRaises("expected a function, or '}'", () -> call("bindall", "n", library, file("c", sound)));
        assertRaises("a scope is one of", () -> call("bindall", "n", library, file("d", "functions {}")));
        assertFalse(eval("CU").hasMember("n"));
        String whole = file("e", sound + "}");
        assertRaises("must be a namespace", () -> call("bindall", "bind", library, whole));
        assertRaises("must be a name", () -> call("bindall", "a b", library, whole));
        call("bindall", "n", library, whole);
        assertRaises("already has 'same_8'", () -> call("bindall", "n", library, whole));
    }

    @Test
    void itNeedsNativeAccess() {
        try (Context plain = builder().build()) {
            assertRaises("allowNativeAccess", () -> plain.eval("grcuda", "bind").execute(library, ADD));
        }
    }

    @Test
    void grcudasOptionsAreAccepted() {
        Context.Builder options =
                builder().option("grcuda.CuMLEnabled", "false").option("grcuda.NumberOfGPUs", "2");
        try (Context with = options.option("grcuda.ExecutionPolicy", "async").build()) {
            assertEquals(3, with.eval("grcuda", "int[3]").getArraySize());
        }
        assertThrows(IllegalArgumentException.class, builder().option("grcuda.CuMLEnabld", "true")::build);
    }
}

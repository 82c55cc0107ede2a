package example;

import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.Value;

/** Makes an array through the Truffle language. */
public final class ScriptedArray {
    private ScriptedArray() {}

    public static void main(String[] args) {
        try (Context context = Context.create()) {
            Value array = context.eval("grcuda", "int[3]");
            array.setArrayElement(2, 7);
            System.out.println(array.getArraySize() + " elements, the last "
                    + array.getArrayElement(2).asInt());
        }
    }
}

package jcuda;

import jcuda.internal.Struct;

/** What every struct and union extends. */
@SuppressWarnings("exports")
public abstract class NativeStruct extends Struct {
    /** For the generated classes alone. */
    protected NativeStruct(int bytes, int alignment) {
        super(bytes, alignment);
    }

    /** Its fields, on one line. */
    @Override
    public String toString() {
        return line();
    }
}

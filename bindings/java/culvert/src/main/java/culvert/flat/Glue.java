package culvert.flat;

import culvert.loader.JniLibrary;

/** The JNI library behind every generated class. */
final class Glue {
    static {
        JniLibrary.load(Glue.class, "culvert_jni", System::load);
    }

    private Glue() {}

    /** The first call initialises this class, and so loads the library. */
    static void load() {}
}

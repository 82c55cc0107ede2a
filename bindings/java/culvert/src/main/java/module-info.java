/** The GPU for Java programs. Start with {@link culvert.DeviceContext#open()}. */
@SuppressWarnings("module") // jcuda is built after this module.
module culvert {
    requires static java.management;
    requires static jdk.jfr;

    exports culvert;
    exports culvert.flat;
    exports culvert.loader to
            jcuda;
}

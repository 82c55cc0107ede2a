/** The GPU for Java programs. Start with {@link culvert.DeviceContext#open()}. */
@SuppressWarnings("module") // jcuda is built after this module.
module culvert {
    exports culvert;
    exports culvert.flat;
    exports culvert.loader to
            jcuda;
}

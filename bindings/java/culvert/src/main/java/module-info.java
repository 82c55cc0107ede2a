/** The GPU for Java programs. Start with {@link culvert.DeviceContext#open()}. */
module culvert {
    exports culvert;
    exports culvert.flat;
}

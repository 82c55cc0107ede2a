package jcuda.jcudnn;

/** JCuda's forms of cuDNN's functions that no rule gives. The generator adds them to {@link JCudnn}. */
final class JCudnnForms {
    private JCudnnForms() {}

    /** The user data is given back only if {@code udata} is an array of objects. */
    public static int cudnnGetCallback(int[] mask, Object udata, cudnnCallback[] fptr) {
        return JCudnn.cudnnGetCallback(mask, udata instanceof Object[] output ? output : new Object[1], fptr);
    }
}

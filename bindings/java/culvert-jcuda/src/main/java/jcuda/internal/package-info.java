/**
 * What the generated methods are made of. It is public only so that they can reach it, and is no part of the API.
 *
 * <p>A method lays its arguments out in a {@link jcuda.internal.Call}, in native memory, and one JNI call hands that to
 * a generated C thunk.
 */
package jcuda.internal;

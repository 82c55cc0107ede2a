/**
 * Arrays, linear algebra and solvers on the GPU, or on the CPU where there is none.
 *
 * <p>Work is asked of a {@link culvert.DeviceStream}, and a {@link culvert.DeviceContext} is one. Any object may be
 * used from any thread. Every failure is a {@link culvert.CulvertException}, and leaves the context usable.
 */
package culvert;

/**
 * The C API, function for function, with one class for each library. A handle is a {@code long}, and an output is the
 * first element of an array. A failure throws unless that library's exceptions are switched off.
 */
package culvert.flat;

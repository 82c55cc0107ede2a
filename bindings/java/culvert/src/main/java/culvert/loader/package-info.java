/** Loads the native libraries that ride in Culvert's jars. It is for Culvert's own modules, and is not API. */
package culvert.loader;

/* All that CUDA's OpenGL headers need of OpenGL's, so that the build needs no OpenGL. */
typedef unsigned int GLuint;
typedef unsigned int GLenum;

"""Writes the Java and C# bindings of CUDA's libraries from their headers. docs/jcuda.md describes how."""

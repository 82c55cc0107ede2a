"""Writes the regular part of the Java and C# object layers from Culvert's C headers. README.md has the tags."""

"""Compiles the kernel to native code and to WebAssembly."""

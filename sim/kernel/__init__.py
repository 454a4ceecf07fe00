"""The battle kernel: plain Python over one record of integers.

The same source is compiled to native code and to WebAssembly, and also runs as it is. It keeps to what
all three can do: annotated functions of integers, booleans and records, with no floats and no allocation.
"""

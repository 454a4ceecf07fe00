"""Building the kernel, and keeping the result."""

from sim.build.cache import Kernel, Progress, load_kernel

__all__ = ["Kernel", "Progress", "load_kernel"]

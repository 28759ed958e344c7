"""How a process of our own handles memory. A library should not do these things to its host."""

import ctypes
import gc
import platform

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # from glibc's malloc.h


def keep_freed_memory() -> None:
    """glibc gives a large tensor's pages back to the system, and the next step must fault them in.

    That is a quarter of the time of a large batch.
    """
    if platform.system() == "Linux" and hasattr(libc := ctypes.CDLL(None), "mallopt"):
        libc.mallopt(_MMAP_THRESHOLD, 32 * 2**20)
        libc.mallopt(_TRIM_THRESHOLD, 512 * 2**20)


def collect_seldom() -> None:
    """Importing torch and reading a corpus make millions of objects, and next to no cycles."""
    gc.set_threshold(200_000)


def is_out_of_memory(error: Exception) -> bool:
    """Torch raises a plain RuntimeError on a CPU, and a subclass of it on a GPU."""
    of_torch = "DefaultCPUAllocator" in str(error) or "CUDA out of memory" in str(error)
    return of_torch or isinstance(error, MemoryError)

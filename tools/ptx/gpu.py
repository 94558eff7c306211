"""Runs kernels on a GPU, through the CUDA driver API."""

import ctypes
import os
import sys
import tempfile
from collections.abc import Sequence
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint, c_uint64, c_void_p

from ptx.cases import Extent

LIBRARY = "libcuda.so.1"
NO_DEVICE, STUB_LIBRARY = 100, 34
COMPUTE_CAPABILITY_MAJOR = 75
STACK_LIMIT = 0
# The driver works out the stack of a kernel without recursion, and gives any other only 1 KiB.
STACK_BYTES = 16 << 10


class DriverError(Exception):
    pass


class Driver:
    def __init__(self, library: ctypes.CDLL) -> None:
        self.library, device, context, major = library, c_int(), c_void_p(), c_int()
        self.call("cuInit", c_uint(0))
        self.call("cuDeviceGet", byref(device), c_int(0))
        self.call("cuDeviceGetAttribute", byref(major), c_int(COMPUTE_CAPABILITY_MAJOR), device)
        self.call("cuDevicePrimaryCtxRetain", byref(context), device)
        self.call("cuCtxSetCurrent", context)
        self.call("cuCtxSetLimit", c_int(STACK_LIMIT), c_size_t(STACK_BYTES))
        self.level = 10 * major.value

    def call(self, name: str, *arguments: object) -> None:
        if status := getattr(self.library, name)(*arguments):
            text = c_char_p(b"")
            self.library.cuGetErrorName(c_int(status), byref(text))
            raise DriverError(f"{name} failed with {status} {(text.value or b'').decode()}")


def find_driver() -> Driver | None:
    """None if the machine has no GPU."""
    try:
        library = ctypes.CDLL(LIBRARY)
    except OSError:
        return None
    return None if library.cuInit(c_uint(0)) in (NO_DEVICE, STUB_LIBRARY) else Driver(library)


class Gpu:
    """A `cases.Device`. Its memory lasts as long as the process."""

    def __init__(self, driver: Driver, text: str) -> None:
        self.call, self.module = driver.call, c_void_p()
        self.output: list[str] = []
        self.call("cuModuleLoadData", byref(self.module), text.encode())

    def allocate(self, contents: bytes) -> int:
        address = c_uint64()
        self.call("cuMemAlloc_v2", byref(address), c_size_t(len(contents)))
        self.call("cuMemcpyHtoD_v2", address, contents, c_size_t(len(contents)))
        return address.value

    def read(self, address: int, size: int) -> bytes:
        buffer = ctypes.create_string_buffer(size)
        self.call("cuMemcpyDtoH_v2", buffer, c_uint64(address), c_size_t(size))
        return buffer.raw

    def address_of(self, variable: str) -> int:
        address, size = c_uint64(), c_size_t()
        self.call("cuModuleGetGlobal_v2", byref(address), byref(size), self.module, variable.encode())
        return address.value

    def write_variable(self, name: str, contents: bytes) -> None:
        self.call("cuMemcpyHtoD_v2", c_uint64(self.address_of(name)), contents, c_size_t(len(contents)))

    def launch(self, name: str, grid: Extent, block: Extent, arguments: Sequence[bytes], shared_bytes: int = 0) -> None:
        """The driver prints on this process's standard output, so that goes to a file meanwhile."""
        function, buffers = c_void_p(), [ctypes.create_string_buffer(argument) for argument in arguments]
        addresses = (c_void_p * len(buffers))(*map(ctypes.addressof, buffers))
        self.call("cuModuleGetFunction", byref(function), self.module, name.encode())
        sys.stdout.flush()
        with tempfile.TemporaryFile("w+") as printed, os.fdopen(os.dup(1), "w") as original:
            os.dup2(printed.fileno(), 1)
            try:
                self.call(
                    "cuLaunchKernel", function, *map(c_uint, (*grid, *block, shared_bytes)), None, addresses, None
                )
                self.call("cuCtxSynchronize")
            finally:
                ctypes.CDLL(None).fflush(None)
                os.dup2(original.fileno(), 1)
            printed.seek(0)
            self.output.append(printed.read())

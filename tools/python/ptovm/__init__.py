"""Run Ascend kernels on a simulated machine that checks their synchronisation.

    kernel = ptovm.load("add.cpp")
    result = kernel.run({"x": x, "y": y, "z": np.zeros_like(x)}, blocks=4)
    result["z"]

Each option of the command line is a keyword of the same name. The manual's page is python.md.
"""

from . import _native
from ._device import Device, Tensor
from ._errors import Error, InputError, KernelError, KernelWarning
from ._findings import Assumption, Finding, Site
from ._kernel import Kernel, Parameter, load, loads
from ._reports import Edit, Exploration, Outcome, Profile, Report, Result, Trim

__version__: str = _native.version

__all__ = [
    "Assumption", "Device", "Edit", "Error", "Exploration", "Finding", "InputError", "Kernel",
    "KernelError", "KernelWarning", "Outcome", "Parameter", "Profile", "Report", "Result", "Site",
    "Tensor", "Trim", "load", "loads",
]

# Tracebacks and help() then show the names that users type.
for _name in __all__:
    globals()[_name].__module__ = __name__

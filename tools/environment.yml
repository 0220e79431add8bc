# Everything that builds ptovm on a Linux other than Debian 12, from conda-forge. The README has the
# commands.
name: ptovm
channels:
  - conda-forge
  - nodefaults
dependencies:
  # The build.
  - c-compiler
  - cxx-compiler
  - cmake >=3.25
  - ninja
  - llvmdev 19.1.*
  - libxml2-devel
  - zlib
  - zstd
  - minizip
  - cli11
  - nlohmann_json
  - doctest
  # C++ kernels.
  - clangxx 19.1.*
  # The Python package, its wheel and its tests.
  - python >=3.11
  - pybind11
  - scikit-build-core
  - pip
  - git
  - numpy
  - ml_dtypes
  - safetensors
  - pytest

# Each folder uses only those named before it.
ptovm_library(ptovm_interp
  FOLDERS state kernels semantics engine schedule check io run explore timing debug
  LINKS ptovm_isa Threads::Threads)
target_link_libraries(ptovm_interp PRIVATE ptovm_minizip)
ptovm_unite(run schedule io run explore debug)
ptovm_unite(timing timing)

# One unity file each, since their parts share most headers and call each other in the hot loop.
foreach(folder IN ITEMS engine check)
  file(GLOB_RECURSE parts CONFIGURE_DEPENDS ${folder}/*.cpp)
  set_property(SOURCE ${parts} PROPERTY UNITY_GROUP ${folder})
endforeach()

# The scalar loop takes up to twice as long if its dispatch happens to straddle two cache lines.
set_property(SOURCE engine/scalar_loop.cpp PROPERTY COMPILE_OPTIONS
  $<$<CXX_COMPILER_ID:GNU>:-falign-labels=32>)

# kernels/simd/ is compiled once for each instruction set, and kernels/dispatch.h chooses among them
# at run time. The library's own copy is the portable one.
file(GLOB simd_sources CONFIGURE_DEPENDS kernels/simd/*.cpp)
set_source_files_properties(${simd_sources} PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON
  SKIP_PRECOMPILE_HEADERS ON
  COMPILE_OPTIONS "-O2;-fno-math-errno;-Wno-psabi")

function(ptovm_simd_target name)
  add_library(ptovm_simd_${name} OBJECT ${simd_sources})
  ptovm_configure_target(ptovm_simd_${name})
  target_compile_definitions(ptovm_simd_${name} PRIVATE PTOVM_SIMD_TARGET=${name})
  target_compile_options(ptovm_simd_${name} PRIVATE ${ARGN})
  target_sources(ptovm_interp PRIVATE $<TARGET_OBJECTS:ptovm_simd_${name}>)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  ptovm_simd_target(avx2 -mavx2 -mfma -mf16c)
  ptovm_simd_target(avx512 -mavx512f -mavx512bw -mavx512dq -mavx512vl -mfma -mf16c)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
  ptovm_simd_target(neon -DPTOVM_SIMD_NEON)
endif()

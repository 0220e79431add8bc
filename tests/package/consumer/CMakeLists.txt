cmake_minimum_required(VERSION 3.25)
project(consumer CXX)

if(PTOVM_URL)
  include(FetchContent)
  FetchContent_Declare(ptovm GIT_REPOSITORY ${PTOVM_URL} GIT_TAG ${PTOVM_TAG})
  FetchContent_MakeAvailable(ptovm)
else()
  find_package(ptovm 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE ptovm::ptovm)

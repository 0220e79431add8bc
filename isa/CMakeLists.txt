ptovm_library(ptovm_isa
  FOLDERS support diag numeric table module analysis verify vendor
  LINKS LLVMSupport nlohmann_json::nlohmann_json)
ptovm_unite(isa ${CMAKE_CURRENT_SOURCE_DIR})

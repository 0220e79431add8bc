ptovm_library(ptovm_isa
  FOLDERS support diag numeric table module analysis verify
  LINKS LLVMSupport nlohmann_json::nlohmann_json)

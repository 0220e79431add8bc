#include "assembler/builder/vendor_names.h"

#include "isa/support/format.h"
#include "isa/support/text.h"

namespace ptovm {
namespace {

llvm::StringRef lookUpVendorName(llvm::ArrayRef<VendorName> names, llvm::StringRef word) {
  for (const VendorName &name : names)
    if (name.vendor.equals_insensitive(word))
      return name.ours;
  return {};
}

} // namespace

llvm::ArrayRef<VendorName> vendorOperations() {
  static const VendorName names[] = {
      {"GetValue", "ldgm tgetval"},
      {"SetValue", "stgm tsetval"},
      {"ReadGmByPassDCache", "ldgm.bypass"},
      {"ld_dev", "ldgm.bypass"},
      {"WriteGmByPassDCache", "stgm.bypass"},
      {"st_dev", "stgm.bypass"},
      {"DataCacheCleanAndInvalid", "dcci dcci.entire"},
      {"asc_dci", "dci"},
      {"DataCachePreload", "preload"},
      {"DataSyncBarrier", "dsb"},
      {"AtomicAdd", "atomic.add"},
      {"AtomicMin", "atomic.min"},
      {"AtomicMax", "atomic.max"},
      {"AtomicExch", "atomic.exch"},
      {"AtomicCas", "atomic.cas"},
      {"SetStoreAtomicConfig", "st_atomic"},
      {"PipeBarrier", "pipe_barrier"},
      {"SetFlag", "set_flag"},
      {"WaitFlag", "wait_flag"},
      {"Lock", "get_buf"},
      {"Unlock", "rls_buf"},
      {"CrossCoreSetFlag", "set_cross_core"},
      {"CrossCoreWaitFlag", "wait_cross_core"},
      {"GetBlockIdx", "%block"},
      {"GetBlockNum", "%blocks"},
      {"GetSubBlockIdx", "%sub"},
      {"DataCopy", "tload tstore"},
      {"SetAtomicAdd", "tstore.add"},
      {"LoadData", "tmov textract"},
      {"Mmad", "tmatmul"},
      {"Fixpipe", "tstore tmov"},
      {"SetFixPipeConfig", "setfpc"},
      {"SetFixpipePreQuantFlag", "tstore.quant tmov.quant"},
      {"Wait", "twait_async"},
      {"Test", "ttest_async"},
      {"TPipe", ".fifo"},
      {"Event", ".event"},
      {"RecordEvent", ".event"},
  };
  return names;
}

llvm::ArrayRef<VendorName> vendorKeywords() {
  static const VendorName names[] = {
      {"UB", "vec"},  {"L1", "mat"},   {"L0A", "left"},  {"L0B", "right"},
      {"L0C", "acc"}, {"half", "f16"}, {"float", "f32"}, {"bfloat16_t", "bf16"},
  };
  return names;
}

llvm::StringRef translateVendorOperation(llvm::StringRef spelling) {
  // The name stands last after an object or a namespace, and first before a modifier.
  const llvm::StringRef first =
      lookUpVendorName(vendorOperations(), spelling.take_front(spelling.find('.')));
  if (!first.empty())
    return first;
  return lookUpVendorName(vendorOperations(), spelling.substr(spelling.find_last_of(".:") + 1));
}

llvm::StringRef translateVendorKeyword(llvm::StringRef word) {
  return lookUpVendorName(vendorKeywords(), word);
}

std::string hintForVendorOperation(llvm::StringRef spelling) {
  const llvm::StringRef ours = translateVendorOperation(spelling);
  return ours.empty() ? "" : formatText("; did you mean '{}'?", replaceEvery(ours, " ", "' or '"));
}

} // namespace ptovm

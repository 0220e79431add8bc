#include "assembler/builder/vendor_names.h"

#include "isa/support/format.h"
#include "isa/support/text.h"
#include "isa/support/words.h"

namespace ptovm {
namespace {

/// The vendor spells one name as `GetBlockIdx` and as `get_block_idx`.
std::string withoutStyle(llvm::StringRef name) { return replaceEvery(name.lower(), "_", ""); }

/// An intrinsic may go on with a variant, as in `vconv_f322f16`.
bool isVariantOf(llvm::StringRef word, llvm::StringRef intrinsic) {
  return llvm::isLower(intrinsic[0]) && word.consume_front(intrinsic) && word.starts_with("_");
}

llvm::StringRef lookUpVendorName(llvm::ArrayRef<VendorName> names, llvm::StringRef word) {
  const std::string plain = withoutStyle(word);
  for (const VendorName &name : names)
    if (withoutStyle(name.vendor) == plain || isVariantOf(word, name.vendor))
      return name.ours;
  return {};
}

/// They set up hardware that needs no setting up here.
bool isNeedless(llvm::StringRef spelling) {
  return findWord("setfftsbaseaddr setffts",
                  withoutStyle(spelling.substr(spelling.find_last_of(".:") + 1)))
      .has_value();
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
      {"GetSubBlockNum", "%subs"},
      {"get_subblockdim", "%subs"},
      {"GetTaskRation", "%subs"},
      {"get_subblockid", "%sub"},
      {"load_scalar", "ldgm"},
      {"store_scalar", "stgm"},
      {"asc_load_dev", "ldgm.bypass"},
      {"asc_store_dev", "stgm.bypass"},
      {"asc_dcci", "dcci"},
      {"asc_sync_data_barrier", "dsb"},
      {"asc_sync_pipe", "pipe_barrier"},
      {"asc_lock", "get_buf"},
      {"asc_unlock", "rls_buf"},
      {"set_flag_dyn", "set_flag"},
      {"EnQue", "set_flag"},
      {"wait_flag_dyn", "wait_flag"},
      {"DeQue", "wait_flag"},
      {"ffts_cross_core_sync", "set_cross_core"},
      {"set_cross_block", "set_cross_core"},
      {"set_intra_block", "set_cross_core"},
      {"wait_flag_dev", "wait_cross_core"},
      {"wait_cross_block", "wait_cross_core"},
      {"wait_intra_block", "wait_cross_core"},
      {"SetAtomicAdd", "set_atomic_add"},
      {"SetAtomicMax", "set_atomic_max"},
      {"SetAtomicMin", "set_atomic_min"},
      {"SetAtomicNone", "set_atomic_none"},
      {"SetMaskCount", "set_mask_count"},
      {"SetMaskNorm", "set_mask_norm"},
      {"SetVectorMask", "set_vector_mask"},
      {"ResetMask", "set_vector_mask"},
      {"DisableDmaAtomic", "set_atomic_none"},
      {"set_validshape", "tsetvalid"},
      {"get_validshape", "tgetvalid"},
      {"InitBuffer", ".tile"},
      {"AllocTensor", ".tile"},
      {"alloc_tile", ".tile"},
      {"SetGlobalBuffer", "view"},
      {"make_tensor_view", "view"},
      {"partition_view", "view"},
      {"DataCopyPad", "tload tstore"},
      {"copy_gm_to_ubuf", "tload"},
      {"copy_gm_to_cbuf", "tload"},
      {"copy_ubuf_to_gm", "tstore"},
      {"copy_cbuf_to_gm", "tstore"},
      {"copy_matrix_cc_to_gm", "tstore"},
      {"copy_ubuf_to_ubuf", "tmov"},
      {"load_cbuf_to_ca", "tmov textract"},
      {"load_cbuf_to_cb", "tmov textract"},
      {"mad", "tmatmul"},
      {"Duplicate", "texpands"},
      {"vector_dup", "texpands"},
      {"create_cbuf_matrix", "texpands"},
      {"Cast", "tcvt"},
      {"vconv", "tcvt"},
      {"vadd", "tadd"},
      {"vsub", "tsub"},
      {"vmul", "tmul"},
      {"vdiv", "tdiv"},
      {"vmin", "tmin"},
      {"vmax", "tmax"},
      {"vadds", "tadds"},
      {"vmuls", "tmuls"},
      {"vabs", "tabs"},
      {"vexp", "texp"},
      {"vln", "tlog"},
      {"vsqrt", "tsqrt"},
      {"vrec", "trecip"},
      {"vsel", "tsel"},
      {"ReduceSum", "trowsum"},
      {"vcadd", "trowsum"},
      {"ReduceMax", "trowmax"},
      {"vcmax", "trowmax"},
      {"ReduceMin", "trowmin"},
      {"vcmin", "trowmin"},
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

std::string hintForVendorRegister(llvm::StringRef name) {
  for (const std::string &getter : {name.str(), "get" + name.str()})
    if (lookUpVendorName(vendorOperations(), getter).starts_with("%"))
      return hintForVendorOperation(getter);
  return "";
}

std::string hintForVendorOperation(llvm::StringRef spelling) {
  if (isNeedless(spelling))
    return "; nothing needs it here, so leave it out";
  const llvm::StringRef ours = translateVendorOperation(spelling);
  return ours.empty() ? "" : formatText("; did you mean '{}'?", replaceEvery(ours, " ", "' or '"));
}

} // namespace ptovm

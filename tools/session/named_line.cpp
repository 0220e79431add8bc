#include "tools/session/named_line.h"

#include "interp/state/fault.h"
#include "isa/support/format.h"

namespace ptovm {

std::optional<NamedLine> findNamedLine(const SourceMap &sources, llvm::StringRef text,
                                       llvm::StringRef prefix) {
  const size_t colon = text.rfind(':');
  uint32_t number = 0;
  if (text.substr(colon + 1).getAsInteger(10, number))
    return std::nullopt;
  if (number == 0)
    throw Fault(Code::Input, formatText("{}lines count from 1", prefix));
  if (colon == llvm::StringRef::npos)
    return NamedLine{FileId{}, number};
  const llvm::StringRef name = text.take_front(colon);
  if (const std::optional<FileId> file = sources.findFile(name))
    return NamedLine{*file, number};
  throw Fault(Code::Input, formatText("{}the program has no file '{}'", prefix, name));
}

} // namespace ptovm

// Lets the user name the variables of a C++ program, as they stand at the current instruction.
#pragma once

#include "interp/engine/machine.h"

namespace ptovm {

/// What becomes of a scalar variable: its present value, or the register that holds it.
enum class ScalarsAs : uint8_t { Values, Registers };

/// The text with operands of assembly in place of variables. Throws a `Fault` for a name that has
/// no value here. In a program of another language, the text stays as it is.
std::string resolveSourceNames(const Machine &machine, CoreId core, llvm::StringRef text,
                               ScalarsAs scalars = ScalarsAs::Values);

/// A call that advice may ask for, such as `dsb(DSB_DDR);`, as an instruction. Other text stays.
std::string statementInAssembly(const Machine &machine, CoreId core, llvm::StringRef text);

/// Such as `&x[96]` or `{1, 2}`, if the text is the name of a pointer or of an array of numbers.
std::optional<std::string> spellAggregate(const Machine &machine, CoreId core,
                                          llvm::StringRef text);

/// `name = value` for each variable that has a value at the core's instruction.
std::vector<std::string> listVariables(const Machine &machine, CoreId core);

} // namespace ptovm

// The stages of `verify`. Each may rely on those before it.
#pragma once

#include "isa/module/module.h"

namespace ptovm {

/// The first fault that no front end can cause: an id, enum or range that leads nowhere, or an
/// operand of the wrong variant.
std::optional<std::string> findStructuralFault(const Module &module);

// Each of these returns why a declaration is refused, or nothing.
std::optional<std::string> checkGlobal(const Module &module, const Global &global);
std::optional<std::string> checkTile(const Module &module, const TileDecl &tile);
std::optional<std::string> checkEvent(const EventDecl &event);
std::optional<std::string> checkFifo(const FifoDecl &fifo);
std::optional<std::string> checkPrivate(const Module &module, PrivateId id);
std::optional<std::string> checkParameter(const Parameter &parameter);
std::optional<std::string> checkExpectation(const Module &module, const Expectation &expectation);
std::optional<std::string> checkStorageType(const Module &module, ElementType type);

} // namespace ptovm

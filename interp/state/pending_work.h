// Work whose bytes are claimed, while other threads may still be computing their values.
#pragma once

#include "interp/state/address.h"

namespace ptovm {

class PendingWork {
public:
  /// Returns when these bytes of GM may be read, or with `writes` changed.
  virtual void await(Buffer buffer, ByteRange bytes, bool writes) = 0;
  /// The same for the scratchpads of a core.
  virtual void await(CoreId core) = 0;
  virtual void awaitAll() = 0;

protected:
  ~PendingWork() = default;
};

/// How a machine finds its pending work. A copy is a snapshot: it waits for all, and has none.
class PendingLink {
public:
  PendingLink() = default;
  PendingLink(const PendingLink &other) { other.awaitAll(); }
  PendingLink &operator=(const PendingLink &other) {
    awaitAll();
    if (this != &other)
      other.awaitAll();
    return *this;
  }

  void attach(PendingWork *work) { work_ = work; }
  /// Null unless threads are at work.
  PendingWork *get() const { return work_; }
  void awaitAll() const {
    if (work_)
      work_->awaitAll();
  }

private:
  PendingWork *work_ = nullptr;
};

} // namespace ptovm

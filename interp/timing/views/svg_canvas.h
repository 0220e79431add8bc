// The shapes of a timeline, as SVG. Positions are in tenths of a pixel, which keeps floats out of
// the file. Users' text stays text.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace ptovm {

inline constexpr int64_t pixel = 10;

class SvgCanvas {
public:
  struct Point {
    int64_t x = 0;
    int64_t y = 0;
  };

  /// A `style` is a list of classes, and a `hint` shows under the pointer.
  void text(llvm::StringRef style, Point baseline, llvm::StringRef words);
  void line(llvm::StringRef style, Point from, Point to, llvm::StringRef hint = {});
  void curve(llvm::StringRef style, Point from, Point pull, Point to, llvm::StringRef hint);
  void box(llvm::StringRef style, Point corner, int64_t width, int64_t height,
           llvm::StringRef hint = {});
  void badge(size_t number, Point centre);

  std::string finish(int64_t width, int64_t height) const;

private:
  void element(llvm::StringRef tag, llvm::StringRef attributes, llvm::StringRef hint);

  std::string body_;
};

} // namespace ptovm

#include "interp/timing/views/svg_canvas.h"

#include "isa/support/format.h"
#include "isa/support/xml.h"

namespace ptovm {
namespace {

constexpr llvm::StringLiteral timelineStyle = R"(<style>
text{font:12px sans-serif;fill:#1f2933}.title{font-size:15px;font-weight:bold}
.note{fill:#616e7c}.tick{font-size:10px;fill:#616e7c;text-anchor:middle}.pipe{text-anchor:end}
.name{font:10px monospace;text-anchor:middle;pointer-events:none}
.band{fill:#f5f7fa}.grid{stroke:#dde2e8}.join{stroke:#616e7c;stroke-dasharray:6 3}
.s{fill:#cbd2d9}.v{fill:#7bd3a0}.m{fill:#c3a6f2}.mte1{fill:#7fd6dc}.mte2{fill:#86b9f5}
.mte3{fill:#f7bd74}.fix{fill:#eea3c8}.dma{fill:#d9d36c}.bar{stroke:#3e4c59;stroke-width:.4}.pong{fill-opacity:.45}
.sync{fill:#3e4c59}.issue{fill:#9aa5b1}.wait{stroke:#9aa5b1;stroke-dasharray:2 2}
.flag,.signal,.link{fill:none}.flag{stroke:#3e4c59;stroke-width:.7;marker-end:url(#flag)}
.signal{stroke:#1565c0;stroke-width:1.2;marker-end:url(#signal)}
.link{stroke:#d32f2f;stroke-width:1.3;stroke-dasharray:4 3}
.critical{fill:#e65100}.block{font-size:11px;font-weight:bold}.alike{font-size:10px;fill:#616e7c}
.marked{fill:none;stroke:#d32f2f;stroke-width:2}.badge{fill:#d32f2f}
.number{font-size:10px;font-weight:bold;fill:#fff;text-anchor:middle}
</style>
<defs>
<marker id="flag" viewBox="0 0 6 6" refX="6" refY="3" markerWidth="7" markerHeight="7" orient="auto"><path d="M0 0L6 3L0 6z" fill="#3e4c59"/></marker>
<marker id="signal" viewBox="0 0 6 6" refX="6" refY="3" markerWidth="6" markerHeight="6" orient="auto"><path d="M0 0L6 3L0 6z" fill="#1565c0"/></marker>
</defs>
)";

std::string px(int64_t tenths) {
  return tenths % pixel == 0 ? std::to_string(tenths / pixel)
                             : formatText("{}.{}", tenths / pixel, tenths % pixel);
}

} // namespace

void SvgCanvas::element(llvm::StringRef tag, llvm::StringRef attributes, llvm::StringRef hint) {
  body_ += hint.empty() ? formatText("<{} {}/>\n", tag, attributes)
                        : formatText("<{} {}><title>{}</title></{}>\n", tag, attributes,
                                     escapeXml(hint), tag);
}

void SvgCanvas::text(llvm::StringRef style, Point baseline, llvm::StringRef words) {
  body_ += formatText("<text class=\"{}\" x=\"{}\" y=\"{}\">{}</text>\n", style, px(baseline.x),
                      px(baseline.y), escapeXml(words));
}

void SvgCanvas::line(llvm::StringRef style, Point from, Point to, llvm::StringRef hint) {
  element("path",
          formatText(R"(class="{}" d="M{} {}L{} {}")", style, px(from.x), px(from.y), px(to.x),
                     px(to.y)),
          hint);
}

void SvgCanvas::curve(llvm::StringRef style, Point from, Point pull, Point to,
                      llvm::StringRef hint) {
  element("path",
          formatText(R"(class="{}" d="M{} {}Q{} {} {} {}")", style, px(from.x), px(from.y),
                     px(pull.x), px(pull.y), px(to.x), px(to.y)),
          hint);
}

void SvgCanvas::box(llvm::StringRef style, Point corner, int64_t width, int64_t height,
                    llvm::StringRef hint) {
  element("rect",
          formatText(R"(class="{}" x="{}" y="{}" width="{}" height="{}")", style, px(corner.x),
                     px(corner.y), px(width), px(height)),
          hint);
}

void SvgCanvas::badge(size_t number, Point centre) {
  element("circle",
          formatText(R"(class="badge" cx="{}" cy="{}" r="7")", px(centre.x), px(centre.y)), {});
  text("number", {centre.x, centre.y + 35}, std::to_string(number));
}

std::string SvgCanvas::finish(int64_t width, int64_t height) const {
  return formatText(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" )"
                    R"(viewBox="0 0 {} {}">)"
                    "\n{}"
                    R"(<rect width="100%" height="100%" fill="#fff"/>)"
                    "\n{}</svg>\n",
                    px(width), px(height), px(width), px(height), timelineStyle, body_);
}

} // namespace ptovm

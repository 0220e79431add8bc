#include "interp/engine/describe_code.h"
#include "interp/timing/trace.h"
#include "isa/support/format.h"
#include "isa/support/xml.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <map>
#include <set>

namespace ptovm {
namespace {

// More than this would be unreadable, and slow to open.
constexpr size_t mostDrawnSlices = 2400;
constexpr size_t mostDrawnCores = 32;
constexpr size_t mostDrawnArrows = 2000;
constexpr size_t mostListedFindings = 12;

// Positions are in tenths of a pixel, which keeps floats out of the file.
constexpr int64_t pixel = 10;
constexpr int64_t plotLeft = 170 * pixel;
constexpr int64_t plotTop = 78 * pixel;
constexpr int64_t narrowestPlot = 810 * pixel;
constexpr int64_t rightMargin = 20 * pixel;
constexpr int64_t laneHeight = 28 * pixel;
constexpr int64_t barHeight = 16 * pixel;
constexpr int64_t coreGap = 10 * pixel;
constexpr int64_t textHeight = 18 * pixel;
constexpr int64_t letterWidth = 61;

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

std::vector<std::string> wrapWords(llvm::StringRef text, size_t width) {
  std::vector<std::string> lines(1);
  for (llvm::StringRef word : llvm::split(text, ' ')) {
    if (!lines.back().empty() && lines.back().size() + word.size() >= width)
      lines.emplace_back();
    lines.back() += word.str() + " ";
  }
  return lines;
}

/// From top to bottom as data flows through a core.
constexpr std::array<Pipe, pipeCount> pipesTopDown{Pipe::S,   Pipe::MTE2, Pipe::MTE1, Pipe::M,
                                                   Pipe::FIX, Pipe::V,    Pipe::MTE3, Pipe::Dma};

class TimelinePainter {
public:
  TimelinePainter(const Trace &trace, const Machine &machine) : trace_(trace), machine_(machine) {
    chooseWhatToDraw();
  }

  std::string paint() {
    paintLanes();
    paintAxis();
    for (const Slice &slice : trace_.slices)
      paintSlice(slice);
    paintArrows();
    paintMarks();
    paintHeading();
    return formatText(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" )"
                      R"(viewBox="0 0 {} {}">)"
                      "\n{}"
                      R"(<rect width="100%" height="100%" fill="#fff"/>)"
                      "\n{}</svg>\n",
                      px(width()), px(bottom_), px(width()), px(bottom_), timelineStyle, body_);
  }

private:
  void chooseWhatToDraw() {
    for (const Slice &slice : trace_.slices)
      if (slice.kind != Slice::Kind::Join &&
          machine_.module().code[slice.instruction].opcode != Opcode::Halt)
        cores_.insert(slice.lane.core);
    coreCount_ = cores_.size();
    while (cores_.size() > mostDrawnCores)
      cores_.erase(std::prev(cores_.end()));

    std::vector<int64_t> ends;
    for (const Slice &slice : trace_.slices)
      if (slice.kind != Slice::Kind::Join && cores_.contains(slice.lane.core)) {
        tops_[slice.lane];
        if (slice.kind != Slice::Kind::Issue)
          ends.push_back(slice.end);
      }
    llvm::sort(ends);
    horizon_ = std::max<int64_t>(
        ends.size() > mostDrawnSlices ? ends[mostDrawnSlices] : trace_.duration, 1);
    const size_t perCore =
        std::min(ends.size(), mostDrawnSlices) / std::max<size_t>(cores_.size(), 1);
    plotWidth_ = std::max(narrowestPlot, static_cast<int64_t>(perCore) * 3 * pixel);
  }

  int64_t width() const { return plotLeft + plotWidth_ + rightMargin; }
  int64_t x(int64_t time) const {
    return plotLeft + std::min(time, horizon_) * plotWidth_ / horizon_;
  }
  int64_t middle(TraceLane lane) const { return tops_.at(lane) + laneHeight / 2; }
  bool isDrawn(const Slice &slice) const {
    return slice.kind != Slice::Kind::Join && tops_.contains(slice.lane) &&
           slice.start < horizon_ && (slice.finished || !trace_.isCut);
  }

  void text(llvm::StringRef style, int64_t left, int64_t baseline, llvm::StringRef words) {
    body_ += formatText("<text class=\"{}\" x=\"{}\" y=\"{}\">{}</text>\n", style, px(left),
                        px(baseline), escapeXml(words));
  }
  void line(llvm::StringRef style, int64_t x1, int64_t y1, int64_t x2, int64_t y2,
            llvm::StringRef hint = {}) {
    element("path",
            formatText(R"(class="{}" d="M{} {}L{} {}")", style, px(x1), px(y1), px(x2), px(y2)),
            hint);
  }
  void box(llvm::StringRef style, int64_t left, int64_t top, int64_t width, int64_t height,
           llvm::StringRef hint = {}) {
    element("rect",
            formatText(R"(class="{}" x="{}" y="{}" width="{}" height="{}")", style, px(left),
                       px(top), px(width), px(height)),
            hint);
  }
  void element(llvm::StringRef tag, llvm::StringRef attributes, llvm::StringRef hint) {
    body_ += hint.empty() ? formatText("<{} {}/>\n", tag, attributes)
                          : formatText("<{} {}><title>{}</title></{}>\n", tag, attributes,
                                       escapeXml(hint), tag);
  }
  void badge(size_t number, int64_t centreX, int64_t centreY) {
    element("circle",
            formatText(R"(class="badge" cx="{}" cy="{}" r="7")", px(centreX), px(centreY)), {});
    text("number", centreX, centreY + 35, std::to_string(number));
  }

  void paintHeading() {
    const Module &module = machine_.module();
    const llvm::StringRef path =
        module.sources.files.empty() ? "" : llvm::StringRef(module.sources.files.front().path);
    text("title", 12 * pixel, 24 * pixel,
         formatText("{}: {}{} of logical time", llvm::sys::path::filename(path),
                    trace_.isCut ? "more than " : "",
                    countOf(static_cast<uint64_t>(trace_.duration), "unit")));
    text("note", 12 * pixel, 44 * pixel,
         "Time is logical, from dependencies and sizes: not cycles. Dotted: waiting. Grey arrows: "
         "pipe flags. Blue arrows: signals between cores.");
  }

  void paintLanes() {
    bottom_ = plotTop;
    for (CoreId id : cores_) {
      const int64_t top = bottom_;
      for (Pipe pipe : pipesTopDown)
        if (const auto lane = tops_.find({id, pipe}); lane != tops_.end())
          lane->second = std::exchange(bottom_, bottom_ + laneHeight);
      const Core &core = machine_.core(id);
      box("band", 6 * pixel, top, width() - 12 * pixel, bottom_ - top);
      text("core", 12 * pixel, top + laneHeight / 2 + 4 * pixel,
           machine_.module().ranks > 1 ? formatText("rank {} {}", indexOf(core.rank), core.name())
                                       : core.name());
      bottom_ += coreGap;
    }
    for (const auto &[lane, top] : tops_)
      text("pipe", plotLeft - 8 * pixel, middle(lane) + 4 * pixel, nameOf(lane.pipe));
  }

  void paintAxis() {
    int64_t step = 1;
    for (size_t round = 0; horizon_ / step > plotWidth_ / (80 * pixel); ++round)
      step = round % 3 == 1 ? step / 2 * 5 : step * 2;
    for (int64_t time = 0; time <= horizon_; time += step) {
      line("grid", x(time), plotTop - 4 * pixel, x(time), bottom_ - coreGap);
      text("tick", x(time), plotTop - 8 * pixel, std::to_string(time));
    }
  }

  void paintSlice(const Slice &slice) {
    if (slice.kind == Slice::Kind::Join && slice.start < horizon_)
      line("join", x(slice.start), plotTop, x(slice.start), bottom_ - coreGap, "end of launch");
    if (!isDrawn(slice))
      return;
    const int64_t left = x(slice.start);
    const int64_t length = std::max(x(slice.end) - left, pixel);
    const int64_t centre = middle(slice.lane);
    if (slice.kind == Slice::Kind::Issue)
      return paintIssue(slice.lane, left, left + length);

    const Module &module = machine_.module();
    const std::string hint = formatText(
        "{}{}{}\n{}", slice.name, slice.bytes ? ", " + describeSize(slice.bytes) : "",
        slice.finished ? "" : ", never finished", describeInstruction(module, slice.instruction));
    const int64_t waitEnd = slice.finished ? left : x(horizon_);
    if (waitEnd - x(slice.ready) > 2 * pixel)
      line("wait", x(slice.ready), centre, waitEnd, centre);
    if (slice.kind == Slice::Kind::Sync || !slice.finished)
      return box("sync", left, centre - barHeight / 4, length, barHeight / 2, hint);

    box(formatText("bar {}{}", nameOf(slice.lane.pipe), isPong(slice) ? " pong" : ""), left,
        centre - barHeight / 2, length, barHeight, hint);
    for (llvm::StringRef name :
         {llvm::StringRef(slice.name), llvm::StringRef(slice.name).split(' ').first})
      if (static_cast<int64_t>(name.size()) * letterWidth < length)
        return text("name", left + length / 2, centre + 35, name);
  }

  /// Issue slices are many and short, so one that falls inside the last is left out.
  void paintIssue(TraceLane lane, int64_t left, int64_t right) {
    int64_t &covered = issuedUpTo_[lane];
    if (left < covered)
      return;
    covered = std::max(right, left + 2 * pixel);
    box("issue", left, middle(lane) - 2 * pixel, covered - left, 4 * pixel);
  }

  /// Every second tile address that an instruction meets is drawn paler.
  bool isPong(const Slice &slice) {
    if (!slice.tileAddress)
      return false;
    std::vector<int64_t> &addresses = tileAddresses_[{slice.lane, slice.instruction}];
    if (!llvm::is_contained(addresses, *slice.tileAddress))
      addresses.push_back(*slice.tileAddress);
    return (llvm::find(addresses, *slice.tileAddress) - addresses.begin()) % 2 == 1;
  }

  void paintArrows() {
    for (const Arrow &arrow : trace_.arrows) {
      const Slice &from = trace_.slices[arrow.from];
      const Slice &to = trace_.slices[arrow.to];
      if (!isDrawn(from) || !isDrawn(to) || from.lane == to.lane || ++arrowCount_ > mostDrawnArrows)
        continue;
      const int64_t edge = middle(from.lane) < middle(to.lane) ? barHeight / 4 : -barHeight / 4;
      const int64_t fromY = middle(from.lane) + edge;
      const int64_t toY = middle(to.lane) - edge;
      if (from.lane.core == to.lane.core) {
        line("flag", x(from.end), fromY, x(to.start), toY, arrow.name);
        continue;
      }
      // Signals are often simultaneous; a bow that grows with the distance keeps them apart.
      const int64_t bow = std::min(std::abs(toY - fromY) / 4, 100 * pixel);
      element("path",
              formatText(R"(class="signal" d="M{} {}Q{} {} {} {}")", px(x(from.end)), px(fromY),
                         px((x(from.end) + x(to.start)) / 2 - bow), px((fromY + toY) / 2),
                         px(x(to.start)), px(toY)),
              arrow.name);
    }
  }

  void paintMark(const FindingMark &mark, size_t number) {
    std::vector<std::pair<int64_t, int64_t>> centres;
    for (SliceId id : mark.slices) {
      const Slice &slice = trace_.slices[id];
      if (!isDrawn(slice))
        continue;
      const int64_t length = std::max(x(slice.end) - x(slice.start), 2 * pixel);
      box("marked", x(slice.start), middle(slice.lane) - barHeight / 2, length, barHeight);
      // Several findings on one slice stand side by side.
      centres.emplace_back(x(slice.start) + badgesOn_[id]++ * 15 * pixel,
                           middle(slice.lane) - barHeight / 2);
    }
    if (centres.size() > 1)
      line("link", centres[0].first, centres[0].second, centres[1].first, centres[1].second);
    for (const auto &[centreX, centreY] : centres)
      badge(number, centreX, centreY);
  }

  void paintMarks() {
    const auto note = [&](llvm::StringRef words) {
      text("note", 12 * pixel, bottom_ += textHeight, words);
    };
    const size_t listed = std::min(trace_.marks.size(), mostListedFindings);
    for (size_t index = 0; index < listed; ++index) {
      const Diagnostic &finding = trace_.marks[index].finding;
      paintMark(trace_.marks[index], index + 1);
      badge(index + 1, 19 * pixel, bottom_ + textHeight - 4 * pixel);
      std::vector<std::string> places;
      places.reserve(finding.sites.size());
      for (const Site &site : finding.sites)
        places.push_back(describePlace(machine_.module(), site.location));
      const std::string heading =
          places.empty() ? "" : " at " + llvm::join(llvm::ArrayRef(places).take_front(2), " and ");
      for (const std::string &words : wrapWords(
               formatText("{}{}: {}", infoOf(finding.code).name, heading, finding.message), 140))
        text("finding", 32 * pixel, bottom_ += textHeight, words);
    }
    if (listed < trace_.marks.size())
      note(formatText("Not shown: {}.", countOf(trace_.marks.size() - listed, "more finding")));
    if (trace_.isCut || horizon_ < trace_.duration)
      note(formatText("Cut: the run goes on after time {}.", horizon_));
    if (coreCount_ > mostDrawnCores)
      note(formatText("Cut: these are the first {} of {} cores.", mostDrawnCores, coreCount_));
    if (arrowCount_ > mostDrawnArrows)
      note(formatText("Cut: these are the first {} of {} arrows.", mostDrawnArrows, arrowCount_));
    bottom_ += 12 * pixel;
  }

  const Trace &trace_;
  const Machine &machine_;
  std::set<CoreId> cores_; ///< Those that are drawn.
  std::map<TraceLane, int64_t> tops_;
  size_t coreCount_ = 0;
  size_t arrowCount_ = 0;
  int64_t horizon_ = 1;
  int64_t plotWidth_ = narrowestPlot;
  int64_t bottom_ = 0;
  std::map<TraceLane, int64_t> issuedUpTo_;
  std::map<std::pair<TraceLane, CodeIndex>, std::vector<int64_t>> tileAddresses_;
  std::map<SliceId, int64_t> badgesOn_;
  std::string body_;
};

} // namespace

std::string toTimelineSvg(const Trace &trace, const Machine &machine) {
  return TimelinePainter(trace, machine).paint();
}

} // namespace ptovm

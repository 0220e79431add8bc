// Through two TMPipes, three matrices go to the cube core, which doubles them and sends them back.
// In GM they travel as two strips each.
// ;; run: -D STRIPS=2
// ;; run: -D STRIPS=2 --arch a5
// ;; run: -D STRIPS=1 -D LOCAL --arch a5
#include "support.h"

constexpr int rows = 32, cols = 32, width = cols / STRIPS, share = rows / 2, entries = 3;
template <TileType Buffer, int Rows, int Cols>
using Boxed = Tile<Buffer, float, Rows, Cols, BLayout::ColMajor, Rows, Cols, SLayout::RowMajor>;
using Strip = Boxed<TileType::Mat, rows, width>;
using Product = TileAcc<float, rows, width>;
using Part = Tile<TileType::Vec, float, share, cols>;

#ifdef LOCAL
using Sent = Boxed<TileType::Vec, share, cols>;
using Out = TMPipe<0, FIFOType::MAT_FIFO, 1, 1, Sent, Strip>;
using Back = TMPipe<2, FIFOType::VEC_FIFO, 1, 1, Product, Part>;
#else
using Sent = Part;
using Out = TMPipe<0, FIFOType::GM_FIFO, 2, 1, Sent, Strip, false, 0>;
using Back = TMPipe<2, FIFOType::GM_FIFO, 2, 1, Product, Part, false, 0>;
#endif

#ifdef __DAV_CUBE__
void serve(Out &out, Back &back, float *doubler) {
  Strip strip;
  Boxed<TileType::Mat, width, width> weights;
  TileLeft<float, rows, width> left;
  TileRight<float, width, width> right;
  Product product;
  TASSIGN(strip, 0);
  TASSIGN(weights, 0x10000);
  TASSIGN(left, 0);
  TASSIGN(right, 0);
  TASSIGN(product, 0);
  fill(doubler, width * width, [](int i) { return 2 * (i / width == i % width); });
  Matrix<float, width, width> source(doubler);
  TLOAD(weights, source);
  PtoSetWaitFlag<PIPE_MTE2, PIPE_MTE1>();
  TMOV(right, weights);
  for (int k = 0; k < entries; ++k)
    for (int s = 0; s < STRIPS; ++s) {
      out.cons.setTileId(k, s);
      out.cons.setEntryOffset(s * Strip::Numel * 4);
      out.cons.setWaitStatus(s == 0);
      out.cons.setFreeStatus(s == STRIPS - 1);
      TPOP(strip, out);
      PtoSetWaitFlag<PIPE_MTE2, PIPE_MTE1>();
      TMOV(left, strip);
#ifdef LOCAL
      TFREE(out);
#endif
      PtoSetWaitFlag<PIPE_MTE1, PIPE_M>();
      TMATMUL(product, left, right);
      PtoSetWaitFlag<PIPE_M, PIPE_FIX>();
      back.prod.setTileId(k, s);
      back.prod.setEntryOffset(s * Product::Numel * 4);
      back.prod.setAllocateStatus(s == 0);
      back.prod.setRecordStatus(s == STRIPS - 1);
      TPUSH(product, back);
      pipe_barrier(PIPE_ALL);
    }
}
#else
void serve(Out &out, Back &back, float *) {
  Sent sent;
  Part doubled;
  TASSIGN(sent, 0x10000);
  TASSIGN(doubled, 0);
  out.prod.setEntryOffset(get_subblockid() * share * width * 4);
  back.cons.setEntryOffset(get_subblockid() * share * width * 4);
  for (int k = 0; k < entries; ++k) {
    const int first = (2 * k + get_subblockid()) * Part::Numel;
    for (int i = 0; i < Part::Numel; ++i)
      sent.SetValue(GetTileOffset<Sent>(i / cols, i % cols), first + i);
    PtoSetWaitFlag<PIPE_S, PIPE_MTE3>();
    out.prod.setTileId(k, 0);
    TPUSH(sent, out);
    back.cons.setTileId(k, 0);
    TPOP(doubled, back);
    pipe_barrier(PIPE_ALL);
    for (int i = 0; i < Part::Numel; ++i)
      assert(doubled.GetValue(i) == 2 * (first + i));
#ifdef LOCAL
    TFREE(back);
#endif
  }
}
#endif

extern "C" __global__ void echo(float *outRing, float *backRing, float *doubler) {
#ifdef LOCAL
  Out out(0);
  Back back(0);
#else
  Out out(outRing);
  Back back(backRing);
#endif
  serve(out, back, doubler);
}

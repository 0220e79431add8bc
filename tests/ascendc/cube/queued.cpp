// A product with a bias and a scale for each column, in which queues do all the waiting. k goes in
// pieces, of which the last is short, and the rows go in bands.
#include "product.h"

constexpr int band = 32, piece = 64;

class QueuedProduct {
public:
  __aicore__ QueuedProduct(TPipe &pipe, int n, int k) : n(n), k(k) {
    pipe.InitBuffer(a1, 2, band * piece);
    pipe.InitBuffer(a2, 2, band * piece);
    pipe.InitBuffer(b1, 2, whole(n) * piece);
    pipe.InitBuffer(b2, 2, whole(n) * piece);
    pipe.InitBuffer(c1, 1, whole(n) * sizeof(int32_t));
    pipe.InitBuffer(c2, 1, whole(n) * sizeof(int32_t));
    pipe.InitBuffer(co1, 2, band * whole(n) * sizeof(int32_t));
    pipe.InitBuffer(scaleBuffer, whole(n) * sizeof(uint64_t));
  }

  __aicore__ void LoadColumns(GM_ADDR biasGm, GM_ADDR scalesGm) {
    DataCopy(scaleBuffer.Get<uint64_t>(), gm<uint64_t>(scalesGm), whole(n));
    SetFlag<HardEvent::MTE2_FIX>(EVENT_ID0);
    WaitFlag<HardEvent::MTE2_FIX>(EVENT_ID0);

    LocalTensor<int32_t> staged = c1.AllocTensor<int32_t>();
    DataCopy(staged, gm<int32_t>(biasGm), whole(n));
    c1.EnQue(staged);
    staged = c1.DeQue<int32_t>();
    bias = c2.AllocTensor<int32_t>();
    DataCopy(bias, staged, DataCopyParams(1, parts(n, 16) * (isA5 ? 2 : 1), 0, 0));
    c2.EnQue(bias);
    c1.FreeTensor(staged);
    bias = c2.DeQue<int32_t>();
  }

  __aicore__ void Band(GM_ADDR a, GM_ADDR bT, GM_ADDR c, int rows) {
    LocalTensor<int32_t> sums = co1.AllocTensor<int32_t>();
    for (int first = 0; first < k; first += piece) {
      const int depth = min(piece, k - first);
      LoadPiece(a + first, bT + first, rows, depth);
      LocalTensor<int8_t> left = a2.DeQue<int8_t>(), right = b2.DeQue<int8_t>();
      const MmadParams params(rows, n, depth, 0, false, false);
      if (first == 0)
        Mmad(sums, left, right, bias, params);
      else
        Mmad(sums, left, right, params);
      PipeBarrier<PIPE_M>();
      a2.FreeTensor(left);
      b2.FreeTensor(right);
    }
    co1.EnQue(sums);
    sums = co1.DeQue<int32_t>();
    FixpipeParamsV220 out(n, rows, whole(rows), n, false);
    out.quantPre = QuantMode_t::VDEQF16;
    Fixpipe(gm<half>(c), sums, scaleBuffer.Get<uint64_t>(), out);
    co1.FreeTensor(sums);
  }

  __aicore__ void Finish() { c2.FreeTensor(bias); }

private:
  __aicore__ void LoadPiece(GM_ADDR a, GM_ADDR bT, int rows, int depth) {
    LocalTensor<int8_t> aNz = a1.AllocTensor<int8_t>(), bNz = b1.AllocTensor<int8_t>();
    DataCopy(aNz, gm<int8_t>(a), Nd2NzParams(1, rows, depth, 0, k, whole(rows), 1, 0));
    DataCopy(bNz, gm<int8_t>(bT), Nd2NzParams(1, n, depth, 0, k, whole(n), 1, 0));
    a1.EnQue(aNz);
    b1.EnQue(bNz);
    aNz = a1.DeQue<int8_t>();
    bNz = b1.DeQue<int8_t>();
    const LocalTensor<int8_t> left = a2.AllocTensor<int8_t>(), right = b2.AllocTensor<int8_t>();
    loadLeft(left, aNz, rows, depth);
    loadRight(right, bNz, n, depth);
    a2.EnQue(left);
    b2.EnQue(right);
    a1.FreeTensor(aNz);
    b1.FreeTensor(bNz);
  }

  int n, k;
  TQue<TPosition::A1, 1> a1;
  TQue<TPosition::A2, 1> a2;
  TQue<TPosition::B1, 1> b1;
  TQue<TPosition::B2, 1> b2;
  TQue<TPosition::C1, 1> c1;
  TQue<TPosition::C2, 1> c2;
  TQue<TPosition::CO1, 1> co1;
  TBuf<TPosition::C1> scaleBuffer;
  LocalTensor<int32_t> bias;
};

__global__ __cube__ void queued(GM_ADDR a, GM_ADDR bT, GM_ADDR bias, GM_ADDR scales, GM_ADDR c,
                                int m, int n, int k) {
  TPipe pipe;
  QueuedProduct product(pipe, n, k);
  product.LoadColumns(bias, scales);
  for (int row = 0; row < m; row += band)
    product.Band(a + row * k, bT, c + row * n * sizeof(half), min(band, m - row));
  product.Finish();
}

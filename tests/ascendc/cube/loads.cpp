// The ways into L0A and L0B. Only a product shows what they hold, so each pair of loads gets
// factors of its own, laid out as cases.py says.
#include "product.h"

constexpr int m = 64, n = 128;

template <typename T>
class Trials {
public:
  using Load = void (*)(const LocalTensor<T> &, const GlobalTensor<T> &);

  __aicore__ Trials(GM_ADDR factors, GM_ADDR products) : next(gm<T>(factors)), products(products) {}

  __aicore__ void run(Load left, Load right) {
    left(at<T>(TPosition::A2), next);
    right(at<T>(TPosition::B2), next[m * k]);
    store(products, multiply<T>(m, n, k), m, n);
    next = next[(m + n) * k];
    products += m * n * 4;
  }

  static constexpr int k = c0<T> == 64 ? 192 : 96;

private:
  GlobalTensor<T> next;
  GM_ADDR products;
};

template <typename T>
struct Loads {
  using To = const LocalTensor<T> &;
  using From = const GlobalTensor<T> &;
  static constexpr int k = Trials<T>::k, width = c0<T>;
  /// Of the squares that LoadDataWithTranspose turns.
  static constexpr int side = width > 16 ? width : 16;

  __aicore__ static void plainLeft(To to, From a) {
    loadLeft(to, inL1(TPosition::A1, a, m, k), m, k);
  }
  __aicore__ static void plainRight(To to, From bT) {
    loadRight(to, inL1(TPosition::B1, bT, n, k), n, k);
  }

  /// The two fractals of a square of 32-bit elements must be neighbours, as they are in ZZ.
  __aicore__ static LocalTensor<T> inL1AsZz(TPosition position, From from, int cols) {
    DataCopy(at<T>(position), from,
             Nd2NzParams(k / 16, 16, cols, 16 * cols, cols, 16, 1, 16 * cols));
    settle();
    return at<T>(position);
  }

  __aicore__ static void squaresRight(To to, From b) {
    if constexpr (width == 8) {
      const LocalTensor<T> l1 = inL1AsZz(TPosition::B1, b, n);
      for (int i = 0; i < k / 16; ++i)
        LoadDataWithTranspose(to[i * 16 * n], l1,
                              LoadData2dTransposeParams(i * n / 16, n / 16, 1, 0, n / 16 - 1));
    } else {
      const LocalTensor<T> l1 = inL1(TPosition::B1, b, k, n);
      for (int i = 0; i < k / side; ++i)
        LoadDataWithTranspose(to[i * side * n], l1,
                              LoadData2dTransposeParams(i, n / side, k / side, side / 16 - 1, 0));
    }
  }

  __aicore__ static void turnedRight(To to, From b) {
    const LocalTensor<T> l1 = inL1(TPosition::B1, b, k, n);
    for (int i = 0; i < k / 16; ++i)
      LoadData(to[i * 16 * n], l1[i * 256], LoadData2dParams(0, n / 16, k / 16, 0, 0, true, 0));
  }

#if __NPU_ARCH__ == 3510
  __aicore__ static void quartersLeft(To to, From a) {
    const LocalTensor<T> l1 = inL1(TPosition::A1, a, m, k);
    constexpr int down = m / 16, across = k / width;
    for (int i = 0; i < down; i += down / 2)
      for (int j = 0; j < across; j += across / 2)
        LoadData(to[(j * down + i) * 16 * width], l1,
                 LoadData2DParamsV2(i, j, down / 2, across / 2, down, down, false, 0));
  }

  __aicore__ static void gridLeft(To to, From aT) {
    LoadData(to, inL1(TPosition::A1, aT, k, m),
             LoadData2DParamsV2(0, 0, k / 16, m / width, k / 16, m / 16, true, 0));
  }
  __aicore__ static void gridRight(To to, From b) {
    LoadData(to, inL1(TPosition::B1, b, k, n),
             LoadData2DParamsV2(0, 0, k / 16, n / width, k / 16, n / 16, true, 0));
  }

  /// With a gap between the fractals of a square, 32-bit elements can stay in NZ.
  __aicore__ static void splitSquaresRight(To to, From b) {
    const LocalTensor<T> l1 = inL1(TPosition::B1, b, k, n);
    for (int i = 0; i < k / 16; ++i)
      LoadDataWithTranspose(
          to[i * 16 * n], l1,
          LoadData2dTransposeParamsV2(i, n / 16, k / 8, 0, n / 16 - 1, k / 16 - 1));
  }
#else
  __aicore__ static void columnsLeft(To to, From a) {
    const LocalTensor<T> l1 = inL1(TPosition::A1, a, m, k);
    for (int j = 0; j < k / width; ++j)
      LoadData(to[j * 16 * width], l1,
               LoadData2DParams(j * m / 16, m / 16, 1, 0, k / width - 1, false, 0));
  }

  __aicore__ static void turnedLeft(To to, From aT) {
    LoadData(to, inL1(TPosition::A1, aT, k, m), LoadData2DParams(0, m * k / 256, 1, 0, 0, true, 0));
  }

  __aicore__ static void squaresLeft(To to, From aT) {
    if constexpr (width == 8) {
      const LocalTensor<T> l1 = inL1AsZz(TPosition::A1, aT, m);
      for (int j = 0; j < m / 16; ++j)
        LoadDataWithTranspose(to[j * 16 * k], l1,
                              LoadData2dTransposeParams(j, k / 16, m / 16, 1, 0));
    } else {
      const LocalTensor<T> l1 = inL1(TPosition::A1, aT, k, m);
      for (int j = 0; j < m / side; ++j)
        LoadDataWithTranspose(
            to[j * side * k], l1,
            LoadData2dTransposeParams(j * k / side, k / side, 1, 0, k / side - 1));
    }
  }

  __aicore__ static LoadData3DParamsV2<T> image(int rows, int cols) {
    LoadData3DParamsV2<T> params;
    params.l1H = 2;
    params.l1W = rows / 2;
    params.mExtension = rows;
    params.channelSize = params.kExtension = cols;
    return params;
  }
  __aicore__ static void imageLeft(To to, From a) {
    const LocalTensor<T> l1 = inL1(TPosition::A1, a, m, k);
    LoadData3DParamsV2<T> params = image(m, k);
    params.mExtension = m / 2;
    LoadData(to, l1, params);
    params.mStartPt = m / 2;
    LoadData(to[m / 2 * k], l1, params);
  }
  __aicore__ static void turnedImageLeft(To to, From aT) {
    LoadData3DParamsV2<T> params = image(k, m);
    params.enTranspose = true;
    LoadData(to, inL1(TPosition::A1, aT, k, m), params);
  }
  __aicore__ static void imageRight(To to, From b) {
    LoadData(to, inL1(TPosition::B1, b, k, n), image(k, n));
  }

  template <int Size>
  __aicore__ static void fromGm(To to, From fractals) {
    LoadData(to, fractals, LoadData2DParams(0, Size * k / (16 * width), 1, 0, 0, false, 0));
  }
  template <int Size>
  __aicore__ static void twos(To to, From) {
    const InitConstValueParams<T> everyOther(Size * k / (32 * width), 1, 1, T(2));
    Fill(to, everyOther);
    Fill(to[16 * width], everyOther);
  }
#endif
};

__global__ __cube__ void loads(GM_ADDR halves, GM_ADDR bytes, GM_ADDR floats, GM_ADDR nibbles,
                               GM_ADDR ofHalves, GM_ADDR ofBytes, GM_ADDR ofFloats,
                               GM_ADDR ofNibbles) {
  using Half = Loads<half>;
  using Byte = Loads<int8_t>;
  using Float = Loads<float>;
  Trials<half> halfTrials(halves, ofHalves);
  Trials<int8_t> byteTrials(bytes, ofBytes);
  Trials<float> floatTrials(floats, ofFloats);
#if __NPU_ARCH__ == 3510
  halfTrials.run(Half::quartersLeft, Half::turnedRight);
  halfTrials.run(Half::gridLeft, Half::gridRight);
  halfTrials.run(Half::plainLeft, Half::squaresRight);
  byteTrials.run(Byte::gridLeft, Byte::gridRight);
  byteTrials.run(Byte::plainLeft, Byte::squaresRight);
  floatTrials.run(Float::gridLeft, Float::gridRight);
  floatTrials.run(Float::quartersLeft, Float::squaresRight);
  floatTrials.run(Float::plainLeft, Float::splitSquaresRight);
#else
  halfTrials.run(Half::columnsLeft, Half::plainRight);
  halfTrials.run(Half::turnedLeft, Half::turnedRight);
  halfTrials.run(Half::squaresLeft, Half::squaresRight);
  halfTrials.run(Half::turnedImageLeft, Half::imageRight);
  halfTrials.run(Half::fromGm<m>, Half::fromGm<n>);
  halfTrials.run(Half::twos<m>, Half::plainRight);
  halfTrials.run(Half::imageLeft, Half::twos<n>);
  byteTrials.run(Byte::squaresLeft, Byte::squaresRight);
  byteTrials.run(Byte::imageLeft, Byte::plainRight);
  floatTrials.run(Float::squaresLeft, Float::squaresRight);
  floatTrials.run(Float::turnedImageLeft, Float::imageRight);
  using Nibble = Loads<int4b_t>;
  Trials<int4b_t> nibbleTrials(nibbles, ofNibbles);
  nibbleTrials.run(Nibble::plainLeft, Nibble::squaresRight);
  nibbleTrials.run(Nibble::imageLeft, Nibble::plainRight);
#endif
}

// A local number that is used before it has a value stops the run. One that is set on the way that
// the run takes, or is never used, does not.
// ;; run: --entry accumulator --arg n=3
// ;; expect-findings: assert
// ;; run: --entry offset --arg n=0
// ;; expect-findings: assert
// ;; run: --entry offset --arg n=1
// ;; run: --entry element --arg n=3
// ;; expect-findings: assert
// ;; run: --entry element --arg n=2
// ;; run: --entry eachRound --arg n=2
// ;; expect-findings: assert
// ;; run: --entry byReference --arg n=0
// ;; expect-findings: assert
// ;; run: --entry byReference --arg n=5
// ;; run: --entry harmless --arg n=1

void setIfPositive(int &result, int n) {
  if (n > 0)
    result = n;
}
int first(int a, int) { return a; }

__global__ void accumulator(int n) {
  float sum;
  for (int i = 0; i < n; ++i)
    sum += i;
  printf("%g\n", sum);
}
__global__ void offset(int n) {
  int at;
  if (n > 0)
    at = 4;
  printf("at %d\n", at);
}
__global__ void element(int n) {
  short squares[2][4];
  for (int i = 0; i < 3; ++i)
    squares[1][i] = i * i;
  printf("square %d\n", squares[1][n]);
}
__global__ void eachRound(int n) {
  for (int i = 0; i < n; ++i) {
    int kept;
    if (i == 0)
      kept = 7;
    printf("kept %d\n", kept);
  }
}
__global__ void byReference(int n) {
  int result;
  setIfPositive(result, n);
  printf("result %d\n", result);
}
__global__ void harmless(int n) {
  int ignored, a, b = 0;
  long ticks;
  asm volatile("MOV %0, SYS_CNT" : "+l"(ticks));
  int *either[] = {&a, &b};
  *either[n - 1] = 6;
  printf("first %d\n", first(a, ignored));
}

// ;; output:
// ;; unset.cpp:27:9: error: assertion failed: sum must be given a value before it is read [assert]
// ;;     sum += i;
// ;;         ^
// ;; note: on rank 0, vector0, pipe s
// ;; unset.cpp:34:21: error: assertion failed: at must be given a value before it is read [assert]
// ;;   printf("at %d\n", at);
// ;;                     ^~
// ;; note: on rank 0, vector0, pipe s
// ;; at 4
// ;; unset.cpp:40:25: error: assertion failed: this element of squares must be given a value before it is read [assert]
// ;;   printf("square %d\n", squares[1][n]);
// ;;                         ^~~~~~~
// ;; note: on rank 0, vector0, pipe s
// ;; square 4
// ;; kept 7
// ;; unset.cpp:47:25: error: assertion failed: kept must be given a value before it is read [assert]
// ;;     printf("kept %d\n", kept);
// ;;                         ^~~~
// ;; note: on rank 0, vector0, pipe s
// ;; unset.cpp:53:25: error: assertion failed: result must be given a value before it is read [assert]
// ;;   printf("result %d\n", result);
// ;;                         ^~~~~~
// ;; note: on rank 0, vector0, pipe s
// ;; result 5
// ;; first 6

#define TWICE(x) (2 * (x))
#define THREADS TWICE(4)

template <typename T> T larger(T a, T b) { return max(a, b); }

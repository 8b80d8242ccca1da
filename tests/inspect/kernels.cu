// Kernels for the tests of gpu.inspect: two copies, kernels with one planted flaw each, and some
// that are written as tutorials write them.

__device__ int thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

// Launched with few blocks, small blocks or much shared memory, this has those flaws.
__global__ void copy(const float4 *x, float4 *y, int n) {
  for (int i = thread_index(); i < n; i += gridDim.x * blockDim.x) y[i] = x[i];
}

__global__ void strided(const float *x, float *y, int step) {
  y[thread_index()] = x[size_t(thread_index()) * step];
}

// With a step of 32 a warp reads one bank, and with 33 all of them.
__global__ void banks(const float *x, float *y, int step) {
  __shared__ float table[2048];
  for (int i = threadIdx.x; i < 2048; i += blockDim.x) table[i] = i;
  __syncthreads();
  float sum = x[thread_index()];
  for (int i = 0; i < 8; i++) sum += table[threadIdx.x % 32 * step + i];
  y[thread_index()] = sum;
}

// Keeps COUNT values alive at once.
template <int COUNT> __device__ float churn(float seed, int rounds) {
  float values[COUNT];
#pragma unroll
  for (int i = 0; i < COUNT; i++) values[i] = seed + i;
  for (int round = 0; round < rounds; round++) {
#pragma unroll
    for (int i = 0; i < COUNT; i++) values[i] = values[i] * values[(i + 7) % COUNT] + seed;
  }
  float sum = 0;
#pragma unroll
  for (int i = 0; i < COUNT; i++) sum += values[i];
  return sum;
}

// The bounds leave a thread 32 registers.
__global__ void __launch_bounds__(1024, 2) spilling(const float *x, float *y, int rounds) {
  y[thread_index()] = churn<48>(x[thread_index()], rounds);
}

// With no rounds this is a copy that holds registers for nothing.
__global__ void greedy(const float *x, float *y, int rounds) {
  float item = x[thread_index()];
  y[thread_index()] = rounds ? churn<160>(item, rounds) : item;
}

__global__ void arithmetic(const float *x, float *y, int rounds) {
  y[thread_index()] = churn<8>(x[thread_index()], rounds);
}

__global__ void logistic(const float *x, float *y, int rounds) {
  double value = x[thread_index()];
  for (int round = 0; round < rounds; round++) value = 3.9 * value * (1 - value);
  y[thread_index()] = value;
}

__global__ void contended(const float *x, float *y, int sums) {
  atomicAdd(&y[thread_index() % sums], x[thread_index()]);
}

__global__ void gather(const float *x, float *y, int n) {
  y[thread_index()] = x[thread_index() * 2654435761u % n];
}

__global__ void naive_transpose(const float *x, float *y, int n) {
  int column = blockIdx.x * 32 + threadIdx.x, row = blockIdx.y * 8 + threadIdx.y;
  y[column * n + row] = x[row * n + column];
}

template <int PADDING> __global__ void tiled_transpose(const float *x, float *y, int n) {
  __shared__ float tile[32][32 + PADDING];
  for (int row = threadIdx.y; row < 32; row += 8)
    tile[row][threadIdx.x] = x[(blockIdx.y * 32 + row) * n + blockIdx.x * 32 + threadIdx.x];
  __syncthreads();
  for (int row = threadIdx.y; row < 32; row += 8)
    y[(blockIdx.x * 32 + row) * n + blockIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][row];
}

// A warp reads one item of the left matrix, and a row of the right one.
__global__ void naive_product(const float *x, float *y, int n) {
  int column = blockIdx.x * 32 + threadIdx.x, row = blockIdx.y * 8 + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < n; k++) sum += x[row * n + k] * x[k * n + column];
  y[row * n + column] = sum;
}
